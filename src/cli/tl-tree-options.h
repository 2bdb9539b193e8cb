#pragma once

#include "tl-command.h"
#include "tl-tree-answer.h"

/* The options that the tree and the flame graph share. */
typedef struct
{
  char *metric;
  char **functions[TL_N_EDITS]; /* by TlEditKind */
  gboolean folds;
} TlTreeOptions;

/* clang-format off */
#define TL_TREE_OPTION_ENTRIES(options) \
  { "metric", 0, 0, G_OPTION_ARG_FILENAME, &(options).metric, \
    "Show this metric, or a formula over metrics", "NAME" }, \
  { "focus", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).functions[TL_EDIT_FOCUS], \
    "Count only the calls of this function", "FUNCTION" }, \
  { "hide", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).functions[TL_EDIT_HIDE], \
    "Give this function's cost and callees to its callers", "FUNCTION" }, \
  { "collapse", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).functions[TL_EDIT_COLLAPSE], \
    "Count this function's callees as part of it", "FUNCTION" }, \
  { "fold-recursion", 0, 0, G_OPTION_ARG_NONE, &(options).folds, \
    "Join each recursive call with the outer one", NULL }
/* clang-format on */

void tl_tree_options_clear (TlTreeOptions *self);

/* These two come after loading, and print their errors. */

/* Sets the question's metrics, sorted metric and edits. */
TlExit tl_tree_options_apply (const TlTreeOptions *self,
                              const TlCommand *command,
                              TlTreeQuestion *question);

/* By its name, its label, or the label without parameters. */
TlExit tl_command_choose_function (const TlCommand *self, const char *name, guint32 *found);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlTreeOptions, tl_tree_options_clear)
