#include "tl-hpcstruct.h"

#include "tl-ranges.h"
#include "tl-xml.h"

#include <string.h>

typedef struct
{
  TlLevel level;
  guint32 parent; /* TL_NONE for a function */
  guint32 depth;
} Scope;

typedef struct
{
  guint32 scope;
  TlSite site;
} Statement;

struct _TlHpcstruct
{
  GStringChunk *strings;
  TlVector scopes;
  TlVector statements;
  TlRanges ranges;
};

/* What an element's children inherit. */
typedef struct
{
  guint32 scope; /* or TL_NONE */
  const char *file;
  TlSite call; /* set by a file switch */
} Open;

typedef struct
{
  TlHpcstruct *structure;
  TlBuilder *builder;
  GArray *open;
} Parser;

static const char *
get_string (Parser *self, const char **attributes, const char *name)
{
  const char *text = tl_xml_get (attributes, name);

  return text != NULL ? g_string_chunk_insert_const (self->structure->strings, text) : NULL;
}

static void
add_scope (Parser *self, Open *open, TlLevel level)
{
  TlVector *scopes = &self->structure->scopes;
  guint32 parent = level.edge == TL_EDGE_CALLED ? TL_NONE : open->scope;
  guint32 depth = parent != TL_NONE ? tl_vector_at (scopes, Scope, parent).depth + 1 : 0;
  Scope *scope;

  open->call = (TlSite){ NULL, 0 };
  if (depth == TL_MOST_LEVELS || (level.edge != TL_EDGE_CALLED && parent == TL_NONE))
    return;

  scope = tl_vector_push (scopes, Scope);
  if (scope == NULL)
    {
      tl_builder_fail (self->builder);
      return;
    }

  *scope = (Scope){ level, parent, depth };
  open->scope = (guint32) scopes->length - 1;
}

/* `ranges` is like "{[0x11c9-0x11f0) [0x1206-0x1215)}". */
static void
add_statement (Parser *self, guint32 scope, TlSite site, const char *ranges)
{
  TlHpcstruct *structure = self->structure;
  Statement *statement = tl_vector_push (&structure->statements, Statement);
  gboolean has_room = statement != NULL;

  if (has_room)
    *statement = (Statement){ scope, site };

  while (has_room && (ranges = strchr (ranges, '[')) != NULL)
    {
      char *end;
      TlRange range = { .begin = g_ascii_strtoull (ranges + 1, &end, 16),
                        .value = (guint32) structure->statements.length - 1 };

      if (*end == '-')
        range.end = g_ascii_strtoull (end + 1, &end, 16);
      has_room = tl_ranges_add (&structure->ranges, &range);
      ranges = end;
    }

  if (!has_room)
    tl_builder_fail (self->builder);
}

static void
on_start (gpointer user_data, const char *element, const char **attributes)
{
  Parser *self = user_data;
  Open open = g_array_index (self->open, Open, self->open->len - 1);
  char kind = (char) (element[1] == '\0' ? element[0] : '\0');
  const char *file = get_string (self, attributes, kind == 'F' ? "n" : "f"),
             *name = get_string (self, attributes, "n");
  TlSite site = { file != NULL ? file : open.file, tl_xml_get_number (attributes, "l", 0) };

  open.file = site.file;
  if (kind == 'P')
    add_scope (self, &open, (TlLevel){ .name = name != NULL ? name : "?", .definition = site });
  else if (kind == 'L')
    add_scope (self, &open, (TlLevel){ .edge = TL_EDGE_LOOP, .site = site });
  else if (kind == 'A' && tl_hpc_is_file_switch (name))
    open.call = site;
  else if (kind == 'A')
    add_scope (self, &open, (TlLevel){ TL_EDGE_INLINED, name, site, open.call });
  else if ((kind == 'S' || kind == 'C') && open.scope != TL_NONE
           && tl_xml_get (attributes, "v") != NULL)
    add_statement (self, open.scope, site, tl_xml_get (attributes, "v"));

  g_array_append_val (self->open, open);
}

static void
on_end (gpointer user_data, const char *element)
{
  g_array_set_size (((Parser *) user_data)->open, ((Parser *) user_data)->open->len - 1);
}

TlHpcstruct *
tl_hpcstruct_read (const char *path, GCancellable *cancellable, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcstruct) self = g_new0 (TlHpcstruct, 1);
  g_autoptr (TlSource) source = tl_source_open (path, NULL, cancellable, error);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Open));

  self->strings = g_string_chunk_new (4096);
  g_array_append_vals (open, &(Open){ .scope = TL_NONE }, 1);
  if (source == NULL
      || !tl_xml_read (source, &(TlXmlHandlers){ on_start, on_end },
                       &(Parser){ self, builder, open }, builder, error))
    return NULL;

  tl_ranges_sort (&self->ranges);
  return g_steal_pointer (&self);
}

void
tl_hpcstruct_free (TlHpcstruct *self)
{
  g_string_chunk_free (self->strings);
  tl_vector_clear (&self->scopes);
  tl_vector_clear (&self->statements);
  tl_ranges_clear (&self->ranges);
  g_free (self);
}

TlPlace *
tl_hpcstruct_look_up (const TlHpcstruct *self, guint64 address)
{
  guint32 found = tl_ranges_find (&self->ranges, address);
  const Scope *scopes = self->scopes.data;
  const Statement *statement;
  TlLevel levels[TL_MOST_LEVELS];
  guint n_levels = 0;

  if (found == TL_NONE)
    return NULL;

  statement = &tl_vector_at (&self->statements, Statement, found);
  for (guint32 scope = statement->scope; scope != TL_NONE; scope = scopes[scope].parent)
    levels[TL_MOST_LEVELS - ++n_levels] = scopes[scope].level;
  return tl_place_new (levels + TL_MOST_LEVELS - n_levels, n_levels, statement->site);
}
