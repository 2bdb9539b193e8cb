#pragma once

#include <glib.h>

/* Checking an index, or a copied trace, means reading all of it. A receipt says in what state both
 * were last found sound, so that it need not be done again until one of them changes. */
typedef struct
{
  guint64 index_stamp; /* see tl_file_stamp() */
  char sources_state[32 + 1];
} TlReceipt;

/* Reads the receipt for the index of that name, and marks it as just used. Returns FALSE if this
 * user wrote none for an index with the stamp that `self` has. */
gboolean tl_receipt_read (TlReceipt *self, const char *folder, const char *name);
gboolean tl_receipt_write (const TlReceipt *self, const char *folder, const char *name);
