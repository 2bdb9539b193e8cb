/* The commands export and tau2vtf, held against the tools of the formats. */

#include "tl-test-exchange.h"

#include <sys/wait.h>
#include <unistd.h>

#define CLI "\"$TRACELOOM_CLI\" "
#define DATA "\"$G_TEST_SRCDIR\"/tests/data/"
#define HALO " \"$G_TEST_SRCDIR\"/data/samples/halo"
#define TAU_FILES DATA "tau2vtf/tau.trc " DATA "tau2vtf/tau.edf "
#define N_CPUS 8

/* Runs a shell command in the scratch folder. Returns both its outputs, valid for the case. */
static const char *
run (const char *command, int expected_code)
{
  g_autofree char *script = g_strconcat ("exec 2>&1; ", command, NULL);
  const char *arguments[] = { "/bin/sh", "-c", script, NULL };
  char *output = NULL;
  int status;

  g_assert_true (g_spawn_sync (tl_test_path (""), (char **) arguments, NULL, 0, NULL, NULL, &output,
                               NULL, &status, NULL));
  g_test_queue_free (output);
  if (!WIFEXITED (status) || WEXITSTATUS (status) != expected_code)
    g_error ("%s ended with status %d: %s", command, status, output);
  return output;
}

/* The calls, returns and ends of messages that TAU's tool asks the VTF3 library to write, by CPU.
 * The peers are left out, since it takes thread 0 of the other node for each. */
static void
list_expected (GString **cpus)
{
  g_auto (GStrv) lines = g_strsplit (
      tl_test_read_text (tl_test_source ("tests/data/tau2vtf/tau2vtf-calls.tsv")), "\n", -1);
  g_autoptr (GHashTable) states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (char **line = lines; **line != '\0'; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, "\t", -1);
      GString *cpu =
          g_strv_length (words) > 2 ? cpus[g_ascii_strtoull (words[2], NULL, 10) % N_CPUS] : NULL;

      if (g_str_equal (words[0], "state"))
        g_hash_table_insert (states, g_strdup (words[2]), g_strchomp (g_strdup (words[3])));
      else if (g_str_equal (words[0], "downto"))
        g_string_append_printf (cpu, "%s call %s\n", words[1],
                                (char *) g_hash_table_lookup (states, words[3]));
      else if (g_str_equal (words[0], "upfrom"))
        g_string_append_printf (cpu, "%s return\n", words[1]);
      else if (g_str_equal (words[0], "send") || g_str_equal (words[0], "recv"))
        g_string_append_printf (cpu, "%s %c %s %s\n", words[1], words[0][0], words[5], words[6]);
    }
}

/* The same from the text of a file, which must be in time order. */
static void
list_written (const char *text, GString **cpus)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GHashTable) states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  guint64 last_us = 0;

  for (char **line = lines; **line != '\0'; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, " ", g_str_has_prefix (*line, "SYMBOL") ? 4 : -1);
      gboolean is_exchange = g_strcmp0 (words[1], "EXCHANGE") == 0;
      GString *cpu;

      if (g_str_equal (words[0], "SYMBOL"))
        g_hash_table_insert (states, g_strdup (words[2]),
                             g_strndup (words[3] + 1, strlen (words[3]) - 2));
      if (!g_ascii_isdigit (**line) || strstr (*line, "DOWNTO IDLE") != NULL)
        continue;

      g_assert_cmpuint (g_ascii_strtoull (words[0], NULL, 10), >=, last_us);
      last_us = g_ascii_strtoull (words[0], NULL, 10);
      cpu = cpus[(g_ascii_strtoull (words[is_exchange ? 4 : 5], NULL, 10) - 1) % N_CPUS];
      if (!is_exchange)
        g_string_append_printf (cpu, "%s %c %s %s\n", words[0], g_ascii_tolower (words[1][0]),
                                words[3], words[9]);
      else if (g_str_equal (words[5], "DOWNTO"))
        g_string_append_printf (cpu, "%s call %s\n", words[0],
                                (char *) g_hash_table_lookup (states, words[7]));
      else
        g_string_append_printf (cpu, "%s return\n", words[0]);
    }
}

static void
test_like_tau (void)
{
  const char *said = run (CLI "tau2vtf " TAU_FILES "out.vpt -a -v", 0);
  const char *text = tl_test_read_text (tl_test_path ("out.vpt"));
  g_autoptr (TlTrace) back = tl_test_load (tl_test_path ("out.vpt"));
  g_autoptr (TlSummary) summary = tl_test_summarize (back, NULL);
  GString *expected[N_CPUS], *written[N_CPUS];

  tl_test_assert_has (said, "Wrote 8 threads, 122 calls, 20 messages and ");
  g_assert_null (strstr (said, "standard ASCII"));
  g_assert_true (g_str_has_prefix (text, "CLKPERIOD 1.0E-06\nNCPUS 4 4\n"));
  tl_test_assert_has (text, "\nSYMBOL MPI ");

  /* Unlike in the output of TAU's tool, every send finds its receive. */
  g_assert_cmpuint (summary->n_messages, ==, 20);
  g_assert_cmpuint (summary->counters->len, >, 0);
  g_assert_cmpuint (tl_test_count_warnings (back, ""), ==, 0);

  for (guint i = 0; i < N_CPUS; i++)
    expected[i] = g_string_new (NULL), written[i] = g_string_new (NULL);
  list_expected (expected);
  list_written (text, written);
  for (guint i = 0; i < N_CPUS; i++)
    {
      g_assert_cmpuint (expected[i]->len, >, 0);
      g_assert_cmpstr (written[i]->str, ==, expected[i]->str);
      g_string_free (expected[i], TRUE);
      g_string_free (written[i], TRUE);
    }
}

static void
test_link_and_flags (void)
{
  g_assert_cmpint (symlink (g_getenv ("TRACELOOM_CLI"), tl_test_path ("tau2vtf")), ==, 0);
  run (CLI "tau2vtf " TAU_FILES "plain -a", 0);
  tl_test_assert_has (run ("./tau2vtf " TAU_FILES "out.vpt.gz", 0), "Writing standard ASCII");
  tl_test_assert_has (run ("./tau2vtf " TAU_FILES "fast -fa", 0), "Writing standard ASCII");
  run ("gzip -dc out.vpt.gz | cmp - plain && cmp fast plain", 0);
  run ("./tau2vtf " TAU_FILES "quiet -a -nomessage && grep -v 'MSG ' plain | cmp - quiet", 0);

  tl_test_assert_has (run ("./tau2vtf a.trc", 2), "TRC EDF OUT");
  tl_test_assert_has (run ("./tau2vtf " TAU_FILES "out -b", 2), "\"-b\"");
  tl_test_assert_has (run ("./tau2vtf missing.trc missing.edf out", 1), "missing.");
}

static void
test_export (void)
{
  tl_test_assert_has (
      run (CLI "export --to folded --metric calls --tracks 'Thread 1' -o /dev/stdout " DATA
               "phases.json",
           0),
      "main;parse ä\" 1\n");
  tl_test_assert_has (run (CLI "export --to chrome-json -o out " DATA "phases.json", 0),
                      "warning: Samples left out; folded stacks can carry their time: 3\n");
  tl_test_assert_has (run (CLI "export --to vtf3 -o ./out out", 1),
                      "would replace the trace itself");
  tl_test_assert_has (run (CLI "export --to folded --metric none -o new out", 1), "no metric");
  tl_test_assert_has (run (CLI "export --to svg -o new out", 2), "--to");
  tl_test_assert_has (run (CLI "export --to vtf3 out", 2), "-o");
  tl_test_assert_has (run (CLI "export --to vtf3 --metric time -o new out", 2), "only for folded");
  g_assert_cmpstr (tl_test_list (tl_test_path ("")), ==, "out");
}

static gboolean
skips_program (const char *name)
{
  g_autofree char *path = g_find_program_in_path (name);

  if (path == NULL)
    g_test_skip (name);
  return path == NULL;
}

static void
test_otf2_print (void)
{
  if (tl_test_skips_format (TL_EXPORT_OTF2) || skips_program ("otf2-print"))
    return;

  run (CLI "export --to otf2 -o out" HALO, 0);
  g_assert_cmpstr (run ("otf2-print --warnings-as-errors out/traces.otf2 >text", 0), ==, "");
  g_assert_cmpstr (run ("grep -c '^ENTER ' text; grep -c '^LEAVE ' text", 0), ==, "2380\n2380\n");
}

static void
test_jq (void)
{
  if (skips_program ("jq"))
    return;

  run (CLI "export --to chrome-json -o out" HALO, 0);
  g_assert_cmpstr (run ("jq '.traceEvents | map(select(.ph == \"X\")) | length' out", 0), ==,
                   "2380\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/convert/tau2vtf/like-tau", test_like_tau);
  g_test_add_func ("/convert/tau2vtf/link-and-flags", test_link_and_flags);
  g_test_add_func ("/convert/export", test_export);
  g_test_add_func ("/convert/otf2-print", test_otf2_print);
  g_test_add_func ("/convert/jq", test_jq);

  return g_test_run ();
}
