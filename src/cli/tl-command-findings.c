#include "tl-command-findings.h"

#include "tl-findings.h"
#include "tl-units.h"

#define PATH_FUNCTIONS_PRINTED 8

static void
print_path_row (const TlCriticalPath *path, double time_ns, const char *name)
{
  tl_write_cell (stdout, tl_format_duration (time_ns).text, 10);
  printf (" %5.1f%%  ", path->length_ns > 0 ? 100 * time_ns / path->length_ns : 0);
  tl_write_text (stdout, name);
  fputc ('\n', stdout);
}

static void
print_text (const TlFindings *findings)
{
  const TlCriticalPath *path = findings->path;

  if (findings->list->len == 0)
    puts ("Nothing stands out.");

  for (guint i = 0; i < findings->list->len; i++)
    {
      const TlFinding *finding = tl_findings_get (findings, i);

      printf ("%-16s", tl_finding_kind_get_id (finding->kind));
      tl_write_text (stdout, finding->title);
      printf ("\n%-16s%s\n", "", tl_finding_kind_get_advice (finding->kind));
    }

  if (path == NULL)
    return;

  printf ("\nCritical path: %s\n", tl_format_duration (path->length_ns).text);
  for (guint i = 0; i < MIN (path->functions->len, PATH_FUNCTIONS_PRINTED); i++)
    {
      TlSum sum = g_array_index (path->functions, TlSum, i);

      print_path_row (path, sum.value,
                      sum.key != TL_ROOT ? tl_trace_get_function (findings->trace, sum.key)->label
                                         : "(unnamed code)");
    }
  if (path->between_ns > 0)
    print_path_row (path, path->between_ns, "(waiting to run)");
}

static void
print_json_finding (TlTrace *trace, const TlFinding *finding)
{
  gint64 origin_ns = tl_trace_get_begin_ns (trace);

  printf ("{\"kind\": \"%s\", \"title\": ", tl_finding_kind_get_id (finding->kind));
  tl_write_json_string (stdout, finding->title);
  fputs (", \"function\": ", stdout);
  if (finding->function != TL_ROOT)
    tl_write_json_string (stdout, tl_trace_get_function (trace, finding->function)->name);
  else
    fputs ("null", stdout);

  fputs (", \"tracks\": [", stdout);
  for (guint i = 0; i < finding->tracks->len; i++)
    {
      g_autofree char *name =
          tl_findings_dup_track_name (trace, g_array_index (finding->tracks, guint32, i));

      fputs (i > 0 ? ", " : "", stdout);
      tl_write_json_string (stdout, name);
    }

  printf ("], \"start_ns\": %" G_GINT64_FORMAT ", \"end_ns\": %" G_GINT64_FORMAT ", \"%s\": ",
          finding->begin_ns - origin_ns, finding->end_ns - origin_ns,
          tl_finding_is_of_memory (finding) ? "cost_bytes" : "cost_ns");
  tl_write_number (stdout, finding->cost);
  fputc ('}', stdout);
}

static void
print_json_path (TlTrace *trace, const TlCriticalPath *path)
{
  double unnamed_ns = 0;
  const char *separator = "";

  printf ("{\"steps\": %zu, \"length_ns\": %.0f, \"between_ns\": %.0f, \"functions\": {",
          path->steps.length, path->length_ns, path->between_ns);
  for (guint i = 0; i < path->functions->len; i++)
    {
      TlSum sum = g_array_index (path->functions, TlSum, i);

      if (sum.key == TL_ROOT)
        {
          unnamed_ns = sum.value;
          continue;
        }

      printf ("%s\n  ", separator);
      tl_write_json_string (stdout, tl_trace_get_function (trace, sum.key)->name);
      printf (": %.0f", sum.value);
      separator = ",";
    }
  printf ("}, \"unnamed_ns\": %.0f}", unnamed_ns);
}

static void
print_json (const TlFindings *findings)
{
  fputs ("{\"findings\": [", stdout);
  for (guint i = 0; i < findings->list->len; i++)
    {
      fputs (i > 0 ? ",\n  " : "\n  ", stdout);
      print_json_finding (findings->trace, tl_findings_get (findings, i));
    }

  fputs ("],\n \"critical_path\": ", stdout);
  if (findings->path != NULL)
    print_json_path (findings->trace, findings->path);
  else
    fputs ("null", stdout);
  fputs ("}\n", stdout);
}

TlExit
tl_command_findings (TlCommand *self)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    { 0 },
  };
  g_autoptr (TlFindings) findings = NULL;
  g_autoptr (GError) error = NULL;
  TlExit code = tl_command_parse (self, entries, TRUE);

  if (code == TL_EXIT_DONE)
    code = tl_command_load (self);
  if (code != TL_EXIT_DONE)
    return code;

  findings = tl_findings_new (self->trace, &self->filter, NULL, &error);
  if (findings == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", self->input->path, error->message);

  (as_json ? print_json : print_text) (findings);
  return TL_EXIT_DONE;
}
