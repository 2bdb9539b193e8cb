#include "tl-follower.h"

#include <glib/gstdio.h>

#define INTERVAL_MS 1000
#define MOST_WATCHED 32

/* Reading gets at most this part of the time. */
#define LOAD_SHARE 3

typedef struct
{
  gint64 size_bytes;
  gint64 time_ns;
  guint64 inode;
} Stamp;

/* A worker has it to itself while it runs. */
typedef struct
{
  TlInput *input;
  Stamp stamps[MOST_WATCHED];
  gboolean is_following;
  gboolean has_changed;
  gboolean has_restarted;
  gint64 duration_us;
  TlTail *tail;
  TlTrace *trace;
  GError *error;
} Round;

struct _TlFollower
{
  GObject parent_instance;

  Round *round;
  GCancellable *cancellable;
  gboolean is_following;
  gboolean has_told;
  guint timer;
};

static guint changed_signal, read_signal, failed_signal;

G_DEFINE_FINAL_TYPE (TlFollower, tl_follower, G_TYPE_OBJECT)

static void
free_round (gpointer data)
{
  Round *round = data;

  tl_input_unref (round->input);
  g_clear_pointer (&round->tail, tl_tail_free);
  g_clear_object (&round->trace);
  g_clear_error (&round->error);
  g_free (round);
}

/* Of many files, some that are spread over them. One that is gone has zeros. */
static void
take_stamps (const TlInput *input, Stamp *stamps)
{
  guint n_watched = MIN (input->files->len, MOST_WATCHED);

  for (guint i = 0; i < n_watched; i++)
    {
      GStatBuf status;

      if (g_stat (input->files->pdata[(gsize) i * input->files->len / n_watched], &status) == 0)
        stamps[i] = (Stamp){ status.st_size,
                             status.st_mtim.tv_sec * G_GINT64_CONSTANT (1000000000)
                                 + status.st_mtim.tv_nsec,
                             status.st_ino };
    }
}

/* Ranks and threads may have made files of their own since. */
static void
find_files (Round *round, GCancellable *cancellable)
{
  g_autoptr (TlFound) found =
      tl_locate ((const char *[]){ round->input->files->pdata[0], NULL }, cancellable);

  if (found != NULL && found->inputs->len == 1
      && tl_input_equal (found->inputs->pdata[0], round->input))
    {
      g_autoptr (TlInput) old = round->input;

      round->input = tl_input_new_with_files (old, ((TlInput *) found->inputs->pdata[0])->files);
    }
}

static void
run_round (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Round *round = data;
  Stamp now[MOST_WATCHED] = { 0 };
  gint64 start_us = g_get_monotonic_time ();

  take_stamps (round->input, now);
  round->has_changed = now[0].inode != 0 && memcmp (now, round->stamps, sizeof now) != 0;
  for (guint i = 0; i < MOST_WATCHED; i++)
    round->has_restarted |=
        now[i].size_bytes < round->stamps[i].size_bytes || now[i].inode != round->stamps[i].inode;

  if (round->has_changed && round->is_following)
    {
      find_files (round, cancellable);
      memset (round->stamps, 0, sizeof round->stamps);
      take_stamps (round->input, round->stamps);

      if (round->tail == NULL)
        round->tail = tl_tail_new ();
      round->trace = tl_trace_load_again (round->input, round->tail, cancellable, &round->error);
    }
  else if (!round->is_following)
    {
      g_clear_pointer (&round->tail, tl_tail_free);
    }

  round->duration_us = g_get_monotonic_time () - start_us;
  g_task_return_boolean (task, TRUE);
}

static gboolean begin_round (gpointer user_data);

static void
end_round (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TlFollower) self = g_object_ref (TL_FOLLOWER (source));
  Round *round = self->round;
  g_autoptr (TlTrace) trace = g_steal_pointer (&round->trace);
  g_autoptr (GError) error = g_steal_pointer (&round->error);
  gboolean has_restarted = round->has_restarted, is_news = round->has_changed && !self->has_told;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  self->has_told |= round->has_changed;
  round->has_restarted &= trace == NULL;
  self->timer = g_timeout_add (
      (guint) MAX (INTERVAL_MS, (LOAD_SHARE - 1) * round->duration_us / 1000), begin_round, self);

  /* Other errors pass: a file that has only just been begun cannot be read yet. */
  if (g_error_matches (error, TL_ERROR, TL_ERROR_NO_MEMORY)
      || g_error_matches (error, TL_ERROR, TL_ERROR_LIMIT))
    g_signal_emit (self, failed_signal, 0, error->message);
  else if (trace != NULL)
    g_signal_emit (self, read_signal, 0, trace, has_restarted);
  else if (is_news && !self->is_following)
    g_signal_emit (self, changed_signal, 0);
}

static gboolean
begin_round (gpointer user_data)
{
  TlFollower *self = user_data;
  g_autoptr (GTask) task = g_task_new (self, self->cancellable, end_round, NULL);

  self->timer = 0;
  self->round->is_following = self->is_following;
  g_task_set_task_data (task, self->round, NULL);
  g_task_run_in_thread (task, run_round);
  return G_SOURCE_REMOVE;
}

static void
tl_follower_dispose (GObject *object)
{
  g_cancellable_cancel (TL_FOLLOWER (object)->cancellable);
  g_clear_handle_id (&TL_FOLLOWER (object)->timer, g_source_remove);

  G_OBJECT_CLASS (tl_follower_parent_class)->dispose (object);
}

static void
tl_follower_finalize (GObject *object)
{
  free_round (TL_FOLLOWER (object)->round);
  g_object_unref (TL_FOLLOWER (object)->cancellable);

  G_OBJECT_CLASS (tl_follower_parent_class)->finalize (object);
}

static void
tl_follower_class_init (TlFollowerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tl_follower_dispose;
  G_OBJECT_CLASS (klass)->finalize = tl_follower_finalize;

  changed_signal = g_signal_new ("changed", TL_TYPE_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", TL_TYPE_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
  read_signal = g_signal_new ("read", TL_TYPE_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 2, TL_TYPE_TRACE, G_TYPE_BOOLEAN);
}

static void
tl_follower_init (TlFollower *self)
{
  self->cancellable = g_cancellable_new ();
  self->round = g_new0 (Round, 1);
}

TlFollower *
tl_follower_new (TlInput *input)
{
  TlFollower *self = g_object_new (TL_TYPE_FOLLOWER, NULL);

  self->round->input = tl_input_ref (input);
  take_stamps (input, self->round->stamps);
  self->timer = g_timeout_add (INTERVAL_MS, begin_round, self);
  return self;
}

void
tl_follower_set_following (TlFollower *self, gboolean is_following)
{
  self->is_following = is_following;
  if (is_following && self->timer != 0)
    {
      g_source_remove (self->timer);
      begin_round (self);
    }
}
