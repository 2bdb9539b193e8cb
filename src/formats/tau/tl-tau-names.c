#include "tl-tau-names.h"

#include "tl-mpi.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Takes " [{FILE} {LINE,COLUMN}...]" out of a name, and returns the file. */
static char *
cut_position (GString *label, guint32 *line)
{
  const char *start = strstr (label->str, " [{");
  const char *middle = start != NULL ? strstr (start, "} {") : NULL;
  const char *end = middle != NULL ? strstr (middle, "}]") : NULL;
  char *file;

  if (end == NULL)
    return NULL;

  file = g_strndup (start + 3, (gsize) (middle - start - 3));
  *line = (guint32) g_ascii_strtoull (middle + 3, NULL, 10);
  g_string_erase (label, start - label->str, end + 2 - start);
  return file;
}

static char *
dup_main_group (const char *groups)
{
  g_auto (GStrv) names = g_strsplit (groups != NULL ? groups : "", "|", 3);

  for (guint i = 0; names[i] != NULL; i++)
    if (!g_str_equal (g_strstrip (names[i]), "TAU_CALLPATH"))
      return g_strdup (names[i]);

  return NULL;
}

static TlRole
get_role (const char *name, const char *group)
{
  if (g_str_has_prefix (name, ".TAU ") || g_str_equal (name, "taupreload_main")
      || g_strcmp0 (group, "TRACER") == 0)
    return TL_ROLE_RUNTIME;
  if (g_str_has_prefix (name, "pthread_"))
    return TL_ROLE_LIBRARY;
  return tl_mpi_get_role (name);
}

guint32
tl_tau_add_frame (TlBuilder *builder, const char *name, const char *groups)
{
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  TlFrame frame = { .edge = TL_EDGE_CALLED };
  g_autoptr (GString) label = g_string_new (name);
  g_autofree char *file = cut_position (label, &frame.line);
  g_autofree char *group = dup_main_group (groups);
  TlFunction function = { .name = name,
                          .label = label->len > 0 ? label->str : NULL,
                          .file = file,
                          .group = group,
                          .role = get_role (name, group) };

  frame.function = tl_symbols_add_function (symbols, &function);
  return tl_symbols_add_frame (symbols, &frame);
}

guint32
tl_tau_add_thread (TlBuilder *builder, guint32 node, guint32 context, guint32 thread)
{
  g_autofree char *name = context == 0
                              ? g_strdup_printf (_ ("Thread %u"), thread)
                              : g_strdup_printf (_ ("Context %u, thread %u"), context, thread);

  return tl_builder_add_track (builder, tl_mpi_add_rank (builder, node), TL_TRACK_THREAD,
                               tl_id_pair (context, thread), name);
}

TlUnit
tl_tau_get_metric_unit (const char *name)
{
  static const char *const clocks[] = { "TIME", "GET_TIME_OF_DAY", "LINUX_TIMERS", "CLOCK_GET_TIME",
                                        NULL };

  return g_strv_contains (clocks, name) || g_str_has_suffix (name, "_TIME") ? TL_UNIT_MICROSECONDS
                                                                            : TL_UNIT_NONE;
}
