/* The window follows a trace while it is being written. */

#include "tl-test-tau.h"
#include "tl-test-views.h"
#include "tl-trace-view.h"

#include <unistd.h>

#define RECORD_BYTES 24

/* A call of 5 µs every 10 µs. */
static const char *
write_calls (guint n_calls, guint64 start_us)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);

  for (guint64 i = 0; i < n_calls; i++)
    tl_test_tau_span (&tau, start_us + 10 * i + 5, start_us + 10 * i + 10, TAU_WORK);
  return tl_test_tau_write (&tau, "");
}

/* Appends up to that many calls of the whole, and half a record more. */
static void
append_calls (const char *path, GBytes *whole, gsize n_calls)
{
  FILE *file = fopen (path, "ab");
  gsize length, end = (2 * n_calls + 1) * RECORD_BYTES + RECORD_BYTES / 2;

  g_assert_nonnull (file);
  length = (gsize) ftell (file);
  g_assert_cmpuint (
      fwrite ((const char *) g_bytes_get_data (whole, NULL) + length, end - length, 1, file), ==,
      1);
  fclose (file);
}

static gint64
get_length_us (TlTestUi *ui)
{
  TlTraceView *view = tl_test_ui_find (ui->window, TL_TYPE_TRACE_VIEW);
  TlTrace *trace = view != NULL ? tl_document_get_trace (tl_trace_view_get_document (view)) : NULL;

  return trace != NULL && tl_test_ui_has_status (ui, "loaded:tau")
             ? (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace)) / 1000
             : 0;
}

static void
assert_visible (TlTestUi *ui, gint64 begin_us, gint64 end_us)
{
  gint64 begin_ns, end_ns;

  tl_document_get_visible (tl_test_ui_get_document (ui), &begin_ns, &end_ns);
  g_assert_cmpint (begin_ns / 1000 - (gint64) TL_TEST_TAU_EPOCH_US, ==, begin_us);
  g_assert_cmpint (end_ns / 1000 - (gint64) TL_TEST_TAU_EPOCH_US, ==, end_us);
}

static void
test_follow (TlTestUi *ui, gconstpointer unused)
{
  const gint64 origin_ns = (gint64) TL_TEST_TAU_EPOCH_US * 1000;
  const char *path = write_calls (1000, 0);
  g_autoptr (GBytes) whole = tl_test_read (path);

  g_assert_cmpint (truncate (path, 0), ==, 0);
  append_calls (path, whole, 100);
  tl_test_ui_open (ui, path, "loaded:tau");

  append_calls (path, whole, 200);
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "still being written") != NULL);
  g_assert_cmpint (get_length_us (ui), ==, 1000);
  gtk_widget_activate (
      gtk_widget_get_ancestor (tl_test_ui_find_label (ui->window, "Follow"), GTK_TYPE_BUTTON));
  tl_test_ui_await (get_length_us (ui) == 2000);
  assert_visible (ui, 0, 2000);

  tl_document_set_visible (tl_test_ui_get_document (ui), origin_ns + 100000, origin_ns + 600000);
  tl_document_select_times (tl_test_ui_get_document (ui), origin_ns + 200000, origin_ns + 300000);
  append_calls (path, whole, 300);
  tl_test_ui_await (get_length_us (ui) == 3000);
  assert_visible (ui, 100, 600);
  tl_test_ui_settle (ui);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).inclusive, ==, 50 * US);

  gtk_widget_activate_action (tl_test_get_tree (ui), "page.stick-to-end", NULL);
  append_calls (path, whole, 400);
  tl_test_ui_await (get_length_us (ui) == 4000);
  assert_visible (ui, 3500, 4000);

  write_calls (50, 0);
  tl_test_ui_await (get_length_us (ui) == 500);
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "started anew") != NULL);
  g_assert_true (tl_filter_is_all (tl_document_get_filter (tl_test_ui_get_document (ui))));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/follow/tau", test_follow);
  return tl_test_ui_run ();
}
