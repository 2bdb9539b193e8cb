/* Real drops, from another process through the X server. */

#include "tl-test-ui.h"

#define SOURCE "search --onlyvisible --name ^Drag"
#define TARGET "search --onlyvisible --name Traceloom$"

/* Moves the pointer to and fro near a point of a window, since only motion advances a drag. */
static void
wiggle (const char *window, int x, int y)
{
  static int offset;
  g_autofree char *commands = NULL;

  offset = 16 - offset;
  commands = g_strdup_printf ("%s mousemove --window %%1 %d %d", window, x + offset, y);
  g_assert_true (tl_test_ui_xdotool (commands));
}

/* There it covers no target. */
static gboolean
is_source_in_corner (void)
{
  g_autofree char *geometry =
      tl_test_ui_xdotool_output (SOURCE " windowmove 0 0 windowraise getwindowgeometry");

  return geometry != NULL && strstr (geometry, "Position: 0,0 ") != NULL;
}

static gboolean
has_drag_begun (void)
{
  wiggle (SOURCE, 10, 20);
  return tl_test_ui_xdotool ("search --name ^Dragging");
}

static gboolean
is_highlighted (TlTestUi *ui)
{
  return tl_test_ui_find_label (ui->window, "Drop to Open") != NULL;
}

static gboolean
has_drag_arrived (TlTestUi *ui, GtkWidget *target)
{
  double x, y;

  g_assert_true (gtk_widget_translate_coordinates (target, GTK_WIDGET (ui->window),
                                                   gtk_widget_get_width (target) / 2.0,
                                                   gtk_widget_get_height (target) / 2.0, &x, &y));
  wiggle (TARGET, (int) x, (int) y);
  return is_highlighted (ui) && tl_test_ui_xdotool ("search --name ^Dragging,.welcome");
}

/* Drags URIs or paths over the middle of a widget. The caller ends the process. */
static GSubprocess *
drag_to (TlTestUi *ui, gpointer target, const char *const *locations)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  GSubprocess *source;

  g_ptr_array_add (arguments, g_test_build_filename (G_TEST_BUILT, "drag-source", NULL));
  for (; *locations != NULL; locations++)
    g_ptr_array_add (arguments, g_path_is_absolute (*locations)
                                    ? g_filename_to_uri (*locations, NULL, NULL)
                                    : g_strdup (*locations));
  source =
      g_subprocess_newv ((const char *const *) arguments->pdata, G_SUBPROCESS_FLAGS_NONE, NULL);

  tl_test_ui_await (is_source_in_corner ());
  g_assert_true (tl_test_ui_xdotool (SOURCE " mousemove --window %1 10 20"));
  g_assert_true (tl_test_ui_xdotool ("mousedown 1"));
  tl_test_ui_await (has_drag_begun ());

  g_assert_false (is_highlighted (ui));
  tl_test_ui_await (has_drag_arrived (ui, target));
  return source;
}

static void
end_source (GSubprocess *source)
{
  g_subprocess_force_exit (source);
  g_subprocess_wait (source, NULL, NULL);
  g_object_unref (source);
  tl_test_ui_await (!tl_test_ui_xdotool (SOURCE));
}

static void
drop (TlTestUi *ui, gpointer target, const char *const *locations, const char *status)
{
  GSubprocess *source = drag_to (ui, target, locations);

  g_assert_true (tl_test_ui_xdotool ("mouseup 1"));
  tl_test_ui_await (tl_test_ui_has_status (ui, status));
  g_assert_false (is_highlighted (ui));
  end_source (source);
}

static int
count_tabs (TlTestUi *ui)
{
  return adw_tab_view_get_n_pages (tl_test_ui_find (ui->window, ADW_TYPE_TAB_VIEW));
}

static guint64
count_spans (TlTestUi *ui)
{
  g_autoptr (TlSummary) summary =
      tl_test_summarize (tl_document_get_trace (tl_test_ui_get_document (ui)), NULL);

  return (guint64) summary->n_spans;
}

static const char *
copy (const char *source, const char *name)
{
  g_autoptr (GBytes) bytes = tl_test_read (tl_test_source (source));

  return tl_test_write (name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static void
test_file (TlTestUi *ui, gconstpointer unused)
{
  const char *path = copy ("tests/data/tiny.ctf", "Größe 100% #1.ctf");

  drop (ui, ui->window, (const char *[]){ path, NULL }, "loaded:memtrace");
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (ui->window)), ==,
                   "Größe 100% #1.ctf – Traceloom");
  g_assert_cmpuint (
      tl_trace_get_heap (tl_document_get_trace (tl_test_ui_get_document (ui)))->n_blocks, >, 0);
}

static void
test_several (TlTestUi *ui, gconstpointer unused)
{
  const char *paths[] = { tl_test_source ("data/samples/halo/tautrace.1.0.0.trc"),
                          tl_test_source ("data/samples/halo/events.3.edf"),
                          tl_test_source ("data/samples/ring.rlog"),
                          tl_test_source ("data/samples/halo/tautrace.2.0.0.trc"), NULL };

  drop (ui, tl_test_ui_find (ui->window, ADW_TYPE_WINDOW_TITLE), paths, "loaded:tau");
  g_assert_cmpuint (count_spans (ui), ==, 2380);
  g_assert_cmpint (count_tabs (ui), ==, 2);

  adw_tab_view_select_next_page (tl_test_ui_find (ui->window, ADW_TYPE_TAB_VIEW));
  tl_test_ui_await (tl_test_ui_has_status (ui, "loaded:rlog"));
}

static void
test_folder (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("data/samples/leak.ctf"), "loaded:memtrace");
  drop (ui, tl_test_ui_find (ui->window, TL_TYPE_PLOT),
        (const char *[]){ tl_test_source ("data/samples/halo"), NULL }, "loaded:tau");
  g_assert_cmpuint (count_spans (ui), ==, 2380);
  g_assert_cmpint (count_tabs (ui), ==, 2);
}

static void
test_remote (TlTestUi *ui, gconstpointer unused)
{
  drop (ui, ui->window, (const char *[]){ "unknown-scheme:///run/trace.ctf", NULL }, "failed");
  g_assert_nonnull (tl_test_ui_find_label (
      ui->window, "unknown-scheme:///run/trace.ctf: Only files on this computer"));
}

static void
test_nothing (TlTestUi *ui, gconstpointer unused)
{
  drop (ui, ui->window, (const char *[]){ NULL }, "failed");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "names no file"));
}

static gboolean
has_drag_left (TlTestUi *ui)
{
  wiggle (SOURCE, 10, 20);
  return !is_highlighted (ui);
}

static void
test_leave (TlTestUi *ui, gconstpointer unused)
{
  GSubprocess *source =
      drag_to (ui, ui->window, (const char *[]){ tl_test_source ("data/samples/halo"), NULL });

  tl_test_ui_await (has_drag_left (ui));
  tl_test_ui_input (ui, "mouseup 1");
  g_assert_true (tl_test_ui_has_status (ui, "empty"));
  end_source (source);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/drop/file", test_file);
  tl_test_ui_add ("/drop/several", test_several);
  tl_test_ui_add ("/drop/folder", test_folder);
  tl_test_ui_add ("/drop/remote", test_remote);
  tl_test_ui_add ("/drop/nothing", test_nothing);
  tl_test_ui_add ("/drop/leave", test_leave);
  return tl_test_ui_run ();
}
