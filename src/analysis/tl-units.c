#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

static const struct
{
  const char *symbol;
  gint64 length_ns;
} time_units[] = { { "s", 1000000000 },
                   { "ms", 1000000 },
                   { "µs", 1000 },
                   { "ns", 1 },
                   { "us", 1000 } };

static guint
choose_time_unit (double duration_ns)
{
  guint unit = 0;

  while (time_units[unit].length_ns > 1
         && fabs (duration_ns) < 0.9995 * (double) time_units[unit].length_ns)
    unit++;
  return unit;
}

static TlNumber
format_with_unit (double value, int n_decimals, const char *symbol)
{
  TlNumber number;

  if (fabs (value) < 1e15)
    g_snprintf (number.text, sizeof number.text, "%.*f %s", n_decimals, value, symbol);
  else
    g_snprintf (number.text, sizeof number.text, "%.2e %s", value, symbol);
  return number;
}

static int
count_decimals (double value)
{
  return fabs (value) < 9.995 ? 2 : fabs (value) < 99.95 ? 1 : 0;
}

TlNumber
tl_format_duration (double duration_ns)
{
  guint unit = choose_time_unit (duration_ns);
  double value = duration_ns / (double) time_units[unit].length_ns;

  return format_with_unit (value, time_units[unit].length_ns > 1 ? count_decimals (value) : 0,
                           time_units[unit].symbol);
}

TlNumber
tl_format_bytes (double size_bytes)
{
  static const char *const symbols[] = { N_ ("B"),   N_ ("KiB"), N_ ("MiB"), N_ ("GiB"),
                                         N_ ("TiB"), N_ ("PiB"), N_ ("EiB") };
  guint unit = 0;

  for (; fabs (size_bytes) >= 1023.5 && unit + 1 < G_N_ELEMENTS (symbols); unit++)
    size_bytes /= 1024;

  return format_with_unit (
      size_bytes, unit == 0 || size_bytes == floor (size_bytes) ? 0 : count_decimals (size_bytes),
      _ (symbols[unit]));
}

TlNumber
tl_format_count (double count)
{
  TlNumber number;

  if (fabs (count) < 1e15 && (fabs (count) >= 100 || fabs (count - round (count)) < 1e-6))
    g_snprintf (number.text, sizeof number.text, "%'.0f", count);
  else
    g_snprintf (number.text, sizeof number.text, "%.3g", count);
  return number;
}

TlNumber
tl_format_value (double value, TlUnit unit)
{
  switch (unit)
    {
    case TL_UNIT_NANOSECONDS:
      return tl_format_duration (value);
    case TL_UNIT_MICROSECONDS:
      return tl_format_duration (value * 1000);
    case TL_UNIT_SECONDS:
      return tl_format_duration (value * 1e9);
    case TL_UNIT_PERCENT:
      return format_with_unit (value, count_decimals (value), "%");
    case TL_UNIT_BYTES:
      return tl_format_bytes (value);
    case TL_UNIT_ELEMENTS:
      return format_with_unit (value, 0,
                               ngettext ("element", "elements", (gulong) fmin (fabs (value), 1e9)));
    default:
      return tl_format_count (value);
    }
}

TlNumber
tl_format_time (gint64 time_ns, gint64 step_ns, gint64 scale_ns)
{
  guint unit = choose_time_unit ((double) scale_ns);
  int n_decimals = 0;

  for (gint64 digit_ns = time_units[unit].length_ns; digit_ns > MAX (step_ns, 1); digit_ns /= 10)
    n_decimals++;

  return format_with_unit ((double) time_ns / (double) time_units[unit].length_ns, n_decimals,
                           time_units[unit].symbol);
}

char *
tl_format_time_range (gint64 begin_ns, gint64 end_ns)
{
  gint64 step_ns = (end_ns - begin_ns) / 100;

  return g_strdup_printf ("%s – %s", tl_format_time (begin_ns, step_ns, end_ns).text,
                          tl_format_time (end_ns, step_ns, end_ns).text);
}

char *
tl_format_size_range (gint64 min_bytes, gint64 end_bytes)
{
  if (end_bytes - min_bytes == 1)
    return g_strdup (tl_format_bytes ((double) min_bytes).text);

  /* Above a kibibyte, one byte less would only blur a round number. */
  return g_strdup_printf ("%s – %s", tl_format_bytes ((double) min_bytes).text,
                          tl_format_bytes ((double) (end_bytes - (end_bytes <= 1024))).text);
}

gboolean
tl_parse_duration (const char *text, gint64 *duration_ns)
{
  char *symbol;
  double value = g_ascii_strtod (text, &symbol);

  if (symbol == text || !(value >= 0))
    return FALSE;

  symbol += strspn (symbol, " ");
  for (guint unit = 0; unit < G_N_ELEMENTS (time_units); unit++)
    if (g_str_equal (symbol, time_units[unit].symbol) || (value == 0 && *symbol == '\0'))
      {
        *duration_ns =
            llround (MIN (value * (double) time_units[unit].length_ns, (double) TL_TIME_MAX / 2));
        return TRUE;
      }

  return FALSE;
}
