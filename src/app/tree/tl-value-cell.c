#include "tl-value-cell.h"

#include "tl-plot.h"
#include "tl-units.h"

#include <glib/gi18n.h>

#define BAR_WIDTH 54
#define BAR_MARGIN 3
#define GAP 6

/* Longer counts do not fit beside their share. */
#define LONGEST_COUNT 1e7

struct _TlValueCell
{
  GtkWidget parent_instance;

  TlNumber number;
  double share; /* NaN for none */
};

G_DEFINE_FINAL_TYPE (TlValueCell, tl_value_cell, GTK_TYPE_WIDGET)

static void
snapshot_text (GtkWidget *widget,
               GtkSnapshot *snapshot,
               const char *text,
               int right_x,
               const GdkRGBA *color)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot,
      &GRAPHENE_POINT_INIT ((float) (right_x - width),
                            floorf ((float) (gtk_widget_get_height (widget) - height) / 2)));
  gtk_snapshot_append_layout (snapshot, layout, color);
  gtk_snapshot_restore (snapshot);
}

static void
tl_value_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TlValueCell *self = TL_VALUE_CELL (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  GdkRGBA color, bar = tl_color_to_rgba (tl_get_current_theme ()->accent, 0.07F);
  graphene_rect_t box = GRAPHENE_RECT_INIT ((float) (width - BAR_WIDTH), BAR_MARGIN, BAR_WIDTH,
                                            (float) (height - 2 * BAR_MARGIN));
  char percentage[32];

  if (*self->number.text == '\0')
    return;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  snapshot_text (widget, snapshot, self->number.text,
                 isnan (self->share) ? width - 3 : width - BAR_WIDTH - GAP, &color);

  if (isnan (self->share))
    return;

  gtk_snapshot_append_color (snapshot, &bar, &box);
  bar.alpha = 0.33F;
  box.size.width = (float) round (BAR_WIDTH * CLAMP (self->share, 0, 1));
  gtk_snapshot_append_color (snapshot, &bar, &box);

  color.alpha *= 0.8F;
  /* Translators: a percentage. xgettext:c-format */
  g_snprintf (percentage, sizeof percentage, _ ("%.*f%%"), self->share < 0.9995, 100 * self->share);
  snapshot_text (widget, snapshot, percentage, width - 3, &color);
}

static void
tl_value_cell_class_init (TlValueCellClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = tl_value_cell_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_LABEL);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "valuecell");
}

static void
tl_value_cell_init (TlValueCell *self)
{
}

GtkWidget *
tl_value_cell_new (void)
{
  return g_object_new (TL_TYPE_VALUE_CELL, NULL);
}

void
tl_value_cell_set (TlValueCell *self, double value, double total, const TlMetric *metric)
{
  /* Sums and differences of real numbers leave crumbs where the true value is zero. */
  if (!(fabs (value) > (isnan (total) ? 0 : fabs (total) * 1e-15)))
    self->number = (TlNumber){ "" };
  else if (metric->unit == TL_UNIT_NONE && fabs (value) >= LONGEST_COUNT)
    g_snprintf (self->number.text, sizeof self->number.text, "%.2e", value);
  else
    self->number = tl_format_value (value, metric->unit);

  self->share = metric->flags & TL_METRIC_NO_SHARE ? NAN : total != 0 ? value / total : 0;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  self->number.text, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const char *
tl_value_cell_get_text (TlValueCell *self)
{
  return self->number.text;
}
