#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* The selected blocks one by one, and the stack of one of them. It works only while it is shown. */
#define TL_TYPE_BLOCK_TABLE (tl_block_table_get_type ())
G_DECLARE_FINAL_TYPE (TlBlockTable, tl_block_table, TL, BLOCK_TABLE, AdwBin)

/* Once, before it is shown. */
void tl_block_table_set_document (TlBlockTable *self, TlDocument *document);
