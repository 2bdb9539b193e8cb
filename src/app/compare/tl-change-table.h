#pragma once

#include "tl-comparison.h"

#include <adwaita.h>

/* A comparison's call paths or functions, the greatest change first. */
#define TL_TYPE_CHANGE_TABLE (tl_change_table_get_type ())
G_DECLARE_FINAL_TYPE (TlChangeTable, tl_change_table, TL, CHANGE_TABLE, AdwBin)

void tl_change_table_show (TlChangeTable *self, TlComparison *comparison, gboolean by_function);
