#pragma once

#include "tl-format.h"
#include "tl-place.h"

/* Names the addresses of raw measurements, from the first structure file or binary that is found
 * for each module. Any thread may use it. */
typedef struct _TlHpcNames TlHpcNames;

TlHpcNames *tl_hpc_names_new (const TlInput *input, GCancellable *cancellable);
void tl_hpc_names_free (TlHpcNames *self);

/* `module` is the recorded path. The place lives as long as `self`; NULL if it is not known. */
const TlPlace *tl_hpc_names_look_up (TlHpcNames *self, const char *module, guint64 address);

/* Says where the names came from and which modules have none. Call it once, at the end. */
void tl_hpc_names_report (TlHpcNames *self, TlBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcNames, tl_hpc_names_free)
