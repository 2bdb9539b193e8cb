#include "tl-sample-writer.h"

#include "tl-series-bulk.h"

#include <glib/gi18n-lib.h>

gboolean
tl_sample_writer_reserve (TlSampleWriter *self, gsize n_samples)
{
  if (tl_vector_reserve (&self->entries, sizeof (TlSortEntry), n_samples))
    return TRUE;

  tl_builder_fail (self->builder);
  return FALSE;
}

void
tl_sample_writer_write (TlSampleWriter *self, guint32 track, const char *file)
{
  TlSeriesWriter *writer = tl_builder_add_series (self->builder, TL_SERIES_SAMPLES, track, 0, NULL);
  TlSortEntry *entries = self->entries.data;
  gsize n_entries = self->entries.length;
  TlSymbols *symbols = tl_builder_get_symbols (self->builder);
  guint32 unknown = TL_ROOT;

  if (self->is_disordered && !tl_sort (self->entries.data, n_entries, NULL, NULL))
    {
      tl_builder_fail (self->builder);
      n_entries = 0;
    }

  if (self->n_unknown > 0)
    unknown = tl_builder_add_context (
        self->builder, TL_ROOT,
        tl_symbols_add_frame (
            symbols, &(TlFrame){ .function = tl_symbols_add_function (
                                     symbols, &(TlFunction){ .name = "<unknown call path>",
                                                             .role = TL_ROLE_RUNTIME }) }));

  for (gsize i = 0; self->n_unknown > 0 && i < n_entries; i++)
    if (entries[i].value == TL_NONE)
      entries[i].value = unknown;
  tl_series_writer_append_samples (writer, entries, n_entries);

  tl_oddity_report (&(TlOddity){ self->n_untimed, TL_NO_OFFSET }, self->builder, file,
                    _ ("A sample with an impossible time was left out"));
  tl_oddity_report (&(TlOddity){ self->n_unknown, TL_NO_OFFSET }, self->builder, file,
                    _ ("A sample names a call path that the tree lacks"));
  *self = (TlSampleWriter){ .builder = self->builder,
                            .entries = { self->entries.data, 0, self->entries.capacity } };
}

void
tl_sample_writer_clear (TlSampleWriter *self)
{
  tl_vector_clear (&self->entries);
}
