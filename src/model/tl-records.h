#pragma once

/* The plain values that a trace is made of. Strings are valid UTF-8 and belong to the trace. */

#include "tl-series.h"

typedef enum
{
  TL_TRACK_PROCESS, /* a rank or node */
  TL_TRACK_THREAD,  /* or a processor; counts as a location */
  TL_TRACK_DEVICE,
  TL_TRACK_MEMORY,
  TL_TRACK_CHANNEL,
  TL_TRACK_GROUP, /* tracks of one kind, which have a utilisation together */
} TlTrackKind;

typedef struct
{
  const char *name;
  TlTrackKind kind;
  guint64 number; /* identifies it among its siblings of one kind, and orders them */
  guint32 parent; /* these three are TL_NONE where there is none */
  guint32 first_child;
  guint32 next_sibling;
  double capacity_bytes; /* of a memory, or 0 */
  gint64 offset_ns;      /* what has been added to its clock */
} TlTrack;

typedef enum
{
  TL_UNIT_NONE,
  TL_UNIT_NANOSECONDS,
  TL_UNIT_MICROSECONDS,
  TL_UNIT_BYTES,
  TL_UNIT_ELEMENTS,
  TL_UNIT_SECONDS,
  TL_UNIT_PERCENT,
} TlUnit;

/* Where a metric's values come from. */
typedef enum
{
  TL_METRIC_SPAN_TIME,
  TL_METRIC_SPAN_WAITING,
  TL_METRIC_SPAN_COUNT,
  TL_METRIC_ALLOCATED,
  TL_METRIC_LIVE_AT_PEAK,
  TL_METRIC_LIVE_AT_END,
  TL_METRIC_CHARGED, /* charges, each spent at its instant */
  TL_METRIC_ACCRUED, /* charges, each spent evenly since the one before */
  TL_METRIC_STORED,  /* a table of values with no times */
  TL_METRIC_STATED,  /* the same, but they do not add up: means, extremes, counts of threads */
  TL_METRIC_DERIVED, /* a formula over other metrics */
  TL_METRIC_SAMPLED_TIME,
} TlMetricSource;

typedef enum
{
  TL_METRIC_SELF_ONLY = 1 << 0, /* an inclusive value would mean nothing, as for calls */
  TL_METRIC_AUXILIARY = 1 << 1, /* restates other data, so summaries leave it out */
  TL_METRIC_INCLUSIVE_ONLY = 1 << 2,
  TL_METRIC_HIDDEN = 1 << 3,   /* until the user asks for it */
  TL_METRIC_INTERNAL = 1 << 4, /* there only for formulas */
  TL_METRIC_NO_SHARE = 1 << 5, /* a percentage of the total would mean nothing */
  TL_METRIC_EMPTY = 1 << 6,    /* set by the builder, for a table with no rows */
} TlMetricFlags;

typedef struct
{
  const char *name;  /* the key for scripts; never translated */
  const char *title; /* for people */
  TlUnit unit;
  TlMetricSource source;
  TlMetricFlags flags;
  const char *description;  /* or NULL */
  const char *formula;      /* of a derived one, in the language of tl-formula.h */
  const char *self_formula; /* for exclusive values, if that is another */
  double total;             /* if not 0, what rounded values would add up to unrounded */
} TlMetric;

typedef enum
{
  TL_TABLE_BLOCKS,       /* TlBlockField; named for the memory space; in order of death */
  TL_TABLE_VALUES,       /* TlValueField; named for the metric */
  TL_TABLE_HEAP_CHANGES, /* TlChangeField; in time order */
  TL_N_TABLE_KINDS
} TlTableKind;

/* Rows of one track that are not read by time. Values with no track are those of all tracks
 * together, and stand in for the others of their metric unless tracks are chosen. */
typedef struct
{
  TlTableKind kind;
  guint32 track;
  guint32 metric; /* of values */
  const char *name;
  TlColumn rows;
  const guint32 *context_map; /* these two as in TlSeries */
  gint64 offset_ns;
} TlTable;

static inline guint32
tl_table_map_context (const TlTable *self, gint64 context)
{
  return self->context_map != NULL ? self->context_map[context] : (guint32) context;
}

/* Clocks are coarse, so births and deaths are also numbered: (time, order) says which came first.
 */
typedef enum
{
  TL_BLOCK_BIRTH_NS,
  TL_BLOCK_BIRTH_ORDER,
  TL_BLOCK_LIFETIME_NS, /* or TL_STILL_LIVE, or TL_DEATH_NOT_RECORDED */
  TL_BLOCK_LIFETIME_ORDER,
  TL_BLOCK_PROMOTION_AGE_NS, /* or TL_NOT_PROMOTED */
  TL_BLOCK_SIZE_BYTES,
  TL_BLOCK_WEIGHT, /* it stands for this many times the heap's bytes_per_weight */
  TL_BLOCK_CONTEXT,
  TL_N_BLOCK_FIELDS
} TlBlockField;

#define TL_STILL_LIVE (-1) /* only such a block can be a leak */
#define TL_DEATH_NOT_RECORDED (-2)
#define TL_NOT_PROMOTED (-1)

typedef enum
{
  TL_VALUE_CONTEXT,
  TL_VALUE_SELF,    /* a real number */
  TL_VALUE_CALLEES, /* a real number: the cost of callees that are listed elsewhere in the tree;
                       of a stated metric, the inclusive value */
  TL_N_VALUE_FIELDS
} TlValueField;

typedef enum
{
  TL_CHANGE_TIME_NS,
  TL_CHANGE_ORDER,
  TL_CHANGE_WEIGHT,
  TL_N_CHANGE_FIELDS
} TlChangeField;

/* Such a row, unpacked: a birth, or with a negative weight a death. */
typedef struct
{
  gint64 time_ns;
  gint64 order;
  gint64 weight;
} TlHeapChange;

static inline int
tl_heap_change_compare (gconstpointer a, gconstpointer b)
{
  const TlHeapChange *left = a, *right = b;

  return left->time_ns != right->time_ns ? TL_COMPARE (left->time_ns, right->time_ns)
                                         : TL_COMPARE (left->order, right->order);
}

/* The fields of the message column, which is in order of sending. Clocks differ, so a message may
 * arrive before it leaves. */
typedef enum
{
  TL_MESSAGE_SEND_NS,
  TL_MESSAGE_SEND_TRACK,
  TL_MESSAGE_SEND_LANE,
  TL_MESSAGE_RECEIVE_NS,
  TL_MESSAGE_RECEIVE_TRACK,
  TL_MESSAGE_RECEIVE_LANE,
  TL_MESSAGE_SIZE, /* in the trace's message unit */
  TL_MESSAGE_TAG,
  TL_MESSAGE_COMMUNICATOR,
  TL_MESSAGE_FLAGS,
  TL_N_MESSAGE_FIELDS
} TlMessageField;

typedef enum
{
  TL_MESSAGE_POSTED = 1 << 0, /* the receive is stamped when it was posted, not when data came */
  TL_MESSAGE_BOXED = 1 << 1,  /* a copy that a channel shows as a box; it has no arrow */
} TlMessageFlags;

/* The fields of the item column, which says more about spans, waits and boxes where a format has
 * more to say. It is read only when the user asks, and is in no order. */
typedef enum
{
  TL_ITEM_TRACK,
  TL_ITEM_SERIES, /* a TlSeriesKind */
  TL_ITEM_LANE,
  TL_ITEM_BEGIN_NS,
  TL_ITEM_DURATION_NS,
  TL_ITEM_KEY,         /* by which links name it, or 0 */
  TL_ITEM_DEFERRED_NS, /* from being created to being ready; these three are -1 if unknown */
  TL_ITEM_DELAYED_NS,  /* from being ready to starting */
  TL_ITEM_SIZE_BYTES,
  TL_ITEM_OPERATION,       /* the number of what it is part of, or 0 */
  TL_ITEM_OPERATION_NOTES, /* these two are ids of notes, which many items share; 0 is none */
  TL_ITEM_NOTES,
  TL_N_ITEM_FIELDS
} TlItemField;

/* What an item depends on. The link column is in order of items. */
typedef enum
{
  TL_LINK_ITEM,
  TL_LINK_KIND,
  TL_LINK_TARGET_KEY,
  TL_N_LINK_FIELDS
} TlLinkField;

typedef enum
{
  TL_LINK_CREATOR,
  TL_LINK_CALLER,
  TL_LINK_PARENT,
  TL_LINK_CRITICAL, /* the last thing that it had to wait for; key 0 if the trace does not say what
                     */
  TL_LINK_SOURCE,
  TL_LINK_DESTINATION,
  TL_N_LINK_KINDS
} TlLinkKind;

/* The least time that anything took from one process to another, by their own clocks. */
typedef struct
{
  guint32 from_track;
  guint32 to_track;
  gint64 latency_ns;
} TlLatency;

/* What holds for all allocations together. */
typedef struct
{
  guint64 n_blocks;
  double bytes_per_weight;
  gboolean is_sampled;
  gint64 header_bytes; /* of each block: counted in its weight, but not in its size */
  gint64 min_size_bytes;
  gint64 max_size_bytes;
  gboolean has_lifetimes; /* the rest needs this */
  TlSeries live;          /* a counter, in weight */
  gint64 peak_weight;
  gint64 peak_ns;
  gint64 peak_order;
} TlHeap;

/* A counter of which only statistics were recorded. */
typedef struct
{
  guint32 track;
  const char *name;
  double count;
  double min;
  double max;
  double sum;
} TlTally;

typedef struct
{
  guint32 track; /* TL_NONE for the whole trace */
  const char *key;
  const char *value;
} TlProperty;

#define TL_NO_OFFSET G_MAXUINT64

/* Something that a reader skipped or repaired. */
typedef struct
{
  const char *file; /* or NULL */
  const char *message;
  guint64 offset_bytes; /* of the first case, or TL_NO_OFFSET */
  guint64 count;
} TlWarning;

/* Data that a trace can lack, and that a reader can tell the user how to record. */
typedef enum
{
  TL_TOPIC_TIMES,
  TL_TOPIC_ALLOCATIONS,
  TL_TOPIC_SYMBOLS, /* set only while some addresses have no names */
  TL_N_TOPICS
} TlTopic;
