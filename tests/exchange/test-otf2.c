#include "tl-test-exchange.h"

#include <glib/gstdio.h>

#define THREADS "tests/data/otf2-threads"

#ifdef HAVE_OTF2

#include <otf2/otf2.h>

#define CHECK(call) g_assert_cmpint ((call), ==, OTF2_SUCCESS)
#define ORIGIN G_GUINT64_CONSTANT (7000000000000000)

/* A tick is half a nanosecond. */
#define AT(time_ns) NULL, ORIGIN + G_GUINT64_CONSTANT (2) * (time_ns)

/* Strings, and regions of the same ids. */
enum
{
  MAIN,
  WORK,
  CYCLES,
  WORLD,
  N_STRINGS
};

static OTF2_FlushType
flush (void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool is_final)
{
  return OTF2_FLUSH;
}

static void
put_definitions (OTF2_GlobalDefWriter *writer)
{
  static const char *const strings[N_STRINGS] = { "main  ", "work", "cycles", "world" };

  CHECK (OTF2_GlobalDefWriter_WriteClockProperties (writer, 2000000000, ORIGIN, 1,
                                                    OTF2_UNDEFINED_TIMESTAMP));
  for (guint32 id = 0; id < N_STRINGS; id++)
    {
      CHECK (OTF2_GlobalDefWriter_WriteString (writer, id, strings[id]));
      CHECK (OTF2_GlobalDefWriter_WriteRegion (writer, id, id, id, id, OTF2_REGION_ROLE_FUNCTION,
                                               OTF2_PARADIGM_USER, 0, OTF2_UNDEFINED_STRING, 0, 0));
    }

  CHECK (OTF2_GlobalDefWriter_WriteLocation (writer, 0, MAIN, OTF2_LOCATION_TYPE_CPU_THREAD,
                                             G_MAXUINT64, 0));
  CHECK (OTF2_GlobalDefWriter_WriteComm (writer, 0, WORLD, 0, OTF2_UNDEFINED_COMM, 0));
  CHECK (OTF2_GlobalDefWriter_WriteMetricMember (writer, 0, CYCLES, CYCLES, OTF2_METRIC_TYPE_PAPI,
                                                 OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64,
                                                 OTF2_BASE_DECIMAL, 0, CYCLES));
  CHECK (OTF2_GlobalDefWriter_WriteMetricClass (writer, 0, 1, &(OTF2_MetricMemberRef){ 0 },
                                                OTF2_METRIC_SYNCHRONOUS_STRICT,
                                                OTF2_RECORDER_KIND_CPU));

  /* main, main/work, and one that is its own caller. */
  for (guint32 id = 0; id < 3; id++)
    CHECK (OTF2_GlobalDefWriter_WriteCallingContext (
        writer, id, id, OTF2_UNDEFINED_SOURCE_CODE_LOCATION,
        id == 0 ? OTF2_UNDEFINED_CALLING_CONTEXT : 2 * (id - 1)));
}

/* An archive of one location, whose own region 7 is WORK. */
static TlTrace *
make_archive (void (*put_events) (OTF2_EvtWriter *writer))
{
  static const OTF2_FlushCallbacks callbacks = { flush, NULL };
  OTF2_Archive *archive =
      OTF2_Archive_Open (tl_test_path ("made"), "run", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                         OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  OTF2_IdMap *map = OTF2_IdMap_Create (OTF2_ID_MAP_SPARSE, 1);

  CHECK (OTF2_Archive_SetFlushCallbacks (archive, &callbacks, NULL));
  CHECK (OTF2_Archive_SetSerialCollectiveCallbacks (archive));
  CHECK (OTF2_Archive_OpenEvtFiles (archive));
  CHECK (OTF2_Archive_OpenDefFiles (archive));
  put_events (OTF2_Archive_GetEvtWriter (archive, 0));
  CHECK (OTF2_IdMap_AddIdPair (map, 7, WORK));
  CHECK (OTF2_DefWriter_WriteMappingTable (OTF2_Archive_GetDefWriter (archive, 0),
                                           OTF2_MAPPING_REGION, map));
  OTF2_IdMap_Free (map);
  put_definitions (OTF2_Archive_GetGlobalDefWriter (archive));
  CHECK (OTF2_Archive_Close (archive));
  return tl_test_load (tl_test_path ("made"));
}

static void
put_cycles (OTF2_EvtWriter *writer, guint64 time_ns, guint64 value)
{
  CHECK (OTF2_EvtWriter_Metric (writer, AT (time_ns), 0, 1, &(OTF2_Type){ OTF2_TYPE_UINT64 },
                                &(OTF2_MetricValue){ .unsigned_int = value }));
}

static void
put_calls (OTF2_EvtWriter *writer)
{
  put_cycles (writer, 0, 1000);
  CHECK (OTF2_EvtWriter_Enter (writer, AT (0), MAIN));
  put_cycles (writer, 10, 1100);
  CHECK (OTF2_EvtWriter_Enter (writer, AT (10), 7));
  CHECK (OTF2_EvtWriter_MpiCollectiveEnd (writer, AT (20), OTF2_COLLECTIVE_OP_BCAST, 0, 3, 64, 8));
  put_cycles (writer, 30, 1800);
  CHECK (OTF2_EvtWriter_Leave (writer, AT (30), 7));
  CHECK (OTF2_EvtWriter_Enter (writer, AT (40), 99));
  CHECK (OTF2_EvtWriter_Leave (writer, AT (45), WORK));
  CHECK (OTF2_EvtWriter_Leave (writer, AT (50), MAIN));
}

static void
test_calls (void)
{
  g_autoptr (TlTrace) trace = make_archive (put_calls);
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);
  const TlColumn *items = tl_trace_get_items (trace);
  g_autofree char *notes = g_strjoinv (
      "|", (char **) tl_trace_get_notes (trace, (guint32) tl_column_get (items, 0, TL_ITEM_NOTES)));

  tl_test_assert_span (summary, "main", 1, 50, 20);
  tl_test_assert_span (summary, "work", 1, 20, 20);
  tl_test_assert_span (summary, "(region 99)", 1, 10, 10);
  tl_test_assert_counter (summary, "cycles", 3, 1000, 1800);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "cycles", "main").exclusive, ==, 100);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "cycles", "main/work").exclusive, ==, 700);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "bytes sent", "main/work").exclusive, ==, 64);
  g_assert_cmpstr (notes, ==, "Communicator|world|Root|3|Bytes received|8");
  g_assert_cmpuint (tl_test_count_warnings (trace, "has no definition"), ==, 1);
  g_assert_true (tl_trace_is_complete (trace));
}

static void
put_measures (OTF2_EvtWriter *writer)
{
  CHECK (OTF2_EvtWriter_Enter (writer, AT (0), MAIN));
  CHECK (
      OTF2_EvtWriter_IoOperationBegin (writer, AT (1), 0, OTF2_IO_OPERATION_MODE_READ, 0, 100, 5));
  CHECK (
      OTF2_EvtWriter_IoOperationBegin (writer, AT (2), 1, OTF2_IO_OPERATION_MODE_WRITE, 0, 9, 5));
  CHECK (OTF2_EvtWriter_IoOperationComplete (writer, AT (3), 0, 60, 5));
  CHECK (OTF2_EvtWriter_IoOperationComplete (writer, AT (4), 1, 9, 5));
  CHECK (OTF2_EvtWriter_IoSeek (writer, AT (5), 0, 0, OTF2_IO_SEEK_FROM_START, 0));
  CHECK (OTF2_EvtWriter_RmaPut (writer, AT (6), 0, 1, 16, 1));
  CHECK (OTF2_EvtWriter_RmaGet (writer, AT (7), 0, 1, 32, 2));
  CHECK (OTF2_EvtWriter_CallingContextSample (writer, AT (10), 1, 1, 0));
  CHECK (OTF2_EvtWriter_CallingContextSample (writer, AT (30), 0, 1, 0));
  CHECK (OTF2_EvtWriter_CallingContextSample (writer, AT (35), 2, 1, 0));
  CHECK (OTF2_EvtWriter_CallingContextEnter (writer, AT (40), 1, 1));
  CHECK (OTF2_EvtWriter_CallingContextLeave (writer, AT (44), 1));
  CHECK (OTF2_EvtWriter_Leave (writer, AT (50), MAIN));
}

static void
test_measures (void)
{
  static const struct
  {
    const char *metric, *path;
    double value;
  } costs[] = { { "bytes read", "main", 60 },  { "bytes written", "main", 9 },
                { "bytes put", "main", 16 },   { "bytes got", "main", 32 },
                { "sampled time", "main", 5 }, { "sampled time", "main/work", 20 },
                { "time", "main/work", 4 } };
  g_autoptr (TlTrace) trace = make_archive (put_measures);

  for (guint i = 0; i < G_N_ELEMENTS (costs); i++)
    g_assert_cmpfloat (tl_test_get_cost (trace, NULL, costs[i].metric, costs[i].path).exclusive, ==,
                       costs[i].value);
  g_assert_cmpuint (tl_test_count_warnings (trace, "not shown"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "call path that the tree lacks"), ==, 1);
}

static void
put_many (OTF2_EvtWriter *writer)
{
  for (guint64 i = 0; i < 40000; i++)
    {
      CHECK (OTF2_EvtWriter_Enter (writer, AT (2 * i), WORK));
      CHECK (OTF2_EvtWriter_Leave (writer, AT (2 * i + 1), WORK));
    }
}

/* Past the cut, the library's buffer still holds an earlier chunk. */
static void
test_cut_in_a_later_chunk (void)
{
  g_autoptr (TlTrace) whole = make_archive (put_many);
  g_autoptr (TlSummary) all = tl_test_summarize (whole, NULL);
  g_autoptr (GBytes) bytes = tl_test_read (tl_test_path ("made/run/0.evt"));

  tl_test_assert_span (all, "work", 40000, 40000, 40000);
  for (gsize length = 3 * OTF2_CHUNK_SIZE_MIN; length < 3 * OTF2_CHUNK_SIZE_MIN + 100; length += 33)
    {
      g_autoptr (TlTrace) trace =
          tl_test_load (tl_test_write ("made/run/0.evt", g_bytes_get_data (bytes, NULL), length));
      g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

      g_assert_false (tl_trace_is_complete (trace));
      g_assert_cmpuint (tl_test_count_warnings (trace, "0.evt: The events are cut off"), ==, 1);
      g_assert_cmpfloat_with_epsilon (summary->n_spans, (double) length / 24, 10);
    }
}

static void
test_any_file_opens_it (void)
{
  static const char *const paths[] = { THREADS, THREADS "/traces.otf2", THREADS "/traces.def",
                                       THREADS "/traces/17.evt", THREADS "/traces/0.def" };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (paths[i]));
      g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

      g_assert_true (tl_trace_is_complete (trace));
      g_assert_cmpuint (summary->n_locations, ==, 10);
      g_assert_cmpfloat (summary->n_spans, ==, 272);
      g_assert_cmpuint (summary->n_messages, ==, 36);
    }
}

static void
test_allocations (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/otf2-malloc"));
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpfloat (summary->n_spans, ==, 60);
  g_assert_cmpuint (summary->n_blocks, ==, 36);
  g_assert_cmpuint (summary->n_freed, ==, 34);
}

static void
test_missing_files (void)
{
  const char *folder = tl_test_copy (THREADS, "run");
  g_autoptr (TlTrace) trace = NULL;

  g_assert_cmpint (g_remove (tl_test_path ("run/traces/4.evt")), ==, 0);
  g_assert_cmpint (g_remove (tl_test_path ("run/traces/5.def")), ==, 0);
  tl_test_write_text ("run/traces/9.def", "?");
  trace = tl_test_load (folder);
  g_assert_false (tl_trace_is_complete (trace));
  g_assert_cmpuint (tl_test_count_warnings (trace, "4.evt: The file is missing"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "own definitions are missing"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "9.def: The definitions are cut off"), ==, 1);

  g_assert_cmpint (g_remove (tl_test_path ("run/traces.def")), ==, 0);
  tl_test_assert_refused (folder, TL_ERROR_DAMAGED, ".def file is missing");
  g_assert_cmpint (g_rename (tl_test_path ("run/traces.otf2"), tl_test_path ("run/anchor")), ==, 0);
  tl_test_assert_refused (tl_test_path ("run/anchor"), TL_ERROR_UNSUPPORTED, "must end in .otf2");
  tl_test_assert_refused (tl_test_path ("run/traces/0.evt"), TL_ERROR_UNSUPPORTED, "no anchor");
}

/* The library would ask for 16 GB for this program's arguments, and read on past its buffer. */
static void
test_false_count (void)
{
  static const guint8 events[] = {
    3, 0x42, [18] = 12, 0, 83, 6, 0, 4, 0xFE, 0xFF, 0xFF, 0xFF, 2, 1
  };
  g_autoptr (TlTrace) trace = NULL;

  tl_test_copy (THREADS, "run");
  trace = tl_test_load (tl_test_write ("run/traces/0.evt", events, sizeof events));
  g_assert_cmpuint (
      tl_test_count_warnings (trace, "0.evt: The events are cut off or damaged (at byte 20)"), ==,
      1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/otf2/any-file-opens-it", test_any_file_opens_it);
  g_test_add_func ("/otf2/allocations", test_allocations);
  g_test_add_func ("/otf2/calls", test_calls);
  g_test_add_func ("/otf2/measures", test_measures);
  g_test_add_func ("/otf2/missing-files", test_missing_files);
  g_test_add_func ("/otf2/cut-in-a-later-chunk", test_cut_in_a_later_chunk);
  g_test_add_func ("/otf2/false-count", test_false_count);

  return g_test_run ();
}

#else

static void
test_lacking (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/ring.pv"));
  g_autoptr (GError) error = NULL;

  tl_test_assert_refused (tl_test_source (THREADS), TL_ERROR_UNSUPPORTED, "lacks libotf2");
  g_assert_null (tl_export (trace, &TL_FILTER_ALL,
                            &(TlExportOptions){ TL_EXPORT_OTF2, tl_test_path ("out") }, NULL, NULL,
                            &error));
  g_assert_error (error, TL_ERROR, TL_ERROR_UNSUPPORTED);
  g_assert_cmpstr (tl_test_list (tl_test_path ("")), ==, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/otf2/lacking", test_lacking);
  return g_test_run ();
}

#endif
