#include "tl-sieve.h"

#include "tl-groups.h"
#include "tl-pattern.h"
#include "tl-stacks.h"

#include <string.h>

typedef struct
{
  TlConditionKind kind;
  gboolean is_negated;
  gint64 min; /* times are the trace's own */
  gint64 end;
  TlGroups *groups;
  GBytes *flags; /* by group, or with no groups by context */
} Test;

struct _TlSieve
{
  const TlHeap *heap;
  TlFilter filter;
  GArray *tests;
  guint fields;
};

static void
clear_test (gpointer data)
{
  Test *test = data;

  g_clear_pointer (&test->groups, tl_groups_free);
  g_clear_pointer (&test->flags, g_bytes_unref);
}

static guint
get_fields (const Test *test)
{
  switch (test->kind)
    {
    case TL_IF_ALLOCATED:
      return TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS);
    case TL_IF_SIZE:
      return TL_BLOCK_FIELD (TL_BLOCK_SIZE_BYTES);
    case TL_IF_LIVE_AT_PEAK:
      return TL_LIFE_FIELDS | TL_ORDER_FIELDS;
    case TL_IF_LIVE_AT_END:
      return TL_BLOCK_FIELD (TL_BLOCK_LIFETIME_NS);
    case TL_IF_PROMOTED:
      return TL_BLOCK_FIELD (TL_BLOCK_PROMOTION_AGE_NS);
    default:
      return tl_condition_kind_has_range (test->kind) ? TL_LIFE_FIELDS
             : test->groups != NULL                   ? tl_groups_get_fields (test->groups)
                                                      : TL_BLOCK_FIELD (TL_BLOCK_CONTEXT);
    }
}

/* For each group, the steps of the pattern that it matches. */
static guint8 *
match_groups (const TlGroups *groups, const TlPattern *pattern)
{
  guint8 *steps;

  if (groups->split != TL_SPLIT_SPACE)
    return tl_pattern_match_frames (pattern, groups->trace);

  steps = g_new0 (guint8, groups->n_ids);
  for (guint32 id = 0; id < groups->n_ids; id++)
    {
      g_autofree char *label = tl_groups_dup_label (groups->trace, TL_SPLIT_SPACE, id);

      steps[id] = tl_pattern_match_name (pattern, label);
    }
  return steps;
}

static guint8 *
flag_groups (const TlGroups *groups, const TlCondition *condition)
{
  g_autoptr (TlPattern) pattern = NULL;
  const guint32 *ids;
  gsize size_bytes;
  guint8 *flags;

  if (condition->kind != TL_IF_GROUP)
    {
      pattern = tl_pattern_new (condition, NULL);
      return match_groups (groups, pattern);
    }

  flags = g_new0 (guint8, groups->n_ids);
  ids = g_bytes_get_data (condition->groups, &size_bytes);
  for (gsize i = 0; i < size_bytes / sizeof *ids; i++)
    if (ids[i] < groups->n_ids)
      flags[ids[i]] = TRUE;
  return flags;
}

static TlSplit
get_split (const TlCondition *condition)
{
  return condition->kind == TL_IF_GROUP   ? condition->split
         : condition->kind == TL_IF_SPACE ? TL_SPLIT_SPACE
                                          : TL_SPLIT_SITE;
}

static void
add_test (TlSieve *self, Test test)
{
  self->fields |= get_fields (&test);
  g_array_append_val (self->tests, test);
}

static void
add_condition (TlSieve *self, TlTrace *trace, const TlCondition *condition)
{
  Test test = {
    condition->kind, condition->is_negated, condition->min, condition->end, NULL, NULL
  };

  if (test.kind <= TL_IF_FREED)
    {
      test.min = tl_add_saturating (test.min, tl_trace_get_begin_ns (trace));
      test.end = MIN (tl_add_saturating (test.end, tl_trace_get_begin_ns (trace)), TL_TIME_MAX + 1);
    }
  else if (test.kind == TL_IF_FUNCTION || test.kind == TL_IF_FILE)
    {
      test.flags = tl_stacks_match (trace, condition);
    }
  else if (test.kind >= TL_IF_SPACE)
    {
      test.groups = tl_groups_new (trace, get_split (condition));
      test.flags = g_bytes_new_take (flag_groups (test.groups, condition), test.groups->n_ids);
    }

  add_test (self, test);
}

static inline guint8
is_in_range (const Test *test, gint64 value)
{
  return (value >= test->min) & (value < test->end);
}

/* The kind is chosen outside the loops, which keeps them free of branches. */
static void
evaluate (const TlSieve *self, const Test *test, const TlBlockBatch *batch, guint8 *holds)
{
  const guint8 *flags = test->flags != NULL ? g_bytes_get_data (test->flags, NULL) : NULL;
  guint n = batch->n_blocks;

  if (test->groups != NULL && flags != NULL)
    for (guint i = 0; i < n; i++)
      holds[i] = flags[tl_groups_get (test->groups, batch, i)];
  else if (flags != NULL)
    for (guint i = 0; i < n; i++)
      holds[i] = flags[batch->fields[TL_BLOCK_CONTEXT][i]];
  else if (test->kind == TL_IF_ALLOCATED)
    for (guint i = 0; i < n; i++)
      holds[i] = is_in_range (test, batch->fields[TL_BLOCK_BIRTH_NS][i]);
  else if (test->kind == TL_IF_LIVE)
    for (guint i = 0; i < n; i++)
      holds[i] = tl_block_get_overlap (batch, i, test->min, test->end) >= 0;
  else if (test->kind == TL_IF_FREED)
    for (guint i = 0; i < n; i++)
      holds[i] = is_in_range (test, tl_block_get_death (batch, i));
  else if (test->kind == TL_IF_SIZE)
    for (guint i = 0; i < n; i++)
      holds[i] = is_in_range (test, batch->fields[TL_BLOCK_SIZE_BYTES][i]);
  else if (test->kind == TL_IF_LIFETIME)
    for (guint i = 0; i < n; i++)
      holds[i] = is_in_range (test, tl_block_get_lifetime (batch, i));
  else if (test->kind == TL_IF_LIVE_AT_PEAK)
    for (guint i = 0; i < n; i++)
      holds[i] = (guint8) tl_block_is_live_at_peak (batch, i, self->heap);
  else if (test->kind == TL_IF_LIVE_AT_END)
    for (guint i = 0; i < n; i++)
      holds[i] = batch->fields[TL_BLOCK_LIFETIME_NS][i] == TL_STILL_LIVE;
  else
    for (guint i = 0; i < n; i++)
      holds[i] = batch->fields[TL_BLOCK_PROMOTION_AGE_NS][i] != TL_NOT_PROMOTED;
}

TlSieve *
tl_sieve_new (TlTrace *trace, const TlFilter *filter)
{
  g_autoptr (GPtrArray) conditions = tl_filter_list_conditions (filter, NULL);
  TlSieve *self = g_new (TlSieve, 1);

  *self = (TlSieve){ tl_trace_get_heap (trace), tl_filter_copy (filter),
                     g_array_new (FALSE, FALSE, sizeof (Test)), 0 };
  g_array_set_clear_func (self->tests, clear_test);

  if (tl_filter_has_times (filter))
    add_test (self,
              (Test){ .kind = TL_IF_ALLOCATED, .min = filter->begin_ns, .end = filter->end_ns });
  for (guint i = 0; i < conditions->len; i++)
    if (((const TlCondition *) g_ptr_array_index (conditions, i))->kind != TL_IF_HIDDEN)
      add_condition (self, trace, g_ptr_array_index (conditions, i));
  return self;
}

void
tl_sieve_free (TlSieve *self)
{
  tl_filter_clear (&self->filter);
  g_array_unref (self->tests);
  g_free (self);
}

guint
tl_sieve_get_fields (const TlSieve *self)
{
  return self->fields;
}

void
tl_sieve_test (const TlSieve *self, const TlBlockBatch *batch, guint8 *passes)
{
  guint n_blocks = batch->n_blocks;
  guint8 holds[TL_CHUNK_ROWS] = { 0 };

  memset (passes, tl_filter_accepts_track (&self->filter, batch->table->track), n_blocks);
  for (guint t = 0; t < self->tests->len; t++)
    {
      const Test *test = &g_array_index (self->tests, Test, t);
      guint8 unwanted = test->is_negated != FALSE;

      evaluate (self, test, batch, holds);
      for (guint i = 0; i < n_blocks; i++)
        passes[i] &= holds[i] ^ unwanted;

      if (tl_condition_kind_needs_deaths (test->kind))
        for (guint i = 0; i < n_blocks; i++)
          passes[i] &= batch->fields[TL_BLOCK_LIFETIME_NS][i] != TL_DEATH_NOT_RECORDED;
    }
}

gboolean
tl_sieve_knows_names (TlTrace *trace, const TlCondition *condition)
{
  g_autoptr (TlGroups) groups = tl_groups_new (trace, get_split (condition));
  g_autoptr (TlPattern) pattern = tl_pattern_new (condition, NULL);
  g_autofree guint8 *steps = match_groups (groups, pattern);
  guint found = 0;

  for (guint32 id = 0; id < groups->n_ids; id++)
    found |= steps[id];
  return found == 2U * tl_pattern_get_last (pattern) - 1;
}
