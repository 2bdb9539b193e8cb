#include "tl-row-text.h"
#include "tl-tree-csv.h"
#include "tl-tree-options.h"
#include "tl-units.h"

#include <math.h>

/* Every chain of callers of a large tree would be hundreds of millions of rows. */
#define BOTTOM_UP_DEPTH 4

/* Deeper rows show their level as a number, or the text would grow with the square of the depth. */
#define DEEPEST_INDENTED 40

typedef struct
{
  TlTrace *trace;
  const TlMetricSet *set;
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

static const char *const
    view_names[] = { [TL_TOP_DOWN] = "top-down", [TL_BOTTOM_UP] = "bottom-up", [TL_FLAT] = "flat" };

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
  const TlMetric *metric = tl_metric_set_get (self->set, self->sorted_metric);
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
      tl_tree_rows_get_costs (self->rows, row, self->costs);
      if (tl_call_tree_get_cost (self->tree, tl_tree_rows_get_node (self->rows, row),
                                 self->sorted_metric)
                  .inclusive
              == 0
          && metric->source != TL_METRIC_DERIVED && metric->source != TL_METRIC_STATED)
        continue;

      print_value (self->costs[self->sorted_metric].inclusive, total, metric);
      print_value (self->costs[self->sorted_metric].exclusive, total, metric);
      printf ("%*s", 2 * (int) MIN (node->depth, DEEPEST_INDENTED), "");
      if (node->depth > DEEPEST_INDENTED)
        printf ("[%u] ", node->depth);

      print_name (self, node);
      fputs (is_cut_short (self, row) ? "  ...\n" : "\n", stdout);
    }
}

static void
print_csv (const Table *self)
{
  tl_tree_rows_write_csv (self->rows, self->metrics, stdout);
}

static void
print_json_values (const Table *self, gboolean inclusive)
{
  printf (", \"%s\": {", inclusive ? "inclusive" : "exclusive");
  for (guint column = 0; column < self->metrics->len; column++)
    {
      TlCost cost = self->costs[get_id (self, column)];

      fputs (column > 0 ? ", " : "", stdout);
      tl_write_json_string (stdout, tl_metric_set_get (self->set, get_id (self, column))->name);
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
          view_names[tl_call_tree_get_order (self->tree)->direction]);
  for (guint column = 0; column < self->metrics->len; column++)
    {
      guint metric = get_id (self, column);

      printf ("%s\n  {\"name\": ", column > 0 ? "," : "");
      tl_write_json_string (stdout, tl_metric_set_get (self->set, metric)->name);
      printf (", \"unit\": \"%s\", \"total\": ",
              unit_names[tl_metric_set_get (self->set, metric)->unit]);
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
      tl_write_json_string (stdout, tl_row_get_name (self->trace, node));
      fputs (", \"file\": ", stdout);
      tl_write_json_string (stdout, source.file != NULL ? source.file : "");
      printf (", \"line\": %u, \"inlined\": %s, \"truncated\": %s", source.line,
              node->is_inlined ? "true" : "false", is_cut_short (self, row) ? "true" : "false");
      printf (", \"kind\": \"%s\", \"call_line\": %u, \"mark\": ",
              tl_row_get_kind (self->trace, node), tl_row_get_call_line (self->trace, node));
      tl_write_json_string (stdout, frame->mark != NULL ? frame->mark : "");
      tl_tree_rows_get_costs (self->rows, row, self->costs);
      print_json_values (self, TRUE);
      print_json_values (self, FALSE);
      fputc ('}', stdout);
    }
  fputs ("]}\n", stdout);
}

static TlExit
print_tree (TlCommand *command,
            TlTreeDirection direction,
            const TlTreeOptions *options,
            guint depth,
            void (*print) (const Table *))
{
  g_auto (TlTreeQuestion) question = { .order = { .direction = direction,
                                                  .by_exclusive = direction != TL_TOP_DOWN },
                                       .openings = tl_openings_new (depth, FALSE) };
  g_autoptr (GArray) metrics = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (TlTreeAnswer) answer = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree TlCost *costs = NULL;
  TlExit code = tl_command_load (command);

  if (code == TL_EXIT_DONE)
    code = tl_tree_options_apply (options, command, &question);
  if (code != TL_EXIT_DONE || (question.order.metric == TL_NONE && print == print_text))
    return code;

  answer = tl_tree_answer_new (&question, &command->filter, NULL, &error);
  if (answer == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", command->input->path, error->message);

  for (guint id = 0; id < question.metrics->n_metrics; id++)
    if (options->metric != NULL
            ? id == question.order.metric
            : !(tl_metric_set_get (question.metrics, id)->flags & TL_METRIC_INTERNAL))
      g_array_append_val (metrics, id);

  costs = g_new0 (TlCost, question.metrics->n_metrics + 1);
  print (&(Table){ command->trace, question.metrics, answer->rows,
                   tl_tree_rows_get_tree (answer->rows), question.order.metric, metrics, costs });
  return TL_EXIT_DONE;
}

TlExit
tl_command_tree (TlCommand *self)
{
  g_auto (TlTreeOptions) options = { 0 };
  g_autofree char *view = NULL;
  gboolean as_csv = FALSE, as_json = FALSE;
  TlTreeDirection direction = TL_TOP_DOWN;
  int depth = G_MININT;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &view, "top-down (the default), bottom-up or flat",
      "VIEW" },
    TL_TREE_OPTION_ENTRIES (options),
    { "depth", 0, 0, G_OPTION_ARG_INT, &depth,
      "Print N levels, or all for 0 (default: all, but " G_STRINGIFY (
          BOTTOM_UP_DEPTH) " bottom-up)",
      "N" },
    { "csv", 0, 0, G_OPTION_ARG_NONE, &as_csv, "Print CSV", NULL },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    { 0 },
  };
  TlExit code = tl_command_parse (self, entries, TRUE);

  if (code != TL_EXIT_DONE)
    return code;

  while (view != NULL && direction < G_N_ELEMENTS (view_names)
         && !g_str_equal (view, view_names[direction]))
    direction++;
  if (direction == G_N_ELEMENTS (view_names))
    return tl_fail (TL_EXIT_USAGE, "--view takes top-down, bottom-up or flat");
  if (as_csv && as_json)
    return tl_fail (TL_EXIT_USAGE, "Give --csv or --json, not both");

  if (depth == G_MININT)
    depth = direction == TL_BOTTOM_UP ? BOTTOM_UP_DEPTH : 0;
  if (depth < 0)
    return tl_fail (TL_EXIT_USAGE, "--depth takes a number of levels, or 0 for all");

  return print_tree (self, direction, &options, depth > 0 ? (guint) depth : G_MAXUINT,
                     as_csv    ? print_csv
                     : as_json ? print_json
                               : print_text);
}
