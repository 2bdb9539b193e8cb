#include "tl-vector.h"

#include "tl-pages.h"

#include <stdlib.h>
#include <string.h>

/* From here on each move would copy into fresh small pages, so moves are made rarer. */
#define HURRY_BYTES ((gsize) 256 << 10)

static gsize
get_growth (gsize size_bytes)
{
  return size_bytes >= HURRY_BYTES && size_bytes < TL_HUGE_PAGE_BYTES ? 4 : 2;
}

/* A vector that becomes large moves once to the start of a huge page. After that realloc() moves
 * its pages and not its bytes. */
static gpointer
resize (const TlVector *self, gsize element_size, gsize size_bytes)
{
  gboolean moves = size_bytes >= 2 * TL_HUGE_PAGE_BYTES
                   && self->capacity * element_size < 2 * TL_HUGE_PAGE_BYTES;
  gpointer data = NULL;

  if (!moves)
    data = g_try_realloc (self->data, size_bytes);
  else if (posix_memalign (&data, TL_HUGE_PAGE_BYTES, size_bytes) != 0)
    return NULL;

  if (data != NULL && size_bytes >= 2 * TL_HUGE_PAGE_BYTES)
    tl_pages_advise_huge (data, size_bytes);
  if (moves && data != NULL && self->data != NULL)
    {
      memcpy (data, self->data, self->capacity * element_size);
      g_free (self->data);
    }

  return data;
}

gboolean
tl_vector_reserve (TlVector *self, gsize element_size, gsize extra)
{
  gsize capacity, size_bytes;
  gpointer data;

  if (extra <= self->capacity - self->length)
    return TRUE;
  if (extra > G_MAXSIZE / 4 || self->length > G_MAXSIZE / 4)
    return FALSE;

  capacity =
      MAX (self->length + extra, self->capacity * get_growth (self->capacity * element_size));
  data = g_size_checked_mul (&size_bytes, capacity, element_size)
             ? resize (self, element_size, size_bytes)
             : NULL;
  if (data == NULL)
    return FALSE;

  self->data = data;
  self->capacity = capacity;
  return TRUE;
}

void
tl_vector_clear (TlVector *self)
{
  g_free (self->data);
  *self = (TlVector){ 0 };
}

gboolean
tl_vector_extend (TlVector *self, const TlVector *from, gsize element_size)
{
  if (from->length == 0)
    return TRUE;
  if (!tl_vector_reserve (self, element_size, from->length))
    return FALSE;

  memcpy ((guint8 *) self->data + self->length * element_size, from->data,
          from->length * element_size);
  self->length += from->length;
  return TRUE;
}
