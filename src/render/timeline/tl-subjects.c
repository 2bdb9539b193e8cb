#include "tl-subjects.h"

#include <string.h>

static const char *const prefixes[] = {
  [TL_OF_TRACK] = "track:",
  [TL_OF_COUNTER] = "counter:",
  [TL_OF_KIND + TL_ROW_HEADING] = "heading:",
  [TL_OF_KIND + TL_ROW_SPANS] = "spans:",
  [TL_OF_KIND + TL_ROW_SITES] = "sites:",
  [TL_OF_KIND + TL_ROW_STACKS] = "stacks:",
  [TL_OF_KIND + TL_ROW_SAMPLES] = "samples:",
  [TL_OF_KIND + TL_ROW_LIVE_HEAP] = "live-heap:",
  [TL_OF_KIND + TL_ROW_ALLOCATION_RATE] = "allocation-rate:",
  [TL_OF_KIND + TL_ROW_COUNTER] = "curve:",
  [TL_OF_KIND + TL_ROW_UTILISATION] = "utilisation:",
};

static const char *
find_counter (TlTrace *trace, guint32 hash)
{
  gsize n_counters;
  const TlSeries *counters = tl_trace_get_series (trace, TL_SERIES_COUNTER, TL_NONE, &n_counters);

  for (gsize i = 0; i < n_counters; i++)
    if (g_str_hash (counters[i].name) == hash)
      return counters[i].name;
  return NULL;
}

char *
tl_subject_dup_name (TlTrace *trace, guint64 subject)
{
  for (guint32 kind = 0, id = (guint32) subject; kind < G_N_ELEMENTS (prefixes); kind++)
    if (prefixes[kind] != NULL && subject == tl_id_pair (kind, id))
      {
        g_autofree char *rest = kind == TL_OF_COUNTER ? g_strdup (find_counter (trace, id))
                                : id < tl_trace_get_n_tracks (trace)
                                    ? tl_trace_dup_track_path (trace, id)
                                    : g_strdup ("");

        return rest != NULL ? g_strconcat (prefixes[kind], rest, NULL) : NULL;
      }

  return NULL;
}

guint64
tl_subject_parse (const char *name, GHashTable *tracks)
{
  for (guint32 kind = 0; kind < G_N_ELEMENTS (prefixes); kind++)
    if (prefixes[kind] != NULL && g_str_has_prefix (name, prefixes[kind]))
      {
        const char *rest = name + strlen (prefixes[kind]);
        gpointer track;

        if (kind == TL_OF_COUNTER)
          return tl_id_pair (kind, g_str_hash (rest));
        if (g_hash_table_lookup_extended (tracks, rest, NULL, &track))
          return tl_id_pair (kind, GPOINTER_TO_UINT (track));
        return kind != TL_OF_TRACK && *rest == '\0' ? tl_id_pair (kind, TL_NONE) : 0;
      }

  return 0;
}

GHashTable *
tl_index_track_paths (TlTrace *trace)
{
  GHashTable *tracks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 track = tl_trace_get_n_tracks (trace); track-- > 0;)
    g_hash_table_insert (tracks, tl_trace_dup_track_path (trace, track), GUINT_TO_POINTER (track));
  return tracks;
}
