#include "tl-window.h"

#include "tl-drop-area.h"
#include "tl-page.h"
#include "tl-portal.h"
#include "tl-settings.h"
#include "tl-welcome.h"

#include <glib/gi18n.h>

/* As in the settings' schema. */
#define LARGEST_SIDE 16384

struct _TlWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *open_button;
  GtkWidget *tab_bar;
  GtkStack *stack;
  AdwTabView *tabs;
  GtkFileChooserNative *chooser;
  TlPage *replaced; /* the tab that closes if the chooser gives a folder */
};

G_DEFINE_FINAL_TYPE (TlWindow, tl_window, ADW_TYPE_APPLICATION_WINDOW)

static void
update (TlWindow *self)
{
  AdwTabPage *tab = self->tabs != NULL ? adw_tab_view_get_selected_page (self->tabs) : NULL;
  TlPage *page = tab != NULL ? TL_PAGE (adw_tab_page_get_child (tab)) : NULL;
  g_autofree char *title =
      page != NULL ? g_strdup_printf ("%s – %s", tl_page_get_title (page), _ ("Traceloom"))
                   : g_strdup (_ ("Traceloom"));
  GAction *status = g_action_map_lookup_action (G_ACTION_MAP (self), "status");

  if (self->tabs == NULL || status == NULL)
    return;

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->title,
                              page != NULL ? tl_page_get_title (page) : _ ("Traceloom"));
  adw_window_title_set_subtitle (self->title, page != NULL ? tl_page_get_subtitle (page) : "");
  gtk_stack_set_visible_child_name (self->stack, page != NULL ? "tabs" : "welcome");
  g_simple_action_set_state (
      G_SIMPLE_ACTION (status),
      g_variant_new_string (page != NULL ? tl_page_get_status (page) : "empty"));
}

/* Unless the user is walking the tabs, the keys should reach the trace that is shown. */
static void
on_page_selected (TlWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  update (self);
  if (tab != NULL
      && (focus == NULL
          || !(gtk_widget_is_ancestor (focus, self->tab_bar)
               || gtk_widget_is_ancestor (focus, adw_tab_page_get_child (tab)))))
    gtk_widget_grab_focus (adw_tab_page_get_child (tab));
}

static void
on_page_changed (TlWindow *self, TlPage *page)
{
  AdwTabPage *tab = adw_tab_view_get_page (self->tabs, GTK_WIDGET (page));
  g_autofree char *tooltip = g_markup_escape_text (tl_page_get_subtitle (page), -1);

  adw_tab_page_set_title (tab, tl_page_get_title (page));
  adw_tab_page_set_tooltip (tab, tooltip);
  adw_tab_page_set_loading (tab, tl_page_is_reading (page));
  update (self);
}

static void
close_page (TlWindow *self, TlPage *page)
{
  adw_tab_view_close_page (self->tabs, adw_tab_view_get_page (self->tabs, GTK_WIDGET (page)));
}

static TlPage *
find_open (TlWindow *self, const TlInput *input)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      TlPage *page = TL_PAGE (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, i)));

      if (tl_page_has_input (page, input))
        return page;
    }

  return NULL;
}

static void
on_page_superseded (TlWindow *self, TlPage *other, TlPage *page)
{
  adw_tab_view_set_selected_page (self->tabs,
                                  adw_tab_view_get_page (self->tabs, GTK_WIDGET (other)));
  close_page (self, page);
}

/* libadwaita 1.2 leaves some of its own buttons without a name for screen readers. */
static void
name_buttons (GtkWidget *widget, GType type, const char *css_class, const char *name)
{
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type)
      && (css_class == NULL || gtk_widget_has_css_class (widget, css_class)))
    gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                    -1);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    name_buttons (child, type, css_class, name);
}

static AdwTabPage *
add_page (TlWindow *self, TlPage *page)
{
  AdwTabPage *tab = adw_tab_view_append (self->tabs, GTK_WIDGET (page));

  g_signal_connect_object (page, "changed", G_CALLBACK (on_page_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "cancelled", G_CALLBACK (close_page), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "spawned", G_CALLBACK (add_page), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "find-open", G_CALLBACK (find_open), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "superseded", G_CALLBACK (on_page_superseded), self,
                           G_CONNECT_SWAPPED);
  on_page_changed (self, page);
  name_buttons (self->tab_bar, GTK_TYPE_BUTTON, "tab-close-button", _ ("Close Tab"));
  return tab;
}

/* GTK keeps a widget that is removed while it has the focus, and with it the whole trace. */
static gboolean
on_close_page (TlWindow *self, AdwTabPage *tab)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus != NULL && gtk_widget_is_ancestor (focus, adw_tab_page_get_child (tab)))
    gtk_window_set_focus (GTK_WINDOW (self), NULL);
  return GDK_EVENT_PROPAGATE;
}

static void
on_page_detached (TlWindow *self, AdwTabPage *tab)
{
  g_signal_handlers_disconnect_by_data (adw_tab_page_get_child (tab), self);
  tl_page_close (TL_PAGE (adw_tab_page_get_child (tab)));
  if (GTK_WIDGET (self->replaced) == adw_tab_page_get_child (tab))
    self->replaced = NULL;
}

static void
show_failure (TlWindow *self, const char *message)
{
  adw_tab_view_set_selected_page (self->tabs, add_page (self, tl_page_new_failed (message)));
}

static void
on_trace_chosen (TlWindow *self, GFile *file)
{
  tl_window_open (self, &file, 1);
}

static void
on_dropped (TlWindow *self, GPtrArray *files)
{
  tl_window_open (self, (GFile **) files->pdata, files->len);
}

static void
on_chooser_response (TlWindow *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GListModel) chosen = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items (chosen); i++)
    g_ptr_array_add (files, g_list_model_get_item (chosen, i));
  tl_window_open (self, (GFile **) files->pdata, files->len);

  if (files->len > 0 && self->replaced != NULL)
    close_page (self, self->replaced);
  self->replaced = NULL;
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlWindow *self = user_data;
  gboolean wants_folder = g_str_equal (g_action_get_name (G_ACTION (action)), "open-folder");

  if (self->chooser != NULL)
    return;

  self->chooser = gtk_file_chooser_native_new (
      wants_folder ? _ ("Open a Trace’s Folder") : _ ("Open Any File of a Trace"),
      GTK_WINDOW (self),
      wants_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN,
      _ ("_Open"), _ ("_Cancel"));
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (self->chooser), !wants_folder);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  g_signal_connect_object (self->chooser, "response", G_CALLBACK (on_chooser_response), self,
                           G_CONNECT_SWAPPED);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
choose_folder (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlWindow *self = TL_WINDOW (widget);
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  if (self->chooser != NULL || tab == NULL)
    return;

  self->replaced = TL_PAGE (adw_tab_page_get_child (tab));
  g_action_group_activate_action (G_ACTION_GROUP (self), "open-folder", NULL);
}

static void
on_close_tab (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlWindow *self = user_data;
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  if (tab != NULL)
    adw_tab_view_close_page (self->tabs, tab);
  else
    gtk_window_close (GTK_WINDOW (self));
}

/* The status is for reading: neither activating it nor setting it does anything. */
static void
ignore (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
}

static void
tl_window_unmap (GtkWidget *widget)
{
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (widget), &width, &height);
  g_settings_set_int (tl_get_settings (), "window-width", CLAMP (width, 1, LARGEST_SIDE));
  g_settings_set_int (tl_get_settings (), "window-height", CLAMP (height, 1, LARGEST_SIDE));
  g_settings_set_boolean (tl_get_settings (), "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (widget)));

  GTK_WIDGET_CLASS (tl_window_parent_class)->unmap (widget);
}

static void
tl_window_dispose (GObject *object)
{
  TlWindow *self = TL_WINDOW (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_func (self->tabs, on_page_selected, self);
  g_clear_object (&self->chooser);
  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_WINDOW);

  G_OBJECT_CLASS (tl_window_parent_class)->dispose (object);
}

static void
tl_window_class_init (TlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_window_dispose;
  widget_class->unmap = tl_window_unmap;

  g_type_ensure (TL_TYPE_DROP_AREA);
  g_type_ensure (TL_TYPE_WELCOME);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TlWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, tab_bar);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, tabs);
  gtk_widget_class_bind_template_callback (widget_class, on_page_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_close_page);
  gtk_widget_class_bind_template_callback (widget_class, on_page_detached);
  gtk_widget_class_bind_template_callback (widget_class, on_trace_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_dropped);
  gtk_widget_class_bind_template_callback (widget_class, show_failure);
  gtk_widget_class_install_action (widget_class, "window.choose-folder", NULL, choose_folder);
}

static void
tl_window_init (TlWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "open", .activate = on_open },
    { .name = "open-folder", .activate = on_open },
    { .name = "close-tab", .activate = on_close_tab },
    { .name = "status", .activate = ignore, .state = "'empty'", .change_state = ignore },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);

  name_buttons (self->open_button, GTK_TYPE_MENU_BUTTON, NULL, _ ("Open a File or a Folder"));

  /* Home and End belong to the views. */
  adw_tab_view_remove_shortcuts (self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME
                                                 | ADW_TAB_VIEW_SHORTCUT_CONTROL_END);
  update (self);
}

TlWindow *
tl_window_new (GtkApplication *application)
{
  GSettings *settings = tl_get_settings ();

  return g_object_new (TL_TYPE_WINDOW, "application", application, "default-width",
                       g_settings_get_int (settings, "window-width"), "default-height",
                       g_settings_get_int (settings, "window-height"), "maximized",
                       g_settings_get_boolean (settings, "window-maximized"), NULL);
}

void
tl_window_open (TlWindow *self, GFile **files, guint n_files)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (n_files, g_free, TRUE);
  GFile *remote = NULL;

  /* A share that GVfs has mounted has a path. Readers seek and list folders, so they need one. */
  for (guint i = 0; i < n_files; i++)
    if (g_file_peek_path (files[i]) != NULL)
      g_ptr_array_add (paths, tl_portal_resolve (g_file_peek_path (files[i])));
    else if (remote == NULL)
      remote = files[i];

  if (remote != NULL)
    {
      g_autofree char *uri = g_file_get_uri (remote);
      g_autofree char *shown = g_utf8_make_valid (uri, -1);
      g_autofree char *message =
          g_strdup_printf (_ ("%s: Only files on this computer can be opened. Mount its folder, or "
                              "copy the trace here first"),
                           shown);

      show_failure (self, message);
    }

  if (paths->len > 0)
    adw_tab_view_set_selected_page (
        self->tabs, add_page (self, tl_page_new ((const char *const *) paths->pdata)));
}
