#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* A one-line form that adds a condition on blocks to the selection. */
#define TL_TYPE_CONDITION_EDITOR (tl_condition_editor_get_type ())
G_DECLARE_FINAL_TYPE (TlConditionEditor, tl_condition_editor, TL, CONDITION_EDITOR, AdwBin)

/* Once, before it is shown. */
void tl_condition_editor_set_document (TlConditionEditor *self, TlDocument *document);
