#pragma once

#include "tl-format.h"
#include "tl-place.h"

/* The functions, loops, inlined calls and lines that hpcstruct found in one binary. */
typedef struct _TlHpcstruct TlHpcstruct;

/* The builder is for warnings. */
TlHpcstruct *tl_hpcstruct_read (const char *path,
                                GCancellable *cancellable,
                                TlBuilder *builder,
                                GError **error);
void tl_hpcstruct_free (TlHpcstruct *self);

/* Returns NULL if no statement covers the address. */
TlPlace *tl_hpcstruct_look_up (const TlHpcstruct *self, guint64 address);

/* Whether inlined code of that name only switches the source file. Such an element stands at the
 * call of an inlined function, around the element for that function. */
static inline gboolean
tl_hpc_is_file_switch (const char *name)
{
  return name == NULL || *name == '\0' || g_str_equal (name, "<inline>");
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcstruct, tl_hpcstruct_free)
