#pragma once

#include "tl-format.h"

/* libotf2 trusts its input. It takes what is in its buffer past the end of a cut file for records,
 * allocates and loops by counts from the file, and reads on beyond a chunk. So each file is walked
 * here first, for its framing and counts alone, and the library is asked for no more records than
 * are sound. */

typedef struct
{
  guint64 event_chunk_bytes;
  guint64 definition_chunk_bytes;
} TlOtf2Anchor;

typedef enum
{
  TL_OTF2_GLOBAL_FILE,
  TL_OTF2_LOCAL_FILE,
  TL_OTF2_EVENT_FILE,
} TlOtf2FileKind;

typedef struct
{
  gboolean exists; /* as a regular file that can be read */
  guint64 size_bytes;
  guint64 n_records;          /* before the first fault */
  guint64 fault_offset_bytes; /* TL_NO_OFFSET if the file is whole */
} TlOtf2Soundness;

gboolean tl_otf2_check_anchor (const char *path, TlOtf2Anchor *anchor, GError **error);

/* Cancelling, and running out of memory, count as faults. */
TlOtf2Soundness tl_otf2_check_file (const char *path,
                                    TlOtf2FileKind kind,
                                    const TlOtf2Anchor *anchor,
                                    GCancellable *cancellable);
