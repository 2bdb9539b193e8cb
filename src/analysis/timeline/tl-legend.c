#include "tl-legend.h"

#include "tl-costs.h"
#include "tl-shares.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  TlTrace *trace;
  guint8 *occurs;  /* by context */
  double *weights; /* by function */
  double total;
} Sums;

const char *
tl_legend_get_key (const TlFunction *function, TlColorMode mode)
{
  if (mode == TL_COLOR_BY_FUNCTION)
    return function->label;
  if (mode == TL_COLOR_BY_GROUP)
    return function->group;
  return function->module != NULL ? function->module : function->file;
}

static void
add_occurrence (guint32 context, double count, double weight, gpointer user_data)
{
  ((Sums *) user_data)->occurs[context] |= count > 0;
}

static void
add_weight (guint32 context, double count, double weight, gpointer user_data)
{
  Sums *self = user_data;

  add_occurrence (context, count, weight, self);
  self->weights[tl_trace_get_context_frame (self->trace, context)->function] += weight;
  self->total += weight;
}

static void
sum (Sums *self, const TlFilter *filter, GCancellable *cancellable)
{
  gsize n_boxes, n_births;
  const TlSeries *boxes = tl_trace_get_series (self->trace, TL_SERIES_BOXES, TL_NONE, &n_boxes);
  const TlSeries *births = tl_trace_get_series (self->trace, TL_SERIES_BIRTHS, TL_NONE, &n_births);
  gboolean has_times = FALSE;

  for (guint32 track = 0;
       track < tl_trace_get_n_tracks (self->trace) && !g_cancellable_is_cancelled (cancellable);
       track++)
    if (tl_filter_accepts_track (filter, track))
      has_times |= tl_visit_self_time (self->trace, track, filter, add_weight, self);

  for (gsize i = 0; i < n_boxes; i++)
    if (tl_filter_accepts_track (filter, boxes[i].track))
      tl_costs_visit_lane (&boxes[i], filter, add_occurrence, self);

  for (gsize i = 0; i < n_births && !has_times; i++)
    if (tl_filter_accepts_track (filter, births[i].track))
      tl_series_sum_by_context (&births[i], tl_series_search (&births[i], filter->begin_ns),
                                tl_series_search (&births[i], filter->end_ns), add_weight, self);
}

/* The callers on a stack are drawn too, but not what launched a task. */
static guint8 *
flag_functions (const Sums *self, guint32 n_functions)
{
  guint8 *flags = g_new0 (guint8, n_functions);

  for (guint32 context = tl_trace_get_n_contexts (self->trace); context-- > TL_ROOT + 1;)
    if (self->occurs[context])
      {
        const TlFrame *frame = tl_trace_get_context_frame (self->trace, context);

        flags[frame->function] = TRUE;
        if (frame->edge != TL_EDGE_LAUNCHED)
          self->occurs[tl_trace_get_contexts (self->trace)[context].parent] = TRUE;
      }

  return flags;
}

static const char *
get_label (const char *key, TlColorMode mode)
{
  const char *slash = key != NULL && mode == TL_COLOR_BY_MODULE ? strrchr (key, '/') : NULL;

  if (key == NULL)
    return mode == TL_COLOR_BY_GROUP ? _ ("No group") : _ ("No module");
  return slash != NULL && slash[1] != '\0' ? slash + 1 : key;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const TlLegendEntry *left = a, *right = b;

  return left->share != right->share ? TL_COMPARE (right->share, left->share)
                                     : strcmp (left->label, right->label);
}

GArray *
tl_legend_new (TlTrace *trace, const TlFilter *filter, TlColorMode mode, GCancellable *cancellable)
{
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (trace));
  g_autofree guint8 *occurs = g_new0 (guint8, tl_trace_get_n_contexts (trace));
  g_autofree double *weights = g_new0 (double, n_functions);
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (TlLegendEntry));
  Sums sums = { trace, occurs, weights, 0 };
  g_autofree guint8 *is_shown = NULL;

  sum (&sums, filter, cancellable);
  is_shown = flag_functions (&sums, n_functions);

  for (guint32 id = TL_ROOT + 1; id < n_functions; id++)
    {
      const char *key = tl_legend_get_key (tl_trace_get_function (trace, id), mode);

      if (!is_shown[id])
        continue;

      if (!g_hash_table_contains (places, key))
        {
          g_hash_table_insert (places, (gpointer) key, GUINT_TO_POINTER (entries->len));
          g_array_append_vals (entries, &(TlLegendEntry){ key, get_label (key, mode), id, 0 }, 1);
        }
      g_array_index (entries, TlLegendEntry, GPOINTER_TO_UINT (g_hash_table_lookup (places, key)))
          .share += sums.total > 0 ? MAX (weights[id], 0) / sums.total : 0;
    }

  g_array_sort (entries, compare_entries);
  return entries;
}
