#include "tl-lane-packer.h"

#include "tl-sort.h"

typedef struct
{
  TlSeriesWriter *intervals;
  TlSeriesWriter *waits;
  TlSeriesWriter *ready;
  gint64 wait_end_ns;
} Lane;

static void
grow_tree (TlLanePacker *self)
{
  gsize n_leaves = MAX (self->n_leaves * 2, 2);
  gint64 *free_ns = g_new (gint64, 2 * n_leaves);

  for (gsize i = 0; i < n_leaves; i++)
    free_ns[n_leaves + i] = i < self->n_leaves ? self->free_ns[self->n_leaves + i] : G_MININT64;
  for (gsize node = n_leaves; --node > 0;)
    free_ns[node] = MIN (free_ns[2 * node], free_ns[2 * node + 1]);

  g_free (self->free_ns);
  self->free_ns = free_ns;
  self->n_leaves = n_leaves;
}

/* The last leaf is never used, so the search always ends. */
static gsize
take_leaf (TlLanePacker *self, gsize node, gint64 begin_ns, gint64 end_ns)
{
  gsize leaf;

  while (self->free_ns[node] > begin_ns)
    {
      while (node % 2 == 1)
        node /= 2;
      node++;
    }

  while (node < self->n_leaves)
    node = 2 * node + (self->free_ns[2 * node] > begin_ns);

  leaf = node;
  for (self->free_ns[node] = end_ns; (node /= 2) > 0;)
    {
      gint64 earliest_ns = MIN (self->free_ns[2 * node], self->free_ns[2 * node + 1]);

      if (self->free_ns[node] == earliest_ns)
        break;
      self->free_ns[node] = earliest_ns;
    }

  return leaf;
}

static guint32
take_lane (TlLanePacker *self, guint32 lane, gint64 begin_ns, gint64 end_ns)
{
  gint64 *free_ns = self->free_ns + self->n_leaves;

  if (self->n_leaves > TL_FEW_LANES)
    return (guint32) (take_leaf (self, self->n_leaves + lane, begin_ns, end_ns) - self->n_leaves);

  while (free_ns[lane] > begin_ns)
    lane++;
  free_ns[lane] = end_ns;
  return lane;
}

static void
add_lane (TlLanePacker *self)
{
  Lane lane = { .intervals = tl_builder_add_series (self->builder, self->kind, self->track,
                                                    self->lanes->len, NULL),
                .wait_end_ns = TL_TIME_MIN };

  g_array_append_val (self->lanes, lane);
  if (self->lanes->len < TL_FEW_LANES)
    self->quick_lanes[self->lanes->len - 1] = lane.intervals;
  self->n_quick_lanes = self->lanes->len < TL_FEW_LANES ? self->lanes->len : 0;
  if (self->lanes->len == self->n_leaves)
    grow_tree (self);
}

TlLanePacker *
tl_lane_packer_new (TlBuilder *builder, guint32 track, TlSeriesKind kind)
{
  TlLanePacker *self = g_new (TlLanePacker, 1);

  *self = (TlLanePacker){ .builder = builder,
                          .track = track,
                          .kind = kind,
                          .lanes = g_array_new (FALSE, FALSE, sizeof (Lane)) };
  grow_tree (self);
  return self;
}

void
tl_lane_packer_free (TlLanePacker *self)
{
  g_array_unref (self->lanes);
  g_free (self->free_ns);
  tl_vector_clear (&self->busy);
  tl_vector_clear (&self->late_busy);
  g_free (self);
}

guint32
tl_lane_packer_search_and_add (TlLanePacker *self,
                               gint64 begin_ns,
                               gint64 end_ns,
                               guint32 context,
                               guint32 least_lane)
{
  guint32 lane = take_lane (self, MIN (least_lane, self->lanes->len), begin_ns, end_ns);

  if (G_UNLIKELY (lane == self->lanes->len))
    add_lane (self);

  tl_series_writer_append (g_array_index (self->lanes, Lane, lane).intervals, begin_ns,
                           end_ns - begin_ns, context);
  return lane;
}

void
tl_lane_packer_add_wait (TlLanePacker *self,
                         guint32 index,
                         gint64 begin_ns,
                         gint64 ready_ns,
                         gint64 end_ns,
                         guint32 context)
{
  Lane *lane = &g_array_index (self->lanes, Lane, index);

  begin_ns = MAX (begin_ns, lane->wait_end_ns);
  if (end_ns <= begin_ns)
    return;

  if (lane->waits == NULL)
    {
      lane->waits =
          tl_builder_add_series (self->builder, TL_SERIES_WAITS, self->track, index, NULL);
      lane->ready =
          tl_builder_add_series (self->builder, TL_SERIES_READY, self->track, index, NULL);
    }

  ready_ns = CLAMP (ready_ns, begin_ns, end_ns);
  lane->wait_end_ns = end_ns;
  tl_series_writer_append (lane->waits, begin_ns, end_ns - begin_ns, context);
  tl_series_writer_append (lane->ready, ready_ns, end_ns - ready_ns, TL_ROOT);
}

void
tl_lane_packer_add_busy (TlLanePacker *self, gint64 begin_ns, gint64 end_ns)
{
  TlSortEntry *last = self->busy.length > 0
                          ? &tl_vector_at (&self->busy, TlSortEntry, self->busy.length - 1)
                          : NULL;
  gboolean is_late = last != NULL && begin_ns < last->key;
  TlSortEntry *entry;

  if (end_ns <= begin_ns)
    return;

  if (last != NULL && !is_late && begin_ns <= last->value)
    {
      last->value = MAX (last->value, end_ns);
      return;
    }

  entry = tl_vector_push (is_late ? &self->late_busy : &self->busy, TlSortEntry);
  if (entry != NULL)
    *entry = (TlSortEntry){ begin_ns, end_ns };
  else
    tl_builder_fail (self->builder);
}

void
tl_lane_packer_finish (TlLanePacker *self)
{
  const TlSortEntry *busy = self->busy.data, *late = self->late_busy.data;
  gsize n_busy = self->busy.length, n_late = self->late_busy.length;
  TlSortEntry run = n_busy > 0 ? busy[0] : (TlSortEntry){ 0 };
  TlSeriesWriter *writer =
      tl_builder_add_series (self->builder, TL_SERIES_BUSY, self->track, 0, NULL);

  if (!tl_sort (self->late_busy.data, n_late, NULL, NULL))
    tl_builder_fail (self->builder);
  if (n_late > 0 && late[0].key < run.key)
    run = late[0];

  for (gsize i = 0, j = 0; i < n_busy || j < n_late;)
    {
      TlSortEntry next =
          j == n_late || (i < n_busy && busy[i].key <= late[j].key) ? busy[i++] : late[j++];

      if (next.key > run.value)
        {
          tl_series_writer_append (writer, run.key, run.value - run.key, TL_ROOT);
          run = next;
        }
      run.value = MAX (run.value, next.value);
    }

  if (n_busy > 0)
    tl_series_writer_append (writer, run.key, run.value - run.key, TL_ROOT);
  tl_vector_clear (&self->busy);
  tl_vector_clear (&self->late_busy);
}
