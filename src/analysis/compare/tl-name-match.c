#include "tl-name-match.h"

#include <string.h>

/* "int main(int, char**) C" is "main", "PMPI_SEND" is "mpi_send" and "relax_" is "relax". */
static char *
dup_plain_name (const TlFunction *function)
{
  const char *label = function->label;
  const char *bracket = strchr (label, '(');
  gboolean has_parameters = bracket != NULL && bracket > label && bracket[-1] != ' ';
  const char *end = has_parameters ? bracket : label + strlen (label), *begin = label;
  int depth = 0;

  for (const char *at = label; has_parameters && at < end; at++)
    {
      depth += (*at == '<') - (*at == '>');
      if (depth == 0 && (*at == ' ' || *at == '*' || *at == '&'))
        begin = at + 1;
    }

  while (end > begin + 1 && (end[-1] == '_' || end[-1] == ' '))
    end--;
  if (end - begin > 5 && g_ascii_strncasecmp (begin, "PMPI_", 5) == 0)
    begin++;
  return begin < end ? g_ascii_strdown (begin, end - begin) : g_strdup (label);
}

static guint32
count_functions (TlTrace *trace)
{
  return tl_symbols_get_n_functions (tl_trace_get_symbols (trace));
}

static guint32
add_function (TlNameMatch *self, const TlFunction *function)
{
  g_ptr_array_add (self->functions, (gpointer) function);
  return self->functions->len - 1;
}

/* Each name is taken once, so that two functions of one trace never become one. */
static void
match_plain_names (TlNameMatch *self, TlTrace *after, const guint8 *is_taken)
{
  g_autoptr (GHashTable) plain = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint32 *ids = self->ids[TL_AFTER];

  for (guint32 id = self->functions->len; id-- > TL_ROOT + 1;)
    if (!is_taken[id])
      g_hash_table_insert (plain, dup_plain_name (self->functions->pdata[id]),
                           GUINT_TO_POINTER (id));

  for (guint32 id = TL_ROOT + 1; id < count_functions (after); id++)
    {
      const TlFunction *function = tl_trace_get_function (after, id);
      g_autofree char *name = NULL;

      if (function->namesake != id)
        ids[id] = ids[function->namesake];
      if (function->namesake != id || ids[id] != TL_ROOT)
        continue;

      name = dup_plain_name (function);
      ids[id] = GPOINTER_TO_UINT (g_hash_table_lookup (plain, name));
      if (!g_hash_table_remove (plain, name))
        ids[id] = add_function (self, function);
    }
}

TlNameMatch *
tl_name_match_new (TlTrace *before, TlTrace *after)
{
  TlNameMatch *self = g_new0 (TlNameMatch, 1);
  g_autoptr (GHashTable) exact = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint8 *is_taken = g_new0 (guint8, count_functions (before));
  guint32 *ids = self->ids[TL_BEFORE] = g_new0 (guint32, count_functions (before));

  self->functions = g_ptr_array_new ();
  add_function (self, tl_trace_get_function (before, TL_ROOT));
  for (guint32 id = TL_ROOT + 1; id < count_functions (before); id++)
    {
      const TlFunction *function = tl_trace_get_function (before, id);

      ids[id] = function->namesake == id ? add_function (self, function) : ids[function->namesake];
      g_hash_table_insert (exact, (gpointer) function->name, GUINT_TO_POINTER (ids[id]));
    }

  ids = self->ids[TL_AFTER] = g_new0 (guint32, count_functions (after));
  for (guint32 id = TL_ROOT + 1; id < count_functions (after); id++)
    {
      ids[id] =
          GPOINTER_TO_UINT (g_hash_table_lookup (exact, tl_trace_get_function (after, id)->name));
      is_taken[ids[id]] = TRUE;
    }

  match_plain_names (self, after, is_taken);
  return self;
}

void
tl_name_match_free (TlNameMatch *self)
{
  g_free (self->ids[TL_BEFORE]);
  g_free (self->ids[TL_AFTER]);
  g_ptr_array_unref (self->functions);
  g_free (self);
}
