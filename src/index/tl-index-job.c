#include "tl-index-job.h"

#include "tl-index-file.h"
#include "tl-index-key.h"
#include "tl-receipt.h"
#include "tl-scope.h"
#include "tl-source.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

struct _TlIndexJob
{
  GObject parent_instance;

  TlInput *input;
  TlIndexUse use;
  gboolean is_portable;
  char *cache;
  char *folder; /* where it writes */
  TlIndexKey key;

  TlScope scope;
  TlSources *sources; /* while the trace is read into a draft */
  int phase;          /* atomic */
  TlProgress *progress[TL_N_INDEX_PHASES];

  GMutex tracks_lock;
  GPtrArray *tracks;
  GHashTable *track_names;

  char *path;
  gboolean has_reopened;
  GError *rejection;
  GError *failure;
};

G_DEFINE_TYPE (TlIndexJob, tl_index_job, G_TYPE_OBJECT)

static void
on_path (const char *path, gpointer user_data)
{
  TlIndexJob *self = user_data;

  if (self->sources != NULL)
    tl_sources_add (self->sources, path);
}

static void
on_track (const char *parent, const char *name, gpointer user_data)
{
  TlIndexJob *self = user_data;

  if (parent != NULL)
    return;

  g_mutex_lock (&self->tracks_lock);
  if (!g_hash_table_contains (self->track_names, name))
    {
      char *copy = g_strdup (name);

      g_hash_table_add (self->track_names, copy);
      g_ptr_array_add (self->tracks, copy);
    }
  g_mutex_unlock (&self->tracks_lock);
}

static void
on_cancelled (GCancellable *cancellable, gpointer user_data)
{
  g_atomic_int_set (&((TlIndexJob *) user_data)->scope.is_cancelled, TRUE);
}

static TlProgress *
begin_phase (TlIndexJob *self, TlIndexPhase phase)
{
  g_atomic_int_set (&self->phase, (int) phase);
  return self->progress[phase];
}

static const char *
get_own_name (const TlIndexJob *self)
{
  return self->is_portable ? self->key.portable.text : self->key.local.text;
}

static char *
build_path (const char *folder, const char *name)
{
  g_autofree char *file = g_strconcat (name, TL_INDEX_SUFFIX, NULL);

  return g_build_filename (folder, file, NULL);
}

static void
write_receipt (const TlIndexJob *self, const char *name, guint64 stamp, const char *sources_state)
{
  TlReceipt receipt = { .index_stamp = stamp };

  g_strlcpy (receipt.sources_state, sources_state, sizeof receipt.sources_state);
  if (!tl_receipt_write (&receipt, self->folder, name) && self->is_portable)
    tl_receipt_write (&receipt, self->cache, name);
}

static gboolean
check_sources (const TlSources *sources, const char *index, TlProgress *progress, GError **error)
{
  g_autofree char *changed = tl_sources_find_changed (sources, progress);
  g_autofree char *shown = changed != NULL ? g_filename_display_name (changed) : NULL;

  if (changed == NULL)
    return TRUE;

  g_set_error (error, TL_ERROR, TL_ERROR_INCOMPLETE, _ ("The index is out of date: %s has changed"),
               shown);
  tl_prefix_error_with_path (error, index);
  return FALSE;
}

static TlTrace *
reopen (TlIndexJob *self, const char *folder, const char *name)
{
  GError **error = self->rejection == NULL ? &self->rejection : NULL;
  g_autofree char *path = build_path (folder, name);
  g_autoptr (TlIndexFile) file = tl_index_file_open (path, self->key.key.text, error);
  g_autoptr (TlSources) sources = NULL;
  g_autofree char *state = NULL;
  TlReceipt receipt = { 0 };
  gboolean is_trusted, is_fresh;
  TlTrace *trace;

  if (file == NULL)
    return NULL;

  sources = tl_index_file_dup_sources (file, self->key.base);
  state = tl_sources_dup_state (sources);
  receipt.index_stamp = tl_index_file_get_stamp (file);
  is_trusted = tl_receipt_read (&receipt, self->folder, name)
               || tl_receipt_read (&receipt, self->cache, name);
  is_fresh = is_trusted && g_str_equal (state, receipt.sources_state);
  if (!is_fresh && !check_sources (sources, path, self->progress[TL_INDEX_CHECKING], error))
    return NULL;

  trace = tl_index_file_decode (file, is_trusted, self->progress[TL_INDEX_CHECKING], error);
  if (trace == NULL)
    return NULL;

  if (!is_fresh)
    write_receipt (self, name, receipt.index_stamp, state);
  g_clear_error (&self->rejection);
  self->path = g_steal_pointer (&path);
  self->has_reopened = TRUE;
  return trace;
}

/* A folder that the user named has no limit, and loses only abandoned drafts. */
static void
trim (const TlIndexJob *self)
{
  tl_index_cache_trim (self->folder, self->is_portable
                                         ? G_MAXUINT64
                                         : (guint64) tl_index_cache_get_limit_gib () << 30);
}

static TlIndexDraft *
begin_draft (TlIndexJob *self)
{
  g_autofree char *path = build_path (self->folder, get_own_name (self));

  if (g_mkdir_with_parents (self->folder, self->is_portable ? 0777 : 0700) != 0)
    {
      g_set_error_literal (&self->failure, TL_ERROR, TL_ERROR_UNREADABLE, g_strerror (errno));
      tl_prefix_error_with_path (&self->failure, self->folder);
      return NULL;
    }

  trim (self);
  return tl_index_draft_new (path, &self->failure);
}

static void
commit (TlIndexJob *self, TlIndexDraft *draft, TlTrace *trace, TlSources *sources)
{
  TlProgress *progress = begin_phase (self, TL_INDEX_WRITING);
  g_autofree char *state = tl_sources_dup_state (sources);
  g_autofree char *changed = tl_sources_find_changed (sources, NULL);
  guint64 stamp;

  if (changed == NULL && self->is_portable && tl_spill_get_failure (draft->lasting) == 0)
    {
      g_autofree char *later_state = NULL;

      tl_sources_add_checksums (sources, progress);
      later_state = tl_sources_dup_state (sources);
      changed = g_str_equal (state, later_state) ? NULL : g_strdup (self->input->path);
    }

  if (changed != NULL || g_atomic_int_get (&self->scope.is_partial))
    {
      g_set_error_literal (&self->failure, TL_ERROR, TL_ERROR_INCOMPLETE,
                           changed != NULL ? _ ("It changed while it was read")
                                           : _ ("Some of its files could not be read"));
      tl_prefix_error_with_path (&self->failure, changed != NULL ? changed : self->input->path);
    }
  else if (tl_index_draft_commit (draft, trace, self->key.key.text, sources, progress, &stamp,
                                  &self->failure))
    {
      self->path = g_strdup (draft->path);
      write_receipt (self, get_own_name (self), stamp, state);
      trim (self);
    }
}

static TlTrace *
load (TlIndexJob *self, gboolean writes_index, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlIndexDraft) draft = writes_index ? begin_draft (self) : NULL;
  g_autoptr (TlSources) sources = draft != NULL ? tl_sources_new (self->key.base) : NULL;
  TlTrace *trace;

  if (draft != NULL)
    {
      self->scope.lasting = draft->lasting;
      self->scope.scratch = draft->scratch;
      self->sources = sources;
      for (guint i = 0; i < self->input->files->len; i++)
        tl_sources_add (sources, g_ptr_array_index (self->input->files, i));
    }

  trace = tl_trace_load (self->input, begin_phase (self, TL_INDEX_READING), cancellable, error);
  self->scope.lasting = self->scope.scratch = NULL;
  self->sources = NULL;

  if (trace != NULL && draft != NULL)
    commit (self, draft, trace, sources);
  return trace;
}

static TlTrace *
reopen_or_load (TlIndexJob *self, GCancellable *cancellable, GError **error)
{
  gboolean is_worth_it;
  TlTrace *trace;

  if (self->use == TL_INDEX_NEVER)
    return load (self, FALSE, cancellable, error);

  tl_index_key_init (&self->key, self->input);
  trace = reopen (self, self->folder, get_own_name (self));

  /* What was once asked for is kept up. */
  is_worth_it = self->key.is_large || self->rejection != NULL;
  if (trace == NULL && !self->is_portable)
    trace = reopen (self, self->key.base, self->key.portable.text);
  if (trace != NULL || tl_scope_is_cancelled ())
    return trace;

  return load (self,
               self->use == TL_INDEX_ALWAYS
                   || (is_worth_it && (self->is_portable || tl_index_cache_get_limit_gib () > 0)),
               cancellable, error);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  TlTrace *trace = tl_index_job_run (source, cancellable, &error);

  if (trace != NULL)
    g_task_return_pointer (task, trace, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
tl_index_job_finalize (GObject *object)
{
  TlIndexJob *self = TL_INDEX_JOB (object);

  tl_input_unref (self->input);
  tl_index_key_clear (&self->key);
  for (guint phase = 0; phase < TL_N_INDEX_PHASES; phase++)
    tl_progress_unref (self->progress[phase]);
  g_hash_table_unref (self->track_names);
  g_ptr_array_unref (self->tracks);
  g_mutex_clear (&self->tracks_lock);
  g_clear_error (&self->rejection);
  g_clear_error (&self->failure);
  g_free (self->cache);
  g_free (self->folder);
  g_free (self->path);

  G_OBJECT_CLASS (tl_index_job_parent_class)->finalize (object);
}

static void
tl_index_job_class_init (TlIndexJobClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_index_job_finalize;
}

static void
tl_index_job_init (TlIndexJob *self)
{
  self->scope = (TlScope){ .path_func = on_path, .track_func = on_track, .user_data = self };
  for (guint phase = 0; phase < TL_N_INDEX_PHASES; phase++)
    self->progress[phase] = tl_progress_new ();
  self->tracks = g_ptr_array_new_with_free_func (g_free);
  self->track_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_mutex_init (&self->tracks_lock);
}

TlIndexJob *
tl_index_job_new (TlInput *input, TlIndexUse use, const char *folder)
{
  TlIndexJob *self = g_object_new (TL_TYPE_INDEX_JOB, NULL);

  self->input = tl_input_ref (input);
  self->use = use;
  self->is_portable = folder != NULL;
  self->cache = tl_index_cache_dup_folder ();
  self->folder = g_strdup (folder != NULL ? folder : self->cache);
  return self;
}

TlTrace *
tl_index_job_run (TlIndexJob *self, GCancellable *cancellable, GError **error)
{
  gulong handler = cancellable != NULL
                       ? g_cancellable_connect (cancellable, G_CALLBACK (on_cancelled), self, NULL)
                       : 0;
  g_autoptr (GError) failure = NULL;
  g_autoptr (TlTrace) trace = NULL;

  tl_scope_enter (&self->scope);
  trace = reopen_or_load (self, cancellable, &failure);
  tl_scope_enter (NULL);
  g_cancellable_disconnect (cancellable, handler);

  /* Stores take cancelling for a lack of memory, so this comes first. */
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return g_steal_pointer (&trace);
}

void
tl_index_job_run_async (TlIndexJob *self,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);

  g_task_run_in_thread (task, run_in_thread);
}

TlTrace *
tl_index_job_run_finish (TlIndexJob *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

TlProgress *
tl_index_job_get_progress (TlIndexJob *self, TlIndexPhase *phase)
{
  *phase = g_atomic_int_get (&self->phase);
  return self->progress[*phase];
}

const char *
tl_index_job_get_track (TlIndexJob *self, guint n)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->tracks_lock);

  return n < self->tracks->len ? g_ptr_array_index (self->tracks, n) : NULL;
}

guint
tl_index_job_get_n_tracks (TlIndexJob *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->tracks_lock);

  return self->tracks->len;
}

const char *
tl_index_job_get_path (TlIndexJob *self)
{
  return self->path;
}

gboolean
tl_index_job_has_reopened (TlIndexJob *self)
{
  return self->has_reopened;
}

const GError *
tl_index_job_get_rejection (TlIndexJob *self)
{
  return self->rejection;
}

const GError *
tl_index_job_get_failure (TlIndexJob *self)
{
  return self->failure;
}
