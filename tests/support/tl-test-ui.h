#pragma once

#include "tl-plot.h"
#include "tl-test.h"
#include "tl-tree-model.h"
#include "tl-window.h"

/* A real window on a real display, driven by real input. Warnings are fatal. */
typedef struct
{
  TlWindow *window;
} TlTestUi;

/* For g_test_add() and g_test_run(): each case gets a window, and the window must be freed. */
void tl_test_ui_add (const char *path, void (*test) (TlTestUi *ui, gconstpointer unused));
int tl_test_ui_run (void);

/* Closes the window and opens another, with the settings that the first has left. */
void tl_test_ui_reopen (TlTestUi *self);

/* Runs the main loop until a condition holds. The time limit only turns a hang into a failure. */
#define tl_test_ui_await(condition)                                                                \
  for (gint64 since_us = g_get_monotonic_time ();                                                  \
       tl_test_ui_step (since_us, (condition), #condition);)                                       \
    {                                                                                              \
    }

/* Returns whether to go on waiting. */
gboolean tl_test_ui_step (gint64 start_us, gboolean is_met, const char *condition);

/* Waits until the current trace's queries are answered and painted. */
void tl_test_ui_settle (TlTestUi *self);

/* Opens a path and waits for that status. */
void tl_test_ui_open (TlTestUi *self, const char *path, const char *status);
gboolean tl_test_ui_has_status (TlTestUi *self, const char *status);

/* The first mapped widget of a type at or below `widget`, or NULL. */
gpointer tl_test_ui_find (gpointer widget, GType type);

/* The first mapped label or inscription whose text has `part` in it, or NULL. */
GtkWidget *tl_test_ui_find_label (gpointer widget, const char *part);

/* The active window if it is of that type, or NULL. */
GtkWindow *tl_test_ui_find_window (GType type);

TlDocument *tl_test_ui_get_document (TlTestUi *self);

/* These run xdotool beside the main loop, and give FALSE or NULL if it fails. */
gboolean tl_test_ui_xdotool (const char *commands);
char *tl_test_ui_xdotool_output (const char *commands);

/* These send input through the X server, and settle. `commands` are xdotool's. */
void tl_test_ui_input (TlTestUi *self, const char *commands);
void tl_test_ui_input_at (TlTestUi *self,
                          gpointer widget,
                          double x,
                          double y,
                          const char *commands);
void tl_test_ui_click (TlTestUi *self, gpointer widget);
void tl_test_ui_double_click (TlTestUi *self, gpointer widget, double x, double y);
void tl_test_ui_drag (TlTestUi *self,
                      gpointer widget,
                      double from_x,
                      double from_y,
                      double to_x,
                      double to_y);

/* Waits until a click in the same place is no longer the second of a double click. */
void tl_test_ui_forget_clicks (TlTestUi *self);

/* A pixel of a widget, as the window's renderer paints it. */
TlColor tl_test_ui_get_pixel (gpointer widget, int x, int y);
