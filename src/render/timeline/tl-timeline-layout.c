#include "tl-timeline-layout-private.h"

static void
clear_row (gpointer data)
{
  g_free (((TlRow *) data)->title);
}

static gboolean
set_fold (TlTimelineLayout *self, const TlRow *row, TlFold fold)
{
  if (row->fold == TL_FOLD_FIXED || row->fold == fold)
    return FALSE;

  g_hash_table_insert (self->folds, g_memdup2 (&row->key, sizeof row->key),
                       GUINT_TO_POINTER (fold));
  tl_timeline_rows_build (self);
  return TRUE;
}

TlTimelineLayout *
tl_timeline_layout_new (TlTrace *trace)
{
  TlTimelineLayout *self = g_new0 (TlTimelineLayout, 1);

  self->trace = trace;
  self->folds = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->curves = g_ptr_array_new ();
  self->counters = g_array_new (FALSE, FALSE, sizeof (TlCounterGroup));
  self->rows = g_array_new (FALSE, FALSE, sizeof (TlRow));
  g_array_set_clear_func (self->rows, clear_row);
  self->row_of_track = g_new (guint32, tl_trace_get_n_tracks (trace) + 1);
  self->is_shown = g_new (guint8, tl_trace_get_n_tracks (trace) + 1);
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
  g_free (self->is_shown);
  g_free (self);
}

void
tl_timeline_layout_set_tracks (TlTimelineLayout *self, GBytes *tracks)
{

  g_clear_pointer (&self->tracks, g_bytes_unref);
  self->tracks = tracks != NULL ? g_bytes_ref (tracks) : NULL;

  tl_timeline_rows_filter (self);
  tl_timeline_rows_build (self);
}

void
tl_timeline_layout_arrange (TlTimelineLayout *self, const TlArrangement *arrangement)
{
  self->arrangement = arrangement;
  tl_timeline_rows_filter (self);
  tl_timeline_rows_build (self);
}

static void
set_place (TlArrangement *arrangement, const TlRow *row, guint place)
{
  TlRowChoice choice = tl_arrangement_get (arrangement, row->subject);

  *(choice.pin > 0 ? &choice.pin : &choice.rank) = place;
  tl_arrangement_set (arrangement, &choice);
}

gboolean
tl_timeline_layout_swap (const TlTimelineLayout *self,
                         guint index,
                         gboolean down,
                         TlArrangement *arrangement)
{
  const TlRow *row = tl_timeline_layout_get_row (self, index);

  for (index += down ? 1 : G_MAXUINT; row->rank > 0 && index < self->rows->len;
       index += down ? 1 : G_MAXUINT)
    {
      const TlRow *other = tl_timeline_layout_get_row (self, index);

      if (other->rank > 0 && other->family == row->family)
        {
          set_place (arrangement, row, other->rank);
          set_place (arrangement, other, row->rank);
          return TRUE;
        }
    }

  return FALSE;
}

guint
tl_timeline_layout_find_subject (const TlTimelineLayout *self, guint64 subject)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (tl_timeline_layout_get_row (self, i)->subject == subject)
      return i;
  return TL_NONE;
}

GArray *
tl_timeline_layout_list_tracks (const TlTimelineLayout *self)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (guint32));

  tl_timeline_rows_list_tracks (self, TL_NONE, tracks);
  return tracks;
}

void
tl_timeline_layout_fold_all (TlTimelineLayout *self, gboolean open)
{
  g_hash_table_remove_all (self->folds);
  self->track_fold = open ? TL_FOLD_OPEN : TL_FOLD_CLOSED;
  tl_timeline_rows_build (self);
}

int
tl_timeline_layout_get_pinned_height (const TlTimelineLayout *self)
{
  return self->pinned_height;
}

void
tl_timeline_layout_set_depth (TlTimelineLayout *self, guint32 depth)
{
  self->depth = depth;
  tl_timeline_rows_build (self);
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

        return id == track || (row->fold == TL_FOLD_CLOSED && self->is_shown[track]) ? row : NULL;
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
               + (int) MIN (lane, MAX (row->n_strips, 1) - 1) * row->strip_height;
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
