#pragma once

#include "tl-builder.h"
#include "tl-error.h"
#include "tl-progress.h"

#include <gio/gio.h>

/* Streams the bytes of one regular file, decompressing it on the way. It reads and never maps, so a
 * file that shrinks is an error and not a SIGBUS. Its errors start with the file's path. */
typedef struct _TlSource TlSource;

/* Longer lines are refused. */
#define TL_LONGEST_LINE_BYTES ((gsize) 16 << 20)

/* `progress` and `cancellable` may be NULL, and must outlive the source. */
TlSource *tl_source_open (const char *path,
                          TlProgress *progress,
                          GCancellable *cancellable,
                          GError **error);
void tl_source_free (TlSource *self);

/* The file's name without its folder, in UTF-8. */
const char *tl_source_get_name (const TlSource *self);

/* Of the next byte, counted after inflating. */
guint64 tl_source_get_offset (const TlSource *self);

/* Returns the buffered bytes, valid until the next peek, or NULL on error. There are at least
 * `wanted_bytes` of them unless the data ends first. */
const guint8 *tl_source_peek (TlSource *self,
                              gsize wanted_bytes,
                              gsize *available_bytes,
                              GError **error);

/* Consumes bytes that the last peek returned. */
void tl_source_skip (TlSource *self, gsize size_bytes);

/* For files with footers or pointers. Call this before anything is skipped; a compressed file is
 * then inflated into memory whole. */
gboolean tl_source_measure (TlSource *self, guint64 *size_bytes, GError **error);

/* After tl_source_measure(): peeks at an offset. Past the end there are no bytes. */
const guint8 *tl_source_peek_at (TlSource *self,
                                 guint64 offset_bytes,
                                 gsize wanted_bytes,
                                 gsize *available_bytes,
                                 GError **error);

/* A place in a file that may grow. All zeros is none. */
typedef struct
{
  guint64 offset_bytes;
  guint32 checksum; /* of the file's first bytes, and of those just before the place */
} TlSourceMark;

/* Of the next byte. A compressed file has none. */
TlSourceMark tl_source_mark (const TlSource *self);

/* Goes to the mark in a source of which nothing was skipped yet, unless the file has been written
 * anew. */
gboolean tl_source_resume (TlSource *self, TlSourceMark mark);

/* Measures the file and peeks at all of it. */
const guint8 *tl_source_peek_all (TlSource *self, gsize *size_bytes, GError **error);

/* Sets `line` to the next line, without its LF or CRLF or a byte-order mark, or to NULL at the end.
 * It may be changed in place and is valid until the next read. */
gboolean tl_source_read_line (TlSource *self, char **line, GError **error);

/* Whether the last line read had no line end, as in a file that was cut. */
gboolean tl_source_line_was_cut (const TlSource *self);

/* A compressed stream that is cut or corrupt ends early, like a cut file. This says so, if that has
 * happened, and is NULL otherwise. */
const char *tl_source_get_damage (const TlSource *self);

/* Warns of such damage, and marks the trace as incomplete. */
void tl_source_report_damage (const TlSource *self, TlBuilder *builder);

/* Fails if that is more than a file of this size may expand to. */
gboolean tl_source_check_expansion (const TlSource *self, guint64 expanded_bytes, GError **error);

/* Sets an error that names the file, and returns FALSE. */
gboolean tl_source_fail (const TlSource *self,
                         GError **error,
                         TlError code,
                         const char *format,
                         ...) G_GNUC_PRINTF (4, 5);

/* Puts "PATH: " in front of an error. */
void tl_prefix_error_with_path (GError **error, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSource, tl_source_free)
