#pragma once

/* A run's records, gathered from all its files before any is interpreted: they are not in time
 * order, a name can follow its first use, and nodes refer to each other. */

#include "tl-item-writer.h"
#include "tl-lane-packer.h"
#include "tl-legion-decoder.h"
#include "tl-pages.h"
#include "tl-sort.h"

/* At equal times they are placed in this order. */
typedef enum
{
  TL_LEGION_TASK,
  TL_LEGION_META_TASK,
  TL_LEGION_PROF_TASK,
  TL_LEGION_KERNEL,
  TL_LEGION_MAPPER_CALL,
  TL_LEGION_RUNTIME_CALL,
  TL_LEGION_APPLICATION_CALL,
  TL_LEGION_WAIT,
  TL_LEGION_COPY,
  TL_LEGION_FILL,
  TL_LEGION_PARTITION,
  TL_LEGION_INSTANCE,
} TlLegionKind;

/* Anything that has a start and a stop. There can be tens of millions, so it is kept small, and
 * `key` and `name` mean what its kind needs:
 *
 *   kind                    key                           name
 *   task, meta-task...      its finish event              a number in its kind's table of names
 *   copy, fill, instance    likewise                      its size
 *   repeat of a copy        the index of the first        its size
 *   the profiler's task     its finish event              its creator
 *   call                    its host's key, and once      a number in its kind's table of names
 *                           laid out its caller's
 *   wait                    the event that it waits for   when that fired, and once laid out its
 *                                                         host's key
 */
typedef struct
{
  gint64 start_ns;
  gint64 stop_ns;
  guint64 key;
  guint64 name;
  guint32 operation; /* an index, or TL_NONE; of a wait, its host item */
  guint32 place;     /* or TL_NONE */
  guint32 lane;
  guint8 kind;
  guint8 has_waits : 1;
  guint8 has_calls : 1;
  guint8 has_origin : 1;
  guint8 has_extra : 1;
  guint8 is_implicit : 1; /* a task on the program's own thread */
  guint8 is_repeat : 1;   /* a copy, again on another channel */
} TlLegionItem;

#define TL_LEGION_BLOCK_ITEMS (1 << 17)
#define TL_LEGION_BLOCK_BYTES (TL_LEGION_BLOCK_ITEMS * sizeof (TlLegionItem))
G_STATIC_ASSERT (TL_LEGION_BLOCK_BYTES % TL_HUGE_PAGE_BYTES == 0);

/* How far ahead of its use memory is fetched when going through it in order. */
#define TL_LEGION_AHEAD_BYTES 2048

/* What led up to an item; kept apart because calls and the profiler's own work have none. */
typedef struct
{
  gint64 create_ns;
  gint64 ready_ns;
  guint64 creator;
} TlLegionOrigin;

/* What releases from 24.09 on add to that. */
typedef struct
{
  guint64 critical; /* the event that it needed */
  union
  {
    guint64 space;   /* this and `reduction` of a copy or fill; 0 for none */
    gint64 spawn_ns; /* of a meta-task: when its message was sent, or 0 */
  };
  guint64 reduction;
} TlLegionExtra;

typedef struct
{
  guint32 parent; /* these four are TL_NONE where unknown */
  guint32 task;   /* its item */
  guint32 task_id;
  guint32 kind;
  guint32 context; /* made on demand; TL_ROOT until then */
  guint32 notes;   /* likewise, plus one */
  guint64 id;
  guint64 task_key; /* or 0 */
  guint64 provenance;
} TlLegionOperation;

/* One field of a copy or fill, or one input of a partitioning. */
typedef struct
{
  guint64 source_memory;
  guint64 target_memory;
  guint64 source_instance;
  guint64 target_instance;
  guint64 space; /* of an input */
  guint32 item;
  guint32 field;
  guint32 n_hops;
  gboolean is_indirect;
} TlLegionLeg;

typedef enum
{
  TL_LEGION_PROCESSOR,
  TL_LEGION_DEVICE,
  TL_LEGION_MEMORY,
  TL_LEGION_COPIES,
  TL_LEGION_GATHERS,
  TL_LEGION_SCATTERS,
  TL_LEGION_FILLS,
  TL_LEGION_PARTITIONS
} TlLegionPlaceKind;

/* A row. Channels are named by their memories, with 0 for a side that has none. */
typedef struct
{
  TlLegionPlaceKind kind;
  guint64 id;
  guint64 target;
  guint64 hardware; /* the kind of processor or memory */
  guint64 capacity_bytes;
  gboolean is_described;
  guint32 track; /* TL_NONE until needed */
  TlLanePacker *packer;
  GArray *open_hosts;
} TlLegionPlace;

typedef enum
{
  TL_LEGION_TASK_NAMES,
  TL_LEGION_VARIANT_NAMES, /* by task and variant */
  TL_LEGION_META_NAMES,
  TL_LEGION_MAPPER_CALL_NAMES,
  TL_LEGION_RUNTIME_CALL_NAMES,
  TL_LEGION_OPERATION_NAMES,
  TL_LEGION_MAPPER_NAMES,
  TL_LEGION_PROVENANCES,
  TL_LEGION_BACKTRACES,
  TL_LEGION_FIELD_NAMES, /* by field space and field */
  TL_LEGION_FIELD_SPACE_NAMES,
  TL_LEGION_SPACE_NAMES,
  TL_LEGION_PARTITION_NAMES,
  TL_LEGION_REGION_NAMES, /* by index space and tree */
  TL_LEGION_N_NAME_TABLES
} TlLegionNames;

/* Facts about instances, spaces and waits, each a list by subject. */
typedef enum
{
  TL_LEGION_REGION,       /* instance: index space, and field space with tree */
  TL_LEGION_FIELD,        /* instance: field space, field */
  TL_LEGION_DIMENSION,    /* instance: position, kind */
  TL_LEGION_USER,         /* instance: operation, access mode */
  TL_LEGION_SPACES,       /* instance: the union of its spaces, the space of its pieces */
  TL_LEGION_PRECONDITION, /* instance: the event that its allocation needed */
  TL_LEGION_GRANTED,      /* instance: when its allocation was answered */
  TL_LEGION_PARTITION_OF, /* index space: partition */
  TL_LEGION_SPACE_OF,     /* partition: index space */
  TL_LEGION_POINTS,       /* index space: how many, whether sparse */
  TL_LEGION_EXTENT,       /* hash of index space and dimension: lowest, highest; none if reversed */
  TL_LEGION_BACKTRACE,    /* wait event: backtrace, the waiting span's event */
  TL_LEGION_OLD_INSTANCE, /* hash of operation and id: memory, size */
  TL_LEGION_N_FACT_KINDS
} TlLegionFactKind;

typedef struct
{
  guint64 first;
  guint64 second;
  guint32 previous; /* about the same subject, or TL_NONE */
} TlLegionFact;

/* Operation ids count up from 1, so an array finds most of them. Its unused pages cost nothing. */
#define TL_LEGION_LOW_IDS (1 << 22)

/* A context that was asked for lately. All zeros is none. */
typedef struct
{
  guint64 name;
  guint32 parent;
  guint32 context;
} TlLegionRecent;

#define TL_LEGION_RECENT_BITS 8

typedef struct _TlLegionEvents TlLegionEvents;

typedef struct
{
  const TlInput *input;
  TlBuilder *builder;
  TlItemWriter writer;

  TlVector item_blocks; /* the trace reuses each when it is done with */
  guint32 n_items;
  guint32 first_repeat;
  gint64 least_start_ns;
  gint64 greatest_start_ns;
  TlVector origins; /* these two in order of item, for those that have one */
  TlVector extras;
  TlVector boxes; /* guint32: the items that are copies, fills or instances */
  gboolean has_keyless_calls;
  TlVector operations;
  guint32 *low_operations;   /* indices plus one, by id */
  TlIdMap operation_indices; /* for the other ids */
  TlVector legs;             /* in order of item */
  GArray *places;
  TlIdMap place_indices;
  TlIdMap names[TL_LEGION_N_NAME_TABLES];
  GPtrArray *strings;
  TlVector facts;
  TlIdMap last_facts[TL_LEGION_N_FACT_KINDS];
  TlLegionEvents *events;
  gboolean has_event_graph;
  GArray *affinities; /* guint64: processor, memory, bandwidth, latency */
  GArray *latencies;  /* TlLatency between node numbers */
  TlIdMap latency_indices;
  TlVector messages; /* TlLatency */
  GArray *nodes;     /* guint32: those that have a file */
  guint32 n_nodes;   /* of the run, or 0 */

  TlIdMap frames[TL_LEGION_INSTANCE + 1]; /* by name */
  GArray *chain; /* scratch: operations whose contexts are being worked out */
  TlLegionRecent recent[TL_LEGION_INSTANCE + 1][1 << TL_LEGION_RECENT_BITS];
  TlIdMap notes; /* by a hash of what they say */
} TlLegionLog;

static inline TlLegionItem *
tl_legion_get_item (const TlLegionLog *log, guint32 index)
{
  return tl_vector_at (&log->item_blocks, TlLegionItem *, index / TL_LEGION_BLOCK_ITEMS)
         + index % TL_LEGION_BLOCK_ITEMS;
}

static inline TlLegionOperation *
tl_legion_get_operation (const TlLegionLog *log, guint32 index)
{
  return &tl_vector_at (&log->operations, TlLegionOperation, index);
}

static inline TlLegionPlace *
tl_legion_get_place (const TlLegionLog *log, guint32 index)
{
  return &g_array_index (log->places, TlLegionPlace, index);
}

/* Items refer to operations in no order that the processor could guess. Unless this is inlined
 * early, GCC finds that it has no effect, and drops it. */
__attribute__ ((always_inline)) static inline void
tl_legion_prefetch_operation (const TlLegionLog *log, guint32 index)
{
  /* With no branch: fetching from beyond the operations, as for TL_NONE or a wait, does no harm. */
  __builtin_prefetch (
      (gconstpointer) ((guintptr) log->operations.data
                       + (gsize) (gint32) tl_legion_get_item (log, index)->operation
                             * sizeof (TlLegionOperation)
                       + offsetof (TlLegionOperation, notes))); // NOLINT(performance-no-int-to-ptr)
}

static inline gboolean
tl_legion_is_call (const TlLegionItem *item)
{
  return item->kind >= TL_LEGION_MAPPER_CALL && item->kind <= TL_LEGION_APPLICATION_CALL;
}

/* Of a processor or memory. */
static inline guint32
tl_legion_get_node (guint64 id)
{
  return (id >> 40) & 0xFFFF;
}

static inline guint64
tl_legion_mix (guint64 hash, guint64 value)
{
  hash = (hash ^ (hash >> 31)) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return (hash ^ (hash >> 29)) + value;
}

/* Marks the builder as failed if memory runs out. */
static inline void
tl_legion_remember (TlLegionLog *log, TlIdMap *map, guint64 key, guint32 id)
{
  if (!tl_id_map_insert (map, key, id))
    tl_builder_fail (log->builder);
}

static inline gpointer
tl_legion_grow (TlLegionLog *log, TlVector *vector, gsize element_size)
{
  gpointer element = vector->length < G_MAXINT32 ? tl_vector_grow (vector, element_size) : NULL;

  if (G_UNLIKELY (element == NULL))
    tl_builder_fail (log->builder);
  else
    __builtin_prefetch ((const guint8 *) element + TL_LEGION_AHEAD_BYTES, 1);
  return element;
}

/* Appends to one of the log's vectors; NULL, with the builder failed, if memory runs out. */
#define tl_legion_push(log, vector, Type)                                                          \
  ((Type *) tl_legion_grow ((log), &(log)->vector, sizeof (Type)))

gboolean tl_legion_add_item_block (TlLegionLog *log);

/* Likewise for an item. */
static inline TlLegionItem *
tl_legion_push_item (TlLegionLog *log)
{
  TlLegionItem *item;

  if (G_UNLIKELY (log->n_items % TL_LEGION_BLOCK_ITEMS == 0) && !tl_legion_add_item_block (log))
    return NULL;

  /* Fresh memory is not in the cache, and the next stores would queue up behind this one. */
  item = tl_legion_get_item (log, log->n_items++);
  __builtin_prefetch ((const guint8 *) item + TL_LEGION_AHEAD_BYTES, 1);
  return item;
}

/* tl-legion-collect.c */
gboolean tl_legion_collect (TlLegionLog *log, TlSource *source, GError **error);

/* tl-legion-log.c. An operation is added when first asked for; TL_NONE for an id that names none.
 */
guint32 tl_legion_add_operation (TlLegionLog *log, guint64 id);

/* The same, and quick for the usual ids. */
static inline guint32
tl_legion_find_operation (TlLegionLog *log, guint64 id)
{
  return id == 0 || (id < TL_LEGION_LOW_IDS && log->low_operations[id] != 0)
             ? log->low_operations[id] - 1
             : tl_legion_add_operation (log, id);
}

void tl_legion_add_fact (TlLegionLog *log,
                         TlLegionFactKind kind,
                         guint64 subject,
                         guint64 first,
                         guint64 second);
void tl_legion_set_name (TlLegionLog *log, TlLegionNames table, guint64 key, const char *name);
const char *tl_legion_get_name (const TlLegionLog *log, TlLegionNames table, guint64 key);

/* The newest fact about a subject, and the one before another; NULL at the end. */
const TlLegionFact *tl_legion_get_fact (const TlLegionLog *log,
                                        TlLegionFactKind kind,
                                        guint64 subject);
const TlLegionFact *tl_legion_get_earlier_fact (const TlLegionLog *log, const TlLegionFact *fact);

/* tl-legion-machine.c */
guint32 tl_legion_find_place (TlLegionLog *log, TlLegionPlaceKind kind, guint64 id, guint64 target);
guint32 tl_legion_add_node (TlLegionLog *log, guint32 node);
guint32 tl_legion_get_track (TlLegionLog *log, guint32 place);
void tl_legion_route_copies (TlLegionLog *log);
void tl_legion_describe_machine (TlLegionLog *log);

/* tl-legion-messages.c */
void tl_legion_note_message (TlLegionLog *log,
                             guint32 from_node,
                             guint32 to_node,
                             gint64 latency_ns);
void tl_legion_report_messages (TlLegionLog *log);

/* tl-legion-order.c. Gives `func` the items that have a place, in order of start, a batch at a
 * time; an entry's value is an item. Returns FALSE if `func` does, or if memory runs out. */
typedef struct
{
  const TlSortEntry *entries;
  gsize n_entries;
  const guint32 *coming; /* the items of the next batch, to be fetched into the cache meanwhile */
  gsize n_coming;
} TlLegionBatch;

typedef gboolean (*TlLegionBatchFunc) (const TlLegionBatch *batch,
                                       gpointer user_data,
                                       GError **error);
gboolean tl_legion_visit_in_order (TlLegionLog *log,
                                   TlLegionBatchFunc func,
                                   gpointer user_data,
                                   GError **error);

/* tl-legion-names.c */
guint32 tl_legion_get_context_under (TlLegionLog *log, guint32 parent, const TlLegionItem *item);

/* The context of an item that no other calls. */
guint32 tl_legion_get_context (TlLegionLog *log, guint32 index);
const char *tl_legion_get_operation_name (const TlLegionLog *log,
                                          const TlLegionOperation *operation);

/* tl-legion-events.c */
TlLegionEvents *tl_legion_events_new (TlBuilder *builder);
void tl_legion_events_free (TlLegionEvents *self);

/* `event` fires at `time_ns` at the earliest, and if that is the last thing, because of `maker`. */
void tl_legion_events_define (TlLegionEvents *self,
                              guint64 event,
                              guint64 maker,
                              gint64 time_ns,
                              gboolean needs_only_one);
void tl_legion_events_add_input (TlLegionEvents *self, guint64 event, guint64 input);

/* The key of the item that an event waited for last, or 0 if unknown, and when it fired. */
guint64 tl_legion_events_find_cause (TlLegionEvents *self, guint64 event, gint64 *time_ns);

/* tl-legion-timeline.c, tl-legion-instances.c and tl-legion-details.c */
gboolean tl_legion_lay_out (TlLegionLog *log, GCancellable *cancellable, GError **error);
void tl_legion_add_heap (TlLegionLog *log);
guint32 tl_legion_describe_instance (TlLegionLog *log, const TlLegionItem *item);
char *tl_legion_dup_field_name (const TlLegionLog *log, guint64 instance, guint32 field);

/* An index space's bounds, or NULL if the log does not give them. */
char *tl_legion_dup_space (const TlLegionLog *log, guint64 space);

/* Adds each item's row and links. It frees the items as it goes, and so comes last. */
gboolean tl_legion_add_details (TlLegionLog *log, GCancellable *cancellable, GError **error);
