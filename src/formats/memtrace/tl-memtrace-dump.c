#include "tl-memtrace.h"

#include "tl-memtrace-decoder.h"

typedef struct
{
  TlLoad *load;
  const TlSymbols *symbols;
  GString *line;
  gint64 start_ns;
} Dump;

static void
append_frames (Dump *self, const TlMemtraceLocations *locations, const TlMemtraceLocation *location)
{
  for (guint i = 0; i < location->n_frames; i++)
    {
      const TlMemtraceFrame *entry = tl_memtrace_locations_get_frame (locations, location, i);
      const TlFrame *frame = &tl_symbols_get_frames (self->symbols)[entry->frame];
      const TlFunction *function = &tl_symbols_get_functions (self->symbols)[frame->function];

      g_string_append_printf (self->line, " %s@%s:%u:%u-%u", function->name, function->file,
                              frame->line, entry->first_column, entry->last_column);
    }
}

static void
append_location (Dump *self, const TlMemtraceEvent *event)
{
  const TlMemtraceLocation *location =
      tl_memtrace_locations_get (event->locations, event->location);

  g_string_append_printf (self->line, "location code=%" G_GUINT64_FORMAT ":", location->code);
  append_frames (self, event->locations, location);
}

/* As in the file, a stack is the number of entries shared with the one before, and then the rest.
 */
static void
append_allocation (Dump *self, const TlMemtraceEvent *event)
{
  static const char *const sources[] = { "minor", "major", "external" };
  const TlMemtraceStack *stack = event->stack;

  g_string_append_printf (self->line,
                          "alloc id=%" G_GUINT64_FORMAT " words=%" G_GINT64_FORMAT
                          " samples=%" G_GINT64_FORMAT " source=%s shared=%zu:",
                          event->id, event->n_words, event->n_samples, sources[event->source],
                          stack->n_shared);

  for (gsize i = stack->n_shared; i < stack->entries.length; i++)
    {
      const TlMemtraceLocation *location =
          tl_memtrace_locations_get (event->locations, tl_vector_at (&stack->entries, guint32, i));

      if (location->n_frames == 0)
        g_string_append_printf (self->line, " $%" G_GUINT64_FORMAT, location->code);
      append_frames (self, event->locations, location);
    }
}

static void
append_info (Dump *self, const TlMemtraceInfo *info)
{
  char rate[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (self->line,
                          "info rate=%s word_bits=%u pid=%" G_GUINT64_FORMAT
                          " executable=\"%s\" host=\"%s\" parameters=\"%s\" context=\"%s\"",
                          g_ascii_formatd (rate, sizeof rate, "%g", info->rate), info->word_bits,
                          info->pid, info->executable, info->host, info->parameters, info->context);
}

static void
append_packet (Dump *self, const TlMemtraceEvent *event)
{
  const TlMemtracePacket *packet = event->packet;

  g_string_append_printf (self->line,
                          "packet offset=%" G_GUINT64_FORMAT " bytes=%" G_GUINT64_FORMAT
                          " version=%u domain=%u begin_us=%" G_GUINT64_FORMAT
                          " end_us=%" G_GUINT64_FORMAT " first_id=%" G_GUINT64_FORMAT
                          " end_id=%" G_GUINT64_FORMAT,
                          event->offset_bytes, packet->size_bytes, packet->version, packet->domain,
                          packet->begin_us, packet->end_us, packet->first_id, packet->end_id);
}

static const char *
dump_event (const TlMemtraceEvent *event, gpointer user_data)
{
  Dump *self = user_data;

  if (event->offset_bytes == 0)
    self->start_ns = event->time_ns;
  g_string_printf (self->line, "%010" G_GINT64_FORMAT " ",
                   (event->time_ns - self->start_ns) / 1000);

  switch (event->kind)
    {
    case TL_MEMTRACE_PACKET:
      append_packet (self, event);
      break;
    case TL_MEMTRACE_INFO:
      append_info (self, event->info);
      break;
    case TL_MEMTRACE_LOCATION:
      append_location (self, event);
      break;
    case TL_MEMTRACE_ALLOCATION:
      append_allocation (self, event);
      break;
    case TL_MEMTRACE_PROMOTION:
    case TL_MEMTRACE_COLLECTION:
      g_string_append_printf (self->line, "%s id=%" G_GUINT64_FORMAT,
                              event->kind == TL_MEMTRACE_PROMOTION ? "promote" : "collect",
                              event->id);
      break;
    }

  tl_load_print (self->load, "%s", self->line->str);
  return NULL;
}

gboolean
tl_memtrace_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, input->path, error);
  g_autoptr (GString) line = g_string_new (NULL);
  Dump self = { load, tl_builder_get_symbols (builder), line, 0 };
  g_autoptr (TlMemtraceDecoder) decoder = tl_memtrace_decoder_new (builder, dump_event, &self);

  return source != NULL && tl_memtrace_decoder_read (decoder, source, builder, error);
}
