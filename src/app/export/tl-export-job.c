#include "tl-export-job.h"

#include "tl-loader.h"
#include "tl-portal.h"

TlExportJob *
tl_export_job_new (const char *path, const char *trace_path, GApplication *application)
{
  TlExportJob *self = g_new0 (TlExportJob, 1);

  self->options.path = self->path = g_strdup (path);
  self->trace_path = g_strdup (trace_path);
  self->progress = tl_progress_new ();
  if (g_set_object (&self->application, application))
    g_application_hold (application);
  return self;
}

void
tl_export_job_free (gpointer data)
{
  TlExportJob *self = data;

  if (self->application != NULL)
    g_application_release (self->application);
  g_clear_object (&self->application);
  tl_progress_unref (self->progress);
  g_free (self->trace_path);
  g_free (self->path);
  g_free (self);
}

gpointer
tl_export_job_run (TlTrace *trace,
                   const TlFilter *filter,
                   gconstpointer data,
                   GCancellable *cancellable,
                   GError **error)
{
  const TlExportJob *self = data;
  g_autoptr (TlFound) found =
      tl_locate ((const char *const[]){ self->trace_path, NULL }, cancellable);
  g_autofree char *host_path = tl_portal_resolve (self->path);
  const TlInput *source = found != NULL && found->inputs->len > 0 ? found->inputs->pdata[0] : NULL;

  if (!tl_export_check_path (host_path, source, error))
    return NULL;
  return tl_export (trace, self->is_of_selection ? filter : &TL_FILTER_ALL, &self->options,
                    self->progress, cancellable, error);
}

char *
tl_export_suggest_name (const char *trace_path, TlExportFormat format, gboolean compresses)
{
  static const char *const endings[TL_N_EXPORT_FORMATS] = { ".json", "-otf2", ".vpt", ".folded" };
  g_autofree char *own = g_filename_display_basename (trace_path != NULL ? trace_path : "trace");
  g_autofree char *stem = g_strndup (own, strlen (own) - (g_str_has_suffix (own, ".gz") ? 3 : 0));
  char *dot = strrchr (stem, '.');
  gboolean is_same = g_strcmp0 (dot, endings[format]) == 0;

  if (dot != NULL && dot != stem && !g_file_test (trace_path, G_FILE_TEST_IS_DIR))
    *dot = '\0';
  return g_strconcat (stem, is_same ? "-export" : "", endings[format],
                      compresses && format != TL_EXPORT_OTF2 ? ".gz" : "", NULL);
}

char *
tl_export_find_free_path (const char *folder, const char *name)
{
  g_autofree char *first = g_build_filename (folder, name, NULL);
  char *path = g_strdup (first);

  for (guint number = 2; g_file_test (path, G_FILE_TEST_EXISTS); number++)
    {
      g_free (path);
      path = g_strdup_printf ("%s-%u", first, number);
    }

  return path;
}
