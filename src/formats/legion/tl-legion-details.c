/* What the details pane says about an item, and what it links to. */

#include "tl-legion-log.h"

#include <glib/gi18n-lib.h>

#define MOST_LEGS_LISTED 8
#define MOST_BACKTRACES_SEARCHED 64
#define PREFETCH_DISTANCE 16
#define ITEMS_BETWEEN_CHECKS 4096

enum
{
  OPERATION_NOTES = 1,
  NAME_NOTES,
  LEG_NOTES
};

/* An item, and what is kept apart from it. */
typedef struct
{
  guint32 index;
  const TlLegionItem *item;
  const TlLegionOrigin *origin; /* these three may be NULL */
  const TlLegionExtra *extra;
  const TlLegionLeg *legs;
  gsize n_legs;
} Whole;

/* Notes are shared among all items that would say the same. `key` is a hash of what decides that.
 */
static guint32
add_shared_notes (TlLegionLog *log, guint64 key, const char *const *pairs)
{
  guint32 notes = tl_builder_add_notes (log->builder, pairs);

  tl_legion_remember (log, &log->notes, key, notes);
  return notes;
}

static inline guint32
describe_operation (TlLegionLog *log, TlLegionOperation *operation)
{
  guint64 key;
  guint32 notes;

  if (operation->notes != 0)
    return operation->notes - 1;

  key = tl_legion_mix (
      tl_legion_mix (OPERATION_NOTES, tl_id_pair (operation->task_id, operation->kind)),
      operation->provenance);
  notes = tl_id_map_lookup (&log->notes, key);
  if (notes == TL_NONE)
    notes = add_shared_notes (
        log, key,
        (const char *const[]){
            _ ("Operation"), tl_legion_get_operation_name (log, operation), _ ("Provenance"),
            tl_legion_get_name (log, TL_LEGION_PROVENANCES, operation->provenance), NULL });
  operation->notes = notes + 1;
  return notes;
}

/* `label` is marked with N_(). */
static guint32
describe_name (TlLegionLog *log, const char *label, TlLegionNames table, guint64 name)
{
  guint64 key = tl_legion_mix (tl_legion_mix (NAME_NOTES, table), name);
  guint32 notes = tl_id_map_lookup (&log->notes, key);

  return notes != TL_NONE
             ? notes
             : add_shared_notes (
                 log, key,
                 (const char *const[]){ _ (label), tl_legion_get_name (log, table, name), NULL });
}

static guint32
describe_wait (TlLegionLog *log, const TlLegionItem *wait)
{
  const TlLegionFact *fact = tl_legion_get_fact (log, TL_LEGION_BACKTRACE, wait->key);

  for (guint i = 0; fact != NULL && i < MOST_BACKTRACES_SEARCHED;
       i++, fact = tl_legion_get_earlier_fact (log, fact))
    if (fact->second == wait->name)
      return describe_name (log, N_ ("Backtrace"), TL_LEGION_BACKTRACES, fact->first);
  return 0;
}

/* A partitioning has only sources. */
static guint64
get_instance (const TlLegionLeg *leg)
{
  return leg->target_instance != 0 ? leg->target_instance : leg->source_instance;
}

static void
append_to_list (GString *list, const char *text)
{
  if (text != NULL)
    g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", text);
}

static guint32
add_leg_notes (TlLegionLog *log, guint64 key, const Whole *whole, const TlLegionExtra *extra)
{
  const TlLegionLeg *legs = whole->legs;
  gboolean has_inputs = whole->item->kind == TL_LEGION_PARTITION;
  g_autoptr (GString) fields = g_string_new (NULL);
  g_autofree char *points = extra->space != 0 ? tl_legion_dup_space (log, extra->space) : NULL;
  g_autofree char *hops = legs->n_hops > 0 ? g_strdup_printf ("%u", legs->n_hops) : NULL;
  g_autofree char *reduction =
      extra->reduction != 0 ? g_strdup_printf ("%" G_GUINT64_FORMAT, extra->reduction) : NULL;

  for (gsize i = 0; i < MIN (whole->n_legs, MOST_LEGS_LISTED); i++)
    {
      g_autofree char *name =
          tl_legion_dup_field_name (log, get_instance (&legs[i]), legs[i].field);
      g_autofree char *space = has_inputs ? tl_legion_dup_space (log, legs[i].space) : NULL;

      if (!legs[i].is_indirect && legs[i].field != TL_NONE)
        append_to_list (fields, name);
      if (space != NULL)
        g_string_append_printf (fields, " %s", space);
    }

  append_to_list (fields, whole->n_legs > MOST_LEGS_LISTED ? "…" : NULL);
  return add_shared_notes (
      log, key,
      (const char *const[]){ has_inputs ? _ ("Inputs") : _ ("Fields"), fields->str, _ ("Points"),
                             points, _ ("Reduction operator"), reduction, _ ("Hops"), hops, NULL });
}

static guint32
describe_legs (TlLegionLog *log, const Whole *whole)
{
  static const TlLegionExtra nothing = { 0 };
  const TlLegionExtra *extra = whole->extra != NULL ? whole->extra : &nothing;
  const TlLegionLeg *legs = whole->legs;
  guint64 key = tl_legion_mix (LEG_NOTES, tl_id_pair (whole->item->kind, legs->n_hops));
  guint32 notes;

  key = tl_legion_mix (tl_legion_mix (tl_legion_mix (key, extra->space), extra->reduction),
                       whole->n_legs);
  for (gsize i = 0; i < MIN (whole->n_legs, MOST_LEGS_LISTED); i++)
    {
      const TlLegionFact *region =
          tl_legion_get_fact (log, TL_LEGION_REGION, get_instance (&legs[i]));

      key = tl_legion_mix (tl_legion_mix (key, region != NULL ? region->second : 0), legs[i].space);
      key = tl_legion_mix (key, tl_id_pair (legs[i].is_indirect, legs[i].field));
    }

  notes = tl_id_map_lookup (&log->notes, key);
  return notes != TL_NONE ? notes : add_leg_notes (log, key, whole, extra);
}

static inline void
link_to (TlLegionLog *log, TlLinkKind kind, guint64 key)
{
  if (key != 0)
    tl_item_writer_link (&log->writer, kind, key);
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

/* The event that an item could not start or go on without, or 0. */
static guint64
get_needed_event (const TlLegionLog *log, const Whole *whole)
{
  const TlLegionFact *fact =
      whole->item->kind == TL_LEGION_INSTANCE
          ? tl_legion_get_fact (log, TL_LEGION_PRECONDITION, whole->item->key)
          : NULL;

  if (whole->item->kind == TL_LEGION_WAIT)
    return whole->item->key;
  return fact != NULL ? fact->first : whole->extra != NULL ? whole->extra->critical : 0;
}

/* A message exists from when it is sent. */
static gint64
get_creation_ns (const Whole *whole)
{
  return whole->item->kind == TL_LEGION_META_TASK && whole->extra != NULL
                 && whole->extra->spawn_ns != 0
             ? whole->extra->spawn_ns
             : whole->origin->create_ns;
}

/* Such an instance waited for others to be freed, and the log does not say which. */
static gboolean
waited_for_room (const TlLegionLog *log, const TlLegionItem *item)
{
  const TlLegionFact *granted = item->kind == TL_LEGION_INSTANCE
                                    ? tl_legion_get_fact (log, TL_LEGION_GRANTED, item->key)
                                    : NULL;

  return granted != NULL && (guint64) item->start_ns > granted->first;
}

/* What it needed explains it if that came after it was created; else its creator does. */
static void
link_critical (TlLegionLog *log, const Whole *whole)
{
  guint64 creator = whole->origin != NULL ? whole->origin->creator : 0;
  guint64 event = get_needed_event (log, whole);
  gint64 fired_ns = 0;
  guint64 cause = event != 0 ? tl_legion_events_find_cause (log->events, event, &fired_ns) : 0;

  if (event == 0 ? !waited_for_room (log, whole->item)
                 : creator != 0 && cause != 0 && fired_ns <= get_creation_ns (whole))
    link_to (log, TL_LINK_CRITICAL, creator);
  else
    tl_item_writer_link (&log->writer, TL_LINK_CRITICAL, cause);
}

static guint64
get_task_key (const TlLegionLog *log, guint32 operation)
{
  return operation != TL_NONE ? tl_legion_get_operation (log, operation)->task_key : 0;
}

static void
add_links (TlLegionLog *log, const Whole *whole)
{
  const TlLegionItem *item = whole->item;

  if (whole->origin != NULL)
    link_to (log, TL_LINK_CREATOR, whole->origin->creator);
  else if (item->kind == TL_LEGION_PROF_TASK)
    link_to (log, TL_LINK_CREATOR, item->name);
  else if (item->kind == TL_LEGION_KERNEL)
    link_to (log, TL_LINK_CREATOR, get_task_key (log, item->operation));
  else if (tl_legion_is_call (item))
    link_to (log, TL_LINK_CALLER, item->key);

  if (item->kind == TL_LEGION_TASK && item->operation != TL_NONE)
    link_to (log, TL_LINK_PARENT,
             get_task_key (log, tl_legion_get_operation (log, item->operation)->parent));
  if (log->has_event_graph)
    link_critical (log, whole);
  link_legs (log, whole->legs, whole->n_legs);
}

/* By which links name it, or 0. */
static guint64
get_key (const Whole *whole)
{
  const TlLegionItem *item = whole->item;

  if (tl_legion_is_call (item))
    return item->has_calls ? whole->index + 1 : 0;
  return item->kind == TL_LEGION_WAIT || item->is_repeat ? 0 : item->key;
}

static guint32
describe_item (TlLegionLog *log, const TlLegionItem *item)
{
  switch (item->kind)
    {
    case TL_LEGION_MAPPER_CALL:
      return describe_name (log, N_ ("Mapper"), TL_LEGION_MAPPER_NAMES, item->name >> 32);
    case TL_LEGION_WAIT:
      return describe_wait (log, item);
    case TL_LEGION_INSTANCE:
      return tl_legion_describe_instance (log, item);
    default:
      return 0;
    }
}

G_STATIC_ASSERT (TL_N_ITEM_FIELDS == 12);

static void
add_row (TlLegionLog *log, const Whole *whole)
{
  const TlLegionItem *item = whole->item;
  const TlLegionOrigin *origin = whole->origin;
  TlLegionOperation *operation = item->operation != TL_NONE && item->kind != TL_LEGION_WAIT
                                     ? tl_legion_get_operation (log, item->operation)
                                     : NULL;
  gboolean is_transfer = item->kind == TL_LEGION_COPY || item->kind == TL_LEGION_FILL;
  gint64 *fields = tl_item_writer_add (&log->writer);

  if (fields == NULL)
    return;

  fields[TL_ITEM_TRACK] = tl_legion_get_place (log, item->place)->track;
  fields[TL_ITEM_SERIES] = item->kind < TL_LEGION_WAIT    ? TL_SERIES_LANE
                           : item->kind == TL_LEGION_WAIT ? TL_SERIES_WAITS
                                                          : TL_SERIES_BOXES;
  fields[TL_ITEM_LANE] = item->lane;
  fields[TL_ITEM_BEGIN_NS] = item->start_ns;
  fields[TL_ITEM_DURATION_NS] = item->stop_ns - item->start_ns;
  fields[TL_ITEM_KEY] = (gint64) get_key (whole);
  fields[TL_ITEM_DEFERRED_NS] = origin != NULL ? MAX (origin->ready_ns - origin->create_ns, 0) : -1;
  fields[TL_ITEM_DELAYED_NS] = origin != NULL && item->kind != TL_LEGION_INSTANCE
                                   ? MAX (item->start_ns - origin->ready_ns, 0)
                                   : -1;
  fields[TL_ITEM_SIZE_BYTES] = (is_transfer && item->name > 0) || item->kind == TL_LEGION_INSTANCE
                                   ? (gint64) item->name
                                   : -1;
  fields[TL_ITEM_OPERATION] = operation != NULL ? (gint64) operation->id : 0;
  fields[TL_ITEM_OPERATION_NOTES] = operation != NULL ? describe_operation (log, operation) : 0;
  fields[TL_ITEM_NOTES] =
      whole->n_legs > 0 ? describe_legs (log, whole) : describe_item (log, item);
  add_links (log, whole);
}

static void
add_message (TlLegionLog *log, const TlLegionItem *copy)
{
  guint32 track = tl_legion_get_place (log, copy->place)->track;

  tl_builder_add_message (log->builder,
                          &(TlEndpoint){ .time_ns = copy->start_ns,
                                         .size = (gint64) copy->name,
                                         .track = track,
                                         .flags = TL_MESSAGE_BOXED },
                          &(TlEndpoint){ .time_ns = copy->stop_ns, .track = track });
}

/* How far each of the lists that are in order of item has been used. */
typedef struct
{
  gsize origin;
  gsize extra;
  gsize leg;
  guint32 repeat;
} Position;

static void
add_item (TlLegionLog *log, guint32 index, Position *next)
{
  const TlLegionItem *item = tl_legion_get_item (log, index);
  const TlLegionLeg *legs = log->legs.data;
  Whole whole = { .index = index, .item = item };

  if (item->has_origin)
    whole.origin = &tl_vector_at (&log->origins, TlLegionOrigin, next->origin++);
  if (item->has_extra)
    whole.extra = &tl_vector_at (&log->extras, TlLegionExtra, next->extra++);
  for (; next->leg < log->legs.length && legs[next->leg].item == index; next->leg++)
    if (whole.n_legs++ == 0)
      whole.legs = &legs[next->leg];

  /* A wait for no known event has nothing to add. */
  if (item->place == TL_NONE || (item->kind == TL_LEGION_WAIT && item->key == 0))
    return;

  if (item->kind == TL_LEGION_COPY)
    add_message (log, item);

  for (;; whole.item = tl_legion_get_item (log, next->repeat++))
    {
      add_row (log, &whole);
      if (next->repeat == log->n_items || tl_legion_get_item (log, next->repeat)->key != index)
        break;
    }
}

gboolean
tl_legion_add_details (TlLegionLog *log, GCancellable *cancellable, GError **error)
{
  TlLegionItem **blocks = log->item_blocks.data;
  Position next = { .repeat = log->first_repeat };

  for (guint32 i = 0; i < log->first_repeat; i++)
    {
      if (i % TL_LEGION_BLOCK_ITEMS == 0 && i > 0)
        tl_item_writer_reuse (&log->writer,
                              g_steal_pointer (&blocks[i / TL_LEGION_BLOCK_ITEMS - 1]),
                              TL_LEGION_BLOCK_BYTES);
      if (i % ITEMS_BETWEEN_CHECKS == 0
          && (g_cancellable_set_error_if_cancelled (cancellable, error)
              || !tl_builder_check (log->builder, error)))
        return FALSE;

      __builtin_prefetch ((const guint8 *) tl_legion_get_item (log, i) + TL_LEGION_AHEAD_BYTES);
      tl_legion_prefetch_operation (log, MIN (i + PREFETCH_DISTANCE, log->n_items - 1));
      add_item (log, i, &next);
    }

  return TRUE;
}
