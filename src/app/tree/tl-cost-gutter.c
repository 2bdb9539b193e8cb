#include "tl-cost-gutter.h"

#include "tl-value-cell.h"

#define WIDTH 150

struct _TlCostGutter
{
  GtkSourceGutterRenderer parent_instance;

  GArray *costs;
  TlMetricSet *metrics;
  guint metric;
  double total;
};

G_DEFINE_FINAL_TYPE (TlCostGutter, tl_cost_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
tl_cost_gutter_snapshot_line (GtkSourceGutterRenderer *renderer,
                              GtkSnapshot *snapshot,
                              GtkSourceGutterLines *lines,
                              guint line)
{
  TlCostGutter *self = TL_COST_GUTTER (renderer);
  const TlLineCost *cost = self->costs != NULL ? tl_line_costs_find (self->costs, line + 1) : NULL;
  GtkTextView *view = gtk_source_gutter_lines_get_view (lines);
  GtkTextIter start;
  TlCell cell;
  int y, height;

  if (cost == NULL)
    return;

  gtk_source_gutter_lines_get_iter_at_line (lines, &start, line);
  gtk_text_view_get_line_yrange (view, &start, &y, &height);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_LEFT, 0, y, NULL, &y);
  cell = tl_cell_make (GTK_WIDGET (self), snapshot, WIDTH, height);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (0, (float) y));
  tl_value_cell_snapshot (&cell, cost->cost.inclusive, self->total,
                          tl_metric_set_get (self->metrics, self->metric));
  gtk_snapshot_restore (snapshot);
}

static void
forget_costs (TlCostGutter *self)
{
  g_clear_pointer (&self->costs, g_array_unref);
  g_clear_pointer (&self->metrics, tl_metric_set_unref);
}

static void
tl_cost_gutter_finalize (GObject *object)
{
  forget_costs (TL_COST_GUTTER (object));

  G_OBJECT_CLASS (tl_cost_gutter_parent_class)->finalize (object);
}

static void
tl_cost_gutter_class_init (TlCostGutterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_cost_gutter_finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = tl_cost_gutter_snapshot_line;
}

static void
tl_cost_gutter_init (TlCostGutter *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
  gtk_widget_add_css_class (GTK_WIDGET (self), "costs");
}

void
tl_cost_gutter_set_costs (TlCostGutter *self, GArray *costs, TlTotals *totals, guint metric)
{
  forget_costs (self);
  if (costs != NULL && costs->len > 0)
    {
      self->costs = g_array_ref (costs);
      self->metrics = tl_metric_set_ref (totals->metrics);
      self->metric = metric;
      self->total = tl_totals_get (totals, metric, TL_ROOT).inclusive;
    }

  gtk_widget_set_visible (GTK_WIDGET (self), self->costs != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
