#pragma once

#include "tl-tree-rows.h"

#include <stdio.h>

/* The rows as other programs get them, from the window and the command line alike. */

/* A loop or line is named for its function, so that scripts can sum by name. */
const char *tl_row_get_name (TlTrace *trace, const TlTreeNode *node);

/* "module", "file", "function", "loop" or "line". */
const char *tl_row_get_kind (TlTrace *trace, const TlTreeNode *node);

guint32 tl_row_get_call_line (TlTrace *trace, const TlTreeNode *node);

/* A row's costs by metric. Where an inclusive value would mean nothing, it repeats the exclusive.
 */
void tl_tree_rows_get_costs (const TlTreeRows *self, guint row, TlCost *costs);

typedef struct
{
  guint metric;
  gboolean is_exclusive;
} TlValueColumn;

/* For pasting: a row and those below it, or with TL_NONE all, with indented names and with values
 * as a table shows them, separated by tabs. `columns` holds TlValueColumns. */
void tl_tree_rows_write_text (const TlTreeRows *self,
                              guint first_row,
                              const GArray *columns,
                              FILE *stream);

/* A name with no tab or line break, which a spreadsheet would not take for a formula. */
void tl_write_inert_text (FILE *stream, const char *text);

/* `metrics` holds ids. */
void tl_tree_rows_write_csv (const TlTreeRows *self, const GArray *metrics, FILE *stream);
