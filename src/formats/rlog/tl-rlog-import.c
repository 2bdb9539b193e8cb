/* Nests each rank's events by their times, since the writer's level counter drifts. */

#include "tl-rlog.h"

#include "tl-lane-packer.h"
#include "tl-mpi.h"
#include "tl-sort.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const TlRlogEvent *event;
  guint32 context;
  guint32 lane;
  guint32 call; /* the depth of the outermost communication call down to here, or TL_NONE */
  guint32 frame;
} Open;

typedef struct
{
  TlRlog *log;
  TlIdMap frames; /* by state id */
  TlVector stack;
  GArray *arrows; /* the first end that is seen of each merged arrow */
  TlOddity unnamed;
} Importer;

static const TlFunction *
get_function (const Importer *self, guint32 frame)
{
  const TlSymbols *symbols = tl_builder_get_symbols (self->log->builder);

  return &tl_symbols_get_functions (symbols)[tl_symbols_get_frames (symbols)[frame].function];
}

static guint32
add_frame (Importer *self, gint32 id)
{
  TlSymbols *symbols = tl_builder_get_symbols (self->log->builder);
  const TlRlogState *state = tl_rlog_get_state (self->log, id);
  g_autofree char *made_up = g_strdup_printf ("State %d", id);
  TlFunction function = { .name = state != NULL ? state->name : made_up,
                          .color = state != NULL ? state->color : 0 };
  guint32 frame;

  if (state == NULL)
    tl_oddity_note (&self->unnamed, TL_NO_OFFSET);

  function.role =
      g_str_equal (function.name, "RLOG_DISK") ? TL_ROLE_RUNTIME : tl_mpi_get_role (function.name);
  frame = tl_symbols_add_frame (
      symbols, &(TlFrame){ .function = tl_symbols_add_function (symbols, &function) });
  if (!tl_id_map_insert (&self->frames, (guint32) id, frame))
    tl_builder_fail (self->log->builder);
  return frame;
}

static int
compare_equal_starts (gint64 a, gint64 b, gpointer events)
{
  const TlRlogEvent *left = (TlRlogEvent *) events + a, *right = (TlRlogEvent *) events + b;

  return left->end_ns != right->end_ns ? TL_COMPARE (right->end_ns, left->end_ns)
                                       : TL_COMPARE (left->level, right->level);
}

static int
compare_equal_ends (gint64 a, gint64 b, gpointer ends)
{
  return ((TlEndpoint *) ends)[a].is_send - ((TlEndpoint *) ends)[b].is_send;
}

/* A span of no length on another's edge is inside it only if its level says so. */
static gboolean
is_beside (const TlRlogEvent *event, const TlRlogEvent *other)
{
  return event->begin_ns == event->end_ns && event->level <= other->level
         && (event->begin_ns == other->begin_ns || event->begin_ns == other->end_ns);
}

static void
add_event (Importer *self, TlLanePacker *packer, const TlRlogEvent *event)
{
  const Open *stack = self->stack.data, *parent;
  Open open = { .event = event, .frame = tl_id_map_lookup (&self->frames, (guint32) event->state) };
  gsize depth;

  while (self->stack.length > 0 && stack[self->stack.length - 1].event->end_ns < event->end_ns)
    self->stack.length--;
  for (depth = self->stack.length; depth > 0 && is_beside (event, stack[depth - 1].event);)
    if (stack[--depth].event->end_ns == event->end_ns)
      self->stack.length = depth;

  if (G_UNLIKELY (open.frame == TL_NONE))
    open.frame = add_frame (self, event->state);

  parent = depth > 0 ? &stack[depth - 1] : NULL;
  open.context = tl_builder_add_context (self->log->builder,
                                         parent != NULL ? parent->context : TL_ROOT, open.frame);
  open.lane = tl_lane_packer_add (packer, event->begin_ns, event->end_ns, open.context,
                                  parent != NULL ? parent->lane + 1 : 0);
  open.call = parent != NULL ? parent->call : TL_NONE;
  if (open.call == TL_NONE && tl_role_is_communication (get_function (self, open.frame)->role))
    open.call = (guint32) depth;

  if (depth < self->stack.length)
    return;

  if (tl_vector_push (&self->stack, Open) != NULL)
    tl_vector_at (&self->stack, Open, depth) = open;
  else
    tl_builder_fail (self->log->builder);
}

static void
pair_up (Importer *self, TlEndpoint *end)
{
  guint32 number = end->communicator;
  TlEndpoint *other;

  if (number >= self->arrows->len)
    g_array_set_size (self->arrows, number + 1);

  other = &g_array_index (self->arrows, TlEndpoint, number);
  if (other->communicator == 0)
    {
      *other = *end;
      return;
    }

  other->communicator = end->communicator = 0;
  tl_builder_add_message (self->log->builder, end->is_send ? end : other,
                          end->is_send ? other : end);
}

static gboolean
posts_receives (const char *name)
{
  return g_str_equal (name, "MPI_Irecv") || g_str_has_prefix (name, "MPI_Start");
}

/* Whether the first of the events still to come start at `time_ns`, and one posts receives. */
static gboolean
starts_post (const Importer *self,
             const TlRlogEvent *events,
             const TlSortEntry *order,
             gsize n_events,
             gint64 time_ns)
{
  for (gsize i = 0; i < n_events && order[i].key == time_ns; i++)
    {
      const TlRlogState *state = tl_rlog_get_state (self->log, events[order[i].value].state);

      if (state != NULL && posts_receives (state->name))
        return TRUE;
    }

  return FALSE;
}

/* The stack still has the last spans to start before it, and so the call that it belongs to. */
static void
add_end (Importer *self, TlEndpoint *end, gboolean is_beside_post, TlSeriesWriter *sent)
{
  const Open *stack = self->stack.data;
  const Open *call = self->stack.length > 0
                         ? &stack[MIN (stack[self->stack.length - 1].call, self->stack.length - 1)]
                         : NULL;

  if (call != NULL)
    end->lane = call->lane;
  if (call != NULL && call->event->end_ns >= end->time_ns
      && get_function (self, call->frame)->role == TL_ROLE_RECEIVE)
    is_beside_post = FALSE;
  if (!end->is_send
      && (is_beside_post
          || (call != NULL && posts_receives (get_function (self, call->frame)->name))))
    end->flags = TL_MESSAGE_POSTED;

  if (end->is_send)
    tl_series_writer_append (sent, end->time_ns, end->size, call != NULL ? call->context : TL_ROOT);

  if (end->communicator != 0)
    pair_up (self, end);
  else
    tl_builder_add_endpoint (self->log->builder, end);
}

static gboolean
import_rank (Importer *self, TlRlogRank *rank)
{
  const TlRlogEvent *events = rank->events.data;
  TlEndpoint *ends = rank->ends.data;
  gsize n_events = rank->events.length, n_ends = rank->ends.length;
  g_autoptr (TlLanePacker) packer =
      tl_lane_packer_new (self->log->builder, rank->track, TL_SERIES_LANE);
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, n_events + n_ends + 1);
  TlMetric metric = { "elements sent", _ ("Elements Sent"), TL_UNIT_NONE, TL_METRIC_CHARGED,
                      TL_METRIC_AUXILIARY };
  TlSeriesWriter *sent =
      n_ends > 0 ? tl_builder_add_charges (self->log->builder, rank->track, &metric) : NULL;
  gboolean is_beside_post = FALSE;

  if (order == NULL)
    return FALSE;

  for (gsize i = 0; i < n_events; i++)
    order[i] = (TlSortEntry){ events[i].begin_ns, (gint64) i };
  for (gsize i = 0; i < n_ends; i++)
    order[n_events + i] = (TlSortEntry){ ends[i].time_ns, (gint64) i };
  if (!tl_sort (order, n_events, compare_equal_starts, (gpointer) events)
      || !tl_sort (order + n_events, n_ends, compare_equal_ends, ends))
    return FALSE;

  /* At equal times a receive belongs to the call that ends, and a send to the one that starts. */
  self->stack.length = 0;
  for (gsize i = 0, j = n_events; i < n_events || j < n_events + n_ends;)
    if (j == n_events + n_ends
        || (i < n_events && order[i].key < order[j].key + ends[order[j].value].is_send))
      add_event (self, packer, &events[order[i++].value]);
    else
      {
        if (!ends[order[j].value].is_send && (j == n_events || order[j].key != order[j - 1].key))
          is_beside_post = starts_post (self, events, order + i, n_events - i, order[j].key);
        add_end (self, &ends[order[j++].value], is_beside_post, sent);
      }

  tl_vector_clear (&rank->events);
  tl_vector_clear (&rank->ends);
  return TRUE;
}

gboolean
tl_rlog_import (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlRlog) log = tl_rlog_parse (input, load, builder, error);
  g_autoptr (GArray) arrows = g_array_new (FALSE, TRUE, sizeof (TlEndpoint));
  Importer self = { .log = log, .arrows = arrows };
  gboolean succeeded = log != NULL;

  for (guint i = 0; succeeded && i < log->ranks->len; i++)
    succeeded =
        !g_cancellable_set_error_if_cancelled (load->cancellable, error)
        && (import_rank (&self, g_ptr_array_index (log->ranks, i)) || tl_error_no_memory (error));

  tl_oddity_report (&self.unnamed, builder, NULL,
                    _ ("Events are of a state that is not defined, and are named by its number"));
  tl_builder_set_message_unit (builder, TL_UNIT_ELEMENTS);
  tl_builder_set_advice (builder, TL_TOPIC_ALLOCATIONS,
                         _ ("RLOG does not record memory. TAU can, with “tau_exec -memory”."));
  tl_id_map_clear (&self.frames);
  tl_vector_clear (&self.stack);
  return succeeded;
}
