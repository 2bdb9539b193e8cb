#include "tl-test-heap.h"

#include "tl-heap-writer.h"
#include "tl-test-memtrace.h"

#include <string.h>

#define START_NS G_GINT64_CONSTANT (1700000000000000000)
#define LIBRARY_SITES "56"

static const struct
{
  const char *label;
  const char *function;
  const char *file;
  guint32 line;
} sites[] = {
  { "main:3", "main", "main.ml", 3 },
  { "parse:10", "parse", "src/parse.ml", 10 },
  { "parse:20", "parse", "src/parse.ml", 20 },
  { "Reparse:10", "Reparse", "src/reparse.ml", 10 },
  { "cache_add:5", "cache_add", "src/parse.ml", 5 },
  { "List.map:90", "List.map", "list.ml", 90 },
  { "Bytes.make:42", "Bytes.make", "bytes.ml", 42 },
};

static const char *const spaces[] = { "Minor heap", "Major heap", "External" };

/* What a condition means is said again here, as a regular expression over the digits of a stack or
 * the name of a space. */
static const struct
{
  const char *text;
  const char *meaning;
} conditions[] = {
  { "allocated", NULL },
  { "live", NULL },
  { "freed", NULL },
  { "size", NULL },
  { "lifetime", NULL },
  { "live-at-peak", NULL },
  { "live-at-end", NULL },
  { "promoted", NULL },
  { "space:MINOR", "^Minor" },
  { "space=External", "^External" },
  { "space~^M.*p$", "heap" },
  { "function=parse", "[12]" },
  { "function:parse", "[123]" },
  { "function~^[A-Z].*e$", "[36]" },
  { "function=parse:15-25", "2" },
  { "function=main => parse", "0[12]" },
  { "function=main => * => cache_add", "0.*4" },
  { "function=parse => parse => * => List.map", "[12][12].*5" },
  { "file=parse.ml", "[124]" },
  { "file:parse.ml:10", "[13]" },
  { "file~^src/", "[1234]" },
  { "file=src/parse.ml:1-10 => * => bytes.ml", "[14].*6" },
  { "site=parse:20", "2" },
  { "site:.ma", "[56]" },
};

typedef struct
{
  TlTestHeap *heap;
  TlBuilder *builder;
  TlHeapWriter *writer;
  GArray *live; /* index and handle */
  guint32 frames[G_N_ELEMENTS (sites)];
} Maker;

static guint
pick (const TlTestHeap *self, guint n_choices)
{
  return (guint) g_rand_int_range (self->random, 0, (gint32) n_choices);
}

static void
add_block (Maker *self, guint step, gint64 time_ns, gboolean is_untracked)
{
  TlTestHeap *heap = self->heap;
  TlTestHeapBlock *block = &heap->blocks[heap->n_blocks++];
  TlAllocation allocation = { .time_ns = time_ns, .context = TL_ROOT };

  *block = (TlTestHeapBlock){ .birth_ns = time_ns,
                              .death_ns = TL_NO_END,
                              .birth_step = step,
                              .death_step = G_MAXUINT,
                              .is_untracked = is_untracked };
  block->size_bytes = allocation.size_bytes = pick (heap, 2U << pick (heap, 20));
  block->weight = allocation.weight = 1 + pick (heap, 4);
  block->track = allocation.track = pick (heap, 2);
  block->space = allocation.space = spaces[pick (heap, G_N_ELEMENTS (spaces))];
  for (guint depth = pick (heap, sizeof block->stack), i = 0; i < depth; i++)
    {
      guint site = pick (heap, G_N_ELEMENTS (sites));

      block->stack[i] = (char) ('0' + site);
      allocation.context =
          tl_builder_add_context (self->builder, allocation.context, self->frames[site]);
    }

  if (is_untracked)
    {
      tl_heap_writer_add_untracked (self->writer, &allocation);
    }
  else
    {
      guint32 handle = tl_heap_writer_allocate (self->writer, &allocation);

      g_array_append_vals (self->live, &(guint64){ tl_id_pair (heap->n_blocks - 1, handle) }, 1);
    }
}

static void
change_block (Maker *self, guint step, gint64 time_ns, gboolean is_promotion)
{
  guint victim = self->live->len - 1 - pick (self->heap, MIN (self->live->len, 60));
  guint64 entry = g_array_index (self->live, guint64, victim);
  TlTestHeapBlock *block = &self->heap->blocks[entry >> 32];

  if (is_promotion)
    {
      tl_heap_writer_promote (self->writer, (guint32) entry, time_ns);
      block->is_promoted = TRUE;
      return;
    }

  tl_heap_writer_release (self->writer, (guint32) entry, pick (self->heap, 2), time_ns);
  block->death_ns = time_ns;
  block->death_step = step;
  g_array_remove_index (self->live, victim);
}

TlTestHeap
tl_test_heap_make (guint32 seed, guint n_steps)
{
  TlTestHeap self = { .random = g_rand_new_with_seed (seed),
                      .blocks = g_new (TlTestHeapBlock, n_steps),
                      .n_steps = n_steps,
                      .step_times_ns = g_new (gint64, n_steps) };
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlHeapWriter) writer = tl_heap_writer_new (builder);
  g_autoptr (GArray) live = g_array_new (FALSE, FALSE, sizeof (guint64));
  Maker maker = { &self, builder, writer, live, { 0 } };
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  gint64 time_ns = START_NS;

  tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 0, "First");
  tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 1, "Second");
  tl_heap_writer_set_sampled (writer, TL_TEST_HEAP_BYTES_PER_WEIGHT, TL_TEST_HEAP_HEADER_BYTES);
  for (guint i = 0; i < G_N_ELEMENTS (sites); i++)
    {
      TlFunction function = { .name = sites[i].function,
                              .file = sites[i].file,
                              .role = strchr (LIBRARY_SITES, (int) ('0' + i)) != NULL
                                          ? TL_ROLE_LIBRARY
                                          : TL_ROLE_USER };

      maker.frames[i] = tl_symbols_add_frame (
          symbols, &(TlFrame){ .function = tl_symbols_add_function (symbols, &function),
                               .line = sites[i].line });
    }

  for (guint step = 0; step < n_steps; step++)
    {
      guint kind = pick (&self, 100);

      time_ns += pick (&self, 2) == 0 ? 0 : pick (&self, pick (&self, 200) == 0 ? 200000 : 2000);
      self.step_times_ns[step] = time_ns;
      if (live->len == 0 || step + 1 == n_steps || kind < (step < n_steps / 2 ? 54 : 44))
        add_block (&maker, step, time_ns, seed % 2 == 1 && kind < 3);
      else
        change_block (&maker, step, time_ns, kind >= 92);
    }

  tl_heap_writer_finish (writer);
  self.trace = tl_builder_finish (builder, NULL);
  tl_test_heap_find_peak (&self, NULL, &self.peak_step);
  return self;
}

void
tl_test_heap_clear (TlTestHeap *self)
{
  g_object_unref (self->trace);
  g_rand_free (self->random);
  g_free (self->blocks);
  g_free (self->step_times_ns);
}

gint64
tl_test_heap_find_peak (const TlTestHeap *self, const guint8 *flags, guint *step)
{
  g_autofree gint64 *changes = g_new0 (gint64, self->n_steps + 1);
  gint64 live = 0, peak = 0;

  for (guint i = 0; i < self->n_blocks; i++)
    if ((flags == NULL || flags[i]) && !self->blocks[i].is_untracked)
      {
        changes[self->blocks[i].birth_step] = self->blocks[i].weight;
        changes[MIN (self->blocks[i].death_step, self->n_steps)] = -self->blocks[i].weight;
      }

  *step = 0;
  for (guint i = 0; i < self->n_steps; i++)
    {
      live += changes[i];
      *step = live > peak ? i : *step;
      peak = MAX (peak, live);
    }

  return peak;
}

guint
tl_test_heap_count_conditions (void)
{
  return G_N_ELEMENTS (conditions);
}

static char
find_owner (const char *stack, const char *passed_over)
{
  gsize depth = strlen (stack);

  for (gsize i = depth; i-- > 0;)
    if (strchr (passed_over, stack[i]) == NULL)
      return stack[i];
  return stack[depth > 0 ? depth - 1 : 0];
}

static void
charge (TlTestChoice *self, const TlTestHeap *heap, const char *passed_over)
{
  for (guint i = 0; i < heap->n_blocks; i++)
    self->owners[i] = find_owner (heap->blocks[i].stack, passed_over);
}

TlTestChoice
tl_test_choice_all (const TlTestHeap *heap)
{
  TlTestChoice self = { TL_FILTER_ALL, g_malloc (heap->n_blocks), g_malloc (heap->n_blocks) };

  memset (self.passes, TRUE, heap->n_blocks);
  charge (&self, heap, "");
  return self;
}

/* The ends are values that blocks have, where a comparison that is off by one would show. */
static void
pick_range (const TlTestHeap *heap, const char *name, gint64 *min, gint64 *end)
{
  gint64 values[2];

  for (guint i = 0; i < 2; i++)
    {
      const TlTestHeapBlock *block = &heap->blocks[pick (heap, heap->n_blocks)];

      values[i] = g_str_equal (name, "size") ? block->size_bytes
                  : g_str_equal (name, "lifetime")
                      ? tl_test_heap_get_lifetime (heap, block)
                      : block->birth_ns - tl_trace_get_begin_ns (heap->trace);
    }

  *min = MIN (values[0], values[1]);
  *end = MAX (MAX (values[0], values[1]), *min + 2);
}

static gboolean
is_within (gint64 value, gint64 min, gint64 end)
{
  return value >= min && value < end;
}

static gboolean
holds (const TlTestHeap *heap, const TlTestHeapBlock *block, guint which, gint64 min, gint64 end)
{
  gint64 birth_ns = block->birth_ns - tl_trace_get_begin_ns (heap->trace),
         death_ns = block->death_ns - tl_trace_get_begin_ns (heap->trace);
  const gboolean answers[] = {
    is_within (birth_ns, min, end),
    is_within (birth_ns, min, end) || (birth_ns < min && death_ns > min),
    is_within (death_ns, min, end),
    is_within (block->size_bytes, min, end),
    is_within (tl_test_heap_get_lifetime (heap, block), min, end),
    block->birth_step <= heap->peak_step && block->death_step > heap->peak_step,
    block->death_step == G_MAXUINT,
    block->is_promoted,
  };

  return answers[which];
}

void
tl_test_choice_add (TlTestChoice *self, const TlTestHeap *heap, guint which, gboolean negate)
{
  const char *name = conditions[which].text, *meaning = conditions[which].meaning;
  const char *unit = g_str_equal (name, "size") ? "" : "ns";
  gboolean needs_deaths = g_str_has_prefix (name, "li") || g_str_equal (name, "freed");
  g_autoptr (GRegex) regex = meaning != NULL ? g_regex_new (meaning, 0, 0, NULL) : NULL;
  g_autoptr (GString) text = g_string_new (negate ? "not-" : "");
  g_autoptr (TlCondition) condition = NULL;
  gint64 min = 0, end = 0;

  g_string_append (text, name);
  if (which <= TL_IF_LIFETIME)
    {
      pick_range (heap, name, &min, &end);
      g_string_append_printf (text, "=%" G_GINT64_FORMAT "%s..%" G_GINT64_FORMAT "%s", min, unit,
                              end, unit);
    }

  condition = tl_condition_parse (text->str, NULL);
  g_assert_nonnull (condition);
  tl_filter_add_condition (&self->filter, condition);

  for (guint i = 0; i < heap->n_blocks; i++)
    {
      const TlTestHeapBlock *block = &heap->blocks[i];
      const char owner[] = { self->owners[i], '\0' };
      const char *subject = g_str_has_prefix (name, "space")  ? block->space
                            : g_str_has_prefix (name, "site") ? owner
                                                              : block->stack;
      gboolean is_met = regex != NULL ? g_regex_match (regex, subject, 0, NULL)
                                      : holds (heap, block, which, min, end);

      self->passes[i] &= is_met != negate && !(needs_deaths && block->is_untracked);
    }
}

TlTestChoice
tl_test_choice_random (const TlTestHeap *heap)
{
  TlTestChoice self = tl_test_choice_all (heap);
  TlFilter *filter = &self.filter;
  gboolean hides = pick (heap, 4) == 0;
  g_autofree char *passed_over = NULL;

  filter->charges_own_code = pick (heap, 3) == 0;
  passed_over =
      g_strconcat (filter->charges_own_code ? LIBRARY_SITES : "", hides ? "12" : "", NULL);
  charge (&self, heap, passed_over);
  if (hides)
    tl_filter_add_condition (
        filter, &(TlCondition){ .kind = TL_IF_HIDDEN, .match = TL_MATCH_WHOLE, .text = "parse" });

  if (pick (heap, 4) == 0)
    {
      pick_range (heap, "allocated", &filter->begin_ns, &filter->end_ns);
      filter->begin_ns += tl_trace_get_begin_ns (heap->trace);
      filter->end_ns += tl_trace_get_begin_ns (heap->trace);
    }
  if (pick (heap, 5) == 0)
    pick_range (heap, "size", &filter->min_size_bytes, &filter->end_size_bytes);
  if (pick (heap, 5) == 0)
    tl_filter_toggle_track (filter, heap->trace, 1);

  for (guint i = 0; i < heap->n_blocks; i++)
    self.passes[i] =
        is_within (heap->blocks[i].birth_ns, filter->begin_ns, filter->end_ns)
        && is_within (heap->blocks[i].size_bytes, filter->min_size_bytes, filter->end_size_bytes)
        && (filter->tracks == NULL || heap->blocks[i].track == 1);

  for (guint n = pick (heap, 4); n > 0; n--)
    {
      guint which = pick (heap, G_N_ELEMENTS (conditions));

      tl_test_choice_add (&self, heap, which, pick (heap, 2) == 0);
    }
  return self;
}

void
tl_test_choice_clear (TlTestChoice *self)
{
  tl_filter_clear (&self->filter);
  g_free (self->passes);
  g_free (self->owners);
}

const char *
tl_test_choice_get_label (const TlTestChoice *self,
                          const TlTestHeap *heap,
                          guint block,
                          TlSplit split)
{
  int site = self->owners[block] - '0';

  if (split == TL_SPLIT_SPACE)
    return heap->blocks[block].space;
  if (site < 0)
    return split == TL_SPLIT_FILE ? "(no file)"
                                  : tl_trace_get_function (heap->trace, TL_ROOT)->label;
  return split == TL_SPLIT_SITE       ? sites[site].label
         : split == TL_SPLIT_FUNCTION ? sites[site].function
                                      : sites[site].file;
}

const char *
tl_test_write_leak (void)
{
  TlTestMemtrace file = tl_test_memtrace_begin (2, FALSE, 0);

  tl_test_memtrace_location (&file, 1, "Main");
  tl_test_memtrace_location (&file, 2, "Main.small");
  tl_test_memtrace_location (&file, 3, "Main.big");
  tl_test_memtrace_location (&file, 4, "Stdlib__Bytes.make");
  for (guint64 time_us = 0; time_us <= 1000; time_us++)
    {
      tl_test_memtrace_collect (
          &file, time_us, tl_test_memtrace_allocate (&file, time_us, 2, 1, 0, TL_CODES (1, 2)));
      if (time_us / 100 == 6)
        tl_test_memtrace_allocate (&file, time_us, 4096, 30, 0, TL_CODES (1, 3, 4));
    }

  return tl_test_memtrace_write (&file, "trace.ctf");
}
