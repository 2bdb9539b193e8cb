#include "tl-shares.h"

#include "tl-costs.h"

typedef struct
{
  TlTrace *trace;
  TlContextSumFunc func;
  gpointer user_data;
} Visit;

/* One bin's time by function. */
typedef struct
{
  TlTrace *trace;
  double *time_ns;
  guint8 *is_touched;
  GArray *touched;
  double n_items;
  double bin_ns;
} Tally;

static void
report_span (guint32 context, double count, double duration_ns, gpointer user_data)
{
  const Visit *self = user_data;
  guint32 parent = tl_trace_get_contexts (self->trace)[context].parent;

  self->func (context, count, duration_ns, self->user_data);
  if (parent != TL_ROOT
      && tl_trace_get_context_frame (self->trace, context)->edge != TL_EDGE_LAUNCHED)
    self->func (parent, 0, -duration_ns, self->user_data);
}

static void
report_wait (guint32 context, double count, double duration_ns, gpointer user_data)
{
  const Visit *self = user_data;

  if (context != TL_ROOT)
    self->func (context, 0, -duration_ns, self->user_data);
}

static gboolean
visit_kind (TlTrace *trace,
            TlSeriesKind kind,
            guint32 track,
            const TlFilter *filter,
            TlContextSumFunc func,
            gpointer user_data)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (trace, kind, track, &n_series);

  for (gsize i = 0; i < n_series; i++)
    tl_costs_visit_lane (&series[i], filter, func, user_data);
  return n_series > 0;
}

gboolean
tl_visit_self_time (TlTrace *trace,
                    guint32 track,
                    const TlFilter *filter,
                    TlContextSumFunc func,
                    gpointer user_data)
{
  Visit visit = { trace, func, user_data };

  if (!visit_kind (trace, TL_SERIES_LANE, track, filter, report_span, &visit))
    return visit_kind (trace, TL_SERIES_SAMPLES, track, filter, func, user_data);

  visit_kind (trace, TL_SERIES_WAITS, track, filter, report_wait, &visit);
  return TRUE;
}

static void
add_time (guint32 context, double count, double duration_ns, gpointer user_data)
{
  Tally *self = user_data;
  guint32 function = tl_trace_get_context_frame (self->trace, context)->function;

  if (!self->is_touched[function])
    g_array_append_val (self->touched, function);
  self->is_touched[function] = TRUE;
  self->time_ns[function] += duration_ns;
  if (duration_ns < count * self->bin_ns)
    self->n_items += count;
}

static int
compare_shares (gconstpointer a, gconstpointer b, gpointer trace)
{
  guint32 left = ((const TlShare *) a)->function, right = ((const TlShare *) b)->function;
  TlRole left_role = tl_trace_get_function (trace, left)->role,
         right_role = tl_trace_get_function (trace, right)->role;

  return left_role != right_role ? TL_COMPARE (left_role, right_role) : TL_COMPARE (left, right);
}

/* Leaves the tally empty. */
static void
fill_bin (Tally *self, TlShareBin *bin, double bin_ns, guint n_tracks)
{
  TlShare top[TL_SHARES_PER_BIN + 1];
  guint n_top = 0;

  for (guint i = 0; i < self->touched->len; i++)
    {
      guint32 function = g_array_index (self->touched, guint32, i);
      TlShare share = { function, (float) (self->time_ns[function] / bin_ns / n_tracks) };
      guint place = n_top;

      self->time_ns[function] = 0;
      self->is_touched[function] = FALSE;
      if (share.share <= 0)
        continue;

      for (; place > 0 && top[place - 1].share < share.share; place--)
        top[place] = top[place - 1];
      top[place] = share;
      if (n_top < TL_SHARES_PER_BIN)
        n_top++;
      else
        bin->rest += top[n_top].share;
    }

  g_qsort_with_data (top, (int) n_top, sizeof (TlShare), compare_shares, self->trace);
  memcpy (bin->top, top, n_top * sizeof (TlShare));
  bin->n_items = (float) (self->n_items / n_tracks);
  g_array_set_size (self->touched, 0);
  self->n_items = 0;
}

/* The tracks that have something to count, from one down. Readers nest only a few levels deep. */
static void
list_tracks (TlTrace *trace, guint32 top, GArray *tracks)
{
  if (top != TL_NONE
      && (tl_trace_find_series (trace, TL_SERIES_LANE, top, 0) != NULL
          || tl_trace_find_series (trace, TL_SERIES_SAMPLES, top, 0) != NULL))
    g_array_append_val (tracks, top);

  for (guint32 child = top != TL_NONE ? tl_trace_get_track (trace, top)->first_child
                                      : tl_trace_get_first_track (trace);
       child != TL_NONE; child = tl_trace_get_track (trace, child)->next_sibling)
    list_tracks (trace, child, tracks);
}

static TlShareBin *
count_bins (const TlShares *self, Tally *tally, guint32 top, GCancellable *cancellable)
{
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  TlShareBin *bins = g_new0 (TlShareBin, self->n_bins);
  TlFilter range = TL_FILTER_ALL;

  list_tracks (tally->trace, top, tracks);
  range.end_ns = self->begin_ns;
  for (guint bin = 0; bin < self->n_bins && !g_cancellable_is_cancelled (cancellable); bin++)
    {
      range.begin_ns = range.end_ns;
      range.end_ns = MIN (tl_add_saturating (range.begin_ns, self->bin_ns), TL_TIME_MAX + 1);
      for (guint i = 0; i < tracks->len; i++)
        tl_visit_self_time (tally->trace, g_array_index (tracks, guint32, i), &range, add_time,
                            tally);
      fill_bin (tally, &bins[bin], (double) self->bin_ns, MAX (tracks->len, 1));
    }

  return bins;
}

TlShares *
tl_shares_new (TlTrace *trace,
               const GArray *tracks,
               gint64 begin_ns,
               gint64 end_ns,
               guint n_bins,
               GCancellable *cancellable)
{
  g_autoptr (TlShares) self = g_new0 (TlShares, 1);
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (trace));
  g_autofree double *time_ns = g_new0 (double, n_functions);
  g_autofree guint8 *is_touched = g_new0 (guint8, n_functions);
  g_autoptr (GArray) touched = g_array_new (FALSE, FALSE, sizeof (guint32));
  Tally tally = { trace, time_ns, is_touched, touched, 0, 0 };

  self->bin_ns = MAX (end_ns - begin_ns - 1, 0) / MAX (n_bins, 1) + 1;
  tally.bin_ns = (double) self->bin_ns;
  self->begin_ns = begin_ns - MAX (begin_ns - tl_trace_get_begin_ns (trace), 0) % self->bin_ns;
  self->n_bins = (guint) (MAX (end_ns - self->begin_ns - 1, 0) / self->bin_ns) + 1;
  self->bins = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint i = 0; i < tracks->len; i++)
    g_hash_table_insert (
        self->bins, GUINT_TO_POINTER (g_array_index (tracks, guint32, i)),
        count_bins (self, &tally, g_array_index (tracks, guint32, i), cancellable));

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
tl_shares_free (TlShares *self)
{
  g_hash_table_unref (self->bins);
  g_free (self);
}

const TlShareBin *
tl_shares_get (const TlShares *self, guint32 track)
{
  return g_hash_table_lookup (self->bins, GUINT_TO_POINTER (track));
}
