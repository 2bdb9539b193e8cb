#include "tl-source.h"
#include "tl-test.h"

#include <sys/stat.h>
#include <unistd.h>

static GByteArray *
make_data (guint size_bytes)
{
  GByteArray *data = g_byte_array_new ();

  for (guint64 i = 0; data->len < size_bytes; i++)
    tl_test_put (data, i * i, 4, FALSE);
  return data;
}

/* Reads in odd steps, and counts the warnings about the stream. */
static GByteArray *
read_all (const char *path, guint *n_warnings)
{
  g_autoptr (TlSource) source = tl_source_open (path, NULL, NULL, NULL);
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlTrace) trace = NULL;
  GByteArray *data = g_byte_array_new ();

  for (gsize wanted = 1, available = 1; available > 0; wanted = wanted * 7 % 100003)
    {
      const guint8 *bytes = tl_source_peek (source, wanted, &available, NULL);

      g_assert_nonnull (bytes);
      g_byte_array_append (data, bytes, (guint) MIN (wanted, available));
      tl_source_skip (source, MIN (wanted, available));
      g_assert_cmpuint (tl_source_get_offset (source), ==, data->len);
    }

  tl_source_report_damage (source, builder);
  trace = tl_builder_finish (builder, NULL);
  *n_warnings = (guint) tl_test_count_warnings (trace, "gzip");
  g_assert_cmpint (tl_trace_is_complete (trace), ==, *n_warnings == 0);
  return data;
}

static void
assert_reads (const GByteArray *file,
              const GByteArray *data,
              guint least_bytes,
              guint expected_warnings)
{
  guint n_warnings;
  g_autoptr (GByteArray) read =
      read_all (tl_test_write ("file", file->data, file->len), &n_warnings);

  g_assert_cmpuint (read->len, >=, least_bytes);
  g_assert_cmpmem (read->data, read->len, data->data, MIN (read->len, data->len));
  g_assert_cmpuint (n_warnings, ==, expected_warnings);
}

static void
test_gzip (void)
{
  g_autoptr (GByteArray) data = make_data (600000);
  g_autoptr (GByteArray) packed = g_bytes_unref_to_array (tl_test_gzip (data->data, 200000));
  g_autoptr (GBytes) second_member = tl_test_gzip (data->data + 200000, 400000);
  guint whole_length;

  assert_reads (data, data, data->len, 0);

  g_byte_array_append (packed, g_bytes_get_data (second_member, NULL),
                       (guint) g_bytes_get_size (second_member));
  whole_length = packed->len;
  assert_reads (packed, data, data->len, 0);
  tl_test_put (packed, 0, 8, FALSE);
  assert_reads (packed, data, data->len, 0);

  packed->data[whole_length - 6] ^= 1;
  assert_reads (packed, data, data->len, 1);
  g_byte_array_set_size (packed, whole_length - 8);
  assert_reads (packed, data, data->len, 1);
  g_byte_array_set_size (packed, whole_length / 2);
  assert_reads (packed, data, 200000, 1);
}

static void
test_lines (void)
{
  g_autofree char *long_line = g_strnfill (300000, 'x');
  g_autofree char *text = g_strconcat ("\xEF\xBB\xBF"
                                       "one\r\n\n",
                                       long_line, "\nlast", NULL);
  g_autoptr (TlSource) source =
      tl_source_open (tl_test_write_text ("file", text), NULL, NULL, NULL);
  const char *const expected[] = { "one", "", long_line, "last", NULL };

  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      char *line;

      g_assert_true (tl_source_read_line (source, &line, NULL));
      g_assert_cmpstr (line, ==, expected[i]);
      g_assert_cmpint (tl_source_line_was_cut (source), ==, i >= 3);
    }
}

static void
test_endless_line (void)
{
  g_autofree char *text = g_strnfill (2 * TL_LONGEST_LINE_BYTES, 'x');
  g_autoptr (TlSource) source = tl_source_open (
      tl_test_write_gzip ("file", text, 2 * TL_LONGEST_LINE_BYTES), NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;
  char *line;

  g_assert_false (tl_source_read_line (source, &line, &error));
  g_assert_error (error, TL_ERROR, TL_ERROR_LIMIT);
}

static void
test_shrinking_file (void)
{
  g_autoptr (GByteArray) data = make_data (600000);
  const char *path = tl_test_write ("file", data->data, data->len);
  g_autoptr (TlSource) source = tl_source_open (path, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;
  gsize available;

  g_assert_cmpint (truncate (path, 10), ==, 0);
  g_assert_null (tl_source_peek (source, 100, &available, &error));
  g_assert_error (error, TL_ERROR, TL_ERROR_UNREADABLE);
}

static void
test_named_pipe (void)
{
  g_assert_cmpint (mkfifo (tl_test_path ("trace.ctf"), 0600), ==, 0);
  tl_test_assert_refused (tl_test_path ("trace.ctf"), TL_ERROR_UNREADABLE, "not a regular file");
  tl_test_assert_refused (tl_test_path (""), TL_ERROR_NOT_A_TRACE, "holds no trace");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/source/gzip", test_gzip);
  g_test_add_func ("/source/lines", test_lines);
  g_test_add_func ("/source/endless-line", test_endless_line);
  g_test_add_func ("/source/shrinking-file", test_shrinking_file);
  g_test_add_func ("/source/named-pipe", test_named_pipe);
  return g_test_run ();
}
