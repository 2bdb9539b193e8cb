#include "tl-command.h"

static void
print_record (const char *line, gpointer user_data)
{
  tl_write_text (stdout, line);
  fputc ('\n', stdout);
}

TlExit
tl_command_dump (TlCommand *self)
{
  g_autoptr (GError) error = NULL;
  TlExit code = tl_command_parse (self, NULL, FALSE);

  if (code == TL_EXIT_DONE)
    code = tl_command_locate (self);
  if (code != TL_EXIT_DONE)
    return code;

  self->trace = tl_trace_dump (self->input, print_record, NULL, NULL, &error);
  if (self->trace == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s", error->message);

  tl_print_warnings (self->trace);
  return TL_EXIT_DONE;
}
