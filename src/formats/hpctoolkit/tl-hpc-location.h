#pragma once

#include "tl-format.h"

/* A file of one thread, or the part of a merged file that was one. */
typedef struct
{
  const char *path; /* NULL if there is none */
  guint64 begin_bytes;
  guint64 end_bytes; /* G_MAXUINT64 for the file's end */
} TlHpcMember;

/* A thread or GPU stream. Forked processes repeat ranks and thread numbers. */
typedef struct
{
  guint32 rank;
  guint32 thread;
  gboolean is_gpu;
  guint64 host;
  guint64 process; /* 0 if it is not known */
  TlHpcMember profile;
  TlHpcMember trace;
  guint32 index; /* of its profile in a current database */

  /*< private >*/
  guint32 fork; /* how many other processes before it have its rank */
  guint32 twin; /* likewise for its thread number in its process */
} TlHpcLocation;

/* From PROG-RANK-THREAD-HOST-PID-GEN.ext; a name of another form gives rank 0 and thread 0. */
TlHpcLocation tl_hpc_location_from_name (const char *path);

/* For the numbers that merged files and column names have. */
TlHpcLocation tl_hpc_location_from_numbers (guint32 rank, guint32 thread);

/* Makes the locations of an array distinct, adds tracks for those of the wanted ranks, and
 * returns these in order. Warns of missing ranks. */
GPtrArray *tl_hpc_locations_arrange (GArray *locations, const TlInput *input, TlBuilder *builder);

/* Finds or adds the track of an arranged location. */
guint32 tl_hpc_location_add_track (const TlHpcLocation *self, TlBuilder *builder);

/* Opens and measures a member's file, and sets `end_bytes` to where the member really ends. */
TlSource *tl_hpc_member_open (const TlHpcMember *self,
                              TlLoad *load,
                              guint64 *end_bytes,
                              GError **error);
