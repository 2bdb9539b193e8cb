#include "tl-page.h"

#include "tl-alignment.h"
#include "tl-follower.h"
#include "tl-load-options.h"
#include "tl-loader.h"
#include "tl-loading-view.h"
#include "tl-portal.h"
#include "tl-recent.h"
#include "tl-save.h"
#include "tl-trace-view.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MOST_ERRORS_SHOWN 8

struct _TlPage
{
  AdwBin parent_instance;

  GtkStack *stack;
  TlLoadingView *loading;
  GtkLabel *failure;
  GtkWidget *folder_button;
  GtkListBox *choices;

  GCancellable *cancellable;
  guint n_paths;
  gboolean has_lone_file; /* see tl_portal_is_lone_file() */
  GPtrArray *inputs;      /* to choose from */
  TlInput *input;
  GStatBuf first_file; /* of `input`, when it was read */
  char *nodes;         /* those that `trace` has, as typed */
  char *asked_nodes;
  TlTrace *trace; /* with its clocks as recorded */
  TlFollower *follower;
  gboolean is_following;
  gboolean sticks_to_end;

  char *title;
  char *subtitle;
  char *status;
};

enum
{
  CHANGED,
  CANCELLED,
  SPAWNED,
  FIND_OPEN,
  SUPERSEDED,
  N_SIGNALS
};

enum
{
  PROP_FOLLOWING = 1,
  PROP_STICKS_TO_END
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TlPage, tl_page, ADW_TYPE_BIN)

static void
take_text (char **field, char *text)
{
  g_free (*field);
  *field = text;
}

static void
show (TlPage *self, const char *child, const char *status)
{
  gtk_stack_set_visible_child_name (self->stack, child);
  take_text (&self->status, g_strdup (status));
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
fail (TlPage *self, const char *message)
{
  gtk_label_set_text (self->failure, message);
  show (self, "failed", "failed");
}

/* A sandbox shows the whole of a folder that the user chooses. */
static void
offer_folder (TlPage *self, const GError *error)
{
  gtk_widget_set_visible (
      self->folder_button,
      self->has_lone_file || g_error_matches (error, TL_ERROR, TL_ERROR_INCOMPLETE)
          || (g_error_matches (error, TL_ERROR, TL_ERROR_UNREADABLE) && tl_portal_is_sandboxed ()));
}

static void
on_view_ready (TlPage *self, TlTraceView *view)
{
  TlTrace *trace = tl_document_get_trace (tl_trace_view_get_document (view));
  g_autofree char *status = g_strconcat ("loaded:", tl_trace_get_format_id (trace), NULL);

  show (self, "trace", status);
}

static void
remove_view (TlPage *self)
{
  GtkWidget *view = gtk_stack_get_child_by_name (self->stack, "trace");
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));

  if (view == NULL)
    return;

  tl_view_keeper_flush (tl_trace_view_get_keeper (TL_TRACE_VIEW (view)));

  /* GTK keeps a widget that is removed while it has the focus, and with it the whole trace. */
  if (root != NULL && (gtk_widget_get_state_flags (view) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_root_set_focus (root, NULL);
  gtk_stack_remove (self->stack, view);
}

static TlTraceView *
show_trace (TlPage *self, TlTrace *trace)
{
  GtkWidget *options = tl_load_options_new (tl_has_clocks_to_align (trace), trace != self->trace,
                                            tl_input_has_nodes (self->input) ? self->nodes : NULL,
                                            tl_trace_get_advice (trace, TL_TOPIC_SYMBOLS) != NULL);
  TlTraceView *view = tl_trace_view_new (trace, options);

  tl_document_set_path (tl_trace_view_get_document (view), self->input->path);
  remove_view (self);
  g_signal_connect_object (view, "ready", G_CALLBACK (on_view_ready), self, G_CONNECT_SWAPPED);
  gtk_stack_add_named (self->stack, GTK_WIDGET (view), "trace");
  tl_trace_view_get_keeper (view);
  show (self, "trace", "loading");
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_grab_focus (GTK_WIDGET (view));
  return view;
}

static void
tell (TlPage *self, const char *text)
{
  tl_toast (GTK_WIDGET (self->stack), text);
}

static void
note_first_load (TlPage *self)
{
  tl_recent_add (self->input->path, g_ptr_array_index (self->input->files, 0));

  if (self->has_lone_file && tl_input_has_nodes (self->input))
    adw_toast_overlay_add_toast (
        ADW_TOAST_OVERLAY (adw_bin_get_child (ADW_BIN (self))),
        g_object_new (ADW_TYPE_TOAST, "title", _ ("Any other files of this trace cannot be seen"),
                      "button-label", _ ("Choose the Trace’s _Folder…"), "action-name",
                      "window.choose-folder", "timeout", 0, NULL));
}

static void
report_index (TlPage *self, TlIndexJob *job)
{
  const GError *failure = tl_index_job_get_failure (job);
  g_autofree char *text =
      failure != NULL ? g_strdup_printf (_ ("No index was written: %s"), failure->message) : NULL;

  if (text != NULL)
    tell (self, text);
}

static void
stop_watching (TlPage *self)
{
  if (self->follower != NULL)
    g_object_run_dispose (G_OBJECT (self->follower));
  g_clear_object (&self->follower);
}

/* The page holds no reference to itself while it waits: closing it cancels, and a cancelled task
 * always reports so, before `user_data` is touched. */
static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTrace) trace = tl_index_job_run_finish (TL_INDEX_JOB (source), result, &error);
  TlPage *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  tl_loading_view_set_job (self->loading, NULL);
  if (trace != NULL)
    {
      report_index (self, TL_INDEX_JOB (source));
      if (self->trace == NULL)
        note_first_load (self);
      g_set_object (&self->trace, trace);
      take_text (&self->nodes, g_strdup (self->asked_nodes != NULL ? self->asked_nodes : ""));
      show_trace (self, trace);
    }
  else if (self->trace != NULL)
    {
      tell (self, error->message);
      show_trace (self, self->trace);
    }
  else
    {
      stop_watching (self);
      offer_folder (self, error);
      fail (self, error->message);
    }
}

static void
on_aligned (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTrace) aligned = tl_align_clocks_finish (result, &error);
  g_autofree char *text = NULL;
  TlPage *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) || TL_TRACE (source) != self->trace)
    return;

  text = aligned != NULL ? tl_describe_alignment (aligned) : g_strdup (error->message);
  tell (self, text);
  show_trace (self, aligned != NULL ? aligned : self->trace);
}

static void
align_clocks (GtkWidget *widget, const char *action, GVariant *wanted)
{
  TlPage *self = TL_PAGE (widget);

  if (self->trace != NULL && g_variant_get_boolean (wanted))
    tl_align_clocks_async (self->trace, self->cancellable, on_aligned, self);
  else if (self->trace != NULL)
    show_trace (self, self->trace);
}

static char *
describe_input (const TlInput *input)
{
  g_autofree char *path = g_filename_display_name (input->path);

  return g_strdup_printf ("%s · %s", tl_input_get_format_title (input), path);
}

/* All zeros if the file is gone. */
static GStatBuf
stat_first_file (const TlInput *input)
{
  GStatBuf facts;

  return g_stat (g_ptr_array_index (input->files, 0), &facts) == 0 ? facts : (GStatBuf){ 0 };
}

/* A view of the whole trace stays one. */
static void
keep_up (TlPage *self, TlDocument *document, TlDocument *old)
{
  gint64 begin_ns, end_ns, last_ns = tl_trace_get_end_ns (self->trace);

  tl_document_get_visible (old, &begin_ns, &end_ns);
  if (begin_ns <= tl_trace_get_begin_ns (tl_document_get_trace (old))
      && end_ns >= tl_trace_get_end_ns (tl_document_get_trace (old)))
    tl_document_set_visible (document, TL_TIME_MIN, TL_TIME_MAX);
  else if (self->sticks_to_end)
    tl_document_set_visible (document, last_ns - (end_ns - begin_ns), last_ns);
}

static void
on_read_again (TlPage *self, TlTrace *trace, gboolean has_restarted)
{
  GtkWidget *shown = gtk_stack_get_visible_child (self->stack);
  g_autoptr (TlTraceView) old =
      TL_IS_TRACE_VIEW (shown) ? g_object_ref (TL_TRACE_VIEW (shown)) : NULL;
  TlTraceView *view;

  if (old == NULL)
    return;

  has_restarted |= tl_trace_get_begin_ns (trace) > tl_trace_get_begin_ns (self->trace);
  g_set_object (&self->trace, trace);
  view = show_trace (self, trace);
  if (has_restarted)
    {
      tell (self, _ ("The trace has been started anew"));
      return;
    }

  tl_trace_view_imitate (view, old);
  keep_up (self, tl_trace_view_get_document (view), tl_trace_view_get_document (old));
}

static void
offer_to_follow (TlPage *self)
{
  adw_toast_overlay_add_toast (
      ADW_TOAST_OVERLAY (adw_bin_get_child (ADW_BIN (self))),
      g_object_new (ADW_TYPE_TOAST, "title", _ ("The trace is still being written"), "button-label",
                    _ ("_Follow"), "action-name", "page.start-following", "timeout", 0, NULL));
}

static void
start_following (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_object_set (widget, "following", TRUE, NULL);
}

static void
on_following_failed (TlPage *self, const char *message)
{
  g_object_set (self, "following", FALSE, NULL);
  tell (self, message);
}

static void
watch (TlPage *self, TlInput *input)
{
  stop_watching (self);
  self->follower = tl_follower_new (input);
  tl_follower_set_following (self->follower, self->is_following);
  tl_watch (self->follower, "changed", offer_to_follow, self);
  tl_watch (self->follower, "failed", on_following_failed, self);
  tl_watch (self->follower, "read", on_read_again, self);
}

static void
load (TlPage *self, TlInput *input)
{
  g_autoptr (TlIndexJob) job = tl_index_job_new (input, TL_INDEX_IF_LARGE, NULL);

  take_text (&self->title, tl_input_dup_title (input));
  take_text (&self->subtitle, describe_input (input));
  tl_loading_view_set_title (self->loading, self->title);

  if (self->input == NULL)
    {
      self->input = tl_input_ref (input);
      self->first_file = stat_first_file (input);
    }

  watch (self, input);
  tl_loading_view_set_job (self->loading, job);
  tl_index_job_run_async (job, self->cancellable, on_loaded, self);
  show (self, "loading", "loading");
}

static void
load_nodes (GtkWidget *widget, const char *action, GVariant *nodes)
{
  TlPage *self = TL_PAGE (widget);
  g_autoptr (GError) error = NULL;
  g_autoptr (TlInput) input =
      self->trace != NULL && tl_loading_view_get_job (self->loading) == NULL
          ? tl_input_new_for_nodes (self->input, g_variant_get_string (nodes, NULL), &error)
          : NULL;

  if (error != NULL)
    tell (self, error->message);
  if (input == NULL)
    return;

  take_text (&self->asked_nodes, g_variant_dup_string (nodes, NULL));
  load (self, input);
}

static void
add_symbols (GtkWidget *widget, const char *action, GVariant *folder)
{
  TlPage *self = TL_PAGE (widget);
  g_autoptr (TlInput) before = NULL;

  if (self->trace == NULL || tl_loading_view_get_job (self->loading) != NULL)
    return;

  before = self->input;
  self->input = tl_input_new_with_symbols (
      before, (const char *const[]){ g_variant_get_bytestring (folder), NULL });
  gtk_widget_activate_action (widget, "page.load-nodes", "s", self->nodes);
}

static void
on_symbols_chosen (GtkWidget *widget, GFile *folder)
{
  if (g_file_peek_path (folder) != NULL)
    gtk_widget_activate_action (widget, "page.add-symbols", "^ay", g_file_peek_path (folder));
  else
    tell (TL_PAGE (widget), _ ("Only a folder on this computer can be searched"));
}

static void
choose_symbols (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_choose_folder (widget, _ ("Choose the Folder That Has the Binaries"), on_symbols_chosen);
}

static void
spawn (TlPage *self, TlPage *other)
{
  g_autoptr (TlPage) owned = g_object_ref_sink (other);

  g_signal_emit (self, signals[SPAWNED], 0, owned);
}

/* Loads the traces that no tab has yet, the first of them here. This may close the page. */
static void
load_new (TlPage *self, TlInput **inputs, guint n_inputs)
{
  TlPage *open = NULL;

  for (guint i = 0; i < n_inputs; i++)
    {
      TlPage *page;

      g_signal_emit (self, signals[FIND_OPEN], 0, inputs[i], &open);
      if (open != NULL)
        continue;

      page = self->input == NULL ? self : g_object_new (TL_TYPE_PAGE, NULL);
      page->has_lone_file = self->has_lone_file;
      load (page, inputs[i]);
      if (page != self)
        spawn (self, page);
    }

  if (self->input == NULL)
    g_signal_emit (self, signals[SUPERSEDED], 0, open);
}

static void
on_choice_activated (TlPage *self, GtkListBoxRow *row)
{
  if (self->input == NULL)
    load_new (self, (TlInput **) self->inputs->pdata + gtk_list_box_row_get_index (row), 1);
}

static void
offer_choice (TlPage *self, GPtrArray *inputs)
{
  self->inputs = g_ptr_array_ref (inputs);

  for (guint i = 0; i < inputs->len; i++)
    {
      g_autofree char *title = tl_input_dup_title (g_ptr_array_index (inputs, i));
      g_autofree char *subtitle = describe_input (g_ptr_array_index (inputs, i));
      g_autofree char *title_markup = g_markup_escape_text (title, -1);
      g_autofree char *subtitle_markup = g_markup_escape_text (subtitle, -1);
      AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle",
                                        subtitle_markup, "activatable", TRUE, NULL);

      adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
      gtk_list_box_append (self->choices, GTK_WIDGET (row));
    }

  show (self, "choice", "empty");
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->choices, 0)));
}

static char *
join_errors (const GPtrArray *errors)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (errors->len, MOST_ERRORS_SHOWN); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n\n" : "",
                            ((const GError *) g_ptr_array_index (errors, i))->message);

  if (errors->len > MOST_ERRORS_SHOWN)
    {
      g_string_append (text, "\n\n");
      g_string_append_printf (
          text,
          ngettext ("%u more file failed", "%u more files failed", errors->len - MOST_ERRORS_SHOWN),
          errors->len - MOST_ERRORS_SHOWN);
    }

  return g_string_free (text, FALSE);
}

static void
on_located (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TlFound) found = tl_locate_finish (result);
  g_autofree char *errors = found != NULL ? join_errors (found->errors) : NULL;
  TlPage *self = user_data;

  if (found == NULL)
    return;

  if (found->inputs->len == 0)
    {
      offer_folder (self, g_ptr_array_index (found->errors, 0));
      fail (self, errors);
      return;
    }

  if (found->errors->len > 0)
    spawn (self, tl_page_new_failed (errors));

  /* More traces than paths come from a folder, whose traces the user has not asked for one by one.
   */
  if (found->inputs->len > self->n_paths)
    {
      offer_choice (self, found->inputs);
      return;
    }

  load_new (self, (TlInput **) found->inputs->pdata, found->inputs->len);
}

static void
stop (TlPage *self)
{
  g_cancellable_cancel (self->cancellable);
  stop_watching (self);
  if (self->loading != NULL)
    tl_loading_view_set_job (self->loading, NULL);
}

static void
cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_signal_emit (widget, signals[CANCELLED], 0);
}

static gboolean
tl_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *shown = gtk_stack_get_visible_child (TL_PAGE (widget)->stack);

  return TL_IS_TRACE_VIEW (shown) && gtk_widget_grab_focus (shown);
}

static void
tl_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, id == PROP_FOLLOWING ? TL_PAGE (object)->is_following
                                                   : TL_PAGE (object)->sticks_to_end);
}

static void
tl_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TlPage *self = TL_PAGE (object);

  *(id == PROP_FOLLOWING ? &self->is_following : &self->sticks_to_end) =
      g_value_get_boolean (value);
  if (self->follower != NULL)
    tl_follower_set_following (self->follower, self->is_following);
}

static void
tl_page_dispose (GObject *object)
{
  TlPage *self = TL_PAGE (object);

  stop (self);

  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_PAGE);

  G_OBJECT_CLASS (tl_page_parent_class)->dispose (object);
}

static void
tl_page_finalize (GObject *object)
{
  TlPage *self = TL_PAGE (object);

  g_object_unref (self->cancellable);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->input, tl_input_unref);
  g_clear_object (&self->trace);
  g_free (self->nodes);
  g_free (self->asked_nodes);
  g_free (self->title);
  g_free (self->subtitle);
  g_free (self->status);

  G_OBJECT_CLASS (tl_page_parent_class)->finalize (object);
}

static void
tl_page_class_init (TlPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = tl_page_finalize;
  G_OBJECT_CLASS (klass)->get_property = tl_page_get_property;
  G_OBJECT_CLASS (klass)->set_property = tl_page_set_property;
  widget_class->grab_focus = tl_page_grab_focus;

  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_FOLLOWING,
      g_param_spec_boolean ("following", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_STICKS_TO_END,
      g_param_spec_boolean ("sticks-to-end", NULL, NULL, FALSE, G_PARAM_READWRITE));

  signals[CHANGED] = g_signal_new ("changed", TL_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 0);
  signals[CANCELLED] = g_signal_new ("cancelled", TL_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 0);
  signals[SPAWNED] = g_signal_new ("spawned", TL_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, TL_TYPE_PAGE);
  signals[FIND_OPEN] = g_signal_new ("find-open", TL_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_POINTER, 1, G_TYPE_POINTER);
  signals[SUPERSEDED] = g_signal_new ("superseded", TL_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                      NULL, G_TYPE_NONE, 1, TL_TYPE_PAGE);

  g_type_ensure (TL_TYPE_LOADING_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TlPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TlPage, loading);
  gtk_widget_class_bind_template_child (widget_class, TlPage, failure);
  gtk_widget_class_bind_template_child (widget_class, TlPage, folder_button);
  gtk_widget_class_bind_template_child (widget_class, TlPage, choices);
  gtk_widget_class_bind_template_callback (widget_class, on_choice_activated);
  gtk_widget_class_install_property_action (widget_class, "page.follow", "following");
  gtk_widget_class_install_property_action (widget_class, "page.stick-to-end", "sticks-to-end");
  gtk_widget_class_install_action (widget_class, "page.start-following", NULL, start_following);
  gtk_widget_class_install_action (widget_class, "page.cancel", NULL, cancel);
  gtk_widget_class_install_action (widget_class, "page.align-clocks", "b", align_clocks);
  gtk_widget_class_install_action (widget_class, "page.load-nodes", "s", load_nodes);
  gtk_widget_class_install_action (widget_class, "page.add-symbols", "ay", add_symbols);
  gtk_widget_class_install_action (widget_class, "page.choose-symbols", NULL, choose_symbols);
}

static void
tl_page_init (TlPage *self)
{
  self->cancellable = g_cancellable_new ();
  self->title = g_strdup (_ ("Cannot Open"));
  self->subtitle = g_strdup ("");

  self->status = g_strdup ("loading");
  gtk_widget_init_template (GTK_WIDGET (self));
}

TlPage *
tl_page_new (const char *const *paths)
{
  TlPage *self = g_object_new (TL_TYPE_PAGE, NULL);

  self->n_paths = g_strv_length ((char **) paths);
  for (guint i = 0; i < self->n_paths; i++)
    self->has_lone_file |= tl_portal_is_lone_file (paths[i]);

  take_text (&self->title, g_filename_display_basename (paths[0]));
  tl_loading_view_set_title (self->loading, self->title);
  tl_locate_async (paths, self->cancellable, on_located, self);
  return self;
}

TlPage *
tl_page_new_failed (const char *message)
{
  TlPage *self = g_object_new (TL_TYPE_PAGE, NULL);

  fail (self, message);
  return self;
}

void
tl_page_close (TlPage *self)
{
  stop (self);
  remove_view (self);
  g_clear_object (&self->trace);
}

gboolean
tl_page_has_input (TlPage *self, const TlInput *input)
{
  GStatBuf now;

  if (self->input == NULL || g_str_equal (self->status, "failed")
      || !tl_input_equal (self->input, input) || self->input->files->len != input->files->len)
    return FALSE;

  now = stat_first_file (self->input);
  return now.st_size == self->first_file.st_size
         && now.st_mtim.tv_sec == self->first_file.st_mtim.tv_sec
         && now.st_mtim.tv_nsec == self->first_file.st_mtim.tv_nsec;
}

TlDocument *
tl_page_get_document (TlPage *self)
{
  GtkWidget *shown = gtk_stack_get_visible_child (self->stack);

  return TL_IS_TRACE_VIEW (shown) ? tl_trace_view_get_document (TL_TRACE_VIEW (shown)) : NULL;
}

const char *
tl_page_get_title (TlPage *self)
{
  return self->title;
}

const char *
tl_page_get_subtitle (TlPage *self)
{
  return self->subtitle;
}

gboolean
tl_page_is_reading (TlPage *self)
{
  return g_str_equal (gtk_stack_get_visible_child_name (self->stack), "loading");
}

const char *
tl_page_get_status (TlPage *self)
{
  return self->status;
}
