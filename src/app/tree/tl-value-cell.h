#pragma once

#include "tl-records.h"

#include <gtk/gtk.h>

/* A number, and its share of a total as a percentage over a bar. Zero is blank. */
#define TL_TYPE_VALUE_CELL (tl_value_cell_get_type ())
G_DECLARE_FINAL_TYPE (TlValueCell, tl_value_cell, TL, VALUE_CELL, GtkWidget)

GtkWidget *tl_value_cell_new (void);
void tl_value_cell_set (TlValueCell *self, double value, double total, const TlMetric *metric);

/* The number as it is shown. */
const char *tl_value_cell_get_text (TlValueCell *self);
