#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* Asks for a format and a place, exports in the background, and says what was lost. Closing it
 * cancels the export. Its action "export.to" takes a path and starts without a file chooser. */
#define TL_TYPE_EXPORT_DIALOG (tl_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TlExportDialog, tl_export_dialog, TL, EXPORT_DIALOG, AdwWindow)

/* `parent` is a widget of the trace's tab. `trace_path` names the output, and keeps the trace's own
 * files from being replaced; it may be NULL. */
void tl_export_dialog_present (GtkWidget *parent, TlDocument *document, const char *trace_path);
