#include "tl-tree-csv.h"

#include "tl-output.h"
#include "tl-row-text.h"

#include <math.h>
#include <string.h>

#define DEEPEST_INDENTED 40

const char *
tl_row_get_name (TlTrace *trace, const TlTreeNode *node)
{
  const TlFunction *function = tl_trace_get_function (trace, node->function);

  if (node->group != TL_GROUP_NONE)
    return tl_row_get_group_path (trace, node) != NULL ? tl_row_get_group_path (trace, node) : "";
  return node->function != TL_ROOT ? function->name : function->label;
}

const char *
tl_row_get_kind (TlTrace *trace, const TlTreeNode *node)
{
  TlEdge edge = tl_row_get_frame (trace, node)->edge;

  if (node->group != TL_GROUP_NONE)
    return node->group == TL_GROUP_MODULE ? "module" : "file";
  return edge == TL_EDGE_LOOP ? "loop" : edge == TL_EDGE_LINE ? "line" : "function";
}

guint32
tl_row_get_call_line (TlTrace *trace, const TlTreeNode *node)
{
  const TlFrame *frame = tl_row_get_frame (trace, node);

  return tl_edge_is_lexical (frame->edge) ? 0 : frame->site.line;
}

void
tl_tree_rows_get_costs (const TlTreeRows *self, guint row, TlCost *costs)
{
  const TlCallTree *tree = tl_tree_rows_get_tree (self);
  const TlMetricSet *metrics = tl_call_tree_get_totals (tree)->metrics;

  tl_call_tree_get_costs (tree, tl_tree_rows_get_node (self, row), costs);
  for (guint id = 0; id < metrics->n_metrics; id++)
    if (tl_metric_set_get (metrics, id)->flags & TL_METRIC_SELF_ONLY)
      costs[id].inclusive = costs[id].exclusive;
}

void
tl_tree_rows_write_text (const TlTreeRows *self,
                         guint first_row,
                         const GArray *columns,
                         FILE *stream)
{
  const TlCallTree *tree = tl_tree_rows_get_tree (self);
  const TlMetricSet *set = tl_call_tree_get_totals (tree)->metrics;
  g_autofree TlCost *costs = g_new0 (TlCost, set->n_metrics + 1);
  g_autofree TlCost *totals = g_new0 (TlCost, set->n_metrics + 1);
  guint first = first_row != TL_NONE ? first_row : 0;
  guint32 top_depth = 0;

  tl_call_tree_get_costs (tree, TL_ROOT, totals);
  for (guint row = first; row < tl_tree_rows_get_length (self); row++)
    {
      const TlTreeNode *node = tl_call_tree_get_node (tree, tl_tree_rows_get_node (self, row));
      g_autofree char *label = tl_row_dup_label (set->trace, node);

      if (row == first)
        top_depth = node->depth;
      else if (first_row != TL_NONE && node->depth <= top_depth)
        break;

      fprintf (stream, "%*s", 2 * (int) MIN (node->depth - top_depth, DEEPEST_INDENTED), "");
      tl_write_inert_text (stream, label);
      tl_tree_rows_get_costs (self, row, costs);
      for (guint i = 0; i < columns->len; i++)
        {
          TlValueColumn column = g_array_index (columns, TlValueColumn, i);
          TlCost cost = costs[column.metric];

          fprintf (stream, "\t%s",
                   tl_row_format_value (column.is_exclusive ? cost.exclusive : cost.inclusive,
                                        totals[column.metric].inclusive,
                                        tl_metric_set_get (set, column.metric))
                       .text);
        }
      fputc ('\n', stream);
    }
}

void
tl_write_inert_text (FILE *stream, const char *text)
{
  char first = text[strspn (text, " ")];

  if (first != '\0' && strchr ("=+-@\"", first) != NULL)
    fputc ('\'', stream);
  tl_write_text (stream, text);
}

static void
write_number (FILE *stream, double value)
{
  fputc (',', stream);
  if (isfinite (value))
    tl_write_number (stream, value);
}

/* The columns about sites come last, and only where they say anything. */
void
tl_tree_rows_write_csv (const TlTreeRows *self, const GArray *metrics, FILE *stream)
{
  const TlCallTree *tree = tl_tree_rows_get_tree (self);
  const TlMetricSet *set = tl_call_tree_get_totals (tree)->metrics;
  gboolean with_sites = tl_trace_has_sites (set->trace)
                        || tl_direction_is_flat (tl_call_tree_get_order (tree)->direction);
  g_autofree TlCost *costs = g_new0 (TlCost, set->n_metrics + 1);

  fputs ("depth,function,file,line", stream);
  for (guint column = 0; column < 2 * metrics->len; column++)
    {
      g_autofree char *title = g_strdup_printf (
          "%s (%s)", tl_metric_set_get (set, g_array_index (metrics, guint, column / 2))->name,
          column % 2 == 0 ? "inclusive" : "exclusive");

      fputc (',', stream);
      tl_write_csv_string (stream, title);
    }
  fputs (with_sites ? ",kind,call line,mark\n" : "\n", stream);

  for (guint row = 0; row < tl_tree_rows_get_length (self); row++)
    {
      const TlTreeNode *node = tl_call_tree_get_node (tree, tl_tree_rows_get_node (self, row));
      const char *mark = tl_row_get_frame (set->trace, node)->mark;
      TlSite source = tl_row_get_source (set->trace, node);

      fprintf (stream, "%u,", node->depth - tl_tree_rows_get_hidden_depth (self));
      tl_write_csv_string (stream, tl_row_get_name (set->trace, node));
      fputc (',', stream);
      tl_write_csv_string (stream, source.file != NULL ? source.file : "");
      fprintf (stream, ",%u", source.line);

      tl_tree_rows_get_costs (self, row, costs);
      for (guint column = 0; column < metrics->len; column++)
        {
          write_number (stream, costs[g_array_index (metrics, guint, column)].inclusive);
          write_number (stream, costs[g_array_index (metrics, guint, column)].exclusive);
        }

      if (with_sites)
        {
          fprintf (stream, ",%s,%u,",
                   node->is_inlined ? "inlined" : tl_row_get_kind (set->trace, node),
                   tl_row_get_call_line (set->trace, node));
          tl_write_csv_string (stream, mark != NULL ? mark : "");
        }
      fputc ('\n', stream);
    }
}
