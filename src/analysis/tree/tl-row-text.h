#pragma once

#include "tl-call-tree.h"
#include "tl-units.h"

/* The words of one row of a call tree, for the window and the command line alike. */

/* The function's label, or for a loop or line its place, as in "loop at heat.c:12". A module or
 * file has its name without the folder. */
char *tl_row_dup_label (TlTrace *trace, const TlTreeNode *node);

/* The path of a module or file, or NULL if the node is none or that is unknown. */
const char *tl_row_get_group_path (TlTrace *trace, const TlTreeNode *node);

/* The label, note, source and module, a line each. */
char *tl_row_describe (TlTrace *trace, const TlTreeNode *node);

/* What sets it apart from other rows of its function, as in "inlined at line 7"; or NULL. */
char *tl_row_dup_note (TlTrace *trace, const TlTreeNode *node);

/* Where its own code is: for a loop or line its site, and else the function's file. */
TlSite tl_row_get_source (TlTrace *trace, const TlTreeNode *node);

/* That place without its folder, or for code with no source its module; or NULL. */
char *tl_row_dup_source (TlTrace *trace, const TlTreeNode *node);

/* A value as a table shows it. Zero is blank, and so is what is undefined. */
TlNumber tl_row_format_value (double value, double total, const TlMetric *metric);

static inline const TlFrame *
tl_row_get_frame (TlTrace *trace, const TlTreeNode *node)
{
  return &tl_symbols_get_frames (tl_trace_get_symbols (trace))[node->frame];
}

/* As in "heat.c:12", or NULL if there is no file. */
char *tl_site_to_string (TlSite site, gboolean with_folder);
