#include "tl-command-diff.h"

#include "tl-comparison.h"
#include "tl-units.h"

#include <math.h>

#define EXIT_REGRESSION ((TlExit) 3)
#define FUNCTIONS_PRINTED 15

/* Text leaves out the paths that change by less than this share of the greater total. */
#define LEAST_PRINTED_SHARE 0.01
#define DEEPEST_PRINTED 30

static const char *const unit_names[] = {
  [TL_UNIT_NONE] = "",       [TL_UNIT_NANOSECONDS] = "ns",    [TL_UNIT_MICROSECONDS] = "us",
  [TL_UNIT_BYTES] = "bytes", [TL_UNIT_ELEMENTS] = "elements", [TL_UNIT_SECONDS] = "s",
  [TL_UNIT_PERCENT] = "%"
};

static void
print_row (const TlComparison *comparison, const TlChange *change, const char *name)
{
  g_autofree char *difference = tl_change_format_difference (change, comparison->unit);
  g_autofree char *ratio = tl_change_format_ratio (change);

  for (TlSide side = 0; side < TL_N_SIDES; side++)
    tl_write_cell (stdout, tl_format_value (change->inclusive[side], comparison->unit).text, 11);
  tl_write_cell (stdout, difference, 12);
  tl_write_cell (stdout, ratio, 8);
  printf ("%*s", 2 * (int) MAX (change->depth, 1), "");
  tl_write_text (stdout, name);
  fputc ('\n', stdout);
}

static void
print_heading (const char *title)
{
  printf ("\n%11s%11s%12s%8s  %s\n", "Before", "After", "Difference", "Ratio", title);
}

/* A path is also printed if changes below it cancel out. */
static void
print_paths (const TlComparison *comparison)
{
  const TlChange *paths = comparison->paths;
  double least =
      LEAST_PRINTED_SHARE * MAX (paths->inclusive[TL_BEFORE], paths->inclusive[TL_AFTER]);
  g_autofree guint8 *is_printed = g_new0 (guint8, comparison->n_paths);

  for (guint32 path = comparison->n_paths; path-- > TL_ROOT + 1;)
    {
      is_printed[path] |= fabs (tl_change_get_difference (&paths[path])) > least;
      is_printed[paths[path].parent] |= is_printed[path];
    }

  if (is_printed[TL_ROOT])
    print_heading ("Call path, with callees");
  for (guint32 path = TL_ROOT; (path = tl_comparison_get_next_path (comparison, path)) != TL_ROOT;)
    if (is_printed[path] && paths[path].depth <= DEEPEST_PRINTED)
      print_row (comparison, &paths[path], paths[path].function->label);
}

static void
print_text (const TlComparison *comparison)
{
  tl_write_text (stdout, comparison->metric->name);
  printf (": %s over %u and %u tracks\n", comparison->per_track ? "means" : "sums",
          comparison->n_tracks[TL_BEFORE], comparison->n_tracks[TL_AFTER]);
  print_heading ("Function, itself");
  print_row (comparison, comparison->paths, "(total)");
  for (guint32 i = 0; i < MIN (comparison->n_functions, FUNCTIONS_PRINTED); i++)
    if (tl_change_get_difference (&comparison->functions[i]) != 0)
      print_row (comparison, &comparison->functions[i], comparison->functions[i].function->label);
  print_paths (comparison);
}

static void
print_json_pair (const char *prefix, const double *values)
{
  printf ("\"%sbefore\": ", prefix);
  tl_write_number (stdout, values[TL_BEFORE]);
  printf (", \"%safter\": ", prefix);
  tl_write_number (stdout, values[TL_AFTER]);
}

static void
print_json_change (const TlChange *change)
{
  print_json_pair ("", change->inclusive);
  fputs (", \"difference\": ", stdout);
  tl_write_number (stdout, tl_change_get_difference (change));
  fputs (", \"ratio\": ", stdout);
  tl_write_number (stdout, change->inclusive[TL_BEFORE] != 0 ? tl_change_get_ratio (change) : NAN);
  fputc ('}', stdout);
}

static void
print_json (const TlComparison *comparison)
{
  const char *separator = "";

  fputs ("{\"metric\": ", stdout);
  tl_write_json_string (stdout, comparison->metric->name);
  printf (", \"unit\": \"%s\",\n \"tracks\": {\"before\": %u, \"after\": %u},\n \"total\": {",
          unit_names[comparison->unit], comparison->n_tracks[TL_BEFORE],
          comparison->n_tracks[TL_AFTER]);
  print_json_change (comparison->paths);

  fputs (",\n \"functions\": {", stdout);
  for (guint32 i = 0; i < comparison->n_functions; i++)
    {
      fputs (i > 0 ? ",\n  " : "\n  ", stdout);
      tl_write_json_string (stdout, comparison->functions[i].function->name);
      fputs (": {", stdout);
      print_json_change (&comparison->functions[i]);
    }

  fputs ("},\n \"rows\": [", stdout);
  for (guint32 path = TL_ROOT; (path = tl_comparison_get_next_path (comparison, path)) != TL_ROOT;
       separator = ",")
    {
      const TlChange *change = &comparison->paths[path];

      printf ("%s\n  {\"depth\": %u, \"function\": ", separator, change->depth);
      tl_write_json_string (stdout, change->function->name);
      fputs (", ", stdout);
      print_json_pair ("self_", change->exclusive);
      fputs (", ", stdout);
      print_json_change (change);
    }
  fputs ("]}\n", stdout);
}

static gboolean
parse_percentage (const char *text, double *percent)
{
  char *end;

  *percent = g_ascii_strtod (text, &end);
  return end > text && g_str_equal (end, "%") && *percent >= 0 && isfinite (*percent);
}

static TlExit
judge (const TlComparison *comparison, double most_percent)
{
  const TlChange *total = comparison->paths;
  g_autofree char *difference = tl_change_format_difference (total, comparison->unit);

  /* Sums in another order differ in their last digits. */
  if (tl_change_get_difference (total)
      <= fabs (total->inclusive[TL_BEFORE]) * (most_percent / 100 + 1e-12))
    return TL_EXIT_DONE;
  return tl_fail (
      EXIT_REGRESSION, "Regression: \"%s\" changed by %s from %s, which is more than %g%%",
      comparison->metric->name, difference,
      tl_format_value (total->inclusive[TL_BEFORE], comparison->unit).text, most_percent);
}

/* Loads each path in turn with the same options. `request` gets references. */
static TlExit
load_both (TlCommand *self, TlComparisonRequest *request)
{
  g_auto (GStrv) paths = g_steal_pointer (&self->paths);
  g_auto (TlFilter) options = tl_filter_copy (&self->filter);
  TlExit code = TL_EXIT_DONE;

  for (TlSide side = 0; side < TL_N_SIDES && code == TL_EXIT_DONE; side++)
    {
      g_clear_pointer (&self->input, tl_input_unref);
      g_strfreev (self->paths);
      self->paths = g_strdupv ((char *[]){ paths[side], NULL });
      code = tl_command_load (self);
      request->traces[side] = g_steal_pointer (&self->trace);
      request->filters[side] = self->filter;
      self->filter = tl_filter_copy (&options);
    }

  return code;
}

static TlExit
compare (TlCommand *self, TlComparisonRequest *request, TlComparison **comparison)
{
  g_autofree char *names = g_strjoinv (" and ", self->paths);
  g_autoptr (GError) error = NULL;
  TlExit code = load_both (self, request);

  if (code == TL_EXIT_DONE && (*comparison = tl_comparison_new (request, NULL, &error)) == NULL)
    code = tl_fail (TL_EXIT_UNUSABLE, "%s: %s", names, error->message);

  for (TlSide side = 0; side < TL_N_SIDES; side++)
    {
      g_clear_object (&request->traces[side]);
      tl_filter_clear (&request->filters[side]);
    }

  return code;
}

TlExit
tl_command_diff (TlCommand *self)
{
  g_autofree char *metric = NULL, *limit = NULL;
  gboolean as_csv = FALSE, as_json = FALSE;
  TlComparisonRequest request = { 0 };
  const GOptionEntry entries[] = {
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &metric,
      "Compare this metric, not time or else the first", "NAME" },
    { "per-track", 0, 0, G_OPTION_ARG_NONE, &request.per_track,
      "Compare means over ranks or threads, not sums", NULL },
    { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &limit,
      "Exit with 3 if the total grows by more than this, such as 5%", "PERCENT" },
    { "csv", 0, 0, G_OPTION_ARG_NONE, &as_csv, "Print CSV", NULL },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    { 0 },
  };
  g_autoptr (TlComparison) comparison = NULL;
  TlExit code = tl_command_parse (self, entries, TRUE);
  double most_percent = 0;

  if (code != TL_EXIT_DONE)
    return code;
  if (g_strv_length (self->paths) != 2)
    return tl_fail (TL_EXIT_USAGE, "diff takes two traces: BEFORE and AFTER");
  if (as_csv && as_json)
    return tl_fail (TL_EXIT_USAGE, "Give --csv or --json, not both");
  if (limit != NULL && !parse_percentage (limit, &most_percent))
    return tl_fail (TL_EXIT_USAGE, "--fail-above takes a percentage, such as 5%%");

  request.metric = metric;
  code = compare (self, &request, &comparison);
  if (comparison == NULL)
    return code;

  if (as_csv)
    tl_comparison_write_csv (comparison, stdout);
  else
    (as_json ? print_json : print_text) (comparison);
  return limit != NULL ? judge (comparison, most_percent) : TL_EXIT_DONE;
}
