/* Which rows a timeline has, and how high they are. */

#include "tl-timeline-layout-private.h"

#include "tl-focus.h"
#include "tl-subjects.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define HEADING_HEIGHT (TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING)
#define GROUP_HEIGHT 30
#define CURVE_HEIGHT 44
#define LIVE_HEAP_HEIGHT 76
#define LEAST_NAMED_HEIGHT 16

/* At first, the tracks share about this many strips; with too many tracks, all start folded. */
#define STRIPS_AT_FIRST 24
#define FEWEST_STRIPS 6
#define PACKED_STRIPS 4
#define SAMPLE_STRIPS 20
#define MOST_TRACKS_UNFOLDED 16

/* Heights are ints, and rows are few at this depth. */
#define MOST_STRIPS 1200000
#define MOST_HEIGHT (G_MAXINT / 4)

/* A track or counter among its siblings. */
typedef struct
{
  guint32 id;
  guint rank;
  guint64 family;
} Member;

static guint64
get_counter_subject (const TlTimelineLayout *self, const TlCounterGroup *counter)
{
  return tl_id_pair (TL_OF_COUNTER,
                     g_str_hash (((const TlSeries *) self->curves->pdata[counter->first])->name));
}

static TlRowChoice
get_track_choice (const TlTimelineLayout *self, guint32 track)
{
  return tl_arrangement_get (self->arrangement, tl_id_pair (TL_OF_TRACK, track));
}

static int
compare_members (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (((const Member *) a)->rank, ((const Member *) b)->rank);
}

/* The shown children of a track, or with TL_NONE the tracks that have no parent. */
static GArray *
list_children (const TlTimelineLayout *self, guint32 parent, gboolean with_pinned)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (Member));
  guint place = 1;

  for (guint32 id = parent != TL_NONE ? tl_trace_get_track (self->trace, parent)->first_child
                                      : tl_trace_get_first_track (self->trace);
       id != TL_NONE; id = tl_trace_get_track (self->trace, id)->next_sibling, place++)
    {
      TlRowChoice choice = get_track_choice (self, id);

      if (self->is_shown[id] && (with_pinned || choice.pin == 0))
        g_array_append_vals (members,
                             &(Member){ id, choice.rank > 0 ? choice.rank : place,
                                        tl_id_pair (TL_OF_TRACK, parent) },
                             1);
    }

  g_array_sort (members, compare_members);
  return members;
}

static void
place_row (const TlTimelineLayout *self, TlRow *row, guint64 subject, const Member *member)
{
  row->subject = subject;
  row->size = tl_arrangement_get (self->arrangement, subject).size;
  if (member != NULL)
    {
      row->family = member->family;
      row->rank = member->rank;
    }
}

static int
scale_height (const TlTimelineLayout *self, const TlRow *row, int height)
{
  int size = row->size + tl_arrangement_get_size (self->arrangement);

  return (int) lround (height * pow (TL_SIZE_STEP, CLAMP (size, TL_LEAST_SIZE, TL_GREATEST_SIZE)));
}

static TlRow
make_row (TlRowKind kind, guint32 id, const char *title, guint indent, guint32 track)
{
  return (TlRow){ .kind = kind,
                  .title = g_strdup (title),
                  .indent = indent,
                  .track = track,
                  .height = HEADING_HEIGHT,
                  .strip_height = TL_STRIP_HEIGHT,
                  .key = tl_id_pair (kind, id) };
}

static TlFold
get_fold (const TlTimelineLayout *self, const TlRow *row, TlFold at_first)
{
  TlFold fold = GPOINTER_TO_UINT (g_hash_table_lookup (self->folds, &row->key));

  if (fold != TL_FOLD_FIXED)
    return fold;
  if (row->track == TL_NONE || self->track_fold == TL_FOLD_FIXED)
    return at_first;
  return self->track_fold == TL_FOLD_OPEN && row->can_open_partly ? TL_FOLD_PARTLY_OPEN
                                                                  : self->track_fold;
}

static void
add_row (TlTimelineLayout *self, TlRow *row)
{
  if (row->n_strips > 0)
    {
      row->strip_height = scale_height (self, row, TL_STRIP_HEIGHT);
      row->height =
          MAX ((int) row->n_strips * row->strip_height + 2 * TL_ROW_PADDING, LEAST_NAMED_HEIGHT);
    }
  else if (row->kind != TL_ROW_HEADING)
    {
      row->height = MAX (scale_height (self, row, row->height), HEADING_HEIGHT);
    }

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

  add_row (self, row);
}

/* Returns FALSE, and frees the row, if it is hidden. */
static gboolean
admit (const TlTimelineLayout *self, TlRow *row, guint32 id)
{
  place_row (self, row, tl_id_pair (TL_OF_KIND + row->kind, id), NULL);
  if (!tl_arrangement_get (self->arrangement, row->subject).is_hidden)
    return TRUE;

  g_free (row->title);
  return FALSE;
}

static void
add_births (TlTimelineLayout *self, guint32 track, guint indent, gboolean with_stacks)
{
  gsize n_series;
  const TlSeries *births = tl_trace_get_series (self->trace, TL_SERIES_BIRTHS, track, &n_series);

  for (gsize i = 0; i < n_series; i++)
    {
      TlRow row = make_row (TL_ROW_SITES, track, _ ("Allocation sites"), indent, TL_NONE);

      if (admit (self, &row, track))
        add_strips (self, &row, &births[i], 1);
      if (!with_stacks || tl_trace_get_max_depth (self->trace) <= 1)
        continue;

      row = make_row (TL_ROW_STACKS, track, _ ("Allocating call paths"), indent, TL_NONE);
      if (admit (self, &row, track))
        add_strips (self, &row, &births[i], tl_trace_get_max_depth (self->trace));
    }
}

/* A pinned row is away from its parent, so it has the whole path as its name. */
static TlRow
make_track_row (const TlTimelineLayout *self,
                TlRowKind kind,
                guint32 track,
                const Member *shown,
                guint indent)
{
  g_autofree char *path = shown->family == tl_id_pair (TL_OF_PINNED, 0)
                              ? tl_trace_dup_track_path (self->trace, shown->id)
                              : NULL;
  TlRow row = make_row (kind, track,
                        path != NULL ? path : tl_trace_get_track (self->trace, shown->id)->name,
                        indent, shown->id);

  place_row (self, &row, tl_id_pair (TL_OF_TRACK, shown->id), shown);
  self->row_of_track[track] = self->rows->len;
  return row;
}

/* `shown` is the track that the row is named for: the thread, or a process that has no other. */
static void
add_thread (TlTimelineLayout *self, guint32 track, const Member *shown, guint indent)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (self->trace, track, &n_lanes);
  const TlSeries *samples =
      n_lanes == 0 ? tl_trace_find_series (self->trace, TL_SERIES_SAMPLES, track, 0) : NULL;
  TlRow row;

  if (samples != NULL)
    {
      row = make_track_row (self, TL_ROW_SAMPLES, track, shown, indent);
      add_strips (self, &row, samples, MAX (tl_trace_get_max_depth (self->trace), 1));
      return;
    }

  if (n_lanes == 0 && self->n_threads == 1 && !self->has_groups)
    {
      add_births (self, track, indent, TRUE);
      return;
    }

  row = make_track_row (self, n_lanes > 0 ? TL_ROW_SPANS : TL_ROW_HEADING, track, shown, indent);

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

  return self->tracks != NULL || tl_arrangement_get_filter (self->arrangement) != NULL
         || (self->n_threads <= MOST_TRACKS_UNFOLDED && kind != TL_TRACK_MEMORY
             && kind != TL_TRACK_CHANNEL);
}

static void add_children (TlTimelineLayout *self, guint32 parent, guint indent);

/* Recursion follows the track tree, which readers make only a few levels deep. */
static void
add_track (TlTimelineLayout *self, const Member *member, guint indent)
{
  guint32 id = member->id;
  const TlTrack *track = tl_trace_get_track (self->trace, id);
  const TlTrack *first =
      track->first_child != TL_NONE ? tl_trace_get_track (self->trace, track->first_child) : NULL;
  TlRow row;

  if (first == NULL
      || (track->kind == TL_TRACK_PROCESS && first->next_sibling == TL_NONE
          && first->first_child == TL_NONE))
    {
      add_thread (self, first == NULL ? id : track->first_child, member, indent);
      return;
    }

  row = make_track_row (self, self->has_groups ? TL_ROW_UTILISATION : TL_ROW_HEADING, id, member,
                        indent);
  row.fold = get_fold (self, &row, starts_open (self, id) ? TL_FOLD_OPEN : TL_FOLD_CLOSED);
  row.height = self->has_groups ? GROUP_HEIGHT : HEADING_HEIGHT;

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

  if (row.fold == TL_FOLD_OPEN)
    add_children (self, id, indent + 1);
}

static void
add_children (TlTimelineLayout *self, guint32 parent, guint indent)
{
  g_autoptr (GArray) members = list_children (self, parent, FALSE);

  for (guint i = 0; i < members->len; i++)
    add_track (self, &g_array_index (members, Member, i), indent);
}

static void
add_curves (TlTimelineLayout *self,
            TlRow *row,
            const TlCounterGroup *counter,
            guint first,
            guint n_curves)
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
add_counter (TlTimelineLayout *self, const Member *member)
{
  const TlCounterGroup *counter = &g_array_index (self->counters, TlCounterGroup, member->id);
  const TlSeries *const *curves = (const TlSeries *const *) self->curves->pdata + counter->first;
  TlRow row = make_row (TL_ROW_COUNTER, g_str_hash (curves[0]->name), curves[0]->name, 0, TL_NONE);

  place_row (self, &row, get_counter_subject (self, counter), member);

  if (self->n_threads > 1)
    row.fold = get_fold (self, &row, TL_FOLD_CLOSED);
  add_curves (self, &row, counter, 0, counter->n_curves);

  for (guint i = 0; row.fold == TL_FOLD_OPEN && i < counter->n_curves; i++)
    {
      g_autofree char *title = tl_describe_track (self->trace, curves[i]->track);
      TlRow single = make_row (TL_ROW_COUNTER, TL_NONE, title, 1, TL_NONE);

      single.size = row.size;
      add_curves (self, &single, counter, i, 1);
    }
}

static void
add_counters (TlTimelineLayout *self)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));
  TlRow row;

  for (guint i = 0; i < self->counters->len; i++)
    {
      TlRowChoice choice = tl_arrangement_get (
          self->arrangement,
          get_counter_subject (self, &g_array_index (self->counters, TlCounterGroup, i)));

      if (!choice.is_hidden && choice.pin == 0)
        g_array_append_vals (
            members,
            &(Member){ i, choice.rank > 0 ? choice.rank : i + 1, tl_id_pair (TL_OF_COUNTER, 0) },
            1);
    }

  if (members->len == 0)
    return;

  g_array_sort (members, compare_members);

  row = make_row (TL_ROW_HEADING, TL_NONE, _ ("Counters"), 0, TL_NONE);
  row.fold = get_fold (self, &row, TL_FOLD_OPEN);
  add_row (self, &row);

  for (guint i = 0; row.fold == TL_FOLD_OPEN && i < members->len; i++)
    add_counter (self, &g_array_index (members, Member, i));
}

static void
add_pinned (TlTimelineLayout *self)
{
  g_autoptr (GArray) pinned = tl_arrangement_list_pinned (self->arrangement);

  for (guint i = 0; i < pinned->len; i++)
    {
      const TlRowChoice *choice = &g_array_index (pinned, TlRowChoice, i);
      Member member = { (guint32) choice->subject, choice->pin, tl_id_pair (TL_OF_PINNED, 0) };

      if (choice->subject == tl_id_pair (TL_OF_TRACK, member.id) && self->is_shown[member.id])
        add_track (self, &member, 0);

      for (member.id = 0; !choice->is_hidden && member.id < self->counters->len; member.id++)
        if (choice->subject
            == get_counter_subject (self,
                                    &g_array_index (self->counters, TlCounterGroup, member.id)))
          add_counter (self, &member);
    }

  for (guint i = 0; i < self->rows->len; i++)
    g_array_index (self->rows, TlRow, i).is_pinned = TRUE;
  self->pinned_height = self->height;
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
      if (admit (self, &row, 0))
        add_row (self, &row);
    }

  if (heap->n_blocks > 0)
    {
      row = make_row (TL_ROW_ALLOCATION_RATE, 0, _ ("Allocation rate"), 0, TL_NONE);
      row.height = CURVE_HEIGHT;
      if (admit (self, &row, 0))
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
    if (self->is_shown[series[i].track]
        || (tl_arrangement_get_filter (self->arrangement) != NULL
            && tl_arrangement_accepts (self->arrangement, series[i].name)))
      g_ptr_array_add (self->curves, (gpointer) &series[i]);
  g_ptr_array_sort (self->curves, compare_curves);

  for (guint i = 0; i < self->curves->len; i++)
    {
      const TlSeries *curve = g_ptr_array_index (self->curves, i);
      TlDigest whole = tl_series_digest (curve, 0, tl_series_get_length (curve));
      TlCounterGroup *counter;

      if (curve->name != name)
        g_array_append_vals (self->counters,
                             &(TlCounterGroup){ i, 0, tl_series_unpack (curve, whole.min),
                                                tl_series_unpack (curve, whole.max) },
                             1);
      name = curve->name;

      counter = &g_array_index (self->counters, TlCounterGroup, self->counters->len - 1);
      counter->n_curves++;
      counter->min_value = MIN (counter->min_value, tl_series_unpack (curve, whole.min));
      counter->max_value = MAX (counter->max_value, tl_series_unpack (curve, whole.max));
    }
}

void
tl_timeline_rows_build (TlTimelineLayout *self)
{
  g_array_set_size (self->rows, 0);
  self->height = 0;
  for (guint32 track = 0; track < tl_trace_get_n_tracks (self->trace); track++)
    self->row_of_track[track] = TL_NONE;

  add_pinned (self);
  if (!self->has_groups)
    {
      add_heap (self);
    }
  else if (tl_trace_get_track (self->trace, tl_trace_get_first_track (self->trace))->next_sibling
           != TL_NONE)
    {
      TlRow all = make_row (TL_ROW_UTILISATION, TL_NONE, _ ("All processors"), 0, TL_NONE);

      all.height = GROUP_HEIGHT;
      if (admit (self, &all, TL_NONE))
        add_row (self, &all);
    }

  add_children (self, TL_NONE, 0);
  add_counters (self);
}

static gboolean
passes_filters (const TlTimelineLayout *self, guint32 track)
{
  g_autofree char *path = tl_arrangement_get_filter (self->arrangement) != NULL
                              ? tl_trace_dup_track_path (self->trace, track)
                              : NULL;

  return (self->tracks == NULL || ((const guint8 *) g_bytes_get_data (self->tracks, NULL))[track])
         && tl_arrangement_accepts (self->arrangement, path);
}

/* A parent's id is below its children's. */
static void
flag_shown_tracks (TlTimelineLayout *self)
{
  guint32 n_tracks = tl_trace_get_n_tracks (self->trace);
  g_autofree guint8 *is_hidden = g_new (guint8, n_tracks + 1);

  for (guint32 track = 0; track < n_tracks; track++)
    {
      guint32 parent = tl_trace_get_track (self->trace, track)->parent;

      is_hidden[track] =
          get_track_choice (self, track).is_hidden || (parent != TL_NONE && is_hidden[parent]);
      self->is_shown[track] = !is_hidden[track] && passes_filters (self, track);
    }

  for (guint32 track = n_tracks; track-- > 0;)
    if (self->is_shown[track] && tl_trace_get_track (self->trace, track)->parent != TL_NONE)
      self->is_shown[tl_trace_get_track (self->trace, track)->parent] = TRUE;
}

void
tl_timeline_rows_filter (TlTimelineLayout *self)
{
  guint n_shown = 0;

  flag_shown_tracks (self);
  self->n_threads = 0;
  for (guint32 track = 0; track < tl_trace_get_n_tracks (self->trace); track++)
    if (tl_trace_get_track (self->trace, track)->kind == TL_TRACK_GROUP)
      {
        self->has_groups = TRUE;
      }
    else if (tl_trace_get_track (self->trace, track)->kind == TL_TRACK_THREAD)
      {
        self->n_threads++;
        n_shown += self->is_shown[track];
      }

  self->partial_strips =
      self->has_groups ? PACKED_STRIPS : MAX (FEWEST_STRIPS, STRIPS_AT_FIRST / MAX (n_shown, 1));
  group_counters (self);
}

void
tl_timeline_rows_list_tracks (const TlTimelineLayout *self, guint32 parent, GArray *tracks)
{
  g_autoptr (GArray) members = list_children (self, parent, TRUE);

  for (guint i = 0; i < members->len; i++)
    {
      guint32 id = g_array_index (members, Member, i).id;

      if (tl_trace_find_series (self->trace, TL_SERIES_LANE, id, 0) != NULL
          || tl_trace_find_series (self->trace, TL_SERIES_SAMPLES, id, 0) != NULL)
        g_array_append_val (tracks, id);
      tl_timeline_rows_list_tracks (self, id, tracks);
    }
}
