#pragma once

#include "tl-format.h"
#include "tl-json.h"

/* Valid only during the call that gets it. */
typedef struct
{
  TlJsonValue whole;
  guint64 offset_bytes;
  char phase;
  TlJsonValue name, category, time, duration, process, thread, id, id2, arguments;
  TlJsonValue binding_point, bind_id, flow_in, flow_out;
} TlChromeEvent;

typedef void (*TlChromeFunc) (const TlChromeEvent *event, gpointer user_data);

/* Streams the events of either form. After broken JSON it goes on at the next event, with a
 * warning. Fails if there is no list of events. */
gboolean tl_chrome_read_events (TlSource *source,
                                TlChromeFunc func,
                                gpointer user_data,
                                TlBuilder *builder,
                                GError **error);

/* Whether a file that starts so may be a trace. */
gboolean tl_chrome_sniff (const guint8 *bytes, gsize size_bytes);
