#include "tl-context-menu.h"

#include <adwaita.h>

#define MENU_KEY "tl-context-menu"

void
tl_context_menu_show (gpointer widget, GMenuModel *menu, double x, double y)
{
  GtkWidget *parent = gtk_widget_get_ancestor (widget, ADW_TYPE_BIN);
  GtkWidget *popover = g_object_get_data (G_OBJECT (parent), MENU_KEY);

  /* GTK 4.8 keeps the pages of submenus when a popover gets another model. */
  g_clear_pointer (&popover, gtk_widget_unparent);
  popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (popover, parent);
  g_object_set_data (G_OBJECT (parent), MENU_KEY, popover);
  g_signal_connect_object (parent, "destroy", G_CALLBACK (gtk_widget_unparent), popover,
                           G_CONNECT_SWAPPED);

  gtk_widget_translate_coordinates (widget, parent, x, y, &x, &y);
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_widget_set_halign (popover, GTK_ALIGN_START);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (popover));
}

gboolean
tl_context_menu_is_key (guint key, GdkModifierType modifiers)
{
  return key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK));
}

void
tl_menu_append_text (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GString) text = g_string_new (label);
  g_autoptr (GMenuItem) item = NULL;

  /* In a menu, one underscore would mark a mnemonic. */
  g_string_replace (text, "_", "__", 0);
  item = g_menu_item_new (text->str, NULL);
  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}
