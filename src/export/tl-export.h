#pragma once

#include "tl-filter.h"
#include "tl-input.h"
#include "tl-progress.h"

#include <gio/gio.h>

typedef enum
{
  TL_EXPORT_CHROME_JSON,
  TL_EXPORT_OTF2,
  TL_EXPORT_VTF3,
  TL_EXPORT_FOLDED,
  TL_N_EXPORT_FORMATS
} TlExportFormat;

typedef struct
{
  TlExportFormat format;
  const char *path; /* a folder for OTF2; a file whose name ends in .gz is compressed */
  guint metric;     /* of folded stacks */
  gboolean omits_messages;
} TlExportOptions;

/* So many of something were left out or changed. */
typedef struct
{
  const char *what; /* translated, and static */
  guint64 count;
} TlLoss;

/* As in "chrome-json". Returns FALSE if there is no such format. */
gboolean tl_export_parse_format (const char *name, TlExportFormat *format);

/* Fails if writing to `path` would replace a file of `source`, which may be NULL. */
gboolean tl_export_check_path (const char *path, const TlInput *source, GError **error);

/**
 * tl_export:
 * @progress: (nullable): updated as it goes
 *
 * Writes what a filter lets through. The output appears whole or not at all: after a failure or
 * cancelling, what was at the path is as it was.
 *
 * Returns: (transfer full): a TlLoss for each kind of data that the format could not carry, or
 *   %NULL on error
 */
GArray *tl_export (TlTrace *trace,
                   const TlFilter *filter,
                   const TlExportOptions *options,
                   TlProgress *progress,
                   GCancellable *cancellable,
                   GError **error);
