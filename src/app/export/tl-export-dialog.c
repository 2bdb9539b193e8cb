#include "tl-export-dialog.h"

#include "tl-export-job.h"
#include "tl-save.h"
#include "tl-units.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 50

struct _TlExportDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *cancel_button;
  GtkWidget *export_button;
  GtkWidget *done_button;
  GtkStack *stack;
  GtkLabel *failure;
  GtkCheckButton *chrome_json;
  GtkCheckButton *otf2;
  GtkCheckButton *vtf3;
  GtkCheckButton *folded;
  GtkWidget *otf2_row;
  GtkWidget *folded_row;
  AdwComboRow *metric_row;
  AdwActionRow *selection_row;
  GtkSwitch *selection;
  GtkWidget *compress_row;
  GtkSwitch *compress;
  GtkLabel *running_title;
  GtkProgressBar *progress_bar;
  GtkLabel *result_title;
  GtkListBox *losses;

  GtkWidget *origin; /* weak */
  TlDocument *document;
  char *trace_path;
  GArray *metrics; /* those in the list */
  gboolean wants_whole;
  GtkFileChooserNative *folder_chooser;

  TlQuery *query;
  TlProgress *progress;
  guint progress_timer;
  char *output_name;
};

G_DEFINE_FINAL_TYPE (TlExportDialog, tl_export_dialog, ADW_TYPE_WINDOW)

static TlExportFormat
get_format (TlExportDialog *self)
{
  return gtk_check_button_get_active (self->otf2)     ? TL_EXPORT_OTF2
         : gtk_check_button_get_active (self->vtf3)   ? TL_EXPORT_VTF3
         : gtk_check_button_get_active (self->folded) ? TL_EXPORT_FOLDED
                                                      : TL_EXPORT_CHROME_JSON;
}

/* Empty if it changes nothing. Only folded stacks can carry allocations. */
static char *
describe_selection (TlExportDialog *self)
{
  TlTrace *trace = tl_document_get_trace (self->document);
  const TlFilter *filter = tl_document_get_filter (self->document);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);
  gint64 begin_ns, end_ns, start_ns = tl_trace_get_begin_ns (trace);

  tl_filter_get_times (filter, trace, &begin_ns, &end_ns);
  if (tl_filter_has_times (filter))
    g_ptr_array_add (parts, tl_format_time_range (begin_ns - start_ns, end_ns - start_ns));
  if (filter->tracks != NULL)
    g_ptr_array_add (parts, tl_filter_describe_tracks (filter, trace));
  if (tl_filter_is_of_blocks (filter) && get_format (self) == TL_EXPORT_FOLDED)
    g_ptr_array_add (parts, tl_filter_describe_blocks (filter));

  g_ptr_array_add (parts, NULL);
  return g_strjoinv (" · ", (char **) parts->pdata);
}

/* Rows stay in place, so that the dialog keeps its size. */
static void
update_options (TlExportDialog *self)
{
  g_autofree char *text = self->document != NULL ? describe_selection (self) : NULL;
  g_autofree char *markup = NULL;

  if (text == NULL)
    return;

  markup = g_markup_escape_text (*text != '\0' ? text : _ ("The whole trace is exported"), -1);
  adw_action_row_set_subtitle (self->selection_row, markup);
  gtk_widget_set_sensitive (GTK_WIDGET (self->selection_row), *text != '\0');
  gtk_switch_set_active (self->selection, *text != '\0' && !self->wants_whole);
  gtk_widget_set_sensitive (GTK_WIDGET (self->metric_row), get_format (self) == TL_EXPORT_FOLDED);
  gtk_widget_set_sensitive (self->compress_row, get_format (self) != TL_EXPORT_OTF2);
}

static void
on_selection_switched (TlExportDialog *self)
{
  if (gtk_widget_get_sensitive (GTK_WIDGET (self->selection_row)))
    self->wants_whole = !gtk_switch_get_active (self->selection);
}

/* The window behind stays usable once the export has started. */
static void
show_page (TlExportDialog *self, const char *name)
{
  gboolean is_options = g_str_equal (name, "options"), is_result = g_str_equal (name, "result");
  GtkWidget *button = is_options  ? self->export_button
                      : is_result ? self->done_button
                                  : self->cancel_button;

  gtk_stack_set_visible_child_name (self->stack, name);
  gtk_widget_set_visible (self->cancel_button, !is_result);
  gtk_widget_set_visible (self->export_button, is_options);
  gtk_widget_set_visible (self->done_button, is_result);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.choose", is_options);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.to", is_options);
  gtk_window_set_modal (GTK_WINDOW (self), is_options);
  gtk_widget_grab_focus (button);
}

static void
fail (TlExportDialog *self, const char *cause)
{
  g_autofree char *text = g_strdup_printf (_ ("Nothing was exported. %s"), cause);

  gtk_label_set_text (self->failure, text);
  gtk_widget_set_visible (GTK_WIDGET (self->failure), TRUE);
  show_page (self, "options");
}

static void
on_exported (gpointer owner, gpointer result, const GError *error)
{
  TlExportDialog *self = owner;
  g_autoptr (GArray) losses = result;
  g_autofree char *text = g_strdup_printf (_ ("Exported “%s”"), self->output_name);

  g_clear_handle_id (&self->progress_timer, g_source_remove);
  if (losses == NULL)
    {
      fail (self, error->message);
      return;
    }

  if (losses->len == 0)
    {
      if (self->origin != NULL)
        tl_toast (self->origin, text);
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }

  for (const TlLoss *loss = (TlLoss *) losses->data; loss < (TlLoss *) losses->data + losses->len;
       loss++)
    {
      GtkWidget *row =
          g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", loss->what, NULL);
      GtkWidget *count = gtk_label_new (tl_format_count ((double) loss->count).text);

      gtk_widget_add_css_class (count, "numeric");
      adw_action_row_add_suffix (ADW_ACTION_ROW (row), count);
      gtk_list_box_append (self->losses, row);
    }

  gtk_label_set_text (self->result_title, text);
  show_page (self, "result");
}

static const TlQueryKind export_kind = { tl_export_job_run, on_exported, tl_export_job_free,
                                         (GDestroyNotify) g_array_unref };

static gboolean
update_progress (gpointer user_data)
{
  TlExportDialog *self = user_data;

  gtk_progress_bar_set_fraction (self->progress_bar,
                                 tl_progress_get_fraction (self->progress, NULL));
  return G_SOURCE_CONTINUE;
}

static void
start (TlExportDialog *self, const char *path)
{
  guint position = adw_combo_row_get_selected (self->metric_row);
  TlExportJob *job = tl_export_job_new (path, self->trace_path, g_application_get_default ());
  g_autofree char *title = NULL;

  job->options.format = get_format (self);
  job->options.metric =
      position < self->metrics->len ? g_array_index (self->metrics, guint, position) : TL_NONE;
  job->is_of_selection = gtk_switch_get_active (self->selection);

  g_free (self->output_name);
  self->output_name = g_filename_display_basename (path);
  title = g_strdup_printf (_ ("Writing “%s”"), self->output_name);
  gtk_label_set_text (self->running_title, title);

  g_clear_pointer (&self->progress, tl_progress_unref);
  self->progress = tl_progress_ref (job->progress);
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, update_progress, self);
  update_progress (self);
  tl_query_ask (self->query, job);
  show_page (self, "running");
}

static void
export_to (GtkWidget *widget, const char *action, GVariant *path)
{
  start (TL_EXPORT_DIALOG (widget), g_variant_get_bytestring (path));
}

static char *
suggest_name (TlExportDialog *self)
{
  return tl_export_suggest_name (self->trace_path, get_format (self),
                                 gtk_switch_get_active (self->compress));
}

/* A sandbox cannot make a folder where a save dialog points, so an archive goes inside a folder
 * that the user grants. */
static void
on_chosen (GtkWidget *widget, GFile *file)
{
  TlExportDialog *self = TL_EXPORT_DIALOG (widget);
  g_autofree char *name = suggest_name (self);
  g_autofree char *path = g_file_peek_path (file) != NULL && get_format (self) == TL_EXPORT_OTF2
                              ? tl_export_find_free_path (g_file_peek_path (file), name)
                              : g_file_get_path (file);

  if (path != NULL)
    start (self, path);
  else
    fail (self, _ ("Choose a place on this computer"));
}

static void
on_folder_response (TlExportDialog *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->folder_chooser);
  g_autoptr (GFile) folder = response == GTK_RESPONSE_ACCEPT
                                 ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser))
                                 : NULL;

  if (folder != NULL)
    on_chosen (GTK_WIDGET (self), folder);
}

static void
choose (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlExportDialog *self = TL_EXPORT_DIALOG (widget);
  g_autofree char *name = suggest_name (self);

  if (get_format (self) != TL_EXPORT_OTF2)
    {
      tl_save_choose (widget, _ ("Export Trace"), name, on_chosen);
    }
  else if (self->folder_chooser == NULL)
    {
      self->folder_chooser = gtk_file_chooser_native_new (
          _ ("Choose Where to Put the Archive"), GTK_WINDOW (self),
          GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("_Export Here"), NULL);
      gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->folder_chooser), TRUE);
      g_signal_connect_object (self->folder_chooser, "response", G_CALLBACK (on_folder_response),
                               self, G_CONNECT_SWAPPED);
      gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->folder_chooser));
    }
}

static void
list_metrics (TlExportDialog *self, TlTrace *trace)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  guint usual = tl_trace_find_metric (trace, TL_METRIC_SAMPLED_TIME), position = 0;

  /* A range leaves out the values that have no times. */
  if (usual == TL_NONE || !tl_filter_has_times (tl_document_get_filter (self->document)))
    usual = tl_trace_get_main_metric (trace);

  for (guint id = 0; id < tl_trace_get_n_metrics (trace); id++)
    {
      const TlMetric *metric = tl_trace_get_metric (trace, id);

      if (metric->flags & (TL_METRIC_INTERNAL | TL_METRIC_EMPTY | TL_METRIC_INCLUSIVE_ONLY))
        continue;
      position = id == usual ? self->metrics->len : position;
      g_array_append_val (self->metrics, id);
      gtk_string_list_append (titles, metric->title);
    }

  adw_combo_row_set_model (self->metric_row, G_LIST_MODEL (titles));
  adw_combo_row_set_selected (self->metric_row, position);
  gtk_widget_set_sensitive (self->folded_row, self->metrics->len > 0);
}

/* Something else may keep the object alive, so closing does not wait for dispose. */
static void
tl_export_dialog_unrealize (GtkWidget *widget)
{
  TlExportDialog *self = TL_EXPORT_DIALOG (widget);

  g_clear_pointer (&self->query, tl_query_free);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
  if (self->folder_chooser != NULL)
    gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (self->folder_chooser));
  g_clear_object (&self->folder_chooser);

  GTK_WIDGET_CLASS (tl_export_dialog_parent_class)->unrealize (widget);
}

static void
tl_export_dialog_dispose (GObject *object)
{
  TlExportDialog *self = TL_EXPORT_DIALOG (object);

  g_clear_weak_pointer (&self->origin);
  g_clear_object (&self->document);
  g_clear_pointer (&self->progress, tl_progress_unref);
  g_clear_pointer (&self->metrics, g_array_unref);
  g_clear_pointer (&self->trace_path, g_free);
  g_clear_pointer (&self->output_name, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_EXPORT_DIALOG);

  G_OBJECT_CLASS (tl_export_dialog_parent_class)->dispose (object);
}

static void
tl_export_dialog_class_init (TlExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_export_dialog_dispose;
  widget_class->unrealize = tl_export_dialog_unrealize;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, title);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, export_button);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, done_button);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, failure);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, chrome_json);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, otf2);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, vtf3);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, folded);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, otf2_row);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, folded_row);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, metric_row);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, selection_row);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, selection);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, compress_row);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, compress);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, running_title);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, result_title);
  gtk_widget_class_bind_template_child (widget_class, TlExportDialog, losses);
  gtk_widget_class_bind_template_callback (widget_class, update_options);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_switched);

  gtk_widget_class_install_action (widget_class, "export.choose", NULL, choose);
  gtk_widget_class_install_action (widget_class, "export.to", "ay", export_to);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tl_export_dialog_init (TlExportDialog *self)
{
  self->metrics = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));

#ifndef HAVE_OTF2
  gtk_widget_set_sensitive (self->otf2_row, FALSE);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->otf2_row),
                               _ ("This build lacks libotf2, so it cannot write OTF2"));
#endif
}

void
tl_export_dialog_present (GtkWidget *parent, TlDocument *document, const char *trace_path)
{
  TlExportDialog *self =
      g_object_new (TL_TYPE_EXPORT_DIALOG, "transient-for", gtk_widget_get_root (parent), NULL);
  TlTrace *trace = tl_document_get_trace (document);
  g_autofree char *name = trace_path != NULL ? g_filename_display_basename (trace_path) : NULL;
  gsize n_lanes;

  g_set_weak_pointer (&self->origin, parent);
  self->document = g_object_ref (document);
  self->trace_path = g_strdup (trace_path);
  self->query = tl_query_new (&export_kind, document, self);
  adw_window_title_set_subtitle (self->title, name != NULL ? name : "");
  g_signal_connect_object (tl_document_get_selection (document), "changed",
                           G_CALLBACK (update_options), self, G_CONNECT_SWAPPED);
  list_metrics (self, trace);

  /* The other formats would keep little of a trace with no spans. */
  tl_trace_get_series (trace, TL_SERIES_LANE, TL_NONE, &n_lanes);
  gtk_check_button_set_active (
      n_lanes == 0 && self->metrics->len > 0 ? self->folded : self->chrome_json, TRUE);
  update_options (self);
  show_page (self, "options");
  gtk_window_present (GTK_WINDOW (self));
}
