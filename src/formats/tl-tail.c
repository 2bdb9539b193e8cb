#include "tl-tail.h"

typedef struct
{
  gpointer state;
  GDestroyNotify destroy;
} Kept;

struct _TlTail
{
  GMutex lock;
  GHashTable *files; /* Kept, by path */
};

static void
free_kept (gpointer data)
{
  Kept *kept = data;

  if (kept->state != NULL)
    kept->destroy (kept->state);
  g_free (kept);
}

TlTail *
tl_tail_new (void)
{
  TlTail *self = g_new0 (TlTail, 1);

  g_mutex_init (&self->lock);
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_kept);
  return self;
}

void
tl_tail_free (TlTail *self)
{
  g_hash_table_unref (self->files);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gpointer
tl_tail_take (TlTail *self, const char *path)
{
  gpointer state;
  Kept *kept;

  if (self == NULL)
    return NULL;

  g_mutex_lock (&self->lock);
  kept = g_hash_table_lookup (self->files, path);
  state = kept != NULL ? g_steal_pointer (&kept->state) : NULL;
  g_mutex_unlock (&self->lock);
  return state;
}

void
tl_tail_keep (TlTail *self, const char *path, gpointer state, GDestroyNotify destroy)
{
  g_mutex_lock (&self->lock);
  g_hash_table_insert (self->files, g_strdup (path),
                       g_memdup2 (&(Kept){ state, destroy }, sizeof (Kept)));
  g_mutex_unlock (&self->lock);
}
