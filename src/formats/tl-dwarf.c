/* Units and their functions are indexed here: libdw's own search needs .debug_aranges, which clang
 * does not write, and walks a whole unit for each address. */

#include "tl-dwarf.h"

#include "tl-demangle.h"
#include "tl-ranges.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <string.h>

#define DEEPEST_SCOPE 64

/* Entries by the addresses that they cover. */
typedef struct
{
  TlRanges ranges;
  GArray *entries;
} Index;

struct _TlDwarf
{
  Dwarf *dwarf;
  GStringChunk *strings;
  Index units;
  Index *functions; /* by unit; made on first use */
};

static void
add_entry (Index *index, Dwarf_Die *entry)
{
  Dwarf_Addr base, begin, end;
  gboolean has_code = FALSE;

  /* Code that the linker dropped is left at address 0. */
  for (ptrdiff_t next = 0; (next = dwarf_ranges (entry, next, &base, &begin, &end)) > 0;)
    if (begin != 0)
      has_code |= tl_ranges_add (&index->ranges, &(TlRange){ begin, end, index->entries->len, 0 });

  if (has_code)
    g_array_append_vals (index->entries, entry, 1);
}

static void
clear_index (Index *index)
{
  tl_ranges_clear (&index->ranges);
  g_clear_pointer (&index->entries, g_array_unref);
}

static gboolean
is_block (int tag)
{
  return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

/* Functions also lie inside others: lambdas, OpenMP regions and Fortran's contained procedures. */
static void
add_functions (Index *index, Dwarf_Die *scope, guint depth)
{
  Dwarf_Die child;

  for (int status = dwarf_child (scope, &child); status == 0;
       status = dwarf_siblingof (&child, &child))
    {
      int tag = dwarf_tag (&child);

      if (tag == DW_TAG_subprogram)
        add_entry (index, &child);
      if (depth < DEEPEST_SCOPE
          && (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module
              || tag == DW_TAG_class_type || tag == DW_TAG_structure_type || is_block (tag)))
        add_functions (index, &child, depth + 1);
    }
}

static guint32
get_number (Dwarf_Die *entry, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;

  return dwarf_formudata (dwarf_attr_integrate (entry, name, &attribute), &number) == 0
                 && number < G_MAXUINT32
             ? (guint32) number
             : 0;
}

/* The file's number counts in the unit that has the attribute, which may be another. */
static TlSite
get_site (Dwarf_Die *entry, guint file_name, guint line_name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;
  Dwarf_Files *files;
  Dwarf_Die unit;

  if (dwarf_formudata (dwarf_attr_integrate (entry, file_name, &attribute), &number) != 0
      || dwarf_cu_die (attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) == NULL
      || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return (TlSite){ NULL, 0 };

  return (TlSite){ dwarf_filesrc (files, number, NULL, NULL), get_number (entry, line_name) };
}

static const char *
get_name (TlDwarf *self, Dwarf_Die *entry)
{
  Dwarf_Attribute attribute;
  const char *symbol =
      dwarf_formstring (dwarf_attr_integrate (entry, DW_AT_linkage_name, &attribute));
  const char *name = dwarf_formstring (dwarf_attr_integrate (entry, DW_AT_name, &attribute));

  if (symbol != NULL && (name == NULL || g_str_has_prefix (symbol, "_Z")))
    return tl_demangle (symbol, self->strings);
  return name != NULL ? name : "?";
}

/* Moves to the child that holds an address. */
static gboolean
descend (Dwarf_Die *scope, guint64 address)
{
  for (int status = dwarf_child (scope, scope); status == 0;
       status = dwarf_siblingof (scope, scope))
    if ((dwarf_tag (scope) == DW_TAG_inlined_subroutine || is_block (dwarf_tag (scope)))
        && dwarf_haspc (scope, address) > 0)
      return TRUE;
  return FALSE;
}

static void
end_data (Elf_Data *data, GStringChunk *strings)
{
  if (data != NULL && data->d_buf != NULL && data->d_size > 0
      && ((const guint8 *) data->d_buf)[data->d_size - 1] != 0)
    data->d_buf = g_string_chunk_insert_len (strings, data->d_buf, (gssize) data->d_size);
}

/* libdw follows a string to its NUL, even past the end of its section. So a section that does not
 * end in one is given to it as a copy that does. Its releases differ in which of
 * libelf's two views of a section they use. */
static void
end_strings (Elf *elf, GStringChunk *strings)
{
  static const char *const endings[] = { "debug_str", "debug_line", "debug_info", "debug_types" };
  size_t names;

  for (Elf_Scn *section = NULL;
       elf_getshdrstrndx (elf, &names) == 0 && (section = elf_nextscn (elf, section)) != NULL;)
    {
      GElf_Shdr header;
      const char *name =
          gelf_getshdr (section, &header) != NULL ? elf_strptr (elf, names, header.sh_name) : NULL;

      for (guint i = 0; name != NULL && i < G_N_ELEMENTS (endings); i++)
        if (strstr (name, endings[i]) != NULL)
          {
            end_data (elf_getdata (section, NULL), strings);
            end_data (elf_rawdata (section, NULL), strings);
          }
    }
}

TlDwarf *
tl_dwarf_new (Elf *elf, GStringChunk *strings)
{
  TlDwarf *self = g_new (TlDwarf, 1);
  Dwarf_CU *unit = NULL;
  Dwarf_Die entry;

  *self = (TlDwarf){ .dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL),
                     .strings = strings,
                     .units.entries = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die)) };
  if (self->dwarf != NULL)
    end_strings (elf, strings);
  while (self->dwarf != NULL
         && dwarf_get_units (self->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0)
    add_entry (&self->units, &entry);

  tl_ranges_sort (&self->units.ranges);
  self->functions = g_new0 (Index, self->units.entries->len + 1);
  if (self->units.entries->len == 0)
    g_clear_pointer (&self, tl_dwarf_free);
  return self;
}

void
tl_dwarf_free (TlDwarf *self)
{
  for (guint i = 0; i < self->units.entries->len; i++)
    clear_index (&self->functions[i]);

  clear_index (&self->units);
  dwarf_end (self->dwarf);
  g_free (self->functions);
  g_free (self);
}

guint
tl_dwarf_look_up (TlDwarf *self, guint64 address, TlLevel *levels, TlSite *site)
{
  guint32 found = tl_ranges_find (&self->units.ranges, address);
  Dwarf_Die *unit, scope;
  Dwarf_Line *line;
  Index *functions;
  guint n_levels = 1;
  int number;

  if (found == TL_NONE)
    return n_levels;

  unit = &g_array_index (self->units.entries, Dwarf_Die, found);
  line = dwarf_getsrc_die (unit, address);
  if (line != NULL && dwarf_lineno (line, &number) == 0 && number > 0)
    *site = (TlSite){ dwarf_linesrc (line, NULL, NULL), (guint32) number };

  functions = &self->functions[found];
  if (functions->entries == NULL)
    {
      functions->entries = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
      add_functions (functions, unit, 0);
      tl_ranges_sort (&functions->ranges);
    }

  found = tl_ranges_find (&functions->ranges, address);
  if (found == TL_NONE)
    return n_levels;

  scope = g_array_index (functions->entries, Dwarf_Die, found);
  levels[0].definition = get_site (&scope, DW_AT_decl_file, DW_AT_decl_line);
  while (n_levels < TL_MOST_LEVELS && descend (&scope, address))
    if (dwarf_tag (&scope) == DW_TAG_inlined_subroutine)
      levels[n_levels++] = (TlLevel){ TL_EDGE_INLINED, get_name (self, &scope),
                                      get_site (&scope, DW_AT_decl_file, DW_AT_decl_line),
                                      get_site (&scope, DW_AT_call_file, DW_AT_call_line) };

  return n_levels;
}
