#pragma once

#include <gtk/gtk.h>

/* Pops up a menu at a point of `widget`. Its actions are those of the nearest AdwBin above. */
void tl_context_menu_show (gpointer widget, GMenuModel *menu, double x, double y);

/* Whether a key is one that asks for such a menu. */
gboolean tl_context_menu_is_key (guint key, GdkModifierType modifiers);

/* Appends an item. `label` is plain text, and `target` is floating. */
void tl_menu_append_text (GMenu *menu, const char *label, const char *action, GVariant *target);
