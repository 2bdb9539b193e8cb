#pragma once

#include "tl-format.h"

/* Decodes records by the log's own header, and knows nothing of their meaning. Ids, sizes and
 * fields change between releases, so its users find records and fields by name. */

#define TL_LEGION_MAGIC "FileType: BinaryLegionProf v: "

typedef enum
{
  TL_LEGION_INTEGER,
  TL_LEGION_STRING,
  TL_LEGION_POINT,
  TL_LEGION_RECTANGLE,
  TL_LEGION_UUID,
  TL_LEGION_REDOP
} TlLegionEncoding;

typedef struct
{
  char *name;
  TlLegionEncoding encoding;
  gboolean is_signed;
  gsize size_bytes;    /* of what is not an integer: in the last record */
  const guint8 *bytes; /* likewise */
} TlLegionField;

#define TL_LEGION_MOST_CHOSEN 16

/* An integer field of any size is read as 8 bytes, of which `mask` keeps its own. */
typedef struct
{
  guint64 mask;
  guint32 offset_bytes;
  guint32 field;
} TlLegionLoad;

/* A kind of record, holding the last record of that kind. */
typedef struct
{
  char *name;
  TlLegionField *fields;
  guint n_fields;
  guint64 *values; /* by field; one more, for fields that it lacks, is always 0 */
  guint64 chosen[TL_LEGION_MOST_CHOSEN]; /* see tl_legion_record_choose() */
  gpointer user_data;                    /* freed with g_free() */

  /*< private >*/
  TlLegionLoad loads[TL_LEGION_MOST_CHOSEN];
  guint n_chosen;
  gsize fixed_bytes; /* if all fields are integers, and some are chosen; else 0 */
  guint max_dim_field;
  guint mode_field;
} TlLegionRecord;

/* The index of a field, or n_fields. */
guint tl_legion_record_find_field (const TlLegionRecord *self, const char *name);

/* From this record on, `chosen` has the values of these fields, in this order. That is faster than
 * decoding them all, and `values` is no longer kept up to date. */
void tl_legion_record_choose (TlLegionRecord *self, const guint *fields, guint n_fields);

/* The text of a string field, or NULL for any other index. */
const char *tl_legion_record_get_text (const TlLegionRecord *self, guint field);

/* The integers of a point or a rectangle; FALSE if there is none at that index. */
gboolean tl_legion_record_get_coordinate (const TlLegionRecord *self,
                                          guint field,
                                          gsize index,
                                          gint64 *value);

/* Returns FALSE to stop. */
typedef gboolean (*TlLegionFunc) (TlLegionRecord *record, gpointer user_data);

/* Reports records in file order, up to the end or to damage, of which it warns. Fails without a
 * whole header. If `version` is not NULL, it gets the header's first lines, to be freed. */
gboolean tl_legion_decode (TlSource *source,
                           TlBuilder *builder,
                           TlLegionFunc func,
                           gpointer user_data,
                           char **version,
                           GError **error);
