#include "tl-name-cell.h"

#include "tl-plot.h"
#include "tl-row-text.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define INDENT_WIDTH 12
#define EXPANDER_WIDTH 20
#define SWATCH_SIZE 10
#define GAP 6
#define HEIGHT 22

/* Indentation starts again after this many levels, and deeper rows say their level. */
#define LEVELS_INDENTED 16

/* The cell draws itself: a list rebinds some 200 rows at once, and boxes of labels make that slow.
 */
struct _TlNameCell
{
  GtkWidget parent_instance;

  TlTreeItem *item;
};

G_DEFINE_FINAL_TYPE (TlNameCell, tl_name_cell, GTK_TYPE_WIDGET)

static int
get_indent (const TlTreeItem *item)
{
  return (int) ((item->node.depth - 1) % LEVELS_INDENTED) * INDENT_WIDTH;
}

static void
on_pressed (TlNameCell *self, int n_press, double x, double y, GtkGesture *gesture)
{
  const TlTreeItem *item = self->item;

  if (item == NULL || !item->node.has_children || x < get_indent (item) - GAP
      || x > get_indent (item) + EXPANDER_WIDTH)
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_activate_action (GTK_WIDGET (self), "tree.toggle", "u", item->row);
}

static void
snapshot_expander (GtkWidget *widget, GtkSnapshot *snapshot, const GdkRGBA *color, gboolean is_open)
{
  GtkIconTheme *icons = gtk_icon_theme_get_for_display (gtk_widget_get_display (widget));
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (icons, is_open ? "pan-down-symbolic" : "pan-end-symbolic", NULL,
                                  16, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);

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

static PangoLayout *
create_label (GtkWidget *widget, const TlTreeItem *item, int width)
{
  g_autofree char *label = tl_row_dup_label (item->trace, &item->node);
  g_autofree char *note = tl_row_dup_note (item->trace, &item->node);
  g_autoptr (GString) text = g_string_new (label);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *dim = pango_attr_foreground_alpha_new (G_MAXUINT16 / 100 * 55);
  PangoLayout *layout;
  int text_width;

  dim->start_index = (guint) text->len;
  pango_attr_list_insert (attributes, dim);
  if (note != NULL)
    g_string_append_printf (text, "  %s", note);
  if (item->node.depth > LEVELS_INDENTED)
    {
      g_string_append (text, "  ");
      g_string_append_printf (text, _ ("level %u"), item->node.depth);
    }

  layout = gtk_widget_create_pango_layout (widget, text->str);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);

  /* The name matters more, and the tooltip has the note too. */
  pango_layout_get_pixel_size (layout, &text_width, NULL);
  if (text_width > width && item->node.depth <= LEVELS_INDENTED)
    pango_layout_set_text (layout, label, -1);

  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width (layout, MAX (width, 1) * PANGO_SCALE);
  return layout;
}

static void
tl_name_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const TlTreeItem *item = TL_NAME_CELL (widget)->item;
  int text_x = EXPANDER_WIDTH + SWATCH_SIZE + GAP, text_height;
  g_autoptr (PangoLayout) label = NULL;
  GdkRGBA color;

  if (item == NULL)
    return;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT ((float) get_indent (item),
                                      floorf ((float) (gtk_widget_get_height (widget) - 16) / 2)));
  if (item->node.has_children)
    snapshot_expander (widget, snapshot, &color, item->is_open);
  snapshot_swatch (snapshot, item);

  label = create_label (widget, item, gtk_widget_get_width (widget) - get_indent (item) - text_x);
  pango_layout_get_pixel_size (label, NULL, &text_height);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT ((float) text_x, floorf ((float) (16 - text_height) / 2)));
  gtk_snapshot_append_layout (snapshot, label, &color);
}

static char *
describe (const TlTreeItem *item)
{
  g_autofree char *label = tl_row_dup_label (item->trace, &item->node);
  g_autofree char *note = tl_row_dup_note (item->trace, &item->node);
  g_autofree char *source = tl_site_to_string (tl_row_get_source (item->trace, &item->node), TRUE);
  const char *const lines[] = { note, source, item->function->module };
  GString *text = g_string_new (label);

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    if (lines[i] != NULL)
      g_string_append_printf (text, "\n%s", lines[i]);
  return g_string_free (text, FALSE);
}

static gboolean
tl_name_cell_query_tooltip (GtkWidget *widget,
                            int x,
                            int y,
                            gboolean by_keyboard,
                            GtkTooltip *tooltip)
{
  const TlTreeItem *item = TL_NAME_CELL (widget)->item;
  g_autofree char *text = item != NULL ? describe (item) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
tl_name_cell_dispose (GObject *object)
{
  g_clear_object (&TL_NAME_CELL (object)->item);

  G_OBJECT_CLASS (tl_name_cell_parent_class)->dispose (object);
}

static void
tl_name_cell_class_init (TlNameCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_name_cell_dispose;
  widget_class->snapshot = tl_name_cell_snapshot;
  widget_class->query_tooltip = tl_name_cell_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
tl_name_cell_init (TlNameCell *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, HEIGHT);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
tl_name_cell_new (void)
{
  return g_object_new (TL_TYPE_NAME_CELL, NULL);
}

void
tl_name_cell_set_item (TlNameCell *self, TlTreeItem *item)
{
  g_autofree char *label = tl_row_dup_label (item->trace, &item->node);

  g_set_object (&self->item, item);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
