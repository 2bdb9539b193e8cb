#pragma once

#include "tl-groups.h"
#include "tl-test.h"

/* A random heap with all that a filter can ask about, and naive answers from a plain list of its
 * blocks. It has two tracks and three spaces, many events share a time, and a weight of 1 stands
 * for 10 bytes. */

#define TL_TEST_HEAP_BYTES_PER_WEIGHT 10
#define TL_TEST_HEAP_HEADER_BYTES 8

typedef struct
{
  gint64 birth_ns;
  gint64 death_ns; /* or TL_NO_END */
  gint64 size_bytes;
  gint64 weight;
  guint birth_step; /* births and deaths are numbered together */
  guint death_step; /* or G_MAXUINT */
  gboolean is_promoted;
  gboolean is_untracked; /* its death is not recorded */
  guint32 track;
  const char *space;
  char stack[8]; /* a digit for each site, outermost first */
} TlTestHeapBlock;

typedef struct
{
  TlTrace *trace;
  GRand *random;
  TlTestHeapBlock *blocks;
  guint n_blocks;
  guint n_steps;
  guint peak_step;
  gint64 *step_times_ns;
} TlTestHeap;

/* A filter, and what it does to each block of a heap. */
typedef struct
{
  TlFilter filter;
  guint8 *passes;
  char *owners; /* the digit of the site that it is charged to, or 0 */
} TlTestChoice;

/* With an odd seed, the deaths of a few blocks are not recorded. */
TlTestHeap tl_test_heap_make (guint32 seed, guint n_steps);
void tl_test_heap_clear (TlTestHeap *self);

/* The number of different conditions, not counting their ranges and opposites. */
guint tl_test_heap_count_conditions (void);

/* A filter that lets all pass. */
TlTestChoice tl_test_choice_all (const TlTestHeap *heap);

/* Adds one of the conditions, with a random range if it takes one. */
void tl_test_choice_add (TlTestChoice *self, const TlTestHeap *heap, guint which, gboolean negate);

/* Up to three conditions, and perhaps times, sizes, a track and charging to own code. */
TlTestChoice tl_test_choice_random (const TlTestHeap *heap);
void tl_test_choice_clear (TlTestChoice *self);

/* What tl_groups_dup_label() should call a block's group. */
const char *tl_test_choice_get_label (const TlTestChoice *self,
                                      const TlTestHeap *heap,
                                      guint block,
                                      TlSplit split);

/* The greatest weight of the flagged blocks that is live at once, and the first step with it. */
gint64 tl_test_heap_find_peak (const TlTestHeap *self, const guint8 *flags, guint *step);

static inline gint64
tl_test_heap_get_lifetime (const TlTestHeap *self, const TlTestHeapBlock *block)
{
  return MIN (block->death_ns, tl_trace_get_end_ns (self->trace)) - block->birth_ns;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlTestHeap, tl_test_heap_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlTestChoice, tl_test_choice_clear)

/* Writes a memtrace file of 1,000 µs and returns its path. Main.small allocates a sample in a
 * 16-byte block each microsecond, which dies at once. Main.big has Stdlib__Bytes.make allocate 30
 * samples in a 32 KiB block each microsecond from 600 to 699, and those are never freed. */
const char *tl_test_write_leak (void);
