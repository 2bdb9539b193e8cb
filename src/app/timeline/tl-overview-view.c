#include "tl-overview-view.h"

#include "tl-overview.h"
#include "tl-query.h"
#include "tl-timeline-speech.h"

#include <glib/gi18n.h>

#define PAGES 20

struct _TlOverviewView
{
  TlPlot parent_instance;

  TlQuery *query;
  TlOverview *overview;
  GArray *tracks;          /* NULL until they are needed */
  TlOverviewRequest asked; /* only its axis, height and theme are of use */
  gboolean is_stale;
  guint focused; /* an index of the overview's tracks, or TL_NONE */
};

G_DEFINE_FINAL_TYPE (TlOverviewView, tl_overview_view, TL_TYPE_PLOT)

static TlDocument *
get_document (gpointer self)
{
  return tl_plot_get_document (self);
}

static gpointer
make_overview (TlTrace *trace,
               const TlFilter *filter,
               gconstpointer request,
               GCancellable *cancellable,
               GError **error)
{
  return tl_overview_new (trace, request, cancellable);
}

static void
on_made (gpointer owner, gpointer result, const GError *error)
{
  TlOverviewView *self = owner;

  g_clear_pointer (&self->overview, tl_overview_free);
  self->overview = result;
  gtk_widget_queue_draw (owner);
}

static void
free_request (gpointer data)
{
  TlOverviewRequest *request = data;

  g_array_unref (request->tracks);
  g_bytes_unref (request->colors);
  g_clear_pointer (&request->highlight, g_bytes_unref);
  g_free (request);
}

static const TlQueryKind query_kind = { make_overview, on_made, free_request,
                                        (GDestroyNotify) tl_overview_free };

static void
invalidate (TlOverviewView *self)
{
  self->is_stale = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_rows_changed (TlOverviewView *self)
{
  g_clear_pointer (&self->tracks, g_array_unref);
  invalidate (self);
}

static void
ask (TlOverviewView *self, const TlTimelineScene *scene, const TlTheme *theme)
{
  TlDocument *document = get_document (self);
  const TlHighlight *highlight = tl_selection_get_highlight (tl_document_get_selection (document));

  if (self->tracks == NULL)
    {
      g_autoptr (TlTimelineLayout) layout = tl_timeline_layout_new (scene->trace);

      tl_timeline_layout_arrange (layout, tl_document_get_arrangement (document));
      self->tracks = tl_timeline_layout_list_tracks (layout);
    }

  self->is_stale = FALSE;
  self->asked = (TlOverviewRequest){ g_array_ref (self->tracks),
                                     scene->axis,
                                     scene->height,
                                     tl_document_get_depth (document),
                                     theme,
                                     g_bytes_ref (tl_coloring_resolve (
                                         tl_document_get_coloring (document), theme)),
                                     highlight != NULL ? g_bytes_ref (highlight->contexts) : NULL };
  tl_query_ask (self->query, g_memdup2 (&self->asked, sizeof self->asked));
}

static void
tl_overview_view_paint (TlPainted *painted, TlCanvas *canvas)
{
  TlOverviewView *self = TL_OVERVIEW_VIEW (painted);
  TlTimelineScene scene = {
    .trace = tl_document_get_trace (get_document (self)),
    .axis = tl_plot_get_axis (TL_PLOT (self)),
    .height = canvas->height,
    .filter = tl_document_get_filter (get_document (self)),
    .focused_row = self->focused,
  };

  tl_overview_paint (canvas, &scene, self->overview);
  if (self->is_stale || !tl_axis_equal (&self->asked.axis, &scene.axis)
      || self->asked.height != scene.height || self->asked.theme != canvas->theme)
    ask (self, &scene, canvas->theme);
}

static guint
find_index (TlOverviewView *self, double y)
{
  return self->overview != NULL
             ? tl_overview_find (self->overview, gtk_widget_get_height (GTK_WIDGET (self)), y)
             : TL_NONE;
}

static guint32
get_track (TlOverviewView *self, guint index)
{
  return self->overview != NULL && index < self->overview->tracks->len
             ? g_array_index (self->overview->tracks, guint32, index)
             : TL_NONE;
}

static gboolean
find_item (TlOverviewView *self, guint32 track, double x, TlFocus *item)
{
  TlAxis axis = tl_plot_get_axis (TL_PLOT (self));

  return track != TL_NONE && x >= TL_HEADER_WIDTH
         && tl_overview_find_item (tl_document_get_trace (get_document (self)), track,
                                   tl_axis_get_time (&axis, x),
                                   tl_document_get_depth (get_document (self)), item);
}

static char *
tl_overview_view_describe (TlPlot *plot, double x, double y)
{
  TlOverviewView *self = TL_OVERVIEW_VIEW (plot);
  TlTrace *trace = tl_document_get_trace (get_document (self));
  guint32 track = get_track (self, find_index (self, y));
  g_autofree char *name = track != TL_NONE ? tl_describe_track (trace, track) : NULL;
  g_autofree char *speech = NULL;
  TlFocus item;

  if (find_item (self, track, x, &item))
    speech = tl_speak_item (trace, &item);
  return name != NULL ? g_strjoin ("\n", name, speech, NULL) : NULL;
}

static void
tl_overview_view_click (TlPlot *plot, double x, double y, int n_press, GdkModifierType modifiers)
{
  TlOverviewView *self = TL_OVERVIEW_VIEW (plot);
  TlSelection *selection = tl_document_get_selection (get_document (self));
  TlFocus item;

  /* The first click may have opened the details, and so moved the item from under the pointer. */
  if (n_press == 2 && x >= TL_HEADER_WIDTH && tl_selection_get_focus (selection) != NULL)
    {
      item = *tl_selection_get_focus (selection);
      tl_document_reveal (get_document (self), &item, FALSE);
      return;
    }

  self->focused = find_index (self, y);
  if (x < TL_HEADER_WIDTH)
    tl_document_choose_track (get_document (self), get_track (self, self->focused),
                              (modifiers & GDK_CONTROL_MASK) != 0);
  else if (find_item (self, get_track (self, self->focused), x, &item))
    tl_selection_set_focus (selection, &item);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
on_key_pressed (TlOverviewView *self, guint key, guint code, GdkModifierType modifiers)
{
  int n_tracks = self->overview != NULL ? (int) self->overview->tracks->len : 0;
  int index = self->focused != TL_NONE ? (int) self->focused : -1;
  g_autofree char *name = NULL;
  TlFocus item;

  if (n_tracks == 0 || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    index += key == GDK_KEY_Up ? -1 : 1;
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    index += (key == GDK_KEY_Page_Up ? -1 : 1) * MAX (n_tracks / PAGES, 1);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    index = key == GDK_KEY_Home ? 0 : n_tracks;
  else if (key == GDK_KEY_space)
    tl_document_choose_track (get_document (self), get_track (self, self->focused),
                              (modifiers & GDK_CONTROL_MASK) != 0);
  else if (key != GDK_KEY_Return)
    return GDK_EVENT_PROPAGATE;
  else if (find_item (self, get_track (self, self->focused),
                      (TL_HEADER_WIDTH + gtk_widget_get_width (GTK_WIDGET (self))) / 2.0, &item))
    tl_document_reveal (get_document (self), &item, FALSE);

  self->focused = (guint) CLAMP (index, 0, n_tracks - 1);
  name = tl_describe_track (tl_document_get_trace (get_document (self)),
                            get_track (self, self->focused));
  tl_painted_announce (TL_PAINTED (self), name);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return GDK_EVENT_STOP;
}

static void
tl_overview_view_start (TlPlot *plot)
{
  TlDocument *document = get_document (plot);

  TL_OVERVIEW_VIEW (plot)->query = tl_query_new (&query_kind, document, plot);
  tl_watch (tl_document_get_selection (document), "highlight-changed", invalidate, plot);
  tl_watch (document, "colors-changed", invalidate, plot);
  tl_watch (document, "depth-changed", invalidate, plot);
  tl_watch (document, "rows-changed", on_rows_changed, plot);
}

static void
tl_overview_view_finalize (GObject *object)
{
  TlOverviewView *self = TL_OVERVIEW_VIEW (object);

  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->overview, tl_overview_free);
  g_clear_pointer (&self->tracks, g_array_unref);

  G_OBJECT_CLASS (tl_overview_view_parent_class)->finalize (object);
}

static void
tl_overview_view_class_init (TlOverviewViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_overview_view_finalize;
  TL_PAINTED_CLASS (klass)->title = N_ ("Overview");
  TL_PAINTED_CLASS (klass)->paint = tl_overview_view_paint;
  TL_PLOT_CLASS (klass)->start = tl_overview_view_start;
  TL_PLOT_CLASS (klass)->describe = tl_overview_view_describe;
  TL_PLOT_CLASS (klass)->click = tl_overview_view_click;
}

static void
tl_overview_view_init (TlOverviewView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->focused = TL_NONE;
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
