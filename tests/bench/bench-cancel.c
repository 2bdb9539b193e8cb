/* How soon a load shows a track, and how soon it ends when cancelled: bench-cancel PATH...
 *
 * Each trace is loaded once, and then cancelled after each tenth of that time. */

#include "tl-index-job.h"

typedef struct
{
  TlIndexJob *job;
  GCancellable *cancellable;
  int is_done; /* atomic */
} Load;

static gpointer
run (gpointer data)
{
  Load *load = data;
  TlTrace *trace = tl_index_job_run (load->job, load->cancellable, NULL);

  g_atomic_int_set (&load->is_done, TRUE);
  return trace;
}

/* Returns the milliseconds until the load has ended. */
static double
time_load (TlInput *input, double cancel_ms, double *first_track_ms)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  Load load = { tl_index_job_new (input, TL_INDEX_NEVER, NULL), g_cancellable_new (), FALSE };
  GThread *thread = g_thread_new ("load", run, &load);
  TlTrace *trace;
  double now_ms = 0;

  while (!g_atomic_int_get (&load.is_done))
    {
      g_usleep (1000);
      now_ms = g_timer_elapsed (timer, NULL) * 1000;
      if (now_ms >= cancel_ms)
        g_cancellable_cancel (load.cancellable);
      if (first_track_ms != NULL && tl_index_job_get_n_tracks (load.job) == 0)
        *first_track_ms = now_ms;
    }

  trace = g_thread_join (thread);
  g_clear_object (&trace);
  g_object_unref (load.job);
  g_object_unref (load.cancellable);
  return now_ms;
}

int
main (int argc, char **argv)
{
  g_autoptr (TlFound) found = tl_locate ((const char *const *) argv + 1, NULL);

  for (guint i = 0; i < found->inputs->len; i++)
    {
      TlInput *input = found->inputs->pdata[i];
      double first_track_ms = 0, latency_ms = 0,
             load_ms = time_load (input, G_MAXDOUBLE, &first_track_ms);

      for (int tenths = 1; tenths < 10; tenths++)
        {
          double late_ms = time_load (input, load_ms * tenths / 10, NULL) - load_ms * tenths / 10;

          latency_ms = MAX (latency_ms, late_ms);
        }

      g_print ("%s\n  load %.0f ms, first track %.0f ms, slowest cancel %.0f ms\n", input->path,
               load_ms, first_track_ms, latency_ms);
    }

  return found->errors->len > 0;
}
