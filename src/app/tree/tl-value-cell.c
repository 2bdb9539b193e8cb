#include "tl-value-cell.h"

#include "tl-painted.h"
#include "tl-row-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define BAR_WIDTH 54
#define BAR_MARGIN 3
#define GAP 6

static void
snapshot_text (const TlCell *cell, PangoLayout *layout, int x, float alpha)
{
  GdkRGBA color = cell->color;
  int height;

  color.alpha *= alpha;
  pango_layout_get_pixel_size (layout, NULL, &height);
  gtk_snapshot_save (cell->snapshot);
  gtk_snapshot_translate (
      cell->snapshot,
      &GRAPHENE_POINT_INIT ((float) x, floorf ((float) (cell->height - height) / 2)));
  gtk_snapshot_append_layout (cell->snapshot, layout, &color);
  gtk_snapshot_restore (cell->snapshot);
}

static void
snapshot_number (const TlCell *cell, const char *text, int right_x, float alpha)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (cell->widget, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  snapshot_text (cell, layout, right_x - width, alpha);
}

TlCell
tl_cell_make (GtkWidget *widget, GtkSnapshot *snapshot, int width, int height)
{
  TlCell self = { .widget = widget, .snapshot = snapshot, .width = width, .height = height };

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &self.color);
  return self;
}

void
tl_cell_snapshot_remark (const TlCell *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (self->widget, text);

  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_START);
  pango_layout_set_width (layout, MAX (self->width - 2 * GAP, 1) * PANGO_SCALE);
  snapshot_text (self, layout, GAP, 0.65F);
}

void
tl_value_cell_snapshot (const TlCell *cell, double value, double total, const TlMetric *metric)
{
  TlNumber number = tl_row_format_value (value, total, metric);
  double share = metric->flags & TL_METRIC_NO_SHARE ? NAN : total != 0 ? value / total : 0;
  gboolean has_bar = !isnan (share) && cell->width >= 2 * BAR_WIDTH;
  GdkRGBA bar = tl_color_to_rgba (tl_get_current_theme ()->accent, 0.07F);
  graphene_rect_t box = GRAPHENE_RECT_INIT ((float) (cell->width - GAP - BAR_WIDTH), BAR_MARGIN,
                                            BAR_WIDTH, (float) (cell->height - 2 * BAR_MARGIN));
  char percentage[32];

  if (*number.text == '\0')
    return;

  snapshot_number (cell, number.text, cell->width - GAP - (has_bar ? BAR_WIDTH + GAP : 3), 1);
  if (!has_bar)
    return;

  gtk_snapshot_append_color (cell->snapshot, &bar, &box);
  bar.alpha = 0.33F;
  box.size.width = (float) round (BAR_WIDTH * CLAMP (share, 0, 1));
  gtk_snapshot_append_color (cell->snapshot, &bar, &box);

  /* Translators: a percentage. xgettext:c-format */
  g_snprintf (percentage, sizeof percentage, _ ("%.*f%%"), share < 0.9995, 100 * share);
  snapshot_number (cell, percentage, cell->width - GAP - 3, 0.8F);
}
