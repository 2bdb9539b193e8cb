/* The graph of events, which tells what each item had to wait for last. An event fires at the
 * latest of its own time and its inputs' times, and its cause is that input's cause, or else its
 * maker. */

#include "tl-legion-log.h"

typedef enum
{
  UNDEFINED,
  DEFINED,
  VISITING,
  SOLVED
} State;

typedef struct
{
  gint64 time_ns;
  guint64 cause; /* 0 if unknown */
  guint32 last_input;
  guint32 next_to_visit;
  guint8 state;
  guint8 needs_only_one;
} Event;

typedef struct
{
  guint32 event;
  guint32 previous;
} Input;

struct _TlLegionEvents
{
  TlBuilder *builder;
  TlVector events;
  TlVector inputs;
  TlVector stack;
  TlIdMap indices;
};

static Event *
get_event (const TlLegionEvents *self, guint32 index)
{
  return &tl_vector_at (&self->events, Event, index);
}

static guint32
find_event (TlLegionEvents *self, guint64 id)
{
  guint32 index = tl_id_map_lookup (&self->indices, id);
  Event *event = index == TL_NONE ? tl_vector_push (&self->events, Event) : NULL;

  if (event != NULL)
    {
      *event = (Event){ .last_input = TL_NONE };
      index = (guint32) self->events.length - 1;
    }

  if (index == TL_NONE || (event != NULL && !tl_id_map_insert (&self->indices, id, index)))
    tl_builder_fail (self->builder);
  return index;
}

/* An input that no record defines, or that lies on a cycle, makes the event unknown. */
static void
solve (const TlLegionEvents *self, Event *event)
{
  const Event *decisive = NULL;

  for (guint32 i = event->last_input; i != TL_NONE;
       i = tl_vector_at (&self->inputs, Input, i).previous)
    {
      const Event *input = get_event (self, tl_vector_at (&self->inputs, Input, i).event);

      if (input->state != SOLVED || input->cause == 0)
        {
          event->cause = 0;
          decisive = NULL;
          break;
        }
      if (decisive == NULL
          || (event->needs_only_one ? input->time_ns < decisive->time_ns
                                    : input->time_ns > decisive->time_ns))
        decisive = input;
    }

  if (decisive != NULL && decisive->time_ns > event->time_ns)
    {
      event->time_ns = decisive->time_ns;
      event->cause = decisive->cause;
    }
  event->state = SOLVED;
}

static void
visit (TlLegionEvents *self, guint32 index)
{
  guint32 *slot =
      get_event (self, index)->state == DEFINED ? tl_vector_push (&self->stack, guint32) : NULL;

  if (slot != NULL)
    {
      *slot = index;
      get_event (self, index)->state = VISITING;
      get_event (self, index)->next_to_visit = get_event (self, index)->last_input;
    }
}

TlLegionEvents *
tl_legion_events_new (TlBuilder *builder)
{
  TlLegionEvents *self = g_new0 (TlLegionEvents, 1);

  self->builder = builder;
  return self;
}

void
tl_legion_events_free (TlLegionEvents *self)
{
  tl_vector_clear (&self->events);
  tl_vector_clear (&self->inputs);
  tl_vector_clear (&self->stack);
  tl_id_map_clear (&self->indices);
  g_free (self);
}

void
tl_legion_events_define (TlLegionEvents *self,
                         guint64 id,
                         guint64 maker,
                         gint64 time_ns,
                         gboolean needs_only_one)
{
  guint32 index = find_event (self, id);
  Event *event = index != TL_NONE ? get_event (self, index) : NULL;

  /* Wide merges and barriers have several records. */
  if (event != NULL && (event->state == UNDEFINED || time_ns > event->time_ns))
    *event =
        (Event){ time_ns, maker, event->last_input, TL_NONE, DEFINED, (guint8) needs_only_one };
}

void
tl_legion_events_add_input (TlLegionEvents *self, guint64 id, guint64 input_id)
{
  guint32 index = find_event (self, id),
          from = input_id != 0 ? find_event (self, input_id) : TL_NONE;
  Input *input;

  if (index == TL_NONE || from == TL_NONE)
    return;

  input = tl_vector_push (&self->inputs, Input);
  if (input == NULL)
    {
      tl_builder_fail (self->builder);
      return;
    }

  *input = (Input){ from, get_event (self, index)->last_input };
  get_event (self, index)->last_input = (guint32) self->inputs.length - 1;
}

guint64
tl_legion_events_find_cause (TlLegionEvents *self, guint64 id, gint64 *time_ns)
{
  guint32 index = tl_id_map_lookup (&self->indices, id);

  if (index == TL_NONE)
    return 0;

  for (visit (self, index); self->stack.length > 0;)
    {
      Event *event = get_event (self, tl_vector_at (&self->stack, guint32, self->stack.length - 1));

      if (event->next_to_visit != TL_NONE)
        {
          const Input *input = &tl_vector_at (&self->inputs, Input, event->next_to_visit);

          event->next_to_visit = input->previous;
          visit (self, input->event);
        }
      else
        {
          solve (self, event);
          self->stack.length--;
        }
    }

  *time_ns = get_event (self, index)->time_ns;
  return get_event (self, index)->state == SOLVED ? get_event (self, index)->cause : 0;
}
