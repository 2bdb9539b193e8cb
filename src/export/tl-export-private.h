#pragma once

#include "tl-export.h"

#include <zlib.h>

/* One export under way. */
typedef struct
{
  TlTrace *trace;
  const TlFilter *filter;
  const TlExportOptions *options;
  TlProgress *progress;
  GCancellable *cancellable;
  GArray *losses;
  gzFile file;
  GString *text; /* not yet written to `file` */
  guint64 n_steps;
  GError *error;
} TlExporter;

/* Call it after each record. It passes on text and progress now and then, and says whether to go
 * on. */
gboolean tl_exporter_step (TlExporter *self);

/* Unless `count` is 0, tells the user that so many of something were left out or changed. */
void tl_exporter_lose (TlExporter *self, guint64 count, const char *what);

void tl_write_chrome_json (TlExporter *exporter);
void tl_write_vtf3 (TlExporter *exporter);
void tl_write_folded (TlExporter *exporter);

/* Makes traces.otf2 and its companions in a folder that exists. */
void tl_write_otf2 (TlExporter *exporter, const char *folder);
