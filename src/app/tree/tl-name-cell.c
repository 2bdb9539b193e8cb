#include "tl-name-cell.h"

#include "tl-painted.h"
#include "tl-row-text.h"
#include "tl-short-name.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 6
#define INDENT_WIDTH 12
#define EXPANDER_WIDTH 20
#define SWATCH_SIZE 10
#define GAP 6
#define LONGEST_MEASURED 300
#define MATCH_COLOR 0xF6D32D

/* Indentation starts again after this many levels, and deeper rows say their level. */
#define LEVELS_INDENTED 16

static int
get_indent (const TlTreeItem *item)
{
  return MARGIN + (int) (item->level % LEVELS_INDENTED) * INDENT_WIDTH;
}

static void
snapshot_icon (GtkWidget *widget, GtkSnapshot *snapshot, const GdkRGBA *color, const char *name)
{
  GtkIconTheme *icons = gtk_icon_theme_get_for_display (gtk_widget_get_display (widget));
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      icons, name, NULL, 16, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);

  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, 16, 16, color,
                                            1);
}

/* A call is a square, and an inlined one hollow. A loop is a ring, and a line a dash. */
static void
snapshot_swatch (GtkSnapshot *snapshot, const TlTreeItem *item)
{
  TlEdge edge = tl_row_get_frame (item->trace, &item->node)->edge;
  GdkRGBA rgba =
      tl_color_to_rgba (tl_theme_get_function_color (tl_get_current_theme (), item->function), 1);
  graphene_rect_t box =
      GRAPHENE_RECT_INIT (EXPANDER_WIDTH, (16 - SWATCH_SIZE) / 2.0F, SWATCH_SIZE, SWATCH_SIZE);
  GskRoundedRect outline;

  if (edge == TL_EDGE_LINE)
    graphene_rect_inset (&box, 0, SWATCH_SIZE / 2.0F - 1);

  if (edge == TL_EDGE_LOOP || item->node.is_inlined)
    gtk_snapshot_append_border (snapshot,
                                gsk_rounded_rect_init_from_rect (
                                    &outline, &box, edge == TL_EDGE_LOOP ? SWATCH_SIZE / 2.0F : 0),
                                (const float[]){ 2, 2, 2, 2 },
                                (const GdkRGBA[]){ rgba, rgba, rgba, rgba });
  else
    gtk_snapshot_append_color (snapshot, &rgba, &box);
}

static void
snapshot_group (GtkWidget *widget, GtkSnapshot *snapshot, const GdkRGBA *color, TlGroup group)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (EXPANDER_WIDTH - 3, 0));
  snapshot_icon (widget, snapshot, color,
                 group == TL_GROUP_MODULE ? "package-x-generic-symbolic"
                                          : "text-x-generic-symbolic");
  gtk_snapshot_restore (snapshot);
}

static int
measure (PangoLayout *layout, const char *label, const char *note)
{
  g_autofree char *text = g_strjoin ("  ", label, note, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *dim = pango_attr_foreground_alpha_new (G_MAXUINT16 / 100 * 55);
  int width;

  dim->start_index = (guint) strlen (label);
  pango_attr_list_insert (attributes, dim);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* The name matters more than the note, and the tooltip has both in full. */
static PangoLayout *
create_label (GtkWidget *widget, const TlTreeItem *item, int width)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autofree char *full = tl_row_dup_label (item->trace, &item->node);
  g_autofree char *label = tl_shorten_name (full, LONGEST_MEASURED);
  g_autofree char *note = tl_row_dup_note (item->trace, &item->node);
  g_autofree char *level =
      item->level >= LEVELS_INDENTED ? g_strdup_printf (_ ("level %u"), item->level + 1) : NULL;
  int text_width;

  pango_layout_set_single_paragraph_mode (layout, TRUE);
  text_width = measure (layout, label, level != NULL ? level : note);
  if (text_width > width)
    text_width = measure (layout, label, level);
  if (text_width > width)
    {
      g_autofree char *shorter = tl_shorten_name (
          full, (guint) (g_utf8_strlen (label, -1) * MAX (width, 0) / MAX (text_width, 1)));

      measure (layout, shorter, level);
    }

  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width (layout, MAX (width, 1) * PANGO_SCALE);
  return layout;
}

void
tl_name_cell_snapshot (const TlCell *cell, const TlTreeItem *item, gboolean is_match)
{
  int text_x = EXPANDER_WIDTH + SWATCH_SIZE + GAP, text_width, text_height;
  g_autoptr (PangoLayout) label =
      create_label (cell->widget, item, cell->width - get_indent (item) - text_x - GAP);
  GdkRGBA mark = tl_color_to_rgba (MATCH_COLOR, 0.45F);

  gtk_snapshot_translate (
      cell->snapshot,
      &GRAPHENE_POINT_INIT ((float) get_indent (item), floorf ((float) (cell->height - 16) / 2)));
  if (item->node.has_children)
    snapshot_icon (cell->widget, cell->snapshot, &cell->color,
                   item->is_open ? "pan-down-symbolic" : "pan-end-symbolic");
  if (item->node.group != TL_GROUP_NONE)
    snapshot_group (cell->widget, cell->snapshot, &cell->color, item->node.group);
  else
    snapshot_swatch (cell->snapshot, item);

  pango_layout_get_pixel_size (label, &text_width, &text_height);
  gtk_snapshot_translate (
      cell->snapshot,
      &GRAPHENE_POINT_INIT ((float) text_x, floorf ((float) (16 - text_height) / 2)));
  if (is_match)
    gtk_snapshot_append_color (
        cell->snapshot, &mark,
        &GRAPHENE_RECT_INIT (-2, 0, (float) text_width + 4, (float) text_height));
  gtk_snapshot_append_layout (cell->snapshot, label, &cell->color);
}

gboolean
tl_name_cell_is_expander (const TlTreeItem *item, double x)
{
  return item->node.has_children && x >= get_indent (item) - GAP
         && x <= get_indent (item) + EXPANDER_WIDTH;
}
