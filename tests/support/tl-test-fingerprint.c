#include "tl-test-fingerprint.h"

#include "tl-folder.h"
#include "tl-test.h"
#include "tl-trace-private.h"

static void
add_number (guint32 *sum, guint64 number)
{
  *sum = (guint32) (((*sum ^ number) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15) + 1) >> 32);
}

static void
add_column (guint32 *sum, const TlColumn *column)
{
  for (guint64 row = 0; row < column->n_rows; row++)
    for (guint field = 0; field < tl_column_get_n_fields (column); field++)
      add_number (sum, (guint64) tl_column_get (column, row, field));
}

static void
add_series (guint32 *sum, const TlSeries *series)
{
  add_number (sum, tl_id_pair (series->track, series->index));
  add_column (sum, &series->points);
  add_column (sum, &series->sums);
  add_column (sum, &series->sum_ends);
  for (guint level = 0; level < series->n_levels; level++)
    add_column (sum, &series->levels[level]);
}

guint32
tl_test_fingerprint (TlTrace *trace)
{
  const TlTraceData *data = tl_trace_get_data (trace);
  const TlFrame *frames = tl_symbols_get_frames (data->symbols);
  guint32 sum = 0;

  add_number (&sum, (guint64) data->begin_ns);
  add_number (&sum, (guint64) data->end_ns);
  add_number (&sum, tl_id_pair (data->tracks->len, data->metrics->len));
  for (guint32 i = 0; i < data->n_contexts; i++)
    add_number (
        &sum,
        tl_id_pair (data->contexts[i].parent,
                    tl_trace_get_function (trace, frames[data->contexts[i].frame].function)->hash));
  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    for (guint i = 0; i < data->series[kind]->len; i++)
      add_series (&sum, &g_array_index (data->series[kind], TlSeries, i));
  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    for (guint i = 0; i < data->tables[kind]->len; i++)
      add_column (&sum, &g_array_index (data->tables[kind], TlTable, i).rows);
  add_series (&sum, &data->heap.live);
  add_column (&sum, &data->messages);
  return sum;
}

GPtrArray *
tl_test_list_files (const char *path)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (TlFolder) folder = tl_folder_list (path, NULL);

  if (folder == NULL)
    g_ptr_array_add (files, g_strdup (path));
  for (guint i = 0; folder != NULL && i < folder->names->len; i++)
    {
      g_autofree char *below = g_build_filename (path, folder->names->pdata[i], NULL);

      g_ptr_array_extend_and_steal (files, tl_test_list_files (below));
    }

  return files;
}
