#include "tl-statistics-pane.h"

#include "tl-array-model.h"
#include "tl-pictures.h"
#include "tl-search.h"
#include "tl-statistics.h"
#include "tl-units.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAME TL_N_STATS
#define NUMBER_WIDTH 104

enum
{
  FUNCTIONS = 1 << TL_TABLE_OF_FUNCTIONS,
  TRACKS = 1 << TL_TABLE_OF_TRACKS,
  COUNTERS = 1 << TL_TABLE_OF_COUNTERS,
};

typedef struct
{
  TlStat stat;
  const char *title;
  guint tables;
} Column;

static const Column columns[] = {
  { NAME, N_ ("Name"), FUNCTIONS | TRACKS | COUNTERS },
  { TL_STAT_COUNT, N_ ("Count"), FUNCTIONS | COUNTERS },
  { TL_STAT_TOTAL, N_ ("Total"), FUNCTIONS },
  { TL_STAT_SELF, N_ ("Self"), FUNCTIONS },
  { TL_STAT_MEAN, N_ ("Mean"), FUNCTIONS | COUNTERS },
  { TL_STAT_DEVIATION, N_ ("Deviation"), FUNCTIONS | COUNTERS },
  { TL_STAT_MIN, N_ ("Minimum"), FUNCTIONS | COUNTERS },
  { TL_STAT_MAX, N_ ("Maximum"), FUNCTIONS | COUNTERS },
  { TL_STAT_UTILISATION, N_ ("Utilisation"), TRACKS },
  { TL_STAT_COMPUTING, N_ ("Computing"), TRACKS },
  { TL_STAT_COMMUNICATING, N_ ("Waiting"), TRACKS },
  { TL_STAT_IDLE, N_ ("Idle"), TRACKS },
};

static const char *const empty_texts[TL_N_STATISTICS_TABLES] = {
  N_ ("No function runs in the selection"),
  N_ ("No track has spans or samples in the selection"),
  N_ ("No counter is read in the selection"),
};

struct _TlStatisticsPane
{
  TlPane parent_instance;

  GtkLabel *summary;
  GtkStack *stack;
  GtkWidget *table;
  GtkColumnView *view;
  GtkLabel *empty;

  TlArrayModel *rows; /* the view holds these two */
  GtkSingleSelection *selection;
  TlStatisticsTable shown;
  TlStat sorted_by;
  gboolean is_descending;
};

typedef struct
{
  TlStatisticsTable table;
  TlStat sorted_by;
  gboolean is_descending;
} Request;

G_DEFINE_FINAL_TYPE (TlStatisticsPane, tl_statistics_pane, TL_TYPE_PANE)

static gpointer
measure (TlTrace *trace,
         const TlFilter *filter,
         gconstpointer data,
         GCancellable *cancellable,
         GError **error)
{
  const Request *request = data;
  TlStatistics *statistics = tl_statistics_new (trace, filter, request->table, cancellable, error);

  if (statistics != NULL)
    tl_statistics_sort (statistics, request->sorted_by, request->is_descending);
  return statistics;
}

static void
on_activated (TlStatisticsPane *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (self->rows), position);
  const TlStatisticsRow *row = tl_array_item_get (item);

  if (self->shown == TL_TABLE_OF_FUNCTIONS)
    {
      g_autoptr (GBytes) contexts =
          tl_search_key (tl_pane_get_trace (self), row->id, TL_COLOR_BY_FUNCTION);

      tl_selection_set_highlight (tl_pane_get_selection (self), row->name, contexts);
    }
  else
    {
      tl_document_choose_track (tl_pane_get_document (self), row->id, FALSE);
    }
}

/* The rows are sorted on the worker. GTK 4.8 does not say by which column a view is sorted, so each
 * column's sorter notes that it was asked. */
static int
note_column (gconstpointer pane, gconstpointer other, gpointer column)
{
  ((TlStatisticsPane *) pane)->sorted_by = ((const Column *) column)->stat;
  return -1;
}

/* A first click on a figure puts the greatest first. */
static void
on_sorted (TlStatisticsPane *self, GtkSorterChange change, GtkSorter *sorter)
{
  GtkOrdering order = gtk_sorter_compare (sorter, self, sorter);

  self->is_descending = (order == GTK_ORDERING_SMALLER) != (self->sorted_by == NAME);
  if (order != GTK_ORDERING_EQUAL && tl_pane_get_document (self) != NULL)
    tl_pane_invalidate (self);
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *item, const Column *column)
{
  GtkWidget *cell = g_object_new (GTK_TYPE_INSCRIPTION, "xalign", column->stat == NAME ? 0.0 : 1.0,
                                  "min-chars", column->stat == NAME ? 20 : 8, "text-overflow",
                                  GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);

  if (column->stat != NAME)
    gtk_widget_add_css_class (cell, "numeric");
  gtk_list_item_set_child (item, cell);
}

/* Of the tables, only that of counters has rows without an id. */
static TlNumber
format (const TlStatisticsRow *row, TlStat stat)
{
  double value = row->values[stat];

  if (isnan (value))
    return (TlNumber){ "" };
  if (stat == TL_STAT_UTILISATION)
    return tl_format_value (value, TL_UNIT_PERCENT);
  if (stat == TL_STAT_COUNT || row->id == TL_NONE)
    return tl_format_value (value, TL_UNIT_NONE);
  return tl_format_duration (value);
}

static void
bind_cell (GtkWidget *cell, gconstpointer element, gpointer data)
{
  const TlStatisticsRow *row = element;
  const Column *column = data;

  gtk_inscription_set_text (GTK_INSCRIPTION (cell),
                            column->stat == NAME ? row->name : format (row, column->stat).text);
  if (column->stat == NAME)
    gtk_widget_set_tooltip_text (cell, row->name);
}

static void
add_column (TlStatisticsPane *self, const Column *column, gboolean sorts)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) added = gtk_column_view_column_new (_ (column->title), factory);
  g_autoptr (GtkSorter) sorter =
      GTK_SORTER (gtk_custom_sorter_new (note_column, (gpointer) column, NULL));

  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), (gpointer) column);
  tl_array_factory_bind (factory, bind_cell, (gpointer) column);
  gtk_column_view_column_set_sorter (added, sorter);
  gtk_column_view_column_set_resizable (added, TRUE);
  gtk_column_view_column_set_expand (added, column->stat == NAME);
  gtk_column_view_column_set_fixed_width (added,
                                          column->stat == NAME ? 2 * NUMBER_WIDTH : NUMBER_WIDTH);
  gtk_column_view_append_column (self->view, added);
  if (sorts)
    gtk_column_view_sort_by_column (self->view, added, GTK_SORT_ASCENDING);
}

static void
show_columns (TlStatisticsPane *self, TlStatisticsTable table)
{
  TlStat sorted_by = table == TL_TABLE_OF_FUNCTIONS ? TL_STAT_SELF : NAME;
  GListModel *shown = gtk_column_view_get_columns (self->view);

  self->shown = table;
  tl_array_model_set_array (self->rows, NULL);
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (shown) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (shown, 0);

      gtk_column_view_remove_column (self->view, column);
    }

  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    if ((columns[i].tables >> table) & 1)
      add_column (self, &columns[i], columns[i].stat == sorted_by);
  tl_column_view_align_titles (self->view);
}

static void
on_measured (gpointer owner, gpointer result, const GError *error)
{
  TlStatisticsPane *self = owner;
  g_autoptr (TlStatistics) statistics = result;
  g_autofree char *summary = NULL;

  if (statistics == NULL)
    {
      gtk_label_set_text (self->empty, error->message);
      gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->empty));
      return;
    }

  if (!isnan (statistics->mean_utilisation))
    summary =
        g_strdup_printf (_ ("Mean utilisation: %s"),
                         tl_format_value (statistics->mean_utilisation, TL_UNIT_PERCENT).text);

  gtk_label_set_text (self->summary, summary != NULL ? summary : "");
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  tl_array_model_set_array (self->rows, statistics->rows);
  gtk_label_set_text (self->empty, _ (empty_texts[self->shown]));
  gtk_stack_set_visible_child (self->stack,
                               statistics->rows->len > 0 ? self->table : GTK_WIDGET (self->empty));
}

static const TlQueryKind query_kind = { measure, on_measured, g_free,
                                        (GDestroyNotify) tl_statistics_free };

static void
tl_statistics_pane_refresh (TlPane *pane)
{
  TlStatisticsPane *self = TL_STATISTICS_PANE (pane);
  TlStatisticsTable table = MIN (tl_pane_get_choice (pane), TL_N_STATISTICS_TABLES - 1);

  if (table != self->shown)
    show_columns (self, table);
  tl_pane_ask (pane, g_memdup2 (&(Request){ table, self->sorted_by, self->is_descending },
                                sizeof (Request)));
}

static gboolean
tl_statistics_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_child_focus (TL_STATISTICS_PANE (widget)->table, GTK_DIR_TAB_FORWARD)
         || gtk_widget_child_focus (gtk_widget_get_first_child (widget), GTK_DIR_TAB_FORWARD);
}

static void
tl_statistics_pane_class_init (TlStatisticsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = tl_statistics_pane_grab_focus;
  TL_PANE_CLASS (klass)->refresh = tl_statistics_pane_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-statistics-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlStatisticsPane, summary);
  gtk_widget_class_bind_template_child (widget_class, TlStatisticsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, TlStatisticsPane, table);
  gtk_widget_class_bind_template_child (widget_class, TlStatisticsPane, view);
  gtk_widget_class_bind_template_child (widget_class, TlStatisticsPane, empty);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_install_property_action (widget_class, "statistics.table", "choice");
}

static void
tl_statistics_pane_init (TlStatisticsPane *self)
{
  g_autoptr (GtkSingleSelection) model = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->rows = tl_array_model_new ();
  self->selection = model = gtk_single_selection_new (G_LIST_MODEL (self->rows));
  tl_watch (gtk_column_view_get_sorter (self->view), "changed", on_sorted, self);
  gtk_single_selection_set_can_unselect (model, TRUE);
  gtk_single_selection_set_autoselect (model, FALSE);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (model));

  show_columns (self, TL_TABLE_OF_FUNCTIONS);
  tl_pictures_set_title (self->table, _ ("Statistics"));
}
