#include "tl-spread.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MOST_BINS 40
#define SPANS_BETWEEN_CHECKS 65536

/* Values that differ by more than this factor get bins of equal ratio instead of equal width. */
#define WIDEST_LINEAR_RANGE 20

typedef void (*ValueFunc) (TlSpread *self, double value);

static void
note_value (TlSpread *self, double value)
{
  self->minimum = self->count > 0 ? fmin (self->minimum, value) : value;
  self->maximum = self->count > 0 ? fmax (self->maximum, value) : value;
  self->mean += (value - self->mean) / (double) ++self->count;
}

static void
make_bins (TlSpread *self)
{
  guint n_bins = self->minimum < self->maximum
                     ? (guint) CLAMP (2 * sqrt ((double) self->count), 4, MOST_BINS)
                     : self->count > 0;
  double least = fmax (self->minimum, 1), low = self->minimum;
  gboolean by_ratio =
      self->kind == TL_SPREAD_DURATIONS && self->maximum > WIDEST_LINEAR_RANGE * least;

  for (guint i = 1; i <= n_bins; i++)
    {
      double high = by_ratio ? least * pow (self->maximum / least, (double) i / n_bins)
                             : self->minimum + (self->maximum - self->minimum) * i / n_bins;
      TlBar bin = { 0, TL_NONE, low, i < n_bins ? high : self->maximum };

      g_array_append_val (self->bars, bin);
      low = high;
    }
}

static void
count_value (TlSpread *self, double value)
{
  TlBar *bins = (TlBar *) self->bars->data;
  guint low = 0, high = self->bars->len - 1;

  while (low < high)
    if (value < bins[(low + high) / 2].high)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  bins[low].value++;
}

static void
visit_spans (TlSpread *self,
             const TlFilter *filter,
             const guint8 *is_wanted,
             ValueFunc func,
             GCancellable *cancellable)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (self->trace, TL_SERIES_LANE, TL_NONE, &n_lanes);

  for (gsize i = 0; i < n_lanes && !tl_filter_is_of_blocks (filter); i++)
    {
      guint64 first = tl_series_search (&lanes[i], filter->begin_ns);
      guint64 end = tl_filter_accepts_track (filter, lanes[i].track)
                        ? tl_series_search (&lanes[i], filter->end_ns)
                        : 0;

      for (guint64 row = first - (first > 0); row < end; row++)
        {
          TlPoint span = tl_series_get (&lanes[i], row);

          if (row % SPANS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
            return;
          if (is_wanted[span.context]
              && (row >= first || span.time_ns + span.value > filter->begin_ns))
            func (self, (double) span.value);
        }
    }
}

static void
bin_durations (TlSpread *self, const TlTotals *totals, GBytes *paths, GCancellable *cancellable)
{
  g_autoptr (GBytes) flags = tl_flag_contexts (totals->paths, paths);

  self->unit = TL_UNIT_NANOSECONDS;
  visit_spans (self, &totals->filter, g_bytes_get_data (flags, NULL), note_value, cancellable);
  make_bins (self);
  if (self->count > 0)
    visit_spans (self, &totals->filter, g_bytes_get_data (flags, NULL), count_value, cancellable);
}

static int
compare_bars (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (((const TlBar *) b)->value, ((const TlBar *) a)->value);
}

static void
list_tracks (TlSpread *self, const TlTrackCosts *by_track, GBytes *paths, gboolean exclusive)
{
  g_autofree TlCost *costs = tl_track_costs_sum (by_track, g_bytes_get_data (paths, NULL),
                                                 g_bytes_get_size (paths) / sizeof (guint32));
  g_autoptr (GArray) bars = g_array_new (FALSE, FALSE, sizeof (TlBar));
  guint n_tracks;
  const guint32 *tracks = tl_track_costs_get_tracks (by_track, &n_tracks);

  for (guint i = 0; i < n_tracks; i++)
    {
      TlBar bar = { exclusive ? costs[i].exclusive : costs[i].inclusive, tracks[i], 0, 0 };

      if (isfinite (bar.value))
        {
          g_array_append_val (bars, bar);
          note_value (self, bar.value);
        }
    }

  if (self->kind == TL_SPREAD_SORTED)
    g_array_sort (bars, compare_bars);
  if (self->kind != TL_SPREAD_HISTOGRAM)
    {
      g_array_append_vals (self->bars, bars->data, bars->len);
      return;
    }

  make_bins (self);
  for (guint i = 0; i < bars->len; i++)
    count_value (self, g_array_index (bars, TlBar, i).value);
}

TlSpread *
tl_spread_new (TlTotals *totals,
               const TlTreePick *pick,
               TlSpreadKind kind,
               guint metric,
               gboolean exclusive,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GBytes) paths = tl_tree_pick_list_paths (pick, totals, error);
  g_autoptr (TlSpread) self = g_new0 (TlSpread, 1);
  g_autoptr (TlTrackCosts) made = NULL;

  self->trace = g_object_ref (totals->paths->trace);
  self->kind = kind;
  self->bars = g_array_new (FALSE, FALSE, sizeof (TlBar));
  if (paths == NULL)
    return NULL;

  if (kind == TL_SPREAD_DURATIONS)
    {
      bin_durations (self, totals, paths, cancellable);
    }
  else if (metric != TL_NONE)
    {
      const TlMetric *shown = tl_metric_set_get (totals->metrics, metric);

      if (totals->by_track[metric] == NULL
          && (made = tl_track_costs_new (totals->paths, totals->metrics, metric, &totals->filter,
                                         cancellable, error))
                 == NULL)
        return NULL;

      self->unit = shown->unit;
      list_tracks (self, made != NULL ? made : totals->by_track[metric], paths,
                   exclusive || (shown->flags & TL_METRIC_SELF_ONLY));
    }

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
tl_spread_free (TlSpread *self)
{
  g_object_unref (self->trace);
  g_array_unref (self->bars);
  g_free (self);
}

static char *
describe_count (const TlSpread *self, double count)
{
  gulong form = (gulong) fmin (count, 1e9);

  return g_strdup_printf (self->kind == TL_SPREAD_DURATIONS
                              ? ngettext ("%s span", "%s spans", form)
                              : ngettext ("%s track", "%s tracks", form),
                          tl_format_count (count).text);
}

char *
tl_spread_describe (const TlSpread *self)
{
  g_autofree char *count = describe_count (self, (double) self->count);
  GString *text = g_string_new (count);

  g_string_append (text, ": ");
  g_string_append_printf (text, _ ("minimum %s, mean %s, maximum %s"),
                          tl_format_value (self->minimum, self->unit).text,
                          tl_format_value (self->mean, self->unit).text,
                          tl_format_value (self->maximum, self->unit).text);
  if (self->kind != TL_SPREAD_DURATIONS && self->count > 1 && self->mean > 0)
    g_string_append_printf (
        g_string_append (text, ", "), _ ("imbalance %s"),
        tl_format_value (fmax (100 * (self->maximum / self->mean - 1), 0), TL_UNIT_PERCENT).text);
  return g_string_free (text, FALSE);
}

char *
tl_spread_describe_bar (const TlSpread *self, guint index)
{
  const TlBar *bar = &g_array_index (self->bars, TlBar, index);
  g_autofree char *text = bar->track != TL_NONE ? tl_trace_dup_track_path (self->trace, bar->track)
                                                : describe_count (self, bar->value);

  if (bar->track != TL_NONE)
    return g_strdup_printf ("%s\n%s", text, tl_format_value (bar->value, self->unit).text);
  return g_strdup_printf ("%s – %s\n%s", tl_format_value (bar->low, self->unit).text,
                          tl_format_value (bar->high, self->unit).text, text);
}
