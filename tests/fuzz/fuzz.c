/* libFuzzer's entry points. tests/fuzz/run sets the variables. */

#include "tl-fuzz.h"

static const TlFuzzTarget *target = tl_fuzz_targets;

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size_bytes);

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  const char *folder = g_getenv ("TRACELOOM_FUZZ_FOLDER");

  while (target->name != NULL && g_strcmp0 (target->name, g_getenv ("TRACELOOM_FUZZ_TARGET")) != 0)
    target++;
  if (target->name == NULL || folder == NULL)
    g_error ("Set TRACELOOM_FUZZ_TARGET and TRACELOOM_FUZZ_FOLDER, or use tests/fuzz/run");

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  g_setenv ("XDG_CACHE_HOME", folder, TRUE);
  tl_fuzz_begin ();
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size_bytes)
{
  target->run (target->format, bytes, size_bytes);
  return 0;
}
