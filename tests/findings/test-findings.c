/* Each case plays a program twice: with a planted fault, and as its healthy twin. */

#include "tl-findings.h"
#include "tl-heap-writer.h"
#include "tl-test-run.h"

#define N_STEPS 20

typedef TlTrace *(*Program) (gboolean has_fault);

typedef struct
{
  const char *name;
  Program program;
  const char *kind;
  const char *function;
  const char *track; /* the only one to blame, or NULL */
  double cost;
  guint n_findings;
} Case;

static TlFindings *
analyse (TlTrace *trace)
{
  g_autoptr (TlTrace) owned = trace;

  return tl_findings_new (owned, &TL_FILTER_ALL, NULL, NULL);
}

/* Up to 2% off, as real times are. */
static gint64
jitter (gint64 time_ns, guint seed)
{
  return time_ns + time_ns / 1000 * (gint64) (seed * 2654435761U % 21);
}

static TlTrace *
play_imbalance (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (8);

  for (guint step = 0; step < N_STEPS; step++)
    {
      for (guint rank = 0; rank < run.n_ranks; rank++)
        {
          tl_test_run_enter (&run, rank, "relax");
          tl_test_run_call (&run, rank, "lib:dgemm",
                            jitter ((has_fault && rank == 7 ? 30 : 10) * TL_MS, step * 8 + rank));
          tl_test_run_leave (&run, rank);
          tl_test_run_call (&run, rank, "residual", 5 * TL_MS);
        }
      tl_test_run_barrier (&run);
    }

  return tl_test_run_finish (&run);
}

/* The totals are even, so only the waits show it. The extra work is over before anyone waits. */
static TlTrace *
play_roving_delay (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (4);

  for (guint step = 0; step < N_STEPS; step++)
    {
      for (guint rank = 0; rank < run.n_ranks; rank++)
        {
          tl_test_run_call (&run, rank, "refine", (has_fault && rank == step % 4 ? 11 : 1) * TL_MS);
          tl_test_run_call (&run, rank, "solve", 30 * TL_MS);
        }
      tl_test_run_barrier (&run);
    }

  return tl_test_run_finish (&run);
}

/* Ranks 1 and 2 are late too, but only because they wait for rank 0. */
static TlTrace *
play_late_sender (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (4);

  for (guint step = 0; step < N_STEPS; step++)
    {
      tl_test_run_call (&run, 0, "read_input", has_fault ? 10 * TL_MS : 1000);
      for (guint rank = 0; rank < run.n_ranks; rank++)
        tl_test_run_call (&run, rank, "solve", 20 * TL_MS);
      for (guint rank = 1; rank < run.n_ranks; rank++)
        tl_test_run_message (&run, rank - 1, rank, FALSE);
    }

  return tl_test_run_finish (&run);
}

static TlTrace *
play_late_receiver (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (2);

  for (guint step = 0; step < N_STEPS; step++)
    {
      tl_test_run_call (&run, 0, "produce", 10 * TL_MS);
      tl_test_run_call (&run, 1, "produce", 10 * TL_MS);
      tl_test_run_call (&run, 1, "write_log", has_fault ? 10 * TL_MS : 1000);
      tl_test_run_message (&run, 0, 1, TRUE);
    }

  return tl_test_run_finish (&run);
}

/* In the healthy twin the longest call has others close behind. */
static TlTrace *
play_long_tail (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (16);

  for (guint rank = 0; rank < run.n_ranks; rank++)
    for (guint step = 0; step < 3000; step++)
      tl_test_run_call (&run, rank, "lookup",
                        (step == 0 && rank < (has_fault ? 1 : 3) ? 110 - 25 * rank : 1) * TL_MS);

  return tl_test_run_finish (&run);
}

static TlTrace *
play_outlier (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (1);

  for (guint step = 0; step < 3000; step++)
    {
      tl_test_run_enter (&run, 0, "step");
      tl_test_run_call (&run, 0, "lookup",
                        has_fault && step == 2000 ? 500 * TL_MS : jitter (TL_MS, step));
      tl_test_run_leave (&run, 0);
    }

  return tl_test_run_finish (&run);
}

static TlTrace *
play_overhead (gboolean has_fault)
{
  TlTestRun run = tl_test_run_begin (1);

  for (guint step = 0; step < N_STEPS; step++)
    {
      tl_test_run_call (&run, 0, "solve", 10 * TL_MS);
      tl_test_run_call (&run, 0, "runtime:flush", has_fault ? 10 * TL_MS : TL_MS / 10);
    }

  return tl_test_run_finish (&run);
}

static guint32
add_path (TlBuilder *builder, const char *path, TlEdge edge)
{
  g_auto (GStrv) names = g_strsplit (path, "/", -1);
  guint32 context = TL_ROOT;

  for (guint i = 0; names[i] != NULL; i++)
    context =
        tl_builder_add_context (builder, context, tl_test_add_frame (builder, names[i], edge));
  return context;
}

static guint32
add_thread (TlBuilder *builder, TlTrackKind kind, guint number, const char *prefix)
{
  g_autofree char *name = g_strdup_printf ("%s %u", prefix, number);

  return tl_builder_add_track (builder,
                               tl_builder_add_track (builder, TL_NONE, TL_TRACK_PROCESS, 0, "P"),
                               kind, number, name);
}

static TlTrace *
play_sampled_imbalance (gboolean has_fault)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  guint32 work = add_path (builder, "main/relax", TL_EDGE_CALLED);
  guint32 wait = add_path (builder, "main/pthread_barrier_wait/lib:futex", TL_EDGE_CALLED);

  for (guint thread = 0; thread < 4; thread++)
    {
      TlSeriesWriter *samples =
          tl_builder_add_series (builder, TL_SERIES_SAMPLES,
                                 add_thread (builder, TL_TRACK_THREAD, thread, "Thread"), 0, NULL);

      for (gint64 i = 0; i < 1000; i++)
        tl_series_writer_append (samples, i * TL_MS, TL_MS,
                                 has_fault && thread != 2 && i % 10 >= 5 ? wait : work);
    }

  return tl_builder_finish (builder, NULL);
}

static TlTrace *
play_profiled_imbalance (gboolean has_fault)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlMetric metric = { .name = "TIME", .unit = TL_UNIT_SECONDS, .source = TL_METRIC_STORED };

  for (guint thread = 0; thread < 4; thread++)
    tl_values_append (
        tl_builder_add_values (builder, add_thread (builder, TL_TRACK_THREAD, thread, "Thread"),
                               &metric),
        add_path (builder, "main/relax", TL_EDGE_CALLED), has_fault && thread == 1 ? 6 : 2, 0);
  return tl_builder_finish (builder, NULL);
}

static TlTrace *
play_idle_device (gboolean has_fault)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlSeriesWriter *host =
      tl_builder_add_lane (builder, add_thread (builder, TL_TRACK_THREAD, 0, "Thread"), 0);
  TlSeriesWriter *device =
      tl_builder_add_lane (builder, add_thread (builder, TL_TRACK_DEVICE, 0, "GPU"), 0);

  for (gint64 step = 0; step < N_STEPS; step++)
    {
      tl_series_writer_append (host, step * 10 * TL_MS, 10 * TL_MS,
                               add_path (builder, "load_batch", TL_EDGE_CALLED));
      tl_series_writer_append (device, step * 10 * TL_MS, (has_fault ? 2 : 9) * TL_MS,
                               add_path (builder, "kernel", TL_EDGE_CALLED));
    }

  return tl_builder_finish (builder, NULL);
}

static guint32
add_processor (TlBuilder *builder, guint group, guint number)
{
  g_autofree char *name = g_strdup_printf ("CPU %u", number);

  return tl_builder_add_track (builder, add_thread (builder, TL_TRACK_GROUP, group, "Kind"),
                               TL_TRACK_THREAD, number, name);
}

static TlTrace *
play_idle_processor (gboolean has_fault)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlSeriesWriter *lanes[] = { tl_builder_add_lane (builder, add_processor (builder, 0, 0), 0),
                              tl_builder_add_lane (builder, add_processor (builder, 0, 1), 0) };

  for (gint64 step = 0; step < N_STEPS; step++)
    for (guint i = 0; i < (has_fault && step >= 4 ? 1U : 2U); i++)
      tl_series_writer_append (
          lanes[i], step * 10 * TL_MS, 10 * TL_MS,
          add_path (builder, step < 4 ? "parallel" : "serial", TL_EDGE_LAUNCHED));
  return tl_builder_finish (builder, NULL);
}

static TlTrace *
play_small_tasks (gboolean has_fault)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlSeriesWriter *worker = tl_builder_add_lane (builder, add_processor (builder, 0, 0), 0);
  TlSeriesWriter *mapper = tl_builder_add_lane (builder, add_processor (builder, 1, 0), 0);
  gint64 task_ns = has_fault ? TL_MS * 6 / 10 : 20 * TL_MS;

  for (gint64 i = 0; i < 500; i++)
    {
      tl_series_writer_append (mapper, i * MAX (task_ns, TL_MS), TL_MS,
                               add_path (builder, "lib:map", TL_EDGE_LAUNCHED));
      tl_series_writer_append (worker, i * MAX (task_ns, TL_MS), task_ns,
                               add_path (builder, "smooth", TL_EDGE_LAUNCHED));
    }

  return tl_builder_finish (builder, NULL);
}

/* Beside the site under test, there is a table that is built once and a cache that fills. */
static TlTrace *
play_heap (gint64 size_bytes, guint n_kept, guint first_step, guint end_step)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlHeapWriter) heap = tl_heap_writer_new (builder);
  TlAllocation block = { .track = add_thread (builder, TL_TRACK_THREAD, 0, "Thread") };
  guint32 cache[200], own[1000];

  for (guint step = 0; step < 1000; step++)
    {
      block.time_ns = step * TL_MS;
      block.size_bytes = block.weight = 1024;
      block.context = add_path (builder, "main/build_table", TL_EDGE_CALLED);
      if (step < 100)
        tl_heap_writer_allocate (heap, &block);

      block.context = add_path (builder, "main/cache", TL_EDGE_CALLED);
      if (step >= 200)
        tl_heap_writer_release (heap, cache[step * 7 % 200], block.track, block.time_ns);
      cache[step * 7 % 200] = tl_heap_writer_allocate (heap, &block);

      block.size_bytes = block.weight = size_bytes;
      block.context = add_path (builder, "main/handle/lib:list_add/lib:alloc", TL_EDGE_CALLED);
      if (step >= first_step + n_kept && step < end_step + n_kept)
        tl_heap_writer_release (heap, own[step - n_kept], block.track, block.time_ns);
      if (step >= first_step && step < end_step)
        own[step] = tl_heap_writer_allocate (heap, &block);
    }

  tl_heap_writer_finish (heap);
  return tl_builder_finish (builder, NULL);
}

static TlTrace *
play_leak (gboolean has_fault)
{
  return play_heap (1000, has_fault ? 1000 : 50, 0, 1000);
}

static TlTrace *
play_churn (gboolean has_fault)
{
  return play_heap (has_fault ? 100000 : 100, 1, 0, 1000);
}

static TlTrace *
play_peak (gboolean has_fault)
{
  return play_heap (has_fault ? 100000 : 100, 100, 500, 600);
}

static const Case cases[] = {
  { "imbalance", play_imbalance, "imbalance", "relax", "Rank 7", 7 * N_STEPS * 20e6, 1 },
  { "sampled-imbalance", play_sampled_imbalance, "imbalance", "relax", "P/Thread 2", 3 * 500e6, 1 },
  { "profiled-imbalance", play_profiled_imbalance, "imbalance", "relax", "P/Thread 1", 3 * 4e9, 1 },
  { "collective", play_roving_delay, "collective-wait", "refine", NULL, 3 * N_STEPS * 10e6, 1 },
  { "late-sender", play_late_sender, "late-sender", "read_input", "Rank 0", 3 * N_STEPS * 10e6, 1 },
  { "late-receiver", play_late_receiver, "late-receiver", "write_log", "Rank 1", N_STEPS * 10e6,
    1 },
  { "idle-device", play_idle_device, "idle", "load_batch", "P/GPU 0", N_STEPS * 8e6, 1 },
  { "idle-processor", play_idle_processor, "idle", "serial", "P/Kind 0/CPU 1", 160e6, 1 },
  { "overhead", play_overhead, "overhead", "runtime:flush", "Rank 0", N_STEPS * 10e6, 1 },
  { "small-tasks", play_small_tasks, "small-tasks", "smooth", NULL, 500e6, 2 },
  { "long-tail", play_long_tail, "outlier", "lookup", "Rank 0", 109e6, 1 },
  { "outlier", play_outlier, "outlier", "lookup", "Rank 0", 499e6, 1 },
  { "leak", play_leak, "leak", "handle", NULL, 1e6, 1 },
  { "churn", play_churn, "churn", "handle", NULL, 1e8, 1 },
  { "peak", play_peak, "peak", "handle", NULL, 1e7, 1 },
};

static void
test_planted (gconstpointer data)
{
  const Case *expected = data;
  g_autoptr (TlFindings) healthy = analyse (expected->program (FALSE));
  g_autoptr (TlFindings) faulty = analyse (expected->program (TRUE));
  g_autofree char *track = NULL;
  const TlFinding *finding;

  g_assert_cmpstr (healthy->list->len > 0 ? tl_findings_get (healthy, 0)->title : NULL, ==, NULL);
  for (guint i = 0; i < faulty->list->len; i++)
    g_test_message ("%s", tl_findings_get (faulty, i)->title);

  g_assert_cmpuint (faulty->list->len, ==, expected->n_findings);
  finding = tl_findings_get (faulty, expected->n_findings - 1);
  g_assert_cmpstr (tl_finding_kind_get_id (finding->kind), ==, expected->kind);
  g_assert_cmpstr (tl_trace_get_function (faulty->trace, finding->function)->name, ==,
                   expected->function);
  g_assert_nonnull (strstr (finding->title, expected->function));
  g_assert_cmpfloat_with_epsilon (finding->cost, expected->cost, expected->cost * 0.03);
  if (expected->track == NULL)
    return;

  g_assert_cmpuint (finding->tracks->len, ==, 1);
  track = tl_findings_dup_track_name (faulty->trace, g_array_index (finding->tracks, guint32, 0));
  g_assert_cmpstr (track, ==, expected->track);
}

static void
test_evidence (void)
{
  g_autoptr (TlFindings) findings = analyse (play_outlier (TRUE));
  const TlFinding *finding = tl_findings_get (findings, 0);
  g_autoptr (TlFindings) before = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  TlFilter filter = TL_FILTER_ALL;

  g_assert_cmpint (finding->end_ns - finding->begin_ns, ==, 500 * TL_MS);
  filter.end_ns = finding->begin_ns;
  before = tl_findings_new (findings->trace, &filter, NULL, NULL);
  g_assert_cmpuint (before->list->len, ==, 0);

  g_cancellable_cancel (cancellable);
  g_assert_null (tl_findings_new (findings->trace, &filter, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static double
get_path_time (const TlFindings *findings, const char *name)
{
  for (guint i = 0; i < findings->path->functions->len; i++)
    {
      TlSum sum = g_array_index (findings->path->functions, TlSum, i);

      if (g_str_equal (tl_trace_get_function (findings->trace, sum.key)->name, name))
        return sum.value;
    }

  return 0;
}

static void
test_path_through_messages (void)
{
  TlTestRun run = tl_test_run_begin (3);
  g_autoptr (TlFindings) findings = NULL;

  for (guint lap = 0; lap < 2000; lap++)
    {
      tl_test_run_call (&run, 0, "first", 3 * TL_MS);
      tl_test_run_call (&run, 1, "aside", TL_MS);
      tl_test_run_message (&run, 0, 1, FALSE);
      tl_test_run_call (&run, 1, "second", 2 * TL_MS);
      tl_test_run_call (&run, 2, "aside", TL_MS);
      tl_test_run_barrier (&run);
    }

  findings = analyse (tl_test_run_finish (&run));
  g_assert_cmpfloat (get_path_time (findings, "first"), ==, 2000 * 3e6);
  g_assert_cmpfloat (get_path_time (findings, "second"), ==, 2000 * 2e6);
  g_assert_cmpfloat (get_path_time (findings, "aside"), ==, 0);
  g_assert_cmpfloat (findings->path->length_ns, ==, tl_trace_get_end_ns (findings->trace));
  g_assert_cmpuint (findings->path->steps.length, ==, 4001);
}

static void
add_task (TlBuilder *builder,
          guint processor,
          const char *name,
          gint64 begin_ms,
          gint64 end_ms,
          guint64 cause)
{
  guint32 track = add_processor (builder, 0, processor);

  tl_series_writer_append (tl_builder_add_lane (builder, track, 0), begin_ms * TL_MS,
                           (end_ms - begin_ms) * TL_MS, add_path (builder, name, TL_EDGE_LAUNCHED));
  tl_builder_add_item (builder, (const gint64[TL_N_ITEM_FIELDS]){
                                    [TL_ITEM_TRACK] = track,
                                    [TL_ITEM_BEGIN_NS] = begin_ms * TL_MS,
                                    [TL_ITEM_DURATION_NS] = (end_ms - begin_ms) * TL_MS,
                                    [TL_ITEM_KEY] = processor });
  tl_builder_add_link (builder, TL_LINK_CREATOR, 1);
  tl_builder_add_link (builder, TL_LINK_CRITICAL, cause);
}

/* "top" is its own creator, as only a damaged trace would have it. */
static void
test_path_through_links (void)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlFindings) findings = NULL;

  add_task (builder, 1, "top", 0, 10, 0);
  add_task (builder, 2, "long", 4, 30, 1);
  add_task (builder, 3, "short", 5, 12, 1);
  add_task (builder, 4, "join", 32, 40, 2);
  findings = analyse (tl_builder_finish (builder, NULL));

  g_assert_cmpfloat (get_path_time (findings, "top"), ==, 4e6);
  g_assert_cmpfloat (get_path_time (findings, "long"), ==, 26e6);
  g_assert_cmpfloat (get_path_time (findings, "short"), ==, 0);
  g_assert_cmpfloat (get_path_time (findings, "join"), ==, 8e6);
  g_assert_cmpfloat (findings->path->between_ns, ==, 2e6);
}

static void
assert_sound (const TlFindings *findings)
{
  const TlCriticalPath *path = findings->path;
  double sum_ns = path != NULL ? path->between_ns : 0;

  for (guint i = 0; i < findings->list->len; i++)
    {
      const TlFinding *finding = tl_findings_get (findings, i);

      g_assert_cmpfloat (finding->cost, >, 0);
      g_assert_cmpint (finding->begin_ns, <=, finding->end_ns);
      if (i > 0 && tl_finding_is_of_memory (finding) == tl_finding_is_of_memory (finding - 1))
        g_assert_cmpfloat (finding->cost, <=, finding[-1].cost);
    }

  if (path == NULL)
    return;

  for (gsize i = 1; i < path->steps.length; i++)
    g_assert_cmpint (tl_critical_path_get_step (path, i - 1)->end_ns, <=,
                     tl_critical_path_get_step (path, i)->begin_ns);
  for (guint i = 0; i < path->functions->len; i++)
    sum_ns += g_array_index (path->functions, TlSum, i).value;
  g_assert_cmpfloat_with_epsilon (sum_ns, path->length_ns, 1);
}

static void
test_random_programs (void)
{
  for (guint seed = 0; seed < 60; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      TlTestRun run = tl_test_run_begin (2 + seed % 5);
      g_autoptr (TlFindings) findings = NULL;

      for (guint i = 0; i < 300; i++)
        {
          guint rank = g_rand_int (random) % run.n_ranks, choice = g_rand_int (random) % 10;

          if (choice == 0)
            tl_test_run_barrier (&run);
          else if (choice < 4)
            tl_test_run_message (&run, rank, (rank + 1) % run.n_ranks, choice == 1);
          else
            tl_test_run_call (&run, rank, choice % 2 ? "odd" : "even",
                              g_rand_int_range (random, 0, 3) * TL_MS);
        }

      findings = analyse (tl_test_run_finish (&run));
      g_assert_nonnull (findings->path);
      assert_sound (findings);
    }
}

static void
test_samples (void)
{
  static const char *const names[] = { "halo", "heap", "heat", "ring.rlog", "tasks", "leak.ctf" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strconcat ("data/samples/", names[i], NULL);
      g_autoptr (TlFindings) findings = analyse (tl_test_load (tl_test_source (path)));
      guint n_leaks = 0;

      assert_sound (findings);
      for (guint j = 0; j < findings->list->len; j++)
        if (tl_findings_get (findings, j)->kind == TL_FINDING_LEAK)
          n_leaks += g_str_has_prefix (
              tl_trace_get_function (findings->trace, tl_findings_get (findings, j)->function)
                  ->name,
              "Leak.");
      g_assert_cmpint (n_leaks >= 2, ==, g_str_equal (names[i], "leak.ctf"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/findings/planted/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_planted);
    }

  g_test_add_func ("/findings/evidence", test_evidence);
  g_test_add_func ("/findings/path/messages", test_path_through_messages);
  g_test_add_func ("/findings/path/links", test_path_through_links);
  g_test_add_func ("/findings/random", test_random_programs);
  g_test_add_func ("/findings/samples", test_samples);
  return g_test_run ();
}
