/* The critical path where each item names the last thing that it had to wait for. */

#include "tl-rules.h"

/* Links are untrusted and may form a circle. */
#define MOST_HOPS_WITHOUT_TIME 1000

typedef struct
{
  TlSurvey *survey;
  const TlColumn *items;
  const TlColumn *links;
  TlIdMap by_key;
  TlIdMap waits; /* by track and start */
  TlVector *steps;
} Graph;

typedef struct
{
  guint32 row;
  guint32 track;
  guint32 lane;
  TlSeriesKind kind;
  gint64 begin_ns;
  gint64 end_ns;
} Item;

static Item
get_item (const Graph *self, guint32 row)
{
  guint32 track = (guint32) tl_column_get (self->items, row, TL_ITEM_TRACK);
  gint64 begin_ns = tl_column_get (self->items, row, TL_ITEM_BEGIN_NS)
                    + tl_trace_get_track (self->survey->trace, track)->offset_ns;

  return (Item){ row,
                 track,
                 (guint32) tl_column_get (self->items, row, TL_ITEM_LANE),
                 (TlSeriesKind) tl_column_get (self->items, row, TL_ITEM_SERIES),
                 begin_ns,
                 begin_ns + tl_column_get (self->items, row, TL_ITEM_DURATION_NS) };
}

static guint64
get_wait_key (guint32 track, gint64 begin_ns)
{
  return (guint64) begin_ns + track * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
}

/* The key that an item's link of that kind names, or 0. */
static guint64
follow_key (const Graph *self, guint32 row, TlLinkKind kind)
{
  for (guint64 link = tl_column_search (self->links, TL_LINK_ITEM, row);
       link < self->links->n_rows && tl_column_get (self->links, link, TL_LINK_ITEM) == row; link++)
    if (tl_column_get (self->links, link, TL_LINK_KIND) == kind)
      return (guint64) tl_column_get (self->links, link, TL_LINK_TARGET_KEY);
  return 0;
}

static guint32
follow (const Graph *self, guint32 row, TlLinkKind kind)
{
  return tl_id_map_lookup (&self->by_key, follow_key (self, row, kind));
}

static guint32
get_context (const Graph *self, const Item *item)
{
  const TlSeries *lane =
      tl_trace_find_series (self->survey->trace, item->kind, item->track, item->lane);
  guint64 end_row = lane != NULL ? tl_series_search (lane, item->begin_ns + 1) : 0;

  return end_row > 0 ? tl_series_get (lane, end_row - 1).context : TL_ROOT;
}

static gboolean
has_critical_links (const TlColumn *links)
{
  for (guint64 link = 0; link < links->n_rows; link++)
    if (links->chunks[link / TL_CHUNK_ROWS][TL_LINK_KIND].max < TL_LINK_CRITICAL)
      link |= TL_CHUNK_ROWS - 1;
    else if (tl_column_get (links, link, TL_LINK_KIND) == TL_LINK_CRITICAL)
      return TRUE;
  return FALSE;
}

/* Returns the user's task that ends last, or TL_NONE. One that nothing created stands for a thread
 * outside the run-time system, and lasts as long as the process. */
static guint32
index_items (Graph *self)
{
  TlSurvey *survey = self->survey;
  guint32 last = TL_NONE;
  gint64 last_ns = survey->range.begin_ns;

  for (guint32 row = 0; row < MIN (self->items->n_rows, TL_NONE) && !survey->failed; row++)
    {
      Item item = get_item (self, row);
      guint64 key = (guint64) tl_column_get (self->items, row, TL_ITEM_KEY);

      if (item.kind == TL_SERIES_WAITS)
        survey->failed |=
            !tl_id_map_insert (&self->waits, get_wait_key (item.track, item.begin_ns), row);
      if (key == 0)
        continue;

      survey->failed |= !tl_id_map_insert (&self->by_key, key, row);
      if (item.kind == TL_SERIES_LANE && MIN (item.end_ns, survey->range.end_ns) > last_ns
          && item.begin_ns < survey->range.end_ns
          && tl_filter_accepts_track (&survey->filter, item.track)
          && survey->charges[get_context (self, &item)].activity == TL_ACTIVITY_WORK
          && follow_key (self, row, TL_LINK_CREATOR) != 0)
        {
          last = row;
          last_ns = MIN (item.end_ns, survey->range.end_ns);
        }
    }

  return last;
}

/* A block of memory passes the path on, but its life is no work. */
static void
add_step (Graph *self, const Item *item, gint64 begin_ns, gint64 end_ns)
{
  TlSurvey *survey = self->survey;
  TlPathStep *step;

  begin_ns = MAX (begin_ns, survey->range.begin_ns);
  if (begin_ns >= end_ns
      || tl_trace_get_track (survey->trace, item->track)->kind == TL_TRACK_MEMORY)
    return;

  step = tl_vector_push (self->steps, TlPathStep);
  survey->failed |= step == NULL;
  if (step != NULL)
    *step = (TlPathStep){ begin_ns, end_ns, item->track, item->lane };
  tl_profile_add (&survey->profile, get_context (self, item), (double) (end_ns - begin_ns));
}

/* Walks back through an item from `time_ns` to a wait whose cause is known, or to its start.
 * Returns what comes before, and sets the time by which that had done its part. */
static guint32
walk_item (Graph *self, const Item *item, gint64 *time_ns)
{
  const TlSeries *waits =
      item->kind == TL_SERIES_LANE
          ? tl_trace_find_series (self->survey->trace, TL_SERIES_WAITS, item->track, item->lane)
          : NULL;
  gint64 delayed_ns = MAX (tl_column_get (self->items, item->row, TL_ITEM_DELAYED_NS), 0);
  guint32 cause;

  *time_ns = MIN (*time_ns, item->end_ns);
  for (guint64 row = waits != NULL ? tl_series_search (waits, *time_ns) : 0; row-- > 0;)
    {
      TlPoint wait = tl_series_get (waits, row);
      guint32 wait_row = tl_id_map_lookup (&self->waits, get_wait_key (item->track, wait.time_ns));
      gint64 resumed_ns = MIN (wait.time_ns + wait.value, *time_ns);

      if (wait.time_ns < item->begin_ns)
        break;

      add_step (self, item, resumed_ns, *time_ns);
      cause = wait_row != TL_NONE ? follow (self, wait_row, TL_LINK_CRITICAL) : TL_NONE;
      if (cause != TL_NONE && cause != item->row && get_item (self, cause).end_ns > wait.time_ns)
        {
          *time_ns = resumed_ns - 1;
          return cause;
        }
      *time_ns = wait.time_ns;
    }

  add_step (self, item, item->begin_ns, *time_ns);
  *time_ns = MIN (*time_ns,
                  item->begin_ns
                      - MIN (delayed_ns, MAX (item->begin_ns - self->survey->range.begin_ns, 0)));
  cause = follow (self, item->row, TL_LINK_CRITICAL);
  if (cause == TL_NONE)
    cause = follow (self, item->row, TL_LINK_CREATOR);
  return cause != TL_NONE ? cause : follow (self, item->row, TL_LINK_CALLER);
}

void
tl_critical_graph_walk (TlSurvey *survey, TlVector *steps)
{
  Graph self = { .survey = survey,
                 .items = tl_trace_get_items (survey->trace),
                 .links = tl_trace_get_links (survey->trace),
                 .steps = steps };
  guint32 row = has_critical_links (self.links) ? index_items (&self) : TL_NONE;
  gint64 time_ns = survey->range.end_ns;

  for (guint n_idle = 0; row != TL_NONE && n_idle < MOST_HOPS_WITHOUT_TIME
                         && time_ns > survey->range.begin_ns && !tl_survey_has_stopped (survey);)
    {
      Item item = get_item (&self, row);
      gsize n_steps = steps->length;

      row = walk_item (&self, &item, &time_ns);
      n_idle = steps->length > n_steps ? 0 : n_idle + 1;
    }

  tl_id_map_clear (&self.by_key);
  tl_id_map_clear (&self.waits);
}
