#pragma once

#include "tl-call-tree.h"

/* The columns of the call tree, in the user's order, and where they lie. The first is the function,
 * which stays in place while the others scroll. Emits "changed" when columns come, go or swap,
 * "moved" when only their places change, and "wanted" with one that is to be brought into sight. */
#define TL_TYPE_TREE_COLUMNS (tl_tree_columns_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeColumns, tl_tree_columns, TL, TREE_COLUMNS, GObject)

/* In the place of a metric. */
#define TL_COLUMN_FUNCTION TL_NONE
#define TL_COLUMN_SOURCE (TL_NONE - 1)

typedef struct
{
  guint metric;
  gboolean is_exclusive;
  int x;     /* these two in the view */
  int width; /* 0 while it has no values */

  /*< private >*/
  int wanted_width;
  gboolean is_empty;
} TlTreeColumn;

static inline gboolean
tl_tree_column_has_values (const TlTreeColumn *self)
{
  return self->metric < TL_COLUMN_SOURCE;
}

/* With the function, its source, and the first few metrics that are neither hidden nor empty. */
TlTreeColumns *tl_tree_columns_new (TlMetricSet *metrics);

/* Metrics that the new set has dropped lose their columns. */
void tl_tree_columns_set_metrics (TlTreeColumns *self, TlMetricSet *metrics);

guint tl_tree_columns_get_length (TlTreeColumns *self);
const TlTreeColumn *tl_tree_columns_get (TlTreeColumns *self, guint index);

/* The metric's title, then `separator` and which of its values the column has. */
char *tl_tree_columns_dup_title (TlTreeColumns *self, guint index, const char *separator);

/* That column, or else the metric's other one, or else TL_NONE. */
guint tl_tree_columns_find (TlTreeColumns *self, guint metric, gboolean is_exclusive);
gboolean tl_tree_columns_has_metric (TlTreeColumns *self, guint metric);

/* The ids of the metrics whose columns have values, in the order of those. */
GArray *tl_tree_columns_list_metrics (TlTreeColumns *self);

/* Adds or removes the inclusive and exclusive columns of some metrics. */
void tl_tree_columns_choose (TlTreeColumns *self,
                             const guint *metrics,
                             gsize n_metrics,
                             gboolean are_chosen);

/* These two leave the function alone. */
void tl_tree_columns_remove (TlTreeColumns *self, guint index);
void tl_tree_columns_move (TlTreeColumns *self, guint from, guint to);

/* Emits "wanted" for the metric's exclusive column, or its only one. */
void tl_tree_columns_show (TlTreeColumns *self, guint metric);

void tl_tree_columns_resize (TlTreeColumns *self, guint index, int width);

/* Hides the columns of the file's metrics that have no times, while they have no values either. */
void tl_tree_columns_hide_empty (TlTreeColumns *self, const TlCallTree *tree);

/* Places the columns in a view that wide, and returns the width that they need. */
int tl_tree_columns_lay_out (TlTreeColumns *self, int width, int scroll_x);

gboolean tl_tree_columns_is_in_sight (TlTreeColumns *self, guint index);

/* TL_NONE if no column is at `x`. */
guint tl_tree_columns_find_at (TlTreeColumns *self, double x);

/* The next or previous column that is not hidden, or `index` if there is none. */
guint tl_tree_columns_step (TlTreeColumns *self, guint index, int step);

/* What a metric's inclusive or exclusive values are called in that trace. */
const char *tl_describe_side (TlTrace *trace, gboolean is_exclusive);
