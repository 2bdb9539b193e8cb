/* The counts for real logs are those that legion_prof gives. */

#include "tl-details.h"
#include "tl-test.h"

#define MIX_26 "data/samples/tasks/prof_1.gz"
#define MIX_24 "tests/data/legion-mix-24.06"
#define CIRCUIT_22 "tests/data/legion-circuit-2node-22.09"
#define CRASHED "tests/data/legion-crashed-24.06"

typedef struct
{
  const char *path;
  guint n_records;
  guint counts[9];         /* in the order of `groups` */
  gint64 fill_bytes;       /* or -1 where the oracle gives none */
  const guint *partitions; /* in the order of `partition_kinds`, or NULL likewise */
} Case;

static const char *const groups[] = {
  "Task",     "Meta-task", "Mapper call", "Runtime call", "Application call",
  "Profiler", "Copy",      "Fill",        "Partition"
};

static const char *const partition_kinds[] = { "Unions",
                                               "Union Reduction",
                                               "Intersections",
                                               "Intersection Reduction",
                                               "Difference",
                                               "Differences",
                                               "Equal Partition",
                                               "Partition by Field",
                                               "Partition by Image",
                                               "Partition by Preimage" };

static const guint mix_26_partitions[] = { 1, 26, 1, 180, 10, 1, 0, 1, 4, 1 };
static const guint mix_24_partitions[] = { 1, 11, 1, 183, 9, 1, 1, 1, 4, 1 };
static const guint circuit_partitions[] = { 0, 20, 2, 173, 38, 4, 12, 1, 4, 1 };

static const Case cases[] = {
  { MIX_26, 9670, { 30, 1752, 103, 374, 28, 16, 53, 20, 225 }, 245632, mix_26_partitions },
  { MIX_24, 3740, { 41, 369, 124, 351, 42, 684, 28, 20, 213 }, 294912, mix_24_partitions },
  { CIRCUIT_22, 11069, { 49, 3668, 190, 0, 0, 4143, TL_NONE, 35, 253 }, -1, NULL },
  { "tests/data/legion-circuit-2node-24.06",
    11302,
    { 50, 2616, 247, 493, 0, 3053, 76, 35, 255 },
    912,
    circuit_partitions },
  { "tests/data/legion-fibonacci-24.06",
    6211,
    { 247, 1308, 1155, 807, 0, 1555, 0, 0, 0 },
    0,
    NULL },
  { "tests/data/legion-ghost-26.03", 3552, { 44, 502, 168, 599, 0, 9, 36, 0, 0 }, 0, NULL },
};

/* Returns the TlFocus of every span and box whose function has that group or name. */
static GArray *
find_items (TlTrace *trace, const char *group_or_name)
{
  static const TlSeriesKind kinds[] = { TL_SERIES_LANE, TL_SERIES_BOXES };
  GArray *found = g_array_new (FALSE, FALSE, sizeof (TlFocus));

  for (guint kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    {
      gsize n_lanes;
      const TlSeries *lanes = tl_trace_get_series (trace, kinds[kind], TL_NONE, &n_lanes);

      for (gsize i = 0; i < n_lanes; i++)
        for (guint64 row = 0; row < tl_series_get_length (&lanes[i]); row++)
          {
            TlFocus focus = tl_focus_make (&lanes[i], tl_series_get (&lanes[i], row));
            const TlFunction *function = tl_trace_get_context_function (trace, focus.context);

            if (g_strcmp0 (function->group, group_or_name) == 0
                || g_str_equal (function->name, group_or_name))
              g_array_append_val (found, focus);
          }
    }

  return found;
}

static guint
count_items (TlTrace *trace, const char *group_or_name)
{
  g_autoptr (GArray) items = find_items (trace, group_or_name);

  return items->len;
}

static const TlDetail *
find_detail (const GArray *details, const char *key)
{
  for (guint i = 0; i < details->len; i++)
    if (g_str_has_prefix (g_array_index (details, TlDetail, i).key, key))
      return &g_array_index (details, TlDetail, i);
  return NULL;
}

/* How many items of a group or name have a detail with that key, and with `part` in its value. */
static guint
count_details (TlTrace *trace, const char *group_or_name, const char *key, const char *part)
{
  g_autoptr (GArray) items = find_items (trace, group_or_name);
  guint n_found = 0;

  for (guint i = 0; i < items->len; i++)
    {
      g_autoptr (GArray) details = tl_details_new (trace, &g_array_index (items, TlFocus, i));
      const TlDetail *detail = find_detail (details, key);

      n_found += detail != NULL && strstr (detail->value, part) != NULL;
    }

  return n_found;
}

static gint64
sum_fills (TlTrace *trace)
{
  g_autoptr (GArray) fills = find_items (trace, "Fill");
  const TlColumn *items = tl_trace_get_items (trace);
  gint64 sum_bytes = 0;

  for (guint64 row = 0; row < items->n_rows; row++)
    for (guint i = 0; i < fills->len; i++)
      if (tl_column_get (items, row, TL_ITEM_TRACK) == g_array_index (fills, TlFocus, i).track
          && tl_column_get (items, row, TL_ITEM_BEGIN_NS)
                 == g_array_index (fills, TlFocus, i).begin_ns)
        sum_bytes += tl_column_get (items, row, TL_ITEM_SIZE_BYTES);
  return sum_bytes;
}

static void
count_line (const char *line, gpointer n_lines)
{
  *(guint *) n_lines += !g_str_has_prefix (line, "file ");
}

static guint
count_records (const char *path)
{
  g_autoptr (TlFound) found = tl_locate ((const char *const[]){ path, NULL }, NULL);
  guint n_lines = 0;
  g_autoptr (TlTrace) trace =
      tl_trace_dump (found->inputs->pdata[0], count_line, &n_lines, NULL, NULL);

  g_assert_nonnull (trace);
  return n_lines;
}

static void
test_real (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (test->path));

  g_assert_true (tl_trace_is_complete (trace));
  g_assert_cmpuint (count_records (tl_test_source (test->path)), ==, test->n_records);
  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    if (test->counts[i] != TL_NONE)
      g_assert_cmpuint (count_items (trace, groups[i]), ==, test->counts[i]);
  for (guint i = 0; test->partitions != NULL && i < G_N_ELEMENTS (partition_kinds); i++)
    g_assert_cmpuint (count_items (trace, partition_kinds[i]), ==, test->partitions[i]);
  if (test->fill_bytes >= 0)
    g_assert_cmpint (sum_fills (trace), ==, test->fill_bytes);
}

static void
test_crashed (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (CRASHED));

  g_assert_false (tl_trace_is_complete (trace));
  g_assert_cmpuint (tl_test_count_warnings (trace, "cut off"), ==, 1);
  g_assert_cmpuint (count_records (tl_test_source (CRASHED)), ==, 3245);
}

/* A cause cannot start after what it explains has ended, on one node's clock. */
static void
test_links (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (MIX_26));
  g_autoptr (GArray) tasks = find_items (trace, "smooth [cpu]");

  g_assert_cmpuint (tasks->len, ==, 8);
  for (guint i = 0; i < tasks->len; i++)
    {
      const TlFocus *task = &g_array_index (tasks, TlFocus, i);
      g_autoptr (GArray) details = tl_details_new (trace, task);
      const TlDetail *parent = find_detail (details, "Launched by"),
                     *critical = find_detail (details, "Critical predecessor");

      g_assert_nonnull (find_detail (details, "Deferred"));
      g_assert_nonnull (find_detail (details, "Delayed"));
      g_assert_cmpstr (tl_trace_get_context_function (trace, parent->target.context)->name, ==,
                       "main");
      g_assert_true (critical->is_link);
      if (tl_trace_get_process (trace, critical->target.track)
          == tl_trace_get_process (trace, task->track))
        g_assert_cmpint (critical->target.begin_ns, <=, task->begin_ns);
    }
}

/* The values are those of the records, as the dump prints them. */
static void
test_details (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (MIX_26));

  g_assert_cmpuint (count_details (trace, "Partition", "Inputs", ""), ==, 6);
  g_assert_cmpuint (count_details (trace, "Partition", "From", "Instance"), ==, 6);
  g_assert_cmpuint (
      count_details (trace, "Partition by Image", "Inputs", "[64:3967] (sparse, 1024 points)"), ==,
      1);
  g_assert_cmpuint (count_details (trace, "Instance", "Points", "["), ==, 16);
  g_assert_cmpuint (count_details (trace, "Copy", "Reduction operator", "1048588"), ==, 16);
  g_assert_cmpuint (count_details (trace, "Profiler", "Created by", "Instance"), ==, 16);
  g_assert_cmpuint (count_details (trace, "Profiler", "Operation id", ""), ==, 16);
}

/* Reading one node changes no link within it, though the event graph passes through the other. */
static void
test_links_of_one_node (void)
{
  g_autoptr (TlFound) found =
      tl_locate ((const char *const[]){ tl_test_source (MIX_26), NULL }, NULL);
  g_autoptr (TlInput) input = tl_input_new_for_nodes (found->inputs->pdata[0], "1", NULL);
  g_autoptr (TlTrace) part = tl_trace_load (input, NULL, NULL, NULL);
  g_autoptr (TlTrace) whole = tl_test_load (tl_test_source (MIX_26));
  g_autoptr (GArray) in_part = find_items (part, "Meta-task");
  g_autoptr (GArray) in_whole = find_items (whole, "Meta-task");
  guint n_compared = 0;

  for (guint i = 0; i < in_part->len; i++)
    for (guint j = 0; j < in_whole->len; j++)
      {
        const TlFocus *own = &g_array_index (in_part, TlFocus, i),
                      *same = &g_array_index (in_whole, TlFocus, j);
        g_autoptr (GArray) details = NULL;
        g_autoptr (GArray) all_details = NULL;
        const TlDetail *expected;

        if (own->begin_ns != same->begin_ns || own->end_ns != same->end_ns)
          continue;

        details = tl_details_new (part, own);
        all_details = tl_details_new (whole, same);
        expected = find_detail (all_details, "Critical");
        if (expected != NULL && strstr (expected->value, "\nNode 1") != NULL)
          {
            g_assert_cmpstr (find_detail (details, "Critical")->value, ==, expected->value);
            n_compared++;
          }
      }

  g_assert_cmpuint (n_compared, >, 100);
  g_assert_cmpuint (tl_test_count_warnings (part, "could belong to"), ==, 0);
}

static void
test_nodes (void)
{
  g_autoptr (TlFound) found =
      tl_locate ((const char *const[]){ tl_test_source (MIX_26), NULL }, NULL);
  guint n_tasks = 0, n_copies = 0;

  for (guint node = 0; node < 2; node++)
    {
      g_autoptr (TlInput) input =
          tl_input_new_for_nodes (found->inputs->pdata[0], node == 0 ? "0" : "1-5", NULL);
      g_autoptr (TlTrace) trace = tl_trace_load (input, NULL, NULL, NULL);

      g_assert_cmpuint (count_items (trace, "Task"), >, 0);
      n_tasks += count_items (trace, "Task");
      n_copies += count_items (trace, "Copy");
    }

  /* A copy between the nodes belongs to both. */
  g_assert_cmpuint (n_tasks, ==, 30);
  g_assert_cmpuint (n_copies, >, 53);
  g_assert_null (tl_input_new_for_nodes (found->inputs->pdata[0], "3-1", NULL));
}

static void
test_missing_node (void)
{
  g_autoptr (GBytes) bytes = tl_test_read (tl_test_source ("data/samples/tasks/prof_0.gz"));
  g_autoptr (TlTrace) trace = tl_test_load (
      tl_test_write ("run0-node0.log", g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));

  g_assert_cmpuint (tl_test_count_warnings (trace, "no data for these ranks: 1"), ==, 1);
  g_assert_cmpuint (count_items (trace, "main"), ==, 1);
}

/* Each digit of `sizes` is the size of the next value. */
static void
put (GByteArray *log, guint id, const char *sizes, const guint64 *values, const char *text)
{
  tl_test_put (log, id, 4, FALSE);
  for (guint i = 0; sizes[i] != '\0'; i++)
    tl_test_put (log, values[i], (guint) (sizes[i] - '0'), FALSE);
  if (text != NULL)
    g_byte_array_append (log, (const guint8 *) text, (guint) strlen (text) + 1);
}

/* New ids, records, fields, types, sizes and orders, and no gzip. */
static void
test_future (void)
{
  static const char header[] =
      "FileType: BinaryLegionProf v: 2040\n"
      "legion-40.12.0\n"
      "Weather {id:900, rain:millimetres:3, sky:string:-1}\n"
      "TaskKind {id:7, priority:signed char:1, task_id:TaskID:2, name:string:-1}\n"
      "TaskInfo {id:3, stop:timestamp_t:4, start:timestamp_t:6, energy:joules_t:5, "
      "op_id:UniqueID:8, task_id:TaskID:8, proc_id:ProcID:8}\n"
      "TaskWaitInfo {id:4, op_id:UniqueID:2, wait_start:timestamp_t:2, wait_ready:timestamp_t:2, "
      "wait_end:timestamp_t:2}\n"
      "\n";
  const guint64 processor = G_GUINT64_CONSTANT (0x1d00000000000001);
  g_autoptr (GByteArray) log = g_byte_array_new ();
  g_autoptr (TlTrace) trace = NULL;
  g_autoptr (TlSummary) summary = NULL;
  g_autoptr (GArray) tasks = NULL;

  g_byte_array_append (log, (const guint8 *) header, sizeof header - 1);
  put (log, 900, "3", (guint64[]){ 12 }, "grey");
  put (log, 3, "465888", (guint64[]){ 9000, 1000, 77, 5, 42, processor }, NULL);
  put (log, 4, "2222", (guint64[]){ 5, 2000, 4000, 5000 }, NULL);
  put (log, 3, "465888", (guint64[]){ 9500, 3000, 77, 6, 43, processor }, NULL);
  put (log, 7, "12", (guint64[]){ 1, 42 }, "<b>late</b> %n");
  put (log, 7, "12", (guint64[]){ 1, 43 }, "other");

  trace = tl_test_load (tl_test_write ("any.name", log->data, log->len));
  summary = tl_test_summarize (trace, NULL);
  tasks = find_items (trace, "Task");
  g_assert_true (tl_trace_is_complete (trace));
  tl_test_assert_span (summary, "<b>late</b> %n", 1, 8000, 5000);
  tl_test_assert_span (summary, "other", 1, 6500, 6500);
  g_assert_cmpuint (g_array_index (tasks, TlFocus, 0).lane, !=,
                    g_array_index (tasks, TlFocus, 1).lane);
}

#define PROCESSOR(node) (G_GUINT64_CONSTANT (0x1d00000000000001) | (guint64) (node) << 40)
#define MEMORY(index) (G_GUINT64_CONSTANT (0x1e00000000000000) | (index))
#define EVENT(node, index)                                                                         \
  (G_GUINT64_CONSTANT (1) << 63 | (guint64) (node) << 47 | (guint64) (index) << 20)

enum
{
  TASK_RECORD = 1,
  CALL_RECORD,
  MESSAGE_RECORD,
  COPY_RECORD,
  LEG_RECORD
};

static GByteArray *
begin_log (void)
{
  static const char header[] =
      "FileType: BinaryLegionProf v: 1.0\n"
      "TaskInfo {id:1, task_id:8, proc_id:8, start:8, stop:8, fevent:8}\n"
      "RuntimeCallInfo {id:2, kind:8, proc_id:8, start:8, stop:8, fevent:8}\n"
      "MessageInfo {id:3, proc_id:8, spawn:8, create:8, start:8, stop:8, creator:8}\n"
      "CopyInfo {id:4, size:8, start:8, stop:8, fevent:8}\n"
      "CopyInstInfo {id:5, src:8, dst:8, dst_fid:8, fevent:8}\n"
      "\n";

  return g_byte_array_append (g_byte_array_new (), (const guint8 *) header, sizeof header - 1);
}

static TlTrace *
load_log (const GByteArray *log)
{
  return tl_test_load (tl_test_write ("run.log", log->data, log->len));
}

/* Thousands of tasks run at once, in no order, and one far later; each makes its call at its end.
 */
static void
test_many_hosts (void)
{
  const guint64 n_hosts = 3001, late_ns = (guint64) 1 << 50;
  g_autoptr (GByteArray) log = begin_log ();
  g_autoptr (TlTrace) trace = NULL;

  for (guint64 i = 0; i < n_hosts; i++)
    {
      guint64 start_ns = i > 0 ? i * 7 % n_hosts : late_ns;

      put (log, CALL_RECORD, "88888",
           (guint64[]){ 1, PROCESSOR (0), start_ns + 8990, start_ns + 9000, EVENT (0, i) }, NULL);
      put (log, TASK_RECORD, "88888",
           (guint64[]){ 1, PROCESSOR (0), start_ns, start_ns + 9000, EVENT (0, i) }, NULL);
    }
  put (log, CALL_RECORD, "88888", (guint64[]){ 1, PROCESSOR (0), 20000, 20003, EVENT (0, 1) },
       NULL);

  trace = load_log (log);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "Task 1/Runtime Call 1").inclusive, ==,
                     30010);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "Runtime Call 1").inclusive, ==, 3);
}

static void
test_callees (void)
{
  g_autoptr (GByteArray) log = begin_log ();
  g_autoptr (TlTrace) trace = NULL;

  put (log, TASK_RECORD, "88888", (guint64[]){ 1, PROCESSOR (0), 0, 1000, EVENT (0, 1) }, NULL);
  for (guint64 kind = 1; kind <= 7; kind++)
    put (log, CALL_RECORD, "88888",
         (guint64[]){ kind, PROCESSOR (0), kind * 100, kind * 110, EVENT (0, 1) }, NULL);
  put (log, CALL_RECORD, "88888", (guint64[]){ 8, PROCESSOR (0), 301, 302, EVENT (0, 1) }, NULL);

  trace = load_log (log);
  g_assert_cmpuint (count_details (trace, "Task", "Callee", "Runtime Call 7"), ==, 1);
  g_assert_cmpuint (count_details (trace, "Task", "Shorter callees", "2"), ==, 1);
  g_assert_cmpuint (count_details (trace, "Runtime call", "Called in", "Task 1"), ==, 7);
  g_assert_cmpuint (count_details (trace, "Runtime call", "Callee", ""), ==, 1);
  g_assert_cmpuint (count_details (trace, "Runtime Call 3", "Callee", "Runtime Call 8"), ==, 1);
  g_assert_cmpuint (count_details (trace, "Runtime Call 8", "Called in", "Runtime Call 3"), ==, 1);
}

static void
test_copy_on_two_channels (void)
{
  g_autoptr (GByteArray) log = begin_log ();
  g_autoptr (TlTrace) trace = NULL;

  for (guint64 i = 1; i <= 3; i++)
    {
      put (log, COPY_RECORD, "8888", (guint64[]){ 64, i * 10, i * 10 + 5, EVENT (0, i) }, NULL);
      put (log, LEG_RECORD, "8888", (guint64[]){ MEMORY (0), MEMORY (1), i, EVENT (0, i) }, NULL);
      put (log, LEG_RECORD, "8888", (guint64[]){ MEMORY (0), MEMORY (i), 9, EVENT (0, i) }, NULL);
    }

  trace = load_log (log);
  g_assert_cmpuint (tl_trace_get_messages (trace)->n_rows, ==, 3);
  g_assert_cmpuint (count_items (trace, "Copy"), ==, 5);
  g_assert_cmpuint (count_details (trace, "Copy", "Fields", "1, 9"), ==, 1);
  g_assert_cmpuint (count_details (trace, "Copy", "Fields", "2, 9"), ==, 2);
  g_assert_cmpuint (count_details (trace, "Copy", "Fields", "3, 9"), ==, 2);
}

static void
assert_critical (TlTrace *trace, const char *name, const char *cause)
{
  g_assert_cmpuint (count_details (trace, name, "Critical", cause), ==, 1);
}

static GByteArray *
begin_graph (void)
{
  static const char header[] =
      "FileType: BinaryLegionProf v: 1.0\n"
      "TaskInfo {id:1, task_id:1, proc_id:8, create:2, start:2, stop:2, creator:1, critical:1, "
      "fevent:1}\n"
      "ImplicitTaskInfo {id:2, task_id:1, proc_id:8, start:2, stop:2, fevent:1}\n"
      "MessageInfo {id:3, lg_id:1, proc_id:8, spawn:2, create:2, start:2, stop:2, creator:1, "
      "critical:1}\n"
      "InstTimelineInfo {id:4, inst_uid:1, mem_id:8, create:2, ready:2, destroy:2, creator:1}\n"
      "EventMergerInfo {id:5, result:1, fevent:1, performed:2, pre0:1, pre1:1}\n"
      "CompletionQueueInfo {id:6, result:1, fevent:1, performed:2, pre0:1, pre1:1}\n"
      "InstanceReadyInfo {id:7, result:1, precondition:1, inst_uid:1, performed:2}\n"
      "BarrierArrivalInfo {id:8, result:8, fevent:1, performed:2, precondition:1}\n"
      "ProfTaskInfo {id:9, proc_id:8, start:2, stop:2, creator:1, completion:1}\n"
      "EventTriggerInfo {id:10, result:1, fevent:1, performed:2, precondition:8}\n"
      "\n";
  GByteArray *log =
      g_byte_array_append (g_byte_array_new (), (const guint8 *) header, sizeof header - 1);

  /* Tasks 1 to 3 have the events 1 to 3, which fire at 100, 200 and 300. */
  for (guint64 i = 1; i <= 3; i++)
    put (log, 1, "18222111", (guint64[]){ i, PROCESSOR (0), 0, 0, 100 * i, 0, 0, i }, NULL);
  put (log, 5, "11211", (guint64[]){ 50, 1, 10, 2, 3 }, NULL);
  return log;
}

/* Task 1 creates it. */
static void
put_dependent (GByteArray *log, guint64 task, guint64 create_ns, guint64 critical)
{
  put (log, 1, "18222111",
       (guint64[]){ task, PROCESSOR (0), create_ns, 900 + task, 901 + task, 1, critical, task },
       NULL);
}

/* The rules are those of legion_prof. */
static void
test_critical_work (void)
{
  const guint64 barrier = G_GUINT64_CONSTANT (0x2000000000100000);
  g_autoptr (GByteArray) log = begin_graph ();
  g_autoptr (TlTrace) trace = NULL;

  put_dependent (log, 10, 50, 50);
  put_dependent (log, 11, 300, 50);
  put (log, 6, "11211", (guint64[]){ 51, 1, 10, 3, 2 }, NULL);
  put_dependent (log, 12, 50, 51);
  put (log, 5, "11211", (guint64[]){ 52, 2, 300, 3, 0 }, NULL);
  put_dependent (log, 13, 50, 52);
  put (log, 5, "11211", (guint64[]){ 53, 1, 10, 3, 99 }, NULL);
  put_dependent (log, 14, 50, 53);
  put (log, 2, "18221", (guint64[]){ 4, PROCESSOR (0), 0, 800, 54 }, NULL);
  put (log, 10, "1128", (guint64[]){ 54, 2, 150, 0 }, NULL);
  put_dependent (log, 15, 50, 54);
  put (log, 8, "8121", (guint64[]){ barrier + 1, 1, 10, 3 }, NULL);
  put (log, 8, "8121", (guint64[]){ barrier + 2, 2, 20, 0 }, NULL);
  put (log, 10, "1128", (guint64[]){ 55, 1, 30, barrier + 2 }, NULL);
  put_dependent (log, 16, 50, 55);
  put (log, 1, "18222111", (guint64[]){ 17, PROCESSOR (0), 500, 990, 991, 0, 2, 17 }, NULL);
  put (log, 3, "18222211", (guint64[]){ 1, PROCESSOR (0), 150, 250, 260, 270, 1, 2 }, NULL);

  trace = load_log (log);
  assert_critical (trace, "Task 10", "Task 3\n"); /* the last input of a merge */
  assert_critical (trace, "Task 11", "Task 1\n"); /* created no earlier than that */
  assert_critical (trace, "Task 12", "Task 2\n"); /* the first input of a queue */
  assert_critical (trace, "Task 13", "Task 2\n"); /* merged as the input fired */
  assert_critical (trace, "Task 14", "Not in this trace");
  assert_critical (trace, "Task 15", "Task 2\n");     /* it triggered an implicit task's event */
  assert_critical (trace, "Task 16", "Task 3\n");     /* the barrier's generation before */
  assert_critical (trace, "Task 17", "Task 2\n");     /* it has no creator */
  assert_critical (trace, "Meta-task 1", "Task 2\n"); /* sent before that ended */
}

static void
test_critical_instances (void)
{
  g_autoptr (GByteArray) log = begin_graph ();
  g_autoptr (TlTrace) trace = NULL;

  for (guint64 i = 0; i < 3; i++)
    {
      put (log, 4, "182221", (guint64[]){ 60 + i, MEMORY (0), 20, 310 + i, 700, 1 }, NULL);
      put (log, 9, "82211", (guint64[]){ PROCESSOR (0), i == 0 ? 320 : 30, 330, 60 + i, 0 }, NULL);
    }
  put (log, 7, "1112", (guint64[]){ 70, 3, 61, 20 }, NULL);
  put_dependent (log, 10, 500, 60);

  trace = load_log (log);
  assert_critical (trace, "Instance", "Task 1\n");          /* it was ready at once */
  assert_critical (trace, "Instance", "Task 3\n");          /* its precondition */
  assert_critical (trace, "Instance", "Not in this trace"); /* it waited for room */
  assert_critical (trace, "Task 10", "Instance");           /* for that to be freed */
}

/* Of 100 messages in both directions some take 2 ms, and node 1's clock is ahead by `skew_ns`. */
static guint64
count_slow_messages (guint n_slow, guint64 skew_ns)
{
  g_autoptr (GByteArray) log = begin_log ();
  g_autoptr (TlTrace) trace = NULL;

  for (guint i = 0; i < 100; i++)
    {
      guint to = i % 2;
      guint64 sent_ns = 1000 + (to == 0 ? skew_ns : 0);
      guint64 came_ns = 1000 + (to == 1 ? skew_ns : 0) + (i < n_slow ? 2000000 : 10);

      put (log, MESSAGE_RECORD, "888888",
           (guint64[]){ PROCESSOR (to), sent_ns, came_ns, came_ns, came_ns + 1, EVENT (1 - to, i) },
           NULL);
    }

  trace = load_log (log);
  return tl_test_count_warnings (trace, "took over 1 ms");
}

static void
test_slow_messages (void)
{
  g_assert_cmpuint (count_slow_messages (4, 0), ==, 0);
  g_assert_cmpuint (count_slow_messages (5, 0), ==, 5);
  g_assert_cmpuint (count_slow_messages (0, 4000000), ==, 0);
  g_assert_cmpuint (count_slow_messages (10, 4000000), ==, 10);
}

static void
assert_title (const char *name, const char *title)
{
  g_autoptr (GByteArray) log = begin_log ();
  g_autoptr (TlFound) found =
      tl_locate ((const char *const[]){ tl_test_write (name, log->data, log->len), NULL }, NULL);
  g_autofree char *given = tl_input_dup_title (found->inputs->pdata[0]);

  g_assert_cmpstr (given, ==, title);
}

static void
test_title (void)
{
  assert_title ("circuit/prof_1.gz", "circuit");
  assert_title ("circuit/prof_0.gz", "circuit");
  assert_title ("circuit/tuned_0.gz", "tuned_0.gz");
  assert_title ("circuit/legate_0.prof", "legate_0.prof");
  assert_title ("circuit/prof_1.gz", "prof_0.gz");
}

static void
test_advice (void)
{
  g_autoptr (GError) empty = NULL;
  g_autoptr (GError) text = NULL;

  g_assert_null (tl_test_try_load (tl_test_write_text ("prof_0.gz", ""), &empty));
  g_assert_nonnull (strstr (empty->message, "-lg:prof_footprint 0"));
  g_assert_null (tl_test_try_load (
      tl_test_write_text ("run.log", "[0 - 7f] 0.1 {2}{legion_prof}: Prof Meta Desc 0\n"), &text));
  g_assert_nonnull (strstr (text->message, "-lg:prof_logfile"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_data_func ("/legion/26.03", &cases[0], test_real);
  g_test_add_data_func ("/legion/24.06", &cases[1], test_real);
  g_test_add_data_func ("/legion/22.09", &cases[2], test_real);
  g_test_add_data_func ("/legion/circuit", &cases[3], test_real);
  g_test_add_data_func ("/legion/fibonacci", &cases[4], test_real);
  g_test_add_data_func ("/legion/ghost", &cases[5], test_real);
  g_test_add_func ("/legion/crashed", test_crashed);
  g_test_add_func ("/legion/links", test_links);
  g_test_add_func ("/legion/nodes", test_nodes);
  g_test_add_func ("/legion/missing-node", test_missing_node);
  g_test_add_func ("/legion/future", test_future);
  g_test_add_func ("/legion/details", test_details);
  g_test_add_func ("/legion/links-of-one-node", test_links_of_one_node);
  g_test_add_func ("/legion/many-hosts", test_many_hosts);
  g_test_add_func ("/legion/callees", test_callees);
  g_test_add_func ("/legion/copy-on-two-channels", test_copy_on_two_channels);
  g_test_add_func ("/legion/slow-messages", test_slow_messages);
  g_test_add_func ("/legion/critical-work", test_critical_work);
  g_test_add_func ("/legion/critical-instances", test_critical_instances);
  g_test_add_func ("/legion/title", test_title);
  g_test_add_func ("/legion/advice", test_advice);

  return g_test_run ();
}
