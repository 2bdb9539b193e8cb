#include "tl-samples.h"

/* These keep one question's cost from growing with the trace. */
#define MOST_FRAMES_CLIMBED 256
#define MOST_SAMPLES_WALKED ((guint64) 1 << 20)

#define LINES_AT_EACH_END 10
#define LINES_AROUND_SHOWN 2

static guint32
find_own_code (TlTrace *trace, guint32 innermost)
{
  guint32 own = TL_ROOT, communication = TL_ROOT, context = innermost;

  for (guint i = 0; i < MOST_FRAMES_CLIMBED && context != TL_ROOT; i++)
    {
      TlRole role = tl_trace_get_context_function (trace, context)->role;

      if (role == TL_ROLE_USER && own == TL_ROOT)
        own = context;
      if (tl_role_is_communication (role))
        communication = context;
      context = tl_trace_get_contexts (trace)[context].parent;
    }

  return communication != TL_ROOT ? communication : own != TL_ROOT ? own : innermost;
}

guint32
tl_samples_get_call (TlTrace *trace, guint32 context)
{
  while (tl_edge_is_lexical (tl_trace_get_context_frame (trace, context)->edge))
    context = tl_trace_get_contexts (trace)[context].parent;
  return context;
}

guint32
tl_samples_get_frame (TlTrace *trace, guint32 innermost, guint32 depth)
{
  return tl_samples_get_call (
      trace, depth == TL_DEPTH_AUTO
                 ? find_own_code (trace, innermost)
                 : tl_context_get_ancestor (tl_trace_get_contexts (trace), innermost, depth));
}

/* Whether two calls are of the same functions all the way up, from whichever sites. */
static gboolean
is_same_stack (TlTrace *trace, guint32 left, guint32 right)
{
  const TlContext *contexts = tl_trace_get_contexts (trace);

  for (guint i = 0; left != right && i < MOST_FRAMES_CLIMBED; i++)
    {
      if (contexts[left].depth != contexts[right].depth
          || tl_trace_get_context_function (trace, left)
                 != tl_trace_get_context_function (trace, right))
        return FALSE;

      left = tl_samples_get_call (trace, contexts[left].parent);
      right = tl_samples_get_call (trace, contexts[right].parent);
    }

  return TRUE;
}

static TlFocus
make_bar (TlTrace *trace, const TlSeries *samples, guint32 depth, guint64 row)
{
  TlPoint sample = tl_series_get (samples, row);
  TlFocus bar = tl_focus_make (samples, sample);

  bar.lane = depth;
  bar.innermost = sample.context;
  bar.context = tl_samples_get_frame (trace, sample.context, depth);

  for (int step = -1; step <= 1; step += 2)
    for (guint64 next = row + (guint64) step, n_walked = 0;
         next < tl_series_get_length (samples) && n_walked < MOST_SAMPLES_WALKED;
         next += (guint64) step, n_walked++)
      {
        sample = tl_series_get (samples, next);
        if (!is_same_stack (trace, bar.context,
                            tl_samples_get_frame (trace, sample.context, depth)))
          break;

        bar.begin_ns = MIN (bar.begin_ns, sample.time_ns);
        bar.end_ns = MAX (bar.end_ns, sample.time_ns + sample.value);
      }

  return bar;
}

gboolean
tl_samples_find_bar (TlTrace *trace,
                     const TlSeries *samples,
                     guint32 depth,
                     gint64 time_ns,
                     TlFocus *bar)
{
  guint64 next = tl_series_search (samples, time_ns + 1);
  TlPoint sample = next > 0 ? tl_series_get (samples, next - 1) : (TlPoint){ 0 };

  if (next == 0 || sample.time_ns + sample.value <= time_ns)
    return FALSE;

  *bar = make_bar (trace, samples, depth, next - 1);
  return TRUE;
}

gboolean
tl_samples_step (TlTrace *trace,
                 const TlSeries *samples,
                 guint32 depth,
                 gboolean forward,
                 TlFocus *bar)
{
  guint64 step = forward ? 1 : G_MAXUINT64;
  guint64 row = tl_series_search (samples, forward ? bar->end_ns : bar->begin_ns) - !forward;

  while (row < tl_series_get_length (samples) && tl_series_get (samples, row).value == 0)
    row += step;
  if (row >= tl_series_get_length (samples))
    return FALSE;

  *bar = make_bar (trace, samples, depth, row);
  return TRUE;
}

char *
tl_samples_describe_stack (TlTrace *trace, guint32 innermost, guint32 shown)
{
  const TlContext *contexts = tl_trace_get_contexts (trace);
  guint32 n_calls = contexts[innermost].depth, shown_depth = contexts[shown].depth;
  GString *text = g_string_new (NULL);
  gboolean was_listed = TRUE;

  for (guint32 depth = 1; depth <= n_calls; depth++)
    {
      gboolean is_listed = depth <= LINES_AT_EACH_END || depth + LINES_AT_EACH_END > n_calls
                           || ABS ((gint64) depth - shown_depth) <= LINES_AROUND_SHOWN;

      if (is_listed)
        g_string_append_printf (text, "%s%u  %s%s", depth > 1 ? "\n" : "", depth,
                                tl_trace_get_context_function (
                                    trace, tl_context_get_ancestor (contexts, innermost, depth))
                                    ->label,
                                depth == shown_depth ? "  ◀" : "");
      else if (was_listed)
        g_string_append (text, "\n…");
      was_listed = is_listed;
    }

  return g_string_free (text, FALSE);
}
