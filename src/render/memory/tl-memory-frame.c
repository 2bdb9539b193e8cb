#include "tl-memory-frame.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define TITLE_END (TL_HEADER_WIDTH - 26)
#define MOST_CHARACTERS 48

void
tl_memory_paint_frame (TlCanvas *canvas, const TlAxis *axis, int top, int bottom)
{
  const TlTheme *theme = canvas->theme;

  tl_canvas_fill (canvas, TL_HEADER_WIDTH, top, canvas->width - TL_HEADER_WIDTH, bottom - top,
                  theme->background);
  tl_ruler_paint_grid (canvas, axis, top, bottom - top);
  tl_canvas_fill (canvas, 0, top, TL_HEADER_WIDTH, bottom - top, theme->header);
  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 1, top, 1, bottom - top, theme->rule);
}

void
tl_memory_paint_title (TlCanvas *canvas, int top, const char *what, const char *by)
{
  double middle_y = top + TL_MEMORY_TITLE_HEIGHT / 2.0;
  double x = TL_MEMORY_MARGIN + tl_labels_measure (canvas->labels, TL_FONT_BOLD, what) + 4;

  tl_canvas_draw_text (canvas, TL_FONT_BOLD, canvas->theme->text, what, TL_MEMORY_MARGIN, middle_y,
                       TITLE_END - TL_MEMORY_MARGIN);
  tl_canvas_draw_text (canvas, TL_FONT_NORMAL, canvas->theme->text, by, x, middle_y, TITLE_END - x);
}

void
tl_memory_paint_entry (TlCanvas *canvas,
                       const char *name,
                       const char *figure,
                       double x,
                       double middle_y)
{
  double room = tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, canvas->theme->dim_text, figure,
                                            TL_HEADER_WIDTH - 7, middle_y)
                - 5 - x;
  glong length = g_utf8_strlen (name, -1), n_kept = MIN (length, MOST_CHARACTERS);
  g_autofree char *text = NULL;

  for (double width = G_MAXDOUBLE; width > room && n_kept > 0;)
    {
      g_free (text);
      text = g_strconcat (n_kept < length ? "…" : "",
                          g_utf8_offset_to_pointer (name, length - n_kept), NULL);
      width = tl_labels_measure (canvas->labels, TL_FONT_SMALL, text);
      n_kept = MIN (n_kept - 1, (glong) ((double) n_kept * room / MAX (width, 1)) + 1);
    }

  if (text != NULL)
    tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text, text, x, middle_y, room);
}

void
tl_memory_paint_note (TlCanvas *canvas, TlColor color, const char *text, double x, double middle_y)
{
  double width = tl_labels_measure (canvas->labels, TL_FONT_SMALL, text);

  tl_canvas_tint (canvas, round (x) - 3, round (middle_y) - 8, width + 6, 15,
                  canvas->theme->background, 0.8);
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, color, text, x, middle_y, canvas->width - x);
}

TlNumber
tl_memory_format (double value, TlMeasure measure)
{
  TlNumber number;

  if (measure != TL_MEASURE_COUNT)
    return tl_format_bytes (value);
  if (value < 1e5)
    return tl_format_count (round (value));

  if (value < 999.5e3)
    /* Translators: thousands, millions and thousands of millions. */
    g_snprintf (number.text, sizeof number.text, _ ("%.3g k"), value / 1e3);
  else if (value < 999.5e6)
    g_snprintf (number.text, sizeof number.text, _ ("%.3g M"), value / 1e6);
  else
    g_snprintf (number.text, sizeof number.text, _ ("%.3g G"), value / 1e9);
  return number;
}

TlNumber
tl_memory_format_time_of_day (const TlAxis *axis, gint64 offset_ns, gint64 step_ns)
{
  gint64 time_ns = axis->origin_ns + offset_ns;
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_local (time_ns / 1000000000);
  int n_digits = step_ns >= 10000000000 ? 0 : step_ns >= 1000000 ? 3 : step_ns >= 1000 ? 6 : 9;
  double scale = pow (10, n_digits);
  TlNumber label = { "" };

  if (date != NULL)
    g_snprintf (label.text, sizeof label.text, "%02d:%02d:%0*.*f", g_date_time_get_hour (date),
                g_date_time_get_minute (date), n_digits > 0 ? n_digits + 3 : 2, n_digits,
                g_date_time_get_second (date)
                    + floor ((double) (time_ns % 1000000000) * scale / 1e9) / scale);
  return label;
}
