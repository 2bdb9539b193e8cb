#include "tl-tau.h"

#include "tl-tau-files.h"

#include <glib/gi18n-lib.h>

const TlFormat tl_tau_format = {
  .id = "tau",
  .title = N_ ("TAU"),
  .has_nodes = TRUE,
  .claim = tl_tau_claim,
  .scan = tl_tau_scan,
  .read = tl_tau_read_trace,
  .dump = tl_tau_dump_trace,
};

/* Not in the registry: where a folder has both, the trace is preferred, so one search finds either.
 */
const TlFormat tl_tau_profile_format = {
  .id = "tau",
  .title = N_ ("TAU profile"),
  .has_nodes = TRUE,
  .read = tl_tau_read_profiles,
  .dump = tl_tau_dump_profiles,
};
