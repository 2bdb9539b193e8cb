#pragma once

#include "tl-filter.h"
#include "tl-loader.h"
#include "tl-output.h"

typedef enum
{
  TL_EXIT_DONE = 0,
  TL_EXIT_UNUSABLE = 1, /* the input or the output */
  TL_EXIT_USAGE = 2,
} TlExit;

/* One run of a command: the options that commands share, and the trace. */
typedef struct
{
  const char *name;
  const char *summary;
  char **arguments;

  char **paths;
  char *start;
  char *end;
  char *tracks;
  char **conditions;
  char *nodes;
  char **symbol_folders;
  gboolean align_clocks;
  gboolean no_index;
  char *index_folder;

  TlInput *input;
  TlTrace *trace;
  TlFilter filter;
} TlCommand;

TlExit tl_command_summary (TlCommand *self);
TlExit tl_command_tree (TlCommand *self);
TlExit tl_command_dump (TlCommand *self);
TlExit tl_command_render (TlCommand *self);
TlExit tl_command_export (TlCommand *self);
TlExit tl_command_tau2vtf (TlCommand *self);

/* These steps print their own errors, and return TL_EXIT_DONE if the command can go on. */

/* `entries` may be NULL. With `has_filter` it also takes the options that choose
 * part of a trace or move its clocks. */
TlExit tl_command_parse (TlCommand *self, const GOptionEntry *entries, gboolean has_filter);

/* Sets `input` to the one trace that the paths hold. */
TlExit tl_command_locate (TlCommand *self);

/* Locates and reads the trace, prints its warnings and sets `filter`. */
TlExit tl_command_load (TlCommand *self);

/* After loading: the metric of that name, or for NULL the default, which may be TL_NONE. */
TlExit tl_command_choose_metric (const TlCommand *self, const char *name, guint *found);

/* Adds the conditions of an option to a filter. `texts` may be NULL. */
TlExit tl_parse_conditions (const char *option, char **texts, TlFilter *filter);

/* After loading: fails if the trace cannot answer a condition, and warns of names that it lacks. */
TlExit tl_command_check_conditions (const TlCommand *self, const TlFilter *filter);

void tl_command_clear (TlCommand *self);

/* The reader's warnings, and then those about formulas. */
char **tl_list_warnings (TlTrace *trace);
void tl_print_warnings (TlTrace *trace);

/* Prints a line to standard error and returns `code`. */
TlExit tl_fail (TlExit code, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlCommand, tl_command_clear)
