#include "tl-test.h"
#include "tl-units.h"

static void
assert_number (TlNumber number, const char *expected)
{
  g_assert_cmpstr (number.text, ==, expected);
}

static void
test_format (void)
{
  g_autofree char *times = tl_format_time_range (1200000000, 1450000000);
  g_autofree char *sizes = tl_format_size_range (64, 128);

  assert_number (tl_format_duration (0), "0 ns");
  assert_number (tl_format_duration (999), "999 ns");
  assert_number (tl_format_duration (1250000), "1.25 ms");
  assert_number (tl_format_duration (999999999), "1.00 s");
  assert_number (tl_format_duration (-42500), "-42.5 µs");
  assert_number (tl_format_bytes (1023), "1023 B");
  assert_number (tl_format_bytes (4096), "4 KiB");
  assert_number (tl_format_bytes (59280000), "56.5 MiB");
  assert_number (tl_format_count (2.4), "2.4");
  assert_number (tl_format_value (1500, TL_UNIT_MICROSECONDS), "1.50 ms");
  assert_number (tl_format_time (1000000250, 50, 1000000300), "1.00000025 s");
  g_assert_cmpstr (times, ==, "1.200 s – 1.450 s");
  g_assert_cmpstr (sizes, ==, "64 B – 127 B");
}

static void
test_parse (void)
{
  static const struct
  {
    const char *text;
    gint64 duration_ns; /* -1 if it is refused */
  } cases[] = { { "1.5s", 1500000000 },
                { "200ms", 200000000 },
                { "30us", 30000 },
                { "30 µs", 30000 },
                { "70ns", 70 },
                { "0", 0 },
                { "5", -1 },
                { "1,5s", -1 },
                { "-1s", -1 },
                { "s", -1 },
                { "nans", -1 },
                { "1min", -1 },
                { "", -1 } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 duration_ns = -1;

      g_assert_cmpint (tl_parse_duration (cases[i].text, &duration_ns), ==,
                       cases[i].duration_ns >= 0);
      g_assert_cmpint (duration_ns, ==, cases[i].duration_ns);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/units/format", test_format);
  g_test_add_func ("/units/parse", test_parse);
  return g_test_run ();
}
