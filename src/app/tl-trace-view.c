#include "tl-trace-view.h"

#include "tl-details-pane.h"
#include "tl-info-window.h"
#include "tl-memory-pane.h"
#include "tl-pane-share.h"
#include "tl-samples.h"
#include "tl-selection-bar.h"
#include "tl-timeline.h"
#include "tl-tree-pane.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.4
#define PAN_STEP 0.1
#define MARGIN_AROUND_SELECTION 20

enum
{
  TIMELINE,
  HEATMAP,
  TREE,
  N_PANES
};

struct _TlTraceView
{
  AdwBin parent_instance;

  GtkWidget *banner;
  GtkLabel *banner_text;
  GtkWidget *symbols_button;
  GtkSpinButton *depth;
  TlSelectionBar *selection_bar;

  GtkPaned *panes;
  GtkPaned *plots;
  GtkToggleButton *timeline_button;
  GtkToggleButton *heatmap_button;
  GtkToggleButton *tree_button;
  GtkStack *timeline_stack;
  GtkStack *heatmap_stack;
  GtkLabel *timeline_advice;
  GtkLabel *heatmap_advice;
  TlPlot *timeline;
  TlMemoryPane *memory;
  TlTreePane *tree;
  TlDetailsPane *details;
  AdwBin *options;

  TlDocument *document;

  guint n_quiet_frames;
};

static guint ready_signal;

G_DEFINE_FINAL_TYPE (TlTraceView, tl_trace_view, ADW_TYPE_BIN)

static GtkToggleButton *
get_button (TlTraceView *self, guint pane)
{
  return pane == TIMELINE  ? self->timeline_button
         : pane == HEATMAP ? self->heatmap_button
                           : self->tree_button;
}

static gboolean
focus_pane (TlTraceView *self, guint pane)
{
  GtkWidget *widget = pane == TIMELINE  ? GTK_WIDGET (self->timeline)
                      : pane == HEATMAP ? GTK_WIDGET (self->memory)
                                        : GTK_WIDGET (self->tree);

  return gtk_toggle_button_get_active (get_button (self, pane)) && gtk_widget_get_sensitive (widget)
         && gtk_widget_grab_focus (widget);
}

static void
on_pane_toggled (TlTraceView *self, GtkToggleButton *button)
{
  gboolean has_plots = gtk_toggle_button_get_active (self->timeline_button)
                       || gtk_toggle_button_get_active (self->heatmap_button);

  gtk_widget_set_visible (GTK_WIDGET (self->plots), has_plots);
  if (!has_plots && !gtk_toggle_button_get_active (self->tree_button))
    gtk_toggle_button_set_active (button, TRUE);
}

/* Shows and focuses a pane, or hides it if it has the focus already. */
static void
switch_pane (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTraceView *self = TL_TRACE_VIEW (widget);
  guint pane = MIN (g_variant_get_uint32 (parameter), TREE);
  GtkWidget *box = pane == TIMELINE  ? GTK_WIDGET (self->timeline_stack)
                   : pane == HEATMAP ? GTK_WIDGET (self->heatmap_stack)
                                     : GTK_WIDGET (self->tree);
  gboolean was_shown = gtk_widget_get_visible (box),
           had_focus = (gtk_widget_get_state_flags (box) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;

  gtk_toggle_button_set_active (get_button (self, pane), TRUE);
  if (had_focus || (!focus_pane (self, pane) && was_shown))
    {
      gtk_toggle_button_set_active (get_button (self, pane), FALSE);
      gtk_widget_grab_focus (widget);
    }
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *steps)
{
  tl_document_zoom (TL_TRACE_VIEW (widget)->document, pow (ZOOM_STEP, g_variant_get_int32 (steps)));
}

static void
pan (GtkWidget *widget, const char *action, GVariant *steps)
{
  tl_document_pan (TL_TRACE_VIEW (widget)->document, PAN_STEP * g_variant_get_int32 (steps));
}

static void
zoom_to_fit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_document_set_visible (TL_TRACE_VIEW (widget)->document, TL_TIME_MIN, TL_TIME_MAX);
}

static void
zoom_to_selection (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlDocument *document = TL_TRACE_VIEW (widget)->document;
  gint64 begin_ns, end_ns, margin_ns;

  tl_filter_get_times (tl_document_get_filter (document), tl_document_get_trace (document),
                       &begin_ns, &end_ns);
  margin_ns = (end_ns - begin_ns) / MARGIN_AROUND_SELECTION;
  tl_document_set_visible (document, begin_ns - margin_ns, end_ns + margin_ns);
}

static void
select_visible (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlDocument *document = TL_TRACE_VIEW (widget)->document;
  gint64 begin_ns, end_ns;

  tl_document_get_visible (document, &begin_ns, &end_ns);
  tl_document_select_times (document, begin_ns, end_ns);
}

static void
clear_selection (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_selection_set_filter (tl_document_get_selection (TL_TRACE_VIEW (widget)->document),
                           &TL_FILTER_ALL);
  tl_selection_set_focus (tl_document_get_selection (TL_TRACE_VIEW (widget)->document), NULL);
}

static void
show_information (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTrace *trace = tl_document_get_trace (TL_TRACE_VIEW (widget)->document);

  gtk_window_present (tl_info_window_new (GTK_WINDOW (gtk_widget_get_root (widget)), trace,
                                          g_str_equal (action, "trace.warnings")));
}

static void
on_depth_changed (TlTraceView *self)
{
  tl_document_set_depth (self->document, (guint32) gtk_spin_button_get_value_as_int (self->depth));
}

static gboolean
write_depth (GtkSpinButton *depth)
{
  if (gtk_spin_button_get_value_as_int (depth) != TL_DEPTH_AUTO)
    return FALSE;

  /* Translators: the call-stack depth is chosen automatically; keep it short. */
  gtk_editable_set_text (GTK_EDITABLE (depth), _ ("Auto"));
  return TRUE;
}

/* Whatever is no number, "Auto" among it, reads as 0. */
static int
read_depth (GtkSpinButton *depth, double *value)
{
  *value = (double) g_ascii_strtoull (gtk_editable_get_text (GTK_EDITABLE (depth)), NULL, 10);
  return TRUE;
}

static void
step_depth (GtkWidget *widget, const char *action, GVariant *steps)
{
  GtkSpinButton *depth = TL_TRACE_VIEW (widget)->depth;

  gtk_spin_button_set_value (depth,
                             gtk_spin_button_get_value (depth) + g_variant_get_int32 (steps));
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
  gtk_widget_set_sensitive (
      pane == TIMELINE ? GTK_WIDGET (self->timeline) : GTK_WIDGET (self->memory), has_data);
  gtk_stack_set_visible_child_name (pane == TIMELINE ? self->timeline_stack : self->heatmap_stack,
                                    has_data ? "plot" : "advice");
  gtk_label_set_text (pane == TIMELINE ? self->timeline_advice : self->heatmap_advice,
                      advice != NULL ? advice : "");
  gtk_toggle_button_set_active (get_button (self, pane), has_data);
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

  g_signal_emit (self, ready_signal, 0);
  return G_SOURCE_REMOVE;
}

static gboolean
tl_trace_view_grab_focus (GtkWidget *widget)
{
  for (guint pane = 0; pane < N_PANES; pane++)
    if (focus_pane (TL_TRACE_VIEW (widget), pane))
      return TRUE;

  return gtk_widget_grab_focus (GTK_WIDGET (TL_TRACE_VIEW (widget)->tree_button));
}

static void
tl_trace_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_TRACE_VIEW);
  g_clear_object (&TL_TRACE_VIEW (object)->document);

  G_OBJECT_CLASS (tl_trace_view_parent_class)->dispose (object);
}

static void
tl_trace_view_class_init (TlTraceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_trace_view_dispose;

  widget_class->grab_focus = tl_trace_view_grab_focus;

  ready_signal = g_signal_new ("ready", TL_TYPE_TRACE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);

  g_type_ensure (TL_TYPE_DETAILS_PANE);
  g_type_ensure (TL_TYPE_MEMORY_PANE);
  g_type_ensure (TL_TYPE_SELECTION_BAR);
  g_type_ensure (TL_TYPE_TIMELINE);
  g_type_ensure (TL_TYPE_TREE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-trace-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, banner);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, banner_text);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, symbols_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, depth);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, selection_bar);

  gtk_widget_class_bind_template_child (widget_class, TlTraceView, panes);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, plots);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, timeline_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, heatmap_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, tree_button);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, timeline_stack);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, heatmap_stack);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, timeline_advice);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, heatmap_advice);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, timeline);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, memory);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, tree);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, details);
  gtk_widget_class_bind_template_child (widget_class, TlTraceView, options);

  gtk_widget_class_bind_template_callback (widget_class, on_pane_toggled);
  gtk_widget_class_bind_template_callback (widget_class, hide_banner);
  gtk_widget_class_bind_template_callback (widget_class, on_depth_changed);
  gtk_widget_class_bind_template_callback (widget_class, read_depth);
  gtk_widget_class_bind_template_callback (widget_class, write_depth);

  gtk_widget_class_install_action (widget_class, "trace.pane", "u", switch_pane);
  gtk_widget_class_install_action (widget_class, "trace.zoom", "i", zoom);
  gtk_widget_class_install_action (widget_class, "trace.pan", "i", pan);
  gtk_widget_class_install_action (widget_class, "trace.depth", "i", step_depth);
  gtk_widget_class_install_action (widget_class, "trace.zoom-to-fit", NULL, zoom_to_fit);
  gtk_widget_class_install_action (widget_class, "trace.zoom-to-selection", NULL,
                                   zoom_to_selection);
  gtk_widget_class_install_action (widget_class, "trace.select-visible", NULL, select_visible);
  gtk_widget_class_install_action (widget_class, "trace.clear-selection", NULL, clear_selection);
  gtk_widget_class_install_action (widget_class, "trace.information", NULL, show_information);
  gtk_widget_class_install_action (widget_class, "trace.warnings", NULL, show_information);
}

static void
tl_trace_view_init (TlTraceView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tl_pane_share_bind (self->panes, "call-tree-share");
  tl_pane_share_bind (self->plots, "heatmap-share");
}

TlTraceView *
tl_trace_view_new (TlTrace *trace, GtkWidget *options)
{
  static const char *const time_actions[] = { "trace.zoom", "trace.pan", "trace.zoom-to-fit",
                                              "trace.zoom-to-selection", "trace.select-visible" };
  TlTraceView *self = g_object_new (TL_TYPE_TRACE_VIEW, NULL);
  gboolean has_blocks = tl_trace_get_heap (trace)->n_blocks > 0;
  gboolean has_duration = tl_trace_get_end_ns (trace) > tl_trace_get_begin_ns (trace) || has_blocks;

  self->document = tl_document_new (trace);
  tl_selection_bar_set_document (self->selection_bar, self->document);
  tl_tree_pane_set_document (self->tree, self->document);
  tl_details_pane_set_document (self->details, self->document);
  adw_bin_set_child (self->options, options);
  tl_plot_set_document (self->timeline, self->document);
  tl_memory_pane_set_document (self->memory, self->document);
  prepare_plot (self, TIMELINE, has_duration, tl_trace_get_advice (trace, TL_TOPIC_TIMES));
  prepare_plot (self, HEATMAP, has_blocks, tl_trace_get_advice (trace, TL_TOPIC_ALLOCATIONS));
  show_banner (self, trace);

  gtk_spin_button_set_range (self->depth, TL_DEPTH_AUTO, tl_trace_get_max_depth (trace));
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->depth)),
                          tl_trace_find_metric (trace, TL_METRIC_SAMPLED_TIME) != TL_NONE);

  /* Where there are spans too, they are what most users came for, and need the room. */
  if (tl_trace_has_launches (trace))
    gtk_toggle_button_set_active (self->heatmap_button, FALSE);

  gtk_widget_add_tick_callback (GTK_WIDGET (self), watch_for_ready, NULL, NULL);

  /* With nothing in the tree either, the reason is all there is to see. */
  if (!has_duration && tl_trace_get_n_contexts (trace) == 1)
    gtk_toggle_button_set_active (self->heatmap_button, TRUE);

  for (guint i = 0; i < G_N_ELEMENTS (time_actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), time_actions[i], has_duration);
  return self;
}

TlDocument *
tl_trace_view_get_document (TlTraceView *self)
{
  return self->document;
}
