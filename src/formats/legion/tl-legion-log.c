/* The tables of items, names, facts and operations. */

#include "tl-legion-log.h"

gboolean
tl_legion_add_item_block (TlLegionLog *log)
{
  TlLegionItem *block = log->n_items < G_MAXINT32 - TL_LEGION_BLOCK_ITEMS
                            ? tl_pages_new (TL_LEGION_BLOCK_BYTES)
                            : NULL;
  TlLegionItem **slot = block != NULL ? tl_vector_push (&log->item_blocks, TlLegionItem *) : NULL;

  /* A small log is not to pay for a huge page. */
  gsize small_bytes = log->n_items == 0 ? TL_HUGE_PAGE_BYTES : 0;

  if (slot == NULL)
    {
      tl_pages_free (block, TL_LEGION_BLOCK_BYTES);
      tl_builder_fail (log->builder);
      return FALSE;
    }

  tl_pages_advise_huge ((guint8 *) block + small_bytes, TL_LEGION_BLOCK_BYTES - small_bytes);
  *slot = block;
  return TRUE;
}

void
tl_legion_set_name (TlLegionLog *log, TlLegionNames table, guint64 key, const char *name)
{
  if (name == NULL || g_strcmp0 (tl_legion_get_name (log, table, key), name) == 0)
    return;

  g_ptr_array_add (log->strings,
                   (gpointer) tl_symbols_intern (tl_builder_get_symbols (log->builder), name));
  tl_legion_remember (log, &log->names[table], key, log->strings->len - 1);
}

const char *
tl_legion_get_name (const TlLegionLog *log, TlLegionNames table, guint64 key)
{
  guint32 index = tl_id_map_lookup (&log->names[table], key);

  return index != TL_NONE ? g_ptr_array_index (log->strings, index) : NULL;
}

void
tl_legion_add_fact (TlLegionLog *log,
                    TlLegionFactKind kind,
                    guint64 subject,
                    guint64 first,
                    guint64 second)
{
  guint32 previous = tl_id_map_lookup (&log->last_facts[kind], subject);
  const TlLegionFact *last =
      previous != TL_NONE ? &tl_vector_at (&log->facts, TlLegionFact, previous) : NULL;
  TlLegionFact *fact = last == NULL || last->first != first || last->second != second
                           ? tl_legion_push (log, facts, TlLegionFact)
                           : NULL;

  if (fact != NULL)
    {
      *fact = (TlLegionFact){ first, second, previous };
      tl_legion_remember (log, &log->last_facts[kind], subject, (guint32) log->facts.length - 1);
    }
}

const TlLegionFact *
tl_legion_get_fact (const TlLegionLog *log, TlLegionFactKind kind, guint64 subject)
{
  return tl_legion_get_earlier_fact (
      log, &(TlLegionFact){ .previous = tl_id_map_lookup (&log->last_facts[kind], subject) });
}

const TlLegionFact *
tl_legion_get_earlier_fact (const TlLegionLog *log, const TlLegionFact *fact)
{
  return fact->previous != TL_NONE ? &tl_vector_at (&log->facts, TlLegionFact, fact->previous)
                                   : NULL;
}

guint32
tl_legion_add_operation (TlLegionLog *log, guint64 id)
{
  gboolean is_low = id < TL_LEGION_LOW_IDS;
  guint32 index =
      is_low ? log->low_operations[id] - 1 : tl_id_map_lookup (&log->operation_indices, id);
  TlLegionOperation *operation = index == TL_NONE && id != 0 && id != G_MAXUINT64
                                     ? tl_legion_push (log, operations, TlLegionOperation)
                                     : NULL;

  if (operation == NULL)
    return index;

  *operation = (TlLegionOperation){
    .id = id, .parent = TL_NONE, .task = TL_NONE, .task_id = TL_NONE, .kind = TL_NONE
  };
  index = (guint32) log->operations.length - 1;
  if (is_low)
    log->low_operations[id] = index + 1;
  else
    tl_legion_remember (log, &log->operation_indices, id, index);
  return index;
}
