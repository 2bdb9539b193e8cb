#pragma once

/* The files of a current database, and what profile.db, cct.db and trace.db hold. */

#include "tl-format.h"
#include "tl-slice.h"

typedef enum
{
  TL_DB_META,
  TL_DB_PROFILES,
  TL_DB_CONTEXTS,
  TL_DB_TRACES,
} TlHpcDbKind;

typedef struct
{
  TlHpcDbKind kind;
  TlSource *source;
  TlBuilder *builder;
  guint64 size_bytes;
  gboolean is_cut;
  guint major;
  guint minor;

  /*< private >*/
  guint64 unread_bytes; /* pointers could name the same bytes over and over */
  TlOddity faults;
} TlHpcDb;

/* A profile, or in cct.db a context. */
typedef struct
{
  guint64 n_values;
  guint64 values_at;
  guint32 n_runs;
  guint64 runs_at;
  guint64 identifiers_at;
  gboolean is_summary;
} TlHpcBlock;

typedef struct
{
  guint32 profile;
  guint64 begin_bytes;
  guint64 end_bytes;
} TlHpcTrace;

typedef struct
{
  guint kind;
  guint32 logical;
  guint64 physical;
} TlHpcIdentifier;

/* The path of that file of the input, or NULL. */
const char *tl_hpc_db_find (const TlInput *input, TlHpcDbKind kind);

/* A missing footer is a warning. */
TlHpcDb *tl_hpc_db_open (const char *path,
                         TlHpcDbKind kind,
                         TlLoad *load,
                         TlBuilder *builder,
                         GError **error);

/* Also warns of the parts that were left out. */
void tl_hpc_db_free (TlHpcDb *self);

/* Counts a part that is left out, because a pointer or count is wrong. */
void tl_hpc_db_note_fault (TlHpcDb *self, guint64 offset_bytes);

/* These give TlHpcBlock, TlHpcTrace and TlHpcIdentifier, or NULL if reading failed. */
GArray *tl_hpc_db_list_blocks (TlHpcDb *self, GError **error);
GArray *tl_hpc_db_list_traces (TlHpcDb *self, GError **error);
GArray *tl_hpc_db_read_identifiers (TlHpcDb *self, const TlHpcBlock *block, GError **error);

/* In a profile the keys are a context and a metric, and in cct.db a metric and a profile. Values
 * come by rising outer key. */
typedef void (*TlHpcValueFunc) (guint32 outer, guint32 inner, double value, gpointer user_data);
gboolean tl_hpc_db_read_values (TlHpcDb *self,
                                const TlHpcBlock *block,
                                TlHpcValueFunc func,
                                gpointer user_data,
                                GError **error);

/* Each record is a time and a context id. */
TlSlice tl_hpc_db_slice_trace (TlHpcDb *self, const TlHpcTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcDb, tl_hpc_db_free)
