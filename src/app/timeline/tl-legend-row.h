#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* One colour of the legend, which it can hide or change. */
#define TL_TYPE_LEGEND_ROW (tl_legend_row_get_type ())
G_DECLARE_FINAL_TYPE (TlLegendRow, tl_legend_row, TL, LEGEND_ROW, GtkBox)

/* A row stays with one document. */
void tl_legend_row_show (TlLegendRow *self, TlDocument *document, const TlLegendEntry *entry);
