/* The commands that convert: export, and tau2vtf with the arguments of TAU's tool. */

#include "tl-command.h"

#include "tl-export.h"
#include "tl-summary.h"

#define TAU2VTF_USAGE "Usage: traceloom-cli tau2vtf TRC EDF OUT [-a|-fa] [-nomessage] [-v]"

static TlExit
write_output (const TlCommand *command, const TlExportOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) losses = NULL;

  if (tl_export_check_path (options->path, command->input, &error))
    losses = tl_export (command->trace, &command->filter, options, NULL, NULL, &error);
  if (losses == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s", error->message);

  for (guint i = 0; i < losses->len; i++)
    tl_fail (TL_EXIT_DONE, "warning: %s: %" G_GUINT64_FORMAT,
             g_array_index (losses, TlLoss, i).what, g_array_index (losses, TlLoss, i).count);
  return TL_EXIT_DONE;
}

TlExit
tl_command_export (TlCommand *self)
{
  g_autofree char *format = NULL, *metric = NULL, *output = NULL;
  TlExportOptions options = { 0 };
  const GOptionEntry entries[] = {
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &format, "chrome-json, otf2, vtf3 or folded", "FORMAT" },
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, "Weigh folded stacks by this metric",
      "NAME" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      "The file to write, compressed if it ends in .gz; for OTF2, the folder", "OUT" },
    { 0 },
  };
  TlExit code = tl_command_parse (self, entries, TRUE);

  if (code != TL_EXIT_DONE)
    return code;
  if (!tl_export_parse_format (format, &options.format))
    return tl_fail (TL_EXIT_USAGE, "Give --to with chrome-json, otf2, vtf3 or folded");
  if (output == NULL || *output == '\0')
    return tl_fail (TL_EXIT_USAGE, "Give -o with the name of the output");
  if (metric != NULL && options.format != TL_EXPORT_FOLDED)
    return tl_fail (TL_EXIT_USAGE, "--metric is only for folded stacks");

  options.path = output;
  code = tl_command_load (self);
  if (code == TL_EXIT_DONE)
    code = tl_command_choose_metric (self, metric, &options.metric);
  return code == TL_EXIT_DONE ? write_output (self, &options) : code;
}

TlExit
tl_command_tau2vtf (TlCommand *self)
{
  TlExportOptions options = { .format = TL_EXPORT_VTF3 };
  gboolean is_ascii = FALSE, is_verbose = FALSE;
  g_autoptr (GError) error = NULL;
  g_autoptr (TlSummary) summary = NULL;
  const char *paths[3];
  guint n_paths = 0;
  TlExit code;

  for (char **argument = self->arguments + 1; *argument != NULL; argument++)
    if (g_str_equal (*argument, "-a") || g_str_equal (*argument, "-fa"))
      is_ascii = g_str_equal (*argument, "-a");
    else if (g_str_equal (*argument, "-nomessage"))
      options.omits_messages = TRUE;
    else if (g_str_equal (*argument, "-v"))
      is_verbose = TRUE;
    else if (g_str_equal (*argument, "--help") || g_str_equal (*argument, "-h"))
      return puts (TAU2VTF_USAGE) < 0 ? TL_EXIT_UNUSABLE : TL_EXIT_DONE;
    else if (**argument != '-' && n_paths < G_N_ELEMENTS (paths))
      paths[n_paths++] = *argument;
    else
      return tl_fail (TL_EXIT_USAGE, "Unexpected argument \"%s\". " TAU2VTF_USAGE, *argument);

  if (n_paths < G_N_ELEMENTS (paths))
    return tl_fail (TL_EXIT_USAGE, TAU2VTF_USAGE);

  self->input = tl_input_new_for_tau (paths[0], paths[1]);
  self->trace = tl_trace_load (self->input, NULL, NULL, &error);
  if (self->trace == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s", error->message);

  tl_print_warnings (self->trace);
  if (!is_ascii)
    tl_fail (TL_EXIT_DONE, "warning: Writing standard ASCII, as with -a: the binary and fast ASCII "
                           "encodings were never published");

  options.path = paths[2];
  code = write_output (self, &options);
  summary =
      is_verbose && code == TL_EXIT_DONE ? tl_summary_new (self->trace, &self->filter, NULL) : NULL;
  if (summary != NULL)
    printf ("Wrote %u threads, %.0f calls, %" G_GUINT64_FORMAT " messages and %u counters\n",
            summary->n_locations, summary->n_spans,
            options.omits_messages ? 0 : summary->n_messages, summary->counters->len);
  return code;
}
