#include "tl-load-options.h"

/* The action replaces the view that holds the button, so the popover goes first. */
static void
activate (GtkWidget *control, const char *action, GVariant *parameter)
{
  g_autoptr (GtkWidget) button =
      g_object_ref (gtk_widget_get_ancestor (control, GTK_TYPE_MENU_BUTTON));

  gtk_menu_button_popdown (GTK_MENU_BUTTON (button));
  gtk_widget_activate_action_variant (button, action, parameter);
}

static void
on_align_toggled (GtkCheckButton *align)
{
  activate (GTK_WIDGET (align), "page.align-clocks",
            g_variant_new_boolean (gtk_check_button_get_active (align)));
}

static void
on_nodes_entered (GtkEditable *entry)
{
  activate (GTK_WIDGET (entry), "page.load-nodes",
            g_variant_new_string (gtk_editable_get_text (entry)));
}

static void
on_symbols_clicked (GtkWidget *button)
{
  activate (button, "page.choose-symbols", NULL);
}

GtkWidget *
tl_load_options_new (gboolean can_align,
                     gboolean is_aligned,
                     const char *nodes,
                     gboolean lacks_symbols)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-load-options.ui");
  GObject *button = gtk_builder_get_object (builder, "button");

  g_object_set (button, "visible", can_align || nodes != NULL || lacks_symbols, NULL);
  g_object_set (gtk_builder_get_object (builder, "symbols"), "visible", lacks_symbols, NULL);
  g_object_set (gtk_builder_get_object (builder, "align"), "sensitive", can_align, "active",
                is_aligned, NULL);
  g_object_set (gtk_builder_get_object (builder, "nodes_box"), "visible", nodes != NULL, NULL);
  g_object_set (gtk_builder_get_object (builder, "nodes"), "text", nodes != NULL ? nodes : "",
                NULL);
  g_signal_connect (gtk_builder_get_object (builder, "align"), "toggled",
                    G_CALLBACK (on_align_toggled), NULL);
  g_signal_connect (gtk_builder_get_object (builder, "nodes"), "activate",
                    G_CALLBACK (on_nodes_entered), NULL);
  g_signal_connect (gtk_builder_get_object (builder, "symbols"), "clicked",
                    G_CALLBACK (on_symbols_clicked), NULL);

  /* Like any new widget, it goes to the caller with a floating reference. */
  g_object_force_floating (g_object_ref (button));
  return GTK_WIDGET (button);
}
