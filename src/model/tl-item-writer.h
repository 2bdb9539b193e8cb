#pragma once

#include "tl-builder.h"
#include "tl-column.h"

/* For a reader with an item for every span: it fills the rows in place, which is about twice as
 * fast as tl_builder_add_item() and tl_builder_add_link(). */
typedef struct
{
  TlColumnWriter *items;
  TlColumnWriter *links;
} TlItemWriter;

TlItemWriter tl_builder_get_item_writer (TlBuilder *self);

/* Takes memory from tl_pages_new() whose items have been written. Filling that again saves clearing
 * fresh pages. */
void tl_item_writer_reuse (const TlItemWriter *self, gpointer pages, gsize size_bytes);

/* Returns the new item's fields, all to be set, or NULL if memory ran out. */
static inline gint64 *
tl_item_writer_add (const TlItemWriter *self)
{
  return tl_column_writer_append (self->items);
}

/* Links the newest item to another. */
static inline void
tl_item_writer_link (const TlItemWriter *self, TlLinkKind kind, guint64 target_key)
{
  gint64 *row = tl_column_writer_append (self->links);

  if (G_UNLIKELY (row == NULL))
    return;

  row[TL_LINK_ITEM] = (gint64) self->items->n_rows - 1;
  row[TL_LINK_KIND] = kind;
  row[TL_LINK_TARGET_KEY] = (gint64) target_key;
}
