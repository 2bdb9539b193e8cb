#define _GNU_SOURCE /* memmem() */

#include "tl-fuzz.h"

#include "tl-binary.h"
#include "tl-builder.h"
#include "tl-export.h"
#include "tl-format.h"
#include "tl-formula.h"
#include "tl-index-file.h"
#include "tl-summary.h"
#include "tl-test-show.h"
#include "tl-trace-codec.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BEFORE_NAME "\n==> "
#define AFTER_NAME " <==\n"
#define MOST_FILES 16
#define MOST_EXPORTED_TRACKS 200 /* OTF2 has two files and two large buffers for each */
#define MOST_NAME_BYTES 100
#define ADDRESSES_END 0x1800

static char folder[PATH_MAX];

TlBinary *__real_tl_binary_open (const char *path);
TlBinary *__wrap_tl_binary_open (const char *path);

/* A trace names its binaries, but a result must not depend on the files of this machine. */
TlBinary *
__wrap_tl_binary_open (const char *path)
{
  return g_str_has_prefix (path, folder) && strstr (path, "..") == NULL
             ? __real_tl_binary_open (path)
             : NULL;
}

void
tl_fuzz_begin (void)
{
  g_autofree char *path = g_build_filename (g_get_user_cache_dir (), "traceloom", NULL);

  g_assert_cmpint (g_mkdir_with_parents (path, 0700), ==, 0);
  g_assert_nonnull (realpath (path, folder));
}

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return place->level > 0 ? remove (path) : 0;
}

static void
empty_folder (void)
{
  g_assert_cmpint (nftw (folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), ==, 0);
}

/* Returns the path. A name that cannot be had is no fault of the product. */
static char *
write_file (const char *name, const guint8 *bytes, gsize size_bytes)
{
  char *path = g_build_filename (folder, "run", name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);

  if (strstr (name, "..") == NULL && g_mkdir_with_parents (parent, 0700) == 0)
    g_file_set_contents_full (path, size_bytes > 0 ? (const char *) bytes : "", (gssize) size_bytes,
                              G_FILE_SET_CONTENTS_NONE, 0600, NULL);
  return path;
}

static const guint8 *
find_text (const guint8 *bytes, const guint8 *end, const char *text)
{
  const guint8 *found = memmem (bytes, (gsize) (end - bytes), text, strlen (text));

  return found != NULL ? found : end;
}

static void
write_bundle (const guint8 *bytes, const guint8 *end)
{
  /* The first name has no line break before it. */
  gsize lead_bytes = strlen (BEFORE_NAME) - 1;

  for (guint i = 0; i < MOST_FILES && (gsize) (end - bytes) > lead_bytes; i++)
    {
      const guint8 *name_end = find_text (bytes + lead_bytes, end, AFTER_NAME);
      const guint8 *data = name_end == end ? end : name_end + strlen (AFTER_NAME);
      g_autofree char *name = g_strndup ((const char *) bytes + lead_bytes,
                                         MIN (name_end - bytes - lead_bytes, MOST_NAME_BYTES));

      bytes = find_text (data, end, BEFORE_NAME);
      g_free (write_file (name, data, (gsize) (bytes - data)));
      lead_bytes = strlen (BEFORE_NAME);
    }
}

static void
check_error (const GError *error)
{
  g_assert_nonnull (error);
  g_assert_true (error->domain == TL_ERROR);
  g_assert_true (g_str_has_prefix (error->message, folder));
}

static void
drop_line (const char *line, gpointer unused)
{
  g_assert_nonnull (line);
}

static void
export_trace (TlTrace *trace, TlExportFormat format)
{
  g_autofree char *path = g_build_filename (folder, "exported", NULL);
  TlExportOptions options = { format, path, tl_trace_get_main_metric (trace), FALSE };
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) losses = tl_export (trace, &TL_FILTER_ALL, &options, NULL, NULL, &error);

  g_assert_true ((losses == NULL) != (error == NULL));
}

/* Dumping and exporting are slow, so only some inputs get them. */
static void
load (TlInput *input, guint variant)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlInput) narrowed =
      variant % 13 == 0 ? tl_input_new_for_nodes (input, "0", NULL) : NULL;
  g_autoptr (TlTrace) trace =
      variant % 11 == 0 ? tl_trace_dump (input, drop_line, NULL, NULL, &error)
                        : tl_trace_load (narrowed != NULL ? narrowed : input, NULL, NULL, &error);
  gsize n_warnings;

  if (trace == NULL)
    {
      check_error (error);
      return;
    }

  tl_trace_get_warnings (trace, &n_warnings);
  g_assert_true (tl_trace_is_complete (trace) || n_warnings > 0);
  tl_test_show (trace, variant);
  if (variant % 37 < TL_N_EXPORT_FORMATS && tl_trace_get_n_tracks (trace) <= MOST_EXPORTED_TRACKS)
    export_trace (trace, (TlExportFormat) (variant % 37));
}

static void
open_path (const char *format, const char *path, guint variant)
{
  g_autoptr (TlFound) found = tl_locate ((const char *const[]){ path, NULL }, NULL);

  for (guint i = 0; i < found->errors->len; i++)
    check_error (found->errors->pdata[i]);
  for (guint i = 0; i < found->inputs->len; i++)
    if (format == NULL || g_str_equal (format, ((TlInput *) found->inputs->pdata[i])->format->id))
      load (found->inputs->pdata[i], variant);
}

static guint
choose_variant (const guint8 *bytes, gsize size_bytes)
{
  g_autoptr (GBytes) all = g_bytes_new_static (bytes, size_bytes);

  return g_bytes_hash (all);
}

static void
run_bundle (const char *format, const guint8 *bytes, gsize size_bytes)
{
  g_autofree char *path = g_build_filename (folder, "run", NULL);

  write_bundle (bytes, bytes + size_bytes);
  open_path (format, path, choose_variant (bytes, size_bytes));
  empty_folder ();
}

/* One file, whose name says nothing. */
static void
run_file (const char *format, const guint8 *bytes, gsize size_bytes)
{
  g_autofree char *path = write_file ("file", bytes, size_bytes);

  open_path (format, path, choose_variant (bytes, size_bytes));
  empty_folder ();
}

static void
run_binary (const char *format, const guint8 *bytes, gsize size_bytes)
{
  g_autofree char *path = write_file ("binary", bytes, size_bytes);
  TlBinary *binary = tl_binary_open (path);

  for (guint64 address = 0; binary != NULL && address < ADDRESSES_END; address += 7)
    g_free (tl_binary_look_up (binary, address));
  g_clear_pointer (&binary, tl_binary_free);
  empty_folder ();
}

/* Checksums would stop nearly every input, so this starts behind them. */
static void
run_index (const char *format, const guint8 *bytes, gsize size_bytes)
{
  g_autoptr (GBytes) file = g_bytes_new (bytes, size_bytes);
  const TlIndexHeader *header = size_bytes >= sizeof *header ? g_bytes_get_data (file, NULL) : NULL;
  g_autoptr (TlTrace) trace =
      header != NULL ? tl_trace_decode (file, header->catalogue_offset, FALSE) : NULL;

  if (trace != NULL)
    tl_test_show (trace, choose_variant (bytes, size_bytes));
}

/* The formula is also given to a trace, as a file would, along with one that uses it in turn. */
static void
run_formula (const char *format, const guint8 *bytes, gsize size_bytes)
{
  static const TlCost costs[] = { { 2, 5 }, { 0, -1e308 }, { NAN, 0.5 } };
  g_autofree char *text = g_strndup (size_bytes > 0 ? (const char *) bytes : "", size_bytes);
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  guint32 track = tl_builder_add_track (builder, TL_NONE, TL_TRACK_PROCESS, 0, "p");
  TlMetric own = { .name = "own", .source = TL_METRIC_DERIVED, .formula = text };
  TlMetric twice = { .name = "twice own", .source = TL_METRIC_DERIVED, .formula = "2 * own" };
  g_autoptr (TlTrace) trace = NULL;
  g_autoptr (TlFormula) formula = NULL;
  g_autoptr (TlSummary) summary = NULL;
  g_autoptr (GError) error = NULL;

  tl_values_append (tl_builder_add_values (builder, track,
                                           &(TlMetric){ .name = "a", .source = TL_METRIC_STORED }),
                    TL_ROOT, 2, 0);
  tl_builder_add_metric (builder, &own);
  tl_builder_add_metric (builder, &twice);
  trace = tl_builder_finish (builder, NULL);
  summary = tl_summary_new (trace, &TL_FILTER_ALL, NULL);
  g_assert_nonnull (summary);

  formula = tl_formula_new (text, trace, &error);
  if (formula == NULL)
    g_assert_cmpuint (error->code, <=, strlen (text));
  else
    g_assert_false (isinf (tl_formula_evaluate (formula, costs, size_bytes % 2 == 0)));
}

const TlFuzzTarget tl_fuzz_targets[] = {
  { "tau", run_bundle, "tau" },
  { "tau-profile", run_bundle, "tau" },
  { "memtrace", run_bundle, "memtrace" },
  { "legion", run_bundle, "legion" },
  { "rlog", run_bundle, "rlog" },
  { "hpc-raw", run_bundle, "hpctoolkit" },
  { "hpc-structure", run_bundle, "hpctoolkit" },
  { "hpc-classic", run_bundle, "hpctoolkit" },
  { "hpc-database", run_bundle, "hpctoolkit" },
  { "vtf3", run_bundle, "vtf3" },
  { "otf2", run_bundle, "otf2" },
  { "chrome-json", run_bundle, "chrome-json" },
  { "archive", run_file, NULL },
  { "binary", run_binary, NULL },
  { "index", run_index, NULL },
  { "formula", run_formula, NULL },
  { NULL, NULL, NULL },
};
