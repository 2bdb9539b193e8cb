#include "tl-memtrace-stack.h"

enum
{
  ITEM_HIT,
  ITEM_HIT_AND_ONE,
  ITEM_HIT_AND_RUN,
  ITEM_MISS
};

#define LONGEST_ITEM 256

TlMemtraceStack *
tl_memtrace_stack_new (void)
{
  return g_try_new0 (TlMemtraceStack, 1);
}

void
tl_memtrace_stack_free (TlMemtraceStack *self)
{
  tl_vector_clear (&self->entries);
  g_free (self);
}

gboolean
tl_memtrace_stack_decode (TlMemtraceStack *self,
                          TlMemtraceLocations *locations,
                          TlCursor *cursor,
                          guint64 prefix,
                          guint n_items)
{
  TlVector *entries = &self->entries;
  guint slot = 0;

  /* The writer drops the innermost frames of a huge stack but counts prefixes as if it had not.
   * The stack then stays as it is, though its items still teach the cache. */
  self->was_truncated = prefix > entries->length;
  self->n_shared = self->was_truncated ? entries->length : (gsize) prefix;
  entries->length = self->n_shared;

  for (guint i = 0; i < n_items && !cursor->overrun; i++)
    {
      guint item = tl_cursor_read_u16 (cursor);
      guint tag = item & 3;
      guint n_predicted =
          tag == ITEM_HIT_AND_RUN ? tl_cursor_read_u8 (cursor) : tag == ITEM_HIT_AND_ONE;
      guint32 *entry;

      self->successors[slot] = (guint16) (item >> 2);
      slot = item >> 2;
      if (tag == ITEM_MISS)
        self->cached[slot] = tl_memtrace_locations_find (locations, tl_cursor_read_u64 (cursor));

      if (entries->length > TL_MEMTRACE_DEEPEST_STACK)
        return FALSE;
      if (G_UNLIKELY (entries->capacity - entries->length < LONGEST_ITEM)
          && !tl_vector_reserve (entries, sizeof (guint32), LONGEST_ITEM))
        return FALSE;

      entry = &tl_vector_at (entries, guint32, entries->length);
      entry[0] = self->cached[slot];
      for (guint j = 1; j <= n_predicted; j++)
        {
          slot = self->successors[slot];
          entry[j] = self->cached[slot];
        }

      if (!self->was_truncated)
        entries->length += n_predicted + 1;
    }

  return TRUE;
}
