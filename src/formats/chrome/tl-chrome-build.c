/* From collected events to tracks, nested spans and arrows. */

#include "tl-chrome-trace.h"

#include "tl-lane-packer.h"
#include "tl-span-stack.h"

#include <glib/gi18n-lib.h>

/* The further rows of a thread. */
enum
{
  OVERLAPS,
  SAMPLES,
  INSTANTS,
  N_SIDE_ROWS
};

typedef struct
{
  TlSeriesWriter *lane;
  gint64 end_ns;
  guint32 context;
} Level;

/* Sorts elements that start with a time. Returns their places, or NULL after failing the builder.
 */
static TlSortEntry *
sort_by_time (TlChromeTrace *self, const TlVector *vector, gsize element_bytes, TlTieFunc tie_func)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, vector->length + 1);

  for (gsize i = 0; order != NULL && i < vector->length; i++)
    order[i] = (TlSortEntry){ *(const gint64 *) ((const guint8 *) vector->data + i * element_bytes),
                              (gint64) i };
  if (order != NULL && tl_sort (order, vector->length, tie_func, vector->data))
    return g_steal_pointer (&order);

  tl_builder_fail (self->builder);
  return NULL;
}

static int
put_longer_first (gint64 left, gint64 right, gpointer spans)
{
  return TL_COMPARE (((TlChromeSpan *) spans)[right].end_ns, ((TlChromeSpan *) spans)[left].end_ns);
}

static int
put_starts_first (gint64 left, gint64 right, gpointer flows)
{
  return TL_COMPARE (((TlChromeFlow *) flows)[left].phase != 's',
                     ((TlChromeFlow *) flows)[right].phase != 's');
}

static void
warn (TlChromeTrace *self, guint64 count, const char *message)
{
  tl_oddity_report (&(TlOddity){ count, TL_NO_OFFSET }, self->builder, self->file, message);
}

/* An end closes the latest open beginning with its key. Those are chained through `key`. */
static void
pair_marks (TlChromeTrace *self, TlChromeRow *row)
{
  g_autofree TlSortEntry *order = sort_by_time (self, &row->marks, sizeof (TlChromeMark), NULL);
  g_auto (TlIdMap) latest = { 0 };
  TlChromeMark *marks = row->marks.data;
  TlChromeSpan *spans = row->spans.data;
  guint64 n_stray = 0, n_open = 0;

  for (gsize i = 0; order != NULL && i < row->marks.length; i++)
    {
      TlChromeMark *mark = &marks[order[i].value];
      guint32 key = mark->key, open = tl_id_map_take (&latest, key),
              next = (guint32) order[i].value;

      mark->key = open;
      if (mark->span == TL_NONE)
        next = open != TL_NONE ? marks[open].key : TL_NONE;
      if (mark->span == TL_NONE && open != TL_NONE)
        {
          spans[marks[open].span].end_ns = mark->time_ns;
          spans[marks[open].span].notes =
              spans[marks[open].span].notes != 0 ? spans[marks[open].span].notes : mark->notes;
        }

      n_stray += mark->span == TL_NONE && open == TL_NONE;
      if (next != TL_NONE && !tl_id_map_insert (&latest, key, next))
        tl_builder_fail (self->builder);
    }

  for (gsize i = 0; i < row->spans.length; i++)
    if (spans[i].end_ns == TL_CHROME_OPEN)
      spans[i].end_ns = self->end_ns, n_open++;

  warn (self, n_stray, _ ("An end has no beginning, and was skipped"));
  warn (self, n_open, _ ("A span is unfinished, and is shown to the end of the trace"));
}

static void
add_item (TlChromeTrace *self,
          guint32 track,
          TlSeriesKind kind,
          guint32 lane,
          const TlChromeSpan *span)
{
  if (span->notes != 0)
    tl_builder_add_item (self->builder, (const gint64[TL_N_ITEM_FIELDS]){
                                            [TL_ITEM_TRACK] = track,
                                            [TL_ITEM_SERIES] = kind,
                                            [TL_ITEM_LANE] = lane,
                                            [TL_ITEM_BEGIN_NS] = span->begin_ns,
                                            [TL_ITEM_DURATION_NS] = span->end_ns - span->begin_ns,
                                            [TL_ITEM_DEFERRED_NS] = -1,
                                            [TL_ITEM_DELAYED_NS] = -1,
                                            [TL_ITEM_SIZE_BYTES] = -1,
                                            [TL_ITEM_NOTES] = span->notes });
}

/* For what does not nest, and so has no callers. */
static void
pack (TlChromeTrace *self, const TlVector *spans, TlSeriesKind kind, guint32 track)
{
  g_autofree TlSortEntry *order =
      sort_by_time (self, spans, sizeof (TlChromeSpan), put_longer_first);
  g_autoptr (TlLanePacker) packer = tl_lane_packer_new (self->builder, track, kind);

  for (gsize i = 0; order != NULL && i < spans->length; i++)
    {
      const TlChromeSpan *span = &tl_vector_at (spans, TlChromeSpan, order[i].value);

      add_item (self, track, kind,
                tl_lane_packer_add (packer, span->begin_ns, span->end_ns,
                                    tl_builder_add_context (self->builder, TL_ROOT, span->frame),
                                    0),
                span);
    }
}

typedef struct
{
  TlChromeFlow *flows;
  const TlSortEntry *order; /* the thread's, by time */
  gsize n_flows;
  gsize next;
} Ends;

/* Attaches the ends of arrows up to a time: to the span around them, or to the one that starts
 * then. */
static inline void
attach_ends (Ends *ends, gint64 time_ns, const GArray *levels, guint depth, guint32 next_lane)
{
  for (; ends->next < ends->n_flows && ends->order[ends->next].key <= time_ns; ends->next++)
    {
      TlChromeFlow *flow = &ends->flows[ends->order[ends->next].value];

      if (flow->is_for_next_span && next_lane != TL_NONE)
        {
          flow->lane = next_lane;
          flow->time_ns = time_ns;
          continue;
        }

      if (flow->time_ns == time_ns && next_lane != TL_NONE)
        return;
      for (flow->lane = depth - (depth > 0);
           flow->lane > 0 && g_array_index (levels, Level, flow->lane).end_ns < flow->time_ns;)
        flow->lane--;
    }
}

static void
nest (TlChromeTrace *self, const TlVector *spans, guint32 track, Ends *ends, TlVector *overlaps)
{
  g_autofree TlSortEntry *order =
      sort_by_time (self, spans, sizeof (TlChromeSpan), put_longer_first);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  guint depth = 0;

  for (gsize i = 0; order != NULL && i < spans->length; i++)
    {
      const TlChromeSpan *span = &tl_vector_at (spans, TlChromeSpan, order[i].value);
      guint lane = depth;
      Level *level;

      while (lane > 0 && g_array_index (levels, Level, lane - 1).end_ns <= span->begin_ns)
        lane--;
      attach_ends (ends, span->begin_ns, levels, depth, lane);
      depth = lane;

      if (lane == TL_MOST_OPEN_SPANS
          || (lane > 0 && g_array_index (levels, Level, lane - 1).end_ns < span->end_ns))
        {
          if (tl_vector_reserve (overlaps, sizeof *span, 1))
            tl_vector_at (overlaps, TlChromeSpan, overlaps->length++) = *span;
          else
            tl_builder_fail (self->builder);
          continue;
        }

      if (lane == levels->len)
        g_array_append_vals (
            levels, &(Level){ .lane = tl_builder_add_lane (self->builder, track, lane) }, 1);
      level = &g_array_index (levels, Level, depth++);
      level->end_ns = span->end_ns;
      level->context = tl_builder_add_context (self->builder,
                                               lane > 0 ? level[-1].context : TL_ROOT, span->frame);
      tl_series_writer_append (level->lane, span->begin_ns, span->end_ns - span->begin_ns,
                               level->context);
      add_item (self, track, TL_SERIES_LANE, lane, span);
    }

  attach_ends (ends, G_MAXINT64, levels, depth, TL_NONE);
}

static char *
dup_name (const TlChromeOwner *owner, const char *kind)
{
  if (owner->name != NULL && *owner->name != '\0')
    return g_strdup (owner->name);
  return owner->is_numbered || *owner->id == '\0'
             ? g_strchomp (g_strjoin (" ", kind, owner->id, NULL))
             : g_strdup (owner->id);
}

static guint32
add_side_row (TlChromeTrace *self, guint32 process, guint place, guint row, const char *thread_name)
{
  static const char *const kinds[] = { N_ ("overlapping"), N_ ("samples"), N_ ("instants") };
  g_autofree char *name = g_strdup_printf ("%s: %s", thread_name, _ (kinds[row]));

  return tl_builder_add_track (self->builder, process, TL_TRACK_DEVICE,
                               (guint64) place * N_SIDE_ROWS + row, name);
}

static void
add_thread (TlChromeTrace *self, TlChromeOwner *thread, guint32 process, guint place)
{
  g_autofree char *name = dup_name (thread, _ ("Thread"));
  guint32 track = tl_builder_add_track (self->builder, process, TL_TRACK_THREAD, place, name);
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, thread->flows.length + 1);
  Ends ends = { self->flows.data, order, order != NULL ? thread->flows.length : 0, 0 };
  g_auto (TlVector) overlaps = { 0 };
  gboolean has_calls = thread->calls.spans.length > 0,
           has_samples = thread->samples.entries.length > 0 || thread->samples.n_untimed > 0;

  for (gsize i = 0; i < ends.n_flows; i++)
    {
      guint32 flow = tl_vector_at (&thread->flows, guint32, i);

      ends.flows[flow].track = track;
      order[i] = (TlSortEntry){ ends.flows[flow].time_ns, flow };
    }
  if (order == NULL || !tl_sort (order, ends.n_flows, NULL, NULL))
    tl_builder_fail (self->builder);

  pair_marks (self, &thread->calls);
  nest (self, &thread->calls.spans, track, &ends, &overlaps);
  tl_vector_clear (&thread->calls.spans);

  if (overlaps.length > 0)
    pack (self, &overlaps, TL_SERIES_LANE, add_side_row (self, process, place, OVERLAPS, name));

  /* The first kind of data that the thread has goes in its own row. */
  if (has_samples)
    tl_sample_writer_write (&thread->samples,
                            has_calls ? add_side_row (self, process, place, SAMPLES, name) : track,
                            self->file);
  if (thread->instants.spans.length > 0)
    pack (self, &thread->instants.spans, TL_SERIES_BOXES,
          has_calls || has_samples ? add_side_row (self, process, place, INSTANTS, name) : track);
  tl_builder_seal (self->builder);
}

static void
add_counters (TlChromeTrace *self, GHashTable *counters, guint32 track)
{
  /* The table's own order follows addresses, and so differs from one load to the next. */
  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (counters), (GCompareFunc) strcmp);

  for (const GList *name = names; name != NULL; name = name->next)
    {
      const TlVector *readings = g_hash_table_lookup (counters, name->data);
      TlSeriesWriter *writer = tl_builder_add_real_counter (self->builder, track, name->data);

      if (!tl_sort (readings->data, readings->length, NULL, NULL))
        tl_builder_fail (self->builder);
      for (gsize i = 0; i < readings->length; i++)
        tl_series_writer_append (writer, tl_vector_at (readings, TlSortEntry, i).key,
                                 tl_vector_at (readings, TlSortEntry, i).value, TL_ROOT);
    }
}

static int
compare_owners (gconstpointer a, gconstpointer b)
{
  const TlChromeOwner *left = *(TlChromeOwner *const *) a, *right = *(TlChromeOwner *const *) b;

  if (left->sort_index != right->sort_index || left->is_numbered != right->is_numbered)
    return left->sort_index != right->sort_index
               ? TL_COMPARE (left->sort_index, right->sort_index)
               : TL_COMPARE (right->is_numbered, left->is_numbered);
  return left->is_numbered
             ? TL_COMPARE (g_ascii_strtod (left->id, NULL), g_ascii_strtod (right->id, NULL))
             : strcmp (left->id, right->id);
}

/* Metadata may name threads and processes that have no events. */
static void
add_process (TlChromeTrace *self, TlChromeOwner *process, guint place)
{
  g_autofree char *plain = dup_name (process, _ ("Process"));
  g_autofree char *name = process->labels != NULL && *process->labels != '\0'
                              ? g_strdup_printf ("%s (%s)", plain, process->labels)
                              : g_strdup (plain);
  guint32 track = TL_NONE;

  g_ptr_array_sort (process->threads, compare_owners);
  for (guint i = 0; i < process->threads->len; i++)
    if (((TlChromeOwner *) process->threads->pdata[i])->has_events)
      {
        track = tl_builder_add_track (self->builder, TL_NONE, TL_TRACK_PROCESS, place, name);
        add_thread (self, process->threads->pdata[i], track, i);
      }

  pair_marks (self, &process->async);
  if (process->async.spans.length > 0)
    pack (self, &process->async.spans, TL_SERIES_BOXES,
          tl_builder_add_track (self->builder, track, TL_TRACK_DEVICE, G_MAXUINT64,
                                _ ("Asynchronous")));
  add_counters (self, process->counters, track);
}

static TlEndpoint
make_endpoint (const TlChromeFlow *flow)
{
  return (TlEndpoint){
    .time_ns = flow->time_ns, .size = flow->size_bytes, .track = flow->track, .lane = flow->lane
  };
}

/* `order` is from before the ends were moved to their spans. */
static void
add_arrows (TlChromeTrace *self, const TlSortEntry *order)
{
  const TlChromeFlow *flows = self->flows.data;
  g_auto (TlIdMap) open = { 0 };

  for (gsize i = 0; i < self->flows.length; i++)
    {
      const TlChromeFlow *flow = &flows[order[i].value];
      guint32 from = tl_id_map_take (&open, flow->key);

      if (from != TL_NONE && flow->phase != 's')
        {
          TlEndpoint ends[] = { make_endpoint (&flows[from]), make_endpoint (flow) };

          tl_builder_add_message (self->builder, &ends[0], &ends[1]);
        }

      if ((flow->phase == 's' || (flow->phase == 't' && from != TL_NONE))
          && !tl_id_map_insert (&open, flow->key, (guint32) order[i].value))
        tl_builder_fail (self->builder);
    }
}

void
tl_chrome_build (TlChromeTrace *self)
{
  g_autofree TlSortEntry *order =
      sort_by_time (self, &self->flows, sizeof (TlChromeFlow), put_starts_first);

  g_ptr_array_sort (self->root->threads, compare_owners);
  for (guint i = 0; i < self->root->threads->len; i++)
    add_process (self, self->root->threads->pdata[i], i);
  if (order != NULL && tl_builder_check (self->builder, NULL))
    add_arrows (self, order);
}
