#pragma once

#include "tl-records.h"

#include <gtk/gtk.h>

/* A place to draw in, at the snapshot's origin, with the widget's font. */
typedef struct
{
  GtkWidget *widget;
  GtkSnapshot *snapshot;
  GdkRGBA color;
  int width;
  int height;
} TlCell;

TlCell tl_cell_make (GtkWidget *widget, GtkSnapshot *snapshot, int width, int height);

/* Faint text, which loses its start if it is too long. */
void tl_cell_snapshot_remark (const TlCell *self, const char *text);

/* A number, and its share of a total as a percentage over a bar. Zero is blank. */
void tl_value_cell_snapshot (const TlCell *cell,
                             double value,
                             double total,
                             const TlMetric *metric);
