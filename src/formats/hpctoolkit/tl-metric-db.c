#include "tl-metric-db.h"

#include "tl-hpctoolkit.h"
#include "tl-slice.h"

#include <glib/gi18n-lib.h>

/* Although the XML says 24. */
#define HEADER_BYTES 32

gboolean
tl_metric_db_read (const TlHpcMember *member,
                   TlMetricDbFunc func,
                   gpointer user_data,
                   TlLoad *load,
                   TlBuilder *builder,
                   GError **error)
{
  guint64 end_bytes, n_read = 0;
  g_autoptr (TlSource) source = tl_hpc_member_open (member, load, &end_bytes, error);
  guint32 n_rows, n_columns;
  TlSlice slice;

  if (source == NULL)
    return FALSE;

  slice = tl_slice_make (source, member->begin_bytes, end_bytes, HEADER_BYTES, TRUE);
  if (!tl_slice_next (&slice)
      || !tl_hpc_has_magic (tl_cursor_take (&slice.cursor, TL_HPC_HEADER_BYTES),
                            TL_HPC_HEADER_BYTES, TL_METRIC_DB_MAGIC))
    return tl_slice_finish (&slice, error)
           && tl_source_fail (source, error, TL_ERROR_DAMAGED,
                              _ ("No table of a thread’s values starts at byte %llu"),
                              (unsigned long long) member->begin_bytes);

  n_rows = tl_cursor_read_u32 (&slice.cursor);
  n_columns = tl_cursor_read_u32 (&slice.cursor);
  if (load->line_func != NULL)
    tl_load_print (load, "metric-db rows=%u columns=%u", n_rows, n_columns);

  slice.record_bytes = sizeof (double);
  for (; n_read < (guint64) n_rows * n_columns && tl_slice_next (&slice); n_read++)
    {
      double value = tl_cursor_read_f64 (&slice.cursor);

      if (value != 0)
        func ((guint32) (n_read / n_columns) + 1, (guint32) (n_read % n_columns), value, user_data);
    }

  if (slice.error == NULL && n_read < (guint64) n_rows * n_columns)
    tl_report_cut (builder, source, tl_slice_get_offset (&slice),
                   _ ("The thread’s values are cut off"));
  tl_source_report_damage (source, builder);
  return tl_slice_finish (&slice, error);
}
