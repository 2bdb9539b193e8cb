#include "tl-trace-view.h"

#include "tl-depth-control.h"
#include "tl-details-pane.h"
#include "tl-document-actions.h"
#include "tl-file-actions.h"
#include "tl-find-bar.h"
#include "tl-findings-pane.h"
#include "tl-info-window.h"
#include "tl-legend-pane.h"
#include "tl-memory-pane.h"
#include "tl-messages-pane.h"
#include "tl-overview-view.h"
#include "tl-pane-share.h"
#include "tl-pictures.h"
#include "tl-selection-bar.h"
#include "tl-statistics-pane.h"
#include "tl-time-bar.h"
#include "tl-timeline.h"
#include "tl-tree-pane.h"

#include <glib/gi18n.h>

/* With more tracks the timeline starts as an overview. */
#define MOST_TRACKS_IN_ROWS 256

/* With more spans, findings wait until they are asked for. */
#define MOST_SPANS_EXAMINED 100000000

/* The plots can show together. The panes from TREE on take turns below them. */
enum
{
  TIMELINE,
  MEMORY,
  TREE,
  STATISTICS,
  MESSAGES,
  FINDINGS,
  N_PANES
};

/* The ids of the panes in the template. Their buttons' ids end in "_button". */
static const char *const pane_ids[N_PANES] = { "timeline",   "memory",   "tree",
                                               "statistics", "messages", "findings" };

struct _TlTraceView
{
  AdwBin parent_instance;

  GtkWidget *banner;
  GtkLabel *banner_text;
  GtkWidget *symbols_button;
  TlPane *depth;
  TlPane *selection_bar;
  AdwBin *options;
  GtkMenuButton *menu_button;
  GMenu *pictures_menu;
  TlTimeBar *time_bar;
  TlFindBar *find_bar;

  GtkPaned *panes;
  GtkPaned *plots;
  GtkStack *timeline_stack;
  GtkStack *memory_stack;
  GtkStack *analysis;
  GtkLabel *timeline_advice;
  GtkLabel *memory_advice;
  GtkToggleButton *buttons[N_PANES];
  GtkWidget *views[N_PANES];
  TlPlot *overview;
  TlDetailsPane *details;
  GtkWidget *legend;
  GtkMenuButton *bookmarks_button;
  TlBookmarks *bookmarks;

  TlDocument *document;
  TlViewKeeper *keeper;
  gboolean has_duration;
  guint n_quiet_frames;
};

enum
{
  PROP_OVERVIEW = 1,
  PROP_LEGEND
};

static guint ready_signal;

G_DEFINE_FINAL_TYPE (TlTraceView, tl_trace_view, ADW_TYPE_BIN)

static gboolean
is_on (TlTraceView *self, guint pane)
{
  return gtk_toggle_button_get_active (self->buttons[pane]);
}

static gboolean
shows_overview (TlTraceView *self)
{
  return gtk_stack_get_visible_child (self->timeline_stack) == GTK_WIDGET (self->overview);
}

static gboolean
has_focus_within (gpointer widget)
{
  return (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static gboolean
focus_pane (TlTraceView *self, guint pane)
{
  GtkWidget *widget =
      pane == TIMELINE && shows_overview (self) ? GTK_WIDGET (self->overview) : self->views[pane];

  return is_on (self, pane) && gtk_widget_get_sensitive (widget) && gtk_widget_grab_focus (widget);
}

static void
on_pane_toggled (TlTraceView *self, GtkToggleButton *button)
{
  gboolean has_plots = is_on (self, TIMELINE) || is_on (self, MEMORY), has_analysis = FALSE;

  for (guint pane = TREE; pane < N_PANES; pane++)
    if (self->buttons[pane] == button && is_on (self, pane))
      {
        gtk_stack_set_visible_child (self->analysis, self->views[pane]);
        for (guint other = TREE; other < N_PANES; other++)
          gtk_toggle_button_set_active (self->buttons[other], other == pane);
      }
  for (guint pane = TREE; pane < N_PANES; pane++)
    has_analysis |= is_on (self, pane);

  gtk_widget_set_visible (GTK_WIDGET (self->plots), has_plots);
  gtk_widget_set_visible (GTK_WIDGET (self->time_bar), has_plots && self->has_duration);
  gtk_widget_set_visible (GTK_WIDGET (self->analysis), has_analysis);
  if (!has_plots && !has_analysis)
    gtk_toggle_button_set_active (button, TRUE);
}

/* Shows and focuses a pane, or hides it if it has the focus already. */
static void
switch_pane (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTraceView *self = TL_TRACE_VIEW (widget);
  guint pane = MIN (g_variant_get_uint32 (parameter), N_PANES - 1);
  gboolean was_shown = is_on (self, pane);
  gboolean had_focus = has_focus_within (pane == TIMELINE ? GTK_WIDGET (self->timeline_stack)
                                         : pane == MEMORY ? GTK_WIDGET (self->memory_stack)
                                                          : self->views[pane]);

  if (!gtk_widget_get_visible (GTK_WIDGET (self->buttons[pane])))
    return;

  gtk_toggle_button_set_active (self->buttons[pane], TRUE);
  if ((had_focus || !focus_pane (self, pane)) && was_shown)
    {
      gtk_toggle_button_set_active (self->buttons[pane], FALSE);
      gtk_widget_grab_focus (widget);
    }
}

static void
show_timeline (TlTraceView *self)
{
  if (self->has_duration)
    gtk_toggle_button_set_active (self->buttons[TIMELINE], TRUE);
}

static void
set_overview (TlTraceView *self, gboolean is_wanted)
{
  gboolean had_focus = has_focus_within (self->timeline_stack);

  if (!self->has_duration || is_wanted == shows_overview (self))
    return;

  show_timeline (self);
  gtk_stack_set_visible_child_name (self->timeline_stack, is_wanted ? "overview" : "plot");
  if (had_focus)
    focus_pane (self, TIMELINE);
  g_object_notify (G_OBJECT (self), "overview");
}

/* Only the rows can show one item. */
static void
on_item_revealed (TlTraceView *self)
{
  show_timeline (self);
  set_overview (self, FALSE);
}

static void
on_highlight_changed (TlTraceView *self, TlSelection *selection)
{
  if (tl_selection_get_highlight (selection) != NULL)
    show_timeline (self);
}

static void
ask_for_text (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTraceView *self = TL_TRACE_VIEW (widget);

  show_timeline (self);
  if (g_str_equal (action, "trace.search"))
    tl_find_bar_open (self->find_bar);
  else if (g_str_equal (action, "trace.type-range"))
    tl_time_bar_ask_range (self->time_bar);
  else
    tl_time_bar_ask_filter (self->time_bar);
}

static void
find (GtkWidget *widget, const char *action, GVariant *direction)
{
  tl_find_bar_step (TL_TRACE_VIEW (widget)->find_bar, g_variant_get_int32 (direction));
}

static void
take_focus (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus (widget);
}

static void
fold_rows (GtkWidget *widget, const char *action, GVariant *folds)
{
  tl_timeline_fold_all (TL_TIMELINE (TL_TRACE_VIEW (widget)->views[TIMELINE]),
                        !g_variant_get_boolean (folds));
}

static void
show_bookmarks (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (TL_TRACE_VIEW (widget)->bookmarks_button);
}

static void
show_memory (TlTraceView *self)
{
  gtk_toggle_button_set_active (self->buttons[MEMORY], TRUE);
}

static void
on_found (TlTraceView *self, guint n_findings)
{
  g_autofree char *label = g_strdup_printf (_ ("Findings (%u)"), n_findings);

  if (n_findings > 0)
    gtk_button_set_label (GTK_BUTTON (self->buttons[FINDINGS]), label);
}

static void
list_pictures (GtkMenuButton *button, gpointer self)
{
  tl_pictures_fill_menu (self, TL_TRACE_VIEW (self)->pictures_menu, "trace.save-picture");
}

static void
show_information (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTrace *trace = tl_document_get_trace (TL_TRACE_VIEW (widget)->document);

  gtk_window_present (tl_info_window_new (GTK_WINDOW (gtk_widget_get_root (widget)), trace,
                                          g_str_equal (action, "trace.warnings")));
}

static void
hide_banner (TlTraceView *self)
{
  gtk_widget_set_visible (self->banner, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
show_banner (TlTraceView *self, TlTrace *trace)
{
  const char *symbols_advice = tl_trace_get_advice (trace, TL_TOPIC_SYMBOLS);
  gsize n_warnings;
  g_autofree char *text = NULL;

  tl_trace_get_warnings (trace, &n_warnings);
  if (tl_trace_is_complete (trace) && symbols_advice != NULL)
    text = g_strdup (symbols_advice);
  else if (tl_trace_is_complete (trace))
    text = g_strdup_printf (ngettext ("This trace was read with %zu warning",
                                      "This trace was read with %zu warnings", n_warnings),
                            n_warnings);
  else
    text = g_strdup (_ ("This trace is incomplete. What could be read is shown"));

  gtk_label_set_text (self->banner_text, text);
  gtk_widget_set_visible (self->banner, n_warnings > 0);
  gtk_widget_set_visible (self->symbols_button, symbols_advice != NULL);
}

/* A view with no data starts hidden, and says why if it is asked for. */
static void
prepare_plot (TlTraceView *self, guint pane, gboolean has_data, const char *advice)
{
  gtk_widget_set_sensitive (self->views[pane], has_data);
  gtk_stack_set_visible_child_name (pane == TIMELINE ? self->timeline_stack : self->memory_stack,
                                    has_data ? "plot" : "advice");
  gtk_label_set_text (pane == TIMELINE ? self->timeline_advice : self->memory_advice,
                      advice != NULL ? advice : "");
  gtk_toggle_button_set_active (self->buttons[pane], has_data);
}

static guint64
count_spans (TlTrace *trace)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (trace, TL_SERIES_LANE, TL_NONE, &n_lanes);
  guint64 n_spans = 0;

  for (gsize i = 0; i < n_lanes; i++)
    n_spans += tl_series_get_length (&lanes[i]);
  return n_spans;
}

/* Results arrive between frames, so the frame after the one that found no work has shown them. */
static gboolean
watch_for_ready (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TlTraceView *self = TL_TRACE_VIEW (widget);

  self->n_quiet_frames = gtk_widget_get_mapped (widget) && !tl_document_is_busy (self->document)
                             ? self->n_quiet_frames + 1
                             : 0;
  if (self->n_quiet_frames < 2)
    return G_SOURCE_CONTINUE;

  if (count_spans (tl_document_get_trace (self->document)) <= MOST_SPANS_EXAMINED)
    tl_findings_pane_examine (TL_FINDINGS_PANE (self->views[FINDINGS]));
  g_signal_emit (self, ready_signal, 0);
  return G_SOURCE_REMOVE;
}

static gboolean
tl_trace_view_grab_focus (GtkWidget *widget)
{
  for (guint pane = 0; pane < N_PANES; pane++)
    if (focus_pane (TL_TRACE_VIEW (widget), pane))
      return TRUE;

  return gtk_widget_grab_focus (GTK_WIDGET (TL_TRACE_VIEW (widget)->buttons[TREE]));
}

static void
tl_trace_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  TlTraceView *self = TL_TRACE_VIEW (object);

  g_value_set_boolean (value, self->legend != NULL
                                  && (id == PROP_OVERVIEW ? shows_overview (self)
                                                          : gtk_widget_get_visible (self->legend)));
}

static void
tl_trace_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TlTraceView *self = TL_TRACE_VIEW (object);

  if (id == PROP_OVERVIEW)
    set_overview (self, g_value_get_boolean (value));
  else
    gtk_widget_set_visible (self->legend, g_value_get_boolean (value));
}

static void
tl_trace_view_dispose (GObject *object)
{
  g_clear_object (&TL_TRACE_VIEW (object)->keeper);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_TRACE_VIEW);
  g_clear_object (&TL_TRACE_VIEW (object)->document);

  G_OBJECT_CLASS (tl_trace_view_parent_class)->dispose (object);
}

static void
bind_template (GtkWidgetClass *widget_class)
{
  g_type_ensure (TL_TYPE_BOOKMARKS);
  g_type_ensure (TL_TYPE_FINDINGS_PANE);
  g_type_ensure (TL_TYPE_DEPTH_CONTROL);
  g_type_ensure (TL_TYPE_DETAILS_PANE);
  g_type_ensure (TL_TYPE_FIND_BAR);
  g_type_ensure (TL_TYPE_LEGEND_PANE);
  g_type_ensure (TL_TYPE_MEMORY_PANE);
  g_type_ensure (TL_TYPE_MESSAGES_PANE);
  g_type_ensure (TL_TYPE_OVERVIEW_VIEW);
  g_type_ensure (TL_TYPE_SELECTION_BAR);
  g_type_ensure (TL_TYPE_STATISTICS_PANE);
  g_type_ensure (TL_TYPE_TIMELINE);
  g_type_ensure (TL_TYPE_TIME_BAR);
  g_type_ensure (TL_TYPE_TREE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-trace-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, banner);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, banner_text);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, symbols_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, depth);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, selection_bar);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, options);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, pictures_menu);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, time_bar);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, find_bar);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, panes);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, plots);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, timeline_stack);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, memory_stack);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, analysis);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, timeline_advice);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, memory_advice);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, overview);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, details);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, legend);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, bookmarks_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, bookmarks);

  for (guint pane = 0; pane < N_PANES; pane++)
    {
      g_autofree char *button_id = g_strconcat (pane_ids[pane], "_button", NULL);
      gssize offset = (gssize) (pane * sizeof (gpointer));

      gtk_widget_class_bind_template_child_full (widget_class, pane_ids[pane], FALSE,
                                                 G_STRUCT_OFFSET (TlTraceView, views) + offset);
      gtk_widget_class_bind_template_child_full (widget_class, button_id, FALSE,
                                                 G_STRUCT_OFFSET (TlTraceView, buttons) + offset);
    }

  gtk_widget_class_bind_template_callback (widget_class, on_pane_toggled);
  gtk_widget_class_bind_template_callback (widget_class, hide_banner);
  gtk_widget_class_bind_template_callback (widget_class, on_found);
  gtk_widget_class_bind_template_callback (widget_class, show_memory);
}

static void
tl_trace_view_class_init (TlTraceViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = tl_trace_view_get_property;
  object_class->set_property = tl_trace_view_set_property;
  object_class->dispose = tl_trace_view_dispose;
  widget_class->grab_focus = tl_trace_view_grab_focus;

  ready_signal = g_signal_new ("ready", TL_TYPE_TRACE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
  g_object_class_install_property (
      object_class, PROP_OVERVIEW,
      g_param_spec_boolean ("overview", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_object_class_install_property (
      object_class, PROP_LEGEND,
      g_param_spec_boolean ("legend", NULL, NULL, FALSE, G_PARAM_READWRITE));
  bind_template (widget_class);

  tl_document_actions_install (widget_class);
  tl_file_actions_install (widget_class);
  gtk_widget_class_install_property_action (widget_class, "trace.overview", "overview");
  gtk_widget_class_install_property_action (widget_class, "trace.legend", "legend");
  gtk_widget_class_install_action (widget_class, "trace.pane", "u", switch_pane);
  gtk_widget_class_install_action (widget_class, "trace.focus", NULL, take_focus);
  gtk_widget_class_install_action (widget_class, "trace.search", NULL, ask_for_text);
  gtk_widget_class_install_action (widget_class, "trace.type-range", NULL, ask_for_text);
  gtk_widget_class_install_action (widget_class, "trace.filter-rows", NULL, ask_for_text);
  gtk_widget_class_install_action (widget_class, "trace.find", "i", find);
  gtk_widget_class_install_action (widget_class, "trace.fold-rows", "b", fold_rows);
  gtk_widget_class_install_action (widget_class, "trace.bookmarks", NULL, show_bookmarks);
  gtk_widget_class_install_action (widget_class, "trace.information", NULL, show_information);
  gtk_widget_class_install_action (widget_class, "trace.warnings", NULL, show_information);
}

static void
tl_trace_view_init (TlTraceView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tl_pane_share_bind (self->panes, "call-tree-share");
  tl_pane_share_bind (self->plots, "heatmap-share");
  tl_pictures_set_title (self->views[TREE], _ ("Call Tree"));
  gtk_menu_button_set_create_popup_func (self->menu_button, list_pictures, self, NULL);
}

static void
share_document (TlTraceView *self)
{
  gpointer panes[] = { self->depth, self->selection_bar, self->time_bar, self->find_bar,
                       self->legend };

  for (guint i = 0; i < G_N_ELEMENTS (panes); i++)
    tl_pane_set_document (panes[i], self->document);
  for (guint pane = STATISTICS; pane < N_PANES; pane++)
    tl_pane_set_document (self->views[pane], self->document);
  tl_tree_pane_set_document (TL_TREE_PANE (self->views[TREE]), self->document);
  tl_memory_pane_set_document (TL_MEMORY_PANE (self->views[MEMORY]), self->document);
  tl_details_pane_set_document (self->details, self->document);
  tl_plot_set_document (TL_PLOT (self->views[TIMELINE]), self->document);
  tl_bookmarks_set_document (self->bookmarks, self->document);
  tl_plot_set_document (self->overview, self->document);

  tl_document_actions_start (GTK_WIDGET (self), self->document);
  tl_watch (self->document, "revealed", on_item_revealed, self);
  tl_watch (tl_document_get_selection (self->document), "highlight-changed", on_highlight_changed,
            self);
}

static gboolean
has_activity (TlTrace *trace)
{
  gsize n_sampled;

  tl_trace_get_series (trace, TL_SERIES_SAMPLES, TL_NONE, &n_sampled);
  return count_spans (trace) + n_sampled > 0;
}

TlTraceView *
tl_trace_view_new (TlTrace *trace, GtkWidget *options)
{
  static const char *const time_actions[] = { "trace.zoom",           "trace.pan",
                                              "trace.zoom-to-fit",    "trace.zoom-to-selection",
                                              "trace.select-visible", "trace.search",
                                              "trace.type-range",     "trace.filter-rows",
                                              "trace.overview" };
  TlTraceView *self = g_object_new (TL_TYPE_TRACE_VIEW, NULL);
  gboolean has_blocks = tl_trace_get_heap (trace)->n_blocks > 0;

  self->has_duration = tl_trace_get_end_ns (trace) > tl_trace_get_begin_ns (trace) || has_blocks;
  self->document = tl_document_new (trace);
  share_document (self);
  adw_bin_set_child (self->options, options);
  prepare_plot (self, TIMELINE, self->has_duration, tl_trace_get_advice (trace, TL_TOPIC_TIMES));
  prepare_plot (self, MEMORY, has_blocks, tl_trace_get_advice (trace, TL_TOPIC_ALLOCATIONS));
  show_banner (self, trace);

  gtk_widget_set_visible (GTK_WIDGET (self->buttons[STATISTICS]), self->has_duration);
  gtk_widget_set_visible (GTK_WIDGET (self->buttons[MESSAGES]),
                          tl_trace_get_messages (trace)->n_rows > 0);
  set_overview (self, tl_timeline_count_tracks (TL_TIMELINE (self->views[TIMELINE]))
                          > MOST_TRACKS_IN_ROWS);

  /* Where there are spans too, they are what most users came for, and need the room. */
  if (tl_trace_has_launches (trace))
    gtk_toggle_button_set_active (self->buttons[MEMORY], FALSE);

  /* With nothing but allocations, the memory views say most of what the timeline would. */
  if (has_blocks && !has_activity (trace))
    gtk_toggle_button_set_active (self->buttons[TIMELINE], FALSE);

  gtk_widget_add_tick_callback (GTK_WIDGET (self), watch_for_ready, NULL, NULL);

  /* With nothing in the tree either, the reason is all there is to see. */
  if (!self->has_duration && tl_trace_get_n_contexts (trace) == 1)
    gtk_toggle_button_set_active (self->buttons[MEMORY], TRUE);

  for (guint i = 0; i < G_N_ELEMENTS (time_actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), time_actions[i], self->has_duration);
  return self;
}

TlDocument *
tl_trace_view_get_document (TlTraceView *self)
{
  return self->document;
}

static TlViewParts
get_parts (TlTraceView *self)
{
  return (TlViewParts){ self->document, tl_tree_pane_get_state (TL_TREE_PANE (self->views[TREE])),
                        tl_memory_pane_get_bands (TL_MEMORY_PANE (self->views[MEMORY])),
                        self->bookmarks };
}

TlViewKeeper *
tl_trace_view_get_keeper (TlTraceView *self)
{
  TlViewParts parts = get_parts (self);

  if (self->keeper == NULL)
    self->keeper = tl_view_keeper_new (&parts);
  return self->keeper;
}

void
tl_trace_view_imitate (TlTraceView *self, TlTraceView *other)
{
  TlViewParts parts = get_parts (self), others = get_parts (other);
  g_autoptr (GKeyFile) view = tl_view_capture (&others, TRUE), leftovers = g_key_file_new ();

  tl_view_restore (&parts, view, leftovers);
  tl_tree_state_imitate (parts.tree, others.tree);
  tl_document_set_depth (self->document, tl_document_get_depth (other->document));
  tl_timeline_imitate (TL_TIMELINE (self->views[TIMELINE]), TL_TIMELINE (other->views[TIMELINE]));
  set_overview (self, shows_overview (other));
  gtk_widget_set_visible (self->legend, gtk_widget_get_visible (other->legend));

  /* The last pane cannot be hidden, so the others are shown first. */
  for (guint i = 0; i < 2 * N_PANES; i++)
    if (is_on (other, i % N_PANES) == (i < N_PANES))
      gtk_toggle_button_set_active (self->buttons[i % N_PANES], i < N_PANES);

  /* A program that still runs has not finished its trace. */
  gtk_widget_set_visible (self->banner, FALSE);
}
