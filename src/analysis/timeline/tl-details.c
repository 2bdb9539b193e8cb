#include "tl-details.h"

#include "tl-samples.h"
#include "tl-steps.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define NO_ROW G_MAXUINT64
#define MOST_CALLEES 5
#define MOST_MESSAGES 3

static const char *const link_names[TL_N_LINK_KINDS] = {
  [TL_LINK_CREATOR] = N_ ("Created by"), [TL_LINK_CALLER] = N_ ("Called in"),
  [TL_LINK_PARENT] = N_ ("Launched by"), [TL_LINK_CRITICAL] = N_ ("Critical predecessor"),
  [TL_LINK_SOURCE] = N_ ("From"),        [TL_LINK_DESTINATION] = N_ ("To"),
};

static void
clear_detail (gpointer data)
{
  g_free (((TlDetail *) data)->value);
}

static void
add_text (GArray *details, const char *key, const char *value)
{
  if (value != NULL)
    g_array_append_vals (details, &(TlDetail){ .key = key, .value = g_strdup (value) }, 1);
}

static void
add_duration (GArray *details, const char *key, gint64 duration_ns)
{
  if (duration_ns >= 0)
    add_text (details, key, tl_format_duration ((double) duration_ns).text);
}

static guint64
find_value (const TlColumn *items, guint field, gint64 value, guint64 row)
{
  for (; row < items->n_rows; row++)
    {
      const TlChunkField *bounds = &items->chunks[row / TL_CHUNK_ROWS][field];

      if (value < bounds->min || value > bounds->max)
        row |= TL_CHUNK_ROWS - 1;
      else if (tl_column_get (items, row, field) == value)
        return row;
    }

  return NO_ROW;
}

/* A wait is listed once, on the lane of its innermost call, so its lane is not compared. */
static guint64
find_item (TlTrace *trace, const TlFocus *focus, gboolean wants_wait)
{
  const TlColumn *items = tl_trace_get_items (trace);
  gint64 begin_ns = wants_wait ? focus->wait_begin_ns : focus->begin_ns,
         end_ns = wants_wait ? focus->wait_end_ns : focus->end_ns;
  gint64 stored_ns = begin_ns - tl_trace_get_track (trace, focus->track)->offset_ns;
  guint64 row;

  for (row = 0; (row = find_value (items, TL_ITEM_BEGIN_NS, stored_ns, row)) != NO_ROW; row++)
    if (tl_column_get (items, row, TL_ITEM_TRACK) == focus->track
        && (tl_column_get (items, row, TL_ITEM_SERIES) == TL_SERIES_WAITS) == wants_wait
        && (wants_wait
            || (tl_column_get (items, row, TL_ITEM_LANE) == focus->lane
                && tl_column_get (items, row, TL_ITEM_DURATION_NS) == end_ns - begin_ns)))
      break;

  return row;
}

/* Fails if the item describes nothing that its lane has. */
static gboolean
focus_on_item (TlTrace *trace, guint64 row, TlFocus *focus)
{
  const TlColumn *items = tl_trace_get_items (trace);
  const TlSeries *lane;
  guint64 point;

  lane = tl_trace_find_series (trace, (TlSeriesKind) tl_column_get (items, row, TL_ITEM_SERIES),
                               (guint32) tl_column_get (items, row, TL_ITEM_TRACK),
                               (guint32) tl_column_get (items, row, TL_ITEM_LANE));
  if (lane == NULL)
    return FALSE;

  point = tl_series_search (lane, tl_column_get (items, row, TL_ITEM_BEGIN_NS) + lane->offset_ns);
  if (point == tl_series_get_length (lane))
    return FALSE;

  while (point + 1 < tl_series_get_length (lane)
         && tl_series_get (lane, point).value < tl_column_get (items, row, TL_ITEM_DURATION_NS))
    point++;

  *focus = tl_focus_make (lane, tl_series_get (lane, point));
  return TRUE;
}

static void
add_link (GArray *details, TlTrace *trace, const char *key, guint64 target)
{
  TlDetail detail = { .key = key, .is_link = TRUE };
  g_autofree char *track = NULL;

  if (target == NO_ROW || !focus_on_item (trace, target, &detail.target))
    {
      add_text (details, key, _ ("Not in this trace"));
      return;
    }

  track = tl_trace_dup_track_path (trace, detail.target.track);
  detail.value = g_strdup_printf (
      "%s\n%s", tl_trace_get_context_function (trace, detail.target.context)->label, track);
  g_array_append_val (details, detail);
}

static void
add_links (GArray *details, TlTrace *trace, guint64 item, gboolean is_wait)
{
  const TlColumn *links = tl_trace_get_links (trace);
  guint64 end = tl_column_search (links, TL_LINK_ITEM, (gint64) item + 1);

  for (guint64 row = tl_column_search (links, TL_LINK_ITEM, (gint64) item); row < end; row++)
    {
      gint64 kind = tl_column_get (links, row, TL_LINK_KIND);
      gint64 key = tl_column_get (links, row, TL_LINK_TARGET_KEY);

      if (!is_wait || kind == TL_LINK_CRITICAL)
        add_link (details, trace, is_wait ? _ ("Waits for") : _ (link_names[kind]),
                  key != 0 ? find_value (tl_trace_get_items (trace), TL_ITEM_KEY, key, 0) : NO_ROW);
    }
}

/* Callees are the items that link to this one as their caller. The longest are listed. */
static void
add_callees (GArray *details, TlTrace *trace, guint64 item)
{
  const TlColumn *items = tl_trace_get_items (trace), *links = tl_trace_get_links (trace);
  gint64 key = tl_column_get (items, item, TL_ITEM_KEY);
  guint64 longest[MOST_CALLEES + 1], n_callees = 0;

  for (guint64 row = 0;
       key != 0 && (row = find_value (links, TL_LINK_TARGET_KEY, key, row)) != NO_ROW; row++)
    if (tl_column_get (links, row, TL_LINK_KIND) == TL_LINK_CALLER)
      {
        guint64 callee = (guint64) tl_column_get (links, row, TL_LINK_ITEM);
        gint64 duration_ns = tl_column_get (items, callee, TL_ITEM_DURATION_NS);
        guint64 i = MIN (n_callees, MOST_CALLEES);

        for (; i > 0 && tl_column_get (items, longest[i - 1], TL_ITEM_DURATION_NS) < duration_ns;
             i--)
          longest[i] = longest[i - 1];
        longest[i] = callee;
        n_callees++;
      }

  for (guint64 i = 0; i < MIN (n_callees, MOST_CALLEES); i++)
    add_link (details, trace, _ ("Callee"), longest[i]);
  if (n_callees > MOST_CALLEES)
    add_text (details, _ ("Shorter callees"),
              tl_format_count ((double) (n_callees - MOST_CALLEES)).text);
}

static void
add_notes (GArray *details, TlTrace *trace, guint64 item, guint field)
{
  for (const char *const *pair = tl_trace_get_notes (
           trace, (guint32) tl_column_get (tl_trace_get_items (trace), item, field));
       pair[0] != NULL; pair += 2)
    add_text (details, pair[0], pair[1]);
}

static void
add_item (GArray *details, TlTrace *trace, guint64 item)
{
  const TlColumn *items = tl_trace_get_items (trace);
  gint64 size_bytes = tl_column_get (items, item, TL_ITEM_SIZE_BYTES),
         duration_ns = tl_column_get (items, item, TL_ITEM_DURATION_NS);
  gboolean moves_data =
      tl_trace_get_track (trace, (guint32) tl_column_get (items, item, TL_ITEM_TRACK))->kind
      == TL_TRACK_CHANNEL;
  g_autofree char *operation = g_strdup_printf (
      "%" G_GUINT64_FORMAT, (guint64) tl_column_get (items, item, TL_ITEM_OPERATION));
  g_autofree char *bandwidth =
      moves_data && size_bytes > 0 && duration_ns > 0 ? g_strdup_printf (
          _ ("%s/s"), tl_format_bytes ((double) size_bytes * 1e9 / (double) duration_ns).text)
                                                      : NULL;

  add_duration (details, _ ("Deferred: from creation until ready"),
                tl_column_get (items, item, TL_ITEM_DEFERRED_NS));
  add_duration (details, _ ("Delayed: from ready until the start"),
                tl_column_get (items, item, TL_ITEM_DELAYED_NS));
  add_text (details, _ ("Size"),
            size_bytes >= 0 ? tl_format_bytes ((double) size_bytes).text : NULL);
  add_text (details, _ ("Bandwidth"), bandwidth);
  add_links (details, trace, item, FALSE);
  add_notes (details, trace, item, TL_ITEM_NOTES);
  add_notes (details, trace, item, TL_ITEM_OPERATION_NOTES);
  add_text (details, _ ("Operation id"),
            tl_column_get (items, item, TL_ITEM_OPERATION) != 0 ? operation : NULL);
  add_callees (details, trace, item);
}

static void
add_waits (GArray *details, TlTrace *trace, const TlFocus *focus)
{
  const TlSeries *waits = tl_trace_find_series (trace, TL_SERIES_WAITS, focus->track, focus->lane);
  TlDigest all = waits != NULL ? tl_series_digest (waits, tl_series_search (waits, focus->begin_ns),
                                                   tl_series_search (waits, focus->end_ns))
                               : (TlDigest){ 0 };
  guint64 item =
      focus->wait_end_ns > focus->wait_begin_ns ? find_item (trace, focus, TRUE) : NO_ROW;

  if (all.n_points > 0)
    add_duration (details, _ ("Waiting in all"), all.sum);
  if (focus->wait_end_ns > focus->wait_begin_ns && all.n_points > 1)
    add_duration (details, _ ("This wait"), focus->wait_end_ns - focus->wait_begin_ns);
  if (item != NO_ROW)
    add_links (details, trace, item, TRUE);
}

static void
add_messages (GArray *details, TlTrace *trace, const TlFocus *focus, gboolean sent)
{
  g_autoptr (GArray) rows = tl_list_messages (trace, focus, sent, MOST_MESSAGES + 1);
  const TlColumn *messages = tl_trace_get_messages (trace);
  const char *key = sent ? _ ("Sends to") : _ ("Receives from");

  for (guint i = 0; i < MIN (rows->len, MOST_MESSAGES); i++)
    {
      guint64 row = g_array_index (rows, guint64, i);
      g_autofree char *peer = tl_describe_track (
          trace, (guint32) tl_column_get (messages, row,
                                          sent ? TL_MESSAGE_RECEIVE_TRACK : TL_MESSAGE_SEND_TRACK));
      TlDetail detail = { .key = key };

      detail.is_link = tl_find_message_end (trace, row, !sent, &detail.target);
      /* Translators: the other end of a message, its size and its tag. */
      detail.value =
          g_strdup_printf (_ ("%s: %s, tag %lld"), peer,
                           tl_format_value ((double) tl_column_get (messages, row, TL_MESSAGE_SIZE),
                                            tl_trace_get_message_unit (trace))
                               .text,
                           (long long) tl_column_get (messages, row, TL_MESSAGE_TAG));
      g_array_append_val (details, detail);
    }

  if (rows->len > MOST_MESSAGES)
    add_text (details, key, _ ("More than these"));
}

GArray *
tl_details_new (TlTrace *trace, const TlFocus *focus)
{
  GArray *details = g_array_new (FALSE, FALSE, sizeof (TlDetail));
  const TlFunction *function = tl_trace_get_context_function (trace, focus->context);
  guint32 line = tl_trace_get_context_frame (trace, focus->context)->line;
  gint64 start_ns = focus->begin_ns - tl_trace_get_begin_ns (trace),
         duration_ns = focus->end_ns - focus->begin_ns;
  g_autofree char *track = tl_trace_dup_track_path (trace, focus->track);
  g_autofree char *source = function->file != NULL && line > 0
                                ? g_strdup_printf ("%s:%u", function->file, line)
                                : g_strdup (function->file);
  g_autofree char *stack = focus->innermost != TL_ROOT
                               ? tl_samples_describe_stack (trace, focus->innermost, focus->context)
                               : NULL;
  guint64 item = find_item (trace, focus, FALSE);
  guint64 wait =
      focus->wait_end_ns > focus->wait_begin_ns ? find_item (trace, focus, TRUE) : NO_ROW;

  g_array_set_clear_func (details, clear_detail);
  add_text (details, _ ("Kind"), function->group);
  add_text (details, _ ("Source"), source);
  add_text (details, _ ("Module"), function->module);
  add_text (details, _ ("Track"), track);
  add_text (details, _ ("Start"),
            tl_format_time (start_ns, duration_ns / 100, start_ns + duration_ns).text);
  add_duration (details, _ ("Duration"), duration_ns);
  add_text (details, _ ("Sampled stack"), stack);
  add_waits (details, trace, focus);
  if (focus->innermost == TL_ROOT)
    {
      add_messages (details, trace, focus, FALSE);
      add_messages (details, trace, focus, TRUE);
    }
  if (item != NO_ROW)
    add_item (details, trace, item);
  if (wait != NO_ROW)
    add_notes (details, trace, wait, TL_ITEM_NOTES);
  return details;
}
