#pragma once

#include "tl-records.h"

/* Numbers for people, in the locale's notation. Results are short, so they are returned by value.
 */
typedef struct
{
  char text[64];
} TlNumber;

/* These give three significant digits, as in "1.25 ms" and "56.5 MiB". */
TlNumber tl_format_duration (double duration_ns);
TlNumber tl_format_bytes (double size_bytes);
TlNumber tl_format_count (double count);
TlNumber tl_format_value (double value, TlUnit unit);

/* A time with as many digits as tell it from one `step_ns` away, in the unit that suits `scale_ns`.
 */
TlNumber tl_format_time (gint64 time_ns, gint64 step_ns, gint64 scale_ns);

/* A range of times from the trace's start, as in "1.20 s – 1.45 s". */
char *tl_format_time_range (gint64 begin_ns, gint64 end_ns);

/* A range of sizes that holds its start but not its end, as in "64 B – 127 B". */
char *tl_format_size_range (gint64 min_bytes, gint64 end_bytes);

/* Reads a decimal number with s, ms, us, µs or ns, in any locale. Only 0 needs no unit. */
gboolean tl_parse_duration (const char *text, gint64 *duration_ns);
