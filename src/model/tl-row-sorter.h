#pragma once

#include "tl-column.h"

/* Sorts any number of rows of integers in bounded memory, by their first fields. The sort is
 * stable. Rows that do not fit in one batch are sorted a batch at a time, packed into columns in
 * the scope's scratch file if it has one, and merged as they are taken out. */
typedef struct _TlRowSorter TlRowSorter;

/* A batch of ten fields is then 10 MiB. */
#define TL_SORTER_BATCH_ROWS ((gsize) 128 << 10)

TlRowSorter *tl_row_sorter_new (guint n_fields, guint n_keys, gsize batch_rows);
void tl_row_sorter_free (TlRowSorter *self);

/* Copies a row. */
void tl_row_sorter_add (TlRowSorter *self, const gint64 *row);
guint64 tl_row_sorter_get_length (const TlRowSorter *self);

/* The next row in order, valid until the next call, or NULL at the end or after a failure. Nothing
 * may be added afterwards. */
const gint64 *tl_row_sorter_next (TlRowSorter *self);

/* Whether memory ran out or the load was cancelled. */
gboolean tl_row_sorter_has_failed (const TlRowSorter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlRowSorter, tl_row_sorter_free)
