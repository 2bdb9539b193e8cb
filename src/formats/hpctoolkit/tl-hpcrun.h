#pragma once

/* One .hpcrun file, in any dialect, decoded. */

#include "tl-format.h"

typedef enum
{
  TL_HPCRUN_INTEGER = 1,
  TL_HPCRUN_REAL = 2,
} TlHpcrunValueFormat;

typedef struct
{
  const char *name;
  const char *description;
  const char *formula; /* empty unless it is derived */
  const char *format;
  guint64 period;
  guint kind;
  guint value_format;
  guint show;
  gboolean shows_percent;
  gboolean is_of_function; /* and not of the instruction */
} TlHpcrunMetric;

typedef struct
{
  guint16 id;
  const char *path;
  guint64 flags;
} TlHpcrunModule;

typedef struct
{
  guint64 address;
  guint32 id;
  guint32 parent; /* its place among the epoch's nodes, or TL_NONE */
  guint32 type;   /* in version 4, the flags */
  guint16 module;
  guint8 has_children;
  guint8 has_values;
} TlHpcrunNode;

typedef struct
{
  guint32 node; /* its place */
  guint32 metric;
  guint64 bits; /* not 0 */
} TlHpcrunValue;

/* A version 4 file is one epoch. */
typedef struct
{
  guint64 flags;
  GArray *metrics;
  GArray *modules;
  TlVector nodes; /* parents first */
  TlVector values;
} TlHpcrunEpoch;

typedef struct
{
  char version[6];
  gboolean is_sparse;
  gboolean has_tail;
  guint type_bytes;
  GPtrArray *pairs;       /* name, value, name, value... */
  GPtrArray *identifiers; /* as in "THREAD 2 (physical 2)" */
  GPtrArray *epochs;

  /*< private >*/
  GStringChunk *strings;
  gsize n_nodes;
  guint64 fault_bytes; /* where reading stopped, or TL_NO_OFFSET */
} TlHpcrun;

/* A file that is cut or damaged gives what came before, and a warning. */
TlHpcrun *tl_hpcrun_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error);
void tl_hpcrun_free (TlHpcrun *self);

/* The stored number, before it is multiplied by the period. */
double tl_hpcrun_get_number (const TlHpcrunEpoch *epoch, const TlHpcrunValue *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcrun, tl_hpcrun_free)
