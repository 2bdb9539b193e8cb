#include "tl-minimap.h"

#include "tl-axis.h"
#include "tl-minimap-painter.h"
#include "tl-query.h"
#include "tl-search.h"

#include <glib/gi18n.h>

#define N_BINS 400
#define LEAST_DRAG 4

struct _TlMinimap
{
  TlPainted parent_instance;

  TlDocument *document;
  TlQuery *shares_query;
  TlQuery *marks_query;
  TlShares *shares;
  GArray *marks;

  double start_x;
  double last_dx;
  gboolean pans;
  gboolean marks_out; /* the stretch from start_x over last_dx */
};

G_DEFINE_FINAL_TYPE (TlMinimap, tl_minimap, TL_TYPE_PAINTED)

static TlAxis
get_axis (TlMinimap *self)
{
  TlTrace *trace = tl_document_get_trace (self->document);

  return tl_axis_make (trace, tl_trace_get_begin_ns (trace), tl_trace_get_end_ns (trace),
                       gtk_widget_get_width (GTK_WIDGET (self)) + TL_HEADER_WIDTH);
}

static gint64
get_time (TlMinimap *self, double x)
{
  TlAxis axis = get_axis (self);

  return tl_axis_get_time (&axis, x + TL_HEADER_WIDTH);
}

static void
get_stretch (TlMinimap *self, gint64 *begin_ns, gint64 *end_ns)
{
  tl_document_get_visible (self->document, begin_ns, end_ns);
  if (self->marks_out)
    {
      *begin_ns = get_time (self, self->start_x + MIN (self->last_dx, 0));
      *end_ns = get_time (self, self->start_x + MAX (self->last_dx, 0));
    }
}

static gpointer
measure_shares (TlTrace *trace,
                const TlFilter *filter,
                gconstpointer request,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_array_append_vals (all, &(guint32){ TL_NONE }, 1);
  return tl_shares_new (trace, all, tl_trace_get_begin_ns (trace),
                        MAX (tl_trace_get_end_ns (trace), tl_trace_get_begin_ns (trace) + 1),
                        N_BINS, cancellable);
}

static void
on_shares (gpointer owner, gpointer result, const GError *error)
{
  TL_MINIMAP (owner)->shares = result;
  gtk_widget_queue_draw (owner);
}

static gpointer
find_marks (TlTrace *trace,
            const TlFilter *filter,
            gconstpointer contexts,
            GCancellable *cancellable,
            GError **error)
{
  gint64 begin_ns = tl_trace_get_begin_ns (trace), end_ns = tl_trace_get_end_ns (trace);

  return tl_search_mark (trace, (GBytes *) contexts, begin_ns, end_ns + 1,
                         (end_ns - begin_ns) / N_BINS, TRUE, cancellable);
}

static void
on_marks (gpointer owner, gpointer result, const GError *error)
{
  TlMinimap *self = owner;

  g_clear_pointer (&self->marks, g_array_unref);
  self->marks = result;
  gtk_widget_queue_draw (owner);
}

static const TlQueryKind shares_kind = { measure_shares, on_shares, NULL,
                                         (GDestroyNotify) tl_shares_free };
static const TlQueryKind marks_kind = { find_marks, on_marks, (GDestroyNotify) g_bytes_unref,
                                        (GDestroyNotify) g_array_unref };

static const TlHighlight *
get_highlight (TlMinimap *self)
{
  return tl_selection_get_highlight (tl_document_get_selection (self->document));
}

static void
on_highlight_changed (TlMinimap *self)
{
  on_marks (self, NULL, NULL);
  if (get_highlight (self) != NULL)
    tl_query_ask (self->marks_query, g_bytes_ref (get_highlight (self)->contexts));
}

static void
tl_minimap_paint_view (TlPainted *painted, TlCanvas *canvas)
{
  TlMinimap *self = TL_MINIMAP (painted);
  TlMinimapScene scene = {
    .trace = tl_document_get_trace (self->document),
    .filter = tl_document_get_filter (self->document),
    .colors = g_bytes_get_data (
        tl_coloring_resolve (tl_document_get_coloring (self->document), canvas->theme), NULL),
    .shares = self->shares,
    .marks = get_highlight (self) != NULL ? self->marks : NULL,
  };

  get_stretch (self, &scene.begin_ns, &scene.end_ns);
  tl_minimap_paint (canvas, &scene);
}

static void
pan_by (TlMinimap *self, double offset_ns)
{
  gint64 begin_ns, end_ns;

  tl_document_get_visible (self->document, &begin_ns, &end_ns);
  tl_document_pan (self->document, offset_ns / (double) (end_ns - begin_ns));
}

static void
on_drag_begin (TlMinimap *self, double x)
{
  gint64 begin_ns, end_ns;

  tl_document_get_visible (self->document, &begin_ns, &end_ns);
  self->start_x = x;
  self->last_dx = 0;
  self->pans = end_ns - begin_ns < get_time (self, G_MAXINT) - get_time (self, 0)
               && get_time (self, x + LEAST_DRAG) >= begin_ns
               && get_time (self, x - LEAST_DRAG) <= end_ns;
}

static void
on_drag_update (TlMinimap *self, double dx)
{
  TlAxis axis = get_axis (self);

  if (self->pans)
    pan_by (self, (dx - self->last_dx) * tl_axis_get_ns_per_pixel (&axis));
  else
    self->marks_out |= fabs (dx) >= LEAST_DRAG;

  self->last_dx = dx;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A click beside the visible stretch brings that there. */
static void
on_drag_end (TlMinimap *self)
{
  gint64 begin_ns, end_ns;

  get_stretch (self, &begin_ns, &end_ns);
  if (self->marks_out)
    tl_document_set_visible (self->document, begin_ns, end_ns);
  else if (!self->pans)
    pan_by (self, (double) (get_time (self, self->start_x) - begin_ns)
                      - (double) (end_ns - begin_ns) / 2);

  self->marks_out = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
tl_minimap_finalize (GObject *object)
{
  TlMinimap *self = TL_MINIMAP (object);

  g_clear_pointer (&self->shares_query, tl_query_free);
  g_clear_pointer (&self->marks_query, tl_query_free);
  g_clear_pointer (&self->shares, tl_shares_free);
  g_clear_pointer (&self->marks, g_array_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (tl_minimap_parent_class)->finalize (object);
}

static void
tl_minimap_class_init (TlMinimapClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_minimap_finalize;
  TL_PAINTED_CLASS (klass)->title = N_ ("Minimap");
  TL_PAINTED_CLASS (klass)->paint = tl_minimap_paint_view;
}

/* The keys that zoom and pan work anywhere, so it needs no focus. */
static void
tl_minimap_init (TlMinimap *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
}

void
tl_minimap_set_document (TlMinimap *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  self->shares_query = tl_query_new (&shares_kind, document, self);
  self->marks_query = tl_query_new (&marks_kind, document, self);
  tl_query_ask (self->shares_query, NULL);

  tl_watch (document, "moved", gtk_widget_queue_draw, self);
  tl_watch (document, "colors-changed", gtk_widget_queue_draw, self);
  tl_watch (tl_document_get_selection (document), "changed", gtk_widget_queue_draw, self);
  tl_watch (tl_document_get_selection (document), "highlight-changed", on_highlight_changed, self);
}
