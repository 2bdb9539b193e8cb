#include "tl-test-exchange.h"

#define SPAN(name, time, length) "{'ph':'X','name':'" name "','ts':" #time ",'dur':" #length "}"

/* Apostrophes stand for quotation marks. */
static const char *
write_json (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return tl_test_write_text ("trace", json);
}

static TlTrace *
load (const char *text)
{
  return tl_test_load (write_json (text));
}

static const TlSeries *
find_series (TlTrace *trace, TlSeriesKind kind, const char *track, gsize *n_series)
{
  for (guint32 id = 0; id < tl_trace_get_n_tracks (trace); id++)
    if (g_str_equal (tl_trace_get_track (trace, id)->name, track))
      return tl_trace_get_series (trace, kind, id, n_series);
  g_error ("There is no track %s", track);
}

static void
test_real_file (void)
{
  const char *text = tl_test_read_text (tl_test_source ("tests/data/ninja.json"));
  g_auto (GStrv) events = g_strsplit (text, "\"ph\": \"X\"", -1);
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_write_gzip ("profile.gz", text, strlen (text)));
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpstr (tl_trace_get_format_id (trace), ==, "chrome-json");
  g_assert_cmpfloat (summary->n_spans, ==, g_strv_length (events) - 1);
  tl_test_assert_span (summary, "libparts.a", 1, 460e6, 460e6);
}

static void
test_forms (void)
{
  static const struct
  {
    const char *text;
    gboolean is_complete;
  } forms[] = {
    { "[" SPAN ("a", 1, 2) "]", TRUE },
    { "\xEF\xBB\xBF\n [{}," SPAN ("a", 1, 2), TRUE },
    { "[" SPAN ("a", 1, 2) ",\n", TRUE },
    { "[{'dur':'2','more':[{'ph':'B'}],'ts':'1','name':'\\u0061','args':null,'ph':'X'}]", TRUE },
    { "{'other':{'x':[']']},'traceEvents':[" SPAN ("a", -1, 2e0) "],'displayTimeUnit':'ns'}",
      TRUE },
    { "{'traceEvents':[" SPAN ("a", 1, 2), FALSE },
    { "[" SPAN ("a", 1, 2) ",{'ph':'X','na", FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (TlTrace) trace = load (forms[i].text);
      g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

      g_test_message ("%s", forms[i].text);
      g_assert_cmpint (tl_trace_is_complete (trace), ==, forms[i].is_complete);
      g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, !forms[i].is_complete);
      g_assert_cmpfloat (summary->n_spans, ==, 1);
      tl_test_assert_span (summary, "a", 1, 2000, 2000);
    }

  tl_test_assert_refused (write_json ("{'traceEvents':3}"), TL_ERROR_NOT_A_TRACE, "no list");
}

/* These need more digits than a double has. */
static void
test_exact_times (void)
{
  g_autoptr (TlTrace) trace = load ("[" SPAN ("a", 1695835542514261.0015, 816825.4550000001) "]");

  g_assert_cmpint (tl_trace_get_begin_ns (trace), ==, G_GINT64_CONSTANT (1695835542514261002));
  g_assert_cmpint (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace), ==, 816825455);
}

static void
test_nesting (void)
{
  g_autoptr (TlTrace) trace = load ("[{'ph':'E','ts':100},{'ph':'E','ts':101},"
                                    "{'ph':'X','name':'child','ts':10,'dur':5},"
                                    "{'ph':'X','name':'parent','ts':10,'dur':20},"
                                    "{'ph':'X','name':'next','ts':30,'dur':20},"
                                    "{'ph':'X','name':'astride','ts':40,'dur':30},"
                                    "{'ph':'B','name':'main','ts':0,'dur':0},"
                                    "{'ph':'B','name':'open','ts':91,'tid':2}]");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);
  gsize n_lanes;

  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "main/parent/child").inclusive, ==,
                     5000);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "main/next").inclusive, ==, 20000);
  tl_test_assert_span (summary, "astride", 1, 30000, 30000);
  tl_test_assert_span (summary, "open", 1, 10000, 10000);
  g_assert_cmpint (
      tl_series_get (find_series (trace, TL_SERIES_LANE, "Thread 0: overlapping", &n_lanes), 0)
          .time_ns,
      ==, 40000);
  g_assert_cmpuint (summary->n_locations, ==, 2);
  g_assert_cmpuint (tl_test_count_warnings (trace, "no beginning"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "unfinished"), ==, 1);
}

static void
test_async_and_instants (void)
{
  g_autoptr (TlTrace) trace =
      load ("[{'ph':'b','name':'get','cat':'c','id':'0x1','ts':0},"
            "{'ph':'S','name':'get','cat':'c','id2':{'local':2},'ts':1},"
            "{'ph':'e','name':'get','cat':'c','id':'0x1','ts':5},"
            "{'ph':'F','name':'get','cat':'c','id2':{'local':2},'ts':9},"
            "{'ph':'i','name':'tick','ts':3},{'ph':'R','name':'mark','ts':4},"
            "{'ph':'O','name':'object','ts':4},{'ph':'X','name':'timeless'}]");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);
  gsize n_lanes;
  const TlSeries *lanes = find_series (trace, TL_SERIES_BOXES, "Asynchronous", &n_lanes);

  g_assert_cmpuint (n_lanes, ==, 2);
  g_assert_cmpint (tl_series_get (&lanes[0], 0).value, ==, 5000);
  g_assert_cmpint (tl_series_get (&lanes[1], 0).value, ==, 8000);
  g_assert_cmpuint (
      tl_series_get_length (find_series (trace, TL_SERIES_BOXES, "Thread 0", &n_lanes)), ==, 2);
  g_assert_cmpfloat (summary->n_spans, ==, 0);
  g_assert_cmpuint (tl_test_count_warnings (trace, "phase that is not shown"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "no time"), ==, 1);
}

/* The finish comes first in the file, and belongs to the next span that begins. */
static void
test_flows (void)
{
  g_autoptr (TlTrace) trace =
      load ("[{'ph':'f','name':'go','id':1,'ts':25,'tid':3},"
            "{'ph':'f','name':'go','id':2,'ts':26,'tid':3,'bp':'e'},"
            "{'ph':'s','name':'go','id':1,'ts':5,'tid':1},"
            "{'ph':'t','name':'go','id':1,'ts':15,'tid':2},"
            "{'ph':'X','name':'a','ts':30,'dur':5,'tid':3},"
            "{'ph':'X','name':'b','ts':40,'dur':1,'tid':1,'bind_id':7,'flow_out':true},"
            "{'ph':'X','name':'c','ts':50,'dur':1,'tid':2,'bind_id':7,'flow_in':true}]");
  static const gint64 times_ns[][2] = { { 5000, 15000 }, { 15000, 30000 }, { 40000, 50000 } };
  const TlColumn *messages = tl_trace_get_messages (trace);

  g_assert_cmpuint (messages->n_rows, ==, G_N_ELEMENTS (times_ns));
  for (guint i = 0; i < G_N_ELEMENTS (times_ns); i++)
    {
      g_assert_cmpint (tl_column_get (messages, i, TL_MESSAGE_SEND_NS), ==, times_ns[i][0]);
      g_assert_cmpint (tl_column_get (messages, i, TL_MESSAGE_RECEIVE_NS), ==, times_ns[i][1]);
    }
}

static void
test_counters_and_details (void)
{
  g_autoptr (TlTrace) trace =
      load ("[{'ph':'C','name':'cpu','ts':2,'args':{'user':'0.5','idle':true}},"
            "{'ph':'C','name':'cpu','ts':1,'args':{'user':3}},"
            "{'ph':'C','name':'n','id':'0x0','ts':1,'args':{'data':7}},"
            "{'ph':'X','name':'a','ts':0,'dur':1,'args':{'file':'a.c','dims':[1,2]}},"
            "{'ph':'M','name':'thread_name','args':{'name':'main'}},"
            "{'ph':'M','name':'thread_name','tid':9,'args':{'name':'unused'}},"
            "{'ph':'M','name':'process_labels','args':{'labels':'CPU'}},"
            "{'ph':'M','name':'process_name','args':{'name':'cc1'}}]");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);
  const TlColumn *items = tl_trace_get_items (trace);
  g_autofree char *notes = g_strjoinv (
      " ", (char **) tl_trace_get_notes (trace, (guint32) tl_column_get (items, 0, TL_ITEM_NOTES)));
  g_autofree char *track =
      tl_trace_dup_track_path (trace, (guint32) tl_column_get (items, 0, TL_ITEM_TRACK));

  tl_test_assert_counter (summary, "cpu user", 2, 0.5, 3);
  tl_test_assert_counter (summary, "n id: 0x0 data", 1, 7, 7);
  g_assert_cmpuint (tl_test_count_warnings (trace, "no number"), ==, 1);
  g_assert_cmpstr (notes, ==, "file a.c dims [1,2]");
  g_assert_cmpstr (track, ==, "cc1 (CPU)/main");
  g_assert_cmpuint (summary->n_locations, ==, 1);
}

/* One step goes back in time. */
static void
test_samples (void)
{
  g_autoptr (TlTrace) trace = load (
      "[{'ph':'P','name':'Profile','id':1,'ts':0,'args':{'data':{'startTime':100}}},"
      "{'ph':'P','name':'ProfileChunk','id':1,'ts':200,'args':{'data':{'cpuProfile':{'nodes':["
      "{'id':1,'callFrame':{'functionName':'(root)'}},"
      "{'id':2,'parent':1,'callFrame':{'functionName':'run'}},"
      "{'id':3,'parent':2,'callFrame':{'functionName':''}}],"
      "'samples':[2,2,3,1]},'timeDeltas':[10,30,-20,25]}}}]");

  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "sampled time", "run").exclusive, ==, 15000);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "sampled time", "run/(anonymous)").exclusive,
                     ==, 20000);
}

/* Node writes Latin-1, and leaves a quotation mark in a name as it is. */
static void
test_bad_text (void)
{
  g_autoptr (TlTrace) trace = load ("{'traceEvents':[{'ph':'X','name':'caf\xE9','ts':0,'dur':1},"
                                    "{'ph':'X','name':'a 'b' c','ts':1,'dur':1},"
                                    "{'ph':'X','name':'\\ud83d\\ude00\\n','ts':2,'dur':1}]}");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpfloat (summary->n_spans, ==, 2);
  tl_test_assert_span (summary, "caf\uFFFD", 1, 1000, 1000);
  tl_test_assert_span (summary, "\U0001F600\n", 1, 1000, 1000);
  g_assert_cmpuint (tl_test_count_warnings (trace, "not valid JSON"), ==, 1);
}

/* Larger than any buffer, and deeper than any stack. */
static void
test_huge_event (void)
{
  g_autofree char *opening = g_strnfill (2 << 20, '['), *closing = g_strnfill (2 << 20, ']');
  g_autofree char *text = g_strconcat ("[" SPAN ("a", 0, 1) ",{'args':{'deep':", opening, closing,
                                       "},'ph':'X','name':'a','ts':1,'dur':1}]", NULL);
  g_autoptr (TlTrace) trace = load (text);
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  tl_test_assert_span (summary, "a", 2, 2000, 2000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/chrome/real-file", test_real_file);
  g_test_add_func ("/chrome/forms", test_forms);
  g_test_add_func ("/chrome/exact-times", test_exact_times);
  g_test_add_func ("/chrome/nesting", test_nesting);
  g_test_add_func ("/chrome/async-and-instants", test_async_and_instants);
  g_test_add_func ("/chrome/flows", test_flows);
  g_test_add_func ("/chrome/counters-and-details", test_counters_and_details);
  g_test_add_func ("/chrome/samples", test_samples);
  g_test_add_func ("/chrome/bad-text", test_bad_text);
  g_test_add_func ("/chrome/huge-event", test_huge_event);

  return g_test_run ();
}
