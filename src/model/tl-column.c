#include "tl-column.h"

#include "tl-store-private.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The tail doubles from one row, and must arrive at exactly one chunk. */
G_STATIC_ASSERT ((TL_CHUNK_ROWS & (TL_CHUNK_ROWS - 1)) == 0);

/* These loops are so short that counting would be half of them. */
#define UNROLLED _Pragma ("GCC unroll 8")

#define FOR_EACH_WIDTH(width_bytes, LOOP)                                                          \
  switch (width_bytes)                                                                             \
    {                                                                                              \
    case 1:                                                                                        \
      LOOP (guint8);                                                                               \
      break;                                                                                       \
    case 2:                                                                                        \
      LOOP (guint16);                                                                              \
      break;                                                                                       \
    case 4:                                                                                        \
      LOOP (guint32);                                                                              \
      break;                                                                                       \
    case 8:                                                                                        \
      LOOP (guint64);                                                                              \
      break;                                                                                       \
    default:                                                                                       \
      break;                                                                                       \
    }

static guint32
width_for (guint64 range)
{
  if (range == 0)
    return 0;
  if (range <= G_MAXUINT8)
    return 1;
  if (range <= G_MAXUINT16)
    return 2;
  return range <= G_MAXUINT32 ? 4 : 8;
}

static TlChunkField
measure_field (const gint64 *values, gsize stride, gsize n_rows)
{
  gint64 min = values[0];
  gint64 max = values[0];

  UNROLLED
  for (gsize i = 1; i < n_rows; i++)
    {
      min = MIN (min, values[i * stride]);
      max = MAX (max, values[i * stride]);
    }

  return (TlChunkField){ .min = min, .max = max };
}

#ifdef __x86_64__

/* Four rows are a whole number of vectors, each of which always holds the same four fields. */
__attribute__ ((target ("avx2"))) static void
measure_chunk_with_avx2 (const gint64 *rows, gsize n_fields, TlChunkField *fields)
{
  for (gsize f = 0; f < n_fields; f++)
    fields[f] = (TlChunkField){ .min = rows[f], .max = rows[f] };

  for (gsize first = 0; first < 4 * n_fields; first += 4)
    {
      __m256i min = _mm256_set1_epi64x (G_MAXINT64), max = _mm256_set1_epi64x (G_MININT64);
      gint64 mins[4], maxes[4];

      /* Two at a time, since each step has to wait for the one before. */
      UNROLLED
      for (gsize row = 0; row < TL_CHUNK_ROWS; row += 8)
        {
          const gint64 *values = rows + row * n_fields + first;
          __m256i a = _mm256_loadu_si256 ((gconstpointer) values);
          __m256i b = _mm256_loadu_si256 ((gconstpointer) (values + 4 * n_fields));
          __m256i swap = _mm256_and_si256 (_mm256_xor_si256 (a, b), _mm256_cmpgt_epi64 (a, b));
          __m256i low = _mm256_xor_si256 (a, swap), high = _mm256_xor_si256 (b, swap);

          min = _mm256_blendv_epi8 (min, low, _mm256_cmpgt_epi64 (min, low));
          max = _mm256_blendv_epi8 (max, high, _mm256_cmpgt_epi64 (high, max));
        }

      _mm256_storeu_si256 ((gpointer) mins, min);
      _mm256_storeu_si256 ((gpointer) maxes, max);
      for (gsize i = 0; i < 4; i++)
        {
          TlChunkField *field = &fields[(first + i) % n_fields];

          field->min = MIN (field->min, mins[i]);
          field->max = MAX (field->max, maxes[i]);
        }
    }
}

#endif

static void
measure_fields (const gint64 *rows, gsize n_fields, gsize n_rows, TlChunkField *fields)
{
#ifdef __x86_64__
  if (n_rows == TL_CHUNK_ROWS && __builtin_cpu_supports ("avx2"))
    {
      measure_chunk_with_avx2 (rows, n_fields, fields);
      return;
    }
#endif

  for (gsize f = 0; f < n_fields; f++)
    fields[f] = measure_field (rows + f, n_fields, n_rows);
}

static void
pack_field (const TlChunkField *field,
            const gint64 *values,
            gsize stride,
            gsize n_rows,
            gpointer packed)
{
  guint64 base = (guint64) field->min;

#define PACK(Type)                                                                                 \
  UNROLLED                                                                                         \
  for (gsize i = 0; i < n_rows; i++)                                                               \
  ((Type *) packed)[i] = (Type) ((guint64) values[i * stride] - base)

  FOR_EACH_WIDTH (field->width_bytes, PACK)
#undef PACK
}

static inline gsize
get_packed_bytes (const TlChunkField *field, gsize n_rows)
{
  return (field->width_bytes * n_rows + 7) & ~(gsize) 7;
}

static const TlChunkField *
seal_tail (const TlColumnWriter *self)
{
  TlChunkField fields[TL_MOST_FIELDS];
  const gint64 *rows = self->tail.data;
  gsize size_bytes = self->n_fields * sizeof (TlChunkField);
  guint8 *chunk;

  measure_fields (rows, self->n_fields, self->tail.length, fields);
  for (guint f = 0; f < self->n_fields; f++)
    {
      fields[f].width_bytes = width_for ((guint64) fields[f].max - (guint64) fields[f].min);
      fields[f].offset_bytes = (guint32) size_bytes;
      size_bytes += get_packed_bytes (&fields[f], self->tail.length);
    }

  chunk = tl_store_begin_chunk (self->store, size_bytes);
  if (chunk == NULL)
    return NULL;

  /* Chunks go into files, so what pads a field's end is not left to chance. */
  for (guint f = 0; f < self->n_fields; f++)
    memset (chunk + fields[f].offset_bytes + get_packed_bytes (&fields[f], self->tail.length) - 8,
            0, 8);

  memcpy (chunk, fields, self->n_fields * sizeof (TlChunkField));
  for (guint f = 0; f < self->n_fields; f++)
    pack_field (&fields[f], rows + f, self->n_fields, self->tail.length,
                chunk + fields[f].offset_bytes);

  return tl_store_end_chunk (self->store, chunk, size_bytes);
}

gsize
tl_column_get_chunk_size_bytes (const TlColumn *self, gsize chunk)
{
  const TlChunkField *last = &self->chunks[chunk][tl_column_get_n_fields (self) - 1];

  return last->offset_bytes + get_packed_bytes (last, tl_column_get_chunk_length (self, chunk));
}

__attribute__ ((always_inline)) static inline void
unpack_field (const TlColumn *self,
              guint64 first_row,
              guint n_rows,
              guint field,
              gint64 *values,
              gsize stride)
{
  const TlChunkField *chunk = self->chunks[first_row / TL_CHUNK_ROWS];
  gconstpointer packed = (const guint8 *) chunk + chunk[field].offset_bytes;
  guint64 base = (guint64) chunk[field].min;
  gsize first = first_row % TL_CHUNK_ROWS;

#define UNPACK(Type)                                                                               \
  for (gsize i = 0; i < n_rows; i++)                                                               \
  values[i * stride] = (gint64) (base + ((const Type *) packed)[first + i])

  if (chunk[field].width_bytes == 0)
    for (gsize i = 0; i < n_rows; i++)
      values[i * stride] = (gint64) base;

  FOR_EACH_WIDTH (chunk[field].width_bytes, UNPACK)
#undef UNPACK
}

void
tl_column_read (const TlColumn *self, guint64 first_row, guint n_rows, guint field, gint64 *values)
{
  unpack_field (self, first_row, n_rows, field, values, 1);
}

void
tl_column_reader_init (TlColumnReader *self, const TlColumn *column)
{
  self->column = *column;
  self->next_row = 0;
}

void
tl_column_reader_fill (TlColumnReader *self)
{
  guint n_rows = (guint) MIN (TL_READER_ROWS, self->column.n_rows - self->next_row);
  guint n_fields = tl_column_get_n_fields (&self->column);

  for (guint field = 0; field < n_fields; field++)
    unpack_field (&self->column, self->next_row, n_rows, field, (gint64 *) self->rows + field,
                  TL_MOST_FIELDS);
}

guint64
tl_column_search (const TlColumn *self, guint field, gint64 value)
{
  guint64 low = 0;
  guint64 high = self->n_rows;

  while (low < high)
    {
      guint64 middle = low + (high - low) / 2;

      if (tl_column_get (self, middle, field) < value)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

gint64
tl_column_pack_real (double value)
{
  gint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

double
tl_column_unpack_real (gint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

void
tl_column_writer_init (TlColumnWriter *self, TlStore *store, guint n_fields)
{
  g_assert (n_fields > 0 && n_fields <= TL_MOST_FIELDS);

  *self = (TlColumnWriter){ .store = store, .n_fields = n_fields };
}

void
tl_column_writer_clear (TlColumnWriter *self)
{
  tl_vector_clear (&self->chunks);
  tl_vector_clear (&self->tail);
}

void
tl_column_writer_copy (TlColumnWriter *self, const TlColumnWriter *from)
{
  gsize row_bytes = from->n_fields * sizeof (gint64);

  /* The same capacity, since a tail has to end at exactly one chunk. */
  self->tail.data = g_try_malloc (from->tail.capacity * row_bytes);
  self->tail.capacity = self->tail.data != NULL ? from->tail.capacity : 0;
  if (!tl_store_has_failed (from->store) && self->tail.capacity == from->tail.capacity
      && tl_vector_extend (&self->chunks, &from->chunks, sizeof (gconstpointer))
      && tl_vector_extend (&self->tail, &from->tail, row_bytes))
    self->n_rows = from->n_rows;
  else
    tl_store_fail (self->store);
}

gboolean
tl_column_writer_make_room (TlColumnWriter *self)
{
  if (tl_store_has_failed (self->store))
    return FALSE;

  if (self->tail.length < TL_CHUNK_ROWS)
    {
      if (tl_vector_reserve (&self->tail, self->n_fields * sizeof (gint64), 1))
        return TRUE;
    }
  else
    {
      const TlChunkField *chunk = seal_tail (self);
      gconstpointer *slot = chunk != NULL ? tl_vector_push (&self->chunks, gconstpointer) : NULL;

      if (slot != NULL)
        {
          *slot = chunk;
          self->tail.length = 0;
          return TRUE;
        }
    }

  tl_store_fail (self->store);
  return FALSE;
}

TlColumn
tl_column_writer_snapshot (const TlColumnWriter *self)
{
  gsize n_sealed = self->chunks.length;
  const TlChunkField **chunks;

  if (self->n_rows == 0 || tl_store_has_failed (self->store))
    return (TlColumn){ 0 };

  chunks = tl_store_alloc (self->store, (n_sealed + 1) * sizeof (gpointer));
  if (chunks == NULL)
    return (TlColumn){ 0 };

  for (gsize i = 0; i < n_sealed; i++)
    chunks[i] = tl_vector_at (&self->chunks, gconstpointer, i);
  chunks[n_sealed] = seal_tail (self);

  return chunks[n_sealed] != NULL ? (TlColumn){ chunks, self->n_rows } : (TlColumn){ 0 };
}
