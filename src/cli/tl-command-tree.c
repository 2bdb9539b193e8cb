#include "tl-command.h"

#include "tl-tree-rows.h"
#include "tl-units.h"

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
  guint first_metric; /* those that CSV and JSON have */
  guint end_metric;
} Table;

static const char *const unit_names[] = { [TL_UNIT_NONE] = "",
                                          [TL_UNIT_NANOSECONDS] = "ns",
                                          [TL_UNIT_MICROSECONDS] = "us",
                                          [TL_UNIT_BYTES] = "bytes",
                                          [TL_UNIT_ELEMENTS] = "elements" };

static const TlTreeNode *
get_node (const Table *self, guint row)
{
  return tl_call_tree_get_node (self->tree, tl_tree_rows_get_node (self->rows, row));
}

static TlCost
get_cost (const Table *self, guint row, guint metric)
{
  TlCost cost = tl_call_tree_get_cost (self->tree, tl_tree_rows_get_node (self->rows, row), metric);

  if (tl_trace_get_metric (self->trace, metric)->flags & TL_METRIC_SELF_ONLY)
    cost.inclusive = cost.exclusive;
  return cost;
}

static gboolean
is_cut_short (const Table *self, guint row)
{
  return get_node (self, row)->has_children && !tl_tree_rows_is_open (self->rows, row);
}

static void
print_value (double value, double total, TlUnit unit)
{
  tl_write_cell (stdout, tl_format_value (value, unit).text, 11);
  printf (" %5.1f%%", total != 0 ? 100 * value / total : 0);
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
      const TlFunction *function = tl_trace_get_function (self->trace, node->function);

      /* Such a row and those below it have their cost in other metrics. */
      if (tl_call_tree_get_cost (self->tree, tl_tree_rows_get_node (self->rows, row),
                                 self->sorted_metric)
              .inclusive
          == 0)
        continue;

      print_value (get_cost (self, row, self->sorted_metric).inclusive, total, metric->unit);
      print_value (get_cost (self, row, self->sorted_metric).exclusive, total, metric->unit);
      printf ("%*s", 2 * (int) MIN (node->depth, DEEPEST_INDENTED), "");
      if (node->depth > DEEPEST_INDENTED)
        printf ("[%u] ", node->depth);

      tl_write_text (stdout, function->label);
      if (function->file != NULL)
        {
          fputs ("  ", stdout);
          tl_write_text (stdout, function->file);
          if (node->line > 0)
            printf (":%u", (guint) node->line);
        }
      fputs (is_cut_short (self, row) ? "  ...\n" : "\n", stdout);
    }
}

static void
print_csv (const Table *self)
{
  fputs ("depth,function,file,line", stdout);
  for (guint metric = self->first_metric; metric < self->end_metric; metric++)
    for (guint side = 0; side < 2; side++)
      {
        g_autofree char *title =
            g_strdup_printf ("%s (%s)", tl_trace_get_metric (self->trace, metric)->name,
                             side == 0 ? "inclusive" : "exclusive");

        fputc (',', stdout);
        tl_write_csv_string (stdout, title);
      }
  fputc ('\n', stdout);

  for (guint row = 0; row < tl_tree_rows_get_length (self->rows); row++)
    {
      const TlTreeNode *node = get_node (self, row);
      const TlFunction *function = tl_trace_get_function (self->trace, node->function);

      printf ("%u,", node->depth);
      tl_write_csv_string (stdout, node->function != TL_ROOT ? function->name : function->label);
      fputc (',', stdout);
      tl_write_csv_string (stdout, function->file != NULL ? function->file : "");
      printf (",%u", (guint) node->line);

      for (guint metric = self->first_metric; metric < self->end_metric; metric++)
        {
          fputc (',', stdout);
          tl_write_number (stdout, get_cost (self, row, metric).inclusive);
          fputc (',', stdout);
          tl_write_number (stdout, get_cost (self, row, metric).exclusive);
        }
      fputc ('\n', stdout);
    }
}

static void
print_json_values (const Table *self, guint row, gboolean inclusive)
{
  printf (", \"%s\": {", inclusive ? "inclusive" : "exclusive");
  for (guint metric = self->first_metric; metric < self->end_metric; metric++)
    {
      fputs (metric > self->first_metric ? ", " : "", stdout);
      tl_write_json_string (stdout, tl_trace_get_metric (self->trace, metric)->name);
      fputs (": ", stdout);
      tl_write_number (stdout, inclusive ? get_cost (self, row, metric).inclusive
                                         : get_cost (self, row, metric).exclusive);
    }
  fputc ('}', stdout);
}

/* Rows are a flat list, since JSON parsers refuse the nesting that real trees have. */
static void
print_json (const Table *self)
{
  printf ("{\"view\": \"%s\",\n \"metrics\": [",
          tl_call_tree_get_order (self->tree)->direction == TL_TOP_DOWN ? "top-down" : "bottom-up");
  for (guint metric = self->first_metric; metric < self->end_metric; metric++)
    {
      printf ("%s\n  {\"name\": ", metric > self->first_metric ? "," : "");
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
      const TlFunction *function = tl_trace_get_function (self->trace, node->function);

      printf ("%s\n  {\"depth\": %u, \"function\": ", row > 0 ? "," : "", node->depth);
      tl_write_json_string (stdout, node->function != TL_ROOT ? function->name : function->label);
      fputs (", \"file\": ", stdout);
      tl_write_json_string (stdout, function->file != NULL ? function->file : "");
      printf (", \"line\": %u, \"inlined\": %s, \"truncated\": %s", (guint) node->line,
              node->is_inlined ? "true" : "false", is_cut_short (self, row) ? "true" : "false");
      print_json_values (self, row, TRUE);
      print_json_values (self, row, FALSE);
      fputc ('}', stdout);
    }
  fputs ("]}\n", stdout);
}

/* An exact name wins over one in another case, since "time" and "TIME" can both exist. */
static TlExit
choose_metric (const TlCommand *command, const char *name, guint *found)
{
  g_autoptr (GString) names = g_string_new (NULL);

  *found = name == NULL && tl_trace_get_n_metrics (command->trace) > 0 ? 0 : TL_NONE;
  for (guint metric = 0; name != NULL && metric < tl_trace_get_n_metrics (command->trace); metric++)
    {
      const char *candidate = tl_trace_get_metric (command->trace, metric)->name;

      if (g_str_equal (candidate, name)
          || (*found == TL_NONE && g_ascii_strcasecmp (candidate, name) == 0))
        *found = metric;
      g_string_append_printf (names, "%s\"%s\"", metric > 0 ? ", " : "", candidate);
    }

  if (name != NULL && *found == TL_NONE)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: There is no metric \"%s\"; this trace has %s",
                    command->input->path, name, names->len > 0 ? names->str : "none");
  return TL_EXIT_DONE;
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
  Table table;

  if (code == TL_EXIT_DONE)
    code = choose_metric (command, metric_name, &order.metric);
  if (code != TL_EXIT_DONE || (order.metric == TL_NONE && print == print_text))
    return code;

  rows = make_rows (command, &order, depth, &error);
  if (rows == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", command->input->path, error->message);

  table = (Table){ command->trace, rows, tl_tree_rows_get_tree (rows),
                   order.metric,   0,    tl_trace_get_n_metrics (command->trace) };
  if (metric_name != NULL)
    {
      table.first_metric = order.metric;
      table.end_metric = order.metric + 1;
    }

  print (&table);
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
