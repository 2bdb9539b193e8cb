#include "tl-legend-pane.h"

#include "tl-array-model.h"
#include "tl-legend-row.h"
#include "tl-search.h"

struct _TlLegendPane
{
  TlPane parent_instance;

  GtkListView *list;
  TlArrayModel *entries; /* the list holds it */
};

G_DEFINE_FINAL_TYPE (TlLegendPane, tl_legend_pane, TL_TYPE_PANE)

static TlColoring *
get_coloring (TlLegendPane *self)
{
  return tl_document_get_coloring (tl_pane_get_document (self));
}

static gpointer
list_entries (TlTrace *trace,
              const TlFilter *filter,
              gconstpointer mode,
              GCancellable *cancellable,
              GError **error)
{
  return tl_legend_new (trace, filter, *(const TlColorMode *) mode, cancellable);
}

static void
on_listed (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (GArray) entries = result;

  tl_array_model_set_array (TL_LEGEND_PANE (owner)->entries, entries);
}

static const TlQueryKind query_kind = { list_entries, on_listed, g_free,
                                        (GDestroyNotify) g_array_unref };

static void
tl_legend_pane_refresh (TlPane *pane)
{
  TlColorMode mode = tl_coloring_get_mode (get_coloring (TL_LEGEND_PANE (pane)));

  tl_pane_ask (pane, g_memdup2 (&mode, sizeof mode));
}

static void
on_mode_chosen (TlLegendPane *self)
{
  tl_array_model_set_array (self->entries, NULL);
  tl_coloring_set_mode (get_coloring (self), MIN (tl_pane_get_choice (self), TL_N_COLOR_MODES - 1));
  tl_pane_invalidate (self);
  tl_document_colors_changed (tl_pane_get_document (self));
}

static void
on_colors_changed (TlLegendPane *self)
{
  g_object_set (self, "choice", tl_coloring_get_mode (get_coloring (self)), NULL);
}

static void
reset (TlLegendPane *self)
{
  tl_coloring_show_all (get_coloring (self));
  tl_coloring_forget_choices (get_coloring (self));
  tl_document_colors_changed (tl_pane_get_document (self));
}

static void
on_activated (TlLegendPane *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (self->entries), position);
  const TlLegendEntry *entry = tl_array_item_get (item);
  g_autoptr (GBytes) contexts = tl_search_key (tl_pane_get_trace (self), entry->function,
                                               tl_coloring_get_mode (get_coloring (self)));

  tl_selection_set_highlight (tl_pane_get_selection (self), entry->label, contexts);
}

static void
set_up_row (TlLegendPane *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (TL_TYPE_LEGEND_ROW, NULL));
}

static void
bind_row (GtkWidget *row, gconstpointer entry, gpointer self)
{
  tl_legend_row_show (TL_LEGEND_ROW (row), tl_pane_get_document (self), entry);
}

static void
tl_legend_pane_start (TlPane *pane)
{
  g_signal_connect (pane, "notify::choice", G_CALLBACK (on_mode_chosen), NULL);
  tl_watch (tl_pane_get_document (pane), "colors-changed", on_colors_changed, pane);
}

static void
tl_legend_pane_class_init (TlLegendPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TL_PANE_CLASS (klass)->start = tl_legend_pane_start;
  TL_PANE_CLASS (klass)->refresh = tl_legend_pane_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-legend-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlLegendPane, list);
  gtk_widget_class_bind_template_callback (widget_class, reset);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_install_property_action (widget_class, "legend.mode", "choice");
}

static void
tl_legend_pane_init (TlLegendPane *self)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkNoSelection) model = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->entries = tl_array_model_new ();
  model = gtk_no_selection_new (G_LIST_MODEL (self->entries));
  tl_watch (factory, "setup", set_up_row, self);
  tl_array_factory_bind (factory, bind_row, self);
  gtk_list_view_set_factory (self->list, factory);
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (model));
}
