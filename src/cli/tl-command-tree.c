#include "tl-command.h"

#include "tl-row-text.h"
#include "tl-tree-rows.h"
#include "tl-units.h"

#include <math.h>

/* Every chain of callers of a large tree would be hundreds of millions of rows. */
#define BOTTOM_UP_DEPTH 4

/* Deeper rows show their level as a number, or the text would grow with the square of the depth. */
#define DEEPEST_INDENTED 40

typedef struct
{
  TlTrace *trace;
  const TlTreeRows *rows;
  const TlCallTree *tree;
  guint sorted_metric;
  GArray *metrics; /* those that CSV and JSON have */
  TlCost *costs;   /* of the row in hand, by metric */
} Table;

static const char *const unit_names[] = {
  [TL_UNIT_NONE] = "",       [TL_UNIT_NANOSECONDS] = "ns",    [TL_UNIT_MICROSECONDS] = "us",
  [TL_UNIT_BYTES] = "bytes", [TL_UNIT_ELEMENTS] = "elements", [TL_UNIT_SECONDS] = "s",
  [TL_UNIT_PERCENT] = "%"
};

static const char *const kind_names[] = { [TL_EDGE_CALLED] = "function",
                                          [TL_EDGE_INLINED] = "function",
                                          [TL_EDGE_LAUNCHED] = "function",
                                          [TL_EDGE_LOOP] = "loop",
                                          [TL_EDGE_LINE] = "line" };

static const TlTreeNode *
get_node (const Table *self, guint row)
{
  return tl_call_tree_get_node (self->tree, tl_tree_rows_get_node (self->rows, row));
}

static guint
get_id (const Table *self, guint column)
{
  return g_array_index (self->metrics, guint, column);
}

static void
read_costs (const Table *self, guint row)
{
  tl_call_tree_get_costs (self->tree, tl_tree_rows_get_node (self->rows, row), self->costs);
}

static TlCost
get_cost (const Table *self, guint metric)
{
  TlCost cost = self->costs[metric];

  if (tl_trace_get_metric (self->trace, metric)->flags & TL_METRIC_SELF_ONLY)
    cost.inclusive = cost.exclusive;
  return cost;
}

/* A loop or line is named for its function, so that scripts can sum by name. */
static const char *
get_name (const Table *self, const TlTreeNode *node)
{
  const TlFunction *function = tl_trace_get_function (self->trace, node->function);

  return node->function != TL_ROOT ? function->name : function->label;
}

static guint32
get_call_line (const TlFrame *frame)
{
  return tl_edge_is_lexical (frame->edge) ? 0 : frame->site.line;
}

static gboolean
is_cut_short (const Table *self, guint row)
{
  return get_node (self, row)->has_children && !tl_tree_rows_is_open (self->rows, row);
}

static void
print_value (double value, double total, const TlMetric *metric)
{
  tl_write_cell (stdout, isnan (value) ? "" : tl_format_value (value, metric->unit).text, 11);
  if (isnan (value) || isnan (total) || (metric->flags & TL_METRIC_NO_SHARE))
    printf ("%7s", "");
  else
    printf (" %5.1f%%", total != 0 ? 100 * value / total : 0);
}

static void
print_name (const Table *self, const TlTreeNode *node)
{
  const TlFrame *frame = tl_row_get_frame (self->trace, node);
  g_autofree char *label = tl_row_dup_label (self->trace, node);
  g_autofree char *note = tl_row_dup_note (self->trace, node);
  g_autofree char *source = tl_site_to_string (tl_row_get_source (self->trace, node), TRUE);

  tl_write_text (stdout, label);
  if (source != NULL && !tl_edge_is_lexical (frame->edge))
    {
      fputs ("  ", stdout);
      tl_write_text (stdout, source);
    }

  if (note != NULL)
    {
      fputs ("  (", stdout);
      tl_write_text (stdout, note);
      fputc (')', stdout);
    }
}

static void
print_text (const Table *self)
{
  const TlMetric *metric = tl_trace_get_metric (self->trace, self->sorted_metric);
  double total = tl_call_tree_get_cost (self->tree, TL_ROOT, self->sorted_metric).inclusive;

  tl_write_text (stdout, metric->name);
  printf (": %s%s\n%18s%18s  Function\n", tl_format_value (total, metric->unit).text,
          tl_trace_has_launches (self->trace)
              ? "; inclusive values add all the work that a row launched"
              : "",
          "Inclusive", "Exclusive");

  for (guint row = 0; row < tl_tree_rows_get_length (self->rows); row++)
    {
      const TlTreeNode *node = get_node (self, row);

      /* Such a row and those below it have their cost in other metrics. */
      read_costs (self, row);
      if (self->costs[self->sorted_metric].inclusive == 0 && metric->source != TL_METRIC_DERIVED
          && metric->source != TL_METRIC_STATED)
        continue;

      print_value (get_cost (self, self->sorted_metric).inclusive, total, metric);
      print_value (get_cost (self, self->sorted_metric).exclusive, total, metric);
      printf ("%*s", 2 * (int) MIN (node->depth, DEEPEST_INDENTED), "");
      if (node->depth > DEEPEST_INDENTED)
        printf ("[%u] ", node->depth);

      print_name (self, node);
      fputs (is_cut_short (self, row) ? "  ...\n" : "\n", stdout);
    }
}

static void
print_csv_number (double value)
{
  fputc (',', stdout);
  if (isfinite (value))
    tl_write_number (stdout, value);
}

/* The columns about sites come last, and only for a trace that has any. */
static void
print_csv (const Table *self)
{
  gboolean with_sites = tl_trace_has_sites (self->trace);

  fputs ("depth,function,file,line", stdout);
  for (guint column = 0; column < self->metrics->len; column++)
    for (guint side = 0; side < 2; side++)
      {
        g_autofree char *title = g_strdup_printf (
            "%s (%s)", tl_trace_get_metric (self->trace, get_id (self, column))->name,
            side == 0 ? "inclusive" : "exclusive");

        fputc (',', stdout);
        tl_write_csv_string (stdout, title);
      }
  fputs (with_sites ? ",kind,call line,mark\n" : "\n", stdout);

  for (guint row = 0; row < tl_tree_rows_get_length (self->rows); row++)
    {
      const TlTreeNode *node = get_node (self, row);
      const TlFrame *frame = tl_row_get_frame (self->trace, node);
      TlSite source = tl_row_get_source (self->trace, node);

      printf ("%u,", node->depth);
      tl_write_csv_string (stdout, get_name (self, node));
      fputc (',', stdout);
      tl_write_csv_string (stdout, source.file != NULL ? source.file : "");
      printf (",%u", source.line);

      read_costs (self, row);
      for (guint column = 0; column < self->metrics->len; column++)
        {
          print_csv_number (get_cost (self, get_id (self, column)).inclusive);
          print_csv_number (get_cost (self, get_id (self, column)).exclusive);
        }

      if (with_sites)
        {
          printf (",%s,%u,", node->is_inlined ? "inlined" : kind_names[frame->edge],
                  get_call_line (frame));
          tl_write_csv_string (stdout, frame->mark != NULL ? frame->mark : "");
        }
      fputc ('\n', stdout);
    }
}

static void
print_json_values (const Table *self, gboolean inclusive)
{
  printf (", \"%s\": {", inclusive ? "inclusive" : "exclusive");
  for (guint column = 0; column < self->metrics->len; column++)
    {
      TlCost cost = get_cost (self, get_id (self, column));

      fputs (column > 0 ? ", " : "", stdout);
      tl_write_json_string (stdout, tl_trace_get_metric (self->trace, get_id (self, column))->name);
      fputs (": ", stdout);
      tl_write_number (stdout, inclusive ? cost.inclusive : cost.exclusive);
    }
  fputc ('}', stdout);
}

/* Rows are a flat list, since JSON parsers refuse the nesting that real trees have. */
static void
print_json (const Table *self)
{
  printf ("{\"view\": \"%s\",\n \"metrics\": [",
          tl_call_tree_get_order (self->tree)->direction == TL_TOP_DOWN ? "top-down" : "bottom-up");
  for (guint column = 0; column < self->metrics->len; column++)
    {
      guint metric = get_id (self, column);

      printf ("%s\n  {\"name\": ", column > 0 ? "," : "");
      tl_write_json_string (stdout, tl_trace_get_metric (self->trace, metric)->name);
      printf (", \"unit\": \"%s\", \"total\": ",
              unit_names[tl_trace_get_metric (self->trace, metric)->unit]);
      tl_write_number (stdout, tl_call_tree_get_cost (self->tree, TL_ROOT, metric).inclusive);
      fputc ('}', stdout);
    }

  fputs ("],\n \"rows\": [", stdout);
  for (guint row = 0; row < tl_tree_rows_get_length (self->rows); row++)
    {
      const TlTreeNode *node = get_node (self, row);
      const TlFrame *frame = tl_row_get_frame (self->trace, node);
      TlSite source = tl_row_get_source (self->trace, node);

      printf ("%s\n  {\"depth\": %u, \"function\": ", row > 0 ? "," : "", node->depth);
      tl_write_json_string (stdout, get_name (self, node));
      fputs (", \"file\": ", stdout);
      tl_write_json_string (stdout, source.file != NULL ? source.file : "");
      printf (", \"line\": %u, \"inlined\": %s, \"truncated\": %s", source.line,
              node->is_inlined ? "true" : "false", is_cut_short (self, row) ? "true" : "false");
      printf (", \"kind\": \"%s\", \"call_line\": %u, \"mark\": ", kind_names[frame->edge],
              get_call_line (frame));
      tl_write_json_string (stdout, frame->mark != NULL ? frame->mark : "");
      read_costs (self, row);
      print_json_values (self, TRUE);
      print_json_values (self, FALSE);
      fputc ('}', stdout);
    }
  fputs ("]}\n", stdout);
}

static TlTreeRows *
make_rows (const TlCommand *command, const TlTreeOrder *order, guint depth, GError **error)
{
  g_autoptr (TlOpenings) openings = tl_openings_new (depth, FALSE);
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (command->trace, error);
  g_autoptr (TlTotals) totals =
      paths != NULL ? tl_totals_new (paths, &command->filter, NULL, error) : NULL;

  return totals != NULL ? tl_tree_rows_new (totals, order, openings, NULL, error) : NULL;
}

static TlExit
print_tree (TlCommand *command,
            TlTreeDirection direction,
            const char *metric_name,
            guint depth,
            void (*print) (const Table *))
{
  TlTreeOrder order = { .direction = direction, .by_exclusive = direction == TL_BOTTOM_UP };
  g_autoptr (TlTreeRows) rows = NULL;
  g_autoptr (GError) error = NULL;
  TlExit code = tl_command_load (command);
  g_autoptr (GArray) metrics = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree TlCost *costs = NULL;

  if (code == TL_EXIT_DONE)
    code = tl_command_choose_metric (command, metric_name, &order.metric);
  if (code != TL_EXIT_DONE || (order.metric == TL_NONE && print == print_text))
    return code;

  rows = make_rows (command, &order, depth, &error);
  if (rows == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", command->input->path, error->message);

  for (guint id = 0; id < tl_trace_get_n_metrics (command->trace); id++)
    if (metric_name != NULL
            ? id == order.metric
            : !(tl_trace_get_metric (command->trace, id)->flags & TL_METRIC_INTERNAL))
      g_array_append_val (metrics, id);

  costs = g_new0 (TlCost, tl_trace_get_n_metrics (command->trace) + 1);
  print (
      &(Table){ command->trace, rows, tl_tree_rows_get_tree (rows), order.metric, metrics, costs });
  return TL_EXIT_DONE;
}

TlExit
tl_command_tree (TlCommand *self)
{
  g_autofree char *view = NULL;
  g_autofree char *metric = NULL;
  gboolean as_csv = FALSE, as_json = FALSE, is_bottom_up;
  int depth = G_MININT;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &view, "top-down (the default) or bottom-up", "VIEW" },
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, "Show and sort by this metric", "NAME" },
    { "depth", 0, 0, G_OPTION_ARG_INT, &depth,
      "Print N levels, or all for 0 (default: all top-down, " G_STRINGIFY (
          BOTTOM_UP_DEPTH) " bottom-up)",
      "N" },
    { "csv", 0, 0, G_OPTION_ARG_NONE, &as_csv, "Print CSV", NULL },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    { 0 },
  };
  TlExit code = tl_command_parse (self, entries, TRUE);

  if (code != TL_EXIT_DONE)
    return code;

  is_bottom_up = g_strcmp0 (view, "bottom-up") == 0;
  if (view != NULL && !is_bottom_up && !g_str_equal (view, "top-down"))
    return tl_fail (TL_EXIT_USAGE, "--view takes top-down or bottom-up");
  if (as_csv && as_json)
    return tl_fail (TL_EXIT_USAGE, "Give --csv or --json, not both");

  if (depth == G_MININT)
    depth = is_bottom_up ? BOTTOM_UP_DEPTH : 0;
  if (depth < 0)
    return tl_fail (TL_EXIT_USAGE, "--depth takes a number of levels, or 0 for all");

  return print_tree (self, is_bottom_up ? TL_BOTTOM_UP : TL_TOP_DOWN, metric,
                     depth > 0 ? (guint) depth : G_MAXUINT,
                     as_csv    ? print_csv
                     : as_json ? print_json
                               : print_text);
}
