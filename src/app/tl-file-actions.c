#include "tl-file-actions.h"

#include "tl-compare-window.h"
#include "tl-export-dialog.h"
#include "tl-pictures.h"
#include "tl-save.h"
#include "tl-trace-view.h"

#include <glib/gi18n.h>

static void
export_trace (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlDocument *document = tl_trace_view_get_document (TL_TRACE_VIEW (widget));

  tl_export_dialog_present (widget, document, tl_document_get_path (document));
}

static void
save_picture (GtkWidget *widget, const char *action, GVariant *index)
{
  tl_pictures_choose (widget, g_variant_get_int32 (index));
}

static void
compare_with (GtkWidget *widget, GFile *file)
{
  if (g_file_peek_path (file) != NULL)
    tl_compare_window_present (widget, tl_trace_view_get_document (TL_TRACE_VIEW (widget)),
                               g_file_peek_path (file));
  else
    tl_toast (widget, _ ("Choose a place on this computer"));
}

static void
compare (GtkWidget *widget, const char *action, GVariant *is_folder)
{
  (g_variant_get_boolean (is_folder) ? tl_choose_folder : tl_choose_file) (
      widget, _ ("Choose the Later Run"), compare_with);
}

static void
export_view (GtkWidget *widget, GFile *file)
{
  tl_view_keeper_export (tl_trace_view_get_keeper (TL_TRACE_VIEW (widget)), file);
}

static void
import_view (GtkWidget *widget, GFile *file)
{
  tl_view_keeper_import (tl_trace_view_get_keeper (TL_TRACE_VIEW (widget)), file);
}

static void
share_view (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_str_equal (action, "trace.export-view"))
    tl_save_choose (widget, _ ("Save the View"), "view.tlview", export_view);
  else
    tl_choose_file (widget, _ ("Open a Saved View"), import_view);
}

void
tl_file_actions_install (GtkWidgetClass *view_class)
{
  gtk_widget_class_install_action (view_class, "trace.export", NULL, export_trace);
  gtk_widget_class_install_action (view_class, "trace.save-picture", "i", save_picture);
  gtk_widget_class_install_action (view_class, "trace.compare", "b", compare);
  gtk_widget_class_install_action (view_class, "trace.export-view", NULL, share_view);
  gtk_widget_class_install_action (view_class, "trace.import-view", NULL, share_view);
}
