/* The time and memory that exporting a trace of a million spans takes. */

#include "tl-test-exchange.h"
#include "tl-test-random.h"

#include <sys/resource.h>
#include <time.h>

static long
get_peak_kib (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static void
measure (gconstpointer data)
{
  g_autoptr (TlTrace) trace = NULL;
  long before_kib;
  clock_t start;

  if (tl_test_skips_format (GPOINTER_TO_UINT (data)))
    return;

  trace = tl_test_random_spans (1, 8, 250000, NULL);
  before_kib = get_peak_kib ();
  start = clock ();
  g_array_unref (tl_test_export (trace, NULL, GPOINTER_TO_UINT (data), tl_test_path ("out")));
  g_test_message ("%s: %.2f s of CPU time; the peak of memory rose by %ld KiB", g_test_get_path (),
                  (double) (clock () - start) / CLOCKS_PER_SEC, get_peak_kib () - before_kib);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_add_for_formats ("/export", TL_N_EXPORT_FORMATS, measure);
  return g_test_run ();
}
