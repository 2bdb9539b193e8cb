#pragma once

#include "tl-matrix.h"
#include "tl-painted.h"

/* A matrix in which a click, or the arrow keys and Enter, select messages. */
#define TL_TYPE_MATRIX_VIEW (tl_matrix_view_get_type ())
G_DECLARE_FINAL_TYPE (TlMatrixView, tl_matrix_view, TL, MATRIX_VIEW, TlPainted)

void tl_matrix_view_set_selection (TlMatrixView *self, TlSelection *selection);

/* Takes the matrix. */
void tl_matrix_view_set_matrix (TlMatrixView *self, TlMatrix *matrix, TlMatrixValue value);
