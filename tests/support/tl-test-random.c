#include "tl-test-random.h"

#include "tl-heap-writer.h"
#include "tl-span-stack.h"

#define START_NS G_GINT64_CONSTANT (1700000000000000000)

static gint64
random_gap (GRand *random)
{
  gint32 kind = g_rand_int_range (random, 0, 200);

  return kind < 60 ? 0 : g_rand_int_range (random, 1, kind == 60 ? 200000 : 2000);
}

/* Calls from two lines, so that contexts and call paths differ. */
static guint32
add_frame (TlBuilder *builder, char letter, guint32 line)
{
  TlSymbols *symbols = tl_builder_get_symbols (builder);

  return tl_symbols_add_frame (
      symbols, &(TlFrame){ .function = tl_symbols_add_function (
                               symbols, &(TlFunction){ .name = (char[]){ letter, '\0' } }),
                           .line = line });
}

static TlBuilder *
build_track (GRand *random, guint track, guint n_steps, GArray *spans)
{
  TlBuilder *part = tl_builder_new ();
  g_autoptr (TlSpanStack) stack = tl_span_stack_new (
      part, tl_builder_add_track (part, TL_NONE, TL_TRACK_THREAD, track, "Thread"));
  guint32 frames[4], open_frames[TL_TEST_DEEPEST];
  TlTestSpan open[TL_TEST_DEEPEST];
  gint64 time_ns = START_NS;
  guint depth = 0;

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    frames[i] = add_frame (part, (char) ('a' + (i + track) % 3), 1 + i / 3);

  for (guint step = 0; step < n_steps || depth > 0; step++)
    {
      guint choice = (guint) g_rand_int_range (random, 0, G_N_ELEMENTS (frames));

      time_ns += random_gap (random);
      if (step < n_steps && depth < TL_TEST_DEEPEST && (depth == 0 || g_rand_boolean (random)))
        {
          open[depth] = depth > 0 ? open[depth - 1] : (TlTestSpan){ .track = track };
          open[depth].begin_ns = time_ns;
          open[depth].depth = depth;
          open[depth].path[depth] = (char) ('a' + (choice + track) % 3);
          open_frames[depth++] = frames[choice];
          g_assert_cmpint (tl_span_stack_enter (stack, time_ns, frames[choice]), ==,
                           TL_NESTING_SOUND);
        }
      else
        {
          open[--depth].end_ns = time_ns;
          g_assert_cmpint (tl_span_stack_leave (stack, time_ns, open_frames[depth]), ==,
                           TL_NESTING_SOUND);
          if (spans != NULL)
            g_array_append_val (spans, open[depth]);
        }
    }

  return part;
}

TlTrace *
tl_test_random_spans (guint32 seed, guint n_tracks, guint n_steps, GArray *spans)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (TlBuilder) builder = tl_builder_new ();

  for (guint track = 0; track < n_tracks; track++)
    tl_builder_join (builder, build_track (random, track, n_steps, spans));
  return tl_builder_finish (builder, NULL);
}

TlTrace *
tl_test_random_blocks (guint32 seed, guint n_steps, GArray *blocks)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlHeapWriter) heap = tl_heap_writer_new (builder);
  g_autoptr (GArray) live = g_array_new (FALSE, FALSE, sizeof (guint64)); /* index and handle */
  guint32 track = tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 0, "Thread");
  guint32 frames[] = { add_frame (builder, 'a', 1), add_frame (builder, 'b', 1),
                       add_frame (builder, 'c', 1) };
  gint64 time_ns = START_NS;

  tl_heap_writer_set_sampled (heap, 10, 0);
  for (guint step = 0; step < n_steps; step++)
    {
      time_ns += g_rand_boolean (random) ? random_gap (random) : 0;

      if (live->len == 0 || g_rand_int_range (random, 0, 100) < (step < n_steps / 2 ? 55 : 48))
        {
          TlTestBlock block = { time_ns,
                                g_rand_int_range (random, 0, 2 << g_rand_int_range (random, 0, 20)),
                                g_rand_int_range (random, 1, 5), step, G_MAXUINT };
          guint32 context = TL_ROOT;
          guint64 entry;

          for (gint32 depth = g_rand_int_range (random, 0, 9); depth > 0; depth--)
            context =
                tl_builder_add_context (builder, context, frames[g_rand_int_range (random, 0, 3)]);

          entry = tl_id_pair (blocks != NULL ? blocks->len : 0,
                              tl_heap_writer_allocate (
                                  heap, &(TlAllocation){ time_ns, block.size_bytes, block.weight,
                                                         track, context, NULL }));
          g_array_append_val (live, entry);
          if (blocks != NULL)
            g_array_append_val (blocks, block);
        }
      else
        {
          guint victim =
              live->len - 1 - (guint) g_rand_int_range (random, 0, (gint32) MIN (live->len, 50));

          tl_heap_writer_release (heap, (guint32) g_array_index (live, guint64, victim), track,
                                  time_ns);
          if (blocks != NULL)
            g_array_index (blocks, TlTestBlock, g_array_index (live, guint64, victim) >> 32)
                .death_step = step;
          g_array_remove_index (live, victim);
        }
    }

  tl_heap_writer_finish (heap);
  return tl_builder_finish (builder, NULL);
}

TlFilter
tl_test_random_range (GRand *random, TlTrace *trace)
{
  double duration_ns = (double) (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace));
  TlFilter filter = TL_FILTER_ALL;

  filter.begin_ns =
      tl_trace_get_begin_ns (trace) + (gint64) (g_rand_double (random) * duration_ns * 0.8);
  filter.end_ns =
      filter.begin_ns + 1
      + (gint64) (g_rand_double (random) * duration_ns / (g_rand_boolean (random) ? 1 : 300));
  return filter;
}
