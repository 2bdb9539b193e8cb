#pragma once

#include "tl-column.h"
#include "tl-spill.h"
#include "tl-symbols.h"

/* Writes or reads a catalogue: a list of 64-bit words that describes a trace, and says where in the
 * file its bulk data is. Each call takes a value and returns one. A writer notes the value and
 * returns it; a reader ignores it and returns the next in the catalogue. So one function describes
 * a structure for both directions, and the two cannot disagree.
 *
 * After a failure a reader returns zeros, empty strings and empty columns. */
typedef struct _TlCodec TlCodec;

/* Bulk data that is not in `file` yet is appended to it. Nothing else may append meanwhile. */
TlCodec *tl_codec_new_writer (TlSpill *file);

/* The catalogue runs from `catalogue_offset` to the end of `file`, whose bytes are aligned to 8.
 * Unless the file `is_trusted`, the layout of every chunk is checked, which touches all of it. */
TlCodec *tl_codec_new_reader (GBytes *file,
                              guint64 catalogue_offset,
                              gboolean is_trusted,
                              TlStore *store,
                              TlSymbols *symbols);
void tl_codec_free (TlCodec *self);

gboolean tl_codec_is_reading (const TlCodec *self);

/* Fails the codec unless the condition holds. Returns whether it is still sound. */
gboolean tl_codec_require (TlCodec *self, gboolean condition);

guint64 tl_codec_number (TlCodec *self, guint64 value);
double tl_codec_real (TlCodec *self, double value);

/* A number below `limit`, which is not 0. */
guint32 tl_codec_below (TlCodec *self, guint64 value, guint64 limit);

/* The length of a list whose elements each take a word or more. */
guint32 tl_codec_length (TlCodec *self, guint64 length);

/* The first may be NULL and the second not. A reader's strings are interned. */
const char *tl_codec_optional_string (TlCodec *self, const char *text);
const char *tl_codec_string (TlCodec *self, const char *text);

/* Bytes that a reader uses in place. The same address is written only once. */
gconstpointer tl_codec_block (TlCodec *self, gconstpointer data, guint64 size_bytes);

TlColumn tl_codec_column (TlCodec *self, TlColumn column, guint n_fields);

/* Ends a writer's bulk data, and returns the catalogue, or NULL after a failure. */
GBytes *tl_codec_finish (TlCodec *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCodec, tl_codec_free)
