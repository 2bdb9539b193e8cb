/* Leaks, churn and the peak, by the user's function that a block is charged to. */

#include "tl-blocks.h"
#include "tl-rules.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define N_SLICES 16

/* Fewer blocks, or samples of them, prove nothing. */
#define LEAST_BLOCKS 8

#define LEAK_LEAST_BYTES (16 << 10)
#define LEAK_LEAST_SHARE_OF_PEAK 0.03
#define LEAK_LEAST_SLICES 6
#define LEAK_LEAST_STEADINESS 0.6
#define LEAK_LEAST_HALF 0.3
#define LEAK_LEAST_LATE_GROWTH 0.2

#define CHURN_LONGEST_LIFE 0.01 /* of the run */
#define CHURN_LEAST_BYTES (16 << 20)
#define CHURN_LEAST_SHARE 0.25
#define CHURN_LEAST_PEAKS 20

#define PEAK_LEAST_SHARE 0.25
#define PEAK_LARGE_BYTES (64 << 20)
#define PEAK_LEAST_BYTES (1 << 20)
#define PEAK_LEAST_MEANS 2

/* Amounts are weights. */
typedef struct
{
  double survivors[N_SLICES]; /* by the slice of their birth */
  double changes[N_SLICES];   /* of the live bytes */
  double brief;
  double at_peak;
  guint64 n_survivors;
  guint64 n_brief;
  guint32 function;
} Site;

typedef struct
{
  TlSurvey *survey;
  const TlHeap *heap;
  double slices_per_ns;
  gint64 brief_ns;
  guint32 *site_of_function; /* plus one, or 0 */
  GArray *sites;
  gboolean is_active[N_SLICES];
  double allocated;
  double at_peak;
  double weight_ns; /* the integral of the live bytes */
} Census;

static guint
get_slice (const Census *self, gint64 time_ns)
{
  return (guint) CLAMP ((double) (time_ns - self->survey->range.begin_ns) * self->slices_per_ns, 0,
                        N_SLICES - 1);
}

static Site *
get_site (Census *self, guint32 context)
{
  guint32 function = tl_trace_get_context_function (self->survey->trace, context)->namesake;

  if (self->site_of_function[function] == 0)
    {
      g_array_append_vals (self->sites, &(Site){ .function = function }, 1);
      self->site_of_function[function] = self->sites->len;
    }

  return &g_array_index (self->sites, Site, self->site_of_function[function] - 1);
}

static void
count_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  Census *self = user_data;
  gint64 end_ns = self->survey->range.end_ns;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      gint64 birth_ns = batch->fields[TL_BLOCK_BIRTH_NS][i],
             lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];
      double weight = (double) batch->fields[TL_BLOCK_WEIGHT][i];
      guint slice = get_slice (self, birth_ns);
      Site *site;

      if (lifetime_ns == TL_DEATH_NOT_RECORDED)
        continue;

      site = get_site (self, batch->owners[i]);
      site->changes[slice] += weight;
      self->is_active[slice] = TRUE;
      self->allocated += weight;
      self->weight_ns += weight * (double) (MIN (tl_block_get_death (batch, i), end_ns) - birth_ns);
      if (tl_block_is_live_at_peak (batch, i, self->heap))
        {
          site->at_peak += weight;
          self->at_peak += weight;
        }

      if (lifetime_ns == TL_STILL_LIVE)
        {
          site->survivors[slice] += weight;
          site->n_survivors++;
          continue;
        }

      site->changes[get_slice (self, birth_ns + lifetime_ns)] -= weight;
      if (lifetime_ns <= self->brief_ns)
        {
          site->brief += weight;
          site->n_brief++;
        }
    }
}

/* Blocks that are never freed come from most of the run since the first did, unlike those of a
 * table that is built once. And the live bytes still grow in the second half of that time, unlike
 * those of a cache that has filled. Garbage that waits for a collector can hide the growth, so it
 * also counts if both halves of nearly the whole run leave a like amount behind. */
static gboolean
find_leak (const Census *self, const Site *site, const char *name)
{
  TlStretch range = self->survey->range;
  guint first = 0, n_active = 0, n_growing = 0;
  double kept = 0, late_growth = 0, kept_late = 0, size_bytes;

  while (first < N_SLICES && site->survivors[first] == 0)
    first++;
  for (guint slice = first; slice < N_SLICES; slice++)
    {
      kept += site->survivors[slice];
      n_active += self->is_active[slice];
      n_growing += site->survivors[slice] > 0;
      late_growth += slice >= (first + N_SLICES) / 2 ? site->changes[slice] : 0;
      kept_late += slice >= (first + N_SLICES) / 2 ? site->survivors[slice] : 0;
    }

  size_bytes = kept * self->heap->bytes_per_weight;
  if (site->n_survivors < LEAST_BLOCKS || size_bytes < LEAK_LEAST_BYTES
      || kept < LEAK_LEAST_SHARE_OF_PEAK * (double) self->heap->peak_weight
      || n_growing < LEAK_LEAST_SLICES || n_growing < LEAK_LEAST_STEADINESS * n_active
      || (late_growth < LEAK_LEAST_LATE_GROWTH * kept
          && (first >= N_SLICES / 4 || MIN (kept_late, kept - kept_late) < LEAK_LEAST_HALF * kept)))
    return FALSE;

  tl_survey_report (
      self->survey, TL_FINDING_LEAK, site->function, size_bytes,
      /* Translators: a function, an amount of memory. */
      g_strdup_printf (_ ("Memory allocated by %s keeps growing; %s of it is never freed."), name,
                       tl_format_bytes (size_bytes).text))
      ->begin_ns = range.begin_ns + (range.end_ns - range.begin_ns) / N_SLICES * first;
  return TRUE;
}

static void
find_churn (const Census *self, const Site *site, const char *name)
{
  double size_bytes = site->brief * self->heap->bytes_per_weight;

  if (site->n_brief >= LEAST_BLOCKS && size_bytes >= CHURN_LEAST_BYTES
      && site->brief >= CHURN_LEAST_SHARE * self->allocated
      && site->brief >= CHURN_LEAST_PEAKS * (double) self->heap->peak_weight)
    tl_survey_report (
        self->survey, TL_FINDING_CHURN, site->function, size_bytes,
        /* Translators: a function, an amount of memory, a percentage. */
        g_strdup_printf (
            _ ("Short-lived blocks from %s come to %s, %d%% of all that is allocated."), name,
            tl_format_bytes (size_bytes).text, tl_percent (site->brief, self->allocated)));
}

static void
find_peak (const Census *self, const Site *site, const char *name)
{
  const TlHeap *heap = self->heap;
  TlStretch range = self->survey->range;
  double peak_bytes = (double) heap->peak_weight * heap->bytes_per_weight;
  double size_bytes = site->at_peak * heap->bytes_per_weight;
  gboolean is_spike = self->at_peak * (double) (range.end_ns - range.begin_ns)
                      >= PEAK_LEAST_MEANS * self->weight_ns;
  TlFinding *finding;

  if (site->at_peak < PEAK_LEAST_SHARE * (double) heap->peak_weight || site->function == TL_ROOT
      || peak_bytes < (is_spike ? PEAK_LEAST_BYTES : PEAK_LARGE_BYTES)
      || (heap->is_sampled && site->at_peak < LEAST_BLOCKS))
    return;

  finding = tl_survey_report (
      self->survey, TL_FINDING_PEAK, site->function, size_bytes,
      /* Translators: a function, an amount of memory, a percentage, an amount of memory. */
      g_strdup_printf (_ ("Blocks from %s make up %s, or %d%%, of the heap's peak of %s."), name,
                       tl_format_bytes (size_bytes).text, tl_percent (size_bytes, peak_bytes),
                       tl_format_bytes (peak_bytes).text));
  finding->begin_ns = finding->end_ns = heap->peak_ns;
}

void
tl_find_memory (TlSurvey *survey)
{
  const TlHeap *heap = tl_trace_get_heap (survey->trace);
  double run_ns = (double) (survey->range.end_ns - survey->range.begin_ns);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (Site));
  g_autofree guint32 *site_of_function =
      g_new0 (guint32, tl_symbols_get_n_functions (tl_trace_get_symbols (survey->trace)));
  Census self = { .survey = survey,
                  .heap = heap,
                  .slices_per_ns = N_SLICES / MAX (run_ns, 1),
                  .brief_ns = (gint64) (CHURN_LONGEST_LIFE * run_ns),
                  .site_of_function = site_of_function,
                  .sites = sites };
  TlFilter filter = survey->filter;

  if (!heap->has_lifetimes || heap->peak_weight <= 0)
    return;

  filter.charges_own_code = TRUE;
  tl_blocks_visit (survey->trace, &filter,
                   TL_LIFE_FIELDS | TL_ORDER_FIELDS | TL_BLOCK_FIELD (TL_BLOCK_WEIGHT)
                       | TL_BLOCK_FIELD (TL_BLOCK_CONTEXT),
                   count_blocks, &self, survey->cancellable);

  for (guint i = 0; i < sites->len; i++)
    {
      const Site *site = &g_array_index (sites, Site, i);
      g_autofree char *name = tl_survey_quote (survey, site->function);

      find_churn (&self, site, name);
      if (!find_leak (&self, site, name))
        find_peak (&self, site, name);
    }
}
