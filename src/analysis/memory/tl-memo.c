#include "tl-memo.h"

#define MOST_KEPT 24

typedef struct
{
  char *key;
  GMutex mutex; /* held while the table is made */
  GBytes *table;
} Entry;

G_LOCK_DEFINE_STATIC (entries);

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->key);
  g_mutex_clear (&entry->mutex);
  g_clear_pointer (&entry->table, g_bytes_unref);
}

static void
release_entry (gpointer entry)
{
  g_atomic_rc_box_release_full (entry, clear_entry);
}

/* The entry that was used last is at the end. */
static Entry *
use_entry (TlTrace *trace, const char *key)
{
  GPtrArray *entries = g_object_get_data (G_OBJECT (trace), "tl-memo");
  Entry *entry = NULL;

  if (entries == NULL)
    {
      entries = g_ptr_array_new_with_free_func (release_entry);
      g_object_set_data_full (G_OBJECT (trace), "tl-memo", entries,
                              (GDestroyNotify) g_ptr_array_unref);
    }

  for (guint i = 0; i < entries->len && entry == NULL; i++)
    if (g_str_equal (((Entry *) g_ptr_array_index (entries, i))->key, key))
      entry = g_ptr_array_steal_index (entries, i);

  if (entry == NULL)
    {
      entry = g_atomic_rc_box_new0 (Entry);
      entry->key = g_strdup (key);
      g_mutex_init (&entry->mutex);
    }

  if (entries->len == MOST_KEPT)
    g_ptr_array_remove_index (entries, 0);
  g_ptr_array_add (entries, entry);
  return g_atomic_rc_box_acquire (entry);
}

GBytes *
tl_memo_get (TlTrace *trace, const char *key, TlMemoFunc make, gconstpointer user_data)
{
  Entry *entry;
  GBytes *table;

  G_LOCK (entries);
  entry = use_entry (trace, key);
  G_UNLOCK (entries);

  g_mutex_lock (&entry->mutex);
  if (entry->table == NULL)
    entry->table = make (trace, user_data);
  table = g_bytes_ref (entry->table);
  g_mutex_unlock (&entry->mutex);

  release_entry (entry);
  return table;
}

void
tl_memo_forget (TlTrace *trace)
{
  G_LOCK (entries);
  g_object_set_data (G_OBJECT (trace), "tl-memo", NULL);
  G_UNLOCK (entries);
}
