#pragma once

#include "tl-timeline-layout.h"

/* What a row that can be arranged is of. A subject is a kind and an id, made by tl_id_pair(). */
typedef enum
{
  TL_OF_TRACK = 1,
  TL_OF_COUNTER, /* the id is the hash of its name */
  TL_OF_PINNED,
  TL_OF_KIND /* and on, for each TlRowKind, with a track or TL_NONE */
} TlSubjectKind;

/* A name that holds for any reading of the trace, as in "track:Rank 0/Thread 1"; or NULL. Users
 * store these. */
char *tl_subject_dup_name (TlTrace *trace, guint64 subject);

/* 0 if the trace has no such thing. `tracks` is from tl_index_track_paths(). */
guint64 tl_subject_parse (const char *name, GHashTable *tracks);

/* From each track's path to its id. */
GHashTable *tl_index_track_paths (TlTrace *trace);
