#pragma once

#include <gio/gio.h>

/* The states of an action, in the order of an enumeration. */
#define TL_CHOICES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static inline GSimpleAction *
tl_actions_get (GSimpleActionGroup *actions, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (actions), name));
}

/* The place of an action's state among `choices`, or 0 if it is none of them. */
static inline guint
tl_actions_get_choice (GSimpleActionGroup *actions, const char *name, const char *const *choices)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (actions), name);

  for (guint i = 0; choices[i] != NULL; i++)
    if (g_str_equal (choices[i], g_variant_get_string (state, NULL)))
      return i;
  return 0;
}

static inline gboolean
tl_actions_is_on (GSimpleActionGroup *actions, const char *name)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (actions), name);

  return g_variant_get_boolean (state);
}
