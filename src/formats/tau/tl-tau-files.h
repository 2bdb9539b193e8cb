#pragma once

/* Which files make up one TAU run. */

#include "tl-format.h"

/* Each # is a number: node, context and thread. */
#define TL_TAU_RECORDS_PATTERN "tautrace.#.#.#.trc"
#define TL_TAU_EDF_PATTERN "events.#.edf"
#define TL_TAU_PROFILE_PATTERN "profile.#.#.#"

TlInput *tl_tau_claim (const TlProbe *probe);
void tl_tau_scan (const TlFolder *folder, GPtrArray *inputs);

/* The path of the definitions for a file of records, or NULL with an error that names the file. */
char *tl_tau_find_edf (const char *records_path, GError **error);
