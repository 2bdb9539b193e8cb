/* One sweep over all items in order of start puts them into lanes, nests calls and waits under
 * their hosts, and finds when each processor is busy. */

#include "tl-legion-log.h"

#include <glib/gi18n-lib.h>

#define PREFETCH_DISTANCE 8
#define HOST_SLOT_BITS 9
#define ITEMS_BETWEEN_CHECKS 65536

/* A host or call that may get children. Most items are neither, and have none of this. */
typedef struct
{
  guint32 item;
  guint32 parent; /* a frame, or TL_NONE */
  guint32 context;
  guint32 lane;
  gboolean has_waits;
  guint32 innermost; /* of a host: its last call to start, or itself */
  gint64 resume_ns;  /* of a host: when its last wait ended */
} Frame;

/* A task or meta-task, as its calls find it. Most have none, and get no frame. */
typedef struct
{
  guint64 key;
  gint64 stop_ns;
  guint32 item;
  guint32 context;
  guint32 frame; /* or TL_NONE */
} Host;

typedef struct
{
  TlLegionLog *log;
  GCancellable *cancellable;
  TlVector frames;

  /* Few hosts run at a time, so the newest are in a small table by key, which stays in the cache.
   * One that loses its slot before it has ended moves to the map. */
  Host *hosts;
  TlIdMap displaced_hosts; /* frames by key */
  TlIdMap waiters;         /* frames by item */
  GPtrArray *copied;       /* TlSeriesWriter by place */
} Sweep;

static Frame *
get_frame (const Sweep *self, guint32 index)
{
  return &tl_vector_at (&self->frames, Frame, index);
}

static TlLegionItem *
get_frame_item (const Sweep *self, guint32 index)
{
  return tl_legion_get_item (self->log, get_frame (self, index)->item);
}

static guint32
add_frame (Sweep *self, Frame frame)
{
  if (tl_vector_push (&self->frames, Frame) == NULL)
    {
      tl_builder_fail (self->log->builder);
      return TL_NONE;
    }

  frame.innermost = (guint32) self->frames.length - 1;
  *get_frame (self, frame.innermost) = frame;
  return frame.innermost;
}

static inline TlLanePacker *
get_packer (Sweep *self, const TlLegionItem *item)
{
  if (G_UNLIKELY (tl_legion_get_place (self->log, item->place)->packer == NULL))
    {
      guint32 track = tl_legion_get_track (self->log, item->place);

      tl_legion_get_place (self->log, item->place)->packer =
          tl_lane_packer_new (self->log->builder, track,
                              item->kind < TL_LEGION_COPY ? TL_SERIES_LANE : TL_SERIES_BOXES);
    }

  return tl_legion_get_place (self->log, item->place)->packer;
}

static inline Host *
get_host_slot (const Sweep *self, guint64 key)
{
  return &self->hosts[(key * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)) >> (64 - HOST_SLOT_BITS)];
}

/* TL_NONE if memory ran out. */
static guint32
get_host_frame (Sweep *self, Host *host)
{
  const TlLegionItem *item = tl_legion_get_item (self->log, host->item);

  if (host->frame == TL_NONE)
    host->frame = add_frame (self, (Frame){ .item = host->item,
                                            .parent = TL_NONE,
                                            .context = host->context,
                                            .lane = item->lane,
                                            .has_waits = item->has_waits,
                                            .resume_ns = item->start_ns });
  return host->frame;
}

static inline void
open_host (Sweep *self, guint32 index, const TlLegionItem *item, guint32 context)
{
  TlLegionPlace *place = tl_legion_get_place (self->log, item->place);
  Host *host = get_host_slot (self, item->key);

  if (host->key != 0 && host->stop_ns >= item->start_ns && get_host_frame (self, host) != TL_NONE)
    tl_legion_remember (self->log, &self->displaced_hosts, host->key, host->frame);

  *host = (Host){ item->key, item->stop_ns, index, context, TL_NONE };
  if (item->has_waits && get_host_frame (self, host) != TL_NONE)
    tl_legion_remember (self->log, &self->waiters, index, host->frame);

  if (self->log->has_keyless_calls && item->kind != TL_LEGION_PROF_TASK
      && get_host_frame (self, host) != TL_NONE)
    {
      if (place->open_hosts == NULL)
        place->open_hosts = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (place->open_hosts, host->frame);
    }
}

/* The frame of the host that a call names, if that has started and not ended; else TL_NONE. */
static guint32
find_host (Sweep *self, const TlLegionItem *call)
{
  Host *host = get_host_slot (self, call->key);
  guint32 frame = host->key == call->key ? get_host_frame (self, host)
                                         : tl_id_map_lookup (&self->displaced_hosts, call->key);

  return frame != TL_NONE && get_frame_item (self, frame)->stop_ns >= call->start_ns ? frame
                                                                                     : TL_NONE;
}

static void
charge_copy (Sweep *self, const TlLegionItem *item, guint32 context)
{
  guint32 track = tl_legion_get_track (self->log, item->place);

  if (item->place >= self->copied->len)
    g_ptr_array_set_size (self->copied, (int) item->place + 1);
  if (self->copied->pdata[item->place] == NULL)
    self->copied->pdata[item->place] =
        tl_builder_add_charges (self->log->builder, track,
                                &(TlMetric){ .name = "bytes copied",
                                             .title = _ ("Copied"),
                                             .unit = TL_UNIT_BYTES,
                                             .source = TL_METRIC_CHARGED,
                                             .flags = TL_METRIC_AUXILIARY });

  tl_series_writer_append (self->copied->pdata[item->place], item->start_ns, (gint64) item->name,
                           context);
}

static void
add_top_level (Sweep *self, guint32 index)
{
  TlLegionItem *item = tl_legion_get_item (self->log, index);
  TlLanePacker *packer = get_packer (self, item);
  guint32 context = tl_legion_get_context (self->log, index);

  item->lane = tl_lane_packer_add (packer, item->start_ns, item->stop_ns, context, 0);
  if (!item->has_waits && item->kind != TL_LEGION_INSTANCE)
    tl_lane_packer_add_busy (packer, item->start_ns, item->stop_ns);
  if (item->kind <= TL_LEGION_PROF_TASK)
    open_host (self, index, item, context);
  if (item->kind == TL_LEGION_COPY && !item->is_repeat)
    charge_copy (self, item, context);
}

/* Before 24.03 a call does not name its host: it is the last to start that holds it and is running.
 */
static guint32
guess_host (Sweep *self, const TlLegionItem *call)
{
  GArray *open = tl_legion_get_place (self->log, call->place)->open_hosts;

  for (guint i = open != NULL ? open->len : 0; i-- > 0;)
    {
      guint32 frame = g_array_index (open, guint32, i);

      if (get_frame_item (self, frame)->stop_ns < call->start_ns)
        g_array_remove_index (open, i);
      else if (get_frame_item (self, frame)->stop_ns >= call->stop_ns
               && get_frame (self, frame)->resume_ns <= call->start_ns)
        return frame;
    }

  return TL_NONE;
}

static guint32
find_parent (const Sweep *self, guint32 host, const TlLegionItem *item)
{
  guint32 parent = get_frame (self, host)->innermost;

  while (parent != host && get_frame_item (self, parent)->stop_ns < item->stop_ns)
    parent = get_frame (self, parent)->parent;
  return get_frame (self, host)->innermost = parent;
}

/* No later item starts before `next_start_ns`. */
static void
add_call (Sweep *self, guint32 index, gint64 next_start_ns)
{
  TlLegionItem *item = tl_legion_get_item (self->log, index);
  guint32 host = item->key != 0 ? find_host (self, item) : guess_host (self, item);
  Frame frame = { .item = index }, parent;
  TlLegionItem *caller;
  guint32 added;

  /* A cut log lacks the tasks that were still running. Their calls are roots. */
  if (host == TL_NONE)
    {
      item->key = 0;
      add_top_level (self, index);
      return;
    }

  frame.parent = find_parent (self, host, item);
  parent = *get_frame (self, frame.parent);
  frame.context = tl_legion_get_context_under (self->log, parent.context, item);
  frame.lane = tl_lane_packer_add (
      get_packer (self, item), item->start_ns, item->stop_ns, frame.context,
      get_frame_item (self, frame.parent)->place == item->place ? parent.lane + 1 : 0);
  item->lane = frame.lane;

  /* A call has no event, so its index stands in as its key. */
  caller = get_frame_item (self, frame.parent);
  caller->has_calls = TRUE;
  item->key = frame.parent == host ? caller->key : parent.item + 1;

  added = next_start_ns <= item->stop_ns ? add_frame (self, frame) : TL_NONE;
  if (added != TL_NONE)
    get_frame (self, host)->innermost = added;
}

/* It is drawn on the host and on every call around it, and charged to the innermost. */
static void
add_wait (Sweep *self, guint32 index)
{
  TlLegionItem *item = tl_legion_get_item (self->log, index);
  guint32 host = tl_id_map_lookup (&self->waiters, item->operation), owner;
  gint64 end_ns;

  if (host == TL_NONE)
    {
      tl_builder_warn (self->log->builder, NULL, TL_NO_OFFSET,
                       _ ("A wait starts before its task, and was skipped"));
      item->place = TL_NONE;
      return;
    }

  owner = find_parent (self, host, item);
  end_ns = MIN (item->stop_ns, get_frame_item (self, host)->stop_ns);
  for (guint32 frame = owner; frame != TL_NONE; frame = get_frame (self, frame)->parent)
    tl_lane_packer_add_wait (get_packer (self, get_frame_item (self, frame)),
                             get_frame (self, frame)->lane, item->start_ns, (gint64) item->name,
                             end_ns, frame == owner ? get_frame (self, frame)->context : TL_ROOT);

  tl_lane_packer_add_busy (get_packer (self, item), get_frame (self, host)->resume_ns,
                           MIN (item->start_ns, end_ns));
  get_frame (self, host)->resume_ns = MAX (get_frame (self, host)->resume_ns, end_ns);
  item->lane = get_frame (self, owner)->lane;
  item->name = get_frame_item (self, host)->key;
}

static void
finish_places (Sweep *self)
{
  for (guint32 i = 0; i < self->frames.length; i++)
    if (get_frame (self, i)->has_waits)
      tl_lane_packer_add_busy (get_packer (self, get_frame_item (self, i)),
                               get_frame (self, i)->resume_ns, get_frame_item (self, i)->stop_ns);

  for (guint32 i = 0; i < self->log->places->len; i++)
    if (tl_legion_get_place (self->log, i)->packer != NULL)
      tl_lane_packer_finish (tl_legion_get_place (self->log, i)->packer);
}

static void
add_items_to_event_graph (TlLegionLog *log)
{
  for (guint32 i = 0; i < log->first_repeat; i++)
    {
      const TlLegionItem *item = tl_legion_get_item (log, i);

      /* An instance's event fires when it is freed. That of an implicit task has a record. */
      if (item->key != 0 && !tl_legion_is_call (item) && item->kind != TL_LEGION_WAIT
          && !item->is_implicit)
        tl_legion_events_define (log->events, item->key, item->key, item->stop_ns, FALSE);
    }
}

/* An item may lie across two cache lines. */
__attribute__ ((always_inline)) static inline void
prefetch_item (const TlLegionLog *log, guint32 index)
{
  __builtin_prefetch (&tl_legion_get_item (log, index)->start_ns);
  __builtin_prefetch (&tl_legion_get_item (log, index)->kind);
}

static gboolean
add_batch (const TlLegionBatch *batch, gpointer user_data, GError **error)
{
  Sweep *self = user_data;
  TlLegionLog *log = self->log;
  const TlSortEntry *entries = batch->entries;
  gsize n_entries = batch->n_entries;

  for (gsize i = 0; i < MIN (PREFETCH_DISTANCE, n_entries); i++)
    tl_legion_prefetch_operation (log, (guint32) entries[i].value);

  for (gsize i = 0; i < n_entries; i++)
    {
      guint32 index = (guint32) entries[i].value;
      const TlLegionItem *item = tl_legion_get_item (log, index);

      if (i % ITEMS_BETWEEN_CHECKS == 0
          && (g_cancellable_set_error_if_cancelled (self->cancellable, error)
              || !tl_builder_check (log->builder, error)))
        return FALSE;
      if (i < batch->n_coming)
        prefetch_item (log, batch->coming[i]);
      if (i + PREFETCH_DISTANCE < n_entries)
        tl_legion_prefetch_operation (log, (guint32) entries[i + PREFETCH_DISTANCE].value);

      if (item->kind == TL_LEGION_WAIT)
        add_wait (self, index);
      else if (tl_legion_is_call (item))
        add_call (self, index, entries[MIN (i + 1, n_entries - 1)].key);
      else
        add_top_level (self, index);
    }

  for (gsize i = n_entries; i < batch->n_coming; i++)
    prefetch_item (log, batch->coming[i]);
  return TRUE;
}

gboolean
tl_legion_lay_out (TlLegionLog *log, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) copied = g_ptr_array_new ();
  g_autofree Host *hosts = g_new0 (Host, 1 << HOST_SLOT_BITS);
  Sweep self = { .log = log, .cancellable = cancellable, .hosts = hosts, .copied = copied };
  gboolean succeeded;

  if (log->has_event_graph)
    add_items_to_event_graph (log);

  succeeded = tl_legion_visit_in_order (log, add_batch, &self, error);
  tl_id_map_clear (&self.displaced_hosts);
  finish_places (&self);
  tl_vector_clear (&self.frames);
  tl_id_map_clear (&self.waiters);
  return succeeded;
}
