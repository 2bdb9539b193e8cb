#include "tl-search.h"

#include "tl-samples.h"

typedef void (*HitFunc) (const TlFocus *hit, gpointer user_data);

typedef struct
{
  TlTrace *trace;
  const guint8 *flags;
  GBytes *contexts;
  GBytes *spread; /* made on first use */
  GCancellable *cancellable;
  HitFunc func;
  gpointer user_data;
  gboolean chunk_has_hits;
} Scan;

typedef struct
{
  const TlFilter *filter;
  const TlFocus *from;
  guint64 n_hits;
  guint64 n_before;
  guint64 n_after;
  TlFocus first, last, previous, next;
} Steps;

typedef struct
{
  GArray *marks;
  gint64 resolution_ns;
} Marks;

static const TlSeriesKind kinds[] = { TL_SERIES_LANE, TL_SERIES_BOXES, TL_SERIES_SAMPLES,
                                      TL_SERIES_BIRTHS };
#define N_KINDS_OF_SPANS 2

static GBytes *
flag_contexts (TlTrace *trace, const guint8 *functions)
{
  guint32 n_contexts = tl_trace_get_n_contexts (trace);
  const TlContext *contexts = tl_trace_get_contexts (trace);
  const TlFrame *frames = tl_symbols_get_frames (tl_trace_get_symbols (trace));
  guint8 *flags = g_new0 (guint8, n_contexts);

  for (guint32 context = TL_ROOT + 1; context < n_contexts; context++)
    flags[context] = functions[frames[contexts[context].frame].function];
  return g_bytes_new_take (flags, n_contexts);
}

static gboolean
matches (const GRegex *regex, const char *text)
{
  /* A pattern that takes too long on a name is an error of that name alone. */
  return text != NULL && g_regex_match_full (regex, text, -1, 0, 0, NULL, NULL);
}

GBytes *
tl_search_contexts (TlTrace *trace, const char *text, gboolean is_regex, GError **error)
{
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (trace));
  g_autofree char *pattern = is_regex ? g_strdup (text) : g_regex_escape_string (text, -1);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, error);
  g_autofree guint8 *functions = g_new0 (guint8, n_functions);

  if (regex == NULL)
    return NULL;

  for (guint32 id = TL_ROOT + 1; id < n_functions; id++)
    {
      const TlFunction *function = tl_trace_get_function (trace, id);

      functions[id] = matches (regex, function->label) || matches (regex, function->name)
                      || matches (regex, function->group);
    }

  return flag_contexts (trace, functions);
}

GBytes *
tl_search_key (TlTrace *trace, guint32 function, TlColorMode mode)
{
  const char *key = tl_legend_get_key (tl_trace_get_function (trace, function), mode);
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (trace));
  g_autofree guint8 *functions = g_new0 (guint8, n_functions);

  for (guint32 id = TL_ROOT + 1; id < n_functions; id++)
    functions[id] = tl_legend_get_key (tl_trace_get_function (trace, id), mode) == key;
  return flag_contexts (trace, functions);
}

GBytes *
tl_search_spread (TlTrace *trace, GBytes *flags)
{
  guint32 n_contexts = tl_trace_get_n_contexts (trace);
  const TlContext *contexts = tl_trace_get_contexts (trace);
  guint8 *spread = g_memdup2 (g_bytes_get_data (flags, NULL), n_contexts);

  for (guint32 context = TL_ROOT + 1; context < n_contexts; context++)
    spread[context] |= spread[contexts[context].parent];
  return g_bytes_new_take (spread, n_contexts);
}

static void
note_context (guint32 context, double count, double sum, gpointer user_data)
{
  Scan *self = user_data;

  self->chunk_has_hits |= self->flags[context];
}

/* A chunk's sums tell whether its points need to be looked at. */
static void
scan_series (Scan *self, const TlSeries *series, guint64 row, guint64 end_row)
{
  gboolean is_in_run = FALSE;
  TlFocus run;

  while (row < end_row && !g_cancellable_is_cancelled (self->cancellable))
    {
      guint64 chunk_end = MIN (end_row, (row | (TL_CHUNK_ROWS - 1)) + 1);

      self->chunk_has_hits = is_in_run;
      tl_series_sum_by_context (series, row, chunk_end, note_context, self);
      for (; self->chunk_has_hits && row < chunk_end; row++)
        {
          TlPoint point = tl_series_get (series, row);
          gboolean is_hit =
              self->flags[point.context] && (series->kind != TL_SERIES_SAMPLES || point.value > 0);

          if (series->kind == TL_SERIES_BIRTHS)
            point.value = 0;

          if (is_in_run && is_hit)
            run.end_ns = point.time_ns + point.value;
          else if (is_hit)
            run = tl_focus_make (series, point);

          if (series->kind == TL_SERIES_SAMPLES ? is_in_run && !is_hit : is_hit)
            self->func (&run, self->user_data);
          is_in_run = is_hit && series->kind == TL_SERIES_SAMPLES;
        }
      row = chunk_end;
    }

  if (is_in_run)
    self->func (&run, self->user_data);
}

/* With `touching`, the item that reaches into the range is looked at too. */
static void
scan (Scan *self, guint n_kinds, const TlFilter *filter, gboolean touching)
{
  for (guint kind = 0; kind < n_kinds; kind++)
    {
      gsize n_series;
      const TlSeries *series = tl_trace_get_series (self->trace, kinds[kind], TL_NONE, &n_series);

      if (kind >= N_KINDS_OF_SPANS && n_series > 0 && self->spread == NULL)
        self->spread = tl_search_spread (self->trace, self->contexts);
      self->flags = g_bytes_get_data (self->spread != NULL ? self->spread : self->contexts, NULL);

      for (gsize i = 0; i < n_series; i++)
        {
          guint64 first = tl_series_search (&series[i], filter->begin_ns);

          if (tl_filter_accepts_track (filter, series[i].track))
            scan_series (self, &series[i], first - (touching && first > 0),
                         tl_series_search (&series[i], filter->end_ns));
        }
    }

  g_clear_pointer (&self->spread, g_bytes_unref);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const TlFocus *left = a, *right = b;

  return left->track != right->track ? TL_COMPARE (left->track, right->track)
         : left->lane != right->lane ? TL_COMPARE (left->lane, right->lane)
                                     : TL_COMPARE (left->begin_ns, right->begin_ns);
}

/* Items of no length can start together in one lane. They are one stop. */
static int
compare_hits (const TlFocus *left, const TlFocus *right)
{
  if (left->begin_ns != right->begin_ns)
    return TL_COMPARE (left->begin_ns, right->begin_ns);
  if (compare_places (left, right) != 0)
    return compare_places (left, right);
  return TL_COMPARE (left->end_ns > left->begin_ns, right->end_ns > right->begin_ns);
}

static void
add_step (const TlFocus *hit, gpointer user_data)
{
  Steps *self = user_data;
  int order = self->from->track != TL_NONE           ? compare_hits (hit, self->from)
              : hit->begin_ns < self->from->begin_ns ? -1
                                                     : 1;

  if (self->n_hits == 0 || compare_hits (hit, &self->first) < 0)
    self->first = *hit;
  if (self->n_hits++ == 0 || compare_hits (hit, &self->last) > 0)
    self->last = *hit;
  if (order < 0 && (self->n_before++ == 0 || compare_hits (hit, &self->previous) > 0))
    self->previous = *hit;
  if (order > 0 && (self->n_after++ == 0 || compare_hits (hit, &self->next) < 0))
    self->next = *hit;
}

/* A stack is shown by its outermost frame that was searched for. */
static void
choose_frame (TlTrace *trace, GBytes *contexts, TlFocus *hit)
{
  const guint8 *flags = g_bytes_get_data (contexts, NULL);
  gsize n_lanes;

  tl_trace_get_lanes (trace, hit->track, &n_lanes);
  if (n_lanes > 0 && flags[hit->context])
    return;

  hit->innermost = hit->context;
  for (guint32 context = hit->innermost; context != TL_ROOT;
       context = tl_trace_get_contexts (trace)[context].parent)
    if (flags[context])
      hit->context = tl_samples_get_call (trace, context);
}

TlSearchResult
tl_search_step (TlTrace *trace,
                GBytes *contexts,
                const TlFilter *filter,
                const TlFocus *from,
                int direction,
                GCancellable *cancellable)
{
  Steps steps = { .filter = filter, .from = from };
  TlSearchResult result = { 0 };

  scan (&(Scan){ .trace = trace,
                 .contexts = contexts,
                 .cancellable = cancellable,
                 .func = add_step,
                 .user_data = &steps },
        G_N_ELEMENTS (kinds), filter, FALSE);

  result.n_hits = steps.n_hits;
  if (steps.n_hits == 0 || direction == 0)
    return result;

  if (direction > 0)
    {
      result.hit = steps.n_after > 0 ? steps.next : steps.first;
      result.position = steps.n_after > 0 ? steps.n_hits - steps.n_after + 1 : 1;
    }
  else
    {
      result.hit = steps.n_before > 0 ? steps.previous : steps.last;
      result.position = steps.n_before > 0 ? steps.n_before : steps.n_hits;
    }

  choose_frame (trace, contexts, &result.hit);
  return result;
}

static void
add_mark (const TlFocus *hit, gpointer user_data)
{
  const Marks *self = user_data;
  TlFocus *last =
      self->marks->len > 0 ? &g_array_index (self->marks, TlFocus, self->marks->len - 1) : NULL;

  if (last != NULL && last->track == hit->track && last->lane == hit->lane
      && hit->begin_ns >= last->begin_ns && hit->begin_ns - last->end_ns < self->resolution_ns)
    last->end_ns = hit->end_ns;
  else
    g_array_append_vals (self->marks, hit, 1);
}

GArray *
tl_search_mark (TlTrace *trace,
                GBytes *contexts,
                gint64 begin_ns,
                gint64 end_ns,
                gint64 resolution_ns,
                gboolean of_all_kinds,
                GCancellable *cancellable)
{
  Marks marks = { g_array_new (FALSE, FALSE, sizeof (TlFocus)), resolution_ns };
  TlFilter range = TL_FILTER_ALL;

  range.begin_ns = begin_ns;
  range.end_ns = end_ns + 1;
  scan (&(Scan){ .trace = trace,
                 .contexts = contexts,
                 .cancellable = cancellable,
                 .func = add_mark,
                 .user_data = &marks },
        of_all_kinds ? G_N_ELEMENTS (kinds) : N_KINDS_OF_SPANS, &range, TRUE);
  g_array_sort (marks.marks, compare_places);
  return marks.marks;
}
