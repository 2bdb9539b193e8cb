#include "tl-groups.h"

#include "tl-memo.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const TlGroups *groups;
  const TlHeap *heap;
  TlMeasure measure;
  gint64 begin_ns;
  gint64 end_ns;
  double *values;
  guint8 *is_used;
} Ranking;

static const TlFrame *
get_frame (TlTrace *trace, guint32 frame)
{
  return &tl_symbols_get_frames (tl_trace_get_symbols (trace))[frame];
}

/* Equal for two frames or tables of one group. Strings of the trace are interned. */
static guint64
get_key (TlTrace *trace, TlSplit split, guint32 id)
{
  const TlTable *table;
  gsize n_tables;

  switch (split)
    {
    case TL_SPLIT_SITE:
      return tl_id_pair (get_frame (trace, id)->function, get_frame (trace, id)->line);
    case TL_SPLIT_FUNCTION:
      return get_frame (trace, id)->function;
    case TL_SPLIT_FILE:
      return GPOINTER_TO_SIZE (
          tl_trace_get_function (trace, get_frame (trace, id)->function)->file);
    default:
      table = &tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables)[id];
      if (table->name == NULL && tl_trace_get_track (trace, table->track)->kind == TL_TRACK_MEMORY)
        return G_MAXUINT64 - table->track;
      return GPOINTER_TO_SIZE (table->name);
    }
}

static GBytes *
make_table (TlTrace *trace, gconstpointer user_data)
{
  const TlGroups *self = user_data;
  g_autofree guint64 *keys = g_new (guint64, self->n_ids);
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint32 *ids = g_new (guint32, self->n_ids);

  for (guint32 id = 0; id < self->n_ids; id++)
    {
      const guint64 *first;

      /* GLib may hash the low half alone, so the bits are mixed, in a way that keeps keys apart. */
      keys[id] = get_key (trace, self->split, id);
      keys[id] = (keys[id] ^ keys[id] >> 32) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
      keys[id] ^= keys[id] >> 32;

      first = g_hash_table_lookup (firsts, &keys[id]);
      ids[id] = first != NULL ? (guint32) (first - keys) : id;
      if (first == NULL)
        g_hash_table_add (firsts, &keys[id]);
    }

  return g_bytes_new_take (ids, self->n_ids * sizeof *ids);
}

static void
add_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  const Ranking *self = user_data;
  guint32 groups[TL_CHUNK_ROWS];
  guint n_blocks = batch->n_blocks;

  /* In a loop of their own, the cache misses overlap. */
  for (guint i = 0; i < n_blocks; i++)
    groups[i] = tl_groups_get (self->groups, batch, i);

  for (guint i = 0; i < n_blocks; i++)
    {
      double value = (double) batch->fields[TL_BLOCK_WEIGHT][i];

      if (self->measure == TL_MEASURE_COUNT)
        value = tl_block_estimate_count (batch, i, self->heap);
      else if (self->measure == TL_MEASURE_LIVE)
        value *= (double) MAX (tl_block_get_overlap (batch, i, self->begin_ns, self->end_ns), 0);

      self->values[groups[i]] += value;
      self->is_used[groups[i]] = TRUE;
    }
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  const TlRank *left = a, *right = b;

  return left->value != right->value ? TL_COMPARE (right->value, left->value)
                                     : TL_COMPARE (left->group, right->group);
}

static char *
dup_space_label (TlTrace *trace, guint32 group)
{
  gsize n_tables;
  const TlTable *table = &tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables)[group];

  if (table->name == NULL && tl_trace_get_track (trace, table->track)->kind == TL_TRACK_MEMORY)
    return tl_trace_dup_track_path (trace, table->track);
  return g_strdup (table->name != NULL ? table->name : _ ("Heap"));
}

TlGroups *
tl_groups_new (TlTrace *trace, TlSplit split)
{
  g_autofree char *key = g_strdup_printf ("groups %d", split);
  TlGroups *self = g_new0 (TlGroups, 1);
  gsize n_tables;

  tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables);
  self->trace = trace;
  self->split = split;
  self->n_ids = split == TL_SPLIT_SPACE ? (guint32) n_tables
                                        : tl_symbols_get_n_frames (tl_trace_get_symbols (trace));
  self->contexts = tl_trace_get_contexts (trace);
  self->table = tl_memo_get (trace, key, make_table, self);
  self->ids = g_bytes_get_data (self->table, NULL);
  return self;
}

void
tl_groups_free (TlGroups *self)
{
  g_bytes_unref (self->table);
  g_free (self);
}

GArray *
tl_groups_rank (const TlGroups *self,
                const TlFilter *filter,
                TlMeasure measure,
                gint64 begin_ns,
                gint64 end_ns,
                GCancellable *cancellable)
{
  g_autofree double *values = g_new0 (double, self->n_ids);
  g_autofree guint8 *is_used = g_new0 (guint8, self->n_ids);
  Ranking ranking = { self,   tl_trace_get_heap (self->trace), measure, begin_ns, end_ns, values,
                      is_used };
  GArray *ranks = g_array_new (FALSE, FALSE, sizeof (TlRank));
  double factor = measure == TL_MEASURE_COUNT ? 1 : ranking.heap->bytes_per_weight;

  if (measure == TL_MEASURE_LIVE)
    factor /= (double) MAX (end_ns - begin_ns, 1);

  tl_blocks_visit (self->trace, filter,
                   tl_groups_get_fields (self) | tl_measure_get_fields (measure), add_blocks,
                   &ranking, cancellable);
  for (guint32 id = 0; id < self->n_ids; id++)
    if (is_used[id])
      g_array_append_vals (ranks, &(TlRank){ id, values[id] * factor }, 1);

  g_array_sort (ranks, compare_ranks);
  return ranks;
}

char *
tl_groups_dup_label (TlTrace *trace, TlSplit split, guint32 group)
{
  const TlFunction *function;
  guint32 line;

  if (split == TL_SPLIT_SPACE)
    return dup_space_label (trace, group);

  function = tl_trace_get_function (trace, get_frame (trace, group)->function);
  line = get_frame (trace, group)->line;
  if (split == TL_SPLIT_FILE)
    return g_strdup (function->file != NULL ? function->file : _ ("(no file)"));
  return split == TL_SPLIT_SITE && line != 0 ? g_strdup_printf ("%s:%u", function->label, line)
                                             : g_strdup (function->label);
}

void
tl_groups_select (TlTrace *trace,
                  TlSplit split,
                  const guint32 *groups,
                  guint n_groups,
                  gboolean is_negated,
                  TlFilter *filter)
{
  g_autoptr (GBytes) ids = g_bytes_new (groups, n_groups * sizeof *groups);
  g_autofree char *first = n_groups > 0 ? tl_groups_dup_label (trace, split, groups[0]) : NULL;
  g_autofree char *text =
      n_groups > 1 ? g_strdup_printf (ngettext ("%s or %u other", "%s or %u others", n_groups - 1),
                                      first, n_groups - 1)
                   : g_strdup (first);

  tl_filter_remove_groups (filter, split, split);
  if (n_groups > 0)
    tl_filter_add_condition (filter, &(TlCondition){ .kind = TL_IF_GROUP,
                                                     .is_negated = is_negated,
                                                     .text = text,
                                                     .split = split,
                                                     .groups = ids });
}
