#pragma once

#include "tl-trace.h"

/* One span, box or bar of samples. */
typedef struct
{
  guint32 track;
  guint32 lane;
  guint32 context;
  gint64 begin_ns;
  gint64 end_ns;
  gint64 wait_begin_ns; /* one of its waits that was pointed at; none if these two are equal */
  gint64 wait_end_ns;
  guint32 innermost; /* of a bar of samples, the stack that was pointed at; else TL_ROOT */
} TlFocus;

TlFocus tl_focus_make (const TlSeries *lane, TlPoint point);

/* A track's path for people. The only thread of a process goes by the name of that. */
char *tl_describe_track (TlTrace *trace, guint32 track);

/* Moves to the next or previous item of the track, by start and then by lane. FALSE if there is
 * none. */
gboolean tl_focus_step (TlFocus *self, TlTrace *trace, gboolean forward);
