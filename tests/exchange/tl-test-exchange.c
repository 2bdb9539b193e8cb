#include "tl-test-exchange.h"

static const char *
keep (char *text)
{
  g_test_queue_free (text);
  return text;
}

gboolean
tl_test_skips_format (TlExportFormat format)
{
#ifndef HAVE_OTF2
  if (format == TL_EXPORT_OTF2)
    {
      g_test_skip ("This build lacks libotf2");
      return TRUE;
    }
#endif

  return FALSE;
}

void
tl_test_add_for_formats (const char *path, TlExportFormat end, GTestDataFunc test)
{
  static const char *const names[TL_N_EXPORT_FORMATS] = { "chrome-json", "otf2", "vtf3", "folded" };

  for (guint format = 0; format < end && format < TL_N_EXPORT_FORMATS; format++)
    {
      g_autofree char *whole = g_strjoin ("/", path, names[format], NULL);

      g_test_add_data_func (whole, GUINT_TO_POINTER (format), test);
    }
}

GArray *
tl_test_export (TlTrace *trace, const TlFilter *filter, TlExportFormat format, const char *path)
{
  g_autoptr (GError) error = NULL;
  GArray *losses =
      tl_export (trace, filter != NULL ? filter : &TL_FILTER_ALL,
                 &(TlExportOptions){ format, path, .metric = tl_trace_get_main_metric (trace) },
                 NULL, NULL, &error);

  g_assert_no_error (error);
  return losses;
}

guint64
tl_test_count_losses (const GArray *losses, const char *part)
{
  guint64 count = 0;

  for (guint i = 0; i < losses->len; i++)
    if (strstr (g_array_index (losses, TlLoss, i).what, part) != NULL)
      count += g_array_index (losses, TlLoss, i).count;
  return count;
}

const char *
tl_test_read_text (const char *path)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return keep (text);
}

const char *
tl_test_copy (const char *source, const char *name)
{
  g_autoptr (GDir) folder = g_dir_open (tl_test_source (source), 0, NULL);
  g_autoptr (GBytes) bytes = folder == NULL ? tl_test_read (tl_test_source (source)) : NULL;

  if (folder == NULL)
    return tl_test_write (name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  for (const char *inside; (inside = g_dir_read_name (folder)) != NULL;)
    tl_test_copy (keep (g_build_filename (source, inside, NULL)),
                  keep (g_build_filename (name, inside, NULL)));
  return tl_test_path (name);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

const char *
tl_test_list (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; (name = g_dir_read_name (listing)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  return keep (g_strjoinv (" ", (char **) names->pdata));
}

void
tl_test_assert_has (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_assert_cmpstr (text, ==, part);
}
