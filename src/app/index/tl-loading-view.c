#include "tl-loading-view.h"

#include "tl-units.h"

#include <glib/gi18n.h>

#define UPDATE_INTERVAL_MS 50

/* A short load is over before the list would be read. */
#define UPDATES_BEFORE_TRACKS 6

struct _TlLoadingView
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkProgressBar *progress_bar;
  GtkWidget *tracks_box;
  GtkLabel *tracks_title;
  GtkStringList *tracks;

  TlIndexJob *job;
  guint timer;
  guint n_updates;
};

G_DEFINE_FINAL_TYPE (TlLoadingView, tl_loading_view, ADW_TYPE_BIN)

static void
update_progress (TlLoadingView *self)
{
  TlIndexPhase phase;
  guint64 total_bytes;
  double fraction =
      tl_progress_get_fraction (tl_index_job_get_progress (self->job, &phase), &total_bytes);
  /* Translators: how much of a trace has been read, as in "3 MiB of 20 MiB". */
  g_autofree char *text =
      g_strdup_printf (_ ("%s of %s"), tl_format_bytes (fraction * (double) total_bytes).text,
                       tl_format_bytes ((double) total_bytes).text);

  gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  gtk_progress_bar_set_text (self->progress_bar,
                             phase == TL_INDEX_CHECKING  ? _ ("Checking the index…")
                             : phase == TL_INDEX_WRITING ? _ ("Saving the index…")
                                                         : text);
}

static void
update_tracks (TlLoadingView *self)
{
  guint n_shown = g_list_model_get_n_items (G_LIST_MODEL (self->tracks));
  guint n_tracks = tl_index_job_get_n_tracks (self->job);
  g_autofree const char **names = NULL;
  g_autofree char *title = NULL;

  if (n_tracks == n_shown)
    return;

  names = g_new0 (const char *, n_tracks - n_shown + 1);
  for (guint i = n_shown; i < n_tracks; i++)
    names[i - n_shown] = tl_index_job_get_track (self->job, i);
  gtk_string_list_splice (self->tracks, n_shown, 0, names);

  title = g_strdup_printf (ngettext ("%u Track So Far", "%u Tracks So Far", n_tracks), n_tracks);
  gtk_label_set_text (self->tracks_title, title);
  gtk_widget_set_visible (self->tracks_box, TRUE);
}

static gboolean
update (gpointer user_data)
{
  TlLoadingView *self = user_data;

  update_progress (self);
  if (++self->n_updates >= UPDATES_BEFORE_TRACKS)
    update_tracks (self);
  return G_SOURCE_CONTINUE;
}

static void
tl_loading_view_dispose (GObject *object)
{
  TlLoadingView *self = TL_LOADING_VIEW (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_object (&self->job);

  G_OBJECT_CLASS (tl_loading_view_parent_class)->dispose (object);
}

static void
tl_loading_view_class_init (TlLoadingViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_loading_view_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-loading-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TlLoadingView, title);
  gtk_widget_class_bind_template_child (widget_class, TlLoadingView, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, TlLoadingView, tracks_box);
  gtk_widget_class_bind_template_child (widget_class, TlLoadingView, tracks_title);
  gtk_widget_class_bind_template_child (widget_class, TlLoadingView, tracks);
}

static void
tl_loading_view_init (TlLoadingView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_loading_view_set_title (TlLoadingView *self, const char *title)
{
  gtk_label_set_text (self->title, title);
}

void
tl_loading_view_set_job (TlLoadingView *self, TlIndexJob *job)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_set_object (&self->job, job);
  if (job == NULL)
    return;

  gtk_widget_set_visible (self->tracks_box, FALSE);
  gtk_string_list_splice (self->tracks, 0, g_list_model_get_n_items (G_LIST_MODEL (self->tracks)),
                          NULL);
  self->n_updates = 0;
  self->timer = g_timeout_add (UPDATE_INTERVAL_MS, update, self);
}

TlIndexJob *
tl_loading_view_get_job (TlLoadingView *self)
{
  return self->job;
}
