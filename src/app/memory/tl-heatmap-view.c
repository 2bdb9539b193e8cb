#include "tl-heatmap-view.h"

#include "tl-memory-text.h"
#include "tl-query.h"

#include <glib/gi18n.h>
#include <string.h>

#define COLUMNS_PER_PAGE 10

typedef struct
{
  guint column;
  guint row;
} Cell;

#define NO_CELL ((Cell){ TL_NONE, TL_NONE })

typedef struct
{
  Cell cell;
  TlHeatmap *shape; /* without its cells */
} SitesRequest;

struct _TlHeatmapView
{
  TlPlot parent_instance;

  TlHeatmapRows by;
  TlMeasure measure;
  gboolean is_linear;
  gboolean shows_time_of_day;

  TlQuery *query;
  TlHeatmap *heatmap;
  TlHeatmapRequest asked;
  TlFilter asked_filter;

  TlQuery *sites_query;
  Cell sites_cell;
  char *sites; /* of that cell, once they are known */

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

static gboolean
shows_cursor (TlHeatmapView *self)
{
  return self->is_walking && gtk_widget_has_focus (GTK_WIDGET (self));
}

static gboolean
lacks_deaths (TlHeatmapView *self)
{
  return (self->by == TL_BY_LIFETIME || self->measure == TL_MEASURE_LIVE)
         && !tl_trace_get_heap (tl_document_get_trace (get_document (self)))->has_lifetimes;
}

static TlHeatmapScene
make_scene (TlHeatmapView *self)
{
  return (TlHeatmapScene){
    .trace = tl_document_get_trace (get_document (self)),
    .heatmap = lacks_deaths (self) ? NULL : self->heatmap,
    .axis = tl_plot_get_axis (TL_PLOT (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .filter = tl_document_get_filter (get_document (self)),
    .cursor_column = shows_cursor (self) ? self->cursor.column : TL_NONE,
    .cursor_row = self->cursor.row,
    .is_linear = self->is_linear,
    .shows_time_of_day = self->shows_time_of_day,
  };
}

/* The sites of a cell take a pass over the blocks, so they follow when that is done. */
static char *
describe_cell (TlHeatmapView *self, Cell cell)
{
  TlHeatmapScene scene = make_scene (self);
  g_autofree char *text = tl_heatmap_describe (&scene, cell.column, cell.row);

  if (tl_heatmap_get_cell (self->heatmap, cell.column, cell.row)->count.n_blocks == 0
      || (self->heatmap->by == TL_BY_SITE && self->heatmap->sites[cell.row] != TL_NONE))
    return g_steal_pointer (&text);

  if (cell.column != self->sites_cell.column || cell.row != self->sites_cell.row)
    {
      SitesRequest request = { cell, g_memdup2 (self->heatmap, sizeof (TlHeatmap)) };

      self->sites_cell = cell;
      g_clear_pointer (&self->sites, g_free);
      tl_query_ask (self->sites_query, g_memdup2 (&request, sizeof request));
    }

  return g_strjoin ("\n", text, self->sites, NULL);
}

static void
announce_cursor (TlHeatmapView *self)
{
  g_autofree char *text = describe_cell (self, self->cursor);

  tl_painted_announce (TL_PAINTED (self), text);
}

static gpointer
rank_sites (TlTrace *trace,
            const TlFilter *filter,
            gconstpointer data,
            GCancellable *cancellable,
            GError **error)
{
  const SitesRequest *request = data;
  g_autoptr (GArray) ranks = tl_heatmap_rank_sites (
      request->shape, trace, filter, request->cell.column, request->cell.row, cancellable);

  return tl_heatmap_describe_sites (trace, ranks);
}

static void
on_sites_ranked (gpointer owner, gpointer result, const GError *error)
{
  TlHeatmapView *self = owner;

  g_free (self->sites);
  self->sites = result;
  if (shows_cursor (self) && !lacks_deaths (self) && self->cursor.column == self->sites_cell.column
      && self->cursor.row == self->sites_cell.row)
    announce_cursor (self);
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_trigger_tooltip_query (GTK_WIDGET (self));
}

static void
free_sites_request (gpointer data)
{
  g_free (((SitesRequest *) data)->shape);
  g_free (data);
}

static const TlQueryKind sites_query = { rank_sites, on_sites_ranked, free_sites_request, g_free };

static gpointer
bin (TlTrace *trace,
     const TlFilter *filter,
     gconstpointer request,
     GCancellable *cancellable,
     GError **error)
{
  return tl_heatmap_new (trace, filter, request, cancellable);
}

static Cell
clamp_cell (const TlHeatmap *heatmap, gint64 column, gint64 row)
{
  return (Cell){ (guint) CLAMP (column, 0, heatmap->bins.n_columns - 1),
                 (guint) CLAMP (row, 0, heatmap->n_rows - 1) };
}

static void
on_binned (gpointer owner, gpointer result, const GError *error)
{
  TlHeatmapView *self = owner;

  g_free (self->heatmap);
  self->heatmap = result;
  self->sites_cell = NO_CELL;
  self->anchor = clamp_cell (self->heatmap, self->anchor.column, self->anchor.row);
  self->cursor = clamp_cell (self->heatmap, self->cursor.column, self->cursor.row);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static const TlQueryKind bin_query = { bin, on_binned, g_free, g_free };

/* Called for each picture, so that a hidden heatmap costs nothing. */
static void
rebin_if_stale (TlHeatmapView *self, const TlHeatmapScene *scene)
{
  TlHeatmapRequest request = tl_heatmap_fit (&scene->axis, scene->height, self->by, self->measure);

  G_STATIC_ASSERT (sizeof request == 2 * sizeof (gint64) + 4 * sizeof (guint));
  if (memcmp (&request, &self->asked, sizeof request) == 0
      && tl_filter_equal (scene->filter, &self->asked_filter))
    return;

  tl_filter_clear (&self->asked_filter);
  self->asked_filter = tl_filter_copy (scene->filter);
  self->asked = request;
  tl_query_ask (self->query, g_memdup2 (&request, sizeof request));
}

/* Columns or rows of TL_NONE leave that part of the selection as it is. */
static void
select_cells (TlHeatmapView *self, Cell from, Cell to)
{
  TlTrace *trace = tl_document_get_trace (get_document (self));
  g_auto (TlFilter) filter = tl_filter_copy (tl_document_get_filter (get_document (self)));

  if (from.column != TL_NONE)
    tl_heatmap_select_columns (self->heatmap, trace, from.column, to.column, &filter);
  if (from.row != TL_NONE)
    tl_heatmap_select_rows (self->heatmap, trace, from.row, to.row, &filter);
  tl_selection_set_filter (tl_document_get_selection (get_document (self)), &filter);
}

/* A total is the cell that lacks a column or a row. */
static Cell
find_cell (TlHeatmapView *self, double x, double y)
{
  TlHeatmapScene scene = make_scene (self);
  Cell cell = NO_CELL;
  TlHeatmapPart part = scene.heatmap != NULL
                           ? tl_heatmap_hit (&scene, x, y, &cell.column, &cell.row)
                           : TL_HEATMAP_NOWHERE;

  return (Cell){ part == TL_HEATMAP_CELL || part == TL_HEATMAP_COLUMN_TOTAL ? cell.column : TL_NONE,
                 part == TL_HEATMAP_CELL || part == TL_HEATMAP_ROW_TOTAL ? cell.row : TL_NONE };
}

static gboolean
on_key_pressed (TlHeatmapView *self, guint key, guint code, GdkModifierType modifiers)
{
  gint64 column = self->cursor.column, row = self->cursor.row;

  if (self->heatmap == NULL || lacks_deaths (self)
      || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)))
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
    select_cells (self, self->anchor, self->cursor);

  announce_cursor (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return GDK_EVENT_STOP;
}

static void
tl_heatmap_view_start (TlPlot *plot)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (plot);

  self->query = tl_query_new (&bin_query, get_document (self), self);
  self->sites_query = tl_query_new (&sites_query, get_document (self), self);
}

static void
tl_heatmap_view_paint (TlPainted *plot, TlCanvas *canvas)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (plot);
  TlHeatmapScene scene = make_scene (self);

  tl_heatmap_paint (canvas, &scene);
  if (!lacks_deaths (self))
    {
      rebin_if_stale (self, &scene);
      return;
    }

  tl_heatmap_paint_title (canvas, 0, self->by, self->measure);
  tl_memory_paint_note (
      canvas, canvas->theme->text,
      _ ("This trace records no deaths of blocks, so it cannot show lifetimes or what is live."),
      TL_HEADER_WIDTH + TL_MEMORY_MARGIN, (scene.height - TL_RULER_HEIGHT) / 2.0);
}

static char *
tl_heatmap_view_describe (TlPlot *plot, double x, double y)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (plot);
  TlHeatmapScene scene = make_scene (self);
  Cell cell = find_cell (self, x, y);

  if (cell.column != TL_NONE && cell.row != TL_NONE)
    return describe_cell (self, cell);
  return cell.column != cell.row ? tl_heatmap_describe (&scene, cell.column, cell.row) : NULL;
}

static void
tl_heatmap_view_drag (TlPlot *plot, double from_x, double from_y, double to_x, double to_y)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (plot);
  TlHeatmapScene scene = make_scene (self);
  gboolean is_on_totals;

  if (scene.heatmap == NULL)
    return;

  self->is_walking = FALSE;
  is_on_totals = tl_heatmap_hit (&scene, from_x, from_y, &self->anchor.column, &self->anchor.row)
                     == TL_HEATMAP_COLUMN_TOTAL
                 && to_y < TL_MEMORY_TITLE_HEIGHT;
  tl_heatmap_hit (&scene, to_x, to_y, &self->cursor.column, &self->cursor.row);
  select_cells (self, (Cell){ self->anchor.column, is_on_totals ? TL_NONE : self->anchor.row },
                self->cursor);
}

static void
tl_heatmap_view_click (TlPlot *plot, double x, double y, int n_press, GdkModifierType modifiers)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (plot);
  Cell cell = find_cell (self, x, y);

  if (cell.column == TL_NONE || cell.row == TL_NONE)
    select_cells (self, cell, cell);
  else if (tl_heatmap_get_cell (self->heatmap, cell.column, cell.row)->unfiltered > 0)
    tl_heatmap_view_drag (plot, x, y, x, y);
}

static void
tl_heatmap_view_finalize (GObject *object)
{
  TlHeatmapView *self = TL_HEATMAP_VIEW (object);

  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->sites_query, tl_query_free);
  tl_filter_clear (&self->asked_filter);
  g_free (self->heatmap);
  g_free (self->sites);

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

  self->asked_filter = TL_FILTER_ALL;
  self->sites_cell = NO_CELL;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("The arrow keys go from cell to cell, and Space selects one"),
                                  -1);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

void
tl_heatmap_view_set_look (TlHeatmapView *self,
                          TlHeatmapRows by,
                          TlMeasure measure,
                          gboolean is_linear,
                          gboolean shows_time_of_day)
{
  self->by = by;
  self->measure = measure;
  self->is_linear = is_linear;
  self->shows_time_of_day = shows_time_of_day;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
