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

/* Makes room for more samples, or marks the builder as failed. */
gboolean tl_sample_writer_reserve (TlSampleWriter *self, gsize n_samples);

/* `context` is TL_ROOT for idleness, and TL_NONE for an id that the tree lacks. */
static inline void
tl_sample_writer_add_reserved (TlSampleWriter *self, guint64 time_ns, guint32 context)
{
  if (G_UNLIKELY (time_ns > (guint64) TL_TIME_MAX))
    {
      self->n_untimed++;
      return;
    }

  tl_vector_at (&self->entries, TlSortEntry, self->entries.length++) =
      (TlSortEntry){ (gint64) time_ns, context };
  self->n_unknown += context == TL_NONE;
  self->is_disordered |= (gint64) time_ns < self->last_ns;
  self->last_ns = (gint64) time_ns;
}

static inline void
tl_sample_writer_add (TlSampleWriter *self, guint64 time_ns, guint32 context)
{
  if (G_LIKELY (self->entries.length < self->entries.capacity)
      || tl_sample_writer_reserve (self, 1))
    tl_sample_writer_add_reserved (self, time_ns, context);
}

/* Writes them to a track, warns in the name of `file`, and starts again. */
void tl_sample_writer_write (TlSampleWriter *self, guint32 track, const char *file);
void tl_sample_writer_clear (TlSampleWriter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlSampleWriter, tl_sample_writer_clear)
