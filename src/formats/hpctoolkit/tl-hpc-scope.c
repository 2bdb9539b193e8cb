#include "tl-hpc-scope.h"

#include "tl-mpi.h"

#include <string.h>

static const char *
get_base_name (const char *path)
{
  return strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
}

static TlRole
get_placeholder_role (const char *name)
{
  if (g_str_has_prefix (name, "<gpu copy"))
    return TL_ROLE_SEND;
  return g_str_equal (name, "<gpu sync>") || g_str_has_suffix (name, " wait>") ? TL_ROLE_RECEIVE
                                                                               : TL_ROLE_RUNTIME;
}

/* On a cluster these are built from source and installed anywhere. */
static gboolean
is_parallel_runtime (const char *base)
{
  static const char *const prefixes[] = { "libmpi", "mca_",      "libopen-", "libuc",
                                          "libpsm", "libfabric", "libpami",  "libgomp",
                                          "libomp", "libiomp",   "libcuda",  "libamdhip" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (base, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* A shared library is the user's own if it has sources and is not the system's. */
static TlRole
get_role (const char *name, const char *file, const char *module)
{
  TlRole role = tl_mpi_get_role (name + (g_ascii_strncasecmp (name, "PMPI_", 5) == 0));
  const char *base = module != NULL ? get_base_name (module) : "";

  if (role != TL_ROLE_USER)
    return role;
  if (name[0] == '<' && g_str_has_suffix (name, ">"))
    return get_placeholder_role (name);
  if (g_str_has_prefix (base, "libhpcrun") || g_str_has_prefix (base, "libmonitor"))
    return TL_ROLE_RUNTIME;

  if ((strstr (base, ".so") != NULL || strstr (base, "vdso") != NULL
       || strstr (base, "vmlinux") != NULL)
      && (file == NULL || is_parallel_runtime (base) || g_str_has_prefix (module, "/usr/")
          || g_str_has_prefix (module, "/lib")))
    return TL_ROLE_LIBRARY;
  return file != NULL && strstr (file, "/usr/include/") != NULL ? TL_ROLE_LIBRARY : TL_ROLE_USER;
}

/* hpcprof appends " [module]" to a name that has no source, and the tree has a column for that. */
static char *
dup_label (const char *name, const char *module)
{
  const char *bracket = g_strrstr (name, " [");

  if (module != NULL && name[0] != '<' && bracket != NULL && bracket != name
      && g_str_has_suffix (name, "]")
      && strncmp (bracket + 2, get_base_name (module), strlen (bracket) - 3) == 0)
    return g_strndup (name, (gsize) (bracket - name));
  return g_strdup (name);
}

guint32
tl_hpc_add_function (TlBuilder *builder, const char *name, const char *file, const char *module)
{
  g_autofree char *label = dup_label (name, module);
  gboolean is_placeholder = name[0] == '<' && g_str_has_suffix (name, ">");

  /* Placeholders are functions inside hpcrun, and where they are is of no interest. */
  return tl_symbols_add_function (tl_builder_get_symbols (builder),
                                  &(TlFunction){ .name = name,
                                                 .label = label,
                                                 .file = is_placeholder ? NULL : file,
                                                 .module = is_placeholder ? NULL : module,
                                                 .role = get_role (label, file, module) });
}

guint32
tl_hpc_add_address (TlBuilder *builder, const char *module, guint64 address)
{
  g_autofree char *name =
      g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x",
                       module != NULL ? get_base_name (module) : "<no module>", address);

  return tl_hpc_add_function (builder, name, NULL, module);
}

static guint32
add_child (const TlHpcScope *self, TlBuilder *builder, TlFrame frame)
{
  frame.site = self->site;
  return tl_builder_add_context (builder, self->context,
                                 tl_symbols_add_frame (tl_builder_get_symbols (builder), &frame));
}

static guint32
add_lexical_child (const TlHpcScope *self, TlBuilder *builder, TlEdge edge)
{
  return self->context != TL_ROOT
             ? add_child (self, builder,
                          (TlFrame){ .function = self->function, .edge = edge, .host = self->host })
             : TL_ROOT;
}

void
tl_hpc_scope_call (TlHpcScope *self, TlBuilder *builder, const TlFrame *frame)
{
  guint32 context = add_child (self, builder, *frame);

  *self = (TlHpcScope){ context, context, frame->function, frame->host, { NULL, 0 } };
}

void
tl_hpc_scope_loop (TlHpcScope *self, TlBuilder *builder)
{
  self->context = add_lexical_child (self, builder, TL_EDGE_LOOP);
  self->site = (TlSite){ NULL, 0 };
}

void
tl_hpc_scope_move (TlHpcScope *self, const char *file, guint32 line)
{
  self->site = (TlSite){ line > 0 ? file : NULL, line };
}

guint32
tl_hpc_scope_get_point (const TlHpcScope *self, TlBuilder *builder)
{
  return self->site.line > 0 ? add_lexical_child (self, builder, TL_EDGE_LINE) : self->context;
}

const char *
tl_hpc_intern_file (TlBuilder *builder, const char *file)
{
  if (file == NULL || *file == '\0' || g_str_has_suffix (file, "]")
      || strstr (file, "<unknown file>") != NULL || strstr (file, "~unknown-file~") != NULL)
    return NULL;
  return tl_symbols_intern (tl_builder_get_symbols (builder), file);
}
