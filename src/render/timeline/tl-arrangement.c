#include "tl-arrangement.h"

#include "tl-time.h"

struct _TlArrangement
{
  GHashTable *choices;
  guint last_pin;
  int size;
  char *filter;
  GPtrArray *patterns;
};

TlArrangement *
tl_arrangement_new (void)
{
  TlArrangement *self = g_new0 (TlArrangement, 1);

  self->choices = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) g_pattern_spec_free);
  return self;
}

void
tl_arrangement_free (TlArrangement *self)
{
  g_hash_table_unref (self->choices);
  g_ptr_array_unref (self->patterns);
  g_free (self->filter);
  g_free (self);
}

TlRowChoice
tl_arrangement_get (const TlArrangement *self, guint64 subject)
{
  const TlRowChoice *choice = self != NULL ? g_hash_table_lookup (self->choices, &subject) : NULL;

  return choice != NULL ? *choice : (TlRowChoice){ .subject = subject };
}

void
tl_arrangement_set (TlArrangement *self, const TlRowChoice *choice)
{
  TlRowChoice *copy = g_memdup2 (choice, sizeof *choice);

  copy->size = CLAMP (copy->size, TL_LEAST_SIZE - self->size, TL_GREATEST_SIZE - self->size);
  g_hash_table_add (self->choices, copy);
}

void
tl_arrangement_set_pinned (TlArrangement *self, guint64 subject, gboolean is_pinned)
{
  TlRowChoice choice = tl_arrangement_get (self, subject);

  choice.pin = is_pinned ? ++self->last_pin : 0;
  tl_arrangement_set (self, &choice);
}

static int
compare_pins (gconstpointer a, gconstpointer b)
{
  const TlRowChoice *left = a, *right = b;

  return left->pin != right->pin ? TL_COMPARE (left->pin, right->pin)
                                 : TL_COMPARE (left->subject, right->subject);
}

static void
add_if_pinned (gpointer choice, gpointer unused, gpointer pinned)
{
  if (((TlRowChoice *) choice)->pin > 0)
    g_array_append_vals (pinned, choice, 1);
}

GArray *
tl_arrangement_list_pinned (const TlArrangement *self)
{
  GArray *pinned = g_array_new (FALSE, FALSE, sizeof (TlRowChoice));

  if (self != NULL)
    g_hash_table_foreach (self->choices, add_if_pinned, pinned);
  g_array_sort (pinned, compare_pins);
  return pinned;
}

static void
count_if_hidden (gpointer choice, gpointer unused, gpointer count)
{
  *(guint *) count += ((TlRowChoice *) choice)->is_hidden != FALSE;
}

guint
tl_arrangement_count_hidden (const TlArrangement *self)
{
  guint count = 0;

  g_hash_table_foreach (self->choices, count_if_hidden, &count);
  return count;
}

static void
show (gpointer choice, gpointer unused, gpointer user_data)
{
  ((TlRowChoice *) choice)->is_hidden = FALSE;
}

void
tl_arrangement_show_all (TlArrangement *self)
{
  g_hash_table_foreach (self->choices, show, NULL);
}

int
tl_arrangement_get_size (const TlArrangement *self)
{
  return self != NULL ? self->size : 0;
}

void
tl_arrangement_set_size (TlArrangement *self, int size)
{
  self->size = CLAMP (size, TL_LEAST_SIZE, TL_GREATEST_SIZE);
}

const char *
tl_arrangement_get_filter (const TlArrangement *self)
{
  return self != NULL ? self->filter : NULL;
}

void
tl_arrangement_set_filter (TlArrangement *self, const char *filter)
{
  g_autofree char *folded = g_utf8_casefold (filter != NULL ? filter : "", -1);
  g_auto (GStrv) parts = g_strsplit (folded, ",", -1);

  g_ptr_array_set_size (self->patterns, 0);
  for (guint i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *pattern = g_strconcat ("*", g_strstrip (parts[i]), "*", NULL);

      if (parts[i][0] != '\0')
        g_ptr_array_add (self->patterns, g_pattern_spec_new (pattern));
    }

  g_free (self->filter);
  self->filter = self->patterns->len > 0 ? g_strdup (filter) : NULL;
}

gboolean
tl_arrangement_accepts (const TlArrangement *self, const char *name)
{
  g_autofree char *folded = NULL;

  if (tl_arrangement_get_filter (self) == NULL)
    return TRUE;

  folded = g_utf8_casefold (name, -1);
  for (guint i = 0; i < self->patterns->len; i++)
    if (g_pattern_match_string (self->patterns->pdata[i], folded))
      return TRUE;
  return FALSE;
}

void
tl_arrangement_reset (TlArrangement *self)
{
  g_hash_table_remove_all (self->choices);
  tl_arrangement_set_filter (self, NULL);
  self->size = 0;
}

GArray *
tl_arrangement_list (const TlArrangement *self)
{
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (TlRowChoice));
  GHashTableIter iter;
  gpointer choice;

  g_hash_table_iter_init (&iter, self->choices);
  while (g_hash_table_iter_next (&iter, NULL, &choice))
    g_array_append_vals (choices, choice, 1);
  g_array_sort (choices, compare_pins);
  return choices;
}
