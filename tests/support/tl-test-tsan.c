/* Tells ThreadSanitizer of the order that GLib gives to threads. GLib is not instrumented, and its
 * locks are its own, so the linker sends our calls of these functions through here. */

#include <gio/gio.h>

void __tsan_acquire (void *address);
void __tsan_release (void *address);

#define WRAP(Result, name, ...)                                                                    \
  Result __real_##name (__VA_ARGS__);                                                              \
  Result __wrap_##name (__VA_ARGS__);                                                              \
  Result __wrap_##name (__VA_ARGS__)

typedef struct
{
  GFunc func;
  GAsyncReadyCallback callback;
  gpointer user_data;
} Call;

WRAP (void, g_mutex_lock, GMutex *mutex)
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

WRAP (void, g_mutex_unlock, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

WRAP (void, g_cond_wait, GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_cond_wait (cond, mutex);
  __tsan_acquire (mutex);
}

WRAP (gboolean, g_once_init_enter, volatile void *location)
{
  gboolean is_first = __real_g_once_init_enter (location);

  __tsan_acquire ((void *) location);
  return is_first;
}

WRAP (void, g_once_init_leave, volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  __real_g_once_init_leave (location, result);
}

static void
run_pushed (gpointer data, gpointer user_data)
{
  Call *call = user_data;

  __tsan_acquire (data);
  call->func (data, call->user_data);
  __tsan_release (call);
}

WRAP (GThreadPool *,
      g_thread_pool_new,
      GFunc func,
      gpointer user_data,
      int n_threads,
      gboolean is_exclusive,
      GError **error)
{
  return __real_g_thread_pool_new (run_pushed,
                                   g_memdup2 (&(Call){ func, NULL, user_data }, sizeof (Call)),
                                   n_threads, is_exclusive, error);
}

WRAP (gboolean, g_thread_pool_push, GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release (data);
  return __real_g_thread_pool_push (pool, data, error);
}

WRAP (void, g_thread_pool_free, GThreadPool *pool, gboolean is_immediate, gboolean waits)
{
  gpointer call = pool->user_data;

  __real_g_thread_pool_free (pool, is_immediate, waits);
  __tsan_acquire (call);
  g_free (call);
}

static void
run_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const GTaskThreadFunc *func = g_object_get_data (G_OBJECT (task), "thread-func");

  __tsan_acquire (task);
  (*func) (task, source, data, cancellable);
  __tsan_release (task);
}

WRAP (void, g_task_run_in_thread, GTask *task, GTaskThreadFunc func)
{
  g_object_set_data_full (G_OBJECT (task), "thread-func", g_memdup2 (&func, sizeof func), g_free);
  __tsan_release (task);
  __real_g_task_run_in_thread (task, run_task);
}

static void
end_task (GObject *source, GAsyncResult *task, gpointer user_data)
{
  g_autofree Call *call = user_data;

  __tsan_acquire (task);
  if (call->callback != NULL)
    call->callback (source, task, call->user_data);
  __tsan_release (task);
}

WRAP (GTask *,
      g_task_new,
      gpointer source,
      GCancellable *cancellable,
      GAsyncReadyCallback callback,
      gpointer user_data)
{
  return __real_g_task_new (source, cancellable, end_task,
                            g_memdup2 (&(Call){ NULL, callback, user_data }, sizeof (Call)));
}
