#include "tl-hpc-names.h"

#include "tl-binary.h"
#include "tl-hpcstruct.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MOST_LISTED 12

typedef struct
{
  char *name;   /* without its folder */
  char *origin; /* the file that names it, or NULL */
  TlHpcstruct *structure;
  TlBinary *binary;
  gboolean is_from_recorded_path;
  GHashTable *places; /* by address */
} Module;

struct _TlHpcNames
{
  char *folder;
  char *parent;
  char **user_folders;
  GCancellable *cancellable;

  GMutex lock; /* for the rest */
  GHashTable *modules;
  TlBuilder *warnings;
};

static void
free_module (gpointer data)
{
  Module *module = data;

  g_hash_table_unref (module->places);
  g_clear_pointer (&module->structure, tl_hpcstruct_free);
  g_clear_pointer (&module->binary, tl_binary_free);
  g_free (module->name);
  g_free (module->origin);
  g_free (module);
}

static void
try_structure (TlHpcNames *self, Module *module, const char *folder, const char *subfolder)
{
  static const char *const endings[] = { ".hpcstruct", "-gpucfg-yes.hpcstruct",
                                         "-gpucfg-no.hpcstruct" };

  for (guint i = 0; i < G_N_ELEMENTS (endings) && module->origin == NULL; i++)
    {
      g_autofree char *name = g_strconcat (subfolder, module->name, endings[i], NULL);
      g_autofree char *path = tl_find_file (folder, name);
      g_autoptr (GError) error = NULL;

      if (path != NULL)
        module->structure = tl_hpcstruct_read (path, self->cancellable, self->warnings, &error);
      if (module->structure != NULL)
        module->origin = g_steal_pointer (&path);
      if (error != NULL)
        tl_builder_warn (self->warnings, NULL, TL_NO_OFFSET, error->message);
    }
}

static void
try_binary (Module *module, const char *folder, const char *subfolder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, subfolder, name, NULL);

  if (module->origin == NULL && (module->binary = tl_binary_open (path)) != NULL)
    module->origin = g_steal_pointer (&path);
}

/* A folder that the user gave may hold the files themselves, a prefix, or another machine's root.
 */
static void
find_module (TlHpcNames *self, Module *module, const char *recorded)
{
  try_structure (self, module, self->folder, "structs/");
  for (char **folder = self->user_folders; folder != NULL && *folder != NULL; folder++)
    {
      try_structure (self, module, *folder, "");
      try_structure (self, module, *folder, "structs/");
      try_binary (module, *folder, "", recorded);
      for (const char *const *subfolder = (const char *const[]){ "", "bin", "lib", "lib64", NULL };
           *subfolder != NULL; subfolder++)
        try_binary (module, *folder, *subfolder, module->name);
    }

  try_structure (self, module, self->folder, "");
  try_structure (self, module, self->parent, "");
  try_binary (module, self->folder, "", module->name);
  try_binary (module, self->folder, "gpubins", module->name);
  try_binary (module, self->folder, "vdso", module->name);
  try_binary (module, self->parent, "", module->name);
  module->is_from_recorded_path = module->origin == NULL && g_path_is_absolute (recorded);
  try_binary (module, g_path_is_absolute (recorded) ? "/" : self->folder, "", recorded);
}

TlHpcNames *
tl_hpc_names_new (const TlInput *input, GCancellable *cancellable)
{
  TlHpcNames *self = g_new0 (TlHpcNames, 1);

  self->folder = g_path_get_dirname (input->files->pdata[0]);
  self->parent = g_path_get_dirname (self->folder);
  self->user_folders = input->symbol_folders;
  self->cancellable = cancellable;
  self->modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_module);
  self->warnings = tl_builder_new ();
  g_mutex_init (&self->lock);
  return self;
}

void
tl_hpc_names_free (TlHpcNames *self)
{
  g_mutex_clear (&self->lock);
  g_clear_pointer (&self->warnings, tl_builder_free);
  g_hash_table_unref (self->modules);
  g_free (self->folder);
  g_free (self->parent);
  g_free (self);
}

const TlPlace *
tl_hpc_names_look_up (TlHpcNames *self, const char *recorded, guint64 address)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Module *module = g_hash_table_lookup (self->modules, recorded);
  gpointer place = NULL;

  if (module == NULL)
    {
      module = g_new (Module, 1);
      *module =
          (Module){ .name = g_path_get_basename (recorded),
                    .places = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free) };
      find_module (self, module, recorded);
      g_hash_table_insert (self->modules, g_strdup (recorded), module);
    }

  if (module->origin != NULL
      && !g_hash_table_lookup_extended (module->places, &address, NULL, &place))
    {
      place = module->structure != NULL ? tl_hpcstruct_look_up (module->structure, address)
                                        : tl_binary_look_up (module->binary, address);
      g_hash_table_insert (module->places, g_memdup2 (&address, sizeof address), place);
    }

  return place;
}

static void
warn_of_missing (TlBuilder *builder, const char *names)
{
  g_autofree char *message = g_strdup_printf (
      tl_binary_is_supported ()
          ? _ ("No binary or structure file was found for these modules, so their code is shown by "
               "address: %s. Add the folder that has them (--symbols on the command line)")
          : _ ("This build lacks libdw, and no structure file was found for these modules, so "
               "their code is shown by address: %s"),
      names);

  tl_builder_warn (builder, NULL, TL_NO_OFFSET, message);
  tl_builder_set_advice (builder, TL_TOPIC_SYMBOLS,
                         _ ("Some code has no names, because its binaries were not found"));
}

static void
add_to_list (GString *list, guint *n_listed, const char *name)
{
  if ((*n_listed)++ <= MOST_LISTED)
    g_string_append_printf (list, "%s%s", *n_listed > 1 ? ", " : "",
                            *n_listed > MOST_LISTED ? "…" : name);
}

/* Nothing records a build id. But if a system's library is not at its path, this is another system.
 */
void
tl_hpc_names_report (TlHpcNames *self, TlBuilder *builder)
{
  g_autoptr (GList) paths =
      g_list_sort (g_hash_table_get_keys (self->modules), (GCompareFunc) strcmp);
  g_autoptr (GString) missing = g_string_new (NULL);
  g_autoptr (GString) local = g_string_new (NULL);
  g_autofree char *doubt = NULL;
  guint n_missing = 0, n_local = 0;
  gboolean is_elsewhere = FALSE;

  for (const GList *path = paths; path != NULL; path = path->next)
    {
      const Module *module = g_hash_table_lookup (self->modules, path->data);
      g_autofree char *key = g_strdup_printf (_ ("Names in %s"), module->name);

      if (module->origin != NULL)
        tl_builder_add_property (builder, TL_NONE, key, module->origin);
      else
        add_to_list (missing, &n_missing, module->name);

      if (module->origin != NULL && module->is_from_recorded_path)
        add_to_list (local, &n_local, module->name);
      is_elsewhere |=
          module->origin == NULL
          && (g_str_has_prefix (path->data, "/usr/lib") || g_str_has_prefix (path->data, "/lib"));
    }

  if (n_missing > 0)
    warn_of_missing (builder, missing->str);
  doubt = g_strdup_printf (
      _ ("The run seems to be from another system. The names in these modules come from this one’s "
         "files, and are wrong if those are other builds: %s"),
      local->str);
  if (is_elsewhere && n_local > 0)
    tl_builder_warn (builder, NULL, TL_NO_OFFSET, doubt);
  tl_builder_join (builder, g_steal_pointer (&self->warnings));
}
