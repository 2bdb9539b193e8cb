#pragma once

#include "tl-test.h"

/* Random traces, built straight into the model, with a plain list of what went into them for naive
 * computations to work on. Calls recurse, and many spans and gaps have no length. */

#define TL_TEST_DEEPEST 7

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
  guint track;
  guint depth;                    /* 0 for the outermost */
  char path[TL_TEST_DEEPEST + 1]; /* a letter for each function, which is also its name */
} TlTestSpan;

typedef struct
{
  gint64 birth_ns;
  gint64 size_bytes;
  gint64 weight;
  guint birth_step; /* births and deaths are numbered together */
  guint death_step; /* G_MAXUINT if it never dies */
} TlTestBlock;

/* Each track is a part of its own. Appends TlTestSpans to `spans` unless that is NULL. */
TlTrace *tl_test_random_spans (guint32 seed, guint n_tracks, guint n_steps, GArray *spans);

/* One track, with a weight of 1 standing for 10 bytes. Likewise with TlTestBlocks. */
TlTrace *tl_test_random_blocks (guint32 seed, guint n_steps, GArray *blocks);

/* A filter with a random time range. */
TlFilter tl_test_random_range (GRand *random, TlTrace *trace);
