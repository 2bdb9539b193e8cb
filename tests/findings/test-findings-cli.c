/* The keys, flags and exit codes of findings and diff, which are promised. */

#include "tl-test-tau.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

/* Runs in the scratch folder. `expected` is part of what it prints, on either stream. */
static void
check (const char *arguments, int code, const char *expected)
{
  g_autofree char *program = g_shell_quote (g_getenv ("TRACELOOM_CLI"));
  g_autofree char *line = g_strjoin (" ", program, arguments, NULL), *out = NULL, *err = NULL;
  g_auto (GStrv) words = NULL;
  int status;

  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  g_assert_true (g_spawn_sync (tl_test_path (""), words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out,
                               &err, &status, NULL));
  g_assert_cmpint (WIFEXITED (status) ? WEXITSTATUS (status) : -1, ==, code);
  if (strstr (out, expected) == NULL && strstr (err, expected) == NULL)
    g_assert_cmpstr (*out != '\0' ? out : err, ==, expected);
}

/* Rank 0 waits for a message that rank 1 sends after its work. */
static void
write_run (const char *folder, guint64 work_us)
{
  for (guint16 rank = 0; rank < 2; rank++)
    {
      TlTestTau tau = tl_test_tau_begin (rank, 0, FALSE, FALSE);
      g_autofree char *records = g_strdup_printf ("%s/tautrace.%u.0.0.trc", folder, rank);
      g_autofree char *definitions = g_strdup_printf ("%s/events.%u.edf", folder, rank);

      tl_test_tau_span (&tau, 0, rank == 1 ? work_us : 100, TAU_WORK);
      if (rank == 0)
        tl_test_tau_put (&tau, 100, TAU_WAIT, 1);
      tl_test_tau_message (&tau, work_us + 1 - rank, rank == 1 ? TAU_SEND : TAU_RECEIVE, 1 - rank,
                           0, 8);
      if (rank == 0)
        tl_test_tau_put (&tau, work_us + 1, TAU_WAIT, -1);
      tl_test_tau_put (&tau, work_us + 1, TAU_CLOSE, 0);

      g_assert_no_errno (g_rename (tl_test_tau_write (&tau, ""), tl_test_path (records)));
      g_assert_no_errno (
          g_rename (tl_test_path (strchr (definitions, '/') + 1), tl_test_path (definitions)));
    }
}

static void
test_findings (void)
{
  write_run ("even", 100);
  write_run ("late", 300);
  check ("findings even", 0, "Nothing stands out.");
  check ("findings --json even", 0, "{\"findings\": [],");
  check ("findings late", 0,
         "“work” takes 3 times as long on Rank 1; the others wait 200 µs in all.");
  check ("findings --json late", 0,
         "{\"kind\": \"late-sender\", \"title\": \"Receivers wait 200 µs");
  check (
      "findings --json late", 0,
      "\"tracks\": [\"Rank 1\"], \"start_ns\": 100000, \"end_ns\": 301000, \"cost_ns\": 200000}");
  check ("findings --json late", 0, "\"critical_path\": {\"steps\": 2, \"length_ns\": 301000,");
  check ("findings --end 100us late", 0, "Nothing stands out.");
  check ("findings", 2, "No trace");
}

static void
test_diff (void)
{
  write_run ("before", 100);
  write_run ("after", 110);
  check ("diff before after", 0, "+20.0 µs");
  check (
      "diff --json before after", 0,
      "\"MPI_Wait()\": {\"before\": 1000, \"after\": 11000, \"difference\": 10000, \"ratio\": 11}");
  check ("diff --csv before after", 0,
         "depth,function,before,after,difference,ratio,self before,self after\n");
  check ("diff --json --per-track before after", 0,
         "\"total\": {\"before\": 100500, \"after\": 110500");
  check ("diff --json --tracks 'Rank 1' before after", 0,
         "\"total\": {\"before\": 100000, \"after\": 110000");
  check ("diff --json --end 50us before after", 0,
         "\"total\": {\"before\": 100000, \"after\": 100000");
  check ("diff --json --metric calls before after", 0, "\"total\": {\"before\": 3, \"after\": 3");

  check ("diff --fail-above 5% before after", 3, "Regression");
  check ("diff --fail-above 10% before after", 0, "(total)");
  check ("diff --fail-above 0% after before", 0, "(total)");
  check ("diff --fail-above 0% after after", 0, "(total)");

  check ("diff --fail-above five before after", 2, "percentage");
  check ("diff --csv --json before after", 2, "not both");
  check ("diff before", 2, "two traces");
  check ("diff --metric colour before after", 1, "they share \"time\"");
  check ("diff before missing", 1, "missing");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/findings", test_findings);
  g_test_add_func ("/cli/diff", test_diff);
  return g_test_run ();
}
