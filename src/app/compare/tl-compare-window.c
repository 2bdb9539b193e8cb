#include "tl-compare-window.h"

#include "tl-change-flame.h"
#include "tl-change-painter.h"
#include "tl-change-table.h"
#include "tl-loading-view.h"
#include "tl-pictures.h"
#include "tl-query.h"
#include "tl-run-view.h"

#include <glib/gi18n.h>

enum
{
  CALL_PATHS,
  FUNCTIONS,
  FLAME
};

struct _TlCompareWindow
{
  AdwWindow parent_instance;

  GtkStack *stack;
  TlLoadingView *loading;
  GtkLabel *failure;
  GtkWidget *banner;
  GtkPaned *runs;
  GtkDropDown *kind;
  GtkDropDown *metric;
  GtkCheckButton *per_track;
  GtkLabel *summary;
  GtkStack *changes;
  TlChangeTable *table;
  TlChangeFlame *flame;

  GCancellable *cancellable;
  TlDocument *documents[TL_N_SIDES];
  GPtrArray *metrics;
  TlQuery *query;
  TlComparison *comparison;
  gboolean is_linking;
};

G_DEFINE_FINAL_TYPE (TlCompareWindow, tl_compare_window, ADW_TYPE_WINDOW)

static TlTrace *
get_trace (TlCompareWindow *self, guint side)
{
  return tl_document_get_trace (self->documents[side]);
}

static void
fail (TlCompareWindow *self, const char *message)
{
  gtk_label_set_text (self->failure, message);
  gtk_stack_set_visible_child_name (self->stack, "failed");
}

static gpointer
compare (TlTrace *trace,
         const TlFilter *filter,
         gconstpointer request,
         GCancellable *cancellable,
         GError **error)
{
  return tl_comparison_new (request, cancellable, error);
}

static void
free_request (gpointer data)
{
  TlComparisonRequest *request = data;

  for (guint side = 0; side < TL_N_SIDES; side++)
    {
      g_object_unref (request->traces[side]);
      tl_filter_clear (&request->filters[side]);
    }
  g_free (request);
}

static void
show_changes (TlCompareWindow *self)
{
  guint kind = gtk_drop_down_get_selected (self->kind);

  if (self->comparison == NULL)
    return;

  if (kind == FLAME)
    tl_change_flame_set_comparison (self->flame, self->comparison);
  else
    tl_change_table_show (self->table, self->comparison, kind == FUNCTIONS);
  gtk_stack_set_visible_child (self->changes,
                               kind == FLAME ? GTK_WIDGET (self->flame) : GTK_WIDGET (self->table));
}

static void
on_compared (gpointer owner, gpointer comparison, const GError *error)
{
  TlCompareWindow *self = owner;
  g_autofree char *text = NULL;

  g_clear_pointer (&self->comparison, tl_comparison_unref);
  self->comparison = comparison;
  text = comparison != NULL ? tl_change_describe (comparison, self->comparison->paths) : NULL;
  gtk_label_set_text (self->summary, text != NULL ? strrchr (text, '\n') + 1 : error->message);
  gtk_widget_set_sensitive (GTK_WIDGET (self->changes), comparison != NULL);
  show_changes (self);
}

static const TlQueryKind query_kind = { compare, on_compared, free_request,
                                        (GDestroyNotify) tl_comparison_unref };

static void
ask (TlCompareWindow *self)
{
  guint index = gtk_drop_down_get_selected (self->metric);
  TlComparisonRequest request = { .per_track = gtk_check_button_get_active (self->per_track) };

  if (self->query == NULL)
    return;

  /* The first is the default, which may go by different names in the two. */
  if (index > 0 && index < self->metrics->len)
    request.metric = ((const TlMetric *) self->metrics->pdata[index])->name;
  for (guint side = 0; side < TL_N_SIDES; side++)
    {
      request.traces[side] = g_object_ref (get_trace (self, side));
      request.filters[side] = tl_filter_copy (tl_document_get_filter (self->documents[side]));
    }
  tl_query_ask (self->query, g_memdup2 (&request, sizeof request));
}

static void
on_moved (TlCompareWindow *self, TlDocument *moved)
{
  TlDocument *other = self->documents[moved == self->documents[TL_BEFORE] ? TL_AFTER : TL_BEFORE];
  gint64 begin_ns, end_ns,
      offset_ns = tl_trace_get_begin_ns (tl_document_get_trace (other))
                  - tl_trace_get_begin_ns (tl_document_get_trace (moved));

  if (self->is_linking)
    return;

  self->is_linking = TRUE;
  tl_document_get_visible (moved, &begin_ns, &end_ns);
  tl_document_set_visible (other, begin_ns + offset_ns, end_ns + offset_ns);
  self->is_linking = FALSE;
}

static void
show_timelines (TlCompareWindow *self)
{
  gint64 longest_ns = 0;

  for (guint side = 0; side < TL_N_SIDES; side++)
    longest_ns = MAX (longest_ns, tl_trace_get_end_ns (get_trace (self, side))
                                      - tl_trace_get_begin_ns (get_trace (self, side)));

  for (guint side = 0; side < TL_N_SIDES; side++)
    {
      TlDocument *document = self->documents[side];
      g_autofree char *path = g_filename_display_name (tl_document_get_path (document));
      g_autofree char *title =
          g_strdup_printf (side == TL_BEFORE ? _ ("Before: %s") : _ ("After: %s"), path);

      tl_document_extend (document, longest_ns);
      (side == TL_BEFORE ? gtk_paned_set_start_child
                         : gtk_paned_set_end_child) (self->runs, tl_run_view_new (document, title));
      tl_watch (tl_document_get_selection (document), "changed", ask, self);
    }

  tl_watch (self->documents[TL_BEFORE], "moved", on_moved, self);
  tl_watch (self->documents[TL_AFTER], "moved", on_moved, self);
  gtk_widget_set_visible (GTK_WIDGET (self->runs), longest_ns > 0);
}

static void
add_run (TlCompareWindow *self, guint side, TlTrace *trace, const char *path)
{
  self->documents[side] = tl_document_new (trace);
  tl_document_set_path (self->documents[side], path);
}

/* Closing the window cancels, and a cancelled task says so before `user_data` is touched. */
static void
on_loaded (GObject *job, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTrace) trace = tl_index_job_run_finish (TL_INDEX_JOB (job), result, &error);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  TlCompareWindow *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  tl_loading_view_set_job (self->loading, NULL);
  if (trace == NULL)
    {
      fail (self, error->message);
      return;
    }

  add_run (self, TL_AFTER, trace, g_object_get_data (job, "path"));
  show_timelines (self);
  self->metrics = tl_comparison_list_metrics (get_trace (self, TL_BEFORE), trace);
  for (guint i = 0; i < self->metrics->len; i++)
    gtk_string_list_append (titles, ((const TlMetric *) self->metrics->pdata[i])->title);
  gtk_drop_down_set_model (self->metric, G_LIST_MODEL (titles));

  gtk_widget_set_visible (self->banner, !tl_trace_is_complete (trace)
                                            || !tl_trace_is_complete (get_trace (self, TL_BEFORE)));
  self->query = tl_query_new (&query_kind, self->documents[TL_BEFORE], self);
  gtk_stack_set_visible_child_name (self->stack, "runs");
  ask (self);
}

static void
on_located (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TlFound) found = tl_locate_finish (result);
  g_autoptr (TlIndexJob) job = NULL;
  TlCompareWindow *self = user_data;

  if (found == NULL)
    return;

  if (found->inputs->len != 1)
    {
      fail (self, found->inputs->len > 1
                      ? _ ("This holds several traces. Choose a file of one of them")
                      : ((const GError *) found->errors->pdata[0])->message);
      return;
    }

  job = tl_index_job_new (found->inputs->pdata[0], TL_INDEX_IF_LARGE, NULL);
  g_object_set_data_full (G_OBJECT (job), "path",
                          g_strdup (((TlInput *) found->inputs->pdata[0])->path), g_free);
  tl_loading_view_set_job (self->loading, job);
  tl_index_job_run_async (job, self->cancellable, on_loaded, self);
}

static void
activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_str_equal (action, "page.cancel"))
    gtk_window_close (GTK_WINDOW (widget));
  else
    tl_pictures_choose (GTK_WIDGET (TL_COMPARE_WINDOW (widget)->changes), -1);
}

static void
tl_compare_window_dispose (GObject *object)
{
  TlCompareWindow *self = TL_COMPARE_WINDOW (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->comparison, tl_comparison_unref);
  g_clear_pointer (&self->metrics, g_ptr_array_unref);
  for (guint side = 0; side < TL_N_SIDES; side++)
    g_clear_object (&self->documents[side]);

  G_OBJECT_CLASS (tl_compare_window_parent_class)->dispose (object);
}

static void
tl_compare_window_class_init (TlCompareWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_compare_window_dispose;

  g_type_ensure (TL_TYPE_CHANGE_FLAME);
  g_type_ensure (TL_TYPE_CHANGE_TABLE);
  g_type_ensure (TL_TYPE_LOADING_VIEW);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-compare-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, loading);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, failure);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, runs);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, kind);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, metric);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, per_track);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, summary);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, changes);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, table);
  gtk_widget_class_bind_template_child (widget_class, TlCompareWindow, flame);
  gtk_widget_class_bind_template_callback (widget_class, ask);
  gtk_widget_class_bind_template_callback (widget_class, show_changes);
  gtk_widget_class_install_action (widget_class, "page.cancel", NULL, activate);
  gtk_widget_class_install_action (widget_class, "compare.save-picture", NULL, activate);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
}

static void
tl_compare_window_init (TlCompareWindow *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  tl_pictures_set_title (self->table, _ ("Comparison"));
}

void
tl_compare_window_present (GtkWidget *parent, TlDocument *before, const char *after_path)
{
  TlCompareWindow *self =
      g_object_new (TL_TYPE_COMPARE_WINDOW, "transient-for", gtk_widget_get_root (parent), NULL);
  g_autofree char *name = g_filename_display_basename (after_path);

  add_run (self, TL_BEFORE, tl_document_get_trace (before), tl_document_get_path (before));
  tl_loading_view_set_title (self->loading, name);
  tl_locate_async ((const char *[]){ after_path, NULL }, self->cancellable, on_located, self);
  gtk_window_present (GTK_WINDOW (self));
}
