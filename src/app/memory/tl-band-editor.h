#pragma once

#include "tl-document.h"
#include "tl-live-chart.h"

#include <gtk/gtk.h>

/* The user's own ordered list of named, coloured filters. Emits "changed". */
#define TL_TYPE_BAND_EDITOR (tl_band_editor_get_type ())
G_DECLARE_FINAL_TYPE (TlBandEditor, tl_band_editor, TL, BAND_EDITOR, GtkPopover)

/* Once, before it is shown. */
void tl_band_editor_set_document (TlBandEditor *self, TlDocument *document);

/* Those that are switched on, as TlNamedFilters; NULL if there are none. */
GPtrArray *tl_band_editor_list (TlBandEditor *self);

guint tl_band_editor_get_length (TlBandEditor *self);
TlNamedFilter *tl_band_editor_dup_band (TlBandEditor *self, guint index, gboolean *is_on);

/* Does nothing if it has such a band, and returns FALSE if there is no room. */
gboolean tl_band_editor_add (TlBandEditor *self,
                             const char *name,
                             TlColor color,
                             const TlFilter *filter,
                             gboolean is_on);
