#pragma once

/* MPICH's RLOG, merged (.rlog) and per rank (.irlog); see docs/formats/rlog.md. */

#include "tl-format.h"

extern const TlFormat tl_rlog_format;

typedef struct
{
  gint32 id;
  guint32 color; /* as in TlFunction */
  char name[41];
} TlRlogState;

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
  gint32 state;
  gint32 level;
} TlRlogEvent;

/* A send or a receive. A merged file's arrow gives one of each. */
typedef struct
{
  gint64 time_ns;
  gint32 length;
  guint32 peer;
  guint32 tag;
  guint32 arrow; /* its number among the merged arrows, or TL_NONE */
  gboolean is_send;
} TlRlogEnd;

/* The events of one level are in order of start already, in both kinds of file, so each level is a
 * run to be merged. Levels that differ by this many share one. */
#define TL_RLOG_MOST_RUNS 64

static inline guint
tl_rlog_get_run (const TlRlogEvent *event)
{
  return (guint32) event->level % TL_RLOG_MOST_RUNS;
}

typedef struct
{
  guint32 number;
  guint32 track;
  TlVector events; /* in file order */
  guint last_run;
  gboolean are_runs_mixed; /* a merged file has one after another */
  TlVector ends;
} TlRlogRank;

/* All that the files hold. A later file can define a state again, so nothing is named before the
 * end. */
typedef struct
{
  TlBuilder *builder;
  GArray *states;
  TlIdMap state_indices;
  GPtrArray *ranks;
  TlIdMap rank_indices;
} TlRlog;

typedef enum
{
  TL_RLOG_NEITHER,
  TL_RLOG_MERGED,
  TL_RLOG_PER_RANK
} TlRlogKind;

TlRlogKind tl_rlog_sniff (const guint8 *head, gsize head_bytes, gboolean *big_endian);

TlRlog *tl_rlog_parse (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
void tl_rlog_free (TlRlog *self);

/* NULL for an id that no file defines. */
const TlRlogState *tl_rlog_get_state (const TlRlog *self, gint32 id);

/* Frees a rank's events and ends. */
void tl_rlog_rank_clear (TlRlogRank *rank);

/* Where an end is drawn. */
typedef struct
{
  guint32 track;
  guint32 lane;
  TlMessageFlags flags;
} TlRlogAnchor;

/* Gives an end to the builder. That of a merged arrow waits in `halves`, which starts empty, for
 * the other. */
void tl_rlog_add_end (TlBuilder *builder,
                      TlVector *halves,
                      const TlRlogRank *rank,
                      const TlRlogEnd *end,
                      TlRlogAnchor anchor);

gboolean tl_rlog_import (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
gboolean tl_rlog_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);

#define TL_RLOG_PATTERN "log#.irlog"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlRlog, tl_rlog_free)
