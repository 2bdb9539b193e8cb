#include "tl-memtrace.h"

#include "tl-memtrace-decoder.h"

#include <glib/gi18n-lib.h>

static TlInput *
claim (const TlProbe *probe)
{
  if (!tl_memtrace_sniff (probe->head, probe->head_bytes))
    return NULL;

  return tl_input_new_for_file (&tl_memtrace_format, probe->path);
}

const TlFormat tl_memtrace_format = {
  .id = "memtrace",
  .title = N_ ("OCaml memtrace"),
  .claim = claim,
  .read = tl_memtrace_import,
  .dump = tl_memtrace_dump,
};
