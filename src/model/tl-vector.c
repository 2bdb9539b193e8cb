#include "tl-vector.h"

#include "tl-pages.h"

gboolean
tl_vector_reserve (TlVector *self, gsize element_size, gsize extra)
{
  gsize capacity;
  gpointer data;

  if (extra <= self->capacity - self->length)
    return TRUE;
  if (extra > G_MAXSIZE / 4 || self->length > G_MAXSIZE / 4)
    return FALSE;

  capacity = MAX (self->length + extra, self->capacity * 2);
  data = g_try_realloc_n (self->data, capacity, element_size);
  if (data == NULL)
    return FALSE;

  if (capacity * element_size >= 2 * TL_HUGE_PAGE_BYTES)
    tl_pages_advise_huge (data, capacity * element_size);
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
