#include "tl-document-actions.h"

#include "tl-keys.h"

#include <math.h>

#define DOCUMENT_KEY "tl-document"
#define ZOOM_STEP 1.4
#define PAN_STEP 0.1
#define MARGIN_AROUND_SELECTION 20

static TlDocument *
get_document (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), DOCUMENT_KEY);
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *steps)
{
  tl_document_zoom (get_document (widget), pow (ZOOM_STEP, g_variant_get_int32 (steps)));
}

static void
pan (GtkWidget *widget, const char *action, GVariant *steps)
{
  tl_document_pan (get_document (widget), PAN_STEP * g_variant_get_int32 (steps));
}

static void
zoom_to_fit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_document_set_visible (get_document (widget), TL_TIME_MIN, TL_TIME_MAX);
}

static void
zoom_to_selection (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlDocument *document = get_document (widget);
  const TlFocus *focus = tl_selection_get_focus (tl_document_get_selection (document));
  gint64 begin_ns, end_ns, margin_ns;

  tl_filter_get_times (tl_document_get_filter (document), tl_document_get_trace (document),
                       &begin_ns, &end_ns);
  if (focus != NULL && !tl_filter_has_times (tl_document_get_filter (document)))
    {
      begin_ns = focus->begin_ns;
      end_ns = focus->end_ns;
    }
  margin_ns = (end_ns - begin_ns) / MARGIN_AROUND_SELECTION;
  tl_document_set_visible (document, begin_ns - margin_ns, end_ns + margin_ns);
}

static void
select_visible (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlDocument *document = get_document (widget);
  gint64 begin_ns, end_ns;

  tl_document_get_visible (document, &begin_ns, &end_ns);
  tl_document_select_times (document, begin_ns, end_ns);
}

static void
retrace (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_document_retrace (get_document (widget), g_str_equal (action, "trace.redo-zoom"));
}

/* What is hidden took more work to choose, so it stays until nothing else is left to clear. */
static void
clear_selection (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlDocument *document = get_document (widget);

  if (tl_selection_clear (tl_document_get_selection (document)))
    return;

  tl_arrangement_set_filter (tl_document_get_arrangement (document), NULL);
  tl_arrangement_show_all (tl_document_get_arrangement (document));
  tl_document_rows_changed (document);
  tl_coloring_show_all (tl_document_get_coloring (document));
  tl_document_colors_changed (document);
}

static void
step_depth (GtkWidget *widget, const char *action, GVariant *steps)
{
  TlDocument *document = get_document (widget);
  gint64 depth = (gint64) tl_document_get_depth (document) + g_variant_get_int32 (steps);

  tl_document_set_depth (
      document,
      (guint32) CLAMP (depth, 0, tl_trace_get_max_depth (tl_document_get_trace (document))));
}

static void
resize_rows (GtkWidget *widget, const char *action, GVariant *steps)
{
  TlArrangement *arrangement = tl_document_get_arrangement (get_document (widget));

  tl_arrangement_set_size (arrangement,
                           tl_arrangement_get_size (arrangement) + g_variant_get_int32 (steps));
  tl_document_rows_changed (get_document (widget));
}

static void
reset_rows (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_arrangement_reset (tl_document_get_arrangement (get_document (widget)));
  tl_document_rows_changed (get_document (widget));
}

static gboolean
on_key_pressed (GtkWidget *view, guint key, guint code, GdkModifierType modifiers)
{
  guint place = tl_key_get_place (code, modifiers);

  if (!tl_key_moves_view (place))
    return GDK_EVENT_PROPAGATE;

  return gtk_widget_activate_action (
      view, place == TL_KEY_W || place == TL_KEY_S ? "trace.zoom" : "trace.pan", "i",
      place == TL_KEY_W || place == TL_KEY_D ? 1 : -1);
}

static void
on_moved (GtkWidget *view)
{
  gtk_widget_action_set_enabled (view, "trace.undo-zoom",
                                 tl_document_can_retrace (get_document (view), FALSE));
  gtk_widget_action_set_enabled (view, "trace.redo-zoom",
                                 tl_document_can_retrace (get_document (view), TRUE));
}

void
tl_document_actions_install (GtkWidgetClass *view_class)
{
  gtk_widget_class_install_action (view_class, "trace.zoom", "i", zoom);
  gtk_widget_class_install_action (view_class, "trace.pan", "i", pan);
  gtk_widget_class_install_action (view_class, "trace.depth", "i", step_depth);
  gtk_widget_class_install_action (view_class, "trace.zoom-to-fit", NULL, zoom_to_fit);
  gtk_widget_class_install_action (view_class, "trace.zoom-to-selection", NULL, zoom_to_selection);
  gtk_widget_class_install_action (view_class, "trace.undo-zoom", NULL, retrace);
  gtk_widget_class_install_action (view_class, "trace.redo-zoom", NULL, retrace);
  gtk_widget_class_install_action (view_class, "trace.select-visible", NULL, select_visible);
  gtk_widget_class_install_action (view_class, "trace.clear-selection", NULL, clear_selection);
  gtk_widget_class_install_action (view_class, "trace.resize-rows", "i", resize_rows);
  gtk_widget_class_install_action (view_class, "trace.reset-rows", NULL, reset_rows);
}

void
tl_document_actions_start (GtkWidget *view, TlDocument *document)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_object_set_data_full (G_OBJECT (view), DOCUMENT_KEY, g_object_ref (document), g_object_unref);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), view);
  gtk_widget_add_controller (view, keys);
  tl_watch (get_document (view), "moved", on_moved, view);
  on_moved (view);
}
