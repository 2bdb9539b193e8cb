/* The three views and the selection that links them. */

#include "tl-heatmap-view.h"
#include "tl-name-cell.h"
#include "tl-test-memtrace.h"
#include "tl-test-tau.h"
#include "tl-test-ui.h"
#include "tl-timeline-painter.h"
#include "tl-timeline.h"
#include "tl-value-cell.h"

#define US 1000.0
#define STRIP_Y(row_y, strip)                                                                      \
  (TL_RULER_HEIGHT + (row_y) + TL_ROW_PADDING + (strip) *TL_STRIP_HEIGHT + 1)
#define RANK_HEIGHT (2 * TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING)

enum
{
  ALLOCATED,
  LIVE_AT_PEAK,
  LIVE_AT_END
};

/* Both ranks are in main() for 1,000 µs. Rank 0 works from 200 to 400, rank 1 waits from 500 to
 * 900. */
static TlPlot *
open_ranks (TlTestUi *ui)
{
  for (guint16 rank = 0; rank < 2; rank++)
    {
      TlTestTau tau = tl_test_tau_begin (rank, 0, FALSE, FALSE);

      tl_test_tau_put (&tau, 0, TAU_MAIN, 1);
      tl_test_tau_span (&tau, rank == 0 ? 200 : 500, rank == 0 ? 400 : 900,
                        rank == 0 ? TAU_WORK : TAU_WAIT);
      tl_test_tau_put (&tau, 1000, TAU_MAIN, -1);
      tl_test_tau_put (&tau, 1000, TAU_CLOSE, 0);
      tl_test_tau_write (&tau, "");
    }

  tl_test_ui_open (ui, tl_test_path (""), "loaded:tau");
  return tl_test_ui_find (ui->window, TL_TYPE_TIMELINE);
}

/* Over 1,000 µs, Small allocates a sample in 16-byte blocks each microsecond, and they die at once.
 * Big keeps 30 samples in a 32 KiB block each microsecond from 600 to 699. */
static TlPlot *
open_blocks (TlTestUi *ui)
{
  TlTestMemtrace file = tl_test_memtrace_begin (2, FALSE, 0);

  tl_test_memtrace_location (&file, 1, "Main");
  tl_test_memtrace_location (&file, 2, "Small");
  tl_test_memtrace_location (&file, 3, "Big");
  for (guint64 time_us = 0; time_us <= 1000; time_us++)
    {
      tl_test_memtrace_collect (
          &file, time_us, tl_test_memtrace_allocate (&file, time_us, 2, 1, 0, TL_CODES (1, 2)));
      if (time_us / 100 == 6)
        tl_test_memtrace_allocate (&file, time_us, 4096, 30, 0, TL_CODES (1, 3));
    }

  tl_test_ui_open (ui, tl_test_memtrace_write (&file, "trace.ctf"), "loaded:memtrace");
  return tl_test_ui_find (ui->window, TL_TYPE_HEATMAP_VIEW);
}

static int
get_x (TlPlot *plot, gint64 time_us)
{
  TlAxis axis = tl_plot_get_axis (plot);

  return (int) tl_axis_get_x (&axis, axis.origin_ns + time_us * 1000);
}

static GtkColumnView *
get_view (TlTestUi *ui)
{
  return tl_test_ui_find (ui->window, GTK_TYPE_COLUMN_VIEW);
}

static GListModel *
get_rows (TlTestUi *ui)
{
  return G_LIST_MODEL (gtk_column_view_get_model (get_view (ui)));
}

static guint
get_selected (TlTestUi *ui)
{
  return gtk_single_selection_get_selected (GTK_SINGLE_SELECTION (get_rows (ui)));
}

/* The rows' labels, each after a dot for every level. */
static void
assert_rows (TlTestUi *ui, const char *expected)
{
  g_autoptr (GString) labels = g_string_new (NULL);

  for (guint row = 0; row < g_list_model_get_n_items (get_rows (ui)); row++)
    {
      g_autoptr (TlTreeItem) item = g_list_model_get_item (get_rows (ui), row);

      g_string_append_printf (labels, "%s%.*s%s", row > 0 ? " " : "", (int) item->node.depth - 1,
                              "........", item->function->label);
    }

  g_assert_cmpstr (labels->str, ==, expected);
}

static TlCost
get_cost (TlTestUi *ui, guint row, guint metric)
{
  g_autoptr (TlTreeItem) item = g_list_model_get_item (get_rows (ui), row);

  return item->values[metric].cost;
}

static TlColor
get_color (const char *name, TlRole role)
{
  return tl_theme_get_function_color (tl_get_current_theme (),
                                      &(TlFunction){ .role = role, .hash = g_str_hash (name) });
}

static void
test_zoom (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = open_ranks (ui);
  int x = get_x (timeline, 300), beside = get_x (timeline, 450), y = STRIP_Y (0, 1);
  TlAxis whole = tl_plot_get_axis (timeline), zoomed, panned;

  g_assert_cmphex (tl_test_ui_get_pixel (timeline, x, y), ==, get_color ("work", TL_ROLE_USER));
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, beside, y), ==,
                   tl_get_current_theme ()->background);

  /* The span under the pointer stays there, and grows over what was beside it. */
  tl_test_ui_input_at (ui, timeline, x, y, "keydown ctrl click --repeat 4 --delay 20 4 keyup ctrl");
  zoomed = tl_plot_get_axis (timeline);
  g_assert_cmpfloat (tl_axis_get_ns_per_pixel (&zoomed), <, tl_axis_get_ns_per_pixel (&whole) / 2);
  g_assert_cmpint (ABS (get_x (timeline, 300) - x), <=, 3);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, beside, y), ==,
                   get_color ("work", TL_ROLE_USER));

  tl_test_ui_input (ui, "key d d a");
  panned = tl_plot_get_axis (timeline);
  g_assert_cmpfloat_with_epsilon ((double) (panned.begin_ns - zoomed.begin_ns),
                                  (double) (zoomed.end_ns - zoomed.begin_ns) / 10, 2);

  tl_test_ui_input (ui, "keydown shift");
  tl_test_ui_drag (ui, timeline, x, y, x + 100, y);
  tl_test_ui_input (ui, "keyup shift");
  g_assert_cmpfloat_with_epsilon ((double) (panned.begin_ns - tl_plot_get_axis (timeline).begin_ns),
                                  100 * tl_axis_get_ns_per_pixel (&panned), 2);
  g_assert_true (tl_filter_is_all (tl_document_get_filter (tl_test_ui_get_document (ui))));

  tl_test_ui_input (ui, "key w");
  g_assert_cmpint (tl_plot_get_axis (timeline).begin_ns, >, zoomed.begin_ns);
  tl_test_ui_input (ui, "key s s s s s s");
  g_assert_cmpint (tl_plot_get_axis (timeline).begin_ns, ==, whole.begin_ns);
  g_assert_cmpint (tl_plot_get_axis (timeline).end_ns, ==, whole.end_ns);
}

static void
test_range (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = open_ranks (ui);
  int y = STRIP_Y (0, 1);

  assert_rows (ui, "main .MPI_Wait() .work");
  g_assert_cmpfloat (get_cost (ui, 0, 0).exclusive, ==, 1400 * US);
  g_assert_cmpstr (tl_value_cell_get_text (tl_test_ui_find (get_view (ui), TL_TYPE_VALUE_CELL)), ==,
                   "2.00 ms");

  tl_test_ui_drag (ui, timeline, get_x (timeline, 450), y, get_x (timeline, 300), y);
  assert_rows (ui, "main .work");
  g_assert_cmpfloat_with_epsilon (get_cost (ui, 0, 0).inclusive, 300 * US, 4 * US);
  g_assert_cmpfloat_with_epsilon (get_cost (ui, 1, 0).inclusive, 100 * US, 2 * US);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 350), y), ==,
                   get_color ("work", TL_ROLE_USER));
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 280), y), !=,
                   get_color ("work", TL_ROLE_USER));

  tl_test_ui_double_click (ui, timeline, get_x (timeline, 700), STRIP_Y (RANK_HEIGHT, 1));
  assert_rows (ui, "main .MPI_Wait()");
  g_assert_cmpstr (tl_value_cell_get_text (tl_test_ui_find (get_view (ui), TL_TYPE_VALUE_CELL)), ==,
                   "800 µs");

  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "500 µs – 900 µs"));
  assert_rows (ui, "main .MPI_Wait() .work");

  /* The same by keyboard: zoom in around the middle, and select what is visible. */
  tl_test_ui_input (ui, "key w w v");
  g_assert_cmpfloat_with_epsilon (get_cost (ui, 0, 0).inclusive, 2000 * US / 1.4 / 1.4, 10);
  tl_test_ui_input (ui, "key Escape");
  g_assert_cmpfloat (get_cost (ui, 0, 0).inclusive, ==, 2000 * US);
}

static void
test_tracks (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = open_ranks (ui);

  tl_test_ui_input_at (ui, timeline, 80, STRIP_Y (RANK_HEIGHT, 0) + 6, "click 1");
  assert_rows (ui, "main .MPI_Wait()");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "Rank 1"));

  tl_test_ui_input (ui, "key Home space");
  assert_rows (ui, "main .work");
  tl_test_ui_input (ui, "key Down ctrl+space");
  assert_rows (ui, "main .MPI_Wait() .work");

  tl_test_ui_input (ui, "key Escape Up Left");
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 300), STRIP_Y (0, 0)), ==,
                   get_color ("work", TL_ROLE_USER));
  tl_test_ui_input_at (ui, timeline, 12, STRIP_Y (0, 0) + 6, "click 1");
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 300), STRIP_Y (0, 0)), ==,
                   get_color ("main", TL_ROLE_USER));
}

static void
test_tooltip (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = open_ranks (ui);

  tl_test_ui_input_at (ui, timeline, get_x (timeline, 300), STRIP_Y (0, 1) + 5,
                       "sleep 0.1 mousemove_relative 1 0");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "work\nLasts 200 µs") != NULL);
}

static void
test_tree (TlTestUi *ui, gconstpointer unused)
{
  open_ranks (ui);

  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key Down Down");
  g_assert_cmpuint (get_selected (ui), ==, 2);
  tl_test_ui_input (ui, "key Left");
  g_assert_cmpuint (get_selected (ui), ==, 0);
  tl_test_ui_input (ui, "key Down");
  g_assert_cmpuint (get_selected (ui), ==, 1);
  tl_test_ui_input (ui, "key Up Left");
  assert_rows (ui, "main");
  tl_test_ui_input_at (ui, tl_test_ui_find (get_view (ui), TL_TYPE_NAME_CELL), 8, 10, "click 1");
  assert_rows (ui, "main .MPI_Wait() .work");

  /* The first click on a header puts the greatest first, and the second the least. */
  tl_test_ui_input (ui, "key b");
  assert_rows (ui, "main MPI_Wait() work");
  tl_test_ui_click (ui, tl_test_ui_find_label (get_view (ui), "Time\ninclusive"));
  assert_rows (ui, "main MPI_Wait() work");
  tl_test_ui_forget_clicks (ui);
  tl_test_ui_input (ui, "click 1");
  assert_rows (ui, "work MPI_Wait() main");

  tl_test_ui_input (ui, "key ctrl+1");
  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key Home Right");
  assert_rows (ui, "work .main MPI_Wait() main");
  g_assert_cmpfloat (get_cost (ui, 1, 0).inclusive, ==, 200 * US);

  gtk_widget_activate_action (GTK_WIDGET (get_view (ui)), "tree.sort", "(ub)", TL_NONE, FALSE);
  tl_test_ui_settle (ui);
  assert_rows (ui, "main MPI_Wait() work .main");
}

static void
test_heatmap (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_blocks (ui), *timeline = tl_test_ui_find (ui->window, TL_TYPE_TIMELINE);
  const TlTheme *theme = tl_get_current_theme ();
  int top = 11, bottom = gtk_widget_get_height (GTK_WIDGET (heatmap)) - TL_RULER_HEIGHT - 3;

  assert_rows (ui, "Main .Big .Small");
  g_assert_cmpfloat (get_cost (ui, 0, ALLOCATED).inclusive, ==, 4001 * TL_TEST_BYTES_PER_SAMPLE);
  g_assert_cmpfloat (get_cost (ui, 0, LIVE_AT_PEAK).inclusive, ==, 3001 * TL_TEST_BYTES_PER_SAMPLE);
  g_assert_cmpfloat (get_cost (ui, 2, LIVE_AT_END).inclusive, ==, 0);

  g_assert_cmphex (tl_test_ui_get_pixel (heatmap, get_x (heatmap, 650), top), !=,
                   theme->background);
  g_assert_cmphex (tl_test_ui_get_pixel (heatmap, get_x (heatmap, 350), top), ==,
                   theme->background);
  g_assert_cmphex (tl_test_ui_get_pixel (heatmap, get_x (heatmap, 350), bottom), !=,
                   theme->background);

  /* The live heap is low before Big and high after. */
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 550), TL_RULER_HEIGHT + 30), ==,
                   theme->background);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 750), TL_RULER_HEIGHT + 30), !=,
                   theme->background);

  tl_test_ui_drag (ui, heatmap, get_x (heatmap, 500), top, get_x (heatmap, 800), top + 30);
  assert_rows (ui, "Main .Big");
  g_assert_cmpfloat (get_cost (ui, 0, ALLOCATED).inclusive, ==, 3000 * TL_TEST_BYTES_PER_SAMPLE);

  tl_test_ui_input (ui, "key Escape Home key --repeat 15 Down key shift+Next");
  assert_rows (ui, "Main .Small");

  /* The heatmap follows the timeline's zoom. */
  tl_test_ui_drag (ui, timeline, get_x (timeline, 620), 60, get_x (timeline, 680), 60);
  tl_test_ui_input (ui, "key f Escape");
  g_assert_cmphex (tl_test_ui_get_pixel (heatmap, get_x (heatmap, 630) - 1, top)
                       & tl_test_ui_get_pixel (heatmap, get_x (heatmap, 630) + 2, top),
                   !=, theme->background);
  g_assert_cmpint (get_x (heatmap, 630), <, TL_HEADER_WIDTH + 300);
}

static void
test_leak (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (TlTreeItem) first = NULL;
  g_autoptr (TlTreeItem) second = NULL;

  tl_test_ui_open (ui, tl_test_source ("data/samples/leak.ctf"), "loaded:memtrace");
  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "Bottom-Up"));
  tl_test_ui_click (ui, tl_test_ui_find_label (get_view (ui), "Live at End\nexclusive"));

  first = g_list_model_get_item (get_rows (ui), 0);
  second = g_list_model_get_item (get_rows (ui), 1);
  g_assert_cmpstr (first->function->label, ==, "Stdlib__Bytes.make");
  g_assert_cmpstr (second->function->label, ==, "Leak.record_audit");
  g_assert_cmpfloat (second->values[LIVE_AT_END].cost.exclusive, ==, 12400000);
}

static void
test_deep (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("tests/data/deep-recursion.ctf"), "loaded:memtrace");
  tl_test_ui_input (ui, "key End Right End Next ctrl+3");
  tl_test_ui_input (ui, "key asterisk");
  g_assert_cmpuint (g_list_model_get_n_items (get_rows (ui)), >, 72000);

  tl_test_ui_input (ui, "key End");
  g_assert_cmpuint (get_selected (ui), ==, g_list_model_get_n_items (get_rows (ui)) - 1);
}

static void
test_dark (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = open_ranks (ui);

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      ADW_COLOR_SCHEME_FORCE_DARK);
  tl_test_ui_settle (ui);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, get_x (timeline, 450), STRIP_Y (0, 1)), ==,
                   tl_theme_get (TRUE)->background);
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), ADW_COLOR_SCHEME_DEFAULT);
}

static const char *
get_focus_name (TlTestUi *ui)
{
  TlDocument *document = tl_test_ui_get_document (ui);

  return tl_trace_get_context_function (
             tl_document_get_trace (document),
             tl_selection_get_focus (tl_document_get_selection (document))->context)
      ->name;
}

static void
test_details (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = open_ranks (ui);

  g_assert_null (tl_test_ui_find_label (ui->window, "Duration"));
  tl_test_ui_input_at (ui, timeline, get_x (timeline, 300), STRIP_Y (0, 1), "click 1");
  g_assert_cmpstr (get_focus_name (ui), ==, "work");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "Duration"));
  tl_test_ui_input (ui, "key comma");
  g_assert_cmpstr (get_focus_name (ui), ==, "main");
}

static void
test_samples (TlTestUi *ui, gconstpointer unused)
{
  int y = STRIP_Y (TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING, 0) + 2;
  TlPlot *timeline;
  int x;

  tl_test_ui_open (ui, tl_test_source ("data/samples/heat"), "loaded:hpctoolkit");
  timeline = tl_test_ui_find (ui->window, TL_TYPE_TIMELINE);
  x = get_x (timeline, 300000);
  g_assert_nonnull (tl_test_ui_find_label (get_view (ui), "CPUTIME (sec)\ninclusive"));

  tl_test_ui_input (ui, "key bracketright bracketright");
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, x, y - 2), ==, get_color ("main", TL_ROLE_USER));
  tl_test_ui_input_at (ui, timeline, x, y, "sleep 0.1 mousemove_relative 1 0");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "1  <program root>\n2  main  ◀\n3  ")
                    != NULL);

  /* What was measured has no times, so a range leaves only what follows from the samples. */
  tl_test_ui_drag (ui, timeline, x, y, x + 100, y);
  g_assert_null (tl_test_ui_find_label (get_view (ui), "CPUTIME (sec)\ninclusive"));
  g_assert_nonnull (tl_test_ui_find_label (get_view (ui), "Sampled Time\ninclusive"));

  tl_test_ui_input (ui, "key Home Down period");
  g_assert_cmpstr (get_focus_name (ui), ==, "main");
}

static guint64
count_backward (TlTestUi *ui)
{
  TlDocument *document = tl_test_ui_get_document (ui);
  g_autoptr (TlSummary) summary = tl_test_summarize (tl_document_get_trace (document), NULL);

  return summary->n_backward;
}

static void
test_align (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("data/samples/ring.rlog"), "loaded:rlog");
  for (int is_on = TRUE; is_on >= FALSE; is_on--)
    {
      g_assert_true (gtk_widget_activate_action (tl_test_ui_find (ui->window, TL_TYPE_TIMELINE),
                                                 "page.align-clocks", "b", is_on));
      tl_test_ui_await (count_backward (ui) == (is_on ? 0 : 32));
      tl_test_ui_settle (ui);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/views/zoom", test_zoom);
  tl_test_ui_add ("/views/range", test_range);
  tl_test_ui_add ("/views/tracks", test_tracks);
  tl_test_ui_add ("/views/tooltip", test_tooltip);
  tl_test_ui_add ("/views/tree", test_tree);
  tl_test_ui_add ("/views/heatmap", test_heatmap);
  tl_test_ui_add ("/views/leak", test_leak);
  tl_test_ui_add ("/views/deep", test_deep);
  tl_test_ui_add ("/views/details", test_details);
  tl_test_ui_add ("/views/samples", test_samples);
  tl_test_ui_add ("/views/align", test_align);
  tl_test_ui_add ("/views/dark", test_dark);
  return tl_test_ui_run ();
}
