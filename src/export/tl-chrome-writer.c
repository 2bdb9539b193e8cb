#include "tl-events.h"

#include <glib/gi18n-lib.h>

/* Numbers count from 1, since viewers take process 0 for the kernel. */
#define NUMBER(index) ((index) + 1)

static void
put_string (GString *text, const char *key, const char *value)
{
  g_string_append_printf (text, "\"%s\":\"", key);
  for (; *value != '\0'; value++)
    if ((guchar) *value < ' ')
      g_string_append_printf (text, "\\u%04x", *value);
    else if (*value == '"' || *value == '\\')
      g_string_append_c (g_string_append_c (text, '\\'), *value);
    else
      g_string_append_c (text, *value);
  g_string_append_c (text, '"');
}

static void
put_time (GString *text, const char *key, gint64 time_ns)
{
  g_string_append_printf (text, ",\"%s\":%" G_GINT64_FORMAT ".%03d", key, time_ns / 1000,
                          (int) (time_ns % 1000));
}

static void
begin_event (GString *text, char phase, const TlThreads *threads, guint thread)
{
  g_string_append_printf (text, "{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,", phase,
                          NUMBER (tl_threads_get (threads, thread)->process), NUMBER (thread));
}

static void
put_name (GString *text,
          const TlThreads *threads,
          guint thread,
          const char *kind,
          const char *name,
          guint index)
{
  g_string_append (text, thread > 0 || *kind == 't' ? ",\n" : "");
  begin_event (text, 'M', threads, thread);
  g_string_append_printf (text, "\"name\":\"%s_name\",\"args\":{", kind);
  put_string (text, "name", name);
  g_string_append (text, "}},\n");
  begin_event (text, 'M', threads, thread);
  g_string_append_printf (text, "\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%u}}", kind,
                          index);
}

static gboolean
is_backward (const TlColumn *messages, gint64 row)
{
  return tl_column_get (messages, (guint64) row, TL_MESSAGE_RECEIVE_NS)
         < tl_column_get (messages, (guint64) row, TL_MESSAGE_SEND_NS);
}

static void
put_event (TlExporter *exporter, const TlThreads *threads, guint thread, const TlEvent *event)
{
  const TlColumn *messages = tl_trace_get_messages (exporter->trace);
  GString *text = g_string_append (exporter->text, ",\n");
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  begin_event (text, "X sfC"[event->kind], threads, thread);
  if (event->kind == TL_EVENT_ENTER)
    {
      const TlFunction *function = tl_trace_get_function (exporter->trace, event->id);

      put_string (text, "name", function->name);
      if (function->group != NULL)
        put_string (g_string_append_c (text, ','), "cat", function->group);
      put_time (text, "dur", event->value);
    }
  else if (event->kind == TL_EVENT_READING)
    {
      put_string (text, "name", threads->counters->pdata[event->id]);
      g_string_append_printf (
          text, ",\"args\":{\"\":%s}",
          g_ascii_dtostr (number, sizeof number, tl_column_unpack_real (event->value)));
    }
  else
    {
      g_string_append_printf (
          text, "\"name\":\"message\",\"cat\":\"message\",\"id\":%" G_GINT64_FORMAT ",",
          NUMBER (event->value));
      if (event->kind == TL_EVENT_RECEIVE)
        g_string_append (text, "\"bp\":\"e\"");
      else
        g_string_append_printf (
            text, "\"args\":{\"bytes\":%" G_GINT64_FORMAT ",\"tag\":%" G_GINT64_FORMAT "}",
            tl_column_get (messages, (guint64) event->value, TL_MESSAGE_SIZE),
            tl_column_get (messages, (guint64) event->value, TL_MESSAGE_TAG));
    }

  put_time (text, "ts", event->time_ns);
  g_string_append_c (text, '}');
}

void
tl_write_chrome_json (TlExporter *exporter)
{
  g_autoptr (TlThreads) threads = tl_threads_new (exporter);
  guint64 n_backward = 0;

  g_string_append (exporter->text, "{\"traceEvents\":[\n");
  for (guint i = 0; threads != NULL && i < threads->threads->len; i++)
    {
      const TlExportThread *thread = tl_threads_get (threads, i);
      g_autoptr (TlEvents) events = tl_events_new (threads, i);
      TlEvent event;

      if (i == 0 || thread->process != thread[-1].process)
        put_name (exporter->text, threads, i, "process", threads->processes->pdata[thread->process],
                  thread->process);
      put_name (exporter->text, threads, i, "thread", thread->name, i);

      while (tl_events_next (events, &event) && tl_exporter_step (exporter))
        if ((event.kind == TL_EVENT_SEND || event.kind == TL_EVENT_RECEIVE)
            && is_backward (tl_trace_get_messages (exporter->trace), event.value))
          n_backward += event.kind == TL_EVENT_SEND;
        else if (event.kind != TL_EVENT_LEAVE)
          put_event (exporter, threads, i, &event);
    }

  g_string_append (exporter->text, "\n],\"displayTimeUnit\":\"ns\"}\n");
  tl_exporter_lose (exporter, n_backward,
                    _ ("Messages left out, since they arrive before they leave; aligning the "
                       "clocks may keep them"));
}
