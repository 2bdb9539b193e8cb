/* Classic HPCToolkit databases. */

#include "tl-test-hpc.h"

#include <math.h>

#define NANOSECONDS G_GUINT64_CONSTANT (1600000000000000000)

static const char sums[] =
    "<MetricTable>"
    "<Metric i='2' n='T:Sum (I)' o='0' v='derived-incr' t='inclusive' md=\"Sum over rank/thread of "
    "inclusive 'Ticks'\">"
    " <MetricFormula t='combine' frm='sum($2, $2)'/><MetricFormula t='finalize' frm='$2'/></Metric>"
    "<Metric i='3' n='T:Sum (E)' o='-1' v='derived-incr' t='exclusive'/>"
    "<Metric i='4' n='T:Mean (I)' v='derived-incr' t='inclusive'><MetricFormula t='finalize' "
    "frm='$4 / $5'/></Metric>"
    "<Metric i='5' n='T:Mean:num-src (I)' v='derived-incr' t='inclusive' show='0'/>"
    "<Metric i='6' n='T:Min (I)' v='derived-incr' t='inclusive'><MetricFormula t='finalize' "
    "frm='$6'/></Metric>"
    "<Metric i='7' n='T:Min (E)' v='derived-incr' t='exclusive'/>"
    "<Metric i='8' n='Twice:Sum (I)' o='1' v='derived-incr' t='inclusive' show='0'><MetricFormula "
    "t='view' frm='2*#0'/></Metric>"
    "</MetricTable><MetricDBTable>"
    "<MetricDB i='0' n='T (I)' db-id='0'/><MetricDB i='1' n='T (E)' db-id='1'/></MetricDBTable>";

/* The total is rounded up. Nodes 6, 7 and 9 are statements. */
static const char tree[] =
    "<M n='2' v='14.0001'/><M n='4' v='14'/><M n='5' v='2'/><M n='6' v='5'/><M n='7' "
    "v='2.22507e-308'/>"
    "<PF i='2' n='1' f='1' lm='1' l='5'><M n='2' v='14'/><M n='3' v='6'/><M n='4' v='14'/><M n='5' "
    "v='2'/><M n='6' v='5'/><M n='7' v='1'/>"
    " <L i='3' l='6'><M n='2' v='6'/>"
    "  <Pr i='4' n='2' f='1' l='7' a='1'><M n='2' v='4'/>"
    "   <Pr i='5' n='3' f='2' l='20' a='1'><M n='2' v='4'/>"
    "    <S i='6' l='21' it='61'><M n='2' v='4'/><M n='3' v='4'/></S></Pr></Pr>"
    "  <S i='7' l='8'><M n='2' v='2'/><M n='3' v='2'/></S></L>"
    " <C i='10' l='9'><M n='2' v='8'/><PF i='8' n='4' f='3' lm='2' l='0'><M n='2' v='8'/>"
    "  <S i='9' l='0' it='63'><M n='2' v='8'/><M n='3' v='8'/></S></PF></C></PF>"
    "<PF i='11' n='5' f='3' l='0'><S i='12' l='0' it='65'/></PF>";

static const char *
write_xml (const char *metrics, const char *nodes)
{
  g_autofree char *text = g_strconcat (
      "<?xml version='1.0'?>\n<!DOCTYPE HPCToolkitExperiment [\n<!-- a <comment> -->\n<!ELEMENT M "
      "EMPTY>\n]>\n"
      "<HPCToolkitExperiment version='2.2'><Header n='app'/><SecCallPathProfile><SecHeader>",
      metrics,
      "<LoadModuleTable><LoadModule i='1' n='app'/><LoadModule i='2' "
      "n='/lib/libm.so.6'/></LoadModuleTable>"
      "<FileTable><File i='1' n='./src/a.c'/><File i='2' n='./src/a.h'/><File i='3' n='&lt;unknown "
      "file&gt; [libm.so.6]'/></FileTable>"
      "<ProcedureTable><Procedure i='1' n='main'/><Procedure i='2' n='&lt;inline&gt;'/><Procedure "
      "i='3' n='dot'/>"
      "<Procedure i='4' n='sin [libm.so.6]'/><Procedure i='5' n='&lt;no activity&gt;' "
      "f='3'/></ProcedureTable>"
      "</SecHeader><SecCallPathProfileData>",
      nodes, "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>", NULL);

  return tl_test_write_text ("experiment.xml", text);
}

static GByteArray *
make_values (guint rank)
{
  double values[12][2] = {
    [1] = { 99, 99 }, [5] = { 1 + 2 * rank }, [6] = { 2 * rank }, [8] = { 4 }
  };

  return tl_test_make_metric_db (&values[0][0], 12, 2);
}

static GByteArray *
make_samples (guint rank)
{
  const TlTestSample samples[] = { { NANOSECONDS, rank == 0 ? 61 : 63 },
                                   { NANOSECONDS + 10, 65 },
                                   { NANOSECONDS + 30, 61 } };

  return tl_test_make_hpctrace (0, samples, 3);
}

static void
test_tree (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (write_xml (sums, tree));

  tl_test_assert_rows (trace, NULL, "T",
                       "main 14/2\n.sin (called at line 9) 8/8\n.loop at a.c:6 6/2\n..dot (inlined "
                       "at line 7) 4/4\n...a.h:21 4/4\n..a.c:8 2/2\n");
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "T", NULL), ==, 14.0001);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "T", "dot"), ==, 4);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "T", "sin [libm.so.6]"), ==, 8);
  g_assert_cmpstr (tl_trace_get_metric (trace, 0)->description, ==, "Ticks");
  g_assert_cmpuint (tl_trace_get_max_depth (trace), ==, 2);
  g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, 0);
}

static void
test_statistics (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (write_xml (sums, tree));
  g_autofree char *bottom_up = tl_test_print_tree (trace, NULL, "T:Min", TL_BOTTOM_UP);

  tl_test_assert_rows (trace, NULL, "T:Mean", "main 7/nan\n");
  tl_test_assert_rows (trace, NULL, "T:Min", "main 5/1\n");
  tl_test_assert_rows (trace, NULL, "Twice", "main 28/4\n");
  g_assert_true (g_str_has_prefix (bottom_up, "main nan/nan\n"));
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "T:Mean", NULL), ==, 7);
  g_assert_true (isnan (tl_test_get_value (trace, NULL, "T:Mean:num-src", NULL)));
  g_assert_true (tl_trace_get_metric (trace, tl_test_find_metric (trace, "Twice"))->flags
                 & TL_METRIC_HIDDEN);
}

static void
test_threads (gconstpointer is_merged)
{
  const guint32 numbers[] = { 0, 0, 1, 0 };
  g_autoptr (TlTrace) trace = NULL;
  g_autoptr (TlSummary) summary = NULL;
  g_auto (TlFilter) filter = TL_FILTER_ALL;
  g_autofree char *dump = NULL;

  /* Beside a merged file, the others do not count. */
  tl_test_write_array ("1.app-000000-000-1-7-0.metric-db", make_values (is_merged != NULL));
  tl_test_write_array ("1.app-000001-000-1-8-0.metric-db", make_values (is_merged == NULL));
  tl_test_write_array ("app-000000-000-1-7-0.hpctrace", make_samples (is_merged != NULL));
  tl_test_write_array ("app-000001-000-1-8-0.hpctrace", make_samples (is_merged == NULL));
  if (is_merged != NULL)
    {
      tl_test_write_array (
          "experiment-1.mdb",
          tl_test_merge ((GByteArray *[]){ make_values (0), make_values (1) }, numbers, 2));
      tl_test_write_array (
          "experiment.mt",
          tl_test_merge ((GByteArray *[]){ make_samples (0), make_samples (1) }, numbers, 2));
    }

  trace = tl_test_load (write_xml (sums, tree));
  summary = tl_test_summarize (trace, NULL);
  g_assert_true (tl_trace_is_complete (trace));
  g_assert_cmpuint (summary->n_locations, ==, 2);
  g_assert_cmpuint (summary->n_samples, ==, 6);
  tl_test_assert_rows (trace, NULL, "T", "main 14/2\n");

  g_assert_true (tl_filter_match_tracks (&filter, trace, "Rank 1"));
  tl_test_assert_rows (trace, &filter, "T",
                       "main 9/2\n.loop at a.c:6 5/2\n..dot (inlined at line 7) 3/3\n");
  tl_test_assert_rows (trace, &filter, "sampled time",
                       "main 10/0\n.sin (called at line 9) 10/10\n");
  tl_test_assert_rows (trace, &filter, "T:Min", "main nan/nan\n");

  dump = tl_test_dump (tl_test_path (""));
  g_assert_nonnull (strstr (dump, "metric-db rows=12 columns=2\nvalue node=2 column=0 99\nvalue "
                                  "node=2 column=1 99\nvalue node=6 column=0 3\n"));
  g_assert_nonnull (strstr (dump, "element depth=4 L i=\"3\" l=\"6\"\n"));
}

/* Each thread repeats the numbers that formulas use. */
static void
test_columns (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (
      write_xml ("<Metric i='0' n='A.[0,0]' o='0' v='raw' t='nil'/><Metric i='1' n='D.[0,0]' o='1' "
                 "v='raw'><MetricFormula t='view' frm='#0+1'/></Metric>"
                 "<Metric i='2' n='A.[0,3]' o='0' v='raw' t='nil'/><Metric i='3' n='D.[0,3]' o='1' "
                 "v='raw'><MetricFormula t='view' frm='#0+1'/></Metric>",
                 "<PF i='2' n='1' f='1'><S i='3' l='4'><M n='0' v='10'/><M n='2' v='20'/><M n='77' "
                 "v='1'/></S></PF>"));
  g_auto (TlFilter) filter = TL_FILTER_ALL;

  g_assert_cmpuint (tl_trace_get_n_metrics (trace), ==, 2);
  tl_test_assert_rows (trace, NULL, "A", "main 30/30\n.a.c:4 30/30\n");
  g_assert_true (tl_filter_match_tracks (&filter, trace, "Thread 3"));
  tl_test_assert_rows (trace, &filter, "D", "main 21/21\n");
  g_assert_cmpuint (tl_test_count_warnings (trace, "no known metric"), ==, 1);
}

static void
test_deep (void)
{
  g_autoptr (GString) nodes = g_string_new (NULL);
  g_autoptr (TlTrace) trace = NULL;

  for (guint i = 0; i < 50000; i++)
    g_string_append (nodes, "<PF n='1' f='1'><C l='3'>");
  g_string_append (nodes, "<S l='4'><M n='2' v='1'/></S>");

  trace = tl_test_load (write_xml (sums, nodes->str));
  g_assert_cmpuint (tl_trace_get_max_depth (trace), ==, 50000);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "T", "main"), ==, 1);
  g_assert_false (tl_trace_is_complete (trace));
  g_assert_cmpuint (tl_test_count_warnings (trace, "malformed in line 6"), ==, 1);
}

static void
test_refused (void)
{
  tl_test_assert_refused (
      tl_test_write_text ("experiment.xml", "<?xml version='1.0'?><experiment/>"),
      TL_ERROR_NOT_A_TRACE, "not a trace");
  tl_test_assert_refused (tl_test_write_text ("meta.db", "SQLite format 3"), TL_ERROR_NOT_A_TRACE,
                          "not a trace");
  tl_test_assert_refused (
      tl_test_write_text ("experiment.xml", "<HPCToolkitExperiment version='2.0'><Head"),
      TL_ERROR_DAMAGED, "no calling-context tree");
  tl_test_write_text (
      "experiment.xml",
      "<HPCToolkitExperiment version='4.0'><SecCallPathProfileData/></HPCToolkitExperiment>");
  tl_test_assert_refused (tl_test_write_text ("profile.db", "HPCPROF-profdb__"),
                          TL_ERROR_UNSUPPORTED, "never released");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/hpc-classic/tree", test_tree);
  g_test_add_func ("/hpc-classic/statistics", test_statistics);
  g_test_add_data_func ("/hpc-classic/threads", NULL, test_threads);
  g_test_add_data_func ("/hpc-classic/merged", "", test_threads);
  g_test_add_func ("/hpc-classic/columns", test_columns);
  g_test_add_func ("/hpc-classic/deep", test_deep);
  g_test_add_func ("/hpc-classic/refused", test_refused);
  return g_test_run ();
}
