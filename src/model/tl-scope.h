#pragma once

#include "tl-spill.h"

/* The surroundings of one load: where its bulk data goes, whether it is still wanted, and who wants
 * to know what it finds. A thread enters a scope, and the builders and files that it then opens
 * belong to that. So no reader has to pass one along, or can forget to; only code that starts a
 * thread does. Outside any scope all data is in memory and nobody is told anything. */
typedef struct
{
  TlSpill *lasting; /* for what the trace will hold, or NULL */
  TlSpill *scratch; /* for what only the load needs, or NULL */
  int is_cancelled; /* atomic; stores then fail, which ends every loop that fills one */
  int is_partial;   /* atomic; see tl_scope_note_unreadable() */

  /* Either may be NULL. They are called on any thread of the load. */
  void (*path_func) (const char *path, gpointer user_data);
  void (*track_func) (const char *parent, const char *name, gpointer user_data);
  gpointer user_data;
} TlScope;

/* This thread's scope, or NULL. */
TlScope *tl_scope_get (void);

/* NULL leaves the scope, which must last until all threads have left it. */
void tl_scope_enter (TlScope *scope);

/* Says that the trace depends on a file or on the names in a folder, or on there being none. Call
 * it before looking. */
void tl_scope_note_path (const char *path);

/* Says that a file was left out for a cause that may pass, so the result is not worth keeping. */
void tl_scope_note_unreadable (void);

/* `parent` is NULL for a track that has none. */
void tl_scope_note_track (const char *parent, const char *name);

gboolean tl_scope_is_cancelled (void);
