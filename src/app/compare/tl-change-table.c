#include "tl-change-table.h"

#include "tl-array-model.h"
#include "tl-units.h"

#include <glib/gi18n.h>
#include <math.h>

#define NUMBER_WIDTH 120

/* Rows start open down the greatest change, for as long as it is this much of its parent's. */
#define LEADING_SHARE 0.5
#define MOST_OPENED 24

typedef enum
{
  NAME,
  BEFORE,
  AFTER,
  DIFFERENCE,
  RATIO,
  N_COLUMNS
} Column;

struct _TlChangeTable
{
  AdwBin parent_instance;

  GtkColumnView *view;
  TlComparison *comparison;
};

G_DEFINE_FINAL_TYPE (TlChangeTable, tl_change_table, ADW_TYPE_BIN)

static const TlChange *
get_change (GtkTreeListRow *row)
{
  g_autoptr (GObject) item = gtk_tree_list_row_get_item (row);

  return tl_array_item_get (item);
}

static GListModel *
list_changes (const TlChange *first, guint n_changes)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (TlChange));

  g_array_append_vals (changes, first, n_changes);
  return G_LIST_MODEL (tl_array_model_new_whole (changes));
}

static GListModel *
list_children (gpointer item, gpointer data)
{
  const TlComparison *comparison = data;
  const TlChange *change = tl_array_item_get (item);

  return change->n_children > 0
             ? list_changes (&comparison->paths[change->first_child], change->n_children)
             : NULL;
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *item, gpointer column)
{
  gboolean is_name = GPOINTER_TO_UINT (column) == NAME;
  GtkWidget *text =
      g_object_new (GTK_TYPE_INSCRIPTION, "xalign", is_name ? 0.0 : 1.0, "hexpand", TRUE,
                    "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);

  gtk_list_item_set_child (
      item, is_name ? g_object_new (GTK_TYPE_TREE_EXPANDER, "child", text, NULL) : text);
}

static char *
format (const TlChange *change, Column column, TlUnit unit)
{
  if (column == NAME)
    return g_strdup (change->function->label);
  if (column == DIFFERENCE)
    return tl_change_format_difference (change, unit);
  if (column == RATIO)
    return tl_change_format_ratio (change);
  return g_strdup (
      tl_format_value (change->inclusive[column == BEFORE ? TL_BEFORE : TL_AFTER], unit).text);
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *item, TlChangeTable *self)
{
  Column column = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (factory), "column"));
  const TlChange *change = get_change (gtk_list_item_get_item (item));
  g_autofree char *text = format (change, column, self->comparison->unit);
  GtkWidget *cell = gtk_list_item_get_child (item);
  double difference = column == DIFFERENCE ? tl_change_get_difference (change) : 0;

  if (column == NAME)
    {
      gtk_tree_expander_set_list_row (GTK_TREE_EXPANDER (cell), gtk_list_item_get_item (item));
      cell = gtk_tree_expander_get_child (GTK_TREE_EXPANDER (cell));
      gtk_widget_set_tooltip_text (cell, text);
    }

  gtk_inscription_set_text (GTK_INSCRIPTION (cell), text);
  gtk_widget_set_css_classes (cell, (const char *[]){ "numeric",
                                                      difference > 0   ? "error"
                                                      : difference < 0 ? "accent"
                                                                       : NULL,
                                                      NULL });
}

static void
toggle_row (TlChangeTable *self, guint position)
{
  g_autoptr (GtkTreeListRow) row =
      g_list_model_get_item (G_LIST_MODEL (gtk_column_view_get_model (self->view)), position);

  gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
}

static void
open_leading_rows (GtkTreeListModel *rows)
{
  double above = 0;

  for (guint position = 0; position < MOST_OPENED; position++)
    {
      g_autoptr (GtkTreeListRow) row = gtk_tree_list_model_get_row (rows, position);

      if (row == NULL || !gtk_tree_list_row_is_expandable (row)
          || fabs (tl_change_get_difference (get_change (row))) < LEADING_SHARE * above)
        break;

      above = fabs (tl_change_get_difference (get_change (row)));
      gtk_tree_list_row_set_expanded (row, TRUE);
    }
}

static void
tl_change_table_finalize (GObject *object)
{
  g_clear_pointer (&TL_CHANGE_TABLE (object)->comparison, tl_comparison_unref);

  G_OBJECT_CLASS (tl_change_table_parent_class)->finalize (object);
}

static void
tl_change_table_class_init (TlChangeTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_change_table_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-change-table.ui");
  gtk_widget_class_bind_template_child (widget_class, TlChangeTable, view);
  gtk_widget_class_bind_template_callback (widget_class, toggle_row);
}

static void
tl_change_table_init (TlChangeTable *self)
{
  const char *const titles[N_COLUMNS] = { _ ("Function"), _ ("Before"), _ ("After"),
                                          _ ("Difference"), _ ("Ratio") };

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < N_COLUMNS; i++)
    {
      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (titles[i], factory);

      g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (i));
      g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), GUINT_TO_POINTER (i));
      g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), self);
      gtk_column_view_column_set_expand (column, i == NAME);
      gtk_column_view_column_set_fixed_width (column, NUMBER_WIDTH);
      gtk_column_view_append_column (self->view, column);
    }

  tl_column_view_align_titles (self->view);
}

void
tl_change_table_show (TlChangeTable *self, TlComparison *comparison, gboolean by_function)
{
  const TlChange *root = comparison->paths;
  GtkTreeListModel *rows = gtk_tree_list_model_new (
      by_function ? list_changes (comparison->functions, comparison->n_functions)
                  : list_changes (&root[root->first_child], root->n_children),
      FALSE, FALSE, list_children, tl_comparison_ref (comparison),
      (GDestroyNotify) tl_comparison_unref);
  g_autoptr (GtkSingleSelection) selection = gtk_single_selection_new (G_LIST_MODEL (rows));

  open_leading_rows (rows);
  gtk_column_view_set_model (self->view, NULL);
  g_clear_pointer (&self->comparison, tl_comparison_unref);
  self->comparison = tl_comparison_ref (comparison);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
}
