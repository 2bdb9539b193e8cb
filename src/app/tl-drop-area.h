#pragma once

#include <adwaita.h>

/* Takes drops of files and folders anywhere on its content, and shows that it would. Emits
 * "dropped" (GPtrArray *files) with at least one GFile, or "failed" (const char *reason). */
#define TL_TYPE_DROP_AREA (tl_drop_area_get_type ())
G_DECLARE_FINAL_TYPE (TlDropArea, tl_drop_area, TL, DROP_AREA, AdwBin)
