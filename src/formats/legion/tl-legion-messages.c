/* What the run-time system's messages tell of the clocks and the network. */

#include "tl-legion-log.h"

#include <glib/gi18n-lib.h>

/* Where legion_prof warns by default. */
#define SLOW_NS 1000000
#define MOST_SLOW_PERCENT 5

static TlLatency *
get_least_latency (const TlLegionLog *log, guint32 from_node, guint32 to_node)
{
  guint32 index = tl_id_map_lookup (&log->latency_indices, tl_id_pair (from_node, to_node));

  return index != TL_NONE ? &g_array_index (log->latencies, TlLatency, index) : NULL;
}

/* If a message arrives before it leaves, the receiver's clock is behind by at least that much. */
static gint64
get_lag_ns (const TlLegionLog *log, guint32 from_node, guint32 to_node)
{
  const TlLatency *least = get_least_latency (log, from_node, to_node);

  return least != NULL ? MAX (-least->latency_ns, 0) : 0;
}

static void
warn_of_slow_messages (TlLegionLog *log)
{
  guint64 n_slow = 0;

  for (gsize i = 0; i < log->messages.length; i++)
    {
      const TlLatency *message = &tl_vector_at (&log->messages, TlLatency, i);

      n_slow += message->latency_ns + get_lag_ns (log, message->from_track, message->to_track)
                    - get_lag_ns (log, message->to_track, message->from_track)
                > SLOW_NS;
    }

  if (n_slow > 0 && n_slow * 100 >= log->messages.length * MOST_SLOW_PERCENT)
    tl_builder_add_warning (
        log->builder,
        &(TlWarning){ NULL,
                      _ ("Many messages between nodes took over 1 ms, so the network or Realm's "
                         "background workers (“-ll:bgwork”) may have been overloaded"),
                      TL_NO_OFFSET, n_slow });
}

void
tl_legion_note_message (TlLegionLog *log, guint32 from_node, guint32 to_node, gint64 latency_ns)
{
  const TlLatency latency = { from_node, to_node, latency_ns };
  TlLatency *least = get_least_latency (log, from_node, to_node);
  TlLatency *message = tl_legion_push (log, messages, TlLatency);

  if (message != NULL)
    *message = latency;

  if (least != NULL)
    {
      least->latency_ns = MIN (least->latency_ns, latency_ns);
      return;
    }

  g_array_append_val (log->latencies, latency);
  tl_legion_remember (log, &log->latency_indices, tl_id_pair (from_node, to_node),
                      log->latencies->len - 1);
}

void
tl_legion_report_messages (TlLegionLog *log)
{
  warn_of_slow_messages (log);

  for (guint i = 0; i < log->latencies->len; i++)
    {
      TlLatency latency = g_array_index (log->latencies, TlLatency, i);

      if (tl_input_wants_node (log->input, latency.from_track)
          && tl_input_wants_node (log->input, latency.to_track))
        tl_builder_add_latency (log->builder,
                                &(TlLatency){ tl_legion_add_node (log, latency.from_track),
                                              tl_legion_add_node (log, latency.to_track),
                                              latency.latency_ns });
    }
}
