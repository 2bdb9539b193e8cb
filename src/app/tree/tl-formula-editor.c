#include "tl-formula-editor.h"

#include "tl-added-metrics.h"
#include "tl-context-menu.h"

#include <glib/gi18n.h>

#define MOST_LISTED 40

struct _TlFormulaEditor
{
  GtkWindow parent_instance;

  GtkEntry *formula;
  GtkEditable *name;
  GtkDropDown *style;
  GtkLabel *fault;
  GtkButton *apply;
  GMenu *operands;

  TlTreeState *state;
  guint metric;
};

G_DEFINE_FINAL_TYPE (TlFormulaEditor, tl_formula_editor, GTK_TYPE_WINDOW)

static const char *
get_formula (TlFormulaEditor *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->formula));
}

static TlMetricSet *
make_metrics (TlFormulaEditor *self, GError **error)
{
  return tl_metric_set_new_with_formula (tl_tree_state_get_metrics (self->state), self->metric,
                                         gtk_editable_get_text (self->name), get_formula (self),
                                         gtk_drop_down_get_selected (self->style), error);
}

/* From the fault to the end of its word, or the last character if the text ends too soon. */
static PangoAttribute *
mark_fault (const char *text, gsize offset)
{
  PangoAttribute *mark = pango_attr_underline_new (PANGO_UNDERLINE_ERROR);
  const char *start = text + MIN (offset, strlen (text));

  if (*start == '\0')
    start = g_utf8_prev_char (start);
  mark->start_index = (guint) (start - text);
  mark->end_index = mark->start_index + (guint) MAX (strcspn (start, " +-*/^(),"), 1);
  return mark;
}

static void
check (TlFormulaEditor *self)
{
  g_autoptr (PangoAttrList) marks = pango_attr_list_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (TlMetricSet) metrics =
      self->state != NULL && *get_formula (self) != '\0' ? make_metrics (self, &error) : NULL;

  if (error != NULL && error->code >= 0)
    pango_attr_list_insert (marks, mark_fault (get_formula (self), (gsize) error->code));
  gtk_entry_set_attributes (self->formula, marks);
  gtk_label_set_text (self->fault, error != NULL ? error->message : "");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->formula),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  gtk_label_get_text (self->fault), -1);
  gtk_widget_set_sensitive (GTK_WIDGET (self->apply), metrics != NULL);
}

static void
on_apply (TlFormulaEditor *self)
{
  g_autoptr (TlMetricSet) metrics = make_metrics (self, NULL);

  if (metrics == NULL)
    return;

  tl_tree_state_set_metrics (self->state, metrics);
  tl_tree_columns_show (tl_tree_state_get_columns (self->state), self->metric);
  gtk_window_close (GTK_WINDOW (self));
}

static void
insert (GtkWidget *widget, const char *action, GVariant *operand)
{
  GtkEditable *formula = GTK_EDITABLE (TL_FORMULA_EDITOR (widget)->formula);
  int position = gtk_editable_get_position (formula);

  gtk_editable_insert_text (formula, g_variant_get_string (operand, NULL), -1, &position);
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (formula));
  gtk_editable_set_position (formula, position);
}

static void
list_operands (TlFormulaEditor *self)
{
  TlMetricSet *metrics = tl_tree_state_get_metrics (self->state);
  g_autoptr (GArray) ids = tl_tree_columns_list_metrics (tl_tree_state_get_columns (self->state));

  for (guint i = 0; i < MIN (ids->len, MOST_LISTED); i++)
    {
      const TlMetric *metric = tl_metric_set_get (metrics, g_array_index (ids, guint, i));

      if (g_array_index (ids, guint, i) != self->metric)
        tl_menu_append_text (self->operands, metric->title, "formula.insert",
                             g_variant_new_take_string (tl_metric_dup_operand (metric)));
    }
}

static void
tl_formula_editor_dispose (GObject *object)
{
  g_clear_object (&TL_FORMULA_EDITOR (object)->state);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_FORMULA_EDITOR);

  G_OBJECT_CLASS (tl_formula_editor_parent_class)->dispose (object);
}

static void
tl_formula_editor_class_init (TlFormulaEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_formula_editor_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-formula-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TlFormulaEditor, formula);
  gtk_widget_class_bind_template_child (widget_class, TlFormulaEditor, name);
  gtk_widget_class_bind_template_child (widget_class, TlFormulaEditor, style);
  gtk_widget_class_bind_template_child (widget_class, TlFormulaEditor, fault);
  gtk_widget_class_bind_template_child (widget_class, TlFormulaEditor, apply);
  gtk_widget_class_bind_template_child (widget_class, TlFormulaEditor, operands);
  gtk_widget_class_bind_template_callback (widget_class, check);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
  gtk_widget_class_install_action (widget_class, "formula.insert", "s", insert);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tl_formula_editor_init (TlFormulaEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_formula_editor_present (GtkWidget *parent, TlTreeState *state, guint metric)
{
  TlFormulaEditor *self =
      g_object_new (TL_TYPE_FORMULA_EDITOR, "transient-for", gtk_widget_get_root (parent), NULL);
  TlMetricSet *metrics = tl_tree_state_get_metrics (state);
  const TlAddedMetric *added = tl_metric_set_get_added (metrics, metric);

  self->state = g_object_ref (state);
  self->metric = added != NULL && added->metric.formula != NULL ? metric : metrics->n_metrics;
  if (self->metric == metric && added != NULL)
    {
      gtk_editable_set_text (GTK_EDITABLE (self->formula), added->metric.description);
      if (!g_str_equal (added->metric.title, added->metric.description))
        gtk_editable_set_text (self->name, added->metric.title);
      gtk_drop_down_set_selected (self->style, added->style);
      gtk_button_set_label (self->apply, _ ("_Apply"));
    }

  list_operands (self);
  check (self);
  gtk_window_present (GTK_WINDOW (self));
}
