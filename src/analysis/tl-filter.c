#include "tl-filter.h"

#include "tl-units.h"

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

TlFilter
tl_filter_copy (const TlFilter *self)
{
  if (self->tracks != NULL)
    g_bytes_ref (self->tracks);
  return *self;
}

void
tl_filter_clear (TlFilter *self)
{
  g_clear_pointer (&self->tracks, g_bytes_unref);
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

char *
tl_filter_describe_blocks (const TlFilter *self)
{
  g_autofree char *sizes = tl_format_size_range (self->min_size_bytes, self->end_size_bytes);
  TlNumber shortest = tl_format_duration ((double) self->min_lifetime_ns),
           longest = tl_format_duration ((double) self->end_lifetime_ns);

  if (!tl_filter_has_lifetimes (self))
    return g_strdup_printf (_ ("Blocks of %s"), sizes);
  if (!tl_filter_has_sizes (self))
    return g_strdup_printf (_ ("Blocks that live %s – %s"), shortest.text, longest.text);
  return g_strdup_printf (_ ("Blocks of %s that live %s – %s"), sizes, shortest.text, longest.text);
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
}
