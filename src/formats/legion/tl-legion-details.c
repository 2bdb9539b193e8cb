/* What the details pane says about an item, and what it links to. */

#include "tl-legion-log.h"

#include <glib/gi18n-lib.h>

#define MOST_LEGS_LISTED 8
#define MOST_BACKTRACES_SEARCHED 64

enum
{
  OPERATION_NOTES = 1,
  TEXT_NOTES,
  LEG_NOTES
};

/* Notes are shared among all items that would say the same. */
static guint32
add_shared_notes (TlLegionLog *log, guint64 key, const char *const *pairs)
{
  guint32 notes = tl_id_map_lookup (&log->notes, key);

  if (notes == TL_NONE)
    {
      notes = tl_builder_add_notes (log->builder, pairs);
      tl_legion_remember (log, &log->notes, key, notes);
    }

  return notes;
}

static guint32
describe_operation (TlLegionLog *log, TlLegionOperation *operation)
{
  if (operation->notes == 0)
    {
      const char *name = tl_legion_get_operation_name (log, operation);
      const char *provenance =
          tl_legion_get_name (log, TL_LEGION_PROVENANCES, operation->provenance);
      guint64 key =
          tl_legion_mix (tl_legion_mix (OPERATION_NOTES, (guintptr) name), (guintptr) provenance);

      operation->notes =
          1
          + (tl_id_map_lookup (&log->notes, key) != TL_NONE
                 ? tl_id_map_lookup (&log->notes, key)
                 : add_shared_notes (log, key,
                                     (const char *const[]){ _ ("Operation"), name, _ ("Provenance"),
                                                            provenance, NULL }));
    }

  return operation->notes - 1;
}

/* `label` is marked with N_(), and `text` is interned. */
static guint32
describe_text (TlLegionLog *log, const char *label, const char *text)
{
  guint64 key = tl_legion_mix (tl_legion_mix (TEXT_NOTES, (guintptr) label), (guintptr) text);
  guint32 notes = text != NULL ? tl_id_map_lookup (&log->notes, key) : 0;

  return notes != TL_NONE
             ? notes
             : add_shared_notes (log, key, (const char *const[]){ _ (label), text, NULL });
}

static guint32
describe_wait (TlLegionLog *log, const TlLegionItem *wait)
{
  const TlLegionFact *fact = tl_legion_get_fact (log, TL_LEGION_BACKTRACE, wait->key);

  for (guint i = 0; fact != NULL && i < MOST_BACKTRACES_SEARCHED;
       i++, fact = tl_legion_get_earlier_fact (log, fact))
    if (fact->second == tl_legion_get_item (log, wait->operation)->key)
      return describe_text (log, N_ ("Backtrace"),
                            tl_legion_get_name (log, TL_LEGION_BACKTRACES, fact->first));
  return 0;
}

static const TlLegionLeg *
find_legs (const TlLegionLog *log, guint32 item, gsize *n_legs)
{
  const TlLegionLeg *legs = log->legs.data;
  gsize low = 0;

  for (gsize high = log->legs.length; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (legs[middle].item < item)
        low = middle + 1;
      else
        high = middle;
    }

  for (*n_legs = 0; low + *n_legs < log->legs.length && legs[low + *n_legs].item == item;)
    ++*n_legs;
  return *n_legs > 0 ? legs + low : NULL;
}

static guint32
describe_legs (TlLegionLog *log, const TlLegionLeg *legs, gsize n_legs)
{
  const TlLegionFact *region = tl_legion_get_fact (log, TL_LEGION_REGION, legs->target_instance);
  guint64 key = tl_legion_mix (
      tl_legion_mix (tl_legion_mix (LEG_NOTES, region != NULL ? region->second : 0), legs->n_hops),
      n_legs);
  g_autoptr (GString) fields = NULL;
  g_autofree char *hops = NULL;

  for (gsize i = 0; i < MIN (n_legs, MOST_LEGS_LISTED); i++)
    key = tl_legion_mix (key, tl_id_pair (legs[i].is_indirect, legs[i].field));
  if (tl_id_map_lookup (&log->notes, key) != TL_NONE)
    return tl_id_map_lookup (&log->notes, key);

  fields = g_string_new (NULL);
  for (gsize i = 0; i < MIN (n_legs, MOST_LEGS_LISTED); i++)
    {
      g_autofree char *name =
          tl_legion_dup_field_name (log, legs[i].target_instance, legs[i].field);

      if (!legs[i].is_indirect && legs[i].field != TL_NONE)
        g_string_append_printf (fields, "%s%s", fields->len > 0 ? ", " : "", name);
    }

  g_string_append (fields, n_legs > MOST_LEGS_LISTED ? ", …" : "");
  hops = legs->n_hops > 0 ? g_strdup_printf ("%u", legs->n_hops) : NULL;
  return add_shared_notes (
      log, key, (const char *const[]){ _ ("Fields"), fields->str, _ ("Hops"), hops, NULL });
}

static void
link_to (TlLegionLog *log, TlLinkKind kind, guint64 key)
{
  if (key != 0)
    tl_builder_add_link (log->builder, kind, key);
}

static void
link_legs (TlLegionLog *log, const TlLegionLeg *legs, gsize n_legs)
{
  for (gsize i = 0; i < MIN (n_legs, MOST_LEGS_LISTED); i++)
    {
      if (i == 0 || legs[i].source_instance != legs[i - 1].source_instance)
        link_to (log, TL_LINK_SOURCE, legs[i].source_instance);
      if (i == 0 || legs[i].target_instance != legs[i - 1].target_instance)
        link_to (log, TL_LINK_DESTINATION, legs[i].target_instance);
    }
}

/* What it needed explains it if that came after it was created; else its creator does. */
static void
link_critical (TlLegionLog *log, guint32 index, const TlLegionOrigin *origin)
{
  const TlLegionItem *item = tl_legion_get_item (log, index);
  const TlLegionFact *needed = tl_legion_get_fact (log, TL_LEGION_CRITICAL, index);
  guint64 event = item->kind == TL_LEGION_WAIT ? item->key : needed != NULL ? needed->first : 0;
  gint64 fired_ns = 0;
  guint64 cause = event != 0 ? tl_legion_events_find_cause (log->events, event, &fired_ns) : 0;

  if (origin != NULL && (event == 0 || (cause != 0 && fired_ns <= origin->create_ns)))
    link_to (log, TL_LINK_CRITICAL, needed != NULL ? origin->creator : 0);
  else if (event != 0)
    tl_builder_add_link (log->builder, TL_LINK_CRITICAL, cause);
}

static guint64
get_task_key (const TlLegionLog *log, guint32 operation)
{
  guint32 task = operation != TL_NONE ? tl_legion_get_operation (log, operation)->task : TL_NONE;

  return task != TL_NONE ? tl_legion_get_item (log, task)->key : 0;
}

static guint32
describe_item (TlLegionLog *log, const TlLegionItem *item)
{
  switch (item->kind)
    {
    case TL_LEGION_MAPPER_CALL:
      return describe_text (log, N_ ("Mapper"),
                            tl_legion_get_name (log, TL_LEGION_MAPPER_NAMES, item->name >> 32));
    case TL_LEGION_WAIT:
      return describe_wait (log, item);
    case TL_LEGION_INSTANCE:
      return tl_legion_describe_instance (log, item);
    default:
      return 0;
    }
}

void
tl_legion_add_details (TlLegionLog *log, guint32 index, guint32 lane, guint32 caller)
{
  const TlLegionItem *item = tl_legion_get_item (log, index);
  const TlLegionOrigin *origin =
      item->origin != TL_NONE ? &tl_vector_at (&log->origins, TlLegionOrigin, item->origin) : NULL;
  TlLegionOperation *operation = item->operation != TL_NONE && item->kind != TL_LEGION_WAIT
                                     ? tl_legion_get_operation (log, item->operation)
                                     : NULL;
  gboolean is_transfer = item->kind == TL_LEGION_COPY || item->kind == TL_LEGION_FILL;
  gsize n_legs = 0;
  const TlLegionLeg *legs = is_transfer ? find_legs (log, index, &n_legs) : NULL;
  const gint64 fields[TL_N_ITEM_FIELDS] = {
    [TL_ITEM_TRACK] = tl_legion_get_place (log, item->place)->track,
    [TL_ITEM_SERIES] = item->kind < TL_LEGION_WAIT    ? TL_SERIES_LANE
                       : item->kind == TL_LEGION_WAIT ? TL_SERIES_WAITS
                                                      : TL_SERIES_BOXES,
    [TL_ITEM_LANE] = lane,
    [TL_ITEM_BEGIN_NS] = item->start_ns,
    [TL_ITEM_DURATION_NS] = item->stop_ns - item->start_ns,
    [TL_ITEM_KEY] =
        tl_legion_is_call (item) || item->kind == TL_LEGION_WAIT ? 0 : (gint64) item->key,
    [TL_ITEM_DEFERRED_NS] = origin != NULL ? MAX (origin->ready_ns - origin->create_ns, 0) : -1,
    [TL_ITEM_DELAYED_NS] = origin != NULL && item->kind != TL_LEGION_INSTANCE
                               ? MAX (item->start_ns - origin->ready_ns, 0)
                               : -1,
    [TL_ITEM_SIZE_BYTES] = (is_transfer && item->name > 0) || item->kind == TL_LEGION_INSTANCE
                               ? (gint64) item->name
                               : -1,
    [TL_ITEM_OPERATION] = operation != NULL ? (gint64) operation->id : 0,
    [TL_ITEM_OPERATION_NOTES] = operation != NULL ? describe_operation (log, operation) : 0,
    [TL_ITEM_NOTES] = legs != NULL ? describe_legs (log, legs, n_legs) : describe_item (log, item),
  };

  tl_builder_add_item (log->builder, fields);
  link_to (log, TL_LINK_CREATOR,
           origin != NULL                   ? origin->creator
           : item->kind == TL_LEGION_KERNEL ? get_task_key (log, item->operation)
                                            : 0);
  link_to (log, TL_LINK_CALLER, caller != TL_NONE ? tl_legion_get_item (log, caller)->key : 0);
  if (item->kind == TL_LEGION_TASK && operation != NULL)
    link_to (log, TL_LINK_PARENT, get_task_key (log, operation->parent));
  if (tl_legion_events_are_recorded (log->events))
    link_critical (log, index, origin);
  if (legs != NULL)
    link_legs (log, legs, n_legs);
}
