#include "tl-heatmap-view.h"

#include "tl-heatmap-painter.h"
#include "tl-query.h"

#include <glib/gi18n.h>

#define COLUMNS_PER_PAGE 10

/* What the bins depend on, besides the chosen tracks. */
typedef struct
{
  TlAxis axis;
  int height;
  TlHeatmapRows by;
} Request;

typedef struct
{
  guint column;
  guint row;
} Cell;

struct _TlHeatmapView
{
  TlPlot parent_instance;

  TlQuery *query;
  TlHeatmap *heatmap;
  TlHeatmapRows by;
  Request asked;
  TlFilter asked_tracks;

  gboolean is_walking; /* the cursor was last moved by keyboard */
  Cell cursor;
  Cell anchor;
};

G_DEFINE_FINAL_TYPE (TlHeatmapView, tl_heatmap_view, TL_TYPE_PLOT)

static TlDocument *
get_document (TlHeatmapView *self)
{
  return tl_plot_get_document (TL_PLOT (self));
}

static TlHeatmapScene
make_scene (TlHeatmapView *self)
{
  return (TlHeatmapScene){
    .trace = tl_document_get_trace (get_document (self)),
    .heatmap = self->heatmap,
    .axis = tl_plot_get_axis (TL_PLOT (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .filter = tl_document_get_filter (get_document (self)),
    .cursor_column = self->is_walking && gtk_widget_has_focus (GTK_WIDGET (self))
                         ? self->cursor.column
                         : TL_NONE,
    .cursor_row = self->cursor.row,
  };
}

static gpointer
bin (TlTrace *trace,
     const TlFilter *filter,
     gconstpointer data,
     GCancellable *cancellable,
     GError **error)
{
  const Request *request = data;

  return tl_heatmap_new_for_view (trace, filter, &request->axis, request->by, request->height,
                                  cancellable);
}

static Cell
clamp_cell (const TlHeatmap *heatmap, gint64 column, gint64 row)
{
  return (Cell){ (guint) CLAMP (column, 0, heatmap->n_columns - 1),
                 (guint) CLAMP (row, 0, heatmap->n_rows - 1) };
}

static void
on_binned (gpointer owner, gpointer result, const GError *error)
{
  TlHeatmapView *self = owner;

  g_free (self->heatmap);
  self->heatmap = result;
  self->anchor = self->cursor = clamp_cell (self->heatmap, self->cursor.column, self->cursor.row);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static const TlQueryKind bin_query = { bin, on_binned, g_free, g_free };

/* Called for each picture, so that a hidden heatmap costs nothing. */
static void
rebin_if_stale (TlHeatmapView *self, const TlHeatmapScene *scene)
{
  const Request *asked = &self->asked;
  TlFilter tracks = TL_FILTER_ALL;

  tracks.tracks = scene->filter->tracks;
  if (asked->by == self->by && asked->height == scene->height
      && asked->axis.width == scene->axis.width && asked->axis.begin_ns == scene->axis.begin_ns
      && asked->axis.end_ns == scene->axis.end_ns && tl_filter_equal (&tracks, &self->asked_tracks))
    return;

  tl_filter_clear (&self->asked_tracks);
  self->asked_tracks = tl_filter_copy (&tracks);
  self->asked = (Request){ scene->axis, scene->height, self->by };
  tl_query_ask (self->query, g_memdup2 (&self->asked, sizeof self->asked));
}

static void
select_cells (TlHeatmapView *self)
{
  TlFilter filter = *tl_document_get_filter (get_document (self));

  tl_heatmap_select (self->heatmap, self->anchor.column, self->anchor.row, self->cursor.column,
                     self->cursor.row, &filter);
  tl_selection_set_filter (tl_document_get_selection (get_document (self)), &filter);
}

static void
announce_cursor (TlHeatmapView *self)
{
  TlHeatmapScene scene = make_scene (self);
  g_autofree char *text = tl_heatmap_describe (&scene, self->cursor.column, self->cursor.row);

  tl_painted_announce (TL_PAINTED (self), text);
}

static gboolean
on_key_pressed (TlHeatmapView *self, guint key, guint code, GdkModifierType modifiers)
{
  gint64 column = self->cursor.column, row = self->cursor.row;

  if (self->heatmap == NULL || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)))
    return GDK_EVENT_PROPAGATE;

  switch (key)
    {
    case GDK_KEY_Left:
      column--;
      break;
    case GDK_KEY_Right:
      column++;
      break;
    case GDK_KEY_Up:
      row++;
      break;
    case GDK_KEY_Down:
      row--;
      break;
    case GDK_KEY_Page_Up:
      column -= COLUMNS_PER_PAGE;
      break;
    case GDK_KEY_Page_Down:
      column += COLUMNS_PER_PAGE;
      break;
    case GDK_KEY_Home:
      column = 0;
      break;
    case GDK_KEY_End:
      column = G_MAXINT;
      break;
    case GDK_KEY_space:
      break;
    default:
      return GDK_EVENT_PROPAGATE;
    }

  self->is_walking = TRUE;
  self->cursor = clamp_cell (self->heatmap, column, row);
  if (!(modifiers & GDK_SHIFT_MASK))
    self->anchor = self->cursor;
  if ((modifiers & GDK_SHIFT_MASK) || key == GDK_KEY_space)
    select_cells (self);

  announce_cursor (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return GDK_EVENT_STOP;
}

static void
tl_heatmap_view_start (TlPlot *plot)
{
  TL_HEATMAP_VIEW (plot)->query = tl_query_new (&bin_query, tl_plot_get_document (plot), plot);
}

static void
tl_heatmap_view_paint (TlPainted *plot, TlCanvas *canvas)
{
  TlHeatmapScene scene = make_scene (TL_HEATMAP_VIEW (plot));

  rebin_if_stale (TL_HEATMAP_VIEW (plot), &scene);
  tl_heatmap_paint (canvas, &scene);
}

static char *
tl_heatmap_view_describe (TlPlot *plot, double x, double y)
{
  TlHeatmapScene scene = make_scene (TL_HEATMAP_VIEW (plot));
  Cell cell;

  if (scene.heatmap == NULL || !tl_heatmap_hit (&scene, x, y, &cell.column, &cell.row))
    return NULL;
  return tl_heatmap_describe (&scene, cell.column, cell.row);
}

static void
tl_heatmap_view_drag (TlPlot *plot, double from_x, double from_y, double to_x, double to_y)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (plot);
  TlHeatmapScene scene = make_scene (self);

  if (self->heatmap == NULL)
    return;

  self->is_walking = FALSE;
  tl_heatmap_hit (&scene, from_x, from_y, &self->anchor.column, &self->anchor.row);
  tl_heatmap_hit (&scene, to_x, to_y, &self->cursor.column, &self->cursor.row);
  select_cells (self);
}

static void
tl_heatmap_view_click (TlPlot *plot, double x, double y, int n_press, GdkModifierType modifiers)
{
  TlHeatmapScene scene = make_scene (TL_HEATMAP_VIEW (plot));
  Cell cell;

  if (scene.heatmap != NULL && tl_heatmap_hit (&scene, x, y, &cell.column, &cell.row)
      && tl_heatmap_get_cell (scene.heatmap, cell.column, cell.row)->n_blocks > 0)
    tl_heatmap_view_drag (plot, x, y, x, y);
}

static void
tl_heatmap_view_finalize (GObject *object)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (object);

  g_clear_pointer (&self->query, tl_query_free);
  tl_filter_clear (&self->asked_tracks);
  g_free (self->heatmap);

  G_OBJECT_CLASS (tl_heatmap_view_parent_class)->finalize (object);
}

static void
tl_heatmap_view_class_init (TlHeatmapViewClass *klass)
{
  TlPlotClass *plot_class = TL_PLOT_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_heatmap_view_finalize;
  TL_PAINTED_CLASS (klass)->title = N_ ("Memory heatmap");
  plot_class->start = tl_heatmap_view_start;
  TL_PAINTED_CLASS (klass)->paint = tl_heatmap_view_paint;
  plot_class->describe = tl_heatmap_view_describe;
  plot_class->click = tl_heatmap_view_click;
  plot_class->drag = tl_heatmap_view_drag;
}

static void
tl_heatmap_view_init (TlHeatmapView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->asked_tracks = TL_FILTER_ALL;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("The arrow keys go from cell to cell, and Space selects one"),
                                  -1);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

void
tl_heatmap_view_set_by_lifetime (TlHeatmapView *self, gboolean by_lifetime)
{
  self->by = by_lifetime ? TL_BY_LIFETIME : TL_BY_SIZE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
