/* One sweep over all items in order of start puts them into lanes, nests calls and waits under
 * their hosts, and finds when each processor is busy. */

#include "tl-legion-log.h"

#include "tl-sort.h"

#include <glib/gi18n-lib.h>

#define PREFETCH_DISTANCE ((gsize) 8)
#define ITEMS_BETWEEN_CHECKS 65536

/* A host or call that may get children. Most items are neither, and have none of this. */
typedef struct
{
  guint32 item;
  guint32 parent; /* a frame, or TL_NONE */
  guint32 context;
  guint32 lane;
  guint32 innermost; /* of a host: its last call to start, or itself */
  gint64 resume_ns;  /* of a host: when its last wait ended */
} Frame;

typedef struct
{
  TlLegionLog *log;
  TlVector frames;
  TlIdMap hosts;   /* by the key that calls name; NOT_YET until it starts */
  TlIdMap waiters; /* by item */
  gboolean has_keyless_calls;
  GPtrArray *copied; /* TlSeriesWriter by place */
} Sweep;

#define NOT_YET (TL_NONE - 1)

static Frame *
get_frame (const Sweep *self, guint32 index)
{
  return &tl_vector_at (&self->frames, Frame, index);
}

static const TlLegionItem *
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

static void
open_host (Sweep *self, guint32 index, guint32 context, guint32 lane)
{
  const TlLegionItem *item = tl_legion_get_item (self->log, index);
  TlLegionPlace *place = tl_legion_get_place (self->log, item->place);
  gboolean has_calls = tl_id_map_lookup (&self->hosts, item->key) == NOT_YET;
  gboolean may_have_calls = self->has_keyless_calls && item->kind != TL_LEGION_PROF_TASK;
  guint32 frame =
      has_calls || may_have_calls || item->has_waits
          ? add_frame (self, (Frame){ index, TL_NONE, context, lane, 0, item->start_ns })
          : TL_NONE;

  if (frame == TL_NONE)
    return;

  if (has_calls)
    tl_legion_remember (self->log, &self->hosts, item->key, frame);
  if (item->has_waits)
    tl_legion_remember (self->log, &self->waiters, index, frame);
  if (may_have_calls)
    {
      if (place->open_hosts == NULL)
        place->open_hosts = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (place->open_hosts, frame);
    }
}

static void
add_copy (Sweep *self, const TlLegionItem *item, guint32 context)
{
  guint32 track = tl_legion_get_track (self->log, item->place);
  TlEndpoint send = { .time_ns = item->start_ns,
                      .size = (gint64) item->name,
                      .track = track,
                      .flags = TL_MESSAGE_BOXED };
  TlEndpoint receive = { .time_ns = item->stop_ns, .track = track };

  if (item->place >= self->copied->len)
    g_ptr_array_set_size (self->copied, (int) item->place + 1);
  if (self->copied->pdata[item->place] == NULL)
    self->copied->pdata[item->place] =
        tl_builder_add_charges (self->log->builder, track,
                                &(TlMetric){ "bytes copied", _ ("Copied"), TL_UNIT_BYTES,
                                             TL_METRIC_CHARGED, TL_METRIC_AUXILIARY });

  tl_series_writer_append (self->copied->pdata[item->place], item->start_ns, send.size, context);
  tl_builder_add_message (self->log->builder, &send, &receive);
}

static void
add_top_level (Sweep *self, guint32 index)
{
  const TlLegionItem *item = tl_legion_get_item (self->log, index);
  TlLanePacker *packer = get_packer (self, item);
  guint32 context = tl_legion_get_context (self->log, index);
  guint32 lane = tl_lane_packer_add (packer, item->start_ns, item->stop_ns, context, 0);

  if (!item->has_waits && item->kind != TL_LEGION_INSTANCE)
    tl_lane_packer_add_busy (packer, item->start_ns, item->stop_ns);
  if (item->kind <= TL_LEGION_PROF_TASK)
    open_host (self, index, context, lane);
  if (item->kind == TL_LEGION_COPY && !item->is_repeat)
    add_copy (self, item, context);

  /* The profiler's own work can be half of all spans, and nobody asks what it was for. */
  if (item->kind != TL_LEGION_PROF_TASK)
    tl_legion_add_details (self->log, index, lane, TL_NONE);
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

static void
add_call (Sweep *self, guint32 index, gint64 next_start_ns)
{
  const TlLegionItem *item = tl_legion_get_item (self->log, index);
  guint32 host =
      item->key != 0 ? tl_id_map_lookup (&self->hosts, item->key) : guess_host (self, item);
  Frame frame = { .item = index }, parent;
  guint32 added;

  /* A cut log lacks the tasks that were still running. Their calls are roots. */
  if (host == TL_NONE || host == NOT_YET)
    {
      add_top_level (self, index);
      return;
    }

  frame.parent = find_parent (self, host, item);
  parent = *get_frame (self, frame.parent);
  frame.context = tl_builder_add_context (self->log->builder, parent.context,
                                          tl_legion_get_frame (self->log, item));
  frame.lane = tl_lane_packer_add (
      get_packer (self, item), item->start_ns, item->stop_ns, frame.context,
      get_frame_item (self, frame.parent)->place == item->place ? parent.lane + 1 : 0);
  tl_legion_add_details (self->log, index, frame.lane, get_frame (self, host)->item);

  added = next_start_ns <= item->stop_ns ? add_frame (self, frame) : TL_NONE;
  if (added != TL_NONE)
    get_frame (self, host)->innermost = added;
}

/* It is drawn on the host and on every call around it, and charged to the innermost. */
static void
add_wait (Sweep *self, guint32 index)
{
  const TlLegionItem *item = tl_legion_get_item (self->log, index);
  guint32 host = tl_id_map_lookup (&self->waiters, item->operation), owner;
  gint64 end_ns;

  if (host == TL_NONE)
    {
      tl_builder_warn (self->log->builder, NULL, TL_NO_OFFSET,
                       _ ("A wait starts before its task, and was skipped"));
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
  if (item->key != 0)
    tl_legion_add_details (self->log, index, get_frame (self, owner)->lane,
                           get_frame (self, host)->item);
}

static void
finish_places (Sweep *self)
{
  for (guint32 i = 0; i < self->frames.length; i++)
    if (get_frame_item (self, i)->has_waits)
      tl_lane_packer_add_busy (get_packer (self, get_frame_item (self, i)),
                               get_frame (self, i)->resume_ns, get_frame_item (self, i)->stop_ns);

  for (guint32 i = 0; i < self->log->places->len; i++)
    if (tl_legion_get_place (self->log, i)->packer != NULL)
      tl_lane_packer_finish (tl_legion_get_place (self->log, i)->packer);
}

static int
compare_equal_starts (gint64 a, gint64 b, gpointer log)
{
  const TlLegionItem *left = tl_legion_get_item (log, (guint32) a),
                     *right = tl_legion_get_item (log, (guint32) b);
  gboolean left_is_host = left->kind <= TL_LEGION_PROF_TASK,
           right_is_host = right->kind <= TL_LEGION_PROF_TASK;

  if (left_is_host != right_is_host)
    return right_is_host - left_is_host;
  return left->stop_ns != right->stop_ns ? TL_COMPARE (right->stop_ns, left->stop_ns)
                                         : TL_COMPARE (left->kind, right->kind);
}

/* Also gives the event graph its items, and notes which hosts have calls. */
static gsize
list_items (Sweep *self, TlSortEntry *order)
{
  TlLegionLog *log = self->log;
  gboolean has_graph = tl_legion_events_are_recorded (log->events);
  gsize n_listed = 0;

  for (guint32 i = 0; i < log->items.length; i++)
    {
      const TlLegionItem *item = tl_legion_get_item (log, i);

      if (tl_legion_is_call (item) && item->key != 0)
        tl_legion_remember (log, &self->hosts, item->key, NOT_YET);
      else if (tl_legion_is_call (item))
        self->has_keyless_calls = TRUE;
      else if (has_graph && item->key != 0 && item->kind != TL_LEGION_WAIT)
        tl_legion_events_define (log->events, item->key, item->key,
                                 item->kind == TL_LEGION_INSTANCE ? item->start_ns : item->stop_ns,
                                 FALSE);

      if (item->place != TL_NONE)
        order[n_listed++] = (TlSortEntry){ item->start_ns, i };
    }

  return n_listed;
}

/* Returns the items that have a place, in order, or NULL if memory runs out. Only the indices are
 * kept, since the sweep is when memory use peaks. */
static guint32 *
sort_items (Sweep *self, gsize *n_items)
{
  g_autofree TlSortEntry *entries = g_try_new (TlSortEntry, self->log->items.length + 1);
  guint32 *order;

  *n_items = entries != NULL ? list_items (self, entries) : 0;
  order = entries != NULL && tl_sort (entries, *n_items, compare_equal_starts, self->log)
              ? g_try_new0 (guint32, *n_items + 2 * PREFETCH_DISTANCE)
              : NULL;
  for (gsize i = 0; order != NULL && i < *n_items; i++)
    order[i] = (guint32) entries[i].value;
  return order;
}

/* The sweep visits items, and what they refer to, in no order that the processor could guess.
 * Unless this is inlined early, GCC finds that it has no effect, and drops it. */
__attribute__ ((always_inline)) static inline void
prefetch (const Sweep *self, const guint32 *order)
{
  const TlLegionItem *later = tl_legion_get_item (self->log, order[2 * PREFETCH_DISTANCE]);
  const TlLegionItem *item = tl_legion_get_item (self->log, order[PREFETCH_DISTANCE]);

  __builtin_prefetch (later);
  __builtin_prefetch (&later->is_repeat);
  if (item->operation != TL_NONE && item->kind != TL_LEGION_WAIT)
    __builtin_prefetch (&tl_legion_get_operation (self->log, item->operation)->context);
  if (item->origin != TL_NONE)
    __builtin_prefetch (&tl_vector_at (&self->log->origins, TlLegionOrigin, item->origin));
  if (self->hosts.slots != NULL && item->kind < TL_LEGION_WAIT)
    __builtin_prefetch (&self->hosts.slots[tl_id_map_home (&self->hosts, item->key)]);
}

gboolean
tl_legion_lay_out (TlLegionLog *log, GCancellable *cancellable, GError **error)
{

  g_autoptr (GPtrArray) copied = g_ptr_array_new ();
  Sweep self = { .log = log, .copied = copied };
  gsize n_items;
  g_autofree guint32 *order = sort_items (&self, &n_items);
  gboolean goes_on = order != NULL || tl_error_no_memory (error);

  for (gsize i = 0; goes_on && order != NULL && i < n_items; i++)
    {
      guint32 index = order[i];

      prefetch (&self, order + i);
      if (tl_legion_get_item (log, index)->kind == TL_LEGION_WAIT)
        add_wait (&self, index);
      else if (tl_legion_is_call (tl_legion_get_item (log, index)))
        add_call (&self, index, tl_legion_get_item (log, order[i + 1])->start_ns);
      else
        add_top_level (&self, index);

      if (i % ITEMS_BETWEEN_CHECKS == 0)
        goes_on = !g_cancellable_set_error_if_cancelled (cancellable, error)
                  && tl_builder_check (log->builder, error);
    }

  g_clear_pointer (&order, g_free);
  finish_places (&self);
  tl_vector_clear (&self.frames);
  tl_id_map_clear (&self.hosts);
  tl_id_map_clear (&self.waiters);
  return goes_on;
}
