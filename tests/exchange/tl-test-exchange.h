#pragma once

#include "tl-export.h"
#include "tl-test.h"

/* Skips the case and returns TRUE if the format needs a library that this build lacks. */
gboolean tl_test_skips_format (TlExportFormat format);

/* Adds a case for each format before `end`, which it gets with GPOINTER_TO_UINT(). */
void tl_test_add_for_formats (const char *path, TlExportFormat end, GTestDataFunc test);

/* Asserts that it works, and returns the losses. NULL for `filter` means everything. */
GArray *tl_test_export (TlTrace *trace,
                        const TlFilter *filter,
                        TlExportFormat format,
                        const char *path);

/* The count of the losses that have `part` in their text. */
guint64 tl_test_count_losses (const GArray *losses, const char *part);

/* Of a file that need not end in a NUL; valid for the case. */
const char *tl_test_read_text (const char *path);

/* Copies a file or folder of the source tree to the scratch folder, and returns the new path. */
const char *tl_test_copy (const char *source, const char *name);

/* The names in a folder, sorted and separated by spaces; valid for the case. */
const char *tl_test_list (const char *folder);

/* Asserts that `part` is in `text`. */
void tl_test_assert_has (const char *text, const char *part);
