/* The records of what happened: tasks, calls, waits, copies, instances and events. */

#include "tl-legion-collect.h"

/* A wait or a copy's field follows its owner closely. */
#define MOST_ITEMS_BACK 4096

static inline TlLegionItem *
add_item (TlLegionCollector *self, TlLegionKind kind, guint64 start_ns, guint64 stop_ns)
{
  TlLegionLog *log = self->log;
  TlLegionItem *item;

  if (G_UNLIKELY (start_ns > stop_ns || stop_ns > TL_TIME_MAX / 2))
    {
      tl_oddity_note (&self->impossible, TL_NO_OFFSET);
      return NULL;
    }

  log->least_start_ns = MIN (log->least_start_ns, (gint64) start_ns);
  log->greatest_start_ns = MAX (log->greatest_start_ns, (gint64) start_ns);
  item = tl_legion_push_item (log);
  if (G_LIKELY (item != NULL))
    *item = (TlLegionItem){ .start_ns = (gint64) start_ns,
                            .stop_ns = (gint64) stop_ns,
                            .operation = TL_NONE,
                            .place = TL_NONE,
                            .kind = (guint8) kind };
  return item;
}

/* Lists the newest item among the boxes. */
static void
list_box (TlLegionCollector *self)
{
  guint32 *box = tl_legion_push (self->log, boxes, guint32);

  if (box != NULL)
    *box = self->log->n_items - 1;
}

static inline void
add_origin (TlLegionCollector *self,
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
      item->has_origin = TRUE;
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
add_work (TlLegionCollector *self, TlLegionKind kind, const guint64 *values)
{
  TlLegionItem *item = add_item (self, kind, values[START], values[STOP]);
  TlLegionExtra *extra;

  if (item == NULL)
    return NULL;

  /* Events have their top bits set, so where a release has none, an index can stand in. */
  item->key = values[FINISH] != 0 ? values[FINISH] : self->log->n_items;
  item->operation = tl_legion_find_operation (self->log, values[OPERATION]);
  add_origin (self, item, values[CREATE], values[READY], values[CREATOR]);
  extra = tl_legion_has_field (self, CRITICAL) ? tl_legion_push (self->log, extras, TlLegionExtra)
                                               : NULL;
  if (extra != NULL)
    *extra = (TlLegionExtra){ .critical = values[CRITICAL] };
  item->has_extra = extra != NULL;
  return item;
}

static TlLegionExtra *
get_last_extra (const TlLegionCollector *self)
{
  return &tl_vector_at (&self->log->extras, TlLegionExtra, self->log->extras.length - 1);
}

/* TL_NONE on a node that was not chosen. */
static guint32
look_up_processor (TlLegionCollector *self, TlLegionPlaceKind kind, guint64 id)
{
  tl_legion_set_node (self, tl_legion_get_node (id));
  self->last_processor = kind == TL_LEGION_PROCESSOR ? id : 0;
  self->last_place = tl_input_wants_node (self->log->input, tl_legion_get_node (id))
                         ? tl_legion_find_place (self->log, kind, id, 0)
                         : TL_NONE;
  return self->last_place;
}

static inline guint32
find_processor (TlLegionCollector *self, guint64 id)
{
  return id == self->last_processor && id != 0 ? self->last_place
                                               : look_up_processor (self, TL_LEGION_PROCESSOR, id);
}

enum
{
  PLAIN_TASK,
  IMPLICIT_TASK,
  GPU_TASK
};

/* The tasks of other nodes are kept, with no place, since they launch those of the chosen ones. */
static void
on_task (TlLegionCollector *self, const guint64 *values, guint variant)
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
  item->place = find_processor (self, values[PROCESSOR]);
  item->is_implicit = variant == IMPLICIT_TASK;
  if (item->operation != TL_NONE)
    {
      TlLegionOperation *operation = tl_legion_get_operation (self->log, item->operation);

      operation->task = self->log->n_items - 1;
      operation->task_id = (guint32) values[TASK];
      operation->task_key = item->key;
    }

  host = *item;
  item = variant == GPU_TASK
             ? add_item (self, TL_LEGION_KERNEL,
                         values[GPU_START] > values[GPU_STOP] ? MAX (values[GPU_STOP], 1) - 1
                                                              : values[GPU_START],
                         values[GPU_STOP])
             : NULL;
  if (item != NULL)
    {
      item->name = host.name;
      item->operation = host.operation;
      item->place = look_up_processor (self, TL_LEGION_DEVICE, values[PROCESSOR]);
    }
}

static void
on_meta_task (TlLegionCollector *self, const guint64 *values, guint unused)
{
  enum
  {
    PROCESSOR = OWN,
    KIND,
    SPAWN
  };
  guint32 place = find_processor (self, values[PROCESSOR]);
  guint32 sender = (values[CREATOR] >> 47) & 0xFFFF,
          receiver = tl_legion_get_node (values[PROCESSOR]);
  TlLegionItem *item;

  if (values[SPAWN] != 0 && values[CREATOR] >> 63 && sender != receiver
      && MAX (values[SPAWN], values[CREATE]) <= TL_TIME_MAX / 2)
    {
      tl_legion_note_message (self->log, sender, receiver,
                              (gint64) values[CREATE] - (gint64) values[SPAWN]);
      if (values[CREATE] < values[SPAWN])
        tl_oddity_note (&self->early_messages, TL_NO_OFFSET);
    }

  /* Of another node's, only the finish event can matter, and only to the event graph. */
  if (self->is_unwanted && place == TL_NONE)
    {
      if (tl_legion_has_field (self, CRITICAL) && values[FINISH] != 0)
        tl_legion_events_define (self->log->events, values[FINISH], values[FINISH],
                                 (gint64) MIN (values[STOP], TL_TIME_MAX), FALSE);
      return;
    }

  item = add_work (self, TL_LEGION_META_TASK, values);
  if (item == NULL)
    return;

  item->name = values[KIND];
  item->place = place;
  if (item->has_extra)
    get_last_extra (self)->spawn_ns = (gint64) MIN (values[SPAWN], TL_TIME_MAX);
}

/* Also the profiler's own tasks, which have the same fields. */
static void
on_call (TlLegionCollector *self, const guint64 *values, guint kind)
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
  guint32 place = find_processor (self, values[PROCESSOR]);
  TlLegionItem *item = place != TL_NONE ? add_item (self, kind, values[BEGIN], values[END]) : NULL;

  if (item == NULL)
    return;

  item->key = values[EVENT];
  item->name = kind == TL_LEGION_MAPPER_CALL
                   ? tl_id_pair ((guint32) values[MAPPER], (guint32) values[NAME])
                   : values[NAME];
  item->operation = tl_legion_find_operation (self->log, values[OF_OPERATION]);
  item->place = place;
  self->log->has_keyless_calls |= item->key == 0 && kind != TL_LEGION_PROF_TASK;
}

/* The profiler's task for an allocation, unlike that for a finished item, tells when it was
 * granted. */
static void
on_prof_task (TlLegionCollector *self, const guint64 *values, guint unused)
{
  enum
  {
    BEGIN,
    SUBJECT = 4,
    IS_COMPLETION = 7
  };

  on_call (self, values, TL_LEGION_PROF_TASK);
  if (tl_legion_has_field (self, IS_COMPLETION) && values[IS_COMPLETION] == 0)
    tl_legion_add_fact (self->log, TL_LEGION_GRANTED, values[SUBJECT], values[BEGIN], 0);
}

/* The newest item of a kind in this file with that operation and name, or else that key. */
static guint32
find_owner (TlLegionCollector *self,
            TlLegionKind kind,
            guint32 operation,
            guint64 name,
            guint64 key)
{
  guint32 end = self->log->n_items;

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
on_wait (TlLegionCollector *self, const guint64 *values, guint host_kind)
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
  guint32 operation, host;
  TlLegionItem *item;

  if (self->is_unwanted)
    return;

  operation = tl_legion_find_operation (self->log, values[OF_OPERATION]);
  host = host_kind == TL_LEGION_META_TASK ? find_owner (self, host_kind, operation, values[KIND], 0)
         : operation != TL_NONE           ? tl_legion_get_operation (self->log, operation)->task
                                          : TL_NONE;
  item = host != TL_NONE ? add_item (self, TL_LEGION_WAIT, values[BEGIN], values[END]) : NULL;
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
add_leg (TlLegionCollector *self, const TlLegionLeg *leg)
{
  TlLegionLeg *added = tl_legion_push (self->log, legs, TlLegionLeg);

  if (added != NULL)
    *added = *leg;
}

/* Before 22.12 a copy or fill names its memories itself. */
static void
on_transfer (TlLegionCollector *self, const guint64 *values, guint kind)
{
  enum
  {
    SIZE = OWN,
    SOURCE,
    TARGET,
    SPACE,
    REDUCTION
  };
  TlLegionItem *item = add_work (self, kind, values);

  if (item == NULL)
    return;

  list_box (self);
  item->name = MIN (values[SIZE], G_MAXINT64);
  if (item->has_extra)
    *get_last_extra (self) =
        (TlLegionExtra){ values[CRITICAL], { values[SPACE] }, values[REDUCTION] };
  if (tl_legion_has_field (self, TARGET))
    add_leg (self, &(TlLegionLeg){ .source_memory = values[SOURCE],
                                   .target_memory = values[TARGET],
                                   .item = self->log->n_items - 1,
                                   .field = TL_NONE });
}

static void
on_leg (TlLegionCollector *self, const guint64 *values, guint kind)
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
    INDIRECT,
    SPACE
  };
  guint32 item;

  if (kind == TL_LEGION_PARTITION ? self->is_unwanted : !tl_legion_has_field (self, TARGET))
    return;

  item = find_owner (self, kind, TL_NONE, 0, values[EVENT]);
  if (item != TL_NONE)
    add_leg (self,
             &(TlLegionLeg){ values[SOURCE], values[TARGET], values[SOURCE_INSTANCE],
                             values[TARGET_INSTANCE], values[SPACE], item, (guint32) values[FIELD],
                             (guint32) values[HOPS], values[INDIRECT] != 0 });
  else
    tl_oddity_note (&self->orphans, TL_NO_OFFSET);
}

static void
on_partition (TlLegionCollector *self, const guint64 *values, guint unused)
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
on_instance (TlLegionCollector *self, const guint64 *values, guint unused)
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
  TlLegionItem *item =
      add_item (self, TL_LEGION_INSTANCE,
                MIN (values[tl_legion_has_field (self, GIVEN) ? GIVEN : ASKED], values[DESTROY]),
                values[DESTROY]);
  guint64 memory = old != NULL ? old->first : values[MEMORY];

  if (item == NULL)
    return;

  list_box (self);
  item->key = tl_legion_has_field (self, UNIQUE) ? values[UNIQUE]
                                                 : tl_legion_mix (values[OF_OPERATION], values[ID]);
  item->name = MIN (old != NULL ? old->second : values[SIZE], G_MAXINT64 / 2);
  item->operation = tl_legion_find_operation (self->log, values[OF_OPERATION]);
  item->place = memory != 0 && tl_input_wants_node (self->log->input, tl_legion_get_node (memory))
                    ? tl_legion_find_place (self->log, TL_LEGION_MEMORY, memory, 0)
                    : TL_NONE;
  add_origin (self, item, values[ASKED], (guint64) item->start_ns, values[MAKER]);
}

enum
{
  NEEDS_ALL,
  NEEDS_ONE,
  BARRIER
};

static void
on_event (TlLegionCollector *self, const guint64 *values, guint variant)
{
  enum
  {
    RESULT,
    MAKER,
    TIME,
    INPUTS
  };

  self->log->has_event_graph = TRUE;
  tl_legion_events_define (self->log->events, values[RESULT], values[MAKER],
                           (gint64) MIN (values[TIME], TL_TIME_MAX), variant == NEEDS_ONE);
  for (guint i = INPUTS; i < self->binding->n_fields; i++)
    tl_legion_events_add_input (self->log->events, values[RESULT], values[i]);

  /* A barrier's generation is its low 20 bits, and counts from 1. */
  if (variant == BARRIER && (values[RESULT] & 0xFFFFF) > 1)
    tl_legion_events_add_input (self->log->events, values[RESULT], values[RESULT] - 1);
}

/* An instance is made in new memory, or in that of another. */
static void
on_instance_event (TlLegionCollector *self, const guint64 *values, guint unused)
{
  enum
  {
    RESULT,
    MAKER,
    TIME,
    PRECONDITION,
    INSTANCE
  };

  self->log->has_event_graph = TRUE;
  tl_legion_events_define (self->log->events, values[RESULT], values[MAKER],
                           (gint64) MIN (values[TIME], TL_TIME_MAX), FALSE);
  tl_legion_events_add_input (self->log->events, values[RESULT], values[PRECONDITION]);
  if (values[PRECONDITION] != 0)
    tl_legion_add_fact (self->log, TL_LEGION_PRECONDITION, values[INSTANCE], values[PRECONDITION],
                        0);
}

const TlLegionMeaning tl_legion_work_meanings[] = {
  { "TaskInfo", on_task, PLAIN_TASK, WORK "proc_id task_id variant_id" },
  { "ImplicitTaskInfo", on_task, IMPLICIT_TASK, WORK "proc_id task_id variant_id" },
  { "GPUTaskInfo", on_task, GPU_TASK, WORK "proc_id task_id variant_id gpu_start gpu_stop" },
  { "MetaInfo", on_meta_task, 0, WORK "proc_id lg_id spawn" },
  { "MessageInfo", on_meta_task, 0, WORK "proc_id lg_id spawn" },
  { "ProfTaskInfo", on_prof_task, 0, "start stop proc_id fevent creator - op_id completion" },
  { "MapperCallInfo", on_call, TL_LEGION_MAPPER_CALL,
    "start stop proc_id fevent kind mapper_id op_id" },
  { "RuntimeCallInfo", on_call, TL_LEGION_RUNTIME_CALL, "start stop proc_id fevent kind - -" },
  { "ApplicationCallInfo", on_call, TL_LEGION_APPLICATION_CALL,
    "start stop proc_id fevent provenance - -" },
  { "TaskWaitInfo", on_wait, TL_LEGION_TASK, "op_id - wait_start wait_ready wait_end wait_event" },
  { "MetaWaitInfo", on_wait, TL_LEGION_META_TASK,
    "op_id lg_id wait_start wait_ready wait_end wait_event" },
  { "CopyInfo", on_transfer, TL_LEGION_COPY, WORK "size src dst copy_expr reduction" },
  { "FillInfo", on_transfer, TL_LEGION_FILL, WORK "size - dst fill_expr -" },
  { "CopyInstInfo", on_leg, TL_LEGION_COPY,
    "fevent src dst src_inst dst_inst dst_fid num_hops indirect -" },
  { "FillInstInfo", on_leg, TL_LEGION_FILL, "fevent - dst - dst_inst fid - - -" },
  { "PartitionInfo", on_partition, 0, WORK "part_op" },
  { "PartitionInstInfo", on_leg, TL_LEGION_PARTITION, "fevent src - src_inst - fid - - src_expr" },
  { "InstTimelineInfo", on_instance, 0,
    "op_id create ready destroy creator inst_uid inst_id mem_id size" },
  { "EventMergerInfo", on_event, NEEDS_ALL, "result fevent performed pre0 pre1 pre2 pre3" },
  { "CompletionQueueInfo", on_event, NEEDS_ONE, "result fevent performed pre0 pre1 pre2 pre3" },
  { "EventTriggerInfo", on_event, NEEDS_ALL, "result fevent performed precondition" },
  { "EventPoisonInfo", on_event, NEEDS_ALL, "result fevent performed" },
  { "ReservationAcquireInfo", on_event, NEEDS_ALL, "result fevent performed precondition" },
  { "BarrierArrivalInfo", on_event, BARRIER, "result fevent performed precondition" },
  { "InstanceReadyInfo", on_instance_event, 0, "result inst_uid performed precondition inst_uid" },
  { "InstanceRedistrictInfo", on_instance_event, 0, "result previous performed precondition next" },
  { "ExternalEventInfo", on_event, NEEDS_ALL, "external fevent trigger" },
  { "MakeValidInfo", on_event, NEEDS_ALL, "result fevent triggered" },
  { "FetchMetadataInfo", on_event, NEEDS_ALL, "result fevent triggered" },
  { 0 },
};
