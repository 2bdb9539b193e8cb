#include "tl-filter.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Takes the flags. With none set, all tracks count again. */
static void
set_tracks (TlFilter *self, guint8 *flags, guint32 n_tracks)
{
  g_autoptr (GBytes) tracks = g_bytes_new_take (flags, n_tracks);

  g_clear_pointer (&self->tracks, g_bytes_unref);
  if (memchr (flags, TRUE, n_tracks) != NULL)
    self->tracks = g_steal_pointer (&tracks);
}

static gboolean
matches_any (char **patterns, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  for (; *patterns != NULL; patterns++)
    if (g_pattern_match_simple (g_strstrip (*patterns), folded))
      return TRUE;
  return FALSE;
}

static gboolean
is_at_or_below (TlTrace *trace, guint32 track, guint32 ancestor)
{
  while (track != TL_NONE && track != ancestor)
    track = tl_trace_get_track (trace, track)->parent;
  return track == ancestor;
}

static GPtrArray *
new_condition_list (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) tl_condition_unref);
}

/* Either may be NULL. Takes `added`. */
static void
change_conditions (TlFilter *self, const TlCondition *removed, TlCondition *added)
{
  g_autoptr (GPtrArray) list = new_condition_list ();

  for (guint i = 0; i < tl_filter_get_n_conditions (self); i++)
    if (removed == NULL || !tl_condition_equal (tl_filter_get_condition (self, i), removed))
      g_ptr_array_add (list, tl_condition_ref (g_ptr_array_index (self->conditions, i)));
  if (added != NULL)
    g_ptr_array_add (list, added);

  g_clear_pointer (&self->conditions, g_ptr_array_unref);
  if (list->len > 0)
    self->conditions = g_steal_pointer (&list);
}

/* One of the filter's own ranges as a condition, if it has one of that kind. */
static gboolean
get_range (const TlFilter *self, TlTrace *trace, TlConditionKind kind, TlCondition *range)
{
  *range = (TlCondition){ .kind = kind };
  if (kind == TL_IF_ALLOCATED && trace != NULL)
    {
      gint64 origin_ns = tl_trace_get_begin_ns (trace);

      range->min = MAX (self->begin_ns, origin_ns) - origin_ns;
      range->end = self->end_ns > TL_TIME_MAX ? TL_NO_END : self->end_ns - origin_ns;
      return tl_filter_has_times (self);
    }

  range->min = kind == TL_IF_SIZE ? self->min_size_bytes : self->min_lifetime_ns;
  range->end = kind == TL_IF_SIZE ? self->end_size_bytes : self->end_lifetime_ns;
  return (kind == TL_IF_SIZE && tl_filter_has_sizes (self))
         || (kind == TL_IF_LIFETIME && tl_filter_has_lifetimes (self));
}

static gboolean
has_same_conditions (const TlFilter *self, const TlFilter *other)
{
  if (tl_filter_get_n_conditions (self) != tl_filter_get_n_conditions (other))
    return FALSE;

  for (guint i = 0; i < tl_filter_get_n_conditions (self); i++)
    if (!tl_condition_equal (tl_filter_get_condition (self, i), tl_filter_get_condition (other, i)))
      return FALSE;
  return TRUE;
}

TlFilter
tl_filter_copy (const TlFilter *self)
{
  if (self->tracks != NULL)
    g_bytes_ref (self->tracks);
  if (self->conditions != NULL)
    g_ptr_array_ref (self->conditions);
  return *self;
}

void
tl_filter_clear (TlFilter *self)
{
  g_clear_pointer (&self->tracks, g_bytes_unref);
  g_clear_pointer (&self->conditions, g_ptr_array_unref);
  *self = TL_FILTER_ALL;
}

gboolean
tl_filter_equal (const TlFilter *self, const TlFilter *other)
{
  return self->begin_ns == other->begin_ns && self->end_ns == other->end_ns
         && self->min_size_bytes == other->min_size_bytes
         && self->end_size_bytes == other->end_size_bytes
         && self->min_lifetime_ns == other->min_lifetime_ns
         && self->end_lifetime_ns == other->end_lifetime_ns
         && self->charges_own_code == other->charges_own_code && has_same_conditions (self, other)
         && (self->tracks == other->tracks
             || (self->tracks != NULL && other->tracks != NULL
                 && g_bytes_equal (self->tracks, other->tracks)));
}

void
tl_filter_get_times (const TlFilter *self, TlTrace *trace, gint64 *begin_ns, gint64 *end_ns)
{
  *begin_ns = CLAMP (self->begin_ns, tl_trace_get_begin_ns (trace), tl_trace_get_end_ns (trace));
  *end_ns = CLAMP (self->end_ns, *begin_ns, tl_trace_get_end_ns (trace));
}

gboolean
tl_filter_match_tracks (TlFilter *self, TlTrace *trace, const char *patterns)
{
  guint32 n_tracks = tl_trace_get_n_tracks (trace);
  g_autofree char *valid = g_utf8_make_valid (patterns, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);
  g_auto (GStrv) list = g_strsplit (folded, ",", -1);
  g_autofree guint8 *flags = g_new0 (guint8, n_tracks + 1);

  /* A parent's id is below its children's. */
  for (guint32 id = 0; id < n_tracks; id++)
    {
      const TlTrack *track = tl_trace_get_track (trace, id);
      g_autofree char *path = tl_trace_dup_track_path (trace, id);

      flags[id] = (track->parent != TL_NONE && flags[track->parent])
                  || matches_any (list, track->name) || matches_any (list, path);
    }

  if (memchr (flags, TRUE, n_tracks) == NULL)
    return FALSE;

  set_tracks (self, g_steal_pointer (&flags), n_tracks);
  return TRUE;
}

void
tl_filter_toggle_track (TlFilter *self, TlTrace *trace, guint32 track)
{
  guint32 n_tracks = tl_trace_get_n_tracks (trace);
  gboolean was_chosen = self->tracks != NULL && tl_filter_accepts_track (self, track);
  guint8 *flags = g_new0 (guint8, n_tracks);

  for (guint32 id = 0; id < n_tracks; id++)
    if (is_at_or_below (trace, id, track))
      flags[id] = !was_chosen;
    else
      flags[id] = self->tracks != NULL && tl_filter_accepts_track (self, id)
                  && !is_at_or_below (trace, track, id);

  set_tracks (self, flags, n_tracks);
}

const TlCondition *
tl_filter_find_condition (const TlFilter *self, TlConditionKind kind)
{
  for (guint i = tl_filter_get_n_conditions (self); i-- > 0;)
    if (tl_filter_get_condition (self, i)->kind == kind)
      return tl_filter_get_condition (self, i);
  return NULL;
}

GPtrArray *
tl_filter_list_conditions (const TlFilter *self, TlTrace *trace)
{
  GPtrArray *list = new_condition_list ();
  TlCondition range;

  for (TlConditionKind kind = 0; tl_condition_kind_has_range (kind); kind++)
    if (get_range (self, trace, kind, &range))
      g_ptr_array_add (list, tl_condition_new (&range));
  for (guint i = 0; i < tl_filter_get_n_conditions (self); i++)
    g_ptr_array_add (list, tl_condition_ref (g_ptr_array_index (self->conditions, i)));
  return list;
}

void
tl_filter_add_condition (TlFilter *self, const TlCondition *condition)
{
  for (guint i = 0; i < tl_filter_get_n_conditions (self); i++)
    if (tl_condition_equal (tl_filter_get_condition (self, i), condition))
      return;

  change_conditions (self, NULL, tl_condition_new (condition));
}

void
tl_filter_remove_condition (TlFilter *self, TlTrace *trace, const TlCondition *condition)
{
  TlCondition range;

  if (!get_range (self, trace, condition->kind, &range) || !tl_condition_equal (&range, condition))
    {
      change_conditions (self, condition, NULL);
    }
  else if (range.kind == TL_IF_ALLOCATED)
    {
      self->begin_ns = TL_FILTER_ALL.begin_ns;
      self->end_ns = TL_FILTER_ALL.end_ns;
    }
  else
    {
      *(range.kind == TL_IF_SIZE ? &self->min_size_bytes : &self->min_lifetime_ns) = 0;
      *(range.kind == TL_IF_SIZE ? &self->end_size_bytes : &self->end_lifetime_ns) = TL_NO_END;
    }
}

void
tl_filter_remove_groups (TlFilter *self, TlSplit first, TlSplit last)
{
  g_auto (TlFilter) old = tl_filter_copy (self);

  for (guint i = 0; i < tl_filter_get_n_conditions (&old); i++)
    {
      const TlCondition *condition = tl_filter_get_condition (&old, i);

      if (condition->kind == TL_IF_GROUP && condition->split >= first && condition->split <= last)
        change_conditions (self, condition, NULL);
    }
}

char *
tl_filter_describe_blocks (const TlFilter *self)
{
  g_autoptr (GPtrArray) conditions = tl_filter_list_conditions (self, NULL);

  return tl_conditions_describe (conditions);
}

char *
tl_filter_describe_tracks (const TlFilter *self, TlTrace *trace)
{
  guint32 last = TL_NONE;
  guint n_tops = 0;

  for (guint32 id = 0; id < tl_trace_get_n_tracks (trace); id++)
    {
      guint32 parent = tl_trace_get_track (trace, id)->parent;

      if (tl_filter_accepts_track (self, id)
          && (parent == TL_NONE || !tl_filter_accepts_track (self, parent)))
        {
          last = id;
          n_tops++;
        }
    }

  if (n_tops == 1)
    return tl_trace_dup_track_path (trace, last);
  return g_strdup_printf (ngettext ("%u track", "%u tracks", n_tops), n_tops);
}

void
tl_filter_borrow_blocks (TlFilter *self, const TlFilter *source)
{
  self->min_size_bytes = source->min_size_bytes;
  self->end_size_bytes = source->end_size_bytes;
  self->min_lifetime_ns = source->min_lifetime_ns;
  self->end_lifetime_ns = source->end_lifetime_ns;
  self->conditions = source->conditions;
}
