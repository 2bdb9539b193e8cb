/* The memory views in the window. With -m perf it times a change of filter instead, on the trace
 * that TRACELOOM_BENCH_TRACE names. */

#include "tl-band-editor.h"
#include "tl-block-table.h"
#include "tl-chart-panel.h"
#include "tl-chart-view.h"
#include "tl-condition-editor.h"
#include "tl-filter-sentence.h"
#include "tl-heatmap-view.h"
#include "tl-memory-pane.h"
#include "tl-test-heap.h"
#include "tl-test-memtrace.h"
#include "tl-test-views.h"

#include <time.h>

#define ALL_ROWS "Main .Main.big ..Stdlib__Bytes.make .Main.small"
#define BIG_ROWS "Main .Main.big ..Stdlib__Bytes.make"

enum
{
  ALLOCATED,
  LIVE_AT_PEAK,
  LIVE_AT_END
};

static gpointer
find (TlTestUi *ui, GType type)
{
  gpointer widget = tl_test_ui_find (ui->window, type);

  g_assert_nonnull (widget);
  return widget;
}

static TlPlot *
open_trace (TlTestUi *ui, const char *path, const char *status)
{
  tl_test_ui_open (ui, path, status);
  tl_test_ui_settle (ui);
  return find (ui, TL_TYPE_HEATMAP_VIEW);
}

static TlPlot *
open_leak (TlTestUi *ui)
{
  return open_trace (ui, tl_test_write_leak (), "loaded:memtrace");
}

/* `value` may be NULL. */
static void
act (TlTestUi *ui, gpointer widget, const char *action, const char *value)
{
  g_assert_true (gtk_widget_activate_action (widget, action, value != NULL ? "s" : NULL, value));
  tl_test_ui_settle (ui);
}

static void
await_label (gpointer widget, const char *part)
{
  tl_test_ui_await (tl_test_ui_find_label (widget, part) != NULL);
}

static void
press (TlTestUi *ui, gpointer widget, const char *label)
{
  await_label (widget, label);
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (tl_test_ui_find_label (widget, label), GTK_TYPE_BUTTON), "clicked");
  tl_test_ui_settle (ui);
}

static void
enter (TlTestUi *ui, gpointer widget, const char *text)
{
  GtkEditable *entry = tl_test_ui_find (widget, GTK_TYPE_ENTRY);

  gtk_editable_set_text (entry, text);
  g_signal_emit_by_name (entry, "activate");
  tl_test_ui_settle (ui);
}

/* The labels of a panel's bands; those that are off are in brackets. */
static void
assert_bands (gpointer panel, const char *expected)
{
  const TlLiveChart *chart = tl_chart_view_get_chart (tl_test_ui_find (panel, TL_TYPE_CHART_VIEW));
  g_autoptr (GString) labels = g_string_new (NULL);

  for (guint i = 0; i < chart->n_bands; i++)
    {
      g_string_append (labels, i > 0 ? ", " : "");
      g_string_append_printf (labels, chart->bands[i].is_off ? "(%s)" : "%s",
                              chart->bands[i].label);
    }
  g_assert_cmpstr (labels->str, ==, expected);
}

static void
test_heatmap (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_leak (ui);
  int top = TL_MEMORY_TITLE_HEIGHT + 1,
      bottom = gtk_widget_get_height (GTK_WIDGET (heatmap)) - TL_RULER_HEIGHT - 2;

  tl_test_assert_rows (ui, ALL_ROWS);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, ALLOCATED).inclusive, ==,
                     4001 * TL_TEST_BYTES_PER_SAMPLE);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, LIVE_AT_PEAK).inclusive, ==,
                     3001 * TL_TEST_BYTES_PER_SAMPLE);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 3, LIVE_AT_END).inclusive, ==, 0);
  g_assert_cmphex (tl_test_ui_get_pixel (heatmap, tl_test_get_x (heatmap, 350), bottom), !=,
                   tl_get_current_theme ()->background);

  tl_test_ui_drag (ui, heatmap, tl_test_get_x (heatmap, 500), top, tl_test_get_x (heatmap, 800),
                   (top + bottom) / 2.0);
  tl_test_assert_rows (ui, BIG_ROWS);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, ALLOCATED).inclusive, ==,
                     3000 * TL_TEST_BYTES_PER_SAMPLE);
  await_label (find (ui, TL_TYPE_FILTER_SENTENCE), "about 22.9 MiB, from 3000 samples");
}

static gboolean
describes (TlPlot *plot, double x, double y, const char *part)
{
  g_autofree char *text = TL_PLOT_GET_CLASS (plot)->describe (plot, x, y);

  return text != NULL && strstr (text, part) != NULL;
}

static void
test_tooltips (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_leak (ui);
  int bottom = gtk_widget_get_height (GTK_WIDGET (heatmap)) - TL_RULER_HEIGHT - 2;

  tl_test_ui_await (describes (heatmap, tl_test_get_x (heatmap, 350), bottom, "100%  Main.small"));

  act (ui, heatmap, "memory.rows", "site");
  act (ui, heatmap, "memory.color", "live");
  tl_test_ui_await (describes (
      heatmap, tl_test_get_x (heatmap, 900), TL_MEMORY_TITLE_HEIGHT + 3,
      "About 22.9 MiB live on average, judging by 3000 samples\nBlocks from Stdlib__Bytes.make"));

  /* Both are on the document's axis. */
  tl_document_set_visible (tl_test_ui_get_document (ui), 0, 500000);
  tl_test_ui_await (describes (heatmap, tl_test_get_x (heatmap, 450), TL_MEMORY_TITLE_HEIGHT + 3,
                               "Nothing live"));
  tl_test_ui_await (describes (find (ui, TL_TYPE_CHART_VIEW), tl_test_get_x (heatmap, 490), 10,
                               "0 B live at 49"));
}

static void
test_conditions (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_leak (ui);
  GtkWidget *sentence = find (ui, TL_TYPE_FILTER_SENTENCE), *editor;

  act (ui, heatmap, "memory.filter", NULL);
  editor = find (ui, TL_TYPE_CONDITION_EDITOR);
  enter (ui, editor, "SMALL");
  tl_test_assert_rows (ui, "Main .Main.small");
  await_label (sentence, "from 1001 samples");

  act (ui, heatmap, "memory.live-at-end", NULL);
  await_label (sentence, "there are none");
  press (ui, sentence, "inside a function with “SMALL” in its name");
  tl_test_assert_rows (ui, BIG_ROWS);

  enter (ui, editor, "<b>%n");
  await_label (sentence, "nothing in the trace matches “<b>%n”");
  press (ui, sentence, "inside a function");
  press (ui, sentence, "live at the end");
  tl_test_assert_rows (ui, ALL_ROWS);

  gtk_drop_down_set_selected (tl_test_ui_find (editor, GTK_TYPE_DROP_DOWN), 3);
  tl_test_ui_settle (ui);
  enter (ui, editor, "many");
  await_label (editor, "“many” is not a size");
  enter (ui, editor, "1,5 KiB");
  await_label (sentence, "of 1.50 KiB or more");
  tl_test_assert_rows (ui, BIG_ROWS);
}

static void
test_keys (TlTestUi *ui, gconstpointer unused)
{
  gtk_widget_grab_focus (GTK_WIDGET (open_leak (ui)));
  tl_test_ui_input (ui, "key e o");
  tl_test_assert_rows (ui, "Main .Main.big");
  tl_test_ui_input (ui, "key e o");

  /* The chart's first band is the greatest. */
  gtk_widget_grab_focus (find (ui, TL_TYPE_CHART_VIEW));
  tl_test_ui_input (ui, "key Down space");
  tl_test_assert_rows (ui, "Main .Main.small");
}

static void
test_list (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_leak (ui);
  GtkWidget *table;

  act (ui, heatmap, "memory.list", NULL);
  table = find (ui, TL_TYPE_BLOCK_TABLE);
  await_label (table, "1101 sampled blocks");
  await_label (table, "Stdlib__Bytes.make");
  await_label (table, "Main.big");

  gtk_drop_down_set_selected (tl_test_ui_find (table, GTK_TYPE_DROP_DOWN), 1);
  await_label (table, "Main.small");
  act (ui, heatmap, "memory.live-at-end", NULL);
  await_label (table, "100 sampled blocks");
  g_assert_cmpstr (gtk_inscription_get_text (tl_test_ui_find (table, GTK_TYPE_INSCRIPTION)), ==,
                   "32 KiB");
}

static void
add_band (TlTestUi *ui, const char *text, const char *name)
{
  g_autoptr (TlCondition) condition = tl_condition_parse (text, NULL);
  g_auto (TlFilter) filter = TL_FILTER_ALL;

  tl_filter_add_condition (&filter, condition);
  tl_selection_set_filter (tl_document_get_selection (tl_test_ui_get_document (ui)), &filter);
  act (ui, find (ui, TL_TYPE_MEMORY_PANE), "memory.bands", NULL);
  tl_test_ui_await (tl_test_ui_find (ui->window, TL_TYPE_BAND_EDITOR) != NULL);
  enter (ui,
         gtk_widget_get_parent (
             gtk_widget_get_parent (tl_test_ui_find_label (ui->window, "Add Band"))),
         name);
}

static void
test_bands (TlTestUi *ui, gconstpointer unused)
{
  GtkWidget *panel, *row;

  open_leak (ui);
  panel = find (ui, TL_TYPE_CHART_PANEL);
  add_band (ui, "live-at-end", "Leaks");
  assert_bands (panel, "Leaks, All others");
  tl_test_assert_rows (ui, ALL_ROWS);
  add_band (ui, "function=Main", "Mine");
  assert_bands (panel, "Leaks, Mine");
  act (ui, panel, "chart.band-1", NULL);
  assert_bands (panel, "(Leaks), Mine");

  /* A row ends with the buttons that raise, lower and remove its band. */
  act (ui, panel, "memory.bands", NULL);
  row = gtk_widget_get_parent (
      tl_test_ui_find (find (ui, TL_TYPE_BAND_EDITOR), GTK_TYPE_CHECK_BUTTON));
  g_signal_emit_by_name (gtk_widget_get_prev_sibling (gtk_widget_get_last_child (row)), "clicked");
  tl_test_ui_settle (ui);
  assert_bands (panel, "Mine, (Leaks)");
  g_signal_emit_by_name (gtk_widget_get_last_child (row), "clicked");
  tl_test_ui_settle (ui);
  assert_bands (panel, "Mine");
}

static void
test_charts (TlTestUi *ui, gconstpointer unused)
{
  GtkWidget *first, *second;

  open_leak (ui);
  first = find (ui, TL_TYPE_CHART_PANEL);
  act (ui, first, "chart.add", NULL);
  second = gtk_widget_get_next_sibling (first);
  assert_bands (second, "Stdlib__Bytes.make, Main.small");
  act (ui, second, "chart.split", "space");
  assert_bands (second, "Minor heap");

  act (ui, second, "chart.raise", NULL);
  g_assert_true (find (ui, TL_TYPE_CHART_PANEL) == second);
  act (ui, second, "chart.collapse", NULL);
  g_assert_cmpint (gtk_widget_get_height (second), ==, TL_MEMORY_TITLE_HEIGHT);

  act (ui, first, "chart.rename", NULL);
  enter (ui, first, "Sites");
  g_assert_null (tl_test_ui_find (first, GTK_TYPE_ENTRY));
  act (ui, first, "chart.rename", NULL);
  g_assert_cmpstr (gtk_editable_get_text (tl_test_ui_find (first, GTK_TYPE_ENTRY)), ==, "Sites");

  /* The last chart stays. */
  act (ui, first, "chart.remove", NULL);
  act (ui, second, "chart.remove", NULL);
  g_assert_true (find (ui, TL_TYPE_CHART_PANEL) == second);
  g_assert_null (gtk_widget_get_next_sibling (second));
}

static void
test_no_deaths (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_trace (ui, tl_test_source ("data/samples/heap"), "loaded:tau");
  GtkWidget *pane = find (ui, TL_TYPE_MEMORY_PANE), *editor;

  g_assert_false (gtk_widget_is_sensitive (tl_test_ui_find_label (pane, "Live at End")));
  g_assert_true (tl_chart_view_get_chart (find (ui, TL_TYPE_CHART_VIEW))->is_cumulative);

  act (ui, heatmap, "memory.filter", NULL);
  editor = find (ui, TL_TYPE_CONDITION_EDITOR);
  gtk_drop_down_set_selected (tl_test_ui_find (editor, GTK_TYPE_DROP_DOWN), 4);
  await_label (editor, "records no deaths");
  g_assert_false (gtk_widget_is_sensitive (tl_test_ui_find_label (editor, "Add")));
}

/* The three actions of the guide. */
static void
test_leak (TlTestUi *ui, gconstpointer unused)
{
  const TlLiveChart *chart;

  open_trace (ui, tl_test_source ("data/samples/leak.ctf"), "loaded:memtrace");
  press (ui, find (ui, TL_TYPE_MEMORY_PANE), "Live at End");
  press (ui, find (ui, TL_TYPE_MEMORY_PANE), "Own Code");

  chart = tl_chart_view_get_chart (find (ui, TL_TYPE_CHART_VIEW));
  g_assert_cmpstr (chart->bands[0].label, ==, "Leak.new_session:6");
  g_assert_cmpstr (chart->bands[1].label, ==, "Leak.record_audit:13");
  g_assert_cmpfloat (chart->bands[1].most_bytes, ==, 12400000);
}

static void
time_filters (TlTestUi *ui, gconstpointer unused)
{
  static const char *const texts[] = { "live-at-end", "not-promoted", "function:map",
                                       "space:minor" };
  const char *path = g_getenv ("TRACELOOM_BENCH_TRACE");
  TlPlot *heatmap = open_trace (ui, path != NULL ? path : tl_test_source ("data/samples/leak.ctf"),
                                "loaded:memtrace");

  act (ui, heatmap, "memory.list", NULL);
  for (guint i = 0; i < 3 * G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (TlCondition) condition =
          tl_condition_parse (texts[i % G_N_ELEMENTS (texts)], NULL);
      g_auto (TlFilter) filter = TL_FILTER_ALL;
      clock_t start = clock ();

      tl_filter_add_condition (&filter, condition);
      tl_selection_set_filter (tl_document_get_selection (tl_test_ui_get_document (ui)), &filter);
      tl_test_ui_settle (ui);
      g_test_message ("%-14s %4.0f ms of processor time in all threads",
                      texts[i % G_N_ELEMENTS (texts)],
                      1e3 * (double) (clock () - start) / CLOCKS_PER_SEC);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (g_test_perf ())
    {
      tl_test_ui_add ("/memory-pane/speed", time_filters);
      return tl_test_ui_run ();
    }

  tl_test_ui_add ("/memory-pane/heatmap", test_heatmap);
  tl_test_ui_add ("/memory-pane/tooltips", test_tooltips);
  tl_test_ui_add ("/memory-pane/conditions", test_conditions);
  tl_test_ui_add ("/memory-pane/keys", test_keys);
  tl_test_ui_add ("/memory-pane/list", test_list);
  tl_test_ui_add ("/memory-pane/bands", test_bands);
  tl_test_ui_add ("/memory-pane/charts", test_charts);
  tl_test_ui_add ("/memory-pane/no-deaths", test_no_deaths);
  tl_test_ui_add ("/memory-pane/leak", test_leak);
  return tl_test_ui_run ();
}
