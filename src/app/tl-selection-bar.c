#include "tl-selection-bar.h"

#include "tl-units.h"

#include <glib/gi18n.h>

struct _TlSelectionBar
{
  AdwBin parent_instance;

  GtkWidget *hint;
  GtkLabel *times;
  GtkLabel *sizes;
  GtkLabel *tracks;

  TlDocument *document;
};

G_DEFINE_FINAL_TYPE (TlSelectionBar, tl_selection_bar, ADW_TYPE_BIN)

/* Takes `text`; NULL hides the chip. */
static void
show_chip (GtkLabel *label, char *text)
{
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (gtk_widget_get_ancestor (GTK_WIDGET (label), GTK_TYPE_BUTTON),
                          text != NULL);
  g_free (text);
}

static char *
describe_times (TlTrace *trace, const TlFilter *filter)
{
  gint64 begin_ns, end_ns;

  tl_filter_get_times (filter, trace, &begin_ns, &end_ns);
  return tl_format_time_range (begin_ns - tl_trace_get_begin_ns (trace),
                               end_ns - tl_trace_get_begin_ns (trace));
}

static void
update (TlSelectionBar *self)
{
  TlTrace *trace = tl_document_get_trace (self->document);
  const TlFilter *filter = tl_document_get_filter (self->document);

  gtk_widget_set_visible (self->hint,
                          tl_filter_is_all (filter)
                              && tl_trace_get_end_ns (trace) > tl_trace_get_begin_ns (trace));
  show_chip (self->times, tl_filter_has_times (filter) ? describe_times (trace, filter) : NULL);
  show_chip (self->sizes,
             tl_filter_is_of_blocks (filter) ? tl_filter_describe_blocks (filter) : NULL);
  show_chip (self->tracks,
             filter->tracks != NULL ? tl_filter_describe_tracks (filter, trace) : NULL);
}

static void
clear_times (TlSelectionBar *self)
{
  tl_selection_set_times (tl_document_get_selection (self->document), &TL_FILTER_ALL);
}

static void
clear_sizes (TlSelectionBar *self)
{
  tl_selection_set_blocks (tl_document_get_selection (self->document), &TL_FILTER_ALL);
}

static void
clear_tracks (TlSelectionBar *self)
{
  tl_selection_set_tracks (tl_document_get_selection (self->document), &TL_FILTER_ALL);
}

static void
tl_selection_bar_dispose (GObject *object)
{
  g_clear_object (&TL_SELECTION_BAR (object)->document);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_SELECTION_BAR);

  G_OBJECT_CLASS (tl_selection_bar_parent_class)->dispose (object);
}

static void
tl_selection_bar_class_init (TlSelectionBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_selection_bar_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-selection-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, hint);
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, times);
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, sizes);
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, tracks);
  gtk_widget_class_bind_template_callback (widget_class, clear_times);
  gtk_widget_class_bind_template_callback (widget_class, clear_sizes);
  gtk_widget_class_bind_template_callback (widget_class, clear_tracks);
}

static void
tl_selection_bar_init (TlSelectionBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_selection_bar_set_document (TlSelectionBar *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  g_signal_connect_object (tl_document_get_selection (document), "changed", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  update (self);
}
