/* This uses libdw and not libdwfl, which may ask a debuginfod server for what it lacks. */

#include "tl-binary.h"

#ifdef HAVE_LIBDW

#include "tl-demangle.h"
#include "tl-dwarf.h"
#include "tl-ranges.h"
#include "tl-scope.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

typedef struct
{
  int fd;
  Elf *elf;
} File;

struct _TlBinary
{
  File code;
  File debug; /* a separate file, if there is one */
  TlRanges symbols;
  GPtrArray *names; /* by the symbols' values; they belong to libelf */
  TlDwarf *dwarf;
  GStringChunk *strings;
};

static void
close_file (File *file)
{
  elf_end (file->elf);
  if (file->fd >= 0)
    close (file->fd);
  *file = (File){ -1, NULL };
}

/* Paths come from traces, and merely opening a device can have effects. */
static gboolean
open_file (File *file, const char *path)
{
  tl_scope_note_path (path);
  file->fd = g_file_test (path, G_FILE_TEST_IS_REGULAR)
                 ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                 : -1;
  file->elf = file->fd >= 0 ? elf_begin (file->fd, ELF_C_READ, NULL) : NULL;
  if (elf_kind (file->elf) != ELF_K_ELF)
    close_file (file);
  return file->elf != NULL;
}

static char *
dup_build_id (Elf *elf)
{
  gconstpointer bytes = NULL;
  gssize size_bytes = dwelf_elf_gnu_build_id (elf, &bytes);
  GString *text = g_string_new (NULL);

  for (gssize i = 0; i < size_bytes; i++)
    g_string_append_printf (text, "%02x", ((const guint8 *) bytes)[i]);
  return g_string_free (text, FALSE);
}

static void
open_debug_file (TlBinary *self, const char *path)
{
  g_autofree char *id = dup_build_id (self->code.elf);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);
  GElf_Word checksum;
  const char *link = dwelf_elf_gnu_debuglink (self->code.elf, &checksum);

  if (strlen (id) > 2)
    g_ptr_array_add (candidates,
                     g_strdup_printf ("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2));
  if (link != NULL)
    {
      g_ptr_array_add (candidates, g_build_filename (folder, link, NULL));
      g_ptr_array_add (candidates, g_build_filename (folder, ".debug", link, NULL));
    }

  for (guint i = 0; i < candidates->len && self->debug.elf == NULL; i++)
    {
      g_autofree char *found_id =
          open_file (&self->debug, candidates->pdata[i]) ? dup_build_id (self->debug.elf) : NULL;

      if (g_strcmp0 (found_id, id) != 0)
        close_file (&self->debug);
    }
}

/* Of several names for one address, the one that a programmer would have written ranks first. */
static guint32
rank_symbol (const GElf_Sym *symbol, const char *name)
{
  return 2 * (guint32) MIN (strspn (name, "_"), 8) + (GELF_ST_BIND (symbol->st_info) == STB_LOCAL);
}

/* Variables count too, since a data-centric profile has nodes for them. */
static gboolean
read_symbols (TlBinary *self, Elf *elf, GElf_Word type)
{
  for (Elf_Scn *section = NULL; elf != NULL && (section = elf_nextscn (elf, section)) != NULL;)
    {
      GElf_Shdr header;
      GElf_Sym symbol;
      Elf_Data *data = gelf_getshdr (section, &header) != NULL && header.sh_type == type
                           ? elf_getdata (section, NULL)
                           : NULL;

      for (int i = 0; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
        {
          const char *name = elf_strptr (elf, header.sh_link, symbol.st_name);
          guint kind = GELF_ST_TYPE (symbol.st_info);

          if (name == NULL || *name == '\0' || symbol.st_shndx == SHN_UNDEF
              || (kind != STT_FUNC && kind != STT_GNU_IFUNC && kind != STT_OBJECT))
            continue;

          tl_ranges_add (&self->symbols,
                         &(TlRange){ symbol.st_value, symbol.st_value + symbol.st_size,
                                     self->names->len, rank_symbol (&symbol, name) });
          g_ptr_array_add (self->names, (gpointer) name);
        }
    }

  return self->names->len > 0;
}

gboolean
tl_binary_is_supported (void)
{
  return TRUE;
}

TlBinary *
tl_binary_open (const char *path)
{
  TlBinary *self;
  File code;

  elf_version (EV_CURRENT);
  if (!open_file (&code, path))
    return NULL;

  self = g_new (TlBinary, 1);
  *self = (TlBinary){ .code = code,
                      .debug = { -1, NULL },
                      .names = g_ptr_array_new (),
                      .strings = g_string_chunk_new (1024) };
  self->dwarf = tl_dwarf_new (code.elf, self->strings);
  if (self->dwarf == NULL)
    open_debug_file (self, path);
  if (self->debug.elf != NULL)
    self->dwarf = tl_dwarf_new (self->debug.elf, self->strings);

  if (!read_symbols (self, code.elf, SHT_SYMTAB)
      && !read_symbols (self, self->debug.elf, SHT_SYMTAB))
    read_symbols (self, code.elf, SHT_DYNSYM);
  tl_ranges_sort (&self->symbols);
  return self;
}

void
tl_binary_free (TlBinary *self)
{
  g_clear_pointer (&self->dwarf, tl_dwarf_free);
  close_file (&self->debug);
  close_file (&self->code);
  tl_ranges_clear (&self->symbols);
  g_ptr_array_unref (self->names);
  g_string_chunk_free (self->strings);
  g_free (self);
}

TlPlace *
tl_binary_look_up (TlBinary *self, guint64 address)
{
  guint32 symbol = tl_ranges_find (&self->symbols, address);
  TlLevel levels[TL_MOST_LEVELS];
  TlSite site = { NULL, 0 };
  guint n_levels = 1;

  if (symbol == TL_NONE)
    return NULL;

  levels[0] = (TlLevel){ .name = tl_demangle (self->names->pdata[symbol], self->strings) };
  if (self->dwarf != NULL)
    n_levels = tl_dwarf_look_up (self->dwarf, address, levels, &site);
  return tl_place_new (levels, n_levels, site);
}

#else

gboolean
tl_binary_is_supported (void)
{
  return FALSE;
}

TlBinary *
tl_binary_open (const char *path)
{
  return NULL;
}

void
tl_binary_free (TlBinary *self)
{
}

TlPlace *
tl_binary_look_up (TlBinary *self, guint64 address)
{
  return NULL;
}

#endif
