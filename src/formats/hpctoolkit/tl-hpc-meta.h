#pragma once

#include "tl-hpc-db.h"

/* meta.db, decoded. Strings lie in the file's bytes, and any of them may be NULL unless said. */

typedef enum
{
  TL_COMBINE_SUM,
  TL_COMBINE_MIN,
  TL_COMBINE_MAX,
} TlHpcCombine;

/* One of the numbers that profiles hold for a metric. */
typedef struct
{
  guint metric;     /* its place in the list */
  const char *name; /* of the metric; these three are not NULL */
  const char *scope;
  const char *formula;
  guint combine;
  gboolean is_summary; /* `id` is for the summary profile, not the threads' */
  guint16 id;
} TlHpcVariant;

typedef enum
{
  TL_RELATION_LEXICAL,
  TL_RELATION_CALLED,
  TL_RELATION_INLINED,
} TlHpcRelation;

typedef enum
{
  TL_LEXICAL_FUNCTION,
  TL_LEXICAL_LOOP,
  TL_LEXICAL_LINE,
  TL_LEXICAL_INSTRUCTION,
} TlHpcLexicalType;

typedef struct
{
  guint32 id;
  guint32 depth; /* 0 for an entry point, such as "main thread" */
  guint relation;
  guint type;
  guint64 function; /* a number that stands for its function, or 0 */
  const char *name;
  TlSite definition;
  TlSite site;
  const char *module;
  guint64 address;
} TlHpcNode;

typedef struct
{
  TlHpcDb *file;
  const char *title;
  const char *description;
  GPtrArray *kinds; /* the names of identifiers */
  GArray *variants;
  guint n_metrics;

  /*< private >*/
  const guint8 *bytes;
  gsize size_bytes;
} TlHpcMeta;

TlHpcMeta *tl_hpc_meta_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error);
void tl_hpc_meta_free (TlHpcMeta *self);

/* Reports the tree in preorder. Fails only if memory runs out. */
typedef void (*TlHpcNodeFunc) (const TlHpcNode *node, gpointer user_data);
gboolean tl_hpc_meta_walk (TlHpcMeta *self, TlHpcNodeFunc func, gpointer user_data, GError **error);

/* The name under which the model has a variant: the metric's own for a plain sum. */
char *tl_hpc_name_variant (const char *metric, const char *formula, guint combine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcMeta, tl_hpc_meta_free)
