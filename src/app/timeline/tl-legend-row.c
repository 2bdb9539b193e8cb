#include "tl-legend-row.h"

#include "tl-painted.h"
#include "tl-units.h"

struct _TlLegendRow
{
  GtkBox parent_instance;

  GtkCheckButton *shown;
  GtkColorChooser *color;
  GtkLabel *name;
  GtkLabel *share;

  TlDocument *document; /* the pane holds it */
  TlLegendEntry entry;
};

G_DEFINE_FINAL_TYPE (TlLegendRow, tl_legend_row, GTK_TYPE_BOX)

static void
on_toggled (TlLegendRow *self)
{
  TlColoring *coloring = tl_document_get_coloring (self->document);
  gboolean is_hidden = !gtk_check_button_get_active (self->shown);

  if (is_hidden == tl_coloring_is_hidden (coloring, self->entry.key))
    return;

  tl_coloring_set_hidden (coloring, self->entry.key, is_hidden);
  tl_document_colors_changed (self->document);
}

static TlColor
to_byte (float part)
{
  return (TlColor) (CLAMP (part, 0, 1) * 255 + 0.5F);
}

static void
on_color_set (TlLegendRow *self)
{
  GdkRGBA rgba;

  gtk_color_chooser_get_rgba (self->color, &rgba);
  tl_coloring_choose (tl_document_get_coloring (self->document), self->entry.key,
                      to_byte (rgba.red) << 16 | to_byte (rgba.green) << 8 | to_byte (rgba.blue));
  tl_document_colors_changed (self->document);
}

static void
show_color (TlLegendRow *self)
{
  TlColoring *coloring = tl_document_get_coloring (self->document);
  GdkRGBA rgba = tl_color_to_rgba (
      tl_coloring_get_color (coloring, tl_get_current_theme (), self->entry.function), 1);

  gtk_color_chooser_set_rgba (self->color, &rgba);
  gtk_check_button_set_active (self->shown, !tl_coloring_is_hidden (coloring, self->entry.key));
}

static void
tl_legend_row_class_init (TlLegendRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-legend-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TlLegendRow, shown);
  gtk_widget_class_bind_template_child (widget_class, TlLegendRow, color);
  gtk_widget_class_bind_template_child (widget_class, TlLegendRow, name);
  gtk_widget_class_bind_template_child (widget_class, TlLegendRow, share);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_color_set);
}

static void
tl_legend_row_init (TlLegendRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_legend_row_show (TlLegendRow *self, TlDocument *document, const TlLegendEntry *entry)
{
  if (self->document == NULL)
    {
      tl_watch (document, "colors-changed", show_color, self);
      tl_watch (adw_style_manager_get_default (), "notify", show_color, self);
    }

  self->document = document;
  self->entry = *entry;
  gtk_label_set_text (self->name, entry->label);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), entry->label);
  gtk_label_set_text (self->share, tl_format_value (100 * entry->share, TL_UNIT_PERCENT).text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->shown), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  entry->label, -1);
  show_color (self);
}
