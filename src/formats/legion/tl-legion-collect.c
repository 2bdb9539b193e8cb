/* What each record says. A record's fields are bound by name, once, in the order that its entry in
 * `meanings` lists them; a field that a release lacks reads as 0. */

#include "tl-legion-log.h"

#include <glib/gi18n-lib.h>

#define MOST_BOUND 16

/* A wait or a copy's field follows its owner closely. */
#define MOST_ITEMS_BACK 4096

typedef struct _Collector Collector;
typedef void (*Handler) (Collector *self, const guint64 *values, guint variant);

typedef struct
{
  const char *record;
  Handler handler;
  guint variant;
  const char *fields; /* "-" keeps a position that this record has nothing for */
} Meaning;

typedef struct
{
  const Meaning *meaning;
  guint n_fields;
  guint fields[MOST_BOUND];
} Binding;

struct _Collector
{
  TlLegionLog *log;
  const char *file;
  const TlLegionRecord *record;
  const Binding *binding;
  guint32 node; /* the file's, or TL_NONE */
  guint32 first_item;
  guint64 last_processor; /* a thread's records come together */
  guint32 last_place;
  TlOddity impossible;
  TlOddity orphans;
  TlOddity early_messages;
};

static const char *
get_text (const Collector *self, guint bound)
{
  return tl_legion_record_get_text (self->record, self->binding->fields[bound]);
}

static gboolean
has_field (const Collector *self, guint bound)
{
  return self->binding->fields[bound] < self->record->n_fields;
}

static void
set_node (Collector *self, guint32 node)
{
  if (self->node == TL_NONE)
    {
      self->node = node;
      g_array_append_val (self->log->nodes, node);
    }
}

static TlLegionItem *
add_item (Collector *self, TlLegionKind kind, guint64 start_ns, guint64 stop_ns)
{
  TlLegionItem *item;

  if (G_UNLIKELY (start_ns > stop_ns || stop_ns > TL_TIME_MAX / 2))
    {
      tl_oddity_note (&self->impossible, TL_NO_OFFSET);
      return NULL;
    }

  item = tl_legion_push (self->log, items, TlLegionItem);
  if (G_LIKELY (item != NULL))
    *item = (TlLegionItem){ .start_ns = (gint64) start_ns,
                            .stop_ns = (gint64) stop_ns,
                            .operation = TL_NONE,
                            .place = TL_NONE,
                            .origin = TL_NONE,
                            .kind = (guint8) kind };
  return item;
}

static void
add_origin (Collector *self,
            TlLegionItem *item,
            guint64 create_ns,
            guint64 ready_ns,
            guint64 creator)
{
  TlLegionOrigin *origin = tl_legion_push (self->log, origins, TlLegionOrigin);

  if (origin != NULL)
    {
      *origin = (TlLegionOrigin){ (gint64) MIN (create_ns, TL_TIME_MAX),
                                  (gint64) MIN (ready_ns, TL_TIME_MAX), creator };
      item->origin = (guint32) self->log->origins.length - 1;
    }
}

/* Most records of work start with these fields. */
#define WORK "op_id create ready start stop creator critical fevent "
enum
{
  OPERATION,
  CREATE,
  READY,
  START,
  STOP,
  CREATOR,
  CRITICAL,
  FINISH,
  OWN
};

static TlLegionItem *
add_work (Collector *self, TlLegionKind kind, const guint64 *values)
{
  TlLegionItem *item = add_item (self, kind, values[START], values[STOP]);

  if (item == NULL)
    return NULL;

  /* Events have their top bits set, so where a release has none, an index can stand in. */
  item->key = values[FINISH] != 0 ? values[FINISH] : self->log->items.length;
  item->operation = tl_legion_find_operation (self->log, values[OPERATION]);
  add_origin (self, item, values[CREATE], values[READY], values[CREATOR]);
  if (has_field (self, CRITICAL))
    tl_legion_add_fact (self->log, TL_LEGION_CRITICAL, self->log->items.length - 1,
                        values[CRITICAL], 0);
  return item;
}

/* Work on other nodes is kept, with no place, since it names operations and explains waits. */
static guint32
find_processor (Collector *self, TlLegionPlaceKind kind, guint64 id)
{
  if (kind == TL_LEGION_PROCESSOR && id == self->last_processor && id != 0)
    return self->last_place;

  set_node (self, tl_legion_get_node (id));
  self->last_processor = kind == TL_LEGION_PROCESSOR ? id : 0;
  self->last_place = tl_input_wants_node (self->log->input, tl_legion_get_node (id))
                         ? tl_legion_find_place (self->log, kind, id, 0)
                         : TL_NONE;
  return self->last_place;
}

static void
on_task (Collector *self, const guint64 *values, guint is_on_gpu)
{
  enum
  {
    PROCESSOR = OWN,
    TASK,
    VARIANT,
    GPU_START,
    GPU_STOP
  };
  TlLegionItem *item = add_work (self, TL_LEGION_TASK, values), host;

  if (item == NULL)
    return;

  item->name = tl_id_pair ((guint32) values[TASK], (guint32) values[VARIANT]);
  item->place = find_processor (self, TL_LEGION_PROCESSOR, values[PROCESSOR]);
  if (item->operation != TL_NONE)
    tl_legion_get_operation (self->log, item->operation)->task =
        (guint32) self->log->items.length - 1;

  host = *item;
  item = is_on_gpu ? add_item (self, TL_LEGION_KERNEL,
                               values[GPU_START] > values[GPU_STOP] ? MAX (values[GPU_STOP], 1) - 1
                                                                    : values[GPU_START],
                               values[GPU_STOP])
                   : NULL;
  if (item != NULL)
    {
      item->name = host.name;
      item->operation = host.operation;
      item->place = find_processor (self, TL_LEGION_DEVICE, values[PROCESSOR]);
    }
}

static void
note_latency (Collector *self, guint32 from, guint32 to, gint64 latency_ns)
{
  TlLegionLog *log = self->log;
  guint32 index = tl_id_map_lookup (&log->latency_indices, tl_id_pair (from, to));

  if (latency_ns < 0)
    tl_oddity_note (&self->early_messages, TL_NO_OFFSET);

  if (index == TL_NONE)
    {
      g_array_append_vals (log->latencies, &(TlLatency){ from, to, latency_ns }, 1);
      tl_legion_remember (log, &log->latency_indices, tl_id_pair (from, to),
                          log->latencies->len - 1);
    }
  else if (latency_ns < g_array_index (log->latencies, TlLatency, index).latency_ns)
    {
      g_array_index (log->latencies, TlLatency, index).latency_ns = latency_ns;
    }
}

static void
on_meta_task (Collector *self, const guint64 *values, guint unused)
{
  enum
  {
    PROCESSOR = OWN,
    KIND,
    SPAWN
  };
  TlLegionItem *item = add_work (self, TL_LEGION_META_TASK, values);
  guint32 sender = (values[CREATOR] >> 47) & 0xFFFF,
          receiver = tl_legion_get_node (values[PROCESSOR]);

  if (item == NULL)
    return;

  item->name = values[KIND];
  item->place = find_processor (self, TL_LEGION_PROCESSOR, values[PROCESSOR]);
  if (values[SPAWN] != 0 && values[CREATOR] >> 63 && sender != receiver
      && MAX (values[SPAWN], values[CREATE]) <= TL_TIME_MAX / 2)
    note_latency (self, sender, receiver, (gint64) values[CREATE] - (gint64) values[SPAWN]);
}

static void
on_call (Collector *self, const guint64 *values, guint kind)
{
  enum
  {
    BEGIN,
    END,
    PROCESSOR,
    EVENT,
    NAME,
    MAPPER,
    OF_OPERATION
  };
  guint32 place = find_processor (self, TL_LEGION_PROCESSOR, values[PROCESSOR]);
  TlLegionItem *item = place != TL_NONE ? add_item (self, kind, values[BEGIN], values[END]) : NULL;

  if (item == NULL)
    return;

  item->key = values[EVENT];
  item->name = kind == TL_LEGION_MAPPER_CALL
                   ? tl_id_pair ((guint32) values[MAPPER], (guint32) values[NAME])
                   : values[NAME];
  item->operation = tl_legion_find_operation (self->log, values[OF_OPERATION]);
  item->place = place;
}

/* The newest item of a kind in this file with that operation and name, or else that key. */
static guint32
find_owner (Collector *self, TlLegionKind kind, guint32 operation, guint64 name, guint64 key)
{
  guint32 end = (guint32) self->log->items.length;

  for (guint32 i = end; i-- > MAX (self->first_item, end - MIN (end, MOST_ITEMS_BACK));)
    {
      const TlLegionItem *item = tl_legion_get_item (self->log, i);

      if (item->kind == kind
          && (kind == TL_LEGION_META_TASK ? item->operation == operation && item->name == name
                                          : item->key == key))
        return i;
    }

  return TL_NONE;
}

static void
on_wait (Collector *self, const guint64 *values, guint host_kind)
{
  enum
  {
    OF_OPERATION,
    KIND,
    BEGIN,
    WOKEN,
    END,
    EVENT
  };
  guint32 operation = tl_legion_find_operation (self->log, values[OF_OPERATION]);
  guint32 host = host_kind == TL_LEGION_META_TASK
                     ? find_owner (self, host_kind, operation, values[KIND], 0)
                 : operation != TL_NONE ? tl_legion_get_operation (self->log, operation)->task
                                        : TL_NONE;
  TlLegionItem *item =
      host != TL_NONE ? add_item (self, TL_LEGION_WAIT, values[BEGIN], values[END]) : NULL;

  if (host == TL_NONE)
    tl_oddity_note (&self->orphans, TL_NO_OFFSET);
  if (item == NULL)
    return;

  item->key = values[EVENT];
  item->name = MIN (values[WOKEN], values[END]);
  item->operation = host;
  item->place = tl_legion_get_item (self->log, host)->place;
  tl_legion_get_item (self->log, host)->has_waits = TRUE;
}

static void
add_leg (Collector *self, const TlLegionLeg *leg)
{
  TlLegionLeg *added = tl_legion_push (self->log, legs, TlLegionLeg);

  if (added != NULL)
    *added = *leg;
}

/* Before 22.12 a copy or fill names its memories itself. */
static void
on_transfer (Collector *self, const guint64 *values, guint kind)
{
  enum
  {
    SIZE = OWN,
    SOURCE,
    TARGET
  };
  TlLegionItem *item = add_work (self, kind, values);

  if (item == NULL)
    return;

  item->name = MIN (values[SIZE], G_MAXINT64);
  if (has_field (self, TARGET))
    add_leg (self, &(TlLegionLeg){ .source_memory = values[SOURCE],
                                   .target_memory = values[TARGET],
                                   .item = (guint32) self->log->items.length - 1,
                                   .field = TL_NONE });
}

static void
on_leg (Collector *self, const guint64 *values, guint kind)
{
  enum
  {
    EVENT,
    SOURCE,
    TARGET,
    SOURCE_INSTANCE,
    TARGET_INSTANCE,
    FIELD,
    HOPS,
    INDIRECT
  };
  guint32 item =
      has_field (self, TARGET) ? find_owner (self, kind, TL_NONE, 0, values[EVENT]) : TL_NONE;

  if (item != TL_NONE)
    add_leg (self, &(TlLegionLeg){ values[SOURCE], values[TARGET], values[SOURCE_INSTANCE],
                                   values[TARGET_INSTANCE], item, (guint32) values[FIELD],
                                   (guint32) values[HOPS], values[INDIRECT] != 0 });
  else if (has_field (self, TARGET))
    tl_oddity_note (&self->orphans, TL_NO_OFFSET);
}

static void
on_partition (Collector *self, const guint64 *values, guint unused)
{
  TlLegionItem *item = add_work (self, TL_LEGION_PARTITION, values);
  guint64 node = self->node != TL_NONE ? self->node : 0;

  if (item != NULL)
    {
      item->name = values[OWN];
      item->place = tl_input_wants_node (self->log->input, node)
                        ? tl_legion_find_place (self->log, TL_LEGION_PARTITIONS, node << 40, 0)
                        : TL_NONE;
    }
}

static void
on_instance (Collector *self, const guint64 *values, guint unused)
{
  enum
  {
    OF_OPERATION,
    ASKED,
    GIVEN,
    DESTROY,
    MAKER,
    UNIQUE,
    ID,
    MEMORY,
    SIZE
  };
  const TlLegionFact *old = tl_legion_get_fact (self->log, TL_LEGION_OLD_INSTANCE,
                                                tl_legion_mix (values[OF_OPERATION], values[ID]));
  TlLegionItem *item = add_item (
      self, TL_LEGION_INSTANCE,
      MIN (values[has_field (self, GIVEN) ? GIVEN : ASKED], values[DESTROY]), values[DESTROY]);
  guint64 memory = old != NULL ? old->first : values[MEMORY];

  if (item == NULL)
    return;

  item->key =
      has_field (self, UNIQUE) ? values[UNIQUE] : tl_legion_mix (values[OF_OPERATION], values[ID]);
  item->name = MIN (old != NULL ? old->second : values[SIZE], G_MAXINT64 / 2);
  item->operation = tl_legion_find_operation (self->log, values[OF_OPERATION]);
  item->place = memory != 0 && tl_input_wants_node (self->log->input, tl_legion_get_node (memory))
                    ? tl_legion_find_place (self->log, TL_LEGION_MEMORY, memory, 0)
                    : TL_NONE;
  add_origin (self, item, values[ASKED], (guint64) item->start_ns, values[MAKER]);
}

/* The subject is the third field, or before 22.12 the first two together. */
static void
on_instance_fact (Collector *self, const guint64 *values, guint kind)
{
  enum
  {
    OF_OPERATION,
    ID,
    UNIQUE,
    FIRST,
    SECOND,
    THIRD
  };

  tl_legion_add_fact (
      self->log, kind,
      has_field (self, UNIQUE) ? values[UNIQUE] : tl_legion_mix (values[OF_OPERATION], values[ID]),
      values[FIRST],
      kind == TL_LEGION_REGION ? tl_id_pair ((guint32) values[SECOND], (guint32) values[THIRD])
                               : values[SECOND]);
}

static void
on_fact (Collector *self, const guint64 *values, guint kind)
{
  tl_legion_add_fact (self->log, kind, values[0],
                      kind == TL_LEGION_USER ? tl_legion_find_operation (self->log, values[1])
                                             : values[1],
                      values[2]);
}

/* The name is the first field; its key is the second, or the second and third. */
static void
on_name (Collector *self, const guint64 *values, guint table)
{
  tl_legion_set_name (self->log, table,
                      self->binding->n_fields > 2
                          ? tl_id_pair ((guint32) values[1], (guint32) values[2])
                          : values[1],
                      get_text (self, 0));
}

static void
on_task_kind (Collector *self, const guint64 *values, guint unused)
{
  if (values[2] || tl_legion_get_name (self->log, TL_LEGION_TASK_NAMES, values[1]) == NULL)
    tl_legion_set_name (self->log, TL_LEGION_TASK_NAMES, values[1], get_text (self, 0));
}

static void
on_bounds (Collector *self, const guint64 *values, guint is_rectangle)
{
  guint field = self->binding->fields[2];
  gsize max_dim = has_field (self, 2) ? self->record->fields[field].size_bytes / 16 : 0;
  g_autoptr (GString) text = g_string_new (values[1] == 0 ? _ ("empty") : "");
  gint64 low, high;

  for (gsize i = 0; i < values[1] && tl_legion_record_get_coordinate (self->record, field, i, &low);
       i++)
    {
      g_string_append_printf (text, "[%" G_GINT64_FORMAT, low);
      if (is_rectangle && tl_legion_record_get_coordinate (self->record, field, max_dim + i, &high))
        g_string_append_printf (text, ":%" G_GINT64_FORMAT, high);
      g_string_append_c (text, ']');
    }

  tl_legion_set_name (self->log, TL_LEGION_BOUNDS, values[0], text->str);
}

static void
on_operation (Collector *self, const guint64 *values, guint unused)
{
  guint32 parent = tl_legion_find_operation (self->log, values[1]),
          index = tl_legion_find_operation (self->log, values[0]);
  TlLegionOperation *operation =
      index != TL_NONE ? tl_legion_get_operation (self->log, index) : NULL;
  const char *provenance = get_text (self, 3);

  if (operation == NULL)
    return;

  operation->parent = parent != TL_NONE ? parent : operation->parent;
  operation->kind = has_field (self, 2) ? (guint32) values[2] : operation->kind;
  operation->task_id = has_field (self, 4) ? (guint32) values[4] : operation->task_id;
  operation->provenance = values[3] != 0 ? values[3] : operation->provenance;

  /* Before 24.06 it is the text itself. */
  if (provenance != NULL && *provenance != '\0')
    {
      operation->provenance =
          (guintptr) tl_symbols_intern (tl_builder_get_symbols (self->log->builder), provenance);
      tl_legion_set_name (self->log, TL_LEGION_PROVENANCES, operation->provenance, provenance);
    }
}

static void
on_slice (Collector *self, const guint64 *values, guint unused)
{
  guint32 owner = tl_legion_find_operation (self->log, values[1]),
          index = tl_legion_find_operation (self->log, values[0]);

  if (index != TL_NONE && tl_legion_get_operation (self->log, index)->parent == TL_NONE)
    tl_legion_get_operation (self->log, index)->parent = owner;
}

static void
on_hardware (Collector *self, const guint64 *values, guint kind)
{
  guint32 index = tl_legion_find_place (self->log, kind, values[0], 0);
  TlLegionPlace *place = tl_legion_get_place (self->log, index);

  place->hardware = values[1];
  place->capacity_bytes = values[2];
  place->is_described = TRUE;
}

static void
on_affinity (Collector *self, const guint64 *values, guint unused)
{
  g_array_append_vals (self->log->affinities, values, 4);
}

static void
describe_node (Collector *self, const char *key, const char *value)
{
  if (value != NULL && self->node != TL_NONE && tl_input_wants_node (self->log->input, self->node))
    tl_builder_add_property (self->log->builder, tl_legion_add_node (self->log, self->node), key,
                             value);
}

static void
on_machine (Collector *self, const guint64 *values, guint unused)
{
  g_autofree char *process =
      has_field (self, 3) ? g_strdup_printf ("%" G_GUINT64_FORMAT, values[3]) : NULL;
  g_autofree char *version =
      has_field (self, 4) ? g_strdup_printf ("%" G_GUINT64_FORMAT, values[4]) : NULL;

  set_node (self, values[0] & 0xFFFF);
  self->log->n_nodes = (guint32) MIN (values[1], G_MAXUINT16 + 1);
  describe_node (self, _ ("Host"), get_text (self, 2));
  describe_node (self, _ ("Process id"), process);
  describe_node (self, _ ("Profile version"), version);
}

static void
on_clock (Collector *self, const guint64 *values, guint is_zero)
{
  g_autoptr (GDateTime) zero = g_date_time_new_from_unix_utc ((gint64) values[0] / 1000000000);
  g_autofree char *text = is_zero && zero != NULL
                              ? g_date_time_format_iso8601 (zero)
                              : g_strdup_printf ("%" G_GINT64_FORMAT " ns", (gint64) values[0]);

  describe_node (self, is_zero ? _ ("Started") : _ ("Clock drift, not applied"), text);
}

static void
on_configuration (Collector *self, const guint64 *values, guint unused)
{
  g_autoptr (GString) modes = g_string_new (NULL);
  g_autofree char *message = NULL;

  for (guint i = 0; i < self->record->n_fields; i++)
    if (self->record->values[i] != 0)
      g_string_append_printf (modes, "%s%s", modes->len > 0 ? ", " : "",
                              self->record->fields[i].name);

  describe_node (self, _ ("Debugging and checking modes"),
                 modes->len > 0 ? modes->str : _ ("none"));
  message = g_strdup_printf (
      _ ("Legion ran with debugging or checking on (%s), so times are inflated"), modes->str);
  if (modes->len > 0)
    tl_builder_warn (self->log->builder, NULL, TL_NO_OFFSET, message);
}

enum
{
  NEEDS_ALL,
  NEEDS_ONE,
  BARRIER
};

static void
on_event (Collector *self, const guint64 *values, guint variant)
{
  enum
  {
    RESULT,
    MAKER,
    TIME,
    INPUTS
  };

  tl_legion_events_define (self->log->events, values[RESULT], values[MAKER],
                           (gint64) MIN (values[TIME], TL_TIME_MAX), variant == NEEDS_ONE);
  for (guint i = INPUTS; i < self->binding->n_fields; i++)
    tl_legion_events_add_input (self->log->events, values[RESULT], values[i]);

  /* A barrier's generation is its low 20 bits, and counts from 1. */
  if (variant == BARRIER && (values[RESULT] & 0xFFFFF) > 1)
    tl_legion_events_add_input (self->log->events, values[RESULT], values[RESULT] - 1);
}

static const Meaning meanings[] = {
  { "TaskInfo", on_task, FALSE, WORK "proc_id task_id variant_id" },
  { "ImplicitTaskInfo", on_task, FALSE, WORK "proc_id task_id variant_id" },
  { "GPUTaskInfo", on_task, TRUE, WORK "proc_id task_id variant_id gpu_start gpu_stop" },
  { "MetaInfo", on_meta_task, 0, WORK "proc_id lg_id spawn" },
  { "MessageInfo", on_meta_task, 0, WORK "proc_id lg_id spawn" },
  { "ProfTaskInfo", on_call, TL_LEGION_PROF_TASK, "start stop proc_id fevent - - -" },
  { "MapperCallInfo", on_call, TL_LEGION_MAPPER_CALL,
    "start stop proc_id fevent kind mapper_id op_id" },
  { "RuntimeCallInfo", on_call, TL_LEGION_RUNTIME_CALL, "start stop proc_id fevent kind - -" },
  { "ApplicationCallInfo", on_call, TL_LEGION_APPLICATION_CALL,
    "start stop proc_id fevent provenance - -" },
  { "TaskWaitInfo", on_wait, TL_LEGION_TASK, "op_id - wait_start wait_ready wait_end wait_event" },
  { "MetaWaitInfo", on_wait, TL_LEGION_META_TASK,
    "op_id lg_id wait_start wait_ready wait_end wait_event" },
  { "CopyInfo", on_transfer, TL_LEGION_COPY, WORK "size src dst" },
  { "FillInfo", on_transfer, TL_LEGION_FILL, WORK "size - dst" },
  { "CopyInstInfo", on_leg, TL_LEGION_COPY,
    "fevent src dst src_inst dst_inst dst_fid num_hops indirect" },
  { "FillInstInfo", on_leg, TL_LEGION_FILL, "fevent - dst - dst_inst fid - -" },
  { "PartitionInfo", on_partition, 0, WORK "part_op" },
  { "InstTimelineInfo", on_instance, 0,
    "op_id create ready destroy creator inst_uid inst_id mem_id size" },
  { "InstUsageInfo", on_instance_fact, TL_LEGION_OLD_INSTANCE, "op_id inst_id - mem_id size -" },
  { "PhysicalInstRegionDesc", on_instance_fact, TL_LEGION_REGION,
    "op_id inst_id inst_uid ispace_id fspace_id tree_id" },
  { "PhysicalInstLayoutDesc", on_instance_fact, TL_LEGION_FIELD,
    "op_id inst_id inst_uid fspace_id field_id -" },
  { "PhysicalInstDimOrderDesc", on_instance_fact, TL_LEGION_DIMENSION,
    "op_id inst_id inst_uid dim dim_kind -" },
  { "PhysicalInstanceUsage", on_fact, TL_LEGION_USER, "inst_uid op_id mode" },
  { "IndexSubSpaceDesc", on_fact, TL_LEGION_PARTITION_OF, "unique_id parent_id -" },
  { "IndexPartitionDesc", on_fact, TL_LEGION_SPACE_OF, "unique_id parent_id -" },
  { "IndexSpaceSizeDesc", on_fact, TL_LEGION_POINTS, "unique_id sparse_size is_sparse" },
  { "EventWaitInfo", on_fact, TL_LEGION_BACKTRACE, "wait_event backtrace_id fevent" },
  { "IndexSpacePointDesc", on_bounds, FALSE, "unique_id dim rem" },
  { "IndexSpaceRectDesc", on_bounds, TRUE, "unique_id dim rem" },
  { "IndexSpaceEmptyDesc", on_bounds, FALSE, "unique_id - -" },
  { "TaskKind", on_task_kind, 0, "name task_id overwrite" },
  { "TaskVariant", on_name, TL_LEGION_VARIANT_NAMES, "name task_id variant_id" },
  { "MetaDesc", on_name, TL_LEGION_META_NAMES, "name kind" },
  { "MapperCallDesc", on_name, TL_LEGION_MAPPER_CALL_NAMES, "name kind" },
  { "RuntimeCallDesc", on_name, TL_LEGION_RUNTIME_CALL_NAMES, "name kind" },
  { "OpDesc", on_name, TL_LEGION_OPERATION_NAMES, "name kind" },
  { "MapperName", on_name, TL_LEGION_MAPPER_NAMES, "name mapper_id" },
  { "Provenance", on_name, TL_LEGION_PROVENANCES, "prov provenance" },
  { "BacktraceDesc", on_name, TL_LEGION_BACKTRACES, "backtrace backtrace_id" },
  { "FieldDesc", on_name, TL_LEGION_FIELD_NAMES, "name unique_id field_id" },
  { "FieldSpaceDesc", on_name, TL_LEGION_FIELD_SPACE_NAMES, "name unique_id" },
  { "IndexSpaceDesc", on_name, TL_LEGION_SPACE_NAMES, "name unique_id" },
  { "PartDesc", on_name, TL_LEGION_PARTITION_NAMES, "name unique_id" },
  { "LogicalRegionDesc", on_name, TL_LEGION_REGION_NAMES, "name ispace_id tree_id" },
  { "OperationInstance", on_operation, 0, "op_id parent_id kind provenance -" },
  { "MultiTask", on_operation, 0, "op_id - - - task_id" },
  { "SliceOwner", on_slice, 0, "op_id parent_id" },
  { "ProcDesc", on_hardware, TL_LEGION_PROCESSOR, "proc_id kind -" },
  { "MemDesc", on_hardware, TL_LEGION_MEMORY, "mem_id kind capacity" },
  { "ProcMDesc", on_affinity, 0, "proc_id mem_id bandwidth latency" },
  { "MachineDesc", on_machine, 0, "node_id num_nodes hostname process_id version" },
  { "ZeroTime", on_clock, TRUE, "zero_time" },
  { "CalibrationErr", on_clock, FALSE, "calibration_err" },
  { "RuntimeConfig", on_configuration, 0, "-" },
  { "EventMergerInfo", on_event, NEEDS_ALL, "result fevent performed pre0 pre1 pre2 pre3" },
  { "CompletionQueueInfo", on_event, NEEDS_ONE, "result fevent performed pre0 pre1 pre2 pre3" },
  { "EventTriggerInfo", on_event, NEEDS_ALL, "result fevent performed precondition" },
  { "EventPoisonInfo", on_event, NEEDS_ALL, "result fevent performed" },
  { "ReservationAcquireInfo", on_event, NEEDS_ALL, "result fevent performed precondition" },
  { "BarrierArrivalInfo", on_event, BARRIER, "result fevent performed precondition" },
  { "InstanceReadyInfo", on_event, NEEDS_ALL, "result inst_uid performed precondition" },
  { "InstanceRedistrictInfo", on_event, NEEDS_ALL, "result next performed precondition" },
  { "ExternalEventInfo", on_event, NEEDS_ALL, "external fevent trigger" },
  { "MakeValidInfo", on_event, NEEDS_ALL, "result fevent triggered" },
  { "FetchMetadataInfo", on_event, NEEDS_ALL, "result fevent triggered" },
};

static Binding *
bind (const TlLegionRecord *record)
{
  Binding *binding = g_new0 (Binding, 1);
  g_auto (GStrv) names = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (meanings); i++)
    if (g_str_equal (meanings[i].record, record->name))
      binding->meaning = &meanings[i];

  names = g_strsplit (binding->meaning != NULL ? binding->meaning->fields : "", " ", MOST_BOUND);
  for (; names[binding->n_fields] != NULL; binding->n_fields++)
    binding->fields[binding->n_fields] =
        tl_legion_record_find_field (record, names[binding->n_fields]);
  return binding;
}

/* These repeat what other records say, or tell which part of a space was touched. */
static gboolean
is_known_to_add_nothing (const char *name)
{
  return g_strv_contains ((const char *const[]){ "MaxDimDesc", "InstCreateInfo",
                                                 "PhysicalInstanceSpaces", "PartitionInstInfo",
                                                 NULL },
                          name);
}

static gboolean
collect_record (TlLegionRecord *record, gpointer user_data)
{
  Collector *self = user_data;
  const Binding *binding = record->user_data;
  guint64 values[MOST_BOUND];

  if (G_UNLIKELY (binding == NULL))
    {
      g_autofree char *message = g_strdup_printf (
          _ ("Records of the kind %s are not shown; traceloom-cli dump prints them"), record->name);

      binding = record->user_data = bind (record);
      if (binding->meaning == NULL && !is_known_to_add_nothing (record->name))
        tl_builder_warn (self->log->builder, self->file, TL_NO_OFFSET, message);
    }

  if (binding->meaning == NULL)
    return TRUE;

  for (guint i = 0; i < binding->n_fields; i++)
    values[i] = record->values[binding->fields[i]];

  self->record = record;
  self->binding = binding;
  binding->meaning->handler (self, values, binding->meaning->variant);
  return TRUE;
}

gboolean
tl_legion_collect (TlLegionLog *log, TlSource *source, GError **error)
{
  Collector self = { .log = log,
                     .file = tl_source_get_name (source),
                     .node = TL_NONE,
                     .first_item = (guint32) log->items.length };
  g_autofree char *version = NULL;

  if (!tl_legion_decode (source, log->builder, collect_record, &self, &version, error))
    return FALSE;

  describe_node (&self, _ ("Log version"), version);
  tl_oddity_report (&self.impossible, log->builder, self.file,
                    _ ("A record has impossible times, and was skipped"));
  tl_oddity_report (
      &self.orphans, log->builder, self.file,
      _ ("A wait or a copied field follows nothing that it could belong to, and was skipped"));
  tl_oddity_report (&self.early_messages, log->builder, self.file,
                    _ ("A message arrives before it was sent, so the nodes' clocks differ"));
  return TRUE;
}
