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

typedef struct
{
  guint32 number;
  guint32 track;
  TlVector events;
  TlVector
      ends; /* TlEndpoint. The two of a merged arrow have its number as `communicator`, plus one */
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

gboolean tl_rlog_import (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
gboolean tl_rlog_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);

#define TL_RLOG_PATTERN "log#.irlog"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlRlog, tl_rlog_free)
