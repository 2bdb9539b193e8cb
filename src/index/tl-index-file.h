#pragma once

#include "tl-index-cache.h"
#include "tl-sources.h"
#include "tl-spill.h"
#include "tl-trace.h"

/* An index is this header, the bulk data, the manifest and the catalogue, each at a multiple of 8
 * and in the byte order of the machine that wrote it. The manifest is a GVariant of the language of
 * the texts and the TlSources. */
typedef struct
{
  char magic[8];
  char build[48];                 /* of the program, and its byte order */
  char key[TL_INDEX_NAME_LENGTH]; /* of the trace's file names and the load options */
  guint64 manifest_offset;
  guint64 manifest_bytes;
  guint64 catalogue_offset;
  guint64 size_bytes;
  guint32 data_crc;
  guint32 tail_crc; /* of the manifest and the catalogue */
} TlIndexHeader;

/* An index that is open, mapped, and locked against eviction. Errors name the file. */
typedef struct _TlIndexFile TlIndexFile;

/* Checks all but the bulk data. Returns NULL without an error if there is no such file. */
TlIndexFile *tl_index_file_open (const char *path, const char *key, GError **error);
void tl_index_file_unref (TlIndexFile *self);

guint64 tl_index_file_get_stamp (const TlIndexFile *self);
TlSources *tl_index_file_dup_sources (const TlIndexFile *self, const char *base);

/* The trace keeps the file open. Unless that `is_trusted`, all of it is read and checked. */
TlTrace *tl_index_file_decode (TlIndexFile *self,
                               gboolean is_trusted,
                               TlProgress *progress,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlIndexFile, tl_index_file_unref)

/* An index in the making. It gets its name only when it is whole and on the disk. */
typedef struct
{
  TlSpill *lasting; /* for a TlScope */
  TlSpill *scratch;

  /*< private >*/
  char *path;
  char *draft_path;
} TlIndexDraft;

TlIndexDraft *tl_index_draft_new (const char *path, GError **error);

/* Removes the file unless it was committed. A trace that was read into it stays usable. */
void tl_index_draft_free (TlIndexDraft *self);

/* `trace` was read in a scope with the draft's spills. Gives the stamp of the finished file. */
gboolean tl_index_draft_commit (TlIndexDraft *self,
                                TlTrace *trace,
                                const char *key,
                                const TlSources *sources,
                                TlProgress *progress,
                                guint64 *stamp,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlIndexDraft, tl_index_draft_free)
