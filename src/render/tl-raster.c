#include "tl-raster.h"

/* Lanes below these are not looked at for a folded row, whose cost would else follow the depth. */
#define MOST_FOLDED_LANES 96
#define COARSEST_GRAIN 8
#define FEWEST_GRAINS 160
#define HOLD_IN_MEAN_GAPS 4
#define HOLD_IN_PIXELS 6

typedef struct
{
  gint64 begin_ns;
  double columns_per_ns;
  guint n_columns;
  TlCell *cells;

  const TlSeries *counter;
  TlExtent *extents;
  guint next_column; /* the first that the walk has not reached */
  gboolean has_last;
  TlDigest last;
  gint64 hold_ns;
} Raster;

static Raster
make_raster (const TlAxis *axis, guint n_columns)
{
  return (Raster){ .begin_ns = axis->begin_ns,
                   .columns_per_ns = n_columns / (double) (axis->end_ns - axis->begin_ns),
                   .n_columns = n_columns };
}

static inline double
get_position (const Raster *self, gint64 time_ns)
{
  double position = (double) (time_ns - self->begin_ns) * self->columns_per_ns;

  return CLAMP (position, 0, self->n_columns);
}

static inline guint
get_column (const Raster *self, double position)
{
  return MIN ((guint) position, self->n_columns - 1);
}

static void
visit (Raster *self, const TlSeries *series, const TlAxis *axis, TlDigestFunc func)
{
  tl_series_visit (series, axis->begin_ns, axis->end_ns,
                   (axis->end_ns - axis->begin_ns) / MAX (self->n_columns, 1), func, self);
}

/* Starts from the point before the view, whose value still holds. */
static void
visit_with_last (Raster *self, const TlSeries *series, const TlAxis *axis, TlDigestFunc func)
{
  guint64 first = tl_series_search (series, axis->begin_ns);

  self->has_last = first > 0;
  if (self->has_last)
    self->last = tl_series_digest (series, first - 1, first);
  visit (self, series, axis, func);
}

static void
clear_cells (TlCell *cells, guint n_columns)
{
  for (guint i = 0; i < n_columns; i++)
    cells[i] = (TlCell){ .context = TL_NONE, .rank = -1 };
}

static inline void
add_overlap (TlCell *cell, const TlCell *whole, double overlap)
{
  double rank = MIN (overlap, whole->rank);
  float cover = cell->cover + (float) (overlap * whole->cover);

  if (rank > cell->rank)
    *cell = (TlCell){ whole->context, 0, 0, 0, whole->item, rank };
  cell->cover = cover;
}

static void
add_spans (const TlDigest *digest, gpointer user_data)
{
  Raster *self = user_data;
  double left = get_position (self, digest->begin_ns), right = get_position (self, digest->end_ns);
  double density = digest->end_ns > digest->begin_ns
                       ? (double) digest->sum / (double) (digest->end_ns - digest->begin_ns)
                       : 0;
  double longest = (double) digest->max * self->columns_per_ns;
  TlCell whole = { digest->context, (float) density, 0, 0, digest->begin_ns, MIN (1, longest) };
  guint first = get_column (self, left), last = get_column (self, right);

  add_overlap (&self->cells[first], &whole, MIN (right, first + 1) - left);
  for (guint column = first + 1; column < last; column++)
    self->cells[column] = whole;
  if (last > first)
    add_overlap (&self->cells[last], &whole, right - last);
}

/* Shows the last allocation in the columns before `end_column` that its hold reaches. */
static void
hold_birth (Raster *self, guint end_column)
{
  if (self->has_last && self->last.end_ns + self->hold_ns >= self->begin_ns)
    {
      guint held_end =
          get_column (self, get_position (self, self->last.end_ns + self->hold_ns)) + 1;

      for (guint column = self->next_column; column < MIN (end_column, held_end); column++)
        self->cells[column] = (TlCell){ self->last.context, 1, 0, 0, 0, -1 };
    }

  self->next_column = MAX (self->next_column, end_column);
}

static void
add_births (const TlDigest *digest, gpointer user_data)
{
  Raster *self = user_data;
  guint first = get_column (self, get_position (self, digest->begin_ns)),
        last = get_column (self, get_position (self, digest->end_ns));

  hold_birth (self, first);
  for (guint column = first; column <= last; column++)
    if ((double) digest->max > self->cells[column].rank)
      self->cells[column] = (TlCell){ digest->context, 1, 0, 0, 0, (double) digest->max };

  self->next_column = last + 1;
  self->has_last = TRUE;
  self->last = *digest;
}

static void
hold_reading (Raster *self, guint end_column)
{
  double value = tl_series_unpack (self->counter, self->last.last);

  for (; self->next_column < end_column; self->next_column++)
    self->extents[self->next_column] =
        self->has_last ? (TlExtent){ value, value } : (TlExtent){ INFINITY, -INFINITY };
}

static void
add_readings (const TlDigest *digest, gpointer user_data)
{
  Raster *self = user_data;
  guint first = get_column (self, get_position (self, digest->begin_ns)),
        last = get_column (self, get_position (self, digest->end_ns));

  hold_reading (self, last + 1);
  for (guint column = first; column <= last; column++)
    {
      self->extents[column].min =
          MIN (self->extents[column].min, tl_series_unpack (self->counter, digest->min));
      self->extents[column].max =
          MAX (self->extents[column].max, tl_series_unpack (self->counter, digest->max));
    }

  self->has_last = TRUE;
  self->last = *digest;
}

void
tl_raster_lane (const TlSeries *lane, const TlAxis *axis, TlCell *cells, guint n_columns)
{
  Raster self = make_raster (axis, n_columns);

  self.cells = cells;
  clear_cells (cells, n_columns);
  visit (&self, lane, axis, add_spans);
}

static void
add_waits (TlTrace *trace,
           const TlSeries *lane,
           const TlAxis *axis,
           TlCell *cells,
           TlCell *scratch,
           guint n_columns)
{
  for (TlSeriesKind kind = TL_SERIES_WAITS; kind <= TL_SERIES_READY; kind++)
    {
      const TlSeries *waits = tl_trace_find_series (trace, kind, lane->track, lane->index);

      if (waits == NULL)
        return;

      tl_raster_lane (waits, axis, scratch, n_columns);
      for (guint i = 0; i < n_columns; i++)
        *(kind == TL_SERIES_WAITS ? &cells[i].waiting : &cells[i].ready) =
            cells[i].cover > 0 ? MIN (scratch[i].cover / cells[i].cover, 1) : 0;
    }
}

void
tl_raster_running (TlTrace *trace,
                   const TlSeries *lanes,
                   gsize n_lanes,
                   const TlAxis *axis,
                   TlCell *cells,
                   guint n_columns)
{
  g_autofree TlCell *buffers = g_new (TlCell, (gsize) 2 * n_columns);
  TlCell *other = buffers, *scratch = buffers + n_columns;

  tl_raster_lane (&lanes[0], axis, cells, n_columns);
  add_waits (trace, &lanes[0], axis, cells, scratch, n_columns);

  for (gsize lane = 1; lane < MIN (n_lanes, MOST_FOLDED_LANES); lane++)
    {
      tl_raster_lane (&lanes[lane], axis, other, n_columns);
      add_waits (trace, &lanes[lane], axis, other, scratch, n_columns);
      for (guint i = 0; i < n_columns; i++)
        if (other[i].context != TL_NONE
            && (cells[i].context == TL_NONE
                || other[i].cover * (1 - other[i].waiting)
                       > cells[i].cover * (1 - cells[i].waiting)))
          cells[i] = other[i];
    }
}

static void
find_innermost (const TlSeries *lanes,
                gsize n_lanes,
                const TlAxis *axis,
                TlCell *cells,
                guint n_columns)
{
  g_autofree TlCell *buffers = g_new (TlCell, (gsize) 2 * n_columns);
  TlCell *outer = buffers, *inner = buffers + n_columns;
  gboolean has_spans = n_lanes > 0;

  n_lanes = MIN (n_lanes, MOST_FOLDED_LANES);
  clear_cells (cells, n_columns);
  if (has_spans)
    tl_raster_lane (&lanes[0], axis, outer, n_columns);

  for (gsize lane = 0; has_spans; lane++)
    {
      TlCell *done = outer;

      if (lane + 1 < n_lanes)
        tl_raster_lane (&lanes[lane + 1], axis, inner, n_columns);
      else
        clear_cells (inner, n_columns);

      has_spans = FALSE;
      for (guint i = 0; i < n_columns; i++)
        {
          double innermost = MAX (outer[i].cover - inner[i].cover, 0);

          if (outer[i].context != TL_NONE && innermost > cells[i].rank)
            cells[i] = (TlCell){
              outer[i].context, MAX (cells[i].cover, outer[i].cover), 0, 0, outer[i].item, innermost
            };
          has_spans |= inner[i].context != TL_NONE;
        }

      outer = inner;
      inner = done;
    }
}

/* The columns that one choice of the innermost span serves: more where spans are too many to be
 * told apart. */
static guint
get_grain (const TlSeries *lanes, gsize n_lanes, const TlAxis *axis, guint n_columns)
{
  guint64 n_spans = 0, grain;

  for (gsize lane = 0;
       lane < MIN (n_lanes, MOST_FOLDED_LANES) && n_spans < (guint64) COARSEST_GRAIN * n_columns;
       lane++)
    n_spans += tl_series_search (&lanes[lane], axis->end_ns)
               - tl_series_search (&lanes[lane], axis->begin_ns);
  grain = MIN (4 * n_spans / n_columns, n_columns / FEWEST_GRAINS);
  return (guint) CLAMP (grain, 1, COARSEST_GRAIN);
}

void
tl_raster_lanes (const TlSeries *lanes,
                 gsize n_lanes,
                 const TlAxis *axis,
                 TlCell *cells,
                 guint n_columns)
{
  guint grain = get_grain (lanes, n_lanes, axis, n_columns),
        n_coarse = (n_columns + grain - 1) / grain;
  g_autofree TlCell *coarse = grain > 1 ? g_new (TlCell, n_coarse) : NULL;

  find_innermost (lanes, n_lanes, axis, grain > 1 ? coarse : cells, n_coarse);
  if (grain == 1)
    return;

  /* Which columns are filled, and how strongly, is still exact. */
  tl_raster_lane (&lanes[0], axis, cells, n_columns);
  for (guint i = 0, column = 0; i < n_coarse; i++)
    for (guint end = (guint) ((guint64) (i + 1) * n_columns / n_coarse); column < end; column++)
      if (cells[column].context != TL_NONE && coarse[i].context != TL_NONE)
        {
          cells[column].context = coarse[i].context;
          cells[column].item = coarse[i].item;
        }
}

/* How long an allocation is shown if no other follows: long enough to bridge the gaps between
 * samples, but not a real pause. */
static gint64
get_hold (const TlSeries *births, const TlAxis *axis)
{
  guint64 length = tl_series_get_length (births);
  gint64 duration_ns =
      tl_series_get (births, length - 1).time_ns - tl_series_get (births, 0).time_ns;

  return MAX (duration_ns / (gint64) MAX (length, 100) * HOLD_IN_MEAN_GAPS,
              (axis->end_ns - axis->begin_ns) / MAX (axis->width, 100) * HOLD_IN_PIXELS);
}

void
tl_raster_births (const TlSeries *births, const TlAxis *axis, TlCell *cells, guint n_columns)
{
  Raster self = make_raster (axis, n_columns);

  self.cells = cells;
  self.hold_ns = get_hold (births, axis);
  clear_cells (cells, n_columns);
  visit_with_last (&self, births, axis, add_births);
  hold_birth (&self, n_columns);
}

/* The first row from `low` on that starts after a time. It is mostly near, so the search gallops.
 */
static guint64
find_later_row (const TlSeries *series, guint64 low, gint64 time_ns)
{
  guint64 high = low;

  for (guint64 step = 1;
       high < tl_series_get_length (series) && tl_series_get_time (series, high) <= time_ns;
       step *= 2)
    {
      low = high + 1;
      high = MIN (high + step, tl_series_get_length (series));
    }

  while (low < high)
    {
      guint64 middle = low + (high - low) / 2;

      if (tl_series_get_time (series, middle) <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

static gint64
get_time (const Raster *self, double position)
{
  return self->begin_ns + (gint64) (position / self->columns_per_ns);
}

void
tl_raster_samples (const TlSeries *samples, const TlAxis *axis, TlCell *cells, guint n_columns)
{
  Raster self = make_raster (axis, n_columns);
  guint64 next = tl_series_search (samples, axis->begin_ns);

  clear_cells (cells, n_columns);
  for (guint column = 0; column < n_columns; column++)
    {
      gint64 middle_ns = get_time (&self, column + 0.5);
      guint64 first = next;
      TlPoint sample;
      TlDigest missed;

      next = find_later_row (samples, next, middle_ns);
      sample = next > 0 ? tl_series_get (samples, next - 1) : (TlPoint){ .time_ns = TL_TIME_MIN };
      if (sample.time_ns + sample.value > middle_ns)
        {
          cells[column] = (TlCell){ .context = sample.context, .cover = 1 };
          continue;
        }

      missed = first < next ? tl_series_digest (samples, first, next) : (TlDigest){ 0 };
      if (missed.max > 0)
        cells[column] =
            (TlCell){ .context = missed.context,
                      .cover = (float) MIN ((double) missed.sum * self.columns_per_ns, 1) };
    }
}

void
tl_raster_counter (const TlSeries *counter, const TlAxis *axis, TlExtent *extents, guint n_columns)
{
  Raster self = make_raster (axis, n_columns);

  self.counter = counter;
  self.extents = extents;
  visit_with_last (&self, counter, axis, add_readings);
  hold_reading (&self, n_columns);
}
