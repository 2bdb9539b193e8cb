#include "tl-hpc-samples.h"

#include "tl-hpc-scope.h"

#include <glib/gi18n-lib.h>

void
tl_hpc_samples_write (TlHpcSamples *self, guint32 track, const char *file)
{
  TlSeriesWriter *writer = tl_builder_add_series (self->builder, TL_SERIES_SAMPLES, track, 0, NULL);
  const TlSortEntry *entries = self->entries.data;
  gsize n_entries = self->entries.length;
  TlHpcScope unknown = { 0 };

  if (self->is_disordered && !tl_sort (self->entries.data, n_entries, NULL, NULL))
    {
      tl_builder_fail (self->builder);
      n_entries = 0;
    }

  if (self->n_unknown > 0)
    tl_hpc_scope_call (&unknown, self->builder,
                       &(TlFrame){ .function = tl_hpc_add_function (
                                       self->builder, "<unknown call path>", NULL, NULL) });

  for (gsize i = 0; i < n_entries; i++)
    {
      guint32 context = (guint32) entries[i].value;

      tl_series_writer_append (
          writer, entries[i].key,
          context != TL_ROOT && i + 1 < n_entries ? entries[i + 1].key - entries[i].key : 0,
          context != TL_NONE ? context : unknown.context);
    }

  tl_oddity_report (&(TlOddity){ self->n_untimed, TL_NO_OFFSET }, self->builder, file,
                    _ ("A sample with an impossible time was left out"));
  tl_oddity_report (&(TlOddity){ self->n_unknown, TL_NO_OFFSET }, self->builder, file,
                    _ ("A sample names a call path that the tree lacks"));
  *self = (TlHpcSamples){ .builder = self->builder,
                          .entries = { self->entries.data, 0, self->entries.capacity } };
}

void
tl_hpc_samples_clear (TlHpcSamples *self)
{
  tl_vector_clear (&self->entries);
}
