#include "tl-tree-chips.h"

#include "tl-row-text.h"

#include <glib/gi18n.h>

/* Chips are used again, so that one with the keyboard focus keeps it. */
static GtkWidget *
set_chip (GtkBox *box, GtkWidget *chip, const char *text, const char *action, GVariant *target)
{
  g_autofree char *tip = g_strdup_printf (_ ("Remove: %s"), text);

  if (chip == NULL)
    {
      g_autoptr (GtkBuilder) builder =
          gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-chip.ui");

      chip = GTK_WIDGET (gtk_builder_get_object (builder, "chip"));
      gtk_box_append (box, chip);
    }

  gtk_label_set_text (
      GTK_LABEL (gtk_widget_get_first_child (gtk_button_get_child (GTK_BUTTON (chip)))), text);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (chip), NULL);
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (chip), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (chip), action);
  gtk_widget_set_tooltip_text (chip, tip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, tip, -1);
  gtk_widget_set_visible (chip, TRUE);
  return gtk_widget_get_next_sibling (chip);
}

static char *
describe_root (TlTrace *trace, const TlTreeQuestion *question)
{
  g_autofree char *root =
      question->root != NULL ? tl_row_dup_label (trace, &question->root->node) : NULL;

  if (root != NULL)
    return g_strdup_printf (_ ("Root: %s"), root);
  if (question->centre != TL_NONE)
    return g_strdup_printf (_ ("Callers and callees of %s"),
                            tl_trace_get_function (trace, question->centre)->label);
  return NULL;
}

static void
update (GtkBox *box, TlTreeState *state)
{
  TlTrace *trace = tl_tree_state_get_metrics (state)->trace;
  g_autofree char *root = describe_root (trace, tl_tree_state_get_question (state));
  GtkWidget *chip = gtk_widget_get_first_child (GTK_WIDGET (box));
  gsize n_edits;
  const TlEdit *edits = tl_tree_state_get_edits (state, &n_edits);

  for (guint i = 0; i < n_edits; i++)
    {
      g_autofree char *text = tl_edit_describe (&edits[i], trace);

      chip = set_chip (box, chip, text, "tree.undo-edit", g_variant_new_uint32 (i));
    }
  if (root != NULL)
    chip = set_chip (box, chip, root, "tree.leave-root", NULL);

  for (; chip != NULL; chip = gtk_widget_get_next_sibling (chip))
    gtk_widget_set_visible (chip, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (box), root != NULL || n_edits > 0);
}

/* An answer may have left the root. */
static void
on_answered (GtkBox *box, TlTreeAnswer *answer, const GError *error, TlTreeState *state)
{
  update (box, state);
}

void
tl_tree_chips_bind (GtkBox *box, TlTreeState *state)
{
  tl_watch (state, "asked", update, box);
  tl_watch (state, "answered", on_answered, box);
  update (box, state);
}
