#pragma once

#include <gtk/gtk.h>

/* The elements of an array as a list model. Items are made only as they are asked for. With another
 * array they keep their places, so GTK keeps its widgets; a list that was short grows over a few
 * frames. */
#define TL_TYPE_ARRAY_MODEL (tl_array_model_get_type ())
G_DECLARE_FINAL_TYPE (TlArrayModel, tl_array_model, TL, ARRAY_MODEL, GObject)

TlArrayModel *tl_array_model_new (void);

/* One that has all of an array from the start. */
TlArrayModel *tl_array_model_new_whole (GArray *array);

/* Keeps a reference to `array`, which may be NULL and must not change any more. */
void tl_array_model_set_array (TlArrayModel *self, GArray *array);

/* The element that an item stands for. */
gconstpointer tl_array_item_get (gconstpointer item);

/* Has a signal factory fill a cell's widget, and again whenever its element is replaced. */
typedef void (*TlBindFunc) (GtkWidget *widget, gconstpointer element, gpointer data);
void tl_array_factory_bind (GtkListItemFactory *factory, TlBindFunc bind, gpointer data);

/* Puts the titles of all columns but the first on the right, above their numbers. */
void tl_column_view_align_titles (GtkColumnView *view);
