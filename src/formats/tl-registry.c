#include "chrome/tl-chrome.h"
#include "hpctoolkit/tl-hpctoolkit.h"
#include "legion/tl-legion.h"
#include "memtrace/tl-memtrace.h"
#include "otf2/tl-otf2.h"
#include "rlog/tl-rlog.h"
#include "tau/tl-tau.h"
#include "vtf3/tl-vtf3.h"

/* Formats with a magic number go first, since the others guess. */
const TlFormat *const tl_formats[] = {
  &tl_memtrace_format,   &tl_legion_format, &tl_rlog_format,
  &tl_hpctoolkit_format, &tl_otf2_format,   &tl_chrome_format,
  &tl_vtf3_format,       &tl_tau_format,    NULL,
};
