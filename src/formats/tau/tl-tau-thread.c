#include "tl-tau-thread.h"

#include "tl-mpi.h"
#include "tl-tau-names.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define ENTRY 1
#define EXIT (-1)
#define RECORDS_PER_TRIGGER 3
#define LATEST_US (TL_TIME_MAX / 1000)

/* One thread's state for a user event or a metric. */
typedef struct
{
  guint64 n_records;
  TlSeriesWriter *counter;
  TlSeriesWriter *charges;
  gint64 last_value;
} Event;

/* The record in hand. */
typedef struct
{
  const TlTauRecord *record;
  const TlTauDefinition *definition;
  guint32 index; /* of the definition */
  gint64 time_ns;
  guint64 offset_bytes;
} Step;

static inline void
note (TlTauThread *self, TlTauOddity oddity, guint64 offset_bytes)
{
  tl_oddity_note (&self->file->oddities[oddity], offset_bytes);
}

static void
note_nesting (TlTauThread *self, TlNesting nesting, guint64 offset_bytes)
{
  if (nesting & TL_NESTING_TIME_REVERSED)
    note (self, TL_TAU_ODD_TIME_REVERSED, offset_bytes);
  if (nesting & TL_NESTING_NOT_OPEN)
    note (self, TL_TAU_ODD_NOT_OPEN, offset_bytes);
  if (nesting & TL_NESTING_NOT_INNERMOST)
    note (self, TL_TAU_ODD_NOT_INNERMOST, offset_bytes);
  if (nesting & TL_NESTING_TOO_DEEP)
    self->file->is_too_deep = TRUE;
}

static void
add_call (TlTauThread *self, const Step *step)
{
  TlTauFile *file = self->file;
  guint32 *frame = &file->frames[step->index];
  gint64 parameter = step->record->parameter;

  if (*frame == TL_ROOT)
    *frame = tl_tau_add_frame (file->builder, step->definition->name, step->definition->group);

  /* A flush gets no metric records, and can come between a call and its own. */
  if (!step->definition->is_flush)
    {
      self->context_before = tl_span_stack_get_context (self->stack);
      if ((guint32) step->record->event < TL_TAU_SMALL_IDS)
        file->call_frames[step->record->event] = *frame;
    }

  if (parameter == ENTRY)
    note_nesting (self, tl_span_stack_enter (self->stack, step->time_ns, *frame),
                  step->offset_bytes);
  else if (parameter == EXIT)
    note_nesting (self, tl_span_stack_leave (self->stack, step->time_ns, *frame),
                  step->offset_bytes);
  else
    note (self, TL_TAU_ODD_PARAMETER, step->offset_bytes);
}

static void
add_message (TlTauThread *self, const Step *step)
{
  TlTauMessage message = tl_tau_record_get_message (step->record);
  gboolean is_send = step->definition->kind == TL_TAU_SEND;

  if (tl_input_wants_node (self->file->input, message.peer))
    tl_builder_add_endpoint (self->file->builder,
                             &(TlEndpoint){
                                 .time_ns = step->time_ns,
                                 .size = message.size_bytes,
                                 .track = self->track,
                                 .lane = tl_span_stack_get_lane (self->stack),
                                 .sender = is_send ? self->node : message.peer,
                                 .receiver = is_send ? message.peer : self->node,
                                 .tag = message.tag,
                                 .communicator = message.communicator,
                                 .is_send = is_send,
                             });

  if (!is_send)
    return;

  if (self->bytes_sent == NULL)
    {
      TlMetric metric = { .name = "bytes sent",
                          .title = _ ("Bytes Sent"),
                          .unit = TL_UNIT_BYTES,
                          .source = TL_METRIC_CHARGED,
                          .flags = TL_METRIC_AUXILIARY };

      self->bytes_sent = tl_builder_add_charges (self->file->builder, self->track, &metric);
    }
  tl_series_writer_append (self->bytes_sent, step->time_ns, message.size_bytes,
                           tl_span_stack_get_context (self->stack));
}

static Event *
get_event (TlTauThread *self, guint32 definition)
{
  guint32 index = tl_id_map_lookup (&self->event_indices, definition);

  if (index == TL_NONE)
    {
      index = self->events->len;
      g_array_set_size (self->events, index + 1);
      if (!tl_id_map_insert (&self->event_indices, definition, index))
        tl_builder_fail (self->file->builder);
    }

  return &g_array_index (self->events, Event, index);
}

static void
add_reading (TlTauThread *self, Event *event, const Step *step)
{
  if (event->counter == NULL)
    event->counter =
        tl_builder_add_counter (self->file->builder, self->track, step->definition->name);

  tl_series_writer_append (event->counter, step->time_ns, step->record->parameter, TL_ROOT);
}

static void
add_property (TlTauThread *self, const char *key, const char *value)
{
  tl_builder_add_property (self->file->builder, tl_mpi_add_rank (self->file->builder, self->node),
                           key, value);
}

static void
add_metadata (TlTauThread *self, const char *name)
{
  const char *bar = strstr (name, " | ");
  gsize key_length = bar != NULL ? (gsize) (bar - name) : strlen (name) - MIN (strlen (name), 2);
  g_autofree char *key = g_strndup (name, key_length);

  /* With an empty value, the name ends at the bar. */
  add_property (self, key, bar != NULL ? bar + 3 : "");
}

static void
add_user_event (TlTauThread *self, const Step *step)
{
  Event *event = get_event (self, step->index);
  gint64 value = step->record->parameter;

  if (event->n_records++ % RECORDS_PER_TRIGGER != 1)
    return;

  if (step->definition->kind == TL_TAU_METADATA)
    {
      if (event->n_records < RECORDS_PER_TRIGGER)
        add_metadata (self, step->definition->name);
      return;
    }

  add_reading (self, event, step);
  if (step->definition->kind == TL_TAU_ALLOCATION && value >= 0)
    tl_heap_writer_add_untracked (self->file->heap,
                                  &(TlAllocation){ step->time_ns, value, value, self->track,
                                                   tl_span_stack_get_context (self->stack), NULL });
}

/* What a running total gained since its last record was spent in the function that was innermost.
 */
static void
add_metric (TlTauThread *self, const Step *step)
{
  Event *event = get_event (self, step->index);
  gint64 gain = 0;

  if (event->n_records++ == 0)
    {
      const char *name = step->definition->name;

      event->charges = tl_builder_add_charges (self->file->builder, self->track,
                                               &(TlMetric){ .name = name,
                                                            .unit = tl_tau_get_metric_unit (name),
                                                            .source = TL_METRIC_ACCRUED });
    }
  else if (self->context_before != TL_ROOT)
    {
      gain = (gint64) ((guint64) step->record->parameter - (guint64) event->last_value);
    }

  add_reading (self, event, step);
  tl_series_writer_append (event->charges, step->time_ns, gain, self->context_before);
  event->last_value = step->record->parameter;
}

static void
add_clock_offset (TlTauThread *self, const Step *step)
{
  g_autofree char *value = g_strdup_printf ("%" G_GINT64_FORMAT " µs", step->record->parameter);

  if (get_event (self, step->index)->n_records++ == 0)
    add_property (self, step->definition->name, value);
}

static void
add_step (TlTauThread *self, const Step *step)
{
  switch (step->definition->kind)
    {
    case TL_TAU_SEND:
    case TL_TAU_RECEIVE:
      add_message (self, step);
      break;
    case TL_TAU_USER_EVENT:
    case TL_TAU_ALLOCATION:
    case TL_TAU_METADATA:
      add_user_event (self, step);
      break;
    case TL_TAU_METRIC:
      add_metric (self, step);
      break;
    case TL_TAU_CLOCK_OFFSET:
      add_clock_offset (self, step);
      break;
    case TL_TAU_THREAD_END:
      self->has_ended = TRUE;
      break;
    case TL_TAU_UNKNOWN_KIND:
      note (self, TL_TAU_ODD_UNKNOWN_KIND, step->offset_bytes);
      break;
    case TL_TAU_FUNCTION:
      add_call (self, step);
      break;
    case TL_TAU_MARKER:
      break;
    }
}

/* Any record. It is kept out of line, so that the loop over calls has the registers to itself. */
G_GNUC_NO_INLINE static void
add_record (TlTauThread *self, const TlTauRecord *record, guint64 offset_bytes)
{
  Step step = { .record = record,
                .index = tl_tau_edf_find (self->file->edf, record->event),
                .offset_bytes = offset_bytes };

  if (step.index == TL_NONE || record->time_us > LATEST_US)
    {
      note (self, step.index == TL_NONE ? TL_TAU_ODD_UNDEFINED : TL_TAU_ODD_IMPOSSIBLE_TIME,
            offset_bytes);
      return;
    }

  step.definition = tl_tau_edf_get (self->file->edf, step.index);
  step.time_ns = (gint64) record->time_us * 1000;
  self->first_ns = MIN (self->first_ns, step.time_ns);
  self->last_ns = MAX (self->last_ns, step.time_ns);
  add_step (self, &step);
}

/* A sound entry of a known function, whose context the stack did not remember. */
G_GNUC_NO_INLINE static void
add_entry (TlTauThread *self, const TlTauRecord *record, guint64 offset_bytes)
{
  self->context_before = tl_span_stack_get_context (self->stack);
  note_nesting (self,
                tl_span_stack_enter (self->stack, (gint64) record->time_us * 1000,
                                     self->file->call_frames[record->event]),
                offset_bytes);
}

TlTauThread *
tl_tau_thread_new (TlTauFile *file, guint16 node, guint16 number)
{
  TlTauThread *self = g_new0 (TlTauThread, 1);

  self->file = file;
  self->node = node;
  self->number = number;
  self->track = tl_tau_add_thread (file->builder, node, 0, number);
  self->first_ns = TL_TIME_MAX;
  self->stack = tl_span_stack_new (file->builder, self->track);
  self->events = g_array_new (FALSE, TRUE, sizeof (Event));
  return self;
}

void
tl_tau_thread_free (TlTauThread *self)
{
  tl_span_stack_free (self->stack);
  tl_id_map_clear (&self->event_indices);
  g_array_unref (self->events);
  g_free (self);
}

guint
tl_tau_thread_add_records (TlTauThread *self, const TlTauRecords *records, guint first)
{
  const TlTauRecord *record = records->batch + first, *end = records->batch + records->batch_length;
  const guint32 *call_frames = self->file->call_frames;
  const guint32 location = tl_tau_record_get_location (record);
  TlSpanStack *stack = self->stack;

  for (; record < end && tl_tau_record_get_location (record) == location; record++)
    {
      guint32 frame =
          (guint32) record->event < TL_TAU_SMALL_IDS ? call_frames[record->event] : TL_ROOT;
      guint32 context = tl_span_stack_get_context (stack);
      gint64 time_ns = (gint64) (record->time_us * 1000);

      /* Nearly all records are sound calls of a function that has been seen before. */
      if (G_LIKELY (frame != TL_ROOT && record->time_us <= LATEST_US
                    && (record->parameter == ENTRY
                            ? tl_span_stack_try_enter (stack, time_ns, frame)
                            : record->parameter == EXIT
                                  && tl_span_stack_try_leave (stack, time_ns, frame))))
        self->context_before = context;
      else
        (frame != TL_ROOT && record->time_us <= LATEST_US && record->parameter == ENTRY
             ? add_entry
             : add_record) (self, record,
                            records->batch_offset_bytes
                                + (guint64) (record - records->batch) * records->record_bytes);
    }

  return (guint) (record - records->batch);
}

guint
tl_tau_thread_finish (TlTauThread *self, TlBuilder *builder)
{
  if (self->first_ns <= self->last_ns)
    {
      tl_builder_cover_time (builder, self->first_ns);
      tl_builder_cover_time (builder, self->last_ns);
    }

  return builder == self->file->builder
             ? tl_span_stack_close (self->stack, self->last_ns)
             : tl_span_stack_close_copy (self->stack, self->last_ns, builder);
}
