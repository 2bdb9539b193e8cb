/* The memory views in the window. */

#include "tl-heatmap-view.h"
#include "tl-memory-frame.h"
#include "tl-test-memtrace.h"
#include "tl-test-views.h"

enum
{
  ALLOCATED,
  LIVE_AT_PEAK,
  LIVE_AT_END
};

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

static void
test_heatmap (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *heatmap = open_blocks (ui);
  const TlTheme *theme = tl_get_current_theme ();
  int top = TL_MEMORY_TITLE_HEIGHT + 1,
      bottom = gtk_widget_get_height (GTK_WIDGET (heatmap)) - TL_RULER_HEIGHT - 3;

  tl_test_assert_rows (ui, "Main .Big .Small");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, ALLOCATED).inclusive, ==,
                     4001 * TL_TEST_BYTES_PER_SAMPLE);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, LIVE_AT_PEAK).inclusive, ==,
                     3001 * TL_TEST_BYTES_PER_SAMPLE);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 2, LIVE_AT_END).inclusive, ==, 0);

  g_assert_cmphex (tl_test_ui_get_pixel (heatmap, tl_test_get_x (heatmap, 350), bottom), !=,
                   theme->background);

  tl_test_ui_drag (ui, heatmap, tl_test_get_x (heatmap, 500), top, tl_test_get_x (heatmap, 800),
                   (top + bottom) / 2);
  tl_test_assert_rows (ui, "Main .Big");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, ALLOCATED).inclusive, ==,
                     3000 * TL_TEST_BYTES_PER_SAMPLE);
}

static void
test_leak (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (TlTreeItem) first = NULL;
  g_autoptr (TlTreeItem) second = NULL;

  tl_test_ui_open (ui, tl_test_source ("data/samples/leak.ctf"), "loaded:memtrace");
  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "Bottom-Up"));
  tl_test_ui_click (ui, tl_test_ui_find_label (tl_test_get_tree (ui), "Live at End\nexclusive"));

  first = g_list_model_get_item (tl_test_get_rows (ui), 0);
  second = g_list_model_get_item (tl_test_get_rows (ui), 1);
  g_assert_cmpstr (first->function->label, ==, "Stdlib__Bytes.make");
  g_assert_cmpstr (second->function->label, ==, "Leak.record_audit");
  g_assert_cmpfloat (second->values[LIVE_AT_END].cost.exclusive, ==, 12400000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/memory-pane/heatmap", test_heatmap);
  tl_test_ui_add ("/memory-pane/leak", test_leak);
  return tl_test_ui_run ();
}
