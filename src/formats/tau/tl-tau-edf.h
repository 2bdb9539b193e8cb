#pragma once

#include "tl-format.h"

/* The event definitions that give a file's records their meaning. Merging renumbers every id, so
 * special events are known by kind, tag and name. */
typedef enum
{
  TL_TAU_FUNCTION,
  TL_TAU_SEND,
  TL_TAU_RECEIVE,
  TL_TAU_USER_EVENT, /* three records a trigger: 0, the value, 0 */
  TL_TAU_ALLOCATION, /* a user event whose value is the size of a block */
  TL_TAU_METADATA,   /* a user event whose name is "key | value" */
  TL_TAU_METRIC,     /* a running total, after each entry and exit */
  TL_TAU_CLOCK_OFFSET,
  TL_TAU_THREAD_END,
  TL_TAU_MARKER, /* the tracer's bookkeeping */
  TL_TAU_UNKNOWN_KIND,
} TlTauKind;

typedef struct
{
  gint64 id;
  gint64 tag;
  char *group;
  char *name; /* without trailing spaces */
  char *kind_name;
  TlTauKind kind;
  gboolean is_flush;
} TlTauDefinition;

typedef struct
{
  char *name;
  GArray *definitions;
  TlIdMap indices; /* by id */
} TlTauEdf;

/* Lines that cannot be read become warnings. */
TlTauEdf *tl_tau_edf_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error);
void tl_tau_edf_free (TlTauEdf *self);

/* Adds what a later version of the file has besides, so that indices stay. Fails if the two differ
 * on an id. */
gboolean tl_tau_edf_extend (TlTauEdf *self, const TlTauEdf *later);

static inline const TlTauDefinition *
tl_tau_edf_get (const TlTauEdf *self, guint32 index)
{
  return &g_array_index (self->definitions, TlTauDefinition, index);
}

/* The index of an id's definition, or TL_NONE. */
static inline guint32
tl_tau_edf_find (const TlTauEdf *self, gint64 id)
{

  return tl_id_map_lookup (&self->indices, (guint64) id);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTauEdf, tl_tau_edf_free)
