#include "tl-timeline-speech.h"

#include "tl-units.h"

#include <glib/gi18n.h>

char *
tl_speak_row (const TlRow *row, const TlFilter *filter, const TlWaiting *waiting)
{
  GString *text = g_string_new (row->title);

  if (row->fold != TL_FOLD_FIXED)
    g_string_append_printf (text, "\n%s",
                            row->fold == TL_FOLD_CLOSED ? _ ("Folded")
                            : row->fold == TL_FOLD_OPEN ? _ ("Unfolded")
                                                        : _ ("Partly unfolded"));

  if (row->track != TL_NONE && filter->tracks != NULL)
    g_string_append_printf (text, "\n%s",
                            tl_filter_accepts_track (filter, row->track) ? _ ("Counted")
                                                                         : _ ("Not counted"));

  if (row->kind == TL_ROW_COUNTER)
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (text, _ ("From %s to %s"), tl_format_count (row->min_value).text,
                              tl_format_count (row->max_value).text);
    }
  else if (row->track != TL_NONE && waiting != NULL && waiting->track_ns[row->track] > 0)
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (text, _ ("Spends %s in calls that send, receive or synchronise"),
                              tl_format_duration (waiting->track_ns[row->track]).text);
    }

  return g_string_free (text, FALSE);
}

char *
tl_speak_item (TlTrace *trace, const TlFocus *item)
{
  gint64 begin_ns = item->begin_ns - tl_trace_get_begin_ns (trace),
         duration_ns = item->end_ns - item->begin_ns;
  GString *text = g_string_new (tl_trace_get_context_function (trace, item->context)->label);

  /* With enough digits that the next call of the function sounds different. */
  g_string_append_c (text, '\n');
  g_string_append_printf (
      text, _ ("Lasts %s, from %s"), tl_format_duration ((double) duration_ns).text,
      tl_format_time (begin_ns, MIN (duration_ns, begin_ns / 100), begin_ns).text);
  g_string_append_c (text, '\n');
  /* Translators: how deep in the call tree an item of the timeline is, from 1. */
  g_string_append_printf (text, _ ("Level %u"), tl_trace_get_contexts (trace)[item->context].depth);
  return g_string_free (text, FALSE);
}
