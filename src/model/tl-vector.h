#pragma once

#include <glib.h>

/* A growable array for data whose amount a trace decides. Unlike GArray it reports that memory ran
 * out instead of aborting. All zeros is an empty vector; the caller names the element type. */
typedef struct
{
  gpointer data;
  gsize length;
  gsize capacity;
} TlVector;

/* Makes room for `extra` more elements; on failure the vector is unchanged. */
gboolean tl_vector_reserve (TlVector *self, gsize element_size, gsize extra);
void tl_vector_clear (TlVector *self);

/* Appends all elements of `from`; on failure the vector is unchanged. */
gboolean tl_vector_extend (TlVector *self, const TlVector *from, gsize element_size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlVector, tl_vector_clear)

static inline gpointer
tl_vector_grow (TlVector *self, gsize element_size)
{
  if (G_UNLIKELY (self->length == self->capacity) && !tl_vector_reserve (self, element_size, 1))
    return NULL;
  return (guint8 *) self->data + element_size * self->length++;
}

/* Appends an uninitialised element and returns it, or NULL if memory ran out. */
#define tl_vector_push(self, Type) ((Type *) tl_vector_grow ((self), sizeof (Type)))
#define tl_vector_at(self, Type, index) (((Type *) (self)->data)[index])
