#include "tl-depth-control.h"

#include "tl-samples.h"

#include <glib/gi18n.h>

struct _TlDepthControl
{
  TlPane parent_instance;

  GtkSpinButton *spin;
};

G_DEFINE_FINAL_TYPE (TlDepthControl, tl_depth_control, TL_TYPE_PANE)

static void
on_changed (TlDepthControl *self)
{
  tl_document_set_depth (tl_pane_get_document (self),
                         (guint32) gtk_spin_button_get_value_as_int (self->spin));
}

static void
follow_document (TlDepthControl *self)
{
  gtk_spin_button_set_value (self->spin, tl_document_get_depth (tl_pane_get_document (self)));
}

static gboolean
write_depth (GtkSpinButton *depth)
{
  if (gtk_spin_button_get_value_as_int (depth) != TL_DEPTH_AUTO)
    return FALSE;

  /* Translators: the call-stack depth is chosen automatically; keep it short. */
  gtk_editable_set_text (GTK_EDITABLE (depth), _ ("Auto"));
  return TRUE;
}

/* Whatever is no number, "Auto" among it, reads as 0. */
static int
read_depth (GtkSpinButton *depth, double *value)
{
  *value = (double) g_ascii_strtoull (gtk_editable_get_text (GTK_EDITABLE (depth)), NULL, 10);
  return TRUE;
}

static void
tl_depth_control_start (TlPane *pane)
{
  TlTrace *trace = tl_pane_get_trace (pane);

  gtk_spin_button_set_range (TL_DEPTH_CONTROL (pane)->spin, TL_DEPTH_AUTO,
                             tl_trace_get_max_depth (trace));
  gtk_widget_set_visible (GTK_WIDGET (pane),
                          tl_trace_find_metric (trace, TL_METRIC_SAMPLED_TIME) != TL_NONE);
  tl_watch (tl_pane_get_document (pane), "depth-changed", follow_document, pane);
}

static void
tl_depth_control_class_init (TlDepthControlClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TL_PANE_CLASS (klass)->start = tl_depth_control_start;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-depth-control.ui");
  gtk_widget_class_bind_template_child (widget_class, TlDepthControl, spin);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, read_depth);
  gtk_widget_class_bind_template_callback (widget_class, write_depth);
}

static void
tl_depth_control_init (TlDepthControl *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
