#include "tl-source-pane.h"

#include "tl-cost-gutter.h"
#include "tl-painted.h"
#include "tl-row-text.h"
#include "tl-save.h"
#include "tl-settings.h"
#include "tl-source-text.h"

#include <glib/gi18n.h>

#define FOLDERS_KEY "source-folders"
#define MOST_FOLDERS 16

struct _TlSourcePane
{
  TlPane parent_instance;

  GtkLabel *title;
  GtkToggleButton *site_button;
  GtkStack *stack;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkLabel *placeholder;
  GtkLabel *places;

  TlTreeState *state;
  TlCostGutter *gutter; /* these two belong to the view */
  GtkTextTag *line_tag;
  TlSite shown; /* what the buffer has */
};

/* The worker fills in the last two. */
typedef struct
{
  TlSite site;
  TlTotals *totals;
  guint metric;
  gboolean needs_text;
  char *trace_path;
  GStrv folders;
  TlSourceText *text;
  GArray *costs;
} Job;

G_DEFINE_FINAL_TYPE (TlSourcePane, tl_source_pane, TL_TYPE_PANE)

static void
free_job (gpointer data)
{
  Job *job = data;

  tl_totals_unref (job->totals);
  g_free (job->trace_path);
  g_strfreev (job->folders);
  g_clear_pointer (&job->text, tl_source_text_free);
  g_clear_pointer (&job->costs, g_array_unref);
  g_free (job);
}

static gpointer
read_source (TlTrace *trace,
             const TlFilter *filter,
             gconstpointer data,
             GCancellable *cancellable,
             GError **error)
{
  const Job *request = data;
  Job job = { .site = request->site, .metric = request->metric };

  if (job.metric != TL_NONE)
    job.costs = tl_line_costs_new (request->totals, job.site.file, job.metric, cancellable, error);
  if (job.metric != TL_NONE && job.costs == NULL)
    return NULL;

  job.totals = tl_totals_ref (request->totals);
  if (request->needs_text)
    job.text = tl_source_text_new (job.site.file, request->trace_path,
                                   (const char *const *) request->folders);
  return g_memdup2 (&job, sizeof job);
}

/* `places` is NULL unless a file was looked for. */
static void
explain (TlSourcePane *self, const char *text, const GPtrArray *places)
{
  g_autoptr (GString) lines = g_string_new (_ ("It was looked for in these places:"));

  for (guint i = 0; places != NULL && i < places->len; i++)
    g_string_append_printf (lines, "\n%s", (const char *) places->pdata[i]);
  gtk_label_set_text (self->placeholder, text);
  gtk_label_set_text (self->places, lines->str);
  gtk_widget_set_visible (GTK_WIDGET (self->places), places != NULL);
  gtk_stack_set_visible_child_name (self->stack, "placeholder");
}

static void
set_text (TlSourcePane *self, const TlSourceText *text)
{
  gtk_text_buffer_set_text (self->buffer, text->text, -1);
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_language_manager_guess_language (gtk_source_language_manager_get_default (),
                                                  text->path, NULL));
}

static void
go_to_line (TlSourcePane *self, guint32 line)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag (self->buffer, self->line_tag, &start, &end);
  if (line > 0 && gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) line - 1))
    {
      end = start;
      gtk_text_iter_forward_line (&end);
      gtk_text_buffer_apply_tag (self->buffer, self->line_tag, &start, &end);
    }

  gtk_text_buffer_place_cursor (self->buffer, &start);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0, TRUE, 0,
                                0.3);
}

static void
show_job (TlSourcePane *self, const Job *job)
{
  if (job->text != NULL && job->text->text == NULL)
    {
      explain (self, _ ("The source file was not found"), job->text->tried);
      return;
    }

  gtk_stack_set_visible_child_name (self->stack, "text");
  if (job->text != NULL)
    {
      set_text (self, job->text);
      gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), job->text->path);
    }
  if (job->text != NULL || job->site.line != self->shown.line)
    go_to_line (self, job->site.line);
  tl_cost_gutter_set_costs (self->gutter, job->costs, job->totals, job->metric);
  self->shown = job->site;
}

/* Where the picked row's own code is, or where it is called if the user asks for that. */
static TlSite
choose_site (TlSourcePane *self)
{
  const TlTreePick *pick = tl_tree_state_get_question (self->state)->from;
  const TlFrame *frame =
      pick != NULL ? tl_row_get_frame (tl_pane_get_trace (self), &pick->node) : NULL;
  gboolean has_call = frame != NULL && frame->site.file != NULL && frame->site.line > 0
                      && !tl_edge_is_lexical (frame->edge);
  TlSite own = pick != NULL ? tl_row_get_source (tl_pane_get_trace (self), &pick->node)
                            : (TlSite){ NULL, 0 };

  gtk_widget_set_visible (GTK_WIDGET (self->site_button), has_call && own.file != NULL);
  return has_call && (own.file == NULL || gtk_toggle_button_get_active (self->site_button))
             ? frame->site
             : own;
}

static void
on_read (gpointer owner, gpointer job, const GError *error)
{
  if (job == NULL)
    {
      explain (owner, error->message, NULL);
      return;
    }

  if (choose_site (owner).file != NULL)
    show_job (owner, job);
  free_job (job);
}

static const TlQueryKind query_kind = { read_source, on_read, free_job, free_job };

static GStrv
list_folders (void)
{
  g_auto (GStrv) uris = g_settings_get_strv (tl_get_settings (), FOLDERS_KEY);
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();

  for (guint i = 0; uris[i] != NULL; i++)
    {
      g_autofree char *path = g_filename_from_uri (uris[i], NULL, NULL);

      if (path != NULL)
        g_strv_builder_add (folders, path);
    }

  return g_strv_builder_end (folders);
}

static void
tl_source_pane_refresh (TlPane *pane)
{
  TlSourcePane *self = TL_SOURCE_PANE (pane);
  const TlTreeQuestion *question = tl_tree_state_get_question (self->state);
  Job job = { .site = choose_site (self) };
  g_autofree char *title = tl_site_to_string (job.site, FALSE);

  if (tl_tree_state_is_working (self->state) || question->totals == NULL)
    return;

  gtk_label_set_text (self->title, title != NULL ? title : "");
  if (job.site.file == NULL)
    {
      explain (self,
               question->from != NULL ? _ ("The trace names no source file for this row")
                                      : _ ("Select a row to see its source code"),
               NULL);
      return;
    }

  job.totals = tl_totals_ref (question->totals);
  job.metric = tl_totals_choose_measure (job.totals, question->order.metric);
  job.needs_text = job.site.file != self->shown.file;
  job.trace_path = g_strdup (tl_document_get_path (tl_pane_get_document (self)));
  job.folders = list_folders ();
  tl_pane_ask (self, g_memdup2 (&job, sizeof job));
}

static void
on_folders_changed (TlSourcePane *self)
{
  self->shown.file = NULL;
  tl_pane_invalidate (self);
}

static void
add_folder (GtkWidget *widget, GFile *folder)
{
  g_auto (GStrv) old = g_settings_get_strv (tl_get_settings (), FOLDERS_KEY);
  g_autofree char *uri = g_file_get_uri (folder);
  const char *uris[MOST_FOLDERS + 1] = { uri };

  for (guint i = 0, n_uris = 1; old[i] != NULL && n_uris < MOST_FOLDERS; i++)
    if (!g_str_equal (old[i], uri))
      uris[n_uris++] = old[i];
  g_settings_set_strv (tl_get_settings (), FOLDERS_KEY, uris);
}

static void
choose_folder (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_choose_folder (widget, _ ("Choose the Folder That Has the Source Code"), add_folder);
}

static void
follow_style (TlSourcePane *self)
{
  GdkRGBA color = tl_color_to_rgba (tl_get_current_theme ()->accent, 0.2F);

  g_object_set (self->line_tag, "paragraph-background-rgba", &color, NULL);
  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_style_scheme_manager_get_scheme (
          gtk_source_style_scheme_manager_get_default (),
          adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark"
                                                                        : "Adwaita"));
}

static void
tl_source_pane_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_SOURCE_PANE);
  g_clear_object (&TL_SOURCE_PANE (object)->state);

  G_OBJECT_CLASS (tl_source_pane_parent_class)->dispose (object);
}

static void
tl_source_pane_class_init (TlSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_source_pane_dispose;
  TL_PANE_CLASS (klass)->refresh = tl_source_pane_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  gtk_source_init ();
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (GTK_SOURCE_TYPE_BUFFER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-source-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, title);
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, site_button);
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, stack);
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, view);
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, buffer);
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, placeholder);
  gtk_widget_class_bind_template_child (widget_class, TlSourcePane, places);
  gtk_widget_class_bind_template_callback (widget_class, tl_pane_invalidate);
  gtk_widget_class_install_action (widget_class, "source.choose-folder", NULL, choose_folder);
}

static void
tl_source_pane_init (TlSourcePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->line_tag = gtk_text_buffer_create_tag (self->buffer, NULL, NULL);
  self->gutter = g_object_new (TL_TYPE_COST_GUTTER, NULL);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
      GTK_SOURCE_GUTTER_RENDERER (self->gutter), GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);

  tl_watch (tl_get_settings (), "changed::" FOLDERS_KEY, on_folders_changed, self);
  tl_watch (adw_style_manager_get_default (), "notify::dark", follow_style, self);
  follow_style (self);
}

GtkWidget *
tl_source_pane_new (TlTreeState *state)
{
  TlSourcePane *self = g_object_new (TL_TYPE_SOURCE_PANE, NULL);

  self->state = g_object_ref (state);
  tl_pane_set_document (self, tl_tree_state_get_document (state));
  tl_watch (state, "picked", tl_pane_invalidate, self);
  tl_watch (state, "answered", tl_pane_invalidate, self);
  return GTK_WIDGET (self);
}
