#include "tl-tree-columns.h"

#include "tl-name-cell.h"
#include "tl-row-text.h"
#include "tl-value-cell.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAME_WIDTH 300
#define WIDE_NAME_WIDTH 440
#define SOURCE_WIDTH 140
#define VALUE_WIDTH 144
#define BARE_VALUE_WIDTH 96
#define TITLE_CHARACTER_WIDTH 7
#define WIDEST_VALUE 240
#define MOST_METRICS_AT_FIRST 8

/* What a sortable column shows. It is the data of the column, its cells and its sorter. */
typedef struct
{
  guint metric; /* TL_NONE for the function */
  gboolean is_exclusive;
} Key;

#define KEY "tl-key"

static const Key *
get_key (gpointer object)
{
  return g_object_get_data (object, KEY);
}

/* GTK 4.8 does not say which column is sorted, so each sorter signs the object that it is given. */
static int
sign (gconstpointer probe, gconstpointer other, gpointer key)
{
  g_object_set_data ((GObject *) probe, KEY, key);
  return GTK_ORDERING_SMALLER;
}

static GtkWidget *
create_cell (const Key *key)
{
  GtkWidget *source;

  if (key != NULL)
    return key->metric == TL_NONE ? tl_name_cell_new () : tl_value_cell_new ();

  source = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, "xalign", 0.0,
                         "single-line-mode", TRUE, NULL);
  gtk_widget_add_css_class (source, "source");
  return source;
}

/* Code with no source is known by its module. */
static char *
dup_source (const TlTreeItem *item)
{
  TlSite source = tl_row_get_source (item->trace, &item->node);

  return tl_site_to_string (source.file != NULL ? source : (TlSite){ item->function->module, 0 },
                            FALSE);
}

static void
fill_cell (TlTreeItem *item, GtkWidget *cell)
{
  const Key *key = get_key (cell);

  if (key == NULL)
    {
      g_autofree char *source = dup_source (item);

      gtk_label_set_text (GTK_LABEL (cell), source != NULL ? source : "");
    }
  else if (key->metric == TL_NONE)
    {
      tl_name_cell_set_item (TL_NAME_CELL (cell), item);
    }
  else
    {
      const TlTreeValue *value = &item->values[key->metric];

      tl_value_cell_set (TL_VALUE_CELL (cell),
                         key->is_exclusive ? value->cost.exclusive : value->cost.inclusive,
                         value->total, tl_trace_get_metric (item->trace, key->metric));
    }
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *list_item, Key *key)
{
  GtkWidget *cell = create_cell (key);

  g_object_set_data (G_OBJECT (cell), KEY, key);
  gtk_list_item_set_child (list_item, cell);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  g_signal_connect (gtk_list_item_get_item (list_item), "changed", G_CALLBACK (fill_cell),
                    gtk_list_item_get_child (list_item));
  fill_cell (gtk_list_item_get_item (list_item), gtk_list_item_get_child (list_item));
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  g_signal_handlers_disconnect_by_data (gtk_list_item_get_item (list_item),
                                        gtk_list_item_get_child (list_item));
}

/* The source column has no key. */
static void
add_column (GtkColumnView *view, guint position, const char *title, int width, const Key *key)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);
  Key *owned = key != NULL ? g_memdup2 (key, sizeof *key) : NULL;
  g_autoptr (GtkCustomSorter) sorter =
      key != NULL ? gtk_custom_sorter_new (sign, owned, NULL) : NULL;

  g_object_set_data_full (G_OBJECT (column), KEY, owned, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), owned);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);

  gtk_column_view_column_set_sorter (column, GTK_SORTER (sorter));
  gtk_column_view_column_set_fixed_width (column, width);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, key != NULL && key->metric == TL_NONE);
  gtk_column_view_insert_column (view, position, column);
}

/* The columns belong to the view. */
static GtkColumnViewColumn *
get_column (GtkColumnView *view, guint position)
{
  GtkColumnViewColumn *column =
      g_list_model_get_item (gtk_column_view_get_columns (view), position);

  if (column != NULL)
    g_object_unref (column);
  return column;
}

static guint
get_metric (GtkColumnViewColumn *column)
{
  return get_key (column) != NULL ? get_key (column)->metric : TL_NONE;
}

/* Where a metric's columns start, or would. */
static guint
find_position (GtkColumnView *view, guint metric)
{
  GtkColumnViewColumn *column;
  guint position = 0;

  while ((column = get_column (view, position)) != NULL
         && (get_metric (column) == TL_NONE || get_metric (column) < metric))
    position++;
  return position;
}

static void
add_value_column (GtkColumnView *view, TlTrace *trace, const Key *key)
{
  const TlMetric *metric = tl_trace_get_metric (trace, key->metric);
  const char *side = tl_trace_has_launches (trace)
                         ? (key->is_exclusive ? _ ("own") : _ ("with all it launched"))
                         : (key->is_exclusive ? _ ("exclusive") : _ ("inclusive"));
  g_autofree char *title =
      g_strjoin ("\n", metric->title, metric->flags & TL_METRIC_SELF_ONLY ? NULL : side, NULL);
  int title_width =
      (int) MIN ((g_utf8_strlen (metric->title, -1) + 4) * TITLE_CHARACTER_WIDTH, WIDEST_VALUE);

  add_column (
      view, find_position (view, key->metric + 1), title,
      MAX (title_width, metric->flags & TL_METRIC_NO_SHARE ? BARE_VALUE_WIDTH : VALUE_WIDTH), key);
}

static gboolean
has_no_times (const TlMetric *metric)
{
  return metric->source == TL_METRIC_STORED || metric->source == TL_METRIC_STATED
         || metric->source == TL_METRIC_DERIVED;
}

static gboolean
has_sources (TlTrace *trace)
{
  const TlSymbols *symbols = tl_trace_get_symbols (trace);

  for (guint32 i = 0; i < tl_symbols_get_n_functions (symbols); i++)
    if (tl_symbols_get_functions (symbols)[i].file != NULL
        || tl_symbols_get_functions (symbols)[i].module != NULL)
      return TRUE;
  return FALSE;
}

void
tl_tree_columns_add (GtkColumnView *view, TlTrace *trace)
{
  guint n_chosen = 0;

  add_column (view, 0, _ ("Function"), tl_trace_has_sites (trace) ? WIDE_NAME_WIDTH : NAME_WIDTH,
              &(Key){ .metric = TL_NONE });
  if (has_sources (trace))
    add_column (view, 1, _ ("Source"), SOURCE_WIDTH, NULL);

  for (guint id = 0; id < tl_trace_get_n_metrics (trace); id++)
    {
      const TlMetric *metric = tl_trace_get_metric (trace, id);

      if (id == tl_trace_get_main_metric (trace)
          || (!(metric->flags & (TL_METRIC_HIDDEN | TL_METRIC_INTERNAL | TL_METRIC_EMPTY))
              && (!has_no_times (metric) || n_chosen++ + 1 < MOST_METRICS_AT_FIRST)))
        tl_tree_columns_set_metric (view, trace, id, TRUE);
    }
}

gboolean
tl_tree_columns_has_metric (GtkColumnView *view, guint metric)
{
  GtkColumnViewColumn *column = get_column (view, find_position (view, metric));

  return column != NULL && get_metric (column) == metric;
}

void
tl_tree_columns_set_metric (GtkColumnView *view, TlTrace *trace, guint metric, gboolean is_chosen)
{
  TlMetricFlags flags = tl_trace_get_metric (trace, metric)->flags;

  while (!is_chosen && tl_tree_columns_has_metric (view, metric))
    gtk_column_view_remove_column (view, get_column (view, find_position (view, metric)));
  if (!is_chosen || tl_tree_columns_has_metric (view, metric))
    return;

  if (!(flags & TL_METRIC_SELF_ONLY))
    add_value_column (view, trace, &(Key){ metric, FALSE });
  if (!(flags & TL_METRIC_INCLUSIVE_ONLY))
    add_value_column (view, trace, &(Key){ metric, TRUE });
}

void
tl_tree_columns_hide_empty (GtkColumnView *view, const TlCallTree *tree)
{
  GtkColumnViewColumn *column;

  for (guint position = 0; (column = get_column (view, position)) != NULL; position++)
    if (get_metric (column) != TL_NONE)
      gtk_column_view_column_set_visible (
          column, !has_no_times (tl_trace_get_metric (tl_call_tree_get_totals (tree)->paths->trace,
                                                      get_metric (column)))
                      || tl_call_tree_has_values (tree, get_metric (column)));
}

gboolean
tl_tree_columns_get_order (GtkColumnView *view, TlTreeOrder *order)
{
  g_autoptr (GObject) probe = g_object_new (G_TYPE_OBJECT, NULL);
  GtkOrdering ordering = gtk_sorter_compare (gtk_column_view_get_sorter (view), probe, view);
  const Key *key = get_key (probe);

  if (key == NULL)
    return FALSE;

  *order = (TlTreeOrder){ order->direction, key->metric, key->is_exclusive,
                          ordering == GTK_ORDERING_SMALLER };
  return TRUE;
}

void
tl_tree_columns_set_order (GtkColumnView *view, const TlTreeOrder *order)
{
  GListModel *columns = gtk_column_view_get_columns (view);
  GtkColumnViewColumn *nearest = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (columns); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);
      const Key *key = get_key (column);

      if (key != NULL && key->metric == order->metric
          && (nearest == NULL || key->is_exclusive == order->by_exclusive))
        nearest = column;
    }

  /* Without the first call, GTK 4.8 leaves the arrow on the column that was sorted before. */
  gtk_column_view_sort_by_column (view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column (view, nearest,
                                  order->ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

void
tl_tree_columns_fill_menu (GtkColumnView *view, GMenu *menu, const char *action)
{
  GListModel *columns = gtk_column_view_get_columns (view);

  g_menu_remove_all (menu);
  for (guint i = 0; i < g_list_model_get_n_items (columns); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);
      g_autoptr (GString) label = g_string_new (gtk_column_view_column_get_title (column));
      g_autoptr (GMenuItem) item = NULL;
      const Key *key = get_key (column);

      if (key == NULL || !gtk_column_view_column_get_visible (column))
        continue;

      /* In a menu, one underscore would mark a mnemonic. */
      g_string_replace (label, "_", "__", 0);
      g_string_replace (label, "\n", ", ", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, action, "(ub)", key->metric, key->is_exclusive);
      g_menu_append_item (menu, item);
    }
}
