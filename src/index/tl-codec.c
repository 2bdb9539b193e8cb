#include "tl-codec.h"

#include <string.h>

#define WORD_BYTES sizeof (guint64)

/* Small blocks are gathered, since a trace of many files has some for each. */
#define PENDING_BYTES ((gsize) 256 << 10)

struct _TlCodec
{
  gboolean has_failed;

  /* A writer's */
  TlSpill *spill;
  TlVector words;
  GByteArray *pending;
  GHashTable *string_ids;    /* by address */
  GHashTable *block_offsets; /* by address */

  /* A reader's */
  const guint8 *data;
  guint64 data_bytes;
  const guint64 *next_word;
  guint64 n_words_left;
  gboolean is_trusted;
  TlStore *store;
  TlSymbols *symbols;
  GPtrArray *strings; /* by id */
};

static inline guint64
count_words (guint64 size_bytes)
{
  return size_bytes / WORD_BYTES + (size_bytes % WORD_BYTES != 0);
}

static void
flush (TlCodec *self)
{
  tl_codec_require (self,
                    tl_spill_append (self->spill, self->pending->data, self->pending->len, NULL));
  g_byte_array_set_size (self->pending, 0);
}

/* Returns the offset that the bytes get. */
static guint64
append (TlCodec *self, gconstpointer data, gsize size_bytes)
{
  guint64 offset_bytes;

  if (self->pending->len + size_bytes > PENDING_BYTES)
    flush (self);

  offset_bytes = tl_spill_get_length (self->spill) + self->pending->len;
  if (size_bytes > PENDING_BYTES)
    {
      tl_codec_require (self, tl_spill_append (self->spill, data, size_bytes, NULL));
      return offset_bytes;
    }

  g_byte_array_append (self->pending, data, (guint) size_bytes);
  g_byte_array_append (self->pending, (const guint8[WORD_BYTES]){ 0 },
                       (guint) (-size_bytes % WORD_BYTES));
  return offset_bytes;
}

/* Reads an offset, and returns the bytes there if the bulk data has that many. */
static gconstpointer
read_block (TlCodec *self, guint64 size_bytes)
{
  guint64 offset_bytes = tl_codec_number (self, 0);

  return tl_codec_require (self, offset_bytes % WORD_BYTES == 0 && offset_bytes <= self->data_bytes
                                     && size_bytes <= self->data_bytes - offset_bytes)
             ? self->data + offset_bytes
             : NULL;
}

static gboolean
is_sound_chunk (const TlCodec *self, const TlChunkField *chunk, guint n_fields, guint64 n_rows)
{
  guint64 size_bytes = n_fields * sizeof (TlChunkField);

  for (guint field = 0; field < n_fields; field++)
    {
      guint32 width_bytes = chunk[field].width_bytes;

      if (chunk[field].offset_bytes != size_bytes || width_bytes > 8
          || (width_bytes & (width_bytes - 1)) != 0)
        return FALSE;
      size_bytes += count_words (width_bytes * n_rows) * WORD_BYTES;
    }

  return size_bytes <= (guint64) (self->data + self->data_bytes - (const guint8 *) chunk);
}

static TlColumn
read_column (TlCodec *self, guint n_fields)
{
  TlColumn column = { NULL, tl_codec_number (self, 0) };
  const TlChunkField **chunks = NULL;

  if (column.n_rows > 0
      && tl_codec_require (self, (column.n_rows - 1) / TL_CHUNK_ROWS < self->n_words_left))
    chunks = tl_store_alloc (self->store, tl_column_get_n_chunks (&column) * sizeof (gpointer));
  if (column.n_rows == 0 || !tl_codec_require (self, chunks != NULL) || chunks == NULL)
    return (TlColumn){ 0 };

  for (gsize i = 0; i < tl_column_get_n_chunks (&column) && !self->has_failed; i++)
    {
      chunks[i] = read_block (self, n_fields * sizeof (TlChunkField));
      if (chunks[i] != NULL && !self->is_trusted)
        tl_codec_require (self, is_sound_chunk (self, chunks[i], n_fields,
                                                tl_column_get_chunk_length (&column, i)));
    }

  column.chunks = chunks;
  return self->has_failed ? (TlColumn){ 0 } : column;
}

/* A string is its id, which is 0 for NULL. The first use of an id is followed by the number of
 * words that the text takes, and by those, padded with at least one zero. */
static const char *
read_string (TlCodec *self)
{
  guint32 id = tl_codec_below (self, 0, (guint64) self->strings->len + 1);
  guint32 n_words;
  const char *text;

  if (id < self->strings->len)
    return g_ptr_array_index (self->strings, id);

  n_words = tl_codec_length (self, 0);
  text = (const char *) self->next_word;
  if (!tl_codec_require (self, n_words > 0 && text[n_words * WORD_BYTES - 1] == '\0'))
    return NULL;

  self->next_word += n_words;
  self->n_words_left -= n_words;
  text = tl_symbols_intern (self->symbols, text);
  g_ptr_array_add (self->strings, (gpointer) text);
  return text;
}

static void
write_string (TlCodec *self, const char *text)
{
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->string_ids, text));
  gsize size_bytes;

  if (text == NULL || id != 0)
    {
      tl_codec_number (self, id);
      return;
    }

  id = g_hash_table_size (self->string_ids) + 1;
  size_bytes = strlen (text) + 1;
  g_hash_table_insert (self->string_ids, (gpointer) text, GUINT_TO_POINTER (id));
  tl_codec_number (self, id);
  tl_codec_number (self, count_words (size_bytes));
  for (gsize done = 0; done < size_bytes; done += WORD_BYTES)
    {
      guint64 word = 0;

      memcpy (&word, text + done, MIN (WORD_BYTES, size_bytes - done));
      tl_codec_number (self, word);
    }
}

TlCodec *
tl_codec_new_writer (TlSpill *file)
{
  TlCodec *self = g_new0 (TlCodec, 1);

  self->spill = file;
  self->pending = g_byte_array_new ();
  self->string_ids = g_hash_table_new (NULL, NULL);
  self->block_offsets = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

TlCodec *
tl_codec_new_reader (GBytes *file,
                     guint64 catalogue_offset,
                     gboolean is_trusted,
                     TlStore *store,
                     TlSymbols *symbols)
{
  TlCodec *self = g_new (TlCodec, 1);
  gsize size_bytes;

  *self = (TlCodec){ .data = g_bytes_get_data (file, &size_bytes),
                     .is_trusted = is_trusted,
                     .store = store,
                     .symbols = symbols,
                     .strings = g_ptr_array_new () };
  g_ptr_array_add (self->strings, NULL);

  if (tl_codec_require (self, catalogue_offset < size_bytes && catalogue_offset % WORD_BYTES == 0))
    {
      self->data_bytes = catalogue_offset;
      self->next_word = (gconstpointer) (self->data + catalogue_offset);
      self->n_words_left = (size_bytes - catalogue_offset) / WORD_BYTES;
    }

  return self;
}

void
tl_codec_free (TlCodec *self)
{
  tl_vector_clear (&self->words);
  g_clear_pointer (&self->pending, g_byte_array_unref);
  g_clear_pointer (&self->string_ids, g_hash_table_unref);
  g_clear_pointer (&self->block_offsets, g_hash_table_unref);
  g_clear_pointer (&self->strings, g_ptr_array_unref);
  g_free (self);
}

gboolean
tl_codec_is_reading (const TlCodec *self)
{
  return self->spill == NULL;
}

gboolean
tl_codec_require (TlCodec *self, gboolean condition)
{
  self->has_failed |= !condition;
  return !self->has_failed;
}

guint64
tl_codec_number (TlCodec *self, guint64 value)
{
  guint64 *word;

  if (tl_codec_is_reading (self))
    {
      if (!tl_codec_require (self, self->n_words_left > 0))
        return 0;
      self->n_words_left--;
      return *self->next_word++;
    }

  word = tl_vector_push (&self->words, guint64);
  if (word != NULL)
    *word = value;
  tl_codec_require (self, word != NULL);
  return value;
}

double
tl_codec_real (TlCodec *self, double value)
{
  return tl_column_unpack_real (
      (gint64) tl_codec_number (self, (guint64) tl_column_pack_real (value)));
}

guint32
tl_codec_below (TlCodec *self, guint64 value, guint64 limit)
{
  value = tl_codec_number (self, value);
  return tl_codec_require (self, value < limit && value <= G_MAXUINT32) ? (guint32) value : 0;
}

guint32
tl_codec_length (TlCodec *self, guint64 length)
{
  return tl_codec_below (self, length,
                         tl_codec_is_reading (self) ? self->n_words_left : G_MAXUINT32);
}

const char *
tl_codec_optional_string (TlCodec *self, const char *text)
{
  if (tl_codec_is_reading (self))
    return read_string (self);

  write_string (self, text);
  return text;
}

const char *
tl_codec_string (TlCodec *self, const char *text)
{
  text = tl_codec_optional_string (self, text);
  return tl_codec_require (self, text != NULL) ? text : "";
}

gconstpointer
tl_codec_block (TlCodec *self, gconstpointer data, guint64 size_bytes)
{
  guint64 *offset_bytes;

  if (tl_codec_is_reading (self))
    return read_block (self, size_bytes);

  offset_bytes = g_hash_table_lookup (self->block_offsets, data);
  if (offset_bytes == NULL)
    {
      offset_bytes = g_new (guint64, 1);
      *offset_bytes = append (self, data, size_bytes);
      g_hash_table_insert (self->block_offsets, (gpointer) data, offset_bytes);
    }

  tl_codec_number (self, *offset_bytes);
  return data;
}

TlColumn
tl_codec_column (TlCodec *self, TlColumn column, guint n_fields)
{
  if (tl_codec_is_reading (self))
    return read_column (self, n_fields);

  tl_codec_number (self, column.n_rows);
  for (gsize i = 0; i < tl_column_get_n_chunks (&column); i++)
    {
      guint64 offset_bytes;

      if (!tl_spill_find (self->spill, column.chunks[i], &offset_bytes))
        offset_bytes = append (self, column.chunks[i], tl_column_get_chunk_size_bytes (&column, i));
      tl_codec_number (self, offset_bytes);
    }

  return column;
}

GBytes *
tl_codec_finish (TlCodec *self)
{
  flush (self);
  return !self->has_failed ? g_bytes_new (self->words.data, self->words.length * WORD_BYTES) : NULL;
}
