#pragma once

#include <glib.h>
#include <stdio.h>

/* Names from a trace stay text wherever they are written. All output is valid UTF-8. */

/* Writes control characters and stray bytes as \xNN, so that a terminal shows them and obeys none.
 */
void tl_write_text (FILE *stream, const char *text);

void tl_write_json_string (FILE *stream, const char *text);

/* A cell that a spreadsheet would take for a formula gets an apostrophe in front. */
void tl_write_csv_string (FILE *stream, const char *text);

/* For JSON and CSV: whole numbers without a fraction, others with 15 significant digits. */
void tl_write_number (FILE *stream, double value);

/* Writes text right-aligned in `width` columns. */
void tl_write_cell (FILE *stream, const char *text, int width);
