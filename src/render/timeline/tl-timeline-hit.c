/* What is under the pointer, and the words for its tooltip. */

#include "tl-timeline-private.h"

#include "tl-raster.h"
#include "tl-samples.h"
#include "tl-steps.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

/* How far, in pixels, the pointer may miss something thin. */
#define REACH 2.0
#define MOST_READINGS_LISTED 8

typedef struct
{
  const TlTimelineScene *scene;
  const TlRow *row;
  double x;
  double y;
  gint64 time_ns;
  gint64 reach_ns;
  GString *text;
} Probe;

static void add_line (const Probe *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
add_line (const Probe *self, const char *format, ...)
{
  va_list arguments;

  if (self->text->len > 0)
    g_string_append_c (self->text, '\n');

  va_start (arguments, format);
  g_string_append_vprintf (self->text, format, arguments);
  va_end (arguments);
}

static TlNumber
format_time (const Probe *self, gint64 time_ns)
{
  const TlAxis *axis = &self->scene->axis;

  return tl_format_time (time_ns - axis->origin_ns, self->reach_ns / 4,
                         axis->end_ns - axis->origin_ns);
}

static void
describe_context (const Probe *self, guint32 context)
{
  const TlFunction *function = tl_trace_get_context_function (self->scene->trace, context);
  guint32 line = tl_trace_get_context_frame (self->scene->trace, context)->line;

  add_line (self, "%s", function->label);
  if (function->file != NULL && line > 0)
    add_line (self, "%s:%u", function->file, line);
  else if (function->file != NULL)
    add_line (self, "%s", function->file);
}

static double
get_distance (const Probe *self, const TlArrow *arrow)
{
  double dx = arrow->to_x - arrow->from_x, dy = arrow->to_y - arrow->from_y;
  double along = ((self->x - arrow->from_x) * dx + (self->y - arrow->from_y) * dy)
                 / fmax (dx * dx + dy * dy, 1e-9);

  along = CLAMP (along, 0, 1);
  return hypot (arrow->from_x + along * dx - self->x, arrow->from_y + along * dy - self->y);
}

static void
describe_message (const Probe *self, guint64 message)
{
  TlTrace *trace = self->scene->trace;
  const TlColumn *messages = tl_trace_get_messages (trace);
  g_autofree char *sender = tl_trace_dup_track_path (
      trace, (guint32) tl_column_get (messages, message, TL_MESSAGE_SEND_TRACK));
  g_autofree char *receiver = tl_trace_dup_track_path (
      trace, (guint32) tl_column_get (messages, message, TL_MESSAGE_RECEIVE_TRACK));
  gint64 send_ns = tl_column_get (messages, message, TL_MESSAGE_SEND_NS);
  double flight_ns = (double) (tl_column_get (messages, message, TL_MESSAGE_RECEIVE_NS) - send_ns);

  add_line (self, _ ("Message from %s to %s"), sender, receiver);
  add_line (self, _ ("%s, tag %lld"),
            tl_format_value ((double) tl_column_get (messages, message, TL_MESSAGE_SIZE),
                             tl_trace_get_message_unit (trace))
                .text,
            (long long) tl_column_get (messages, message, TL_MESSAGE_TAG));
  if (tl_column_get (messages, message, TL_MESSAGE_FLAGS) & TL_MESSAGE_POSTED)
    add_line (self, _ ("Sent at %s; the arrow ends where the receive was posted"),
              format_time (self, send_ns).text);
  else if (flight_ns >= 0)
    add_line (self, _ ("Sent at %s, received %s later"), format_time (self, send_ns).text,
              tl_format_duration (flight_ns).text);
  else
    add_line (self, _ ("Sent at %s, received %s earlier by the receiver's clock"),
              format_time (self, send_ns).text, tl_format_duration (-flight_ns).text);
}

static gboolean
hit_arrow (const Probe *self, TlHit *hit)
{
  gboolean is_bundled;
  g_autoptr (GArray) arrows = tl_arrows_collect (self->scene, &is_bundled);
  const TlArrow *nearest = NULL;

  for (guint i = 0; i < arrows->len; i++)
    if (get_distance (self, &g_array_index (arrows, TlArrow, i))
        < (nearest != NULL ? get_distance (self, nearest) : REACH))
      nearest = &g_array_index (arrows, TlArrow, i);

  if (nearest == NULL)
    return FALSE;

  if (nearest->count > 1)
    add_line (self, _ ("A bundle of about %s messages. One of them:"),
              tl_format_count (nearest->count).text);
  describe_message (self, nearest->message);
  if (tl_find_message_end (self->scene->trace, nearest->message, FALSE, &hit->focus))
    hit->kind = TL_HIT_MESSAGE;
  return TRUE;
}

static void
describe_shares (const Probe *self, const TlShareBin *bin)
{
  for (guint i = TL_SHARES_PER_BIN; i-- > 0;)
    if (bin->top[i].share > 0)
      add_line (self, "%s  %s", tl_format_value (100 * bin->top[i].share, TL_UNIT_PERCENT).text,
                tl_trace_get_function (self->scene->trace, bin->top[i].function)->label);
}

/* The span under the pointer, or else the nearest within `reach_ns`. */
static gboolean
find_span (const TlSeries *lane, gint64 time_ns, gint64 reach_ns, TlPoint *span)
{
  guint64 next = tl_series_search (lane, time_ns + 1);
  gboolean found = FALSE;

  if (next > 0)
    {
      *span = tl_series_get (lane, next - 1);
      found = time_ns - (span->time_ns + span->value) <= reach_ns;
      reach_ns = MIN (reach_ns, time_ns - (span->time_ns + span->value));
    }

  if (next < tl_series_get_length (lane) && tl_series_get (lane, next).time_ns - time_ns < reach_ns)
    {
      *span = tl_series_get (lane, next);
      found = TRUE;
    }

  return found;
}

static gboolean
find_wait (const Probe *self, const TlSeries *lane, TlSeriesKind kind, TlPoint *wait)
{
  const TlSeries *waits = tl_trace_find_series (self->scene->trace, kind, lane->track, lane->index);

  return waits != NULL && find_span (waits, self->time_ns, 0, wait);
}

/* A strip that stands for several lanes shows the deepest that runs. */
static const TlSeries *
find_lane (const Probe *self, guint strip, TlPoint *span)
{
  const TlRow *row = self->row;
  const TlSeries *found = find_span (&row->series[strip], self->time_ns, self->reach_ns, span)
                              ? &row->series[strip]
                              : NULL;
  TlPoint inner, wait;

  for (guint lane = strip + 1; strip + 1 == row->n_strips && lane < row->n_levels; lane++)
    {
      gboolean is_there =
          find_span (&row->series[lane], self->time_ns, found != NULL ? 0 : self->reach_ns, &inner);

      if (!is_there && !row->has_overlaps)
        break;
      if (is_there
          && (found == NULL || !find_wait (self, &row->series[lane], TL_SERIES_WAITS, &wait)))
        {
          found = &row->series[lane];
          *span = inner;
        }
    }

  return found;
}

static void
hit_span (const Probe *self, guint strip, TlHit *hit)
{
  TlPoint span, wait, ready;
  const TlSeries *lane = find_lane (self, strip, &span);

  if (lane == NULL
      || (self->scene->colors != NULL
          && self->scene->colors[tl_trace_get_context_frame (self->scene->trace, span.context)
                                     ->function]
                 == TL_NO_COLOR))
    return;

  hit->kind = TL_HIT_SPAN;
  hit->focus = tl_focus_make (lane, span);
  describe_context (self, span.context);
  add_line (self, _ ("Lasts %s, from %s"), tl_format_duration ((double) span.value).text,
            format_time (self, span.time_ns).text);
  if (!find_wait (self, lane, TL_SERIES_WAITS, &wait))
    return;

  hit->focus.wait_begin_ns = wait.time_ns;
  hit->focus.wait_end_ns = wait.time_ns + wait.value;
  if (find_wait (self, lane, TL_SERIES_READY, &ready))
    add_line (self, _ ("Ready to go on here, for %s"),
              tl_format_duration ((double) ready.value).text);
  else
    add_line (self, _ ("Waits here, for %s"), tl_format_duration ((double) wait.value).text);
}

static void
hit_utilisation (const Probe *self)
{
  int width = self->scene->axis.width;
  g_autofree double *shares = g_new (double, width);
  double full_bytes = tl_utilisation_raster (self->scene, self->row, shares, (guint) width);
  double share = shares[CLAMP ((int) self->x - TL_HEADER_WIDTH, 0, width - 1)];

  if (full_bytes > 0)
    add_line (self, _ ("%s in use at %s"), tl_format_bytes (share * full_bytes).text,
              format_time (self, self->time_ns).text);
  else
    add_line (self, _ ("%.0f%% busy at %s"), 100 * share, format_time (self, self->time_ns).text);
}

static void
hit_birth (const Probe *self, guint strip)
{
  TlTrace *trace = self->scene->trace;
  const TlContext *contexts = tl_trace_get_contexts (trace);
  const TlAxis *axis = &self->scene->axis;
  g_autofree TlCell *cells = g_new (TlCell, axis->width);
  guint32 innermost, context;

  /* The very raster that was painted, so that the words fit the colour. */
  tl_raster_births (self->row->series, axis, cells, (guint) axis->width);
  innermost = cells[CLAMP ((int) self->x - TL_HEADER_WIDTH, 0, axis->width - 1)].context;
  if (innermost == TL_NONE || (strip > 0 && contexts[innermost].depth <= strip))
    return;

  context = strip + 1 == self->row->n_strips
                ? innermost
                : tl_context_get_ancestor (contexts, innermost, strip + 1);
  describe_context (self, context);
  if (context == innermost)
    add_line (self, _ ("Allocates at %s"), format_time (self, self->time_ns).text);
  else
    add_line (self, _ ("Allocates at %s, through %s"), format_time (self, self->time_ns).text,
              tl_trace_get_context_function (trace, innermost)->label);
}

static void
hit_sample (const Probe *self, guint strip, TlHit *hit)
{
  TlTrace *trace = self->scene->trace;
  const TlRow *row = self->row;
  guint32 depth = row->n_strips == 1           ? row->depth
                  : strip + 1 == row->n_strips ? G_MAXUINT32
                                               : strip + 1;
  g_autofree char *stack = NULL;
  TlPoint sample;

  if (!find_span (row->series, self->time_ns, self->reach_ns, &sample))
    return;

  /* Beside a short operation on a GPU, the nearest point is the idleness that follows it. */
  if (sample.value == 0
      && !(find_span (row->series, sample.time_ns - 1, 0, &sample) && sample.value > 0
           && self->time_ns - (sample.time_ns + sample.value) <= self->reach_ns)
      && !(find_span (row->series, self->time_ns + self->reach_ns, 0, &sample) && sample.value > 0))
    return;
  if (tl_trace_get_contexts (trace)[sample.context].depth <= strip)
    return;

  hit->kind = TL_HIT_SAMPLE;
  hit->focus = tl_focus_make (row->series, sample);
  hit->focus.lane = depth;
  hit->focus.context = tl_samples_get_frame (trace, sample.context, depth);
  stack = tl_samples_describe_stack (trace, sample.context, hit->focus.context);
  describe_context (self, hit->focus.context);
  add_line (self, _ ("Sampled at %s, with this stack:"), format_time (self, sample.time_ns).text);
  add_line (self, "%s", stack);
}

static gboolean
read_curve (const TlSeries *series, gint64 time_ns, double *value)
{
  guint64 next = tl_series_search (series, time_ns + 1);

  *value = next > 0 ? tl_series_unpack (series, tl_series_get (series, next - 1).value) : 0;
  return next > 0;
}

static void
hit_counter (const Probe *self)
{
  guint n_listed = 0;

  /* Translators: a counter's name and a time. */
  add_line (self, _ ("%s at %s"), self->row->curves[0]->name,
            format_time (self, self->time_ns).text);

  for (guint i = 0; i < self->row->n_curves && n_listed <= MOST_READINGS_LISTED; i++)
    {
      g_autofree char *track =
          tl_trace_dup_track_path (self->scene->trace, self->row->curves[i]->track);
      double value;

      if (!read_curve (self->row->curves[i], self->time_ns, &value))
        continue;
      if (n_listed++ < MOST_READINGS_LISTED)
        add_line (self, "%s: %s", track, tl_format_count (value).text);
      else
        add_line (self, "…");
    }
}

static void
hit_heap (const Probe *self)
{
  const TlHeap *heap = tl_trace_get_heap (self->scene->trace);
  gint64 begin_ns, end_ns;
  double value;

  if (self->row->kind == TL_ROW_LIVE_HEAP)
    {
      read_curve (&heap->live, self->time_ns, &value);
      add_line (self, _ ("%s live at %s"), tl_format_bytes (value * heap->bytes_per_weight).text,
                format_time (self, self->time_ns).text);
    }
  else
    {
      value = tl_rate_get_bar (self->scene, self->time_ns, &begin_ns, &end_ns);
      add_line (self, _ ("%s/s allocated at %s"),
                tl_format_bytes (value * 1e9 / (double) (end_ns - begin_ns)).text,
                format_time (self, self->time_ns).text);
    }

  if (heap->is_sampled)
    add_line (self, _ ("Estimated from samples"));
}

static TlHitKind
hit_header (const Probe *self, int y_in_row)
{
  const TlRow *row = self->row;
  const TlWaiting *waiting = self->scene->waiting;

  if (row->fold == TL_FOLD_PARTLY_OPEN && y_in_row > TL_STRIP_HEIGHT
      && y_in_row >= row->height - TL_ROW_PADDING - TL_STRIP_HEIGHT)
    {
      add_line (self, _ ("The last line shows what runs in these. Click to show them all"));
      return TL_HIT_MORE_LEVELS;
    }

  add_line (self, "%s", row->title);
  if (row->fold != TL_FOLD_FIXED
      && (row->track == TL_NONE || self->x < row->indent * TL_INDENT_WIDTH + TL_EXPANDER_WIDTH))
    return TL_HIT_EXPANDER;

  if (row->track != TL_NONE && waiting != NULL && waiting->track_ns[row->track] > 0)
    add_line (self, _ ("Spends %s in calls that send, receive or synchronise"),
              tl_format_duration (waiting->track_ns[row->track]).text);
  if (row->track != TL_NONE)
    add_line (self, _ ("Click to count only this track; Ctrl+click to add it"));
  return TL_HIT_HEADER;
}

static void
hit_row (const Probe *self, int y_in_row, TlHit *hit)
{
  const TlRow *row = self->row;
  guint strip = (guint) CLAMP ((y_in_row - TL_ROW_PADDING) / row->strip_height, 0,
                               (int) MAX (row->n_strips, 1) - 1);
  const TlShareBin *shares = tl_row_get_shares (self->scene, row, self->time_ns);

  if (shares != NULL)
    describe_shares (self, shares);
  else if (row->n_strips > 0 && row->series->kind == TL_SERIES_SAMPLES)
    hit_sample (self, strip, hit);
  else if (row->n_strips > 0 && row->series->kind != TL_SERIES_BIRTHS)
    hit_span (self, strip, hit);
  else if (row->n_strips > 0)
    hit_birth (self, strip);
  else if (row->kind == TL_ROW_UTILISATION)
    hit_utilisation (self);
  else if (row->kind == TL_ROW_COUNTER)
    hit_counter (self);
  else if (row->kind != TL_ROW_HEADING)
    hit_heap (self);
}

TlHit
tl_timeline_hit (const TlTimelineScene *scene, double x, double y)
{

  g_autoptr (GString) text = g_string_new (NULL);
  TlHit hit = { .row = tl_timeline_scene_find_row (scene, y) };
  Probe self = { scene,
                 NULL,
                 x,
                 y,
                 tl_axis_get_time (&scene->axis, x),
                 (gint64) fmin (REACH * tl_axis_get_ns_per_pixel (&scene->axis), 1e18),
                 text };

  if (hit.row == TL_NONE)
    return hit;

  self.row = tl_timeline_layout_get_row (scene->layout, hit.row);
  if (x < TL_HEADER_WIDTH)
    hit.kind = hit_header (&self, (int) y - tl_timeline_scene_get_y (scene, self.row));
  else if (!hit_arrow (&self, &hit))
    hit_row (&self, (int) y - tl_timeline_scene_get_y (scene, self.row), &hit);

  if (text->len > 0)
    {
      hit.kind = hit.kind == TL_HIT_NOTHING ? TL_HIT_OTHER : hit.kind;
      hit.description = g_strdup (text->str);
    }

  return hit;
}

void
tl_hit_clear (TlHit *self)
{
  g_clear_pointer (&self->description, g_free);
}
