#pragma once

#include "tl-query.h"
#include "tl-tree-state.h"

/* Highlights the picked row's items in the timeline, and goes to the next of them. The query's
 * owner is a widget of the tab. */
extern const TlQueryKind tl_row_finder_query;

void tl_row_finder_ask (TlQuery *query, TlTreeState *state);
