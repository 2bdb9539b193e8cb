#pragma once

#include "tl-export.h"
#include "tl-query.h"

/* An export as a request to a TlQuery, whose result is a GArray of TlLoss. */
typedef struct
{
  TlExportOptions options;
  gboolean is_of_selection;
  char *path;
  char *trace_path;
  TlProgress *progress;
  GApplication *application; /* held, so that a cancelled job removes its draft; or NULL */
} TlExportJob;

/* `trace_path` and `application` may be NULL. */
TlExportJob *tl_export_job_new (const char *path,
                                const char *trace_path,
                                GApplication *application);
void tl_export_job_free (gpointer self);

/* For TlQueryKind. */
gpointer tl_export_job_run (TlTrace *trace,
                            const TlFilter *filter,
                            gconstpointer self,
                            GCancellable *cancellable,
                            GError **error);

/* A name for the output, in UTF-8, that is not the trace's own. `trace_path` may be NULL. */
char *tl_export_suggest_name (const char *trace_path, TlExportFormat format, gboolean compresses);

/* The path of `name` in a folder, with a number added if that is taken. */
char *tl_export_find_free_path (const char *folder, const char *name);
