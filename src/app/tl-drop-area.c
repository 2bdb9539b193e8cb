/* This reads text/uri-list itself. Asked for a GdkFileList, GTK prefers the document portal's
 * transfer, which fails for folders and hands files over without their companions. */

#include "tl-drop-area.h"

#include <glib/gi18n.h>

#define URI_LIST "text/uri-list"

struct _TlDropArea
{
  AdwBin parent_instance;

  GtkWidget *highlight;
  GCancellable *cancellable;
};

enum
{
  DROPPED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TlDropArea, tl_drop_area, ADW_TYPE_BIN)

/* A drop that is being read. */
typedef struct
{
  TlDropArea *area;
  GdkDrop *drop;
} Transfer;

static void
finish (Transfer *transfer, GPtrArray *files, const GError *error)
{
  gboolean has_files = files != NULL && files->len > 0;

  gdk_drop_finish (transfer->drop, has_files ? GDK_ACTION_COPY : 0);
  if (has_files)
    g_signal_emit (transfer->area, signals[DROPPED], 0, files);
  else if (!g_cancellable_is_cancelled (transfer->area->cancellable))
    g_signal_emit (transfer->area, signals[FAILED], 0,
                   error != NULL ? error->message : _ ("What was dropped names no file"));

  g_object_unref (transfer->area);
  g_object_unref (transfer->drop);
  g_free (transfer);
}

static GPtrArray *
parse_uri_list (GMemoryOutputStream *stream)
{
  g_autofree char *text = g_strndup (g_memory_output_stream_get_data (stream),
                                     g_memory_output_stream_get_data_size (stream));
  g_auto (GStrv) uris = g_uri_list_extract_uris (text != NULL ? text : "");
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; uris[i] != NULL; i++)
    g_ptr_array_add (files, g_file_new_for_uri (uris[i]));
  return files;
}

static void
on_spliced (GObject *stream, GAsyncResult *result, gpointer transfer)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) files =
      g_output_stream_splice_finish (G_OUTPUT_STREAM (stream), result, &error) >= 0
          ? parse_uri_list (G_MEMORY_OUTPUT_STREAM (stream))
          : NULL;

  finish (transfer, files, error);
}

static void
on_opened (GObject *drop, GAsyncResult *result, gpointer user_data)
{
  Transfer *transfer = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GInputStream) input = gdk_drop_read_finish (GDK_DROP (drop), result, NULL, &error);
  g_autoptr (GOutputStream) output = g_memory_output_stream_new_resizable ();

  if (input == NULL)
    finish (transfer, NULL, error);
  else
    g_output_stream_splice_async (
        output, input, G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE | G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET,
        G_PRIORITY_DEFAULT, transfer->area->cancellable, on_spliced, transfer);
}

static GdkDragAction
on_drag_over (TlDropArea *self)
{
  gtk_widget_set_visible (self->highlight, TRUE);
  return GDK_ACTION_COPY;
}

static void
on_drag_leave (TlDropArea *self)
{
  if (self->highlight != NULL)
    gtk_widget_set_visible (self->highlight, FALSE);
}

static gboolean
on_drop (TlDropArea *self, GdkDrop *drop)
{
  Transfer *transfer = g_new (Transfer, 1);

  on_drag_leave (self);
  *transfer = (Transfer){ g_object_ref (self), g_object_ref (drop) };
  gdk_drop_read_async (drop, (const char *[]){ URI_LIST, NULL }, G_PRIORITY_DEFAULT,
                       self->cancellable, on_opened, transfer);
  return TRUE;
}

static void
tl_drop_area_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_object (value,
                      gtk_overlay_get_child (GTK_OVERLAY (adw_bin_get_child (ADW_BIN (object)))));
}

static void
tl_drop_area_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gtk_overlay_set_child (GTK_OVERLAY (adw_bin_get_child (ADW_BIN (object))),
                         g_value_get_object (value));
}

static void
tl_drop_area_unroot (GtkWidget *widget)
{
  g_cancellable_cancel (TL_DROP_AREA (widget)->cancellable);

  GTK_WIDGET_CLASS (tl_drop_area_parent_class)->unroot (widget);
}

static void
tl_drop_area_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_DROP_AREA);

  G_OBJECT_CLASS (tl_drop_area_parent_class)->dispose (object);
}

static void
tl_drop_area_finalize (GObject *object)
{
  g_object_unref (TL_DROP_AREA (object)->cancellable);

  G_OBJECT_CLASS (tl_drop_area_parent_class)->finalize (object);
}

static void
tl_drop_area_class_init (TlDropAreaClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = tl_drop_area_get_property;
  object_class->set_property = tl_drop_area_set_property;
  object_class->dispose = tl_drop_area_dispose;
  object_class->finalize = tl_drop_area_finalize;
  widget_class->unroot = tl_drop_area_unroot;

  g_object_class_install_property (
      object_class, 1,
      g_param_spec_object ("content", NULL, NULL, GTK_TYPE_WIDGET,
                           G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  signals[DROPPED] = g_signal_new ("dropped", TL_TYPE_DROP_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_PTR_ARRAY);
  signals[FAILED] = g_signal_new ("failed", TL_TYPE_DROP_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-drop-area.ui");
  gtk_widget_class_bind_template_child (widget_class, TlDropArea, highlight);
}

static void
tl_drop_area_init (TlDropArea *self)
{
  GtkDropTargetAsync *target = gtk_drop_target_async_new (
      gdk_content_formats_new ((const char *[]){ URI_LIST }, 1), GDK_ACTION_COPY);

  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));

  /* Before an entry or the tab bar can take the drop for itself. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "drag-enter", G_CALLBACK (on_drag_over), self);
  g_signal_connect_swapped (target, "drag-motion", G_CALLBACK (on_drag_over), self);
  g_signal_connect_swapped (target, "drag-leave", G_CALLBACK (on_drag_leave), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
