#include "tl-coloring.h"

/* Okabe and Ito's colours, which all kinds of colour blindness tell apart. The warm ones are kept
 * for communication. */
static const TlColor cool_colors[] = { 0x56B4E9, 0x009E73, 0xCC79A7, 0x0072B2, 0xF0E442 };
static const TlColor warm_colors[] = { 0xE69F00, 0xD55E00 };

struct _TlColoring
{
  TlTrace *trace;
  TlColorMode mode;
  GHashTable *chosen[TL_N_COLOR_MODES];
  GHashTable *hidden[TL_N_COLOR_MODES];
  GHashTable *given; /* the colours of this mode's keys; NULL until needed */
  GBytes *resolved;
  const TlTheme *resolved_theme;
};

static guint32
count_functions (const TlColoring *self)
{
  return tl_symbols_get_n_functions (tl_trace_get_symbols (self->trace));
}

static void
forget_resolved (TlColoring *self)
{
  g_clear_pointer (&self->resolved, g_bytes_unref);
}

/* Later rounds of a palette are lighter and darker by turns. */
static TlColor
pick (const TlColor *colors, guint n_colors, guint index)
{
  guint round = index / n_colors % 3;

  return tl_color_mix (colors[index % n_colors], round == 1 ? 0xFFFFFF : 0, round > 0 ? 0.42 : 0);
}

/* A key is warm if most of its functions communicate. */
static void
give_colors (TlColoring *self)
{
  g_autoptr (GHashTable) votes = g_hash_table_new (NULL, NULL);
  guint n_cool = 0, n_warm = 0;

  for (guint32 id = TL_ROOT + 1; id < count_functions (self); id++)
    {
      const TlFunction *function = tl_trace_get_function (self->trace, id);
      gpointer key = (gpointer) tl_legend_get_key (function, self->mode);

      g_hash_table_insert (votes, key,
                           GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (votes, key))
                                            + (tl_role_is_communication (function->role) ? 1
                                               : function->role == TL_ROLE_USER          ? -1
                                                                                         : 0)));
    }

  self->given = g_hash_table_new (NULL, NULL);
  for (guint32 id = TL_ROOT + 1; id < count_functions (self); id++)
    {
      gpointer key =
          (gpointer) tl_legend_get_key (tl_trace_get_function (self->trace, id), self->mode);

      if (key != NULL && !g_hash_table_contains (self->given, key))
        g_hash_table_insert (
            self->given, key,
            GUINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (votes, key)) > 0
                                  ? pick (warm_colors, G_N_ELEMENTS (warm_colors), n_warm++)
                                  : pick (cool_colors, G_N_ELEMENTS (cool_colors), n_cool++)));
    }
}

TlColoring *
tl_coloring_new (TlTrace *trace)
{
  TlColoring *self = g_new0 (TlColoring, 1);

  self->trace = trace;
  for (guint mode = 0; mode < TL_N_COLOR_MODES; mode++)
    {
      self->chosen[mode] = g_hash_table_new (NULL, NULL);
      self->hidden[mode] = g_hash_table_new (NULL, NULL);
    }
  return self;
}

void
tl_coloring_free (TlColoring *self)
{
  for (guint mode = 0; mode < TL_N_COLOR_MODES; mode++)
    {
      g_hash_table_unref (self->chosen[mode]);
      g_hash_table_unref (self->hidden[mode]);
    }
  g_clear_pointer (&self->given, g_hash_table_unref);
  forget_resolved (self);
  g_free (self);
}

TlColorMode
tl_coloring_get_mode (const TlColoring *self)
{
  return self->mode;
}

void
tl_coloring_set_mode (TlColoring *self, TlColorMode mode)
{
  self->mode = mode;
  g_clear_pointer (&self->given, g_hash_table_unref);
  forget_resolved (self);
}

void
tl_coloring_choose (TlColoring *self, const char *key, TlColor color)
{
  g_hash_table_insert (self->chosen[self->mode], (gpointer) key, GUINT_TO_POINTER (color));
  forget_resolved (self);
}

void
tl_coloring_set_hidden (TlColoring *self, const char *key, gboolean is_hidden)
{
  if (is_hidden)
    g_hash_table_add (self->hidden[self->mode], (gpointer) key);
  else
    g_hash_table_remove (self->hidden[self->mode], key);
  forget_resolved (self);
}

gboolean
tl_coloring_is_hidden (const TlColoring *self, const char *key)
{
  return g_hash_table_contains (self->hidden[self->mode], key);
}

guint
tl_coloring_count_hidden (const TlColoring *self)
{
  return g_hash_table_size (self->hidden[self->mode]);
}

void
tl_coloring_show_all (TlColoring *self)
{
  g_hash_table_remove_all (self->hidden[self->mode]);
  forget_resolved (self);
}

void
tl_coloring_forget_choices (TlColoring *self)
{
  g_hash_table_remove_all (self->chosen[self->mode]);
  forget_resolved (self);
}

TlColor
tl_coloring_get_color (TlColoring *self, const TlTheme *theme, guint32 id)
{
  const TlFunction *function = tl_trace_get_function (self->trace, id);
  const char *key = tl_legend_get_key (function, self->mode);
  gpointer color;

  if (g_hash_table_lookup_extended (self->chosen[self->mode], key, NULL, &color))
    return GPOINTER_TO_UINT (color);
  if (self->mode == TL_COLOR_BY_FUNCTION)
    return tl_theme_get_function_color (theme, function);

  if (self->given == NULL)
    give_colors (self);
  if (!g_hash_table_lookup_extended (self->given, key, NULL, &color))
    return theme->functions[TL_ROLE_RUNTIME][1];
  return tl_color_mix (GPOINTER_TO_UINT (color), theme->background, 0.15);
}

GBytes *
tl_coloring_resolve (TlColoring *self, const TlTheme *theme)
{
  TlColor *colors;

  if (self->resolved != NULL && self->resolved_theme == theme)
    return self->resolved;

  colors = g_new (TlColor, count_functions (self));
  for (guint32 id = 0; id < count_functions (self); id++)
    colors[id] = tl_coloring_is_hidden (
                     self, tl_legend_get_key (tl_trace_get_function (self->trace, id), self->mode))
                     ? TL_NO_COLOR
                     : tl_coloring_get_color (self, theme, id);

  forget_resolved (self);
  self->resolved_theme = theme;
  self->resolved = g_bytes_new_take (colors, count_functions (self) * sizeof (TlColor));
  return self->resolved;
}

GArray *
tl_coloring_list (const TlColoring *self)
{
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (TlColorChoice));

  for (guint i = 0; i < 2 * TL_N_COLOR_MODES; i++)
    {
      GHashTable *table = (i % 2 == 0 ? self->chosen : self->hidden)[i / 2];
      g_autoptr (GList) keys =
          g_list_sort (g_hash_table_get_keys (table), (GCompareFunc) g_strcmp0);

      for (GList *key = keys; key != NULL; key = key->next)
        g_array_append_vals (
            choices,
            &(TlColorChoice){ i / 2, key->data, i % 2 != 0,
                              GPOINTER_TO_UINT (g_hash_table_lookup (table, key->data)) },
            1);
    }

  return choices;
}
