#include "tl-live-chart.h"

#include "tl-error.h"
#include "tl-sieve.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MOST_BANDS (TL_MOST_NAMED_FILTERS + 1)

/* Levels are first kept as steps from the one before, with one more entry for later times. */
typedef struct
{
  TlLiveChart *chart;
  TlSieve *sieve;
  GPtrArray *named_sieves;
  TlGroups *groups; /* NULL with named filters */
  guint8 *band_of_group;
  guint8 *is_track_used;
  guint fields;
} Binning;

static void
clear_named_filter (gpointer data)
{
  TlNamedFilter *self = data;

  g_free (self->name);
  tl_filter_clear (&self->filter);
}

static double *
new_levels (const TlLiveChart *self)
{
  return g_new0 (double, self->bins.n_columns + 2);
}

/* Takes the label. */
static TlBand *
add_band (TlLiveChart *self, char *label, guint32 group)
{
  TlBand *band = &self->bands[self->n_bands++];

  *band = (TlBand){ .label = label, .group = group, .levels = new_levels (self) };
  return band;
}

static void
clear_band (TlBand *band)
{
  g_free (band->label);
  g_free (band->levels);
  g_clear_pointer (&band->named, tl_named_filter_unref);
}

static void
add_named_bands (Binning *self, TlTrace *trace, const TlLiveChartRequest *request)
{
  const GPtrArray *named = request->named;

  for (guint i = 0; i < MIN (named->len, TL_MOST_NAMED_FILTERS); i++)
    {
      TlNamedFilter *entry = g_ptr_array_index (named, i);
      TlSieve *sieve = tl_sieve_new (trace, &entry->filter);
      TlBand *band = add_band (self->chart, g_strdup (entry->name), TL_NONE);

      band->named = tl_named_filter_ref (entry);
      band->is_off = (request->off_bands >> i & 1) != 0;
      self->chart->is_filtered |= band->is_off;
      g_ptr_array_add (self->named_sieves, sieve);
      self->fields |= tl_sieve_get_fields (sieve);
    }
}

static double
get_capacity (TlTrace *trace, guint32 table)
{
  gsize n_tables;

  return tl_trace_get_track (trace,
                             tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables)[table].track)
      ->capacity_bytes;
}

/* The time range is left aside, so that the bands stay put during a drag. */
static void
add_group_bands (Binning *self,
                 TlTrace *trace,
                 const TlFilter *filter,
                 guint most_bands,
                 GCancellable *cancellable)
{
  TlLiveChart *chart = self->chart;
  TlFilter wide = *filter;
  g_autoptr (GArray) ranks = NULL;
  guint n_named;

  wide.begin_ns = TL_FILTER_ALL.begin_ns;
  wide.end_ns = TL_FILTER_ALL.end_ns;
  self->groups = tl_groups_new (trace, chart->split);
  self->fields |= tl_groups_get_fields (self->groups);
  ranks = tl_groups_rank (
      self->groups, &wide, chart->is_cumulative ? TL_MEASURE_ALLOCATED : TL_MEASURE_LIVE,
      tl_trace_get_begin_ns (trace), tl_trace_get_end_ns (trace) + 1, cancellable);

  n_named = ranks->len <= most_bands ? ranks->len : most_bands - 1;
  self->band_of_group = g_new (guint8, self->groups->n_ids + 1);
  memset (self->band_of_group, (int) n_named, self->groups->n_ids);
  for (guint rank = 0; rank < n_named; rank++)
    {
      guint32 group = g_array_index (ranks, TlRank, rank).group;
      TlBand *band = add_band (chart, tl_groups_dup_label (trace, chart->split, group), group);

      band->capacity_bytes = chart->split == TL_SPLIT_SPACE ? get_capacity (trace, group) : 0;
      self->band_of_group[group] = (guint8) rank;
    }
}

static void
find_bands (const Binning *self, const TlBlockBatch *batch, const guint8 *passes, guint8 *bands)
{
  guint8 is_taken[TL_CHUNK_ROWS];

  memset (bands, (int) self->named_sieves->len, batch->n_blocks);
  for (guint i = 0; self->groups != NULL && i < batch->n_blocks; i++)
    if (passes[i])
      bands[i] = self->band_of_group[tl_groups_get (self->groups, batch, i)];

  for (guint band = self->named_sieves->len; band-- > 0;)
    {
      tl_sieve_test (g_ptr_array_index (self->named_sieves, band), batch, is_taken);
      for (guint i = 0; i < batch->n_blocks; i++)
        bands[i] = is_taken[i] ? (guint8) band : bands[i];
    }
}

static void
add_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  const Binning *self = user_data;
  TlLiveChart *chart = self->chart;
  guint8 passes[TL_CHUNK_ROWS], bands[TL_CHUNK_ROWS];

  tl_sieve_test (self->sieve, batch, passes);
  find_bands (self, batch, passes, bands);
  if (memchr (passes, TRUE, batch->n_blocks) != NULL)
    self->is_track_used[batch->table->track] = TRUE;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      double weight = (double) batch->fields[TL_BLOCK_WEIGHT][i];
      int born = tl_bins_find (&chart->bins, batch->fields[TL_BLOCK_BIRTH_NS][i]) + 1;
      int freed = tl_bins_find (&chart->bins, tl_block_get_death (batch, i)) + 1;
      TlBand *band = &chart->bands[bands[i]];

      band->count.n_blocks += passes[i];
      band->count.weight += weight * passes[i];
      if (born == freed
          || (batch->fields[TL_BLOCK_LIFETIME_NS][i] == TL_DEATH_NOT_RECORDED
              && !chart->is_cumulative))
        continue;

      chart->unfiltered[born] += weight;
      chart->unfiltered[freed] -= weight;
      band->levels[born] += weight * passes[i];
      band->levels[freed] -= weight * passes[i];
    }
}

/* Turns steps into levels, and returns the greatest. */
static double
integrate (double *levels, guint n_levels, double bytes_per_weight)
{
  double weight = 0, most_bytes = 0;

  for (guint i = 0; i < n_levels; i++)
    {
      weight += levels[i];
      levels[i] = MAX (weight, 0) * bytes_per_weight;
      most_bytes = MAX (most_bytes, levels[i]);
    }

  return most_bytes;
}

static void
finish (TlLiveChart *self, TlTrace *trace, const guint8 *is_track_used)
{
  double bytes_per_weight = tl_trace_get_heap (trace)->bytes_per_weight;

  if (self->bands[self->n_bands - 1].count.n_blocks == 0)
    clear_band (&self->bands[--self->n_bands]);

  integrate (self->unfiltered, self->bins.n_columns + 1, bytes_per_weight);
  for (TlBand *band = self->bands; band < self->bands + self->n_bands; band++)
    {
      band->most_bytes =
          integrate (band->levels, self->bins.n_columns + 1, band->is_off ? 0 : bytes_per_weight);
      for (guint i = 0; i <= self->bins.n_columns; i++)
        self->selected[i] += band->levels[i];
    }

  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    if (is_track_used[track])
      self->capacity_bytes += tl_trace_get_track (trace, track)->capacity_bytes;
}

TlNamedFilter *
tl_named_filter_new (guint id, const char *name, guint32 color, const TlFilter *filter)
{
  TlNamedFilter *self = g_atomic_rc_box_new (TlNamedFilter);

  *self = (TlNamedFilter){ id, g_utf8_make_valid (name, -1), color, tl_filter_copy (filter) };
  return self;
}

TlNamedFilter *
tl_named_filter_ref (TlNamedFilter *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_named_filter_unref (TlNamedFilter *self)
{
  g_atomic_rc_box_release_full (self, clear_named_filter);
}

TlLiveChart *
tl_live_chart_new (TlTrace *trace,
                   const TlFilter *filter,
                   const TlLiveChartRequest *request,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (TlLiveChart) self = g_new0 (TlLiveChart, 1);
  g_autoptr (TlSieve) sieve = tl_sieve_new (trace, filter);
  g_autoptr (GPtrArray) sieves = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_sieve_free);
  g_autofree guint8 *is_track_used = g_new0 (guint8, tl_trace_get_n_tracks (trace) + 1);
  Binning binning = { .chart = self,
                      .sieve = sieve,
                      .named_sieves = sieves,
                      .is_track_used = is_track_used,
                      .fields =
                          tl_measure_get_fields (TL_MEASURE_LIVE) | tl_sieve_get_fields (sieve) };

  self->bins = tl_bins_make (trace, request->begin_ns, request->end_ns, request->n_columns);
  self->split = request->split;
  self->is_cumulative = !tl_trace_get_heap (trace)->has_lifetimes;
  self->is_filtered = tl_filter_has_times (filter) || tl_filter_is_of_blocks (filter);
  self->bands = g_new0 (TlBand, MOST_BANDS + 1);
  self->selected = new_levels (self);
  self->unfiltered = new_levels (self);

  if (request->named != NULL)
    add_named_bands (&binning, trace, request);
  else
    add_group_bands (&binning, trace, filter, CLAMP (request->most_bands, 2, MOST_BANDS),
                     cancellable);
  add_band (self, g_strdup (_ ("All others")), TL_NONE);

  tl_blocks_visit_all (trace, filter, TL_FILTER_ALL.begin_ns, TL_FILTER_ALL.end_ns, binning.fields,
                       add_blocks, &binning, cancellable);
  finish (self, trace, is_track_used);
  g_clear_pointer (&binning.groups, tl_groups_free);
  g_free (binning.band_of_group);

  if (!tl_blocks_find_peak (trace, filter, &self->peak, cancellable))
    {
      tl_error_no_memory (error);
      return NULL;
    }

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
tl_live_chart_free (TlLiveChart *self)
{
  for (guint i = 0; i < self->n_bands; i++)
    clear_band (&self->bands[i]);

  g_free (self->bands);
  g_free (self->selected);
  g_free (self->unfiltered);
  g_free (self);
}

gboolean
tl_live_chart_select (const TlLiveChart *self, TlTrace *trace, guint band, TlFilter *filter)
{
  gboolean is_others = self->bands[band].group == TL_NONE;
  guint32 groups[MOST_BANDS];

  if (self->bands[band].named != NULL)
    {
      tl_filter_clear (filter);
      *filter = tl_filter_copy (&self->bands[band].named->filter);
      return TRUE;
    }

  if (self->bands[0].group == TL_NONE)
    return FALSE;

  for (guint i = 0; i <= band; i++)
    groups[i] = self->bands[i].group;

  /* "All others" are those of the selection, so an earlier choice of groups must go on counting. */
  if (is_others)
    {
      g_auto (TlFilter) others = TL_FILTER_ALL;

      tl_groups_select (trace, self->split, groups, band, TRUE, &others);
      tl_filter_add_condition (filter, tl_filter_get_condition (&others, 0));
    }
  else
    {
      tl_groups_select (trace, self->split, &groups[band], 1, FALSE, filter);
    }
  return TRUE;
}
