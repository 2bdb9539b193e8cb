/* A trace that is read again as it grows is what a fresh load gives, at the cost of the new bytes.
 */

#include "../exchange/tl-test-exchange.h"
#include "tl-test-fingerprint.h"
#include "tl-test-tau.h"

#include <fcntl.h>
#include <unistd.h>

#define N_STEPS 12

static TlTrace *
load_again (const char *path, TlTail *tail)
{
  g_autoptr (TlFound) found = tl_locate ((const char *[]){ path, NULL }, NULL);

  return found->inputs->len > 0 ? tl_trace_load_again (found->inputs->pdata[0], tail, NULL, NULL)
                                : NULL;
}

static TlTrace *
check_against_fresh (const char *path, TlTail *tail)
{
  g_autoptr (TlTrace) fresh = tl_test_try_load (path, NULL);
  TlTrace *trace = load_again (path, tail);

  g_assert_cmpint (trace == NULL, ==, fresh == NULL);
  if (trace == NULL)
    return NULL;

  g_assert_cmpuint (tl_test_fingerprint (trace), ==, tl_test_fingerprint (fresh));
  g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, tl_test_count_warnings (fresh, ""));
  g_assert_cmpint (tl_trace_is_complete (trace), ==, tl_trace_is_complete (fresh));
  return trace;
}

/* Definitions grow too, so some records come before theirs. */
static void
grow (const char *path)
{
  g_autoptr (GPtrArray) files = tl_test_list_files (path);
  g_autoptr (GPtrArray) contents = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TlTail *tail = tl_tail_new ();
  TlTrace *snapshots[N_STEPS];
  guint32 sums[N_STEPS];

  for (guint i = 0; i < files->len; i++)
    g_ptr_array_add (contents, tl_test_read (files->pdata[i]));

  for (guint step = 0; step < N_STEPS; step++)
    {
      for (guint i = 0; i < files->len; i++)
        {
          double share = (step + 1 + g_rand_double (random)) / N_STEPS
                         * (g_str_has_suffix (files->pdata[i], ".edf") ? 3 : 1);

          g_file_set_contents (
              files->pdata[i], g_bytes_get_data (contents->pdata[i], NULL),
              (gssize) (MIN (share, 1) * (double) g_bytes_get_size (contents->pdata[i])), NULL);
        }
      snapshots[step] = check_against_fresh (path, tail);
      sums[step] = snapshots[step] != NULL ? tl_test_fingerprint (snapshots[step]) : 0;
    }

  tl_tail_free (tail);
  g_assert_true (tl_trace_is_complete (snapshots[N_STEPS - 1]));
  for (guint step = 0; step < N_STEPS; step++)
    {
      g_assert_cmpuint (snapshots[step] != NULL ? tl_test_fingerprint (snapshots[step]) : 0, ==,
                        sums[step]);
      g_clear_object (&snapshots[step]);
    }
}

static void
test_grow (gconstpointer source)
{
  grow (tl_test_copy (source, "run"));
}

static const char *
write_calls (guint n_spans, guint64 start_us, const char *definitions)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);

  tl_test_tau_put (&tau, start_us, TAU_MAIN, 1);
  for (guint64 i = 0; i < n_spans; i++)
    {
      tl_test_tau_span (&tau, start_us + 10 * i, start_us + 10 * i + i % 7, TAU_WORK);
      tl_test_tau_message (&tau, start_us + 10 * i + 8, i % 2 == 0 ? TAU_SEND : TAU_RECEIVE, 0, 1,
                           64);
    }
  tl_test_tau_put (&tau, start_us + 10 * (guint64) n_spans, TAU_MAIN, -1);
  tl_test_tau_put (&tau, start_us + 10 * (guint64) n_spans, TAU_CLOSE, 0);
  return tl_test_tau_write (&tau, definitions);
}

static void
test_many_chunks (void)
{
  write_calls (40000, 0, "");
  grow (tl_test_path (""));
}

/* Bytes that were read are spoilt, which shows if they are read again. */
static void
check_skips_old_bytes (const char *path)
{
  static const char junk[200] = "junk";
  g_autoptr (GBytes) bytes = tl_test_read (path);
  g_autoptr (TlTrace) whole = tl_test_load (path), early = NULL, late = NULL, spoilt = NULL;
  g_autoptr (TlTail) tail = tl_tail_new ();
  gsize size_bytes = g_bytes_get_size (bytes);
  int fd = open (path, O_WRONLY);

  g_assert_cmpint (ftruncate (fd, (off_t) size_bytes / 3 * 2), ==, 0);
  early = load_again (path, tail);
  g_assert_cmpint (write (fd, g_bytes_get_data (bytes, NULL), size_bytes), ==, size_bytes);
  g_assert_cmpint (pwrite (fd, junk, sizeof junk, (off_t) size_bytes / 3), ==, sizeof junk);
  close (fd);
  late = load_again (path, tail);
  spoilt = tl_test_load (path);

  g_assert_cmpuint (tl_test_fingerprint (early), !=, tl_test_fingerprint (whole));
  g_assert_cmpuint (tl_test_fingerprint (spoilt), !=, tl_test_fingerprint (whole));
  g_assert_cmpuint (tl_test_fingerprint (late), ==, tl_test_fingerprint (whole));
}

static void
test_only_new_bytes (void)
{
  check_skips_old_bytes (write_calls (3000, 0, ""));
  check_skips_old_bytes (tl_test_copy ("data/samples/leak.ctf", "leak.ctf"));
}

static void
test_restart (void)
{
  g_autoptr (TlTail) tail = tl_tail_new ();

  g_object_unref (check_against_fresh (write_calls (100, 0, ""), tail));
  g_object_unref (check_against_fresh (write_calls (200, 5000, ""), tail));
  g_object_unref (check_against_fresh (write_calls (50, 5000, ""), tail));
  g_object_unref (
      check_against_fresh (write_calls (50, 5000, "2 G 0 \"renamed\" EntryExit\n"), tail));

  g_object_unref (check_against_fresh (tl_test_copy ("tests/data/tiny.ctf", "a.ctf"), tail));
  g_object_unref (check_against_fresh (tl_test_copy ("data/samples/leak.ctf", "a.ctf"), tail));
}

int
main (int argc, char **argv)
{
  static const char *const sources[] = { "data/samples/leak.ctf",
                                         "data/samples/halo",
                                         "data/samples/heap",
                                         "tests/data/damaged-locations.ctf",
                                         "tests/data/tau-counter-and-flush",
                                         "tests/data/tau2vtf",
                                         "tests/data/dialects/tau-2005-be-32byte",
                                         "tests/data/pipeline.rlog" };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autofree char *name = g_strconcat ("/tail/grow", strrchr (sources[i], '/'), NULL);

      g_test_add_data_func (name, sources[i], test_grow);
    }

  g_test_add_func ("/tail/many-chunks", test_many_chunks);
  g_test_add_func ("/tail/only-new-bytes", test_only_new_bytes);
  g_test_add_func ("/tail/restart", test_restart);
  return g_test_run ();
}
