#pragma once

#include <gtk/gtk.h>

/* The properties that a GtkScrollable must have, for widgets that have no others. */

/* From `class_init`. A change of either adjustment queues an allocation of the widget. */
void tl_scrolling_install (GObjectClass *klass);

/* The one that is set, or a stand-in. */
GtkAdjustment *tl_scrolling_get (gpointer widget, GtkOrientation orientation);

/* Sets an adjustment's lengths, and returns its value. */
int tl_scrolling_configure (gpointer widget, GtkOrientation orientation, int whole, int page);
