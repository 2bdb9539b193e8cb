#include "tl-scope.h"

static _Thread_local TlScope *current;

TlScope *
tl_scope_get (void)
{
  return current;
}

void
tl_scope_enter (TlScope *scope)
{
  current = scope;
}

void
tl_scope_note_path (const char *path)
{
  if (current != NULL && current->path_func != NULL)
    current->path_func (path, current->user_data);
}

void
tl_scope_note_unreadable (void)
{
  if (current != NULL)
    g_atomic_int_set (&current->is_partial, TRUE);
}

void
tl_scope_note_track (const char *parent, const char *name)
{
  if (current != NULL && current->track_func != NULL)
    current->track_func (parent, name, current->user_data);
}

gboolean
tl_scope_is_cancelled (void)
{
  return current != NULL && g_atomic_int_get (&current->is_cancelled);
}
