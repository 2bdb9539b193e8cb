/* Nests each rank's events by their times, since the writer's level counter drifts. */

#include "tl-rlog.h"

#include "tl-lane-packer.h"
#include "tl-mpi.h"
#include "tl-rlog-merge.h"
#include "tl-sort.h"

#include <glib/gi18n-lib.h>

#define RECENT_BITS 10

/* What follows from a context alone. */
typedef struct
{
  guint32 context;
  TlRole role;
  gboolean communicates;
  gboolean posts_receives;
} Step;

/* A step that was taken lately. All zeros is none. */
typedef struct
{
  guint64 key; /* the parent context and the state id */
  guint32 context;
  guint32 step : 31;
  guint32 communicates : 1;
} Recent;

typedef struct
{
  const TlRlogEvent *event;
  gint64 end_ns; /* the event's */
  guint32 step;
  guint32 context;
  guint32 lane;
  guint32 call; /* the depth of the outermost communication call down to here, or TL_NONE */
} Open;

typedef struct
{
  TlRlog *log;
  TlIdMap frames; /* by state id */
  TlVector steps;
  TlIdMap step_indices; /* by parent context and state id */
  Recent recent[1 << RECENT_BITS];
  TlVector stack;
  TlVector halves;
  TlOddity unnamed;

  /* Of the rank in hand. */
  const TlRlogRank *rank;
  TlLanePacker *packer;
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

static gboolean
posts_receives (const char *name)
{
  return g_str_equal (name, "MPI_Irecv") || g_str_has_prefix (name, "MPI_Start");
}

/* Returns its index, or TL_NONE if memory ran out. */
static guint32
add_step (Importer *self, guint32 parent, gint32 state)
{
  guint32 known = tl_id_map_lookup (&self->frames, (guint32) state);
  guint32 frame = known != TL_NONE ? known : add_frame (self, state);
  guint32 index = (guint32) self->steps.length;
  const TlFunction *function = get_function (self, frame);
  Step *step = tl_vector_push (&self->steps, Step);

  if (step == NULL
      || !tl_id_map_insert (&self->step_indices, tl_id_pair (parent, (guint32) state), index))
    return TL_NONE;

  *step = (Step){ tl_builder_add_context (self->log->builder, parent, frame), function->role,
                  tl_role_is_communication (function->role), posts_receives (function->name) };
  return index;
}

__attribute__ ((noinline)) static gboolean
recall_step (Importer *self, guint32 parent, gint32 state, Recent *recent)
{
  guint64 key = tl_id_pair (parent, (guint32) state);
  guint32 known = tl_id_map_lookup (&self->step_indices, key);
  guint32 index = known != TL_NONE ? known : add_step (self, parent, state);
  const Step *step;

  if (index > G_MAXINT32)
    return FALSE;

  step = &tl_vector_at (&self->steps, Step, index);
  *recent = (Recent){ key, step->context, index, step->communicates != FALSE };
  return TRUE;
}

/* NULL if memory ran out. */
static inline const Recent *
find_step (Importer *self, guint32 parent, gint32 state)
{
  Recent *recent =
      &self->recent[(parent + (guint32) state * 0x9E3779B1 / (1U << (32 - RECENT_BITS)))
                    % (1U << RECENT_BITS)];

  return G_LIKELY (recent->key == tl_id_pair (parent, (guint32) state)
                   && recent->context != TL_ROOT)
                 || recall_step (self, parent, state, recent)
             ? recent
             : NULL;
}

static int
compare_equal_ends (gint64 a, gint64 b, gpointer ends)
{
  return ((TlRlogEnd *) ends)[a].is_send - ((TlRlogEnd *) ends)[b].is_send;
}

/* A span of no length on another's edge is inside it only if its level says so. */
static gboolean
is_beside (const TlRlogEvent *event, const TlRlogEvent *other)
{
  return event->begin_ns == event->end_ns && event->level <= other->level
         && (event->begin_ns == other->begin_ns || event->begin_ns == other->end_ns);
}

static inline gboolean
add_event (Importer *self, const TlRlogEvent *event)
{
  const Open *stack = self->stack.data;
  Open open = { .context = TL_ROOT, .call = TL_NONE };
  gsize n_open = self->stack.length, depth;
  const Recent *step;

  while (n_open > 0 && stack[n_open - 1].end_ns < event->end_ns)
    n_open--;
  for (depth = n_open; depth > 0 && is_beside (event, stack[depth - 1].event);)
    if (stack[--depth].event->end_ns == event->end_ns)
      n_open = depth;

  if (depth > 0)
    {
      open.context = stack[depth - 1].context;
      open.lane = stack[depth - 1].lane + 1;
      open.call = stack[depth - 1].call;
    }

  open.event = event;
  open.end_ns = event->end_ns;
  step = find_step (self, open.context, event->state);
  if (G_UNLIKELY (step == NULL))
    return FALSE;

  open.step = step->step;
  open.context = step->context;
  if (open.call == TL_NONE && step->communicates)
    open.call = (guint32) depth;
  open.lane =
      tl_lane_packer_add (self->packer, event->begin_ns, event->end_ns, open.context, open.lane);

  self->stack.length = n_open;
  if (depth < n_open)
    return TRUE;
  if (tl_vector_push (&self->stack, Open) == NULL)
    return FALSE;

  tl_vector_at (&self->stack, Open, depth) = open;
  return TRUE;
}

/* Whether one of the events still to come starts at `time_ns` and posts receives. */
static gboolean
starts_post (const Importer *self, const TlRlogMerge *merge, gint64 time_ns)
{
  for (guint i = merge->first; i < TL_RLOG_MOST_RUNS && merge->runs[i].next->begin_ns == time_ns;
       i++)
    for (const TlRlogEvent *event = merge->runs[i].next;
         event < merge->runs[i].end && event->begin_ns == time_ns; event++)
      {
        const TlRlogState *state = tl_rlog_get_state (self->log, event->state);

        if (state != NULL && posts_receives (state->name))
          return TRUE;
      }

  return FALSE;
}

/* The stack still has the last spans to start before it, and so the call that it belongs to. */
static void
add_end (Importer *self, const TlRlogEnd *end, gboolean is_beside_post, TlSeriesWriter *sent)
{
  const Open *stack = self->stack.data;
  TlRlogAnchor anchor = { .track = self->rank->track };
  gboolean is_posted = is_beside_post;
  guint32 context = TL_ROOT;

  if (self->stack.length > 0)
    {
      const Open *call = &stack[MIN (stack[self->stack.length - 1].call, self->stack.length - 1)];
      const Step *step = &tl_vector_at (&self->steps, Step, call->step);

      anchor.lane = call->lane;
      context = call->context;
      if (call->event->end_ns >= end->time_ns && step->role == TL_ROLE_RECEIVE)
        is_posted = FALSE;
      is_posted |= step->posts_receives;
    }

  if (end->is_send)
    tl_series_writer_append (sent, end->time_ns, end->length, context);
  else if (is_posted)
    anchor.flags = TL_MESSAGE_POSTED;
  tl_rlog_add_end (self->log->builder, &self->halves, self->rank, end, anchor);
}

static TlSortEntry *
order_ends (const TlRlogRank *rank)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, rank->ends.length + 1);

  if (order == NULL)
    return NULL;

  for (gsize i = 0; i < rank->ends.length; i++)
    order[i] = (TlSortEntry){ tl_vector_at (&rank->ends, TlRlogEnd, i).time_ns, (gint64) i };
  return tl_sort (order, rank->ends.length, compare_equal_ends, rank->ends.data)
             ? g_steal_pointer (&order)
             : NULL;
}

/* At equal times a receive belongs to the call that ends, and a send to the one that starts. */
static gboolean
sweep (Importer *self, TlRlogMerge *merge, const TlSortEntry *end_order)
{
  const TlRlogEnd *ends = self->rank->ends.data;
  gsize n_ends = self->rank->ends.length;
  TlMetric metric = { .name = "elements sent",
                      .title = _ ("Elements Sent"),
                      .source = TL_METRIC_CHARGED,
                      .flags = TL_METRIC_AUXILIARY };
  TlSeriesWriter *sent =
      n_ends > 0 ? tl_builder_add_charges (self->log->builder, self->rank->track, &metric) : NULL;
  gboolean is_beside_post = FALSE;

  self->stack.length = 0;
  for (gsize j = 0;; j++)
    {
      const TlRlogEnd *end = j < n_ends ? &ends[end_order[j].value] : NULL;
      gint64 limit_ns = j < n_ends ? end->time_ns + end->is_send : G_MAXINT64;

      for (const TlRlogEvent *event; (event = tl_rlog_merge_take (merge, limit_ns)) != NULL;)
        if (!add_event (self, event))
          return FALSE;
      if (j == n_ends)
        return TRUE;

      if (!end->is_send && (j == 0 || end->time_ns != end_order[j - 1].key))
        is_beside_post = starts_post (self, merge, end->time_ns);
      add_end (self, end, is_beside_post, sent);
    }
}

static gboolean
import_rank (Importer *self, TlRlogRank *rank)
{
  TlBuilder *builder = self->log->builder;
  g_autoptr (TlLanePacker) packer = tl_lane_packer_new (builder, rank->track, TL_SERIES_LANE);
  g_autofree TlSortEntry *end_order = order_ends (rank);
  TlRlogMerge merge;
  gboolean succeeded;

  self->rank = rank;
  self->packer = packer;
  succeeded =
      end_order != NULL && tl_rlog_merge_init (&merge, rank) && sweep (self, &merge, end_order);

  tl_rlog_rank_clear (rank);
  return succeeded;
}

gboolean
tl_rlog_import (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlRlog) log = tl_rlog_parse (input, load, builder, error);
  Importer self = { .log = log };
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
  tl_id_map_clear (&self.step_indices);
  tl_vector_clear (&self.steps);
  tl_vector_clear (&self.stack);
  tl_vector_clear (&self.halves);
  return succeeded;
}
