#pragma once

#include "tl-trace.h"

#include <gtk/gtk.h>

/* A popover that lists a trace's metrics, to be searched and ticked. It activates "tree.column"
 * with the metric and whether it is chosen. */
#define TL_TYPE_COLUMN_CHOOSER (tl_column_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TlColumnChooser, tl_column_chooser, TL, COLUMN_CHOOSER, GtkPopover)

/* `view` has the columns, and must outlive the chooser's use. */
void tl_column_chooser_set_view (TlColumnChooser *self, GtkColumnView *view, TlTrace *trace);
