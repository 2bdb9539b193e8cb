#include "tl-row-sorter.h"

#include "tl-scope.h"
#include "tl-sort.h"

#include <string.h>

/* A sorted batch, and the place in it that the merge has reached. */
typedef struct
{
  TlColumn rows;
  TlColumnReader reader;
  const gint64 *row;
} Run;

struct _TlRowSorter
{
  guint n_fields;
  guint n_keys;
  gsize batch_rows;
  guint64 n_rows;
  TlStore *store;

  TlVector batch;
  TlVector order; /* TlSortEntry, whose value is a row of the batch */
  GArray *runs;

  gboolean is_sorted;
  guint64 n_taken;
  Run **heap; /* of the runs that have rows left, earliest first */
  guint heap_length;
};

static inline const gint64 *
get_batch_row (const TlRowSorter *self, const TlSortEntry *entry)
{
  return (const gint64 *) self->batch.data + entry->value * self->n_fields;
}

/* The recursion is as deep as there are keys. */
static gboolean
sort_from_key (const TlRowSorter *self, TlSortEntry *entries, gsize n_entries, guint key)
{
  for (gsize i = 0; i < n_entries; i++)
    entries[i].key = get_batch_row (self, &entries[i])[key];
  if (!tl_sort (entries, n_entries, NULL, NULL))
    return FALSE;

  for (gsize first = 0, end; key + 1 < self->n_keys && first < n_entries; first = end)
    {
      for (end = first + 1; end < n_entries && entries[end].key == entries[first].key;)
        end++;
      if (end - first > 1 && !sort_from_key (self, entries + first, end - first, key + 1))
        return FALSE;
    }

  return TRUE;
}

static gboolean
sort_batch (TlRowSorter *self)
{
  gboolean succeeded = tl_vector_reserve (&self->order, sizeof (TlSortEntry), self->batch.length);

  for (gsize i = 0; succeeded && i < self->batch.length; i++)
    tl_vector_at (&self->order, TlSortEntry, i).value = (gint64) i;
  if (!succeeded || !sort_from_key (self, self->order.data, self->batch.length, 0))
    tl_store_fail (self->store);
  return !tl_store_has_failed (self->store);
}

static void
pack_batch (TlRowSorter *self)
{
  gsize n_rows = sort_batch (self) ? self->batch.length : 0;
  TlColumnWriter writer;
  gint64 *row;

  tl_column_writer_init (&writer, self->store, self->n_fields);
  for (gsize i = 0; i < n_rows && (row = tl_column_writer_append (&writer)) != NULL; i++)
    memcpy (row, get_batch_row (self, &tl_vector_at (&self->order, TlSortEntry, i)),
            self->n_fields * sizeof (gint64));

  g_array_append_vals (self->runs, &(Run){ .rows = tl_column_writer_snapshot (&writer) }, 1);
  tl_column_writer_clear (&writer);
  self->batch.length = 0;
}

static inline gboolean
precedes (const TlRowSorter *self, const Run *a, const Run *b)
{
  for (guint key = 0; key < self->n_keys; key++)
    if (a->row[key] != b->row[key])
      return a->row[key] < b->row[key];
  return a < b;
}

static inline void
sift_down (TlRowSorter *self, guint i)
{
  Run **heap = self->heap, *moved = heap[i];

  for (guint child; (child = 2 * i + 1) < self->heap_length; i = child)
    {
      child += child + 1 < self->heap_length && precedes (self, heap[child + 1], heap[child]);
      if (!precedes (self, heap[child], moved))
        break;
      heap[i] = heap[child];
    }

  heap[i] = moved;
}

static void
begin_merge (TlRowSorter *self)
{
  pack_batch (self);
  tl_vector_clear (&self->batch);
  tl_vector_clear (&self->order);
  if (tl_store_has_failed (self->store))
    return;

  self->heap_length = self->runs->len;
  self->heap = g_new0 (Run *, self->heap_length);
  for (guint i = self->heap_length; i-- > 0;)
    {
      Run *run = &g_array_index (self->runs, Run, i);

      tl_column_reader_init (&run->reader, &run->rows);
      run->row = tl_column_reader_next (&run->reader);
      self->heap[i] = run;
      sift_down (self, i);
    }
}

static const gint64 *
merge_next (TlRowSorter *self)
{
  if (self->n_taken++ > 0)
    {
      self->heap[0]->row = tl_column_reader_next (&self->heap[0]->reader);
      if (self->heap[0]->row == NULL)
        self->heap[0] = self->heap[--self->heap_length];
      sift_down (self, 0);
    }

  return self->heap[0]->row;
}

TlRowSorter *
tl_row_sorter_new (guint n_fields, guint n_keys, gsize batch_rows)
{
  TlRowSorter *self = g_new (TlRowSorter, 1);

  *self = (TlRowSorter){ .n_fields = n_fields,
                         .n_keys = n_keys,
                         .batch_rows = batch_rows,
                         .store = tl_store_new_scratch (),
                         .runs = g_array_new (FALSE, FALSE, sizeof (Run)) };
  return self;
}

void
tl_row_sorter_free (TlRowSorter *self)
{
  tl_vector_clear (&self->batch);
  tl_vector_clear (&self->order);
  g_array_unref (self->runs);
  tl_store_unref (self->store);
  g_free (self->heap);
  g_free (self);
}

void
tl_row_sorter_add (TlRowSorter *self, const gint64 *row)
{
  gpointer added;

  if (self->batch.length == self->batch_rows)
    pack_batch (self);

  added = tl_vector_grow (&self->batch, self->n_fields * sizeof (gint64));
  if (added != NULL)
    memcpy (added, row, self->n_fields * sizeof (gint64));
  else
    tl_store_fail (self->store);
  self->n_rows++;
}

guint64
tl_row_sorter_get_length (const TlRowSorter *self)
{
  return self->n_rows;
}

const gint64 *
tl_row_sorter_next (TlRowSorter *self)
{
  if (self->n_taken % TL_CHUNK_ROWS == 0 && tl_scope_is_cancelled ())
    tl_store_fail (self->store);

  if (!self->is_sorted && self->runs->len > 0)
    begin_merge (self);
  else if (!self->is_sorted)
    sort_batch (self);
  self->is_sorted = TRUE;

  if (self->n_taken == self->n_rows || tl_store_has_failed (self->store))
    return NULL;
  if (self->heap != NULL)
    return merge_next (self);
  return get_batch_row (self, &tl_vector_at (&self->order, TlSortEntry, self->n_taken++));
}

gboolean
tl_row_sorter_has_failed (const TlRowSorter *self)
{
  return tl_store_has_failed (self->store);
}
