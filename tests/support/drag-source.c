/* A window from which the URIs on the command line can be dragged, as from a file manager. Its
 * title is "Drag" once it is painted, "Dragging" while a drag is under way, and "Dragging, welcome"
 * when a target has said that it would copy. */

#include <gtk/gtk.h>

static gboolean
announce (GtkWidget *window, GdkFrameClock *clock, gpointer user_data)
{
  gtk_window_set_title (GTK_WINDOW (window), "Drag");
  return G_SOURCE_REMOVE;
}

static void
on_action_changed (GdkDrag *drag, GParamSpec *spec, GtkWindow *window)
{
  gtk_window_set_title (window, gdk_drag_get_selected_action (drag) == GDK_ACTION_COPY
                                    ? "Dragging, welcome"
                                    : "Dragging");
}

static void
on_drag_begin (GtkWindow *window, GdkDrag *drag)
{
  g_signal_connect (drag, "notify::selected-action", G_CALLBACK (on_action_changed), window);
  gtk_window_set_title (window, "Dragging");
}

int
main (int argc, char **argv)
{
  g_autofree char *uris = g_strjoinv ("\r\n", argv + 1);
  g_autofree char *list = g_strconcat ("# A comment\r\n", uris, "\r\n", NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (list, strlen (list));
  g_autoptr (GdkContentProvider) content =
      gdk_content_provider_new_for_bytes ("text/uri-list", bytes);
  GtkDragSource *source;
  GtkWidget *window;

  gtk_init ();
  window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 40, "default-height",
                         40, NULL);
  source = g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, "actions",
                         GDK_ACTION_COPY | GDK_ACTION_MOVE, NULL);
  g_signal_connect_swapped (source, "drag-begin", G_CALLBACK (on_drag_begin), window);
  gtk_widget_add_controller (window, GTK_EVENT_CONTROLLER (source));
  gtk_widget_add_tick_callback (window, announce, NULL, NULL);
  gtk_window_present (GTK_WINDOW (window));

  /* Whoever started it ends it. */
  for (;;)
    g_main_context_iteration (NULL, TRUE);
}
