#pragma once

#include "tl-format.h"
#include "tl-sort.h"

/* Collects one location's samples, since a file may have them out of order. */
typedef struct
{
  TlBuilder *builder;
  TlVector entries; /* TlSortEntry: time and context */
  gint64 last_ns;
  gboolean is_disordered;
  guint64 n_untimed;
  guint64 n_unknown;
} TlSampleWriter;

/* `context` is TL_ROOT for idleness, and TL_NONE for an id that the tree lacks. */
static inline void
tl_sample_writer_add (TlSampleWriter *self, guint64 time_ns, guint32 context)
{
  TlSortEntry *entry;

  if (G_UNLIKELY (time_ns > (guint64) TL_TIME_MAX))
    {
      self->n_untimed++;
      return;
    }

  entry = tl_vector_push (&self->entries, TlSortEntry);
  if (G_LIKELY (entry != NULL))
    *entry = (TlSortEntry){ (gint64) time_ns, context };
  else
    tl_builder_fail (self->builder);

  self->n_unknown += context == TL_NONE;
  self->is_disordered |= (gint64) time_ns < self->last_ns;
  self->last_ns = (gint64) time_ns;
}

/* Writes them to a track, warns in the name of `file`, and starts again. */
void tl_sample_writer_write (TlSampleWriter *self, guint32 track, const char *file);
void tl_sample_writer_clear (TlSampleWriter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlSampleWriter, tl_sample_writer_clear)
