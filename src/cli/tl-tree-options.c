#include "tl-tree-options.h"

#include "tl-added-metrics.h"

#include <string.h>

#define MOST_SUGGESTIONS 5

void
tl_tree_options_clear (TlTreeOptions *self)
{
  g_clear_pointer (&self->metric, g_free);
  for (guint kind = 0; kind < TL_N_EDITS; kind++)
    g_clear_pointer (&self->functions[kind], g_strfreev);
}

TlExit
tl_command_choose_function (const TlCommand *self, const char *name, guint32 *found)
{
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (self->trace));
  g_autoptr (GString) similar = g_string_new (NULL);
  guint n_similar = 0, n_overloads = 0;

  for (guint32 id = TL_ROOT + 1; id < n_functions; id++)
    {
      const TlFunction *function = tl_trace_get_function (self->trace, id);

      if (g_str_equal (function->name, name) || g_str_equal (function->label, name))
        {
          *found = id;
          return TL_EXIT_DONE;
        }

      if (function->namesake != id || strstr (function->label, name) == NULL)
        continue;
      if (g_str_has_prefix (function->label, name) && function->label[strlen (name)] == '('
          && n_overloads++ == 0)
        *found = id;
      if (n_similar++ < MOST_SUGGESTIONS)
        g_string_append_printf (similar, "%s\"%s\"", n_similar > 1 ? ", " : "; this trace has ",
                                function->label);
    }

  return n_overloads == 1 ? TL_EXIT_DONE
                          : tl_fail (TL_EXIT_UNUSABLE, "%s: There is no function \"%s\"%s",
                                     self->input->path, name, similar->str);
}

/* A text that is no metric's name and has no operator is a name that was misspelt. */
static TlExit
choose_metric (const char *text, const TlCommand *command, TlTreeQuestion *question)
{
  g_autoptr (TlMetricSet) own = tl_metric_set_new (command->trace);
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;
  g_autoptr (GError) error = NULL;

  question->order.metric = text != NULL ? tl_metric_set_find (own, text) : TL_NONE;
  if (question->order.metric != TL_NONE || text == NULL || strpbrk (text, "+-*/^(\"$") == NULL)
    {
      question->metrics = g_steal_pointer (&own);
      return question->order.metric != TL_NONE
                 ? TL_EXIT_DONE
                 : tl_command_choose_metric (command, text, &question->order.metric);
    }

  question->order.metric = own->n_metrics;
  question->metrics =
      tl_metric_set_new_with_formula (own, own->n_metrics, "", valid, TL_STYLE_AUTOMATIC, &error);
  if (question->metrics == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: In the formula, at character %ld: %s",
                    command->input->path, g_utf8_strlen (valid, MAX (error->code, 0)) + 1,
                    error->message);
  return TL_EXIT_DONE;
}

TlExit
tl_tree_options_apply (const TlTreeOptions *self,
                       const TlCommand *command,
                       TlTreeQuestion *question)
{
  g_autoptr (GArray) edits = g_array_new (FALSE, FALSE, sizeof (TlEdit));
  TlExit code = choose_metric (self->metric, command, question);

  for (TlEditKind kind = 0; kind < TL_N_EDITS; kind++)
    for (char **name = self->functions[kind]; code == TL_EXIT_DONE && name != NULL && *name != NULL;
         name++)
      {
        TlEdit edit = { kind, TL_ROOT };

        code = tl_command_choose_function (command, *name, &edit.function);
        g_array_append_val (edits, edit);
      }

  if (self->folds)
    g_array_append_vals (edits, &(const TlEdit){ .kind = TL_EDIT_FOLD }, 1);
  question->edits = g_bytes_new (edits->data, edits->len * sizeof (TlEdit));
  question->centre = TL_NONE;
  return code;
}
