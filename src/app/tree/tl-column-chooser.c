#include "tl-column-chooser.h"

#include <glib/gi18n.h>

/* Of hundreds of metrics, the search finds the rest. */
#define MOST_LISTED 100

struct _TlColumnChooser
{
  GtkPopover parent_instance;

  GtkEditable *search;
  GtkBox *list;
  GtkLabel *footer;

  TlTreeState *state;
};

G_DEFINE_FINAL_TYPE (TlColumnChooser, tl_column_chooser, GTK_TYPE_POPOVER)

static void
on_toggled (GtkCheckButton *button, gpointer metric)
{
  gtk_widget_activate_action (GTK_WIDGET (button), "tree.column", "(ub)", GPOINTER_TO_UINT (metric),
                              gtk_check_button_get_active (button));
}

static GtkWidget *
create_label (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_END, "max-width-chars", 52, "single-line-mode", TRUE, NULL);
}

static void
add_row (TlColumnChooser *self, guint id, const char *title, const char *description)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-start", 6, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "child", box, "active",
                    tl_tree_columns_has_metric (tl_tree_state_get_columns (self->state), id), NULL);

  gtk_box_append (GTK_BOX (box), create_label (title));
  if (description != NULL)
    {
      gtk_box_append (GTK_BOX (box), create_label (description));
      gtk_widget_set_css_classes (gtk_widget_get_last_child (box),
                                  (const char *[]){ "dim-label", "caption", NULL });
    }

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
  g_signal_connect (button, "toggled", G_CALLBACK (on_toggled), GUINT_TO_POINTER (id));
  gtk_box_append (self->list, button);
}

static gboolean
matches (const TlMetric *metric, const char *folded_search)
{
  g_autofree char *text = g_strjoin (" ", metric->title, metric->description, NULL);
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_search) != NULL;
}

static void
fill (TlColumnChooser *self)
{
  g_autofree char *search = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  g_autoptr (GString) footer = g_string_new (NULL);
  guint n_found = 0, n_empty = 0;

  while (gtk_widget_get_first_child (GTK_WIDGET (self->list)) != NULL)
    gtk_box_remove (self->list, gtk_widget_get_first_child (GTK_WIDGET (self->list)));

  if (*search == '\0')
    add_row (self, TL_COLUMN_SOURCE, _ ("Source"), NULL);
  for (guint id = 0; id < tl_tree_state_get_metrics (self->state)->n_metrics; id++)
    {
      const TlMetric *metric = tl_metric_set_get (tl_tree_state_get_metrics (self->state), id);

      if ((metric->flags & TL_METRIC_INTERNAL) || !matches (metric, search))
        continue;
      if (metric->flags & TL_METRIC_EMPTY)
        n_empty++;
      else if (n_found++ < MOST_LISTED)
        add_row (self, id, metric->title, metric->description);
    }

  if (n_found > MOST_LISTED)
    g_string_printf (
        footer,
        ngettext ("Search to find %u more", "Search to find %u more", n_found - MOST_LISTED),
        n_found - MOST_LISTED);
  else if (n_empty > 0)
    g_string_printf (footer,
                     ngettext ("%u metric has no values", "%u metrics have no values", n_empty),
                     n_empty);
  else if (n_found == 0)
    g_string_assign (footer, _ ("No metric matches"));

  gtk_label_set_text (self->footer, footer->str);
  gtk_widget_set_visible (GTK_WIDGET (self->footer), footer->len > 0);
}

/* Of all the metrics that the search finds, listed or not. */
static void
choose_all (GtkWidget *widget, const char *action, GVariant *are_chosen)
{
  TlColumnChooser *self = TL_COLUMN_CHOOSER (widget);
  const TlMetricSet *metrics = tl_tree_state_get_metrics (self->state);
  g_autofree char *search = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  g_autofree guint *ids = g_new (guint, metrics->n_metrics);
  gsize n_ids = 0;

  for (guint id = 0; id < metrics->n_metrics; id++)
    if (!(tl_metric_set_get (metrics, id)->flags & (TL_METRIC_INTERNAL | TL_METRIC_EMPTY))
        && matches (tl_metric_set_get (metrics, id), search))
      ids[n_ids++] = id;

  tl_tree_columns_choose (tl_tree_state_get_columns (self->state), ids, n_ids,
                          g_variant_get_boolean (are_chosen));
  fill (self);
}

static void
tl_column_chooser_show (GtkWidget *widget)
{
  fill (TL_COLUMN_CHOOSER (widget));

  GTK_WIDGET_CLASS (tl_column_chooser_parent_class)->show (widget);
}

static void
tl_column_chooser_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_COLUMN_CHOOSER);
  g_clear_object (&TL_COLUMN_CHOOSER (object)->state);

  G_OBJECT_CLASS (tl_column_chooser_parent_class)->dispose (object);
}

static void
tl_column_chooser_class_init (TlColumnChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_column_chooser_dispose;
  widget_class->show = tl_column_chooser_show;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-column-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, TlColumnChooser, search);
  gtk_widget_class_bind_template_child (widget_class, TlColumnChooser, list);
  gtk_widget_class_bind_template_child (widget_class, TlColumnChooser, footer);
  gtk_widget_class_bind_template_callback (widget_class, fill);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
  gtk_widget_class_install_action (widget_class, "chooser.choose-all", "b", choose_all);
}

static void
tl_column_chooser_init (TlColumnChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_column_chooser_set_state (TlColumnChooser *self, TlTreeState *state)
{
  g_set_object (&self->state, state);
}
