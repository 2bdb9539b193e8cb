#pragma once

#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* A dialog in which the user types a derived metric. A fault is marked where it lies. */
#define TL_TYPE_FORMULA_EDITOR (tl_formula_editor_get_type ())
G_DECLARE_FINAL_TYPE (TlFormulaEditor, tl_formula_editor, TL, FORMULA_EDITOR, GtkWindow)

/* Changes that metric if the user has added it, and else adds one. */
void tl_formula_editor_present (GtkWidget *parent, TlTreeState *state, guint metric);
