#pragma once

#include "tl-test.h"

/* Writers for HPCToolkit's binary files, and questions for the trees that come of them. */

typedef struct
{
  const char *version;
  gboolean has_tail;
  guint type_bytes;
  gboolean has_old_flags;
  gboolean is_logical;
} TlTestDialect;

extern const TlTestDialect tl_test_version_2, tl_test_data_centric, tl_test_version_4;

typedef struct
{
  const char *name;
  guint64 period;
  gboolean is_real;
  const char *formula;
  guint show;
} TlTestMetric;

#define TL_TEST_MOST_METRICS 4

/* Node 1 is the root, and is written without being listed. */
typedef struct
{
  guint32 id;
  guint32 parent;
  guint16 module;
  guint64 address;
  double values[TL_TEST_MOST_METRICS];
  guint32 type;
} TlTestNode;

typedef struct
{
  const TlTestMetric *metrics; /* ends with a NULL name */
  const char *const *modules;  /* from id 1; ends with NULL */
  const TlTestNode *nodes;     /* ends with id 0 */
} TlTestEpoch;

typedef struct
{
  guint64 time;
  guint32 node;
} TlTestSample;

GByteArray *tl_test_make_hpcrun (const TlTestDialect *dialect,
                                 const TlTestEpoch *epochs,
                                 guint n_epochs);

/* Negative `flags` give version 01.00, which has none. */
GByteArray *tl_test_make_hpctrace (int flags, const TlTestSample *samples, guint n_samples);
GByteArray *tl_test_make_metric_db (const double *values, guint n_rows, guint n_columns);

/* Takes the members. `numbers` has a rank and a thread for each. */
GByteArray *tl_test_merge (GByteArray **members, const guint32 *numbers, guint n_members);

/* Takes the bytes, and returns the scratch file's path. */
const char *tl_test_write_array (const char *name, GByteArray *bytes);

/* The whole tree, a row on each line, as in "..relax (called at line 7) 30/20": a dot for each
 * level, and the inclusive and exclusive value. Rows that are 0 are left out. */
char *tl_test_print_tree (TlTrace *trace,
                          const TlFilter *filter,
                          const char *metric,
                          TlTreeDirection direction);

/* Asserts that these lines follow each other in the top-down tree. */
void tl_test_assert_rows (TlTrace *trace,
                          const TlFilter *filter,
                          const char *metric,
                          const char *rows);

/* NaN if the summary lacks the metric. A NULL function gives the total. */
double tl_test_get_value (TlTrace *trace,
                          const TlFilter *filter,
                          const char *metric,
                          const char *function);

guint tl_test_find_metric (TlTrace *trace, const char *name);

/* The lines of a dump. */
char *tl_test_dump (const char *path);
