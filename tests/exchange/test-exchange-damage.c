/* Cut and corrupted files of the formats that are traded give an error that names them, or a trace
 * that can be exported in turn. */

#include "tl-test-exchange.h"

#include <glib/gstdio.h>

typedef struct
{
  const char *source;
  const char *victim;
  gboolean is_fragile; /* little can be read after a fault */
} Case;

static const Case cases[] = {
  { "tests/data/ring.pv", "run" },
  { "tests/data/phases.json", "run" },
  { "tests/data/otf2-threads", "run/traces.otf2", .is_fragile = TRUE },
  { "tests/data/otf2-threads", "run/traces.def", .is_fragile = TRUE },
  { "tests/data/otf2-threads", "run/traces/4.def" },
  { "tests/data/otf2-threads", "run/traces/4.evt" },
  { "tests/data/dialects/otf2-openmp", "run/eztrace_log/1.evt" },
  { "tests/data/otf2-malloc", "run/eztrace_log/0.evt" },
};

static GByteArray *
prepare (const Case *test)
{
  if (strstr (test->source, "otf2") != NULL && tl_test_skips_format (TL_EXPORT_OTF2))
    return NULL;

  tl_test_copy (test->source, "run");
  return g_bytes_unref_to_array (tl_test_read (tl_test_path (test->victim)));
}

/* Returns the number of spans, or -1 if it was refused. */
static double
try_bytes (const Case *test, const guint8 *bytes, gsize size_bytes, gboolean *is_complete)
{
  static const TlExportFormat formats[] = { TL_EXPORT_CHROME_JSON, TL_EXPORT_VTF3,
                                            TL_EXPORT_FOLDED };
  static guint n_tries;
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTrace) trace =
      tl_test_try_load (tl_test_write (test->victim, bytes, size_bytes), &error);
  g_autoptr (TlSummary) summary = trace != NULL ? tl_test_summarize (trace, NULL) : NULL;

  *is_complete = trace != NULL && tl_trace_is_complete (trace);
  if (trace == NULL)
    {
      g_assert_true (error->domain == TL_ERROR && error->message[0] == '/');
      return -1;
    }

  g_assert_true (*is_complete || tl_test_count_warnings (trace, "") > 0);
  g_array_unref (tl_test_export (trace, NULL, formats[n_tries++ % G_N_ELEMENTS (formats)],
                                 tl_test_path ("out")));
  g_assert_cmpint (g_remove (tl_test_path ("out")), ==, 0);
  return summary->n_spans;
}

/* More of a file never gives fewer spans, and one with some but not all is known to be cut. */
static void
test_cut (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GByteArray) bytes = prepare (test);
  gboolean is_complete;
  double whole, previous = -1;

  if (bytes == NULL)
    return;

  whole = try_bytes (test, bytes->data, bytes->len, &is_complete);
  g_assert_true (whole > 0 && is_complete);
  for (guint length = 0; length < bytes->len; length += 1 + bytes->len / 127)
    {
      double n_spans = try_bytes (test, bytes->data, length, &is_complete);

      g_assert_cmpfloat (n_spans, >=, previous);
      g_assert_cmpfloat (n_spans, <=, whole);
      g_assert_false (is_complete && n_spans > 0 && n_spans < whole);
      previous = n_spans;
    }
}

static void
test_corrupt (gconstpointer data)
{
  static const guint8 telling[] = { 0,    1,   2,   4,   5,   6,   8,   0x7F,
                                    0xFF, '"', '{', '}', '-', '9', 'e', '\n' };
  const Case *test = data;
  g_autoptr (GByteArray) bytes = prepare (test);
  guint n_rounds = g_test_thorough () ? 4000 : 120, n_shown = 0;

  if (bytes == NULL)
    return;

  for (guint32 seed = 0; seed < n_rounds; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autofree guint8 *damaged = g_memdup2 (bytes->data, bytes->len);
      gboolean is_complete;

      for (guint i = 0; i <= seed % 3 * MIN (bytes->len / 300 + 1, 100); i++)
        {
          guint32 choice = g_rand_int (random);

          damaged[g_rand_int (random) % bytes->len] =
              (guint8) (seed % 2 == 0 ? choice : telling[choice % sizeof telling]);
        }
      n_shown += try_bytes (test, damaged, bytes->len, &is_complete) >= 0;
    }

  g_assert_cmpuint (n_shown, >, n_rounds / (test->is_fragile ? 10 : 2));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path =
          g_strdup_printf ("/exchange-damage/%u-%s/%s", i / 2,
                           strrchr (cases[i / 2].source, '/') + 1, i % 2 == 0 ? "cut" : "corrupt");

      g_test_add_data_func (path, &cases[i / 2], i % 2 == 0 ? test_cut : test_corrupt);
    }

  return g_test_run ();
}
