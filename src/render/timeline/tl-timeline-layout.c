#include "tl-timeline-layout.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define HEADING_HEIGHT (TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING)
#define GROUP_HEIGHT 30
#define CURVE_HEIGHT 44
#define LIVE_HEAP_HEIGHT 76

/* At first, the tracks share about this many strips; with too many tracks, all start folded. */
#define STRIPS_AT_FIRST 24
#define FEWEST_STRIPS 6
#define PACKED_STRIPS 4
#define SAMPLE_STRIPS 20
#define MOST_TRACKS_UNFOLDED 16

/* Heights are ints, and rows are few at this depth. */
#define MOST_STRIPS 1200000
#define MOST_HEIGHT (G_MAXINT / 4)

/* The series of one counter name. */
typedef struct
{
  guint first;
  guint n_curves;
  double min_value;
  double max_value;
} Counter;

struct _TlTimelineLayout
{
  TlTrace *trace;
  GBytes *tracks;
  GHashTable *folds; /* the user's choices, by row key */
  guint n_threads;
  gboolean has_groups;
  guint partial_strips;
  guint32 depth;

  GPtrArray *curves;
  GArray *counters;
  GArray *rows;
  guint32 *row_of_track;
  int height;
};

static void
clear_row (gpointer data)
{
  g_free (((TlRow *) data)->title);
}

static gboolean
shows_track (const TlTimelineLayout *self, guint32 track)
{
  if (self->tracks == NULL || ((const guint8 *) g_bytes_get_data (self->tracks, NULL))[track])
    return TRUE;

  for (guint32 child = tl_trace_get_track (self->trace, track)->first_child; child != TL_NONE;
       child = tl_trace_get_track (self->trace, child)->next_sibling)
    if (shows_track (self, child))
      return TRUE;
  return FALSE;
}

static TlRow
make_row (TlRowKind kind, guint32 id, const char *title, guint indent, guint32 track)
{
  return (TlRow){ .kind = kind,
                  .title = g_strdup (title),
                  .indent = indent,
                  .track = track,
                  .height = HEADING_HEIGHT,
                  .key = tl_id_pair (kind, id) };
}

static TlFold
get_fold (const TlTimelineLayout *self, const TlRow *row, TlFold at_first)
{
  TlFold fold = GPOINTER_TO_UINT (g_hash_table_lookup (self->folds, &row->key));

  return fold != TL_FOLD_FIXED ? fold : at_first;
}

static void
add_row (TlTimelineLayout *self, TlRow *row)
{
  row->y = self->height;
  self->height += row->height;
  g_array_append_vals (self->rows, row, 1);
}

static void
add_strips (TlTimelineLayout *self, TlRow *row, const TlSeries *series, guint n_levels)
{
  gboolean is_sampled = row->kind == TL_ROW_SAMPLES;
  gboolean is_open_at_first = is_sampled
                                  ? self->n_threads == 1
                                  : self->n_threads <= MOST_TRACKS_UNFOLDED || row->has_overlaps;
  guint partial_strips = is_sampled ? SAMPLE_STRIPS : self->partial_strips;

  row->series = series;
  row->n_levels = n_levels;
  row->can_open_partly = n_levels > partial_strips;
  row->depth = self->depth;
  if (n_levels > 1)
    row->fold = get_fold (self, row,
                          !is_open_at_first      ? TL_FOLD_CLOSED
                          : row->can_open_partly ? TL_FOLD_PARTLY_OPEN
                                                 : TL_FOLD_OPEN);

  if (row->fold == TL_FOLD_OPEN && self->height < MOST_HEIGHT)
    row->n_strips = MIN (n_levels, MOST_STRIPS);
  else
    row->n_strips = row->fold == TL_FOLD_PARTLY_OPEN ? partial_strips : 1;

  row->height = (int) row->n_strips * TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING;
  add_row (self, row);
}

static void
add_births (TlTimelineLayout *self, guint32 track, guint indent, gboolean with_stacks)
{
  gsize n_series;
  const TlSeries *births = tl_trace_get_series (self->trace, TL_SERIES_BIRTHS, track, &n_series);

  for (gsize i = 0; i < n_series; i++)
    {
      TlRow row = make_row (TL_ROW_SITES, track, _ ("Allocation sites"), indent, TL_NONE);

      add_strips (self, &row, &births[i], 1);
      if (with_stacks && tl_trace_get_max_depth (self->trace) > 1)
        {
          row = make_row (TL_ROW_STACKS, track, _ ("Allocating call paths"), indent, TL_NONE);
          add_strips (self, &row, &births[i], tl_trace_get_max_depth (self->trace));
        }
    }
}

/* `shown` is the track that the row is named for: the thread, or a process that has no other. */
static void
add_thread (TlTimelineLayout *self, guint32 track, guint32 shown, guint indent)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (self->trace, track, &n_lanes);
  const TlSeries *samples =
      n_lanes == 0 ? tl_trace_find_series (self->trace, TL_SERIES_SAMPLES, track, 0) : NULL;
  TlRow row;

  if (samples != NULL)
    {
      row = make_row (TL_ROW_SAMPLES, track, tl_trace_get_track (self->trace, shown)->name, indent,
                      shown);
      self->row_of_track[track] = self->rows->len;
      add_strips (self, &row, samples, MAX (tl_trace_get_max_depth (self->trace), 1));
      return;
    }

  if (n_lanes == 0 && self->n_threads == 1 && !self->has_groups)
    {
      add_births (self, track, indent, TRUE);
      return;
    }

  row = make_row (n_lanes > 0 ? TL_ROW_SPANS : TL_ROW_HEADING, track,
                  tl_trace_get_track (self->trace, shown)->name, indent, shown);
  self->row_of_track[track] = self->rows->len;

  row.has_overlaps =
      self->has_groups || tl_trace_get_track (self->trace, track)->kind != TL_TRACK_THREAD;

  if (n_lanes > 0)
    {
      add_strips (self, &row, lanes, (guint) n_lanes);
    }
  else
    {
      if (!self->has_groups
          && tl_trace_find_series (self->trace, TL_SERIES_BIRTHS, track, 0) != NULL)
        row.fold = get_fold (self, &row, TL_FOLD_OPEN);
      add_row (self, &row);
    }

  if (row.fold != TL_FOLD_CLOSED && !self->has_groups)
    add_births (self, track, indent + 1, n_lanes == 0);
}

/* Memories and channels start folded, unless they are what was asked for. */
static gboolean
starts_open (const TlTimelineLayout *self, guint32 id)
{
  TlTrackKind kind =
      tl_trace_get_track (self->trace, tl_trace_get_track (self->trace, id)->first_child)->kind;

  return self->tracks != NULL
         || (self->n_threads <= MOST_TRACKS_UNFOLDED && kind != TL_TRACK_MEMORY
             && kind != TL_TRACK_CHANNEL);
}

/* Recursion follows the track tree, which readers make only a few levels deep. */
static void
add_track (TlTimelineLayout *self, guint32 id, guint indent)
{
  const TlTrack *track = tl_trace_get_track (self->trace, id);
  const TlTrack *first =
      track->first_child != TL_NONE ? tl_trace_get_track (self->trace, track->first_child) : NULL;
  TlRow row;

  if (!shows_track (self, id))
    return;

  if (first == NULL
      || (track->kind == TL_TRACK_PROCESS && first->next_sibling == TL_NONE
          && first->first_child == TL_NONE))
    {
      add_thread (self, first == NULL ? id : track->first_child, id, indent);
      return;
    }

  row = make_row (self->has_groups ? TL_ROW_UTILISATION : TL_ROW_HEADING, id, track->name, indent,
                  id);
  row.fold = get_fold (self, &row, starts_open (self, id) ? TL_FOLD_OPEN : TL_FOLD_CLOSED);
  row.height = self->has_groups ? GROUP_HEIGHT : HEADING_HEIGHT;
  self->row_of_track[id] = self->rows->len;

  /* With no utilisation to show, a folded process shows its first thread. */
  if (row.fold == TL_FOLD_CLOSED && !self->has_groups)
    {
      gsize n_lanes;

      row.series = tl_trace_get_series (self->trace, TL_SERIES_LANE, track->first_child, &n_lanes);
      if (n_lanes == 0)
        row.series =
            tl_trace_get_series (self->trace, TL_SERIES_SAMPLES, track->first_child, &n_lanes);
      row.depth = self->depth;
      row.n_levels = (guint) n_lanes;
      row.n_strips = n_lanes > 0;
    }
  add_row (self, &row);

  for (guint32 child = track->first_child; row.fold == TL_FOLD_OPEN && child != TL_NONE;
       child = tl_trace_get_track (self->trace, child)->next_sibling)
    add_track (self, child, indent + 1);
}

static char *
dup_curve_title (const TlTimelineLayout *self, guint32 id)
{
  const TlTrack *track = tl_trace_get_track (self->trace, id);

  if (track->parent != TL_NONE && track->next_sibling == TL_NONE
      && tl_trace_get_track (self->trace, track->parent)->first_child == id)
    id = track->parent;
  return tl_trace_dup_track_path (self->trace, id);
}

static void
add_curves (TlTimelineLayout *self, TlRow *row, const Counter *counter, guint first, guint n_curves)
{
  row->curves = (const TlSeries *const *) self->curves->pdata + counter->first + first;
  row->n_curves = n_curves;
  row->first_color = first;
  row->min_value = counter->min_value;
  row->max_value = counter->max_value;
  row->height = CURVE_HEIGHT;
  add_row (self, row);
}

static void
add_counter (TlTimelineLayout *self, const Counter *counter)
{
  const TlSeries *const *curves = (const TlSeries *const *) self->curves->pdata + counter->first;
  TlRow row = make_row (TL_ROW_COUNTER, counter->first, curves[0]->name, 0, TL_NONE);

  if (self->n_threads > 1)
    row.fold = get_fold (self, &row, TL_FOLD_CLOSED);
  add_curves (self, &row, counter, 0, counter->n_curves);

  for (guint i = 0; row.fold == TL_FOLD_OPEN && i < counter->n_curves; i++)
    {
      g_autofree char *title = dup_curve_title (self, curves[i]->track);
      TlRow single = make_row (TL_ROW_COUNTER, TL_NONE, title, 1, TL_NONE);

      add_curves (self, &single, counter, i, 1);
    }
}

static void
add_counters (TlTimelineLayout *self)
{
  TlRow row;

  if (self->counters->len == 0)
    return;

  row = make_row (TL_ROW_HEADING, TL_NONE, _ ("Counters"), 0, TL_NONE);
  row.fold = get_fold (self, &row, TL_FOLD_OPEN);
  add_row (self, &row);

  for (guint i = 0; row.fold == TL_FOLD_OPEN && i < self->counters->len; i++)
    add_counter (self, &g_array_index (self->counters, Counter, i));
}

static void
add_heap (TlTimelineLayout *self)
{
  const TlHeap *heap = tl_trace_get_heap (self->trace);
  TlRow row;

  if (heap->has_lifetimes)
    {
      row = make_row (TL_ROW_LIVE_HEAP, 0, _ ("Live heap"), 0, TL_NONE);
      row.height = LIVE_HEAP_HEIGHT;
      row.max_value = (double) heap->peak_weight;
      add_row (self, &row);
    }

  if (heap->n_blocks > 0)
    {
      row = make_row (TL_ROW_ALLOCATION_RATE, 0, _ ("Allocation rate"), 0, TL_NONE);
      row.height = CURVE_HEIGHT;
      add_row (self, &row);
    }
}

/* By name, and then in the order of tracks, which is their order in the trace's array. */
static int
compare_curves (gconstpointer a, gconstpointer b)
{
  const TlSeries *left = *(const TlSeries *const *) a, *right = *(const TlSeries *const *) b;

  return left->name != right->name ? strcmp (left->name, right->name) : TL_COMPARE (left, right);
}

static void
group_counters (TlTimelineLayout *self)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_COUNTER, TL_NONE, &n_series);
  const char *name = NULL;

  g_ptr_array_set_size (self->curves, 0);
  g_array_set_size (self->counters, 0);
  for (gsize i = 0; i < n_series; i++)
    if (shows_track (self, series[i].track))
      g_ptr_array_add (self->curves, (gpointer) &series[i]);
  g_ptr_array_sort (self->curves, compare_curves);

  for (guint i = 0; i < self->curves->len; i++)
    {
      const TlSeries *curve = g_ptr_array_index (self->curves, i);
      TlDigest whole = tl_series_digest (curve, 0, tl_series_get_length (curve));
      Counter *counter;

      if (curve->name != name)
        g_array_append_vals (self->counters,
                             &(Counter){ i, 0, tl_series_unpack (curve, whole.min),
                                         tl_series_unpack (curve, whole.max) },
                             1);
      name = curve->name;

      counter = &g_array_index (self->counters, Counter, self->counters->len - 1);
      counter->n_curves++;
      counter->min_value = MIN (counter->min_value, tl_series_unpack (curve, whole.min));
      counter->max_value = MAX (counter->max_value, tl_series_unpack (curve, whole.max));
    }
}

static void
rebuild (TlTimelineLayout *self)
{
  g_array_set_size (self->rows, 0);
  self->height = 0;
  for (guint32 track = 0; track < tl_trace_get_n_tracks (self->trace); track++)
    self->row_of_track[track] = TL_NONE;

  if (!self->has_groups)
    {
      add_heap (self);
    }
  else if (tl_trace_get_track (self->trace, tl_trace_get_first_track (self->trace))->next_sibling
           != TL_NONE)
    {
      TlRow all = make_row (TL_ROW_UTILISATION, TL_NONE, _ ("All processors"), 0, TL_NONE);

      all.height = GROUP_HEIGHT;
      add_row (self, &all);
    }

  for (guint32 track = tl_trace_get_first_track (self->trace); track != TL_NONE;
       track = tl_trace_get_track (self->trace, track)->next_sibling)
    add_track (self, track, 0);
  add_counters (self);
}

static gboolean
set_fold (TlTimelineLayout *self, const TlRow *row, TlFold fold)
{
  if (row->fold == TL_FOLD_FIXED || row->fold == fold)
    return FALSE;

  g_hash_table_insert (self->folds, g_memdup2 (&row->key, sizeof row->key),
                       GUINT_TO_POINTER (fold));
  rebuild (self);
  return TRUE;
}

TlTimelineLayout *
tl_timeline_layout_new (TlTrace *trace)
{
  TlTimelineLayout *self = g_new0 (TlTimelineLayout, 1);

  self->trace = trace;
  self->folds = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->curves = g_ptr_array_new ();
  self->counters = g_array_new (FALSE, FALSE, sizeof (Counter));
  self->rows = g_array_new (FALSE, FALSE, sizeof (TlRow));
  g_array_set_clear_func (self->rows, clear_row);
  self->row_of_track = g_new (guint32, tl_trace_get_n_tracks (trace) + 1);
  tl_timeline_layout_set_tracks (self, NULL);
  return self;
}

void
tl_timeline_layout_free (TlTimelineLayout *self)
{
  g_clear_pointer (&self->tracks, g_bytes_unref);
  g_hash_table_unref (self->folds);
  g_ptr_array_unref (self->curves);
  g_array_unref (self->counters);
  g_array_unref (self->rows);
  g_free (self->row_of_track);
  g_free (self);
}

void
tl_timeline_layout_set_tracks (TlTimelineLayout *self, GBytes *tracks)
{
  guint n_shown = 0;

  g_clear_pointer (&self->tracks, g_bytes_unref);
  self->tracks = tracks != NULL ? g_bytes_ref (tracks) : NULL;

  self->n_threads = 0;
  for (guint32 track = 0; track < tl_trace_get_n_tracks (self->trace); track++)
    if (tl_trace_get_track (self->trace, track)->kind == TL_TRACK_GROUP)
      {
        self->has_groups = TRUE;
      }
    else if (tl_trace_get_track (self->trace, track)->kind == TL_TRACK_THREAD)
      {
        self->n_threads++;
        n_shown += shows_track (self, track) != FALSE;
      }

  self->partial_strips =
      self->has_groups ? PACKED_STRIPS : MAX (FEWEST_STRIPS, STRIPS_AT_FIRST / MAX (n_shown, 1));
  group_counters (self);
  rebuild (self);
}

void
tl_timeline_layout_set_depth (TlTimelineLayout *self, guint32 depth)
{
  self->depth = depth;
  rebuild (self);
}

int
tl_timeline_layout_get_height (const TlTimelineLayout *self)
{
  return self->height;
}

guint
tl_timeline_layout_get_n_rows (const TlTimelineLayout *self)
{
  return self->rows->len;
}

const TlRow *
tl_timeline_layout_get_row (const TlTimelineLayout *self, guint row)
{
  return &g_array_index (self->rows, TlRow, row);
}

guint
tl_timeline_layout_find_row (const TlTimelineLayout *self, int y)
{
  guint low = 0, high = self->rows->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const TlRow *row = tl_timeline_layout_get_row (self, middle);

      if (row->y + row->height <= y)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

const TlRow *
tl_timeline_layout_get_track_row (const TlTimelineLayout *self, guint32 track)
{
  for (guint32 id = track; id != TL_NONE; id = tl_trace_get_track (self->trace, id)->parent)
    if (self->row_of_track[id] != TL_NONE)
      {
        const TlRow *row = tl_timeline_layout_get_row (self, self->row_of_track[id]);

        return id == track || row->fold == TL_FOLD_CLOSED ? row : NULL;
      }

  return NULL;
}

int
tl_timeline_layout_reveal (TlTimelineLayout *self, guint32 track, guint32 lane)
{
  const TlRow *row;

  while ((row = tl_timeline_layout_get_track_row (self, track)) != NULL)
    {
      gboolean is_hidden = self->row_of_track[track] == TL_NONE
                           || (row->n_levels > row->n_strips && lane + 1 >= row->n_strips
                               && row->kind != TL_ROW_SAMPLES);

      if (!is_hidden
          || !tl_timeline_layout_unfold (self,
                                         (guint) (row - tl_timeline_layout_get_row (self, 0))))
        return row->y + TL_ROW_PADDING
               + (int) MIN (lane, MAX (row->n_strips, 1) - 1) * TL_STRIP_HEIGHT;
    }

  return 0;
}

gboolean
tl_timeline_layout_unfold (TlTimelineLayout *self, guint index)
{
  const TlRow *row = tl_timeline_layout_get_row (self, index);

  return set_fold (self, row,
                   row->fold == TL_FOLD_CLOSED && row->can_open_partly ? TL_FOLD_PARTLY_OPEN
                                                                       : TL_FOLD_OPEN);
}

gboolean
tl_timeline_layout_fold (TlTimelineLayout *self, guint index)
{
  const TlRow *row = tl_timeline_layout_get_row (self, index);

  return set_fold (self, row,
                   row->fold == TL_FOLD_OPEN && row->can_open_partly ? TL_FOLD_PARTLY_OPEN
                                                                     : TL_FOLD_CLOSED);
}
