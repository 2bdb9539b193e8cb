#pragma once

#include <glib.h>

/* A time or other number to sort by, and whatever goes with it. */
typedef struct
{
  gint64 key;
  gint64 value;
} TlSortEntry;

/* Orders two values whose keys are equal. */
typedef int (*TlTieFunc) (gint64 left, gint64 right, gpointer user_data);

/* A stable radix sort: for millions of times it is several times as fast as qsort(). `tie_func` may
 * be NULL. Returns FALSE if memory ran out. */
gboolean tl_sort (TlSortEntry *entries, gsize n_entries, TlTieFunc tie_func, gpointer user_data);
