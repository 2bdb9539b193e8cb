#include "memtrace/tl-memtrace.h"
#include "tau/tl-tau.h"

/* Formats with a magic number go first, since the others guess. */
const TlFormat *const tl_formats[] = {
  &tl_memtrace_format,
  &tl_tau_format,
  NULL,
};
