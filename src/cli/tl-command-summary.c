#include "tl-command.h"

#include "tl-summary.h"
#include "tl-units.h"

#define MOST_LISTED 12
#define CELL_WIDTH 12

static void
write_key (guint index, const char *indent, const char *key)
{
  printf ("%s\n%s", index > 0 ? "," : "", indent);
  tl_write_json_string (stdout, key);
  fputs (": ", stdout);
}

/* An object of numbers, on one line. */
static void
write_numbers (const char *const *keys, const double *values)
{
  for (guint i = 0; keys[i] != NULL; i++)
    {
      printf ("%s\"%s\": ", i > 0 ? ", " : "{", keys[i]);
      tl_write_number (stdout, values[i]);
    }
  fputc ('}', stdout);
}

static void
write_warnings (TlTrace *trace)
{
  g_auto (GStrv) warnings = tl_list_warnings (trace);

  fputs (" \"warnings\": [", stdout);
  for (guint i = 0; warnings[i] != NULL; i++)
    {
      fputs (i > 0 ? ",\n  " : "\n  ", stdout);
      tl_write_json_string (stdout, warnings[i]);
    }
  fputs ("],\n", stdout);
}

static void
write_spans (const TlSummary *summary)
{
  printf (" \"spans\": {\"count\": %.0f, \"by_name\": {", summary->n_spans);
  for (guint i = 0; i < summary->spans->len; i++)
    {
      const TlSpanSummary *span = &g_array_index (summary->spans, TlSpanSummary, i);

      write_key (i, "  ", span->function->name);
      write_numbers ((const char *const[]){ "count", "total_ns", "self_ns", NULL },
                     (const double[]){ span->count, span->total_ns, span->self_ns });
    }
  fputs ("}},\n", stdout);
}

static void
write_counters (const TlSummary *summary)
{
  fputs (" \"counters\": {", stdout);
  for (guint i = 0; i < summary->counters->len; i++)
    {
      const TlCounterSummary *counter = &g_array_index (summary->counters, TlCounterSummary, i);

      write_key (i, "  ", counter->name);
      write_numbers ((const char *const[]){ "count", "min", "max", NULL },
                     (const double[]){ counter->count, counter->min, counter->max });
    }
  fputs ("},\n", stdout);
}

static void
write_metrics (const TlSummary *summary)
{
  fputs (" \"metrics\": {", stdout);
  for (guint i = 0; i < summary->metrics->len; i++)
    {
      const TlMetricSummary *metric = &g_array_index (summary->metrics, TlMetricSummary, i);

      write_key (i, "  ", metric->metric->name);
      fputs ("{\"total\": ", stdout);
      tl_write_number (stdout, metric->total);
      fputs (", \"self_by_function\": {", stdout);
      for (guint j = 0; j < metric->functions->len; j++)
        {
          write_key (j, "   ",
                     g_array_index (metric->functions, TlFunctionValue, j).function->name);
          tl_write_number (stdout, g_array_index (metric->functions, TlFunctionValue, j).value);
        }
      fputs ("}}", stdout);
    }
  fputs ("}", stdout);
}

static void
write_json (TlTrace *trace, const TlSummary *summary)
{
  printf ("{\"format\": \"%s\",\n \"complete\": %s,\n", tl_trace_get_format_id (trace),
          tl_trace_is_complete (trace) ? "true" : "false");
  write_warnings (trace);
  printf (" \"duration_ns\": %" G_GINT64_FORMAT ",\n \"locations\": %u,\n", summary->duration_ns,
          summary->n_locations);
  write_spans (summary);
  fputs (" \"messages\": ", stdout);
  write_numbers ((const char *const[]){ "count", "bytes", "backward", NULL },
                 (const double[]){ (double) summary->n_messages, summary->message_bytes,
                                   (double) summary->n_backward });
  fputs (",\n", stdout);
  write_counters (summary);

  /* The call paths of allocations count as allocations, not as samples. */
  printf (" \"samples\": {\"count\": %" G_GUINT64_FORMAT "},\n \"allocations\": ",
          summary->n_samples);
  write_numbers ((const char *const[]){ "count", "freed", "promoted", "bytes", "peak_bytes", NULL },
                 (const double[]){ (double) summary->n_blocks, (double) summary->n_freed,
                                   (double) summary->n_promoted, summary->allocated_bytes,
                                   summary->peak_bytes });
  fputs (",\n", stdout);
  write_metrics (summary);
  fputs ("}\n", stdout);
}

static void
print_row (const char *const *cells, const char *name)
{
  for (; *cells != NULL; cells++)
    tl_write_cell (stdout, *cells, CELL_WIDTH);
  fputs ("  ", stdout);
  tl_write_text (stdout, name);
  fputc ('\n', stdout);
}

static void
print_rest (guint n_rows)
{
  if (n_rows > MOST_LISTED)
    printf ("%*s and %u more; --json lists them all\n", CELL_WIDTH, "...", n_rows - MOST_LISTED);
}

static void
print_allocations (const TlCommand *command, const TlSummary *summary)
{
  const TlHeap *heap = tl_trace_get_heap (command->trace);
  g_autofree char *sentence = tl_filter_describe_blocks (&command->filter);

  if (tl_filter_is_of_blocks (&command->filter))
    {
      fputs ("Counting     ", stdout);
      tl_write_text (stdout, sentence);
      fputc ('\n', stdout);
    }

  printf ("Allocations  %" G_GUINT64_FORMAT "%s %s", summary->n_blocks,
          heap->is_sampled ? " sampled, standing for about" : ",",
          tl_format_bytes (summary->allocated_bytes).text);
  if (heap->is_sampled)
    printf (" (%.0f samples)", summary->allocated_weight);

  if (heap->has_lifetimes)
    printf ("\n             %" G_GUINT64_FORMAT " freed, %" G_GUINT64_FORMAT
            " promoted; %s live at the peak\n",
            summary->n_freed, summary->n_promoted, tl_format_bytes (summary->peak_bytes).text);
  else
    puts (heap->n_blocks > 0 ? "; their deaths are not recorded" : "");
}

static void
print_overview (const TlCommand *command, const TlSummary *summary)
{
  const TlHeap *heap = tl_trace_get_heap (command->trace);

  tl_write_text (stdout, command->input->path);
  printf ("\nFormat       %s%s\n", tl_trace_get_format_title (command->trace),
          tl_trace_is_complete (command->trace) ? "" : " (incomplete)");
  if (tl_trace_has_times (command->trace))
    printf ("Duration     %s\n", tl_format_duration ((double) summary->duration_ns).text);
  printf ("Locations    %u\n", summary->n_locations);
  if (summary->n_spans > 0)
    printf ("Spans        %.0f\n", summary->n_spans);
  if (summary->n_samples > 0)
    printf ("Samples      %" G_GUINT64_FORMAT "\n", summary->n_samples);
  if (summary->n_messages > 0)
    printf (
        "Messages     %" G_GUINT64_FORMAT ", %s\n", summary->n_messages,
        tl_format_value (summary->message_bytes, tl_trace_get_message_unit (command->trace)).text);
  if (heap->n_blocks > 0 || heap->is_sampled)
    print_allocations (command, summary);
}

static void
print_spans (const GArray *spans)
{
  fputc ('\n', stdout);
  print_row ((const char *const[]){ "Self", "Total", "Count", NULL }, "Span");
  for (guint i = 0; i < MIN (spans->len, MOST_LISTED); i++)
    {
      const TlSpanSummary *span = &g_array_index (spans, TlSpanSummary, i);

      print_row ((const char *const[]){ tl_format_duration (span->self_ns).text,
                                        tl_format_duration (span->total_ns).text,
                                        tl_format_count (span->count).text, NULL },
                 span->function->label);
    }
  print_rest (spans->len);
}

static void
print_metric (const TlMetricSummary *metric)
{
  fputc ('\n', stdout);
  tl_write_text (stdout, metric->metric->name);
  printf (metric->functions->len > 0 ? ": %s, of which in each function itself\n" : ": %s\n",
          tl_format_value (metric->total, metric->metric->unit).text);

  for (guint i = 0; i < MIN (metric->functions->len, MOST_LISTED); i++)
    {
      const TlFunctionValue *value = &g_array_index (metric->functions, TlFunctionValue, i);
      g_autofree char *share = metric->metric->flags & TL_METRIC_NO_SHARE
                                   ? g_strdup ("")
                                   : g_strdup_printf ("%.1f%%", 100 * value->value / metric->total);

      print_row ((const char *const[]){ tl_format_value (value->value, metric->metric->unit).text,
                                        share, NULL },
                 value->function->label);
    }
  print_rest (metric->functions->len);
}

static void
print_counters (const GArray *counters)
{
  fputc ('\n', stdout);
  print_row ((const char *const[]){ "Least", "Greatest", "Count", NULL }, "Counter");
  for (guint i = 0; i < MIN (counters->len, MOST_LISTED); i++)
    {
      const TlCounterSummary *counter = &g_array_index (counters, TlCounterSummary, i);

      print_row ((const char *const[]){ tl_format_count (counter->min).text,
                                        tl_format_count (counter->max).text,
                                        tl_format_count (counter->count).text, NULL },
                 counter->name);
    }
  print_rest (counters->len);
}

static void
print_for_people (const TlCommand *command, const TlSummary *summary)
{
  print_overview (command, summary);
  if (summary->spans->len > 0)
    print_spans (summary->spans);
  for (guint i = 0; i < summary->metrics->len; i++)
    if (g_array_index (summary->metrics, TlMetricSummary, i).total != 0
        && !(g_array_index (summary->metrics, TlMetricSummary, i).metric->flags
             & (TL_METRIC_HIDDEN | TL_METRIC_INTERNAL)))
      print_metric (&g_array_index (summary->metrics, TlMetricSummary, i));
  if (summary->counters->len > 0)
    print_counters (summary->counters);
}

TlExit
tl_command_summary (TlCommand *self)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print everything, as JSON", NULL }, { 0 }
  };
  g_autoptr (TlSummary) summary = NULL;
  g_autoptr (GError) error = NULL;
  TlExit code = tl_command_parse (self, entries, TRUE);

  if (code == TL_EXIT_DONE)
    code = tl_command_load (self);
  if (code != TL_EXIT_DONE)
    return code;

  summary = tl_summary_new (self->trace, &self->filter, &error);
  if (summary == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", self->input->path, error->message);

  if (as_json)
    write_json (self->trace, summary);
  else
    print_for_people (self, summary);
  return TL_EXIT_DONE;
}
