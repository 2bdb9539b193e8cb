#pragma once

#include "tl-store.h"
#include "tl-vector.h"

/* A column is an immutable list of rows, each a fixed number of 64-bit integer fields. All bulk
 * data lives in columns.
 *
 * Rows are sealed in chunks. A chunk stores each field as offsets from the field's least value, in
 * the narrowest of 0, 1, 2, 4 or 8 bytes that fits, so a span takes about 8 bytes and any row is
 * still read in constant time. The least and greatest values double as the chunk's summary. A chunk
 * holds no pointers: its bytes mean the same in memory and in a mapped file. */
#define TL_CHUNK_ROWS 1024
#define TL_MOST_FIELDS 16

/* A chunk is one of these for each field, followed by the packed values. */
typedef struct
{
  gint64 min;
  gint64 max;
  guint32 offset_bytes; /* of the values, from the start of the chunk */
  guint32 width_bytes;
} TlChunkField;

typedef struct
{
  const TlChunkField *const *chunks;
  guint64 n_rows;
} TlColumn;

static inline gsize
tl_column_get_n_chunks (const TlColumn *self)
{
  return (gsize) ((self->n_rows + TL_CHUNK_ROWS - 1) / TL_CHUNK_ROWS);
}

static inline guint
tl_column_get_chunk_length (const TlColumn *self, gsize chunk)
{
  return (guint) MIN (TL_CHUNK_ROWS, self->n_rows - (guint64) chunk * TL_CHUNK_ROWS);
}

/* The column is not empty. */
static inline guint
tl_column_get_n_fields (const TlColumn *self)
{
  return self->chunks[0]->offset_bytes / sizeof (TlChunkField);
}

/* A multiple of 8. */
gsize tl_column_get_chunk_size_bytes (const TlColumn *self, gsize chunk);

static inline gint64
tl_column_get (const TlColumn *self, guint64 row, guint field)
{
  const TlChunkField *chunk = self->chunks[row / TL_CHUNK_ROWS];
  gconstpointer values = (const guint8 *) chunk + chunk[field].offset_bytes;
  guint64 base = (guint64) chunk[field].min;
  gsize i = row % TL_CHUNK_ROWS;

  switch (chunk[field].width_bytes)
    {
    case 0:
      return (gint64) base;
    case 1:
      return (gint64) (base + ((const guint8 *) values)[i]);
    case 2:
      return (gint64) (base + ((const guint16 *) values)[i]);
    case 4:
      return (gint64) (base + ((const guint32 *) values)[i]);
    default:
      return (gint64) (base + ((const guint64 *) values)[i]);
    }
}

/* Decodes one field of `n_rows` rows, which all lie in one chunk. */
void tl_column_read (const TlColumn *self,
                     guint64 first_row,
                     guint n_rows,
                     guint field,
                     gint64 *values);

/* The first row whose `field` is at least `value`, or n_rows. The field must be sorted. */
guint64 tl_column_search (const TlColumn *self, guint field, gint64 value);

/* Reads whole rows, from the first to the last. */
#define TL_READER_ROWS 32

typedef struct
{
  /*< private >*/
  TlColumn column;
  guint64 next_row;
  gint64 rows[TL_READER_ROWS][TL_MOST_FIELDS];
} TlColumnReader;

void tl_column_reader_init (TlColumnReader *self, const TlColumn *column);
void tl_column_reader_fill (TlColumnReader *self);

/* Returns a copy of the fields that is valid until the next call, or NULL at the end. */
static inline gint64 *
tl_column_reader_next (TlColumnReader *self)
{
  if (self->next_row == self->column.n_rows)
    return NULL;
  if (self->next_row % TL_READER_ROWS == 0)
    tl_column_reader_fill (self);
  return self->rows[self->next_row++ % TL_READER_ROWS];
}

/* Real numbers are stored by their bits. */
gint64 tl_column_pack_real (double value);
double tl_column_unpack_real (gint64 bits);

typedef struct
{
  TlStore *store;
  TlVector chunks;
  TlVector tail; /* rows that are not sealed yet, one after another */
  guint n_fields;
  guint64 n_rows;
} TlColumnWriter;

void tl_column_writer_init (TlColumnWriter *self, TlStore *store, guint n_fields);
void tl_column_writer_clear (TlColumnWriter *self);

/* Gives an empty writer the rows of `from`, after which each can go on by itself. Sealed chunks
 * stay in the store of `from`. */
void tl_column_writer_copy (TlColumnWriter *self, const TlColumnWriter *from);

gboolean tl_column_writer_make_room (TlColumnWriter *self);

/* The rows so far. The writer can go on, and later snapshots share the sealed chunks. The column
 * lives as long as the store, and is empty if the store has failed. */
TlColumn tl_column_writer_snapshot (const TlColumnWriter *self);

/* Adds a row and returns its fields to be filled in, or NULL if memory ran out. A full chunk is
 * sealed only by the row after it, so the newest rows are always in the tail. */
static inline gint64 *
tl_column_writer_append (TlColumnWriter *self)
{
  if (G_UNLIKELY (self->tail.length == self->tail.capacity) && !tl_column_writer_make_room (self))
    return NULL;

  self->n_rows++;
  return (gint64 *) self->tail.data + self->tail.length++ * self->n_fields;
}
