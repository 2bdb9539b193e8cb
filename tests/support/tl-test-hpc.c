#include "tl-test-hpc.h"

#include "tl-row-text.h"

#include <math.h>
#include <string.h>

const TlTestDialect tl_test_version_2 = { .version = "02.00" };
const TlTestDialect tl_test_data_centric = { .version = "02.00",
                                             .has_tail = TRUE,
                                             .type_bytes = 2 };
const TlTestDialect tl_test_version_4 = { .version = "04.00", .has_tail = TRUE };

static void
put (GByteArray *bytes, guint64 value, guint size_bytes)
{
  tl_test_put (bytes, value, size_bytes, TRUE);
}

static void
put_text (GByteArray *bytes, const char *text)
{
  g_byte_array_append (bytes, (const guint8 *) text, (guint) strlen (text));
}

static void
put_string (GByteArray *bytes, const char *text)
{
  put (bytes, strlen (text), 4);
  put_text (bytes, text);
}

static void
put_filling (GByteArray *bytes, guint size_bytes)
{
  for (guint i = 0; i < size_bytes; i++)
    put (bytes, 0xA5, 1);
}

static guint
count_metrics (const TlTestEpoch *epoch)
{
  guint n_metrics = 0;

  while (epoch->metrics[n_metrics].name != NULL)
    n_metrics++;
  return n_metrics;
}

static void
put_metrics (GByteArray *bytes, const TlTestDialect *dialect, const TlTestEpoch *epoch)
{
  put (bytes, count_metrics (epoch), 4);
  for (const TlTestMetric *metric = epoch->metrics; metric->name != NULL; metric++)
    {
      guint64 format = metric->is_real ? 2 : 1, show = metric->show;

      put_string (bytes, metric->name);
      put_string (bytes, "A description");
      put (bytes,
           dialect->has_old_flags ? 1 | format << 8 | (show & 1) << 28 | 1U << 29
                                  : G_GUINT64_CONSTANT (1) << 56 | format << 40 | show << 8 | 1,
           8);
      put (bytes, 0, 8);
      put (bytes, metric->period, 8);
      put_string (bytes, metric->formula != NULL ? metric->formula : "");
      put_string (bytes, "");
      put_filling (bytes, dialect->has_tail ? 20 : 0);
    }
}

static void
put_modules (GByteArray *bytes, const TlTestEpoch *epoch)
{
  put (bytes, g_strv_length ((char **) epoch->modules), 4);
  for (guint i = 0; epoch->modules[i] != NULL; i++)
    {
      put (bytes, i + 1, 2);
      put_string (bytes, epoch->modules[i]);
      put (bytes, 0, 8);
    }
}

static void
put_value (GByteArray *bytes, const TlTestEpoch *epoch, const TlTestNode *node, guint metric)
{
  put (bytes,
       epoch->metrics[metric].is_real ? (guint64) tl_column_pack_real (node->values[metric])
                                      : (guint64) node->values[metric],
       8);
}

static void
put_node (GByteArray *bytes,
          const TlTestDialect *dialect,
          const TlTestEpoch *epoch,
          const TlTestNode *node)
{
  gboolean is_sparse = dialect->version[1] == '4', is_leaf = !is_sparse;

  for (const TlTestNode *other = epoch->nodes; other->id != 0; other++)
    is_leaf &= other->parent != node->id;

  put (bytes, node->type, dialect->type_bytes);
  put (bytes, is_leaf ? 0 - node->id : node->id, 4);
  put (bytes, node->parent, 4);
  put_filling (bytes, dialect->is_logical ? 4 : 0);
  put (bytes, node->module, 2);
  put (bytes, node->address, 8);
  put_filling (bytes, is_sparse ? 1 : dialect->is_logical ? 16 : 0);
  for (guint metric = 0; !is_sparse && metric < count_metrics (epoch); metric++)
    put_value (bytes, epoch, node, metric);
}

static void
put_nodes (GByteArray *bytes, const TlTestDialect *dialect, const TlTestEpoch *epoch)
{
  guint n_nodes = 0;

  while (epoch->nodes[n_nodes].id != 0)
    n_nodes++;

  put (bytes, n_nodes + 1, 8);
  put_node (bytes, dialect, epoch,
            &(TlTestNode){ .id = 1,
                           .address = dialect->version[1] == '4'
                                          ? G_GUINT64_CONSTANT (0x5E5072696D617279)
                                          : 0 });
  for (guint i = 0; i < n_nodes; i++)
    put_node (bytes, dialect, epoch, &epoch->nodes[i]);
}

static void
put_sparse_values (GByteArray *bytes, const TlTestEpoch *epoch)
{
  g_autoptr (GByteArray) values = g_byte_array_new ();
  g_autoptr (GByteArray) starts = g_byte_array_new ();

  for (const TlTestNode *node = epoch->nodes; node->id != 0; node++)
    {
      put (starts, node->id, 4);
      put (starts, values->len / 10, 8);
      for (guint metric = 0; metric < count_metrics (epoch); metric++)
        if (node->values[metric] != 0)
          {
            put_value (values, epoch, node, metric);
            put (values, metric, 2);
          }
    }

  put (bytes, 1, 2);
  put (bytes, 3, 2);
  put (bytes, 0, 8);
  put (bytes, 0, 8);
  put (bytes, values->len / 10, 8);
  put (bytes, starts->len / 12, 4);
  g_byte_array_append (g_byte_array_append (bytes, values->data, values->len), starts->data,
                       starts->len);
  put_text (bytes, "end!");
  put (bytes, values->len / 10, 8);
}

static void
next_section (GByteArray *bytes, GByteArray *footer)
{
  put (footer, bytes->len, 8);
  while (bytes->len % 1024 != 0)
    put (bytes, 0, 1);
  put (footer, bytes->len, 8);
}

static void
put_sparse (GByteArray *bytes, const TlTestDialect *dialect, const TlTestEpoch *epoch)
{
  g_autoptr (GByteArray) footer = g_byte_array_new ();

  put (footer, 0, 8);
  next_section (bytes, footer);
  put_modules (bytes, epoch);
  next_section (bytes, footer);
  put_nodes (bytes, dialect, epoch);
  next_section (bytes, footer);
  put_metrics (bytes, dialect, epoch);
  next_section (bytes, footer);
  put (bytes, 1, 2);
  put (bytes, 3, 2);
  put_string (bytes, "THREAD");
  next_section (bytes, footer);
  put_sparse_values (bytes, epoch);
  next_section (bytes, footer);
  put_text (footer, "HPCRUNsm");
  g_byte_array_append (bytes, footer->data, footer->len);
}

GByteArray *
tl_test_make_hpcrun (const TlTestDialect *dialect, const TlTestEpoch *epochs, guint n_epochs)
{
  GByteArray *bytes = g_byte_array_new ();

  put_text (bytes, "HPCRUN-profile____");
  put_text (bytes, dialect->version);
  put_text (bytes, "b");
  put (bytes, 1, 4);
  put_string (bytes, "program-name");
  put_string (bytes, "app");
  if (dialect->version[1] == '4')
    put_sparse (bytes, dialect, epochs);

  for (guint i = 0; dialect->version[1] != '4' && i < n_epochs; i++)
    {
      put_text (bytes, "EPOCH___");
      put (bytes, (guint64) dialect->is_logical, 8);
      put (bytes, 1, 8);
      put (bytes, 1, 4);
      put (bytes, 0, 4);
      put_metrics (bytes, dialect, &epochs[i]);
      put_modules (bytes, &epochs[i]);
      put_nodes (bytes, dialect, &epochs[i]);
    }

  return bytes;
}

GByteArray *
tl_test_make_hpctrace (int flags, const TlTestSample *samples, guint n_samples)
{
  GByteArray *bytes = g_byte_array_new ();

  put_text (bytes, flags < 0 ? "HPCRUN-trace______01.00b" : "HPCRUN-trace______01.01b");
  put (bytes, (guint64) flags, flags < 0 ? 0 : 8);
  for (guint i = 0; i < n_samples; i++)
    {
      put (bytes, samples[i].time, 8);
      put (bytes, samples[i].node, 4);
      put (bytes, 2, flags > 0 && (flags & 1) ? 4 : 0);
    }

  return bytes;
}

GByteArray *
tl_test_make_metric_db (const double *values, guint n_rows, guint n_columns)
{
  GByteArray *bytes = g_byte_array_new ();

  put_text (bytes, "HPCPROF-metricdb__00.10b");
  put (bytes, n_rows, 4);
  put (bytes, n_columns, 4);
  for (guint i = 0; i < n_rows * n_columns; i++)
    put (bytes, (guint64) tl_column_pack_real (values[i]), 8);
  return bytes;
}

GByteArray *
tl_test_merge (GByteArray **members, const guint32 *numbers, guint n_members)
{
  GByteArray *bytes = g_byte_array_new ();
  guint offset = 8 + 16 * n_members;

  put (bytes, 3, 4);
  put (bytes, n_members, 4);
  for (gsize i = 0; i < n_members; offset += members[i++]->len)
    {
      put (bytes, numbers[2 * i], 4);
      put (bytes, numbers[2 * i + 1], 4);
      put (bytes, offset, 8);
    }

  for (guint i = 0; i < n_members; i++)
    {
      g_byte_array_append (bytes, members[i]->data, members[i]->len);
      g_byte_array_unref (members[i]);
    }

  put (bytes, G_GUINT64_CONSTANT (0xFFFFFFFFDEADF00D), 8);
  return bytes;
}

const char *
tl_test_write_array (const char *name, GByteArray *bytes)
{
  const char *path = tl_test_write (name, bytes->data, bytes->len);

  g_byte_array_unref (bytes);
  return path;
}

guint
tl_test_find_metric (TlTrace *trace, const char *name)
{
  for (guint id = 0; id < tl_trace_get_n_metrics (trace); id++)
    if (g_str_equal (tl_trace_get_metric (trace, id)->name, name))
      return id;
  g_error ("There is no metric %s", name);
}

char *
tl_test_print_tree (TlTrace *trace,
                    const TlFilter *filter,
                    const char *metric,
                    TlTreeDirection direction)
{
  TlTreeOrder order = { direction, tl_test_find_metric (trace, metric), FALSE, FALSE };
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlTotals) totals =
      tl_totals_new (paths, filter != NULL ? filter : &TL_FILTER_ALL, NULL, NULL);
  g_autoptr (TlOpenings) openings = tl_openings_new (40, FALSE);
  g_autoptr (TlTreeRows) rows = tl_tree_rows_new (totals, &order, openings, NULL, NULL);
  const TlCallTree *tree = tl_tree_rows_get_tree (rows);
  GString *text = g_string_new (NULL);

  for (guint row = 0; row < tl_tree_rows_get_length (rows); row++)
    {
      const TlTreeNode *node = tl_call_tree_get_node (tree, tl_tree_rows_get_node (rows, row));
      TlCost cost = tl_call_tree_get_cost (tree, tl_tree_rows_get_node (rows, row), order.metric);
      g_autofree char *label = tl_row_dup_label (trace, node);
      g_autofree char *note = tl_row_dup_note (trace, node);
      g_autofree char *dots = g_strnfill (node->depth - 1, '.');

      if (cost.inclusive != 0 || cost.exclusive != 0)
        g_string_append_printf (text, note != NULL ? "%s%s (%s)" : "%s%s%s", dots, label,
                                note != NULL ? note : "");
      if (cost.inclusive != 0 || cost.exclusive != 0)
        g_string_append_printf (text, " %g/%g\n", isnan (cost.inclusive) ? NAN : cost.inclusive,
                                isnan (cost.exclusive) ? NAN : cost.exclusive);
    }

  return g_string_free (text, FALSE);
}

void
tl_test_assert_rows (TlTrace *trace, const TlFilter *filter, const char *metric, const char *rows)
{
  g_autofree char *tree = tl_test_print_tree (trace, filter, metric, TL_TOP_DOWN);

  if (strstr (tree, rows) == NULL)
    g_assert_cmpstr (tree, ==, rows);
}

double
tl_test_get_value (TlTrace *trace, const TlFilter *filter, const char *name, const char *function)
{
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, filter);

  for (guint i = 0; i < summary->metrics->len; i++)
    {
      const TlMetricSummary *metric = &g_array_index (summary->metrics, TlMetricSummary, i);

      if (!g_str_equal (metric->metric->name, name))
        continue;

      for (guint j = 0; function != NULL && j < metric->functions->len; j++)
        if (g_str_equal (g_array_index (metric->functions, TlFunctionValue, j).function->name,
                         function))
          return g_array_index (metric->functions, TlFunctionValue, j).value;
      return function == NULL ? metric->total : 0;
    }

  return NAN;
}

static void
add_line (const char *line, gpointer text)
{
  g_string_append_c (g_string_append (text, line), '\n');
}

char *
tl_test_dump (const char *path)
{
  g_autoptr (TlFound) found = tl_locate ((const char *const[]){ path, NULL }, NULL);
  GString *text = g_string_new (NULL);
  g_autoptr (TlTrace) warnings = NULL;

  g_assert_cmpuint (found->inputs->len, ==, 1);
  warnings = tl_trace_dump (found->inputs->pdata[0], add_line, text, NULL, NULL);
  g_assert_nonnull (warnings);
  return g_string_free (text, FALSE);
}
