/* The language of derived metrics. */

#include "tl-builder.h"
#include "tl-derived.h"

#include <math.h>

static const TlCost costs[] = { { 2, 10 }, { 3, 4 } };

/* Takes a name and a formula for each derived metric. */
static TlTrace *
make_trace (const char *const *derived)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();

  tl_builder_add_metric (builder, &(TlMetric){ .name = "calls", .source = TL_METRIC_STORED });
  tl_builder_add_metric (builder,
                         &(TlMetric){ .name = "odd \"name\" (s)", .source = TL_METRIC_STORED });
  for (; derived != NULL && *derived != NULL; derived += 2)
    tl_builder_add_metric (
        builder,
        &(TlMetric){ .name = derived[0], .source = TL_METRIC_DERIVED, .formula = derived[1] });
  return tl_builder_finish (builder, NULL);
}

static void
test_values (void)
{
  const struct
  {
    const char *text;
    double value;
  } cases[] = {
    { "1 + 2 * 3", 7 },
    { "(1 + 2) * 3", 9 },
    { "8 - 2 - 1", 5 },
    { "8 / 2 / 2", 2 },
    { "2 ^ 3 ^ 2", 512 },
    { "-2 ^ 2", -4 },
    { "2 ^ -1", 0.5 },
    { "--+.5e1", 5 },
    { "calls / $1", 2.5 },
    { "CALLS", 10 },
    { "\"odd \\\"name\\\" (s)\"", 4 },
    { "exclusive (calls) / inclusive($0)", 0.2 },
    { "min (3, 1, 2) + max (4)", 5 },
    { "avg (1, 2, 6) * sum (1, 1)", 6 },
    { "pow (sqrt (abs (-9)), 2)", 9 },
    { "floor (1.5) + ceil (log (exp (1.5)))", 3 },
    { "1 / 0", NAN },
    { "min (1, 0 / 0)", NAN },
    { "sqrt (-1)", NAN },
    { "1e308 * 10", NAN },
  };
  g_autoptr (TlTrace) trace = make_trace (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (TlFormula) formula = tl_formula_new (cases[i].text, trace, &error);

      g_assert_no_error (error);
      if (isnan (cases[i].value))
        g_assert_true (isnan (tl_formula_evaluate (formula, costs, TRUE)));
      else
        g_assert_cmpfloat (tl_formula_evaluate (formula, costs, TRUE), ==, cases[i].value);
    }
}

static void
test_errors (void)
{
  const struct
  {
    const char *text;
    int place;
    const char *message;
  } cases[] = {
    { "", 0, "A number" },
    { "1 +", 3, "A number" },
    { "(1", 2, "closing bracket" },
    { "1 2", 2, "An operator" },
    { "1 + time", 4, "no metric “time”" },
    { "$2", 0, "no metric “$2”" },
    { "\"calls\\", 0, "quotation mark" },
    { "2 * foo (1)", 4, "no function" },
    { "sqrt (1, 2)", 0, "wrong number" },
    { "pow (1)", 0, "wrong number" },
    { "inclusive (1)", 11, "no metric" },
  };
  g_autoptr (TlTrace) trace = make_trace (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (tl_formula_new (cases[i].text, trace, &error));
      g_assert_error (error, TL_FORMULA_ERROR, cases[i].place);
      g_assert_nonnull (strstr (error->message, cases[i].message));
    }
}

/* Each level of this holds as many values on the stack as one can. */
static void
test_nesting (void)
{
  g_autoptr (TlTrace) trace = make_trace (NULL);
  g_autoptr (GString) text = g_string_new ("1");

  for (guint depth = 1; depth < 200; depth++)
    {
      g_autoptr (TlFormula) formula = tl_formula_new (text->str, trace, NULL);

      g_assert_true ((formula != NULL) == (depth <= 64));
      if (formula != NULL)
        g_assert_cmpfloat (tl_formula_evaluate (formula, costs, FALSE), ==, depth);
      g_string_append (g_string_prepend (text, "1 + 1 * max (0, "), ")");
    }
}

static void
test_order (void)
{
  g_autoptr (TlTrace) trace = make_trace (
      (const char *const[]){ "a", "b + 1", "b", "calls * 2", "c", "d", "d", "c", NULL });
  g_autoptr (TlDerived) derived = tl_derived_new (trace);
  TlCost row[6] = { { 2, 10 } };

  tl_derived_fill (derived, row);
  g_assert_cmpfloat (row[2].exclusive, ==, 5);
  g_assert_cmpfloat (row[2].inclusive, ==, 21);
  g_assert_true (isnan (row[4].inclusive) && isnan (row[5].exclusive));
  g_assert_cmpuint (g_strv_length ((char **) tl_derived_get_problems (derived)), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/formula/values", test_values);
  g_test_add_func ("/formula/errors", test_errors);
  g_test_add_func ("/formula/nesting", test_nesting);
  g_test_add_func ("/formula/order", test_order);
  return g_test_run ();
}
