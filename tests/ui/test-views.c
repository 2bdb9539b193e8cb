/* The timeline, and the selection that links it to the other views. */

#include "tl-test-views.h"
#include "tl-timeline.h"

static void
test_zoom (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);
  int x = tl_test_get_x (timeline, 300), beside = tl_test_get_x (timeline, 450), y = STRIP_Y (0, 1);
  TlAxis whole = tl_plot_get_axis (timeline), zoomed, panned;

  g_assert_cmphex (tl_test_ui_get_pixel (timeline, x, y), ==,
                   tl_test_get_color ("work", TL_ROLE_USER));
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, beside, y), ==,
                   tl_get_current_theme ()->background);

  /* The span under the pointer stays there, and grows over what was beside it. */
  tl_test_ui_input_at (ui, timeline, x, y, "keydown ctrl click --repeat 4 --delay 20 4 keyup ctrl");
  zoomed = tl_plot_get_axis (timeline);
  g_assert_cmpfloat (tl_axis_get_ns_per_pixel (&zoomed), <, tl_axis_get_ns_per_pixel (&whole) / 2);
  g_assert_cmpint (ABS (tl_test_get_x (timeline, 300) - x), <=, 3);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, beside, y), ==,
                   tl_test_get_color ("work", TL_ROLE_USER));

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
  TlPlot *timeline = tl_test_open_ranks (ui);
  int y = STRIP_Y (0, 1);

  tl_test_assert_rows (ui, "main .MPI_Wait() .work");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).exclusive, ==, 1400 * US);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).inclusive, ==, 2000 * US);

  tl_test_ui_drag (ui, timeline, tl_test_get_x (timeline, 450), y, tl_test_get_x (timeline, 300),
                   y);
  tl_test_assert_rows (ui, "main .work");
  g_assert_cmpfloat_with_epsilon (tl_test_get_row_cost (ui, 0, 0).inclusive, 300 * US, 4 * US);
  g_assert_cmpfloat_with_epsilon (tl_test_get_row_cost (ui, 1, 0).inclusive, 100 * US, 2 * US);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, tl_test_get_x (timeline, 350), y), ==,
                   tl_test_get_color ("work", TL_ROLE_USER));
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, tl_test_get_x (timeline, 280), y), !=,
                   tl_test_get_color ("work", TL_ROLE_USER));

  tl_test_ui_double_click (ui, timeline, tl_test_get_x (timeline, 700), STRIP_Y (RANK_HEIGHT, 1));
  tl_test_assert_rows (ui, "main .MPI_Wait()");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).inclusive, ==, 800 * US);

  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "500 µs – 900 µs"));
  tl_test_assert_rows (ui, "main .MPI_Wait() .work");

  /* The same by keyboard: zoom in around the middle, and select what is visible. */
  tl_test_ui_input (ui, "key w w v");
  g_assert_cmpfloat_with_epsilon (tl_test_get_row_cost (ui, 0, 0).inclusive, 2000 * US / 1.4 / 1.4,
                                  10);
  tl_test_ui_input (ui, "key Escape");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).inclusive, ==, 2000 * US);
}

static void
test_tracks (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);

  tl_test_ui_input_at (ui, timeline, 80, STRIP_Y (RANK_HEIGHT, 0) + 6, "click 1");
  tl_test_assert_rows (ui, "main .MPI_Wait()");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "Rank 1"));

  tl_test_ui_input (ui, "key Home space");
  tl_test_assert_rows (ui, "main .work");
  tl_test_ui_input (ui, "key Down ctrl+space");
  tl_test_assert_rows (ui, "main .MPI_Wait() .work");

  tl_test_ui_input (ui, "key Escape Up Left");
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 0)),
                   ==, tl_test_get_color ("work", TL_ROLE_USER));
  tl_test_ui_input_at (ui, timeline, 12, STRIP_Y (0, 0) + 6, "click 1");
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 0)),
                   ==, tl_test_get_color ("main", TL_ROLE_USER));
}

static void
test_tooltip (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);

  tl_test_ui_input_at (ui, timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 1) + 5,
                       "sleep 0.1 mousemove_relative 1 0");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "work\nLasts 200 µs") != NULL);
}

static void
test_dark (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      ADW_COLOR_SCHEME_FORCE_DARK);
  tl_test_ui_settle (ui);
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, tl_test_get_x (timeline, 450), STRIP_Y (0, 1)),
                   ==, tl_theme_get (TRUE)->background);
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
  TlPlot *timeline = tl_test_open_ranks (ui);

  g_assert_null (tl_test_ui_find_label (ui->window, "Duration"));
  tl_test_ui_input_at (ui, timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 1), "click 1");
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
  x = tl_test_get_x (timeline, 300000);
  g_assert_nonnull (tl_test_ui_find_label (tl_test_get_tree (ui), "CPUTIME (sec)\ninclusive"));

  tl_test_ui_input (ui, "key bracketright bracketright");
  g_assert_cmphex (tl_test_ui_get_pixel (timeline, x, y - 2), ==,
                   tl_test_get_color ("main", TL_ROLE_USER));
  tl_test_ui_input_at (ui, timeline, x, y, "sleep 0.1 mousemove_relative 1 0");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "1  <program root>\n2  main  ◀\n3  ")
                    != NULL);

  /* What was measured has no times, so a range leaves only what follows from the samples. */
  tl_test_ui_drag (ui, timeline, x, y, x + 100, y);
  g_assert_null (tl_test_ui_find_label (tl_test_get_tree (ui), "CPUTIME (sec)\ninclusive"));
  g_assert_nonnull (tl_test_ui_find_label (tl_test_get_tree (ui), "Sampled Time\ninclusive"));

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
  tl_test_ui_add ("/views/details", test_details);
  tl_test_ui_add ("/views/samples", test_samples);
  tl_test_ui_add ("/views/align", test_align);
  tl_test_ui_add ("/views/dark", test_dark);
  return tl_test_ui_run ();
}
