#pragma once

#include "tl-loader.h"
#include "tl-summary.h"
#include "tl-tree-rows.h"

/* A path in the source tree, such as "tests/data/tiny.ctf"; valid for the current case. */
const char *tl_test_source (const char *path);

/* A path in the case's scratch folder, whose parents exist; "" is the folder. Valid for the case.
 */
const char *tl_test_path (const char *name);

/* Gives the program and its children an empty cache and configuration. Call it before GLib is asked
 * for those folders, and again to empty them. GLib's own isolation leaks its paths. */
void tl_test_isolate (void);

/* These write a scratch file and return its path. */
const char *tl_test_write (const char *name, gconstpointer data, gsize size_bytes);
const char *tl_test_write_text (const char *name, const char *text);
const char *tl_test_write_gzip (const char *name, gconstpointer data, gsize size_bytes);

GBytes *tl_test_read (const char *path);
GBytes *tl_test_gzip (gconstpointer data, gsize size_bytes);

/* Appends the low `size_bytes` of a number. */
void tl_test_put (GByteArray *bytes, guint64 value, guint size_bytes, gboolean big_endian);

TlTrace *tl_test_try_load (const char *path, GError **error);
TlTrace *tl_test_load (const char *path);

/* Asserts that loading fails, with a message that has `part` in it. */
void tl_test_assert_refused (const char *path, TlError code, const char *part);

/* How often the trace warns with a text that has `part` in it. */
guint64 tl_test_count_warnings (TlTrace *trace, const char *part);

/* NULL for `filter` means everything. */
TlSummary *tl_test_summarize (TlTrace *trace, const TlFilter *filter);
void tl_test_assert_span (const TlSummary *summary,
                          const char *name,
                          double count,
                          double total_ns,
                          double self_ns);
void tl_test_assert_counter (const TlSummary *summary,
                             const char *name,
                             double count,
                             double min,
                             double max);

/* The cost of one top-down path, given by labels as in "main/solve"; zeros if it has no row. */
TlCost tl_test_get_cost (TlTrace *trace,
                         const TlFilter *filter,
                         const char *metric,
                         const char *path);

/* The value of the first property with that key, or NULL. */
const char *tl_test_get_property (TlTrace *trace, const char *key);
