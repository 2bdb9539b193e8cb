#include "tl-hpc-tree.h"

#include "tl-hpc-scope.h"

typedef struct
{
  TlHpcScope scope;
  guint32 place;
} Level;

typedef struct
{
  TlHpcTree *tree;
  TlHpcMeta *meta;
  TlBuilder *builder;
  TlVector levels; /* the root, and then one for each depth */
  TlIdMap functions;
  GHashTable *files; /* interned, by their place in the file */
  gboolean has_room;
} Import;

static const char *
intern_file (Import *self, const char *file)
{
  gpointer interned;

  if (!g_hash_table_lookup_extended (self->files, file, NULL, &interned))
    {
      interned = (gpointer) tl_hpc_intern_file (self->builder, file);
      g_hash_table_insert (self->files, (gpointer) file, interned);
    }

  return interned;
}

static guint32
get_function (Import *self, const TlHpcNode *node)
{
  guint32 function = tl_id_map_lookup (&self->functions, node->function);
  g_autofree char *entry =
      node->depth == 0 ? g_strdup_printf ("<%s>", node->name != NULL ? node->name : "unknown entry")
                       : NULL;

  if (function != TL_NONE)
    return function;

  if (entry != NULL || node->name != NULL)
    function = tl_hpc_add_function (self->builder, entry != NULL ? entry : node->name,
                                    intern_file (self, node->definition.file), node->module);
  else if (node->module != NULL)
    function = tl_hpc_add_address (self->builder, node->module, node->address);
  else
    function = tl_hpc_add_function (self->builder, "<unknown procedure>", NULL, NULL);

  if (node->function != 0)
    self->has_room &= tl_id_map_insert (&self->functions, node->function, function);
  return function;
}

static TlHpcTreeNode
enter (Import *self, const TlHpcNode *node, Level *level)
{
  TlHpcScope *scope = &level->scope;
  guint32 outer = scope->context;
  TlHpcTreeNode entered = { .parent = level->place,
                            .is_called = node->relation != TL_RELATION_LEXICAL,
                            .is_line = node->type == TL_LEXICAL_LINE };

  if (entered.is_called || node->type == TL_LEXICAL_FUNCTION)
    tl_hpc_scope_call (scope, self->builder,
                       &(TlFrame){ .function = get_function (self, node),
                                   .line = node->definition.line,
                                   .edge = node->relation == TL_RELATION_CALLED
                                               ? TL_EDGE_CALLED
                                               : TL_EDGE_INLINED });
  if (node->type == TL_LEXICAL_LOOP || entered.is_line)
    tl_hpc_scope_move (scope, intern_file (self, node->site.file), node->site.line);
  if (node->type == TL_LEXICAL_LOOP)
    tl_hpc_scope_loop (scope, self->builder);

  entered.point = tl_hpc_scope_get_point (scope, self->builder);
  entered.call = scope->call;
  entered.has_row = entered.is_line ? entered.point != outer : scope->context != outer;
  return entered;
}

static void
add_node (Import *self, guint32 id, TlHpcTreeNode node, Level level)
{
  TlHpcTree *tree = self->tree;
  gboolean is_new = tl_id_map_lookup (&tree->places, id) == TL_NONE;

  /* A sample names its function's first line, so it says nothing of loops or lines there. */
  level.place = (guint32) tree->nodes.length;
  self->has_room = self->has_room && tl_vector_reserve (&tree->nodes, sizeof node, 1)
                   && tl_vector_reserve (&self->levels, sizeof level, 1)
                   && (!is_new
                       || (tl_id_map_insert (&tree->places, id, level.place)
                           && tl_id_map_insert (&tree->sampled, id, node.call)));
  if (!self->has_room)
    return;

  tl_vector_at (&tree->nodes, TlHpcTreeNode, tree->nodes.length++) = node;
  tl_vector_at (&self->levels, Level, self->levels.length++) = level;
  if (!is_new)
    tl_hpc_db_note_fault (self->meta->file, TL_NO_OFFSET);
}

static void
on_node (const TlHpcNode *node, gpointer user_data)
{
  Import *self = user_data;
  TlHpcTreeNode entered;
  Level level;

  if (!self->has_room)
    return;

  self->levels.length = node->depth + 1;
  level = tl_vector_at (&self->levels, Level, node->depth);
  entered = enter (self, node, &level);
  add_node (self, node->id, entered, level);
}

gboolean
tl_hpc_tree_import (TlHpcTree *self, TlHpcMeta *meta, TlBuilder *builder, GError **error)
{
  g_autoptr (GHashTable) files = g_hash_table_new (NULL, NULL);
  Import import = {
    .tree = self, .meta = meta, .builder = builder, .files = files, .has_room = TRUE
  };
  gboolean succeeded;

  add_node (&import, 0, (TlHpcTreeNode){ .parent = TL_NONE, .is_called = TRUE, .has_row = TRUE },
            (Level){ .place = 0 });
  succeeded = tl_hpc_meta_walk (meta, on_node, &import, error)
              && (import.has_room || tl_error_no_memory (error));
  tl_vector_clear (&import.levels);
  tl_id_map_clear (&import.functions);
  return succeeded;
}

void
tl_hpc_tree_clear (TlHpcTree *self)
{
  tl_vector_clear (&self->nodes);
  tl_id_map_clear (&self->places);
  tl_id_map_clear (&self->sampled);
}
