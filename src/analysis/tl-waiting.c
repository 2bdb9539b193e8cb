#include "tl-waiting.h"

#include "tl-costs.h"

typedef struct
{
  TlTrace *trace;
  double waiting_ns;
} Sum;

/* Self time, so that what a call runs inside itself is neither counted twice nor as waiting. */
static void
add_spans (guint32 context, double count, double duration_ns, gpointer user_data)
{
  Sum *sum = user_data;
  guint32 parent = tl_trace_get_contexts (sum->trace)[context].parent;

  if (tl_role_is_communication (tl_trace_get_context_function (sum->trace, context)->role))
    sum->waiting_ns += duration_ns;
  if (tl_role_is_communication (tl_trace_get_context_function (sum->trace, parent)->role))
    sum->waiting_ns -= duration_ns;
}

TlWaiting *
tl_waiting_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable)
{
  guint32 n_tracks = tl_trace_get_n_tracks (trace);
  TlWaiting *self = g_malloc0 (sizeof (TlWaiting) + n_tracks * sizeof (double));
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (trace, TL_SERIES_LANE, TL_NONE, &n_lanes);

  for (gsize i = 0; i < n_lanes && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Sum sum = { trace, 0 };

      tl_costs_visit_lane (&lanes[i], filter, add_spans, &sum);
      self->track_ns[lanes[i].track] += sum.waiting_ns;
    }

  for (guint32 track = n_tracks; track-- > 0;)
    {
      guint32 parent = tl_trace_get_track (trace, track)->parent;
      double *longest_ns = parent != TL_NONE ? &self->track_ns[parent] : &self->longest_ns;

      *longest_ns = MAX (*longest_ns, self->track_ns[track]);
    }

  return self;
}
