#include "tl-parts.h"

#include "tl-error.h"
#include "tl-scope.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

/* Parts that are read but not joined hold memory, so the pool runs only this far ahead. */
#define PARTS_AHEAD_PER_THREAD 4
#define MOST_GAPS_LISTED 10

typedef struct
{
  TlBuilder *builder;
  GError *error;
  gboolean done;
} Part;

typedef struct
{
  TlPartFunc func;
  gpointer user_data;
  TlScope *scope;
  Part *parts;
  GMutex lock;
  GCond part_done;
} Pool;

typedef struct
{
  guint n_read;
  GError *first_error;
  gboolean is_fatal;
} Outcome;

/* Takes `error`, which is NULL for a part that was read. */
static void
note_part (Outcome *outcome, TlBuilder *builder, GError *error)
{
  if (error == NULL)
    {
      outcome->n_read++;
      return;
    }

  tl_builder_warn (builder, NULL, TL_NO_OFFSET, error->message);
  tl_builder_mark_incomplete (builder);
  if (g_error_matches (error, TL_ERROR, TL_ERROR_UNREADABLE))
    tl_scope_note_unreadable ();

  outcome->is_fatal = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                      || g_error_matches (error, TL_ERROR, TL_ERROR_NO_MEMORY);
  if (outcome->is_fatal)
    g_clear_error (&outcome->first_error);

  if (outcome->first_error == NULL)
    outcome->first_error = error;
  else
    g_error_free (error);
}

static gboolean
conclude (Outcome *outcome, GError **error)
{
  if (outcome->first_error != NULL && (outcome->is_fatal || outcome->n_read == 0))
    {
      g_propagate_error (error, outcome->first_error);
      return FALSE;
    }

  g_clear_error (&outcome->first_error);
  return TRUE;
}

static void
read_part (gpointer data, gpointer user_data)
{
  Part *part = data;
  Pool *pool = user_data;

  tl_scope_enter (pool->scope);
  part->builder = tl_builder_new ();
  if (!pool->func ((guint) (part - pool->parts), part->builder, pool->user_data, &part->error))
    g_clear_pointer (&part->builder, tl_builder_free);
  tl_scope_enter (NULL);

  g_mutex_lock (&pool->lock);
  part->done = TRUE;
  g_cond_signal (&pool->part_done);
  g_mutex_unlock (&pool->lock);
}

static void
wait_for_part (Pool *pool, const Part *part)
{
  g_mutex_lock (&pool->lock);
  while (!part->done)
    g_cond_wait (&pool->part_done, &pool->lock);
  g_mutex_unlock (&pool->lock);
}

gboolean
tl_read_parts (TlBuilder *builder,
               guint n_parts,
               TlPartFunc func,
               gpointer user_data,
               GError **error)
{
  guint n_threads = CLAMP (n_parts, 1, g_get_num_processors ());
  Pool pool = { .func = func,
                .user_data = user_data,
                .scope = tl_scope_get (),
                .parts = g_new0 (Part, n_parts + 1) };
  GThreadPool *threads = g_thread_pool_new (read_part, &pool, (int) n_threads, FALSE, NULL);
  Outcome outcome = { 0 };
  guint n_started = 0;

  g_mutex_init (&pool.lock);
  g_cond_init (&pool.part_done);

  for (guint i = 0; i < n_parts && !outcome.is_fatal; i++)
    {
      Part *part = &pool.parts[i];

      while (n_started < MIN (n_parts, i + n_threads * PARTS_AHEAD_PER_THREAD))
        g_thread_pool_push (threads, &pool.parts[n_started++], NULL);

      wait_for_part (&pool, part);
      if (part->builder != NULL)
        {
          tl_builder_join (builder, g_steal_pointer (&part->builder));
          tl_builder_check (builder, &part->error);
        }
      note_part (&outcome, builder, g_steal_pointer (&part->error));
    }

  g_thread_pool_free (threads, TRUE, TRUE);
  for (guint i = 0; i < n_started; i++)
    {
      g_clear_pointer (&pool.parts[i].builder, tl_builder_free);
      g_clear_error (&pool.parts[i].error);
    }

  g_mutex_clear (&pool.lock);
  g_cond_clear (&pool.part_done);
  g_free (pool.parts);
  return conclude (&outcome, error);
}

gboolean
tl_read_parts_in_turn (TlBuilder *builder,
                       guint n_parts,
                       TlPartFunc func,
                       gpointer user_data,
                       GError **error)
{
  Outcome outcome = { 0 };

  for (guint i = 0; i < n_parts && !outcome.is_fatal; i++)
    {
      GError *failure = NULL;

      func (i, builder, user_data, &failure);
      note_part (&outcome, builder, failure);
    }

  return conclude (&outcome, error);
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

void
tl_warn_of_missing_ranks (TlBuilder *builder, const TlInput *input, GArray *ranks)
{
  g_autoptr (GString) gaps = g_string_new (NULL);
  g_autofree char *message = NULL;
  guint32 expected = 0;
  guint n_gaps = 0;

  g_array_sort (ranks, compare_ranks);
  for (guint i = 0; i < ranks->len; i++)
    {
      guint32 rank = g_array_index (ranks, guint32, i);

      if (rank > expected
          && (tl_input_wants_node (input, expected) || tl_input_wants_node (input, rank - 1))
          && n_gaps++ < MOST_GAPS_LISTED)
        {
          g_string_append_printf (gaps, "%s%u", n_gaps > 1 ? ", " : "", expected);
          if (rank - 1 > expected)
            g_string_append_printf (gaps, "-%u", rank - 1);
        }
      expected = rank + 1;
    }

  if (n_gaps == 0)
    return;
  if (n_gaps > MOST_GAPS_LISTED)
    g_string_append (gaps, ", …");

  message = g_strdup_printf (_ ("There is no data for these ranks: %s"), gaps->str);
  tl_builder_warn (builder, NULL, TL_NO_OFFSET, message);
}
