#include "tl-save.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define CHOICE_KEY "tl-save-choice"

typedef struct
{
  GtkFileChooserNative *chooser;
  TlSaveFunc chosen;
} Choice;

static void
free_choice (gpointer data)
{
  Choice *choice = data;

  gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (choice->chooser));
  g_object_unref (choice->chooser);
  g_free (choice);
}

static void
on_response (GtkWidget *widget, int response)
{
  Choice *choice = g_object_steal_data (G_OBJECT (widget), CHOICE_KEY);
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (choice->chooser))
                               : NULL;

  if (file != NULL && gtk_widget_get_root (widget) != NULL)
    choice->chosen (widget, file);
  g_object_unref (choice->chooser);
  g_free (choice);
}

static void
choose (GtkWidget *widget,
        const char *title,
        GtkFileChooserAction action,
        const char *name,
        TlSaveFunc chosen)
{
  Choice *choice;

  if (g_object_get_data (G_OBJECT (widget), CHOICE_KEY) != NULL)
    return;

  choice = g_new (Choice, 1);
  choice->chosen = chosen;
  choice->chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)),
                                                 action, NULL, NULL);
  g_object_set_data_full (G_OBJECT (widget), CHOICE_KEY, choice, free_choice);

  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (choice->chooser), name);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (choice->chooser), TRUE);
  g_signal_connect_object (choice->chooser, "response", G_CALLBACK (on_response), widget,
                           G_CONNECT_SWAPPED);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (choice->chooser));
}

void
tl_save_choose (GtkWidget *widget, const char *title, const char *name, TlSaveFunc chosen)
{
  choose (widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, name, chosen);
}

void
tl_choose_folder (GtkWidget *widget, const char *title, TlSaveFunc chosen)
{
  choose (widget, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, chosen);
}

void
tl_choose_file (GtkWidget *widget, const char *title, TlSaveFunc chosen)
{
  choose (widget, title, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, chosen);
}

static void
on_saved (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) widget = user_data;
  g_autofree char *base = g_file_get_basename (G_FILE (file));
  g_autofree char *name = g_filename_display_name (base);
  g_autoptr (GError) error = NULL;
  g_autofree char *text =
      g_file_replace_contents_finish (G_FILE (file), result, NULL, &error)
          ? g_strdup_printf (_ ("Saved “%s”"), name)
          : g_strdup_printf (_ ("“%s” could not be saved: %s"), name, error->message);

  tl_toast (widget, text);
}

void
tl_save_bytes (GtkWidget *widget, GFile *file, GBytes *bytes)
{
  g_file_replace_contents_bytes_async (file, bytes, NULL, FALSE, G_FILE_CREATE_NONE, NULL, on_saved,
                                       g_object_ref (widget));
}

void
tl_toast (GtkWidget *widget, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = g_markup_escape_text (text, -1);

  if (overlay != NULL)
    adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), adw_toast_new (markup));
}
