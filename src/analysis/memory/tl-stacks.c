#include "tl-stacks.h"

#include "tl-memo.h"
#include "tl-pattern.h"

static void
append_key (GString *key, const TlCondition *condition)
{
  g_autofree char *text = g_strescape (condition->text, NULL);

  g_string_append_printf (key, " %d %d \"%s\"", condition->kind, condition->match, text);
}

/* Each context gets the set of steps at which a match can stand after its frame, from its parent's.
 */
static GBytes *
match_stacks (TlTrace *trace, gconstpointer condition)
{
  g_autoptr (TlPattern) pattern = tl_pattern_new (condition, NULL);
  g_autofree guint8 *steps = tl_pattern_match_frames (pattern, trace);
  const TlContext *contexts = tl_trace_get_contexts (trace);
  guint32 n_contexts = tl_trace_get_n_contexts (trace);
  guint8 gaps = tl_pattern_get_gaps (pattern), last = tl_pattern_get_last (pattern);
  guint8 *states = g_new0 (guint8, n_contexts);

  for (guint32 id = TL_ROOT + 1; id < n_contexts; id++)
    {
      guint above = states[contexts[id].parent];

      states[id] = (guint8) (((above << 1 | 1) & steps[contexts[id].frame]) | (above & gaps));
    }

  for (guint32 id = 0; id < n_contexts; id++)
    states[id] = (states[id] & last) != 0;
  return g_bytes_new_take (states, n_contexts);
}

/* A flag for each frame. */
static guint8 *
find_passed_over (TlTrace *trace, const TlFilter *filter)
{
  const TlSymbols *symbols = tl_trace_get_symbols (trace);
  guint32 n_frames = tl_symbols_get_n_frames (symbols);
  guint8 *is_passed = g_new0 (guint8, n_frames);

  for (guint32 id = 0; id < n_frames && filter->charges_own_code; id++)
    is_passed[id] =
        tl_trace_get_function (trace, tl_symbols_get_frames (symbols)[id].function)->role
        != TL_ROLE_USER;

  for (guint i = 0; i < tl_filter_get_n_conditions (filter); i++)
    if (tl_filter_get_condition (filter, i)->kind == TL_IF_HIDDEN)
      {
        g_autoptr (TlPattern) pattern = tl_pattern_new (tl_filter_get_condition (filter, i), NULL);
        g_autofree guint8 *is_hidden = tl_pattern_match_frames (pattern, trace);

        for (guint32 id = 0; id < n_frames; id++)
          is_passed[id] |= is_hidden[id];
      }

  return is_passed;
}

static GBytes *
find_owners (TlTrace *trace, gconstpointer filter)
{
  g_autofree guint8 *is_passed = find_passed_over (trace, filter);
  const TlContext *contexts = tl_trace_get_contexts (trace);
  guint32 n_contexts = tl_trace_get_n_contexts (trace);
  guint32 *owners = g_new0 (guint32, n_contexts);

  for (guint32 id = TL_ROOT + 1; id < n_contexts; id++)
    owners[id] = is_passed[contexts[id].frame] ? owners[contexts[id].parent] : id;
  return g_bytes_new_take (owners, n_contexts * sizeof *owners);
}

GBytes *
tl_stacks_match (TlTrace *trace, const TlCondition *condition)
{
  g_autoptr (GString) key = g_string_new ("stacks");

  append_key (key, condition);
  return tl_memo_get (trace, key->str, match_stacks, condition);
}

GBytes *
tl_stacks_find_owners (TlTrace *trace, const TlFilter *filter)
{
  g_autoptr (GString) key = g_string_new (filter->charges_own_code ? "own code" : "owners");

  if (!filter->charges_own_code && tl_filter_find_condition (filter, TL_IF_HIDDEN) == NULL)
    return NULL;

  for (guint i = 0; i < tl_filter_get_n_conditions (filter); i++)
    if (tl_filter_get_condition (filter, i)->kind == TL_IF_HIDDEN)
      append_key (key, tl_filter_get_condition (filter, i));
  return tl_memo_get (trace, key->str, find_owners, filter);
}
