#include "tl-waiting.h"

#include "tl-costs.h"

/* Where a context is, in relation to communication calls. */
enum
{
  OUTSIDE,
  OUTERMOST,
  INSIDE
};

typedef struct
{
  const guint8 *places;
  gboolean is_sampled; /* so time is recorded for the innermost call alone */
  double waiting_ns;
} Sum;

/* Only the outermost communication call counts: what the library runs inside it is part of it. */
static void
add_spans (guint32 context, double count, double duration_ns, gpointer user_data)
{
  Sum *sum = user_data;

  if (sum->places[context] == OUTERMOST || (sum->is_sampled && sum->places[context] == INSIDE))
    sum->waiting_ns += duration_ns;
}

/* Parents come before their children. */
static guint8 *
place_contexts (TlTrace *trace)
{
  guint32 n_contexts = tl_trace_get_n_contexts (trace);
  guint8 *places = g_new0 (guint8, n_contexts);

  for (guint32 context = TL_ROOT + 1; context < n_contexts; context++)
    if (places[tl_trace_get_contexts (trace)[context].parent] != OUTSIDE)
      places[context] = INSIDE;
    else if (tl_role_is_communication (tl_trace_get_context_function (trace, context)->role))
      places[context] = OUTERMOST;

  return places;
}

TlWaiting *
tl_waiting_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable)
{
  guint32 n_tracks = tl_trace_get_n_tracks (trace);
  TlWaiting *self = g_malloc0 (sizeof (TlWaiting) + n_tracks * sizeof (double));
  g_autofree guint8 *places = NULL;

  for (int is_sampled = FALSE; is_sampled <= TRUE; is_sampled++)
    {
      gsize n_lanes;
      const TlSeries *lanes = tl_trace_get_series (
          trace, is_sampled ? TL_SERIES_SAMPLES : TL_SERIES_LANE, TL_NONE, &n_lanes);

      if (n_lanes > 0 && places == NULL)
        places = place_contexts (trace);
      for (gsize i = 0; i < n_lanes && !g_cancellable_is_cancelled (cancellable); i++)
        {
          Sum sum = { places, is_sampled, 0 };

          tl_costs_visit_lane (&lanes[i], filter, add_spans, &sum);
          self->track_ns[lanes[i].track] += sum.waiting_ns;
        }
    }

  for (guint32 track = n_tracks; track-- > 0;)
    {
      guint32 parent = tl_trace_get_track (trace, track)->parent;
      double *longest_ns = parent != TL_NONE ? &self->track_ns[parent] : &self->longest_ns;

      *longest_ns = MAX (*longest_ns, self->track_ns[track]);
    }

  return self;
}
