#include "tl-command-diff.h"
#include "tl-command-findings.h"
#include "tl-command-index.h"

#include <errno.h>
#include <locale.h>

static const struct
{
  const char *name;
  const char *summary;
  TlExit (*run) (TlCommand *command);
} commands[] = {
  { "summary", "Say what a trace holds", tl_command_summary },
  { "tree", "Print the call tree", tl_command_tree },
  { "findings", "List the likely causes of lost time and memory", tl_command_findings },
  { "diff", "Compare two runs: diff BEFORE AFTER", tl_command_diff },
  { "render", "Paint the timeline or the heatmap as a picture", tl_command_render },
  { "export", "Convert to Chrome JSON, OTF2, VTF3 or folded stacks", tl_command_export },
  { "tau2vtf", "Convert a TAU trace to VTF3, with the arguments of TAU's tool",
    tl_command_tau2vtf },
  { "index", "Build the on-disk index ahead of time", tl_command_index },
  { "dump", "Print every native record as a line of text", tl_command_dump },
};

static void
print_usage (FILE *stream)
{
  fputs ("Usage: traceloom-cli COMMAND [OPTION...] PATH...\n\n"
         "A PATH is a trace's folder or any one of its files.\n\nCommands:\n",
         stream);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
  fputs ("\n\"traceloom-cli COMMAND --help\" lists a command's options.\n", stream);
}

static TlExit
run (char **arguments)
{
  if (arguments[0] == NULL)
    {
      print_usage (stderr);
      return TL_EXIT_USAGE;
    }

  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, arguments[0]))
    {
      print_usage (stdout);
      return TL_EXIT_DONE;
    }

  if (g_str_equal (arguments[0], "--version"))
    {
      puts ("traceloom-cli " TL_VERSION);
      return TL_EXIT_DONE;
    }

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (arguments[0], commands[i].name))
      {
        g_auto (TlCommand) command = { .name = commands[i].name,
                                       .summary = commands[i].summary,
                                       .arguments = g_strdupv (arguments),
                                       .filter = TL_FILTER_ALL };

        return commands[i].run (&command);
      }

  return tl_fail (TL_EXIT_USAGE, "There is no command \"%s\"; see \"traceloom-cli --help\"",
                  arguments[0]);
}

int
main (int argc, char **argv)
{
  static char alias[] = "tau2vtf";
  g_autofree char *program = g_path_get_basename (argc > 0 ? argv[0] : "");
  gboolean is_alias = g_str_equal (program, alias);
  TlExit code;

  /* Only the encoding follows the locale: scripts get the same words and numbers everywhere. */
  setlocale (LC_CTYPE, "");

  if (is_alias)
    argv[0] = alias;
  code = run (argv + (is_alias ? 0 : MIN (argc, 1)));
  if (fflush (stdout) != 0 || ferror (stdout))
    return tl_fail (TL_EXIT_UNUSABLE, "Standard output: %s", g_strerror (errno));
  return (int) code;
}
