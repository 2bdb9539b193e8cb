#include "tl-test-cli.h"

#include <sys/wait.h>

TlTestRun
tl_test_cli_run (const char *arguments, const char *path)
{
  g_autoptr (GString) line = g_string_new (arguments);
  g_autofree char *program = g_shell_quote (g_getenv ("TRACELOOM_CLI"));
  g_autofree char *quoted = g_shell_quote (path);
  g_autoptr (GError) error = NULL;
  TlTestRun result;

  g_string_replace (line, "@", quoted, 0);
  g_string_prepend (g_string_prepend_c (line, ' '), program);
  g_assert_true (
      g_spawn_command_line_sync (line->str, &result.out, &result.err, &result.code, &error));
  g_assert_true (WIFEXITED (result.code));
  g_assert_true (g_utf8_validate (result.out, -1, NULL) && g_utf8_validate (result.err, -1, NULL));
  result.code = WEXITSTATUS (result.code);
  return result;
}

void
tl_test_cli_assert_prints (const char *arguments, const char *path, const char *expected)
{
  g_auto (TlTestRun) result = tl_test_cli_run (arguments, path);

  g_assert_cmpstr (result.err, ==, "");
  g_assert_cmpint (result.code, ==, 0);
  if (strstr (result.out, expected) == NULL)
    g_assert_cmpstr (result.out, ==, expected);
}

void
tl_test_cli_assert_fails (const char *arguments, const char *path, int code, const char *expected)
{
  g_auto (TlTestRun) result = tl_test_cli_run (arguments, path);

  g_assert_cmpint (result.code, ==, code);
  g_assert_cmpstr (result.out, ==, "");
  if (strstr (result.err, expected) == NULL)
    g_assert_cmpstr (result.err, ==, expected);
}

void
tl_test_run_clear (TlTestRun *self)
{
  g_free (self->out);
  g_free (self->err);
}
