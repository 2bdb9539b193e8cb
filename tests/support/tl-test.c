#include "tl-test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *scratch;

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return remove (path);
}

static void
remove_scratch (gpointer unused)
{
  g_assert_cmpint (nftw (scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS), ==, 0);
  g_clear_pointer (&scratch, g_free);
}

static const char *
get_scratch (void)
{
  if (scratch == NULL)
    {
      scratch = g_dir_make_tmp ("traceloom-test-XXXXXX", NULL);
      g_test_queue_destroy (remove_scratch, NULL);
    }

  return scratch;
}

const char *
tl_test_source (const char *path)
{
  return g_test_get_filename (G_TEST_DIST, path, NULL);
}

const char *
tl_test_path (const char *name)
{
  char *path = g_build_filename (get_scratch (), name, NULL);
  g_autofree char *folder = *name != '\0' ? g_path_get_dirname (path) : g_strdup (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_test_queue_free (path);
  return path;
}

const char *
tl_test_write (const char *name, gconstpointer data, gsize size_bytes)
{
  const char *path = tl_test_path (name);

  /* Replacing a file would wait for the disk. */
  remove (path);
  g_assert_true (g_file_set_contents_full (path, size_bytes > 0 ? data : "", (gssize) size_bytes,
                                           G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
  return path;
}

const char *
tl_test_write_text (const char *name, const char *text)
{
  return tl_test_write (name, text, strlen (text));
}

const char *
tl_test_write_gzip (const char *name, gconstpointer data, gsize size_bytes)
{
  g_autoptr (GBytes) packed = tl_test_gzip (data, size_bytes);

  return tl_test_write (name, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));
}

GBytes *
tl_test_read (const char *path)
{
  char *contents;
  gsize size_bytes;

  g_assert_true (g_file_get_contents (path, &contents, &size_bytes, NULL));
  return g_bytes_new_take (contents, size_bytes);
}

GBytes *
tl_test_gzip (gconstpointer data, gsize size_bytes)
{
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  g_autoptr (GOutputStream) stream =
      g_converter_output_stream_new (memory, G_CONVERTER (compressor));

  g_assert_true (g_output_stream_write_all (stream, data, size_bytes, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

void
tl_test_put (GByteArray *bytes, guint64 value, guint size_bytes, gboolean big_endian)
{
  guint8 encoded[8];

  for (guint i = 0; i < size_bytes; i++)
    encoded[big_endian ? size_bytes - 1 - i : i] = (guint8) (value >> (8 * i));
  g_byte_array_append (bytes, encoded, size_bytes);
}

TlTrace *
tl_test_try_load (const char *path, GError **error)
{
  g_autoptr (TlFound) found = tl_locate ((const char *const[]){ path, NULL }, NULL);

  if (found->errors->len > 0)
    {
      g_propagate_error (error, g_error_copy (g_ptr_array_index (found->errors, 0)));
      return NULL;
    }

  g_assert_cmpuint (found->inputs->len, ==, 1);
  return tl_trace_load (g_ptr_array_index (found->inputs, 0), NULL, NULL, error);
}

TlTrace *
tl_test_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  TlTrace *trace = tl_test_try_load (path, &error);

  g_assert_no_error (error);
  return trace;
}

void
tl_test_assert_refused (const char *path, TlError code, const char *part)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tl_test_try_load (path, &error));
  g_assert_error (error, TL_ERROR, (int) code);
  g_assert_cmpint (error->message[0], ==, '/');
  if (strstr (error->message, part) == NULL)
    g_assert_cmpstr (error->message, ==, part);
}

guint64
tl_test_count_warnings (TlTrace *trace, const char *part)
{
  gsize n_warnings;
  const TlWarning *warnings = tl_trace_get_warnings (trace, &n_warnings);
  guint64 count = 0;

  for (gsize i = 0; i < n_warnings; i++)
    {
      g_autofree char *text = tl_warning_to_string (&warnings[i]);

      count += strstr (text, part) != NULL ? warnings[i].count : 0;
    }

  return count;
}

TlSummary *
tl_test_summarize (TlTrace *trace, const TlFilter *filter)
{
  TlSummary *summary = tl_summary_new (trace, filter != NULL ? filter : &TL_FILTER_ALL, NULL);

  g_assert_nonnull (summary);
  return summary;
}

void
tl_test_assert_span (const TlSummary *summary,
                     const char *name,
                     double count,
                     double total_ns,
                     double self_ns)
{
  TlSpanSummary found = { 0 };

  for (guint i = 0; i < summary->spans->len; i++)
    if (g_str_equal (g_array_index (summary->spans, TlSpanSummary, i).function->name, name))
      found = g_array_index (summary->spans, TlSpanSummary, i);

  g_assert_cmpfloat (found.count, ==, count);
  g_assert_cmpfloat (found.total_ns, ==, total_ns);
  g_assert_cmpfloat (found.self_ns, ==, self_ns);
}

void
tl_test_assert_counter (const TlSummary *summary,
                        const char *name,
                        double count,
                        double min,
                        double max)
{
  TlCounterSummary found = { 0 };

  for (guint i = 0; i < summary->counters->len; i++)
    if (g_str_equal (g_array_index (summary->counters, TlCounterSummary, i).name, name))
      found = g_array_index (summary->counters, TlCounterSummary, i);

  g_assert_cmpfloat (found.count, ==, count);
  g_assert_cmpfloat (found.min, ==, min);
  g_assert_cmpfloat (found.max, ==, max);
}

static guint32
find_child (const TlCallPaths *paths, guint32 parent, const char *label)
{
  for (guint32 path = parent + 1; path < paths->paths[parent].end; path = paths->paths[path].end)
    if (g_str_equal (
            tl_trace_get_function (paths->trace, tl_call_paths_get_frame (paths, path)->function)
                ->label,
            label))
      return path;
  return TL_NONE;
}

TlCost
tl_test_get_cost (TlTrace *trace, const TlFilter *filter, const char *metric, const char *path)
{
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlTotals) totals =
      tl_totals_new (paths, filter != NULL ? filter : &TL_FILTER_ALL, NULL, NULL);
  g_auto (GStrv) labels = g_strsplit (path, "/", -1);
  guint32 node = TL_ROOT;
  guint id = 0;

  while (id < totals->n_metrics && !g_str_equal (tl_trace_get_metric (trace, id)->name, metric))
    id++;
  g_assert_cmpuint (id, <, totals->n_metrics);

  for (guint i = 0; labels[i] != NULL && node != TL_NONE; i++)
    node = find_child (paths, node, labels[i]);
  return node != TL_NONE ? tl_totals_get (totals, id, node) : (TlCost){ 0, 0 };
}

const char *
tl_test_get_property (TlTrace *trace, const char *key)
{
  gsize n_properties;
  const TlProperty *properties = tl_trace_get_properties (trace, &n_properties);

  for (gsize i = 0; i < n_properties; i++)
    if (g_str_equal (properties[i].key, key))
      return properties[i].value;
  return NULL;
}

static char *home;

static void
remove_home (void)
{
  nftw (home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void
tl_test_isolate (void)
{
  if (home == NULL)
    {
      home = g_dir_make_tmp ("traceloom-home-XXXXXX", NULL);
      g_setenv ("XDG_CACHE_HOME", home, TRUE);
      g_setenv ("XDG_CONFIG_HOME", home, TRUE);
      atexit (remove_home);
    }

  remove_home ();
  g_assert_cmpint (g_mkdir_with_parents (home, 0700), ==, 0);
}
