#include "tl-command.h"

#include "tl-alignment.h"
#include "tl-command-index.h"
#include "tl-derived.h"
#include "tl-sieve.h"
#include "tl-units.h"

/* A run of thousands of ranks can have a warning for each. JSON has them all. */
#define MOST_WARNINGS_PRINTED 40

static void
print_line (const char *prefix, const char *text)
{
  fputs (prefix, stderr);
  tl_write_text (stderr, text);
  fputc ('\n', stderr);
}

static gboolean
parse_time (const char *text, gint64 *offset_ns)
{
  return text == NULL || tl_parse_duration (text, offset_ns);
}

/* Leaves the range in the filter as offsets from the trace's start. */
static TlExit
parse_range (TlCommand *self)
{
  if (!parse_time (self->start, &self->filter.begin_ns)
      || !parse_time (self->end, &self->filter.end_ns))
    return tl_fail (
        TL_EXIT_USAGE,
        "--start and --end take a time with its unit, such as 1.5s, 200ms, 30us or 70ns");
  if (self->filter.end_ns < self->filter.begin_ns)
    return tl_fail (TL_EXIT_USAGE, "--end is before --start");
  return TL_EXIT_DONE;
}

static void
align_clocks (TlCommand *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTrace) aligned = tl_align_clocks (self->trace, NULL, &error);

  if (aligned != NULL)
    g_set_object (&self->trace, aligned);
  else
    print_line ("traceloom-cli: warning: ", error->message);
}

static TlExit
apply_filter (TlCommand *self)
{
  gint64 origin_ns = tl_trace_get_begin_ns (self->trace);
  g_autofree char *example = NULL;

  if (tl_filter_has_times (&self->filter) && !tl_trace_has_times (self->trace))
    return tl_fail (TL_EXIT_UNUSABLE,
                    "%s: This trace has no times, so --start and --end cannot apply",
                    self->input->path);

  if (self->start != NULL)
    self->filter.begin_ns += origin_ns;
  if (self->end != NULL)
    self->filter.end_ns += origin_ns;

  if (self->tracks == NULL || tl_filter_match_tracks (&self->filter, self->trace, self->tracks))
    return TL_EXIT_DONE;

  if (tl_trace_get_n_tracks (self->trace) == 0)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: This trace has only sums over all tracks",
                    self->input->path);

  example = tl_trace_dup_track_path (self->trace, tl_trace_get_n_tracks (self->trace) - 1);
  return tl_fail (TL_EXIT_UNUSABLE, "%s: No track matches \"%s\"; tracks have names like \"%s\"",
                  self->input->path, self->tracks, example);
}

TlExit
tl_fail (TlExit code, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  print_line ("traceloom-cli: ", message);
  return code;
}

char **
tl_list_warnings (TlTrace *trace)
{
  gsize n_warnings;
  const TlWarning *warnings = tl_trace_get_warnings (trace, &n_warnings);
  g_autoptr (TlDerived) derived = tl_derived_new (trace);
  GPtrArray *lines = g_ptr_array_new ();

  for (gsize i = 0; i < n_warnings; i++)
    g_ptr_array_add (lines, tl_warning_to_string (&warnings[i]));
  for (const char *const *problem = tl_derived_get_problems (derived); *problem != NULL; problem++)
    g_ptr_array_add (lines, g_strdup (*problem));

  g_ptr_array_add (lines, NULL);
  return (char **) g_ptr_array_free (lines, FALSE);
}

void
tl_print_warnings (TlTrace *trace)
{
  g_auto (GStrv) warnings = tl_list_warnings (trace);
  gsize n_warnings = g_strv_length (warnings);

  for (gsize i = 0; i < MIN (n_warnings, MOST_WARNINGS_PRINTED); i++)
    print_line ("traceloom-cli: warning: ", warnings[i]);

  if (n_warnings > MOST_WARNINGS_PRINTED)
    fprintf (stderr, "traceloom-cli: %zu more warnings; \"summary --json\" lists them all\n",
             n_warnings - MOST_WARNINGS_PRINTED);
}

TlExit
tl_command_parse (TlCommand *self, const GOptionEntry *entries, gboolean has_filter)
{
  /* Values are taken as file names, which GLib leaves as they are, to be read as UTF-8 in any
   * locale. */
  const GOptionEntry filter_entries[] = {
    { "start", 0, 0, G_OPTION_ARG_FILENAME, &self->start,
      "Leave out what is before TIME, such as 1.5s or 200ms", "TIME" },
    { "end", 0, 0, G_OPTION_ARG_FILENAME, &self->end, "Leave out what is at or after TIME",
      "TIME" },
    { "tracks", 0, 0, G_OPTION_ARG_FILENAME, &self->tracks,
      "Count only these tracks, such as \"Rank 1,Rank 2/*\"", "PATTERN" },
    { "nodes", 0, 0, G_OPTION_ARG_FILENAME, &self->nodes,
      "Read only these ranks or nodes, such as 0,2-5", "LIST" },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->symbol_folders,
      "Look here too for the binaries that name addresses; may be repeated", "DIR" },
    { "align-clocks", 0, 0, G_OPTION_ARG_NONE, &self->align_clocks,
      "Shift clocks so that no message arrives before it leaves", NULL },
    { 0 },
  };
  const GOptionEntry block_entries[] = {
    { "blocks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->conditions,
      "Count only such allocations: live-at-end, size=1KiB.., not-function:parse and more; may be "
      "repeated",
      "CONDITION" },
    { "own-code", 0, 0, G_OPTION_ARG_NONE, &self->filter.charges_own_code,
      "Charge a library's allocations to the nearest caller in your own code", NULL },
    { 0 },
  };
  const GOptionEntry load_entries[] = {
    { "no-index", 0, 0, G_OPTION_ARG_NONE, &self->no_index, "Neither read nor write an index",
      NULL },
    { "index-dir", 0, 0, G_OPTION_ARG_FILENAME, &self->index_folder,
      "Keep the index here, where it can be copied along with the trace", "DIR" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->paths, NULL, "PATH..." },
    { 0 },
  };
  g_autofree char *program = g_strconcat ("traceloom-cli ", self->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  g_set_prgname (program);
  g_option_context_set_summary (context, self->summary);
  if (entries != NULL)
    g_option_context_add_main_entries (context, entries, NULL);
  if (has_filter)
    g_option_context_add_main_entries (context, filter_entries, NULL);
  if (has_filter)
    g_option_context_add_main_entries (context, block_entries, NULL);
  g_option_context_add_main_entries (context, load_entries, NULL);

  if (!g_option_context_parse_strv (context, &self->arguments, &error))
    return tl_fail (TL_EXIT_USAGE, "%s; see \"%s --help\"", error->message, program);
  if (self->paths == NULL)
    return tl_fail (TL_EXIT_USAGE, "No trace was given; see \"%s --help\"", program);
  if (tl_parse_conditions ("--blocks", self->conditions, &self->filter) != TL_EXIT_DONE)
    return TL_EXIT_USAGE;
  return parse_range (self);
}

TlExit
tl_command_locate (TlCommand *self)
{
  g_autoptr (TlFound) found = tl_locate ((const char *const *) self->paths, NULL);
  const GPtrArray *inputs = found->inputs;

  for (guint i = 0; i < found->errors->len; i++)
    tl_fail (TL_EXIT_UNUSABLE, "%s",
             ((const GError *) g_ptr_array_index (found->errors, i))->message);
  if (found->errors->len > 0)
    return TL_EXIT_UNUSABLE;

  for (char **folder = self->symbol_folders; folder != NULL && *folder != NULL; folder++)
    if (!g_file_test (*folder, G_FILE_TEST_IS_DIR))
      return tl_fail (TL_EXIT_UNUSABLE, "%s: --symbols takes a folder, and this is none", *folder);

  if (inputs->len == 1)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (TlInput) input = tl_input_new_with_symbols (
          g_ptr_array_index (inputs, 0), (const char *const *) self->symbol_folders);

      self->input = tl_input_new_for_nodes (input, self->nodes != NULL ? self->nodes : "", &error);
      return self->input != NULL
                 ? TL_EXIT_DONE
                 : tl_fail (error->domain == G_OPTION_ERROR ? TL_EXIT_USAGE : TL_EXIT_UNUSABLE,
                            "%s", error->message);
    }

  tl_fail (TL_EXIT_UNUSABLE, "There are %u traces here; give one of them:", inputs->len);
  for (guint i = 0; i < inputs->len; i++)
    {
      const TlInput *input = g_ptr_array_index (inputs, i);
      g_autofree char *line =
          g_strdup_printf ("%s (%s)", (const char *) g_ptr_array_index (input->files, 0),
                           tl_input_get_format_title (input));

      print_line ("  ", line);
    }

  return TL_EXIT_UNUSABLE;
}

TlExit
tl_command_load (TlCommand *self)
{
  TlExit code = tl_command_locate (self);

  if (code == TL_EXIT_DONE)
    code = tl_command_read (self, self->index_folder);
  if (code != TL_EXIT_DONE)
    return code;

  if (self->align_clocks)
    align_clocks (self);
  code = tl_command_check_conditions (self, &self->filter);
  return code == TL_EXIT_DONE ? apply_filter (self) : code;
}

/* An exact name wins over one in another case, since "time" and "TIME" can both exist. */
TlExit
tl_command_choose_metric (const TlCommand *self, const char *name, guint *found)
{
  g_autoptr (GString) names = g_string_new (NULL);

  *found = name == NULL ? tl_trace_get_main_metric (self->trace) : TL_NONE;
  if (name == NULL && tl_filter_is_of_blocks (&self->filter))
    *found = tl_trace_find_metric (self->trace, TL_METRIC_ALLOCATED);
  else if (name == NULL && tl_filter_has_times (&self->filter)
           && tl_trace_find_metric (self->trace, TL_METRIC_SAMPLED_TIME) != TL_NONE)
    *found = tl_trace_find_metric (self->trace, TL_METRIC_SAMPLED_TIME);

  for (guint metric = 0; name != NULL && metric < tl_trace_get_n_metrics (self->trace); metric++)
    {
      const char *candidate = tl_trace_get_metric (self->trace, metric)->name;

      if (g_str_equal (candidate, name)
          || (*found == TL_NONE && g_ascii_strcasecmp (candidate, name) == 0))
        *found = metric;
      g_string_append_printf (names, "%s\"%s\"", metric > 0 ? ", " : "", candidate);
    }

  if (name != NULL && *found == TL_NONE)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: There is no metric \"%s\"; this trace has %s",
                    self->input->path, name, names->len > 0 ? names->str : "none");
  return TL_EXIT_DONE;
}

TlExit
tl_parse_conditions (const char *option, char **texts, TlFilter *filter)
{
  for (; texts != NULL && *texts != NULL; texts++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (TlCondition) condition = tl_condition_parse (*texts, &error);

      if (condition == NULL)
        return tl_fail (TL_EXIT_USAGE, "%s \"%s\": %s", option, *texts, error->message);
      tl_filter_add_condition (filter, condition);
    }

  return TL_EXIT_DONE;
}

TlExit
tl_command_check_conditions (const TlCommand *self, const TlFilter *filter)
{
  const TlHeap *heap = tl_trace_get_heap (self->trace);

  for (guint i = 0; i < tl_filter_get_n_conditions (filter); i++)
    {
      const TlCondition *condition = tl_filter_get_condition (filter, i);
      g_autofree char *clause = tl_condition_describe (condition);

      if (heap->n_blocks == 0 && !heap->is_sampled)
        return tl_fail (TL_EXIT_UNUSABLE, "%s: This trace has no allocations to choose from",
                        self->input->path);
      if (tl_condition_kind_needs_deaths (condition->kind) && !heap->has_lifetimes
          && heap->n_blocks > 0)
        return tl_fail (TL_EXIT_UNUSABLE,
                        "%s: This trace records no lifetimes, so it cannot tell blocks %s",
                        self->input->path, clause);
      if (tl_condition_kind_has_pattern (condition->kind)
          && !tl_sieve_knows_names (self->trace, condition))
        print_line ("traceloom-cli: warning: Nothing in the trace matches ", condition->text);
    }

  return TL_EXIT_DONE;
}

void
tl_command_clear (TlCommand *self)
{
  g_strfreev (self->arguments);
  g_strfreev (self->paths);
  g_free (self->start);
  g_free (self->end);
  g_free (self->tracks);
  g_strfreev (self->conditions);
  g_free (self->nodes);
  g_free (self->index_folder);
  g_strfreev (self->symbol_folders);
  g_clear_pointer (&self->input, tl_input_unref);
  g_clear_object (&self->trace);
  tl_filter_clear (&self->filter);
}
