#include "tl-memory-pane.h"

#include "tl-band-editor.h"
#include "tl-block-table.h"
#include "tl-chart-panel.h"
#include "tl-choices.h"
#include "tl-condition-editor.h"
#include "tl-filter-sentence.h"
#include "tl-heatmap-view.h"
#include "tl-memory-frame.h"

#include <glib/gi18n.h>

#define ROWS TL_CHOICES ("size", "lifetime", "site")
#define MEASURES TL_CHOICES ("allocated", "live", "count")
#define SCALES TL_CHOICES ("log", "linear")

static const TlCondition live_at_end = { .kind = TL_IF_LIVE_AT_END };

struct _TlMemoryPane
{
  AdwBin parent_instance;

  GtkWidget *leaks_button;
  GtkMenuButton *bands_button;
  TlFilterSentence *sentence;
  TlConditionEditor *editor;
  TlBandEditor *bands;
  GtkWidget *charts;
  TlHeatmapView *heatmap;
  TlBlockTable *table;

  TlDocument *document;
  GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE (TlMemoryPane, tl_memory_pane, ADW_TYPE_BIN)

static void
change_look (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlMemoryPane *self = user_data;

  g_simple_action_set_state (action, state);
  tl_heatmap_view_set_look (self->heatmap, tl_actions_get_choice (self->actions, "rows", ROWS),
                            tl_actions_get_choice (self->actions, "color", MEASURES),
                            tl_actions_get_choice (self->actions, "scale", SCALES) != 0,
                            tl_actions_is_on (self->actions, "time-of-day"));
}

static void
edit_bands (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup (TL_MEMORY_PANE (self)->bands_button);
}

static void
on_bands_changed (TlMemoryPane *self)
{
  g_autoptr (GPtrArray) named = tl_band_editor_list (self->bands);
  GtkWidget *first = gtk_widget_get_first_child (self->charts);

  for (GtkWidget *panel = first; panel != NULL; panel = gtk_widget_get_next_sibling (panel))
    tl_chart_panel_set_bands (TL_CHART_PANEL (panel), named);
  tl_chart_panel_offer_bands (TL_CHART_PANEL (first));
}

static void
change_live_at_end (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlMemoryPane *self = user_data;
  g_auto (TlFilter) filter = tl_filter_copy (tl_document_get_filter (self->document));
  const TlCondition *old = tl_filter_find_condition (&filter, TL_IF_LIVE_AT_END);

  if (old != NULL)
    tl_filter_remove_condition (&filter, NULL, old);
  if (g_variant_get_boolean (state))
    tl_filter_add_condition (&filter, &live_at_end);
  tl_selection_set_filter (tl_document_get_selection (self->document), &filter);
}

/* Blocks get other sites, so a choice of sites would no longer mean what it did. */
static void
change_own_code (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlMemoryPane *self = user_data;
  g_auto (TlFilter) filter = tl_filter_copy (tl_document_get_filter (self->document));

  filter.charges_own_code = g_variant_get_boolean (state);
  tl_filter_remove_groups (&filter, TL_SPLIT_SITE, TL_SPLIT_FILE);
  tl_selection_set_filter (tl_document_get_selection (self->document), &filter);
}

/* With the focus in a part that is hidden, the pane's keys would stop working. */
static void
show_part (TlMemoryPane *self, GtkWidget *part, gboolean is_shown)
{
  if (!is_shown && (gtk_widget_get_state_flags (part) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_widget_grab_focus (GTK_WIDGET (self->heatmap));
  gtk_widget_set_visible (part, is_shown);
}

static void
change_editor (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlMemoryPane *self = user_data;

  g_simple_action_set_state (action, state);
  show_part (self, GTK_WIDGET (self->editor), g_variant_get_boolean (state));
  if (g_variant_get_boolean (state))
    gtk_widget_grab_focus (GTK_WIDGET (self->editor));
}

static void
change_list (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlMemoryPane *self = user_data;

  g_simple_action_set_state (action, state);
  show_part (self, GTK_WIDGET (self->table), g_variant_get_boolean (state));
}

static void
on_selection_changed (TlMemoryPane *self)
{
  const TlFilter *filter = tl_document_get_filter (self->document);
  const TlCondition *leaks = tl_filter_find_condition (filter, TL_IF_LIVE_AT_END);

  g_simple_action_set_state (tl_actions_get (self->actions, "live-at-end"),
                             g_variant_new_boolean (leaks != NULL && !leaks->is_negated));
  g_simple_action_set_state (tl_actions_get (self->actions, "own-code"),
                             g_variant_new_boolean (filter->charges_own_code));
}

static gboolean
tl_memory_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TL_MEMORY_PANE (widget)->heatmap));
}

static void
tl_memory_pane_dispose (GObject *object)
{
  TlMemoryPane *self = TL_MEMORY_PANE (object);

  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_MEMORY_PANE);
  g_clear_object (&self->actions);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (tl_memory_pane_parent_class)->dispose (object);
}

static void
tl_memory_pane_class_init (TlMemoryPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_memory_pane_dispose;
  widget_class->grab_focus = tl_memory_pane_grab_focus;

  g_type_ensure (TL_TYPE_BAND_EDITOR);
  g_type_ensure (TL_TYPE_BLOCK_TABLE);
  g_type_ensure (TL_TYPE_CHART_PANEL);
  g_type_ensure (TL_TYPE_CONDITION_EDITOR);
  g_type_ensure (TL_TYPE_FILTER_SENTENCE);
  g_type_ensure (TL_TYPE_HEATMAP_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-memory-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, leaks_button);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, bands_button);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, sentence);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, editor);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, bands);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, charts);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, heatmap);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, table);
  gtk_widget_class_bind_template_callback (widget_class, on_bands_changed);
}

static void
tl_memory_pane_init (TlMemoryPane *self)
{
  static const GActionEntry entries[] = {
    { .name = "rows", .parameter_type = "s", .state = "'size'", .change_state = change_look },
    { .name = "color", .parameter_type = "s", .state = "'allocated'", .change_state = change_look },
    { .name = "scale", .parameter_type = "s", .state = "'log'", .change_state = change_look },
    { .name = "time-of-day", .state = "false", .change_state = change_look },
    { .name = "bands", .activate = edit_bands },
    { .name = "live-at-end", .state = "false", .change_state = change_live_at_end },
    { .name = "own-code", .state = "false", .change_state = change_own_code },
    { .name = "filter", .state = "false", .change_state = change_editor },
    { .name = "list", .state = "false", .change_state = change_list },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "memory", G_ACTION_GROUP (self->actions));
}

void
tl_memory_pane_set_document (TlMemoryPane *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  tl_filter_sentence_set_document (self->sentence, document);
  tl_condition_editor_set_document (self->editor, document);
  tl_band_editor_set_document (self->bands, document);
  tl_chart_panel_set_document (TL_CHART_PANEL (gtk_widget_get_first_child (self->charts)),
                               document);
  tl_plot_set_document (TL_PLOT (self->heatmap), document);
  tl_block_table_set_document (self->table, document);

  g_signal_connect_object (tl_document_get_selection (document), "changed",
                           G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  on_selection_changed (self);

  g_simple_action_set_enabled (
      tl_actions_get (self->actions, "time-of-day"),
      tl_memory_is_date (tl_trace_get_begin_ns (tl_document_get_trace (document))));
  if (!tl_trace_get_heap (tl_document_get_trace (document))->has_lifetimes)
    {
      g_simple_action_set_enabled (tl_actions_get (self->actions, "live-at-end"), FALSE);
      gtk_widget_set_tooltip_text (self->leaks_button,
                                   _ ("This trace records no deaths of blocks"));
    }
}

TlBandEditor *
tl_memory_pane_get_bands (TlMemoryPane *self)
{
  return self->bands;
}
