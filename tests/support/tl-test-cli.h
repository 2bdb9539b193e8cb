#pragma once

#include "tl-test.h"

/* Runs traceloom-cli. In `arguments`, @ stands for `path`. */
typedef struct
{
  int code;
  char *out;
  char *err;
} TlTestRun;

/* Asserts that it exits, and that all it prints is UTF-8. */
TlTestRun tl_test_cli_run (const char *arguments, const char *path);
void tl_test_run_clear (TlTestRun *self);

/* These look for `expected` anywhere in the output, or in the message. */
void tl_test_cli_assert_prints (const char *arguments, const char *path, const char *expected);
void tl_test_cli_assert_fails (const char *arguments,
                               const char *path,
                               int code,
                               const char *expected);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlTestRun, tl_test_run_clear)
