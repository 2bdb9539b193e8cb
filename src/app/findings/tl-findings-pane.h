#pragma once

#include "tl-pane.h"

/* The findings and the critical path of the whole trace. Activating a finding selects its evidence.
 * Emits "found" with their number, and "memory-wanted" when the evidence is in the memory views. */
#define TL_TYPE_FINDINGS_PANE (tl_findings_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlFindingsPane, tl_findings_pane, TL, FINDINGS_PANE, TlPane)

/* Starts the analysis, if the pane has not been in sight and done so already. */
void tl_findings_pane_examine (TlFindingsPane *self);
