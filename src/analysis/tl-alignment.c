/* Each pair of processes gives a constraint: offset[to] >= offset[from] - latency. The least
 * offsets that meet all are the longest paths in that graph, and there are none if it has a
 * positive cycle. */

#include "tl-alignment.h"

#include "tl-error.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  TlTrace *trace;
  TlVector constraints; /* TlLatency between processes */
  TlIdMap indices;
  gboolean failed;
} Graph;

static void
constrain (Graph *self, guint32 from_track, guint32 to_track, gint64 latency_ns)
{
  guint32 from = tl_trace_get_process (self->trace, from_track),
          to = tl_trace_get_process (self->trace, to_track);
  guint32 index = tl_id_map_lookup (&self->indices, tl_id_pair (from, to));
  TlLatency *constraint;

  if (from == to)
    return;

  constraint = index != TL_NONE ? &tl_vector_at (&self->constraints, TlLatency, index)
                                : tl_vector_push (&self->constraints, TlLatency);
  if (constraint != NULL && (index == TL_NONE || latency_ns < constraint->latency_ns))
    *constraint = (TlLatency){ from, to, latency_ns };
  if (index == TL_NONE)
    self->failed |= constraint == NULL
                    || !tl_id_map_insert (&self->indices, tl_id_pair (from, to),
                                          (guint32) self->constraints.length - 1);
}

static void
collect (Graph *self)
{
  const TlColumn *messages = tl_trace_get_messages (self->trace);
  gsize n_latencies;
  const TlLatency *latencies = tl_trace_get_latencies (self->trace, &n_latencies);

  for (guint64 row = 0; row < messages->n_rows; row++)
    if (tl_column_get (messages, row, TL_MESSAGE_FLAGS) == 0)
      constrain (self, (guint32) tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK),
                 (guint32) tl_column_get (messages, row, TL_MESSAGE_RECEIVE_TRACK),
                 tl_column_get (messages, row, TL_MESSAGE_RECEIVE_NS)
                     - tl_column_get (messages, row, TL_MESSAGE_SEND_NS));

  for (gsize i = 0; i < n_latencies; i++)
    constrain (self, latencies[i].from_track, latencies[i].to_track, latencies[i].latency_ns);
}

/* Bellman and Ford's: without a cycle, one pass for each process is enough. */
static gboolean
solve (const Graph *self, gint64 *offsets_ns, GCancellable *cancellable)
{
  gint64 greatest_ns = MIN (TL_TIME_MAX - tl_trace_get_end_ns (self->trace), TL_TIME_MAX / 4);

  for (guint32 pass = 0;
       pass <= tl_trace_get_n_tracks (self->trace) && !g_cancellable_is_cancelled (cancellable);
       pass++)
    {
      gboolean has_changed = FALSE;

      for (gsize i = 0; i < self->constraints.length; i++)
        {
          const TlLatency *constraint = &tl_vector_at (&self->constraints, TlLatency, i);
          gint64 least_ns =
              tl_add_saturating (offsets_ns[constraint->from_track], -constraint->latency_ns);

          if (least_ns > greatest_ns)
            return FALSE;
          has_changed |= least_ns > offsets_ns[constraint->to_track];
          offsets_ns[constraint->to_track] = MAX (offsets_ns[constraint->to_track], least_ns);
        }

      if (!has_changed)
        return TRUE;
    }

  return FALSE;
}

static void
align_in_thread (GTask *task, gpointer trace, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  TlTrace *aligned = tl_align_clocks (trace, cancellable, &error);

  if (aligned != NULL)
    g_task_return_pointer (task, aligned, g_object_unref);
  else
    g_task_return_error (task, error);
}

gboolean
tl_has_clocks_to_align (TlTrace *trace)
{
  const TlColumn *messages = tl_trace_get_messages (trace);
  gsize n_latencies;

  for (gsize chunk = 0; chunk < tl_column_get_n_chunks (messages); chunk++)
    if (messages->chunks[chunk][TL_MESSAGE_FLAGS].min < TL_MESSAGE_BOXED)
      return TRUE;

  tl_trace_get_latencies (trace, &n_latencies);
  return n_latencies > 0;
}

TlTrace *
tl_align_clocks (TlTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autofree gint64 *offsets_ns = g_new0 (gint64, tl_trace_get_n_tracks (trace) + 1);
  Graph graph = { .trace = trace };
  gboolean fits;

  collect (&graph);
  fits = !graph.failed && solve (&graph, offsets_ns, cancellable);
  tl_vector_clear (&graph.constraints);
  tl_id_map_clear (&graph.indices);

  if (graph.failed)
    tl_error_no_memory (error);
  else if (!fits && !g_cancellable_set_error_if_cancelled (cancellable, error))
    g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                         _ ("No offsets fit all messages, so the clocks stay as recorded"));
  if (!fits)
    return NULL;

  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    offsets_ns[track] = offsets_ns[tl_trace_get_process (trace, track)];
  return tl_trace_new_shifted (trace, offsets_ns, error);
}

void
tl_align_clocks_async (TlTrace *trace,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (trace, cancellable, callback, user_data);

  g_task_run_in_thread (task, align_in_thread);
}

TlTrace *
tl_align_clocks_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

char *
tl_describe_alignment (TlTrace *aligned)
{
  gint64 greatest_ns = 0;

  for (guint32 track = 0; track < tl_trace_get_n_tracks (aligned); track++)
    greatest_ns = MAX (greatest_ns, tl_trace_get_track (aligned, track)->offset_ns);

  if (greatest_ns == 0)
    return g_strdup (_ ("The clocks agree with all messages already"));
  return g_strdup_printf (_ ("Clocks were moved by up to %s"),
                          tl_format_duration ((double) greatest_ns).text);
}
