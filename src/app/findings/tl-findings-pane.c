#include "tl-findings-pane.h"

#include "tl-findings.h"
#include "tl-search.h"
#include "tl-units.h"

#include <glib/gi18n.h>

#define MOST_PATH_FUNCTIONS 12

struct _TlFindingsPane
{
  TlPane parent_instance;

  GtkStack *stack;
  GtkLabel *placeholder;
  GtkListBox *list;
  GtkWidget *path_box;
  GtkLabel *path_length;
  GtkToggleButton *path_button;
  GtkListBox *path_list;

  gboolean has_asked;
  TlFindings *findings;
};

static guint found_signal, memory_signal;

G_DEFINE_FINAL_TYPE (TlFindingsPane, tl_findings_pane, TL_TYPE_PANE)

/* Selecting a finding's evidence must not change the list, so the selection is ignored. */
static gpointer
examine (TlTrace *trace,
         const TlFilter *filter,
         gconstpointer request,
         GCancellable *cancellable,
         GError **error)
{
  return tl_findings_new (trace, &TL_FILTER_ALL, cancellable, error);
}

static void
add_row (GtkListBox *list, const char *title, const char *advice, const char *cost)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-finding-row.ui");
  GtkLabel *title_label = GTK_LABEL (gtk_builder_get_object (builder, "title"));
  GObject *row = gtk_builder_get_object (builder, "row");

  gtk_label_set_text (title_label, title);
  gtk_label_set_wrap (title_label, advice != NULL);
  gtk_label_set_ellipsize (title_label,
                           advice != NULL ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_MIDDLE);
  g_object_set (gtk_builder_get_object (builder, "advice"), "label", advice, "visible",
                advice != NULL, NULL);
  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "cost")), cost);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  advice != NULL ? advice : cost, -1);
  gtk_list_box_append (list, GTK_WIDGET (row));
}

static void
show_path (TlFindingsPane *self, const TlCriticalPath *path)
{
  gtk_widget_set_visible (self->path_box, TRUE);
  gtk_label_set_text (self->path_length, tl_format_duration (path->length_ns).text);
  for (guint i = 0; i < MIN (path->functions->len, MOST_PATH_FUNCTIONS); i++)
    {
      const TlSum *sum = &g_array_index (path->functions, TlSum, i);

      add_row (self->path_list,
               sum->key != TL_ROOT ? tl_trace_get_function (self->findings->trace, sum->key)->label
                                   : _ ("Code with no name"),
               NULL, tl_format_duration (sum->value).text);
    }

  if (path->between_ns > 0)
    add_row (self->path_list, _ ("Ready, but not started"), NULL,
             tl_format_duration (path->between_ns).text);
}

static void
on_examined (gpointer owner, gpointer findings, const GError *error)
{
  TlFindingsPane *self = owner;

  self->findings = findings;
  gtk_label_set_text (self->placeholder,
                      findings != NULL ? _ ("Nothing stands out") : error->message);
  if (findings == NULL)
    return;

  for (guint i = 0; i < self->findings->list->len; i++)
    {
      const TlFinding *finding = tl_findings_get (findings, i);

      add_row (
          self->list, finding->title, tl_finding_kind_get_advice (finding->kind),
          (tl_finding_is_of_memory (finding) ? tl_format_bytes : tl_format_duration) (finding->cost)
              .text);
      gtk_stack_set_visible_child_name (self->stack, "list");
    }

  if (self->findings->path != NULL)
    show_path (self, self->findings->path);
  g_signal_emit (self, found_signal, 0, self->findings->list->len);
}

static const TlQueryKind query_kind = { examine, on_examined, g_free,
                                        (GDestroyNotify) tl_findings_unref };

static void
highlight (TlFindingsPane *self, guint32 function)
{
  TlTrace *trace = tl_pane_get_trace (self);
  g_autoptr (GBytes) contexts =
      function != TL_ROOT ? tl_search_key (trace, function, TL_COLOR_BY_FUNCTION) : NULL;

  if (contexts != NULL && tl_trace_has_times (trace))
    tl_selection_set_highlight (tl_pane_get_selection (self),
                                tl_trace_get_function (trace, function)->label, contexts);
}

static void
choose_blocks (TlTrace *trace, const TlFinding *finding, TlFilter *filter)
{
  gint64 length_ns = tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace);

  filter->charges_own_code = TRUE;
  if (finding->kind == TL_FINDING_CHURN)
    filter->end_lifetime_ns = length_ns / 100 + 1;
  else
    tl_filter_add_condition (filter, &(TlCondition){ .kind = finding->kind == TL_FINDING_LEAK
                                                                 ? TL_IF_LIVE_AT_END
                                                                 : TL_IF_LIVE_AT_PEAK });

  if (finding->function != TL_ROOT)
    tl_filter_add_condition (
        filter, &(TlCondition){ .kind = TL_IF_SITE,
                                .match = TL_MATCH_WHOLE,
                                .text = tl_trace_get_function (trace, finding->function)->label });
}

static void
choose_work (TlTrace *trace, const TlFinding *finding, TlFilter *filter)
{
  for (guint i = 0; i < finding->tracks->len; i++)
    if (filter->tracks == NULL
        || !tl_filter_accepts_track (filter, g_array_index (finding->tracks, guint32, i)))
      tl_filter_toggle_track (filter, trace, g_array_index (finding->tracks, guint32, i));

  /* A range would leave out the metrics that have no times. */
  if (finding->end_ns > finding->begin_ns
      && (finding->begin_ns > tl_trace_get_begin_ns (trace)
          || finding->end_ns < tl_trace_get_end_ns (trace)))
    {
      filter->begin_ns = finding->begin_ns;
      filter->end_ns = finding->end_ns;
    }
}

static void
on_finding_activated (TlFindingsPane *self, GtkListBoxRow *row)
{
  const TlFinding *finding =
      tl_findings_get (self->findings, (guint) gtk_list_box_row_get_index (row));
  gboolean is_of_memory = tl_finding_is_of_memory (finding);
  g_auto (TlFilter) filter = TL_FILTER_ALL;

  (is_of_memory ? choose_blocks : choose_work) (tl_pane_get_trace (self), finding, &filter);
  tl_selection_clear (tl_pane_get_selection (self));
  tl_selection_set_filter (tl_pane_get_selection (self), &filter);
  gtk_widget_activate_action (GTK_WIDGET (self), "trace.zoom-to-selection", NULL);
  if (is_of_memory)
    g_signal_emit (self, memory_signal, 0);
  else
    highlight (self, finding->function);
}

static void
on_path_function_activated (TlFindingsPane *self, GtkListBoxRow *row)
{
  const GArray *functions = self->findings->path->functions;
  guint index = (guint) gtk_list_box_row_get_index (row);

  if (index < MIN (functions->len, MOST_PATH_FUNCTIONS))
    highlight (self, g_array_index (functions, TlSum, index).key);
}

static void
on_path_toggled (TlFindingsPane *self)
{
  tl_document_set_drawn_path (tl_pane_get_document (self),
                              gtk_toggle_button_get_active (self->path_button) ? self->findings
                                                                               : NULL);
}

static gboolean
tl_findings_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_child_focus (gtk_widget_get_first_child (widget), GTK_DIR_TAB_FORWARD);
}

static void
tl_findings_pane_refresh (TlPane *pane)
{
  tl_findings_pane_examine (TL_FINDINGS_PANE (pane));
}

static void
tl_findings_pane_finalize (GObject *object)
{
  g_clear_pointer (&TL_FINDINGS_PANE (object)->findings, tl_findings_unref);

  G_OBJECT_CLASS (tl_findings_pane_parent_class)->finalize (object);
}

static void
tl_findings_pane_class_init (TlFindingsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_findings_pane_finalize;
  widget_class->grab_focus = tl_findings_pane_grab_focus;
  TL_PANE_CLASS (klass)->refresh = tl_findings_pane_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  found_signal = g_signal_new ("found", TL_TYPE_FINDINGS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  memory_signal = g_signal_new ("memory-wanted", TL_TYPE_FINDINGS_PANE, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-findings-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, placeholder);
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, list);
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, path_box);
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, path_length);
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, path_button);
  gtk_widget_class_bind_template_child (widget_class, TlFindingsPane, path_list);
  gtk_widget_class_bind_template_callback (widget_class, on_finding_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_path_function_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_path_toggled);
}

static void
tl_findings_pane_init (TlFindingsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_findings_pane_examine (TlFindingsPane *self)
{
  if (!self->has_asked)
    tl_pane_ask (self, NULL);
  self->has_asked = TRUE;
}
