#pragma once

#include "tl-trace.h"

/* A checksum of a trace's names, events and summaries. It leaves out warnings and properties, which
 * name files. */
guint32 tl_test_fingerprint (TlTrace *trace);

/* The paths of all files at or below a path, in order. */
GPtrArray *tl_test_list_files (const char *path);
