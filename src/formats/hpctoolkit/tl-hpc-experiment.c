#include "tl-hpc-experiment.h"

#include "tl-hpc-scope.h"
#include "tl-hpcstruct.h"
#include "tl-xml.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>

/* A minimum of nothing is written as the least double, rounded. */
#define NO_VALUE (2 * DBL_MIN)

enum
{
  MODULES,
  FILES,
  PROCEDURES,
  N_TABLES
};

/* An open element of the tree. */
typedef struct
{
  TlHpcScope scope;
  const char *file; /* what its statements are in */
  guint32 context;  /* that its cost is in */
  gboolean has_row; /* of its own */
  gboolean is_statement;
  gboolean is_idle;
  gboolean has_cost;
} Node;

typedef struct
{
  TlHpcExperiment *experiment;
  const TlInput *input;
  TlBuilder *builder;
  GHashTable *names[N_TABLES]; /* interned, by id */
  TlIdMap functions;           /* by procedure and file */
  TlVector open;               /* Node; empty outside the tree */
  gsize n_skipped;             /* open elements that are no nodes */
  gboolean has_tree;
  gboolean is_unreleased;
  guint64 n_strays;
} Parser;

static const char *
get_name (const Parser *self, guint table, const char **attributes, const char *key)
{
  return g_hash_table_lookup (self->names[table],
                              GUINT_TO_POINTER (tl_xml_get_number (attributes, key, TL_NONE)));
}

static Node *
get_top (const Parser *self)
{
  return &tl_vector_at (&self->open, Node, self->open.length - 1);
}

static void
push (Parser *self, const Node *node)
{
  Node *slot = tl_vector_push (&self->open, Node);

  if (slot != NULL)
    *slot = *node;
  else
    tl_builder_fail (self->builder);
  self->n_skipped += slot == NULL;
}

static void
remember (Parser *self, TlIdMap *map, guint64 key, guint32 value)
{
  if (key != TL_NONE && !tl_id_map_insert (map, key, value))
    tl_builder_fail (self->builder);
}

/* A node's values come before its children. One with no cost may share its row with one that has
 * some, and would then blank that one's statistics. */
static void
end_values (Parser *self)
{
  const Node *node = get_top (self);

  tl_hpc_values_end_node (self->experiment->values,
                          node->has_row && node->has_cost ? node->context : TL_NONE,
                          node->is_statement);
}

static void
add_value (Parser *self, const char **attributes)
{
  const TlHpcColumn *column =
      tl_hpc_columns_find (self->experiment->columns, tl_xml_get_number (attributes, "n", TL_NONE));
  const char *text = tl_xml_get (attributes, "v");
  double value = text != NULL ? g_ascii_strtod (text, NULL) : 0;
  Node *node = get_top (self);

  self->n_strays += column == NULL || text == NULL;
  if (column == NULL || column->use == TL_COLUMN_UNUSED || fabs (value) < NO_VALUE)
    return;

  node->has_cost |= column->use != TL_COLUMN_STATED || !g_str_has_suffix (column->name, ":num-src");
  if (column->use == TL_COLUMN_STATED)
    tl_hpc_values_state (self->experiment->values, column->metric, column->is_inclusive, value);
  else if (node->is_statement || column->use == TL_COLUMN_MEASURED)
    tl_hpc_values_add (self->experiment->values, column->track, column->metric, node->context,
                       value);
  else if (self->open.length == 1 && column->is_inclusive && column->track == TL_NONE
           && isfinite (value))
    tl_builder_set_metric_total (self->builder, column->name, value);
}

static void
enter_function (Parser *self, Node *node, const char **attributes, TlEdge edge)
{
  const char *name = get_name (self, PROCEDURES, attributes, "n");
  guint64 key = tl_id_pair (tl_xml_get_number (attributes, "n", TL_NONE),
                            tl_xml_get_number (attributes, "f", TL_NONE));
  TlFrame frame = { .function = tl_id_map_lookup (&self->functions, key),
                    .line = tl_xml_get_number (attributes, "l", 0),
                    .edge = edge };

  if (frame.function == TL_NONE)
    {
      frame.function =
          tl_hpc_add_function (self->builder, name != NULL ? name : "<unknown procedure>",
                               node->file, get_name (self, MODULES, attributes, "lm"));
      remember (self, &self->functions, key, frame.function);
    }

  tl_hpc_scope_call (&node->scope, self->builder, &frame);
  node->is_idle = g_strcmp0 (name, "<no activity>") == 0;
}

/* Returns FALSE if the element is no node. */
static gboolean
add_node (Parser *self, const char *element, const char **attributes)
{
  const Node *parent = get_top (self);
  Node node = { .scope = parent->scope,
                .file = parent->file,
                .is_idle = parent->is_idle,
                .is_statement = g_str_equal (element, "S") };
  gboolean is_inlined = g_str_equal (element, "Pr"), is_loop = g_str_equal (element, "L");
  gboolean is_function =
      g_str_equal (element, "PF")
      || (is_inlined && !tl_hpc_is_file_switch (get_name (self, PROCEDURES, attributes, "n")));

  if (!is_function && !is_inlined && !is_loop && !node.is_statement && !g_str_equal (element, "C"))
    return FALSE;

  end_values (self);
  if (tl_xml_get (attributes, "f") != NULL)
    node.file = get_name (self, FILES, attributes, "f");

  if (is_function)
    enter_function (self, &node, attributes, is_inlined ? TL_EDGE_INLINED : TL_EDGE_CALLED);
  else
    tl_hpc_scope_move (&node.scope, node.file, tl_xml_get_number (attributes, "l", 0));
  if (is_loop)
    tl_hpc_scope_loop (&node.scope, self->builder);

  node.context =
      node.is_statement ? tl_hpc_scope_get_point (&node.scope, self->builder) : node.scope.context;
  node.has_row = is_function || node.context != parent->scope.context;
  if (node.is_statement)
    remember (self, &self->experiment->statements, tl_xml_get_number (attributes, "i", TL_NONE),
              node.context);

  /* A sample names its function's first line, so it says nothing of loops or lines there. */
  remember (self, &self->experiment->sampled, tl_xml_get_number (attributes, "it", TL_NONE),
            node.is_idle ? TL_ROOT : node.scope.call);
  push (self, &node);
  return TRUE;
}

static void
begin_tree (Parser *self)
{
  TlHpcExperiment *experiment = self->experiment;

  self->has_tree = TRUE;
  experiment->locations = tl_hpc_locations_arrange (
      tl_hpc_members_get_locations (experiment->members), self->input, self->builder);
  tl_hpc_columns_resolve (experiment->columns, self->input, experiment->values, self->builder);
  push (self, &(Node){ .has_row = TRUE });
}

static void
read_header (Parser *self, const char *element, const char **attributes)
{
  static const char *const entries[N_TABLES] = { "LoadModule", "File", "Procedure" };
  const char *name = tl_xml_get (attributes, "n");

  for (guint table = 0; table < N_TABLES; table++)
    if (g_str_equal (element, entries[table]))
      g_hash_table_insert (
          self->names[table], GUINT_TO_POINTER (tl_xml_get_number (attributes, "i", TL_NONE - 1)),
          (gpointer) (table == FILES
                          ? tl_hpc_intern_file (self->builder, name)
                          : tl_symbols_intern (tl_builder_get_symbols (self->builder), name)));

  if (g_str_equal (element, "HPCToolkitExperiment"))
    self->is_unreleased = tl_xml_get_number (attributes, "version", 2) >= 4;
  else if (g_str_equal (element, "Header") && name != NULL)
    tl_builder_add_property (self->builder, TL_NONE, _ ("Program"), name);
  else if (g_str_equal (element, "TraceDB") && tl_xml_get_number (attributes, "u", 0) == 1000000000)
    self->experiment->clock = TL_CLOCK_NANOSECONDS;
  else if (g_str_equal (element, "SecCallPathProfileData") && !self->is_unreleased)
    begin_tree (self);
  else
    tl_hpc_columns_add_element (self->experiment->columns, element, attributes);
}

static void
on_start (gpointer user_data, const char *element, const char **attributes)
{
  Parser *self = user_data;

  if (self->open.length == 0)
    {
      if (!self->has_tree)
        read_header (self, element, attributes);
      return;
    }

  if (self->n_skipped == 0 && g_str_equal (element, "M"))
    add_value (self, attributes);
  else if (self->n_skipped == 0 && add_node (self, element, attributes))
    return;
  else
    self->n_strays++;
  self->n_skipped++;
}

static void
on_end (gpointer user_data, const char *element)
{
  Parser *self = user_data;

  if (self->n_skipped > 0)
    {
      self->n_skipped--;
    }
  else if (self->open.length > 0)
    {
      end_values (self);
      self->open.length--;
    }
}

static gboolean
conclude (Parser *self, TlSource *source, GError **error)
{
  if (self->is_unreleased)
    return tl_source_fail (
        source, error, TL_ERROR_UNSUPPORTED,
        _ ("This database is from a development build of early 2022, whose format was never "
           "released. Make it again with a released hpcprof, or open the measurements"));
  if (!self->has_tree)
    return tl_source_fail (source, error, TL_ERROR_DAMAGED,
                           _ ("There is no calling-context tree in this file, or it is cut off or "
                              "malformed before the tree"));

  tl_oddity_report (&(TlOddity){ self->n_strays, TL_NO_OFFSET }, self->builder,
                    tl_source_get_name (source),
                    _ ("An unknown element, or a value of no known metric, was left out"));
  return TRUE;
}

gboolean
tl_hpc_experiment_read (TlHpcExperiment *self, const TlInput *input, TlLoad *load, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, input->files->pdata[0], error);
  Parser parser = { .experiment = self, .input = input, .builder = self->builder };
  gboolean succeeded;

  for (guint table = 0; table < N_TABLES; table++)
    parser.names[table] = g_hash_table_new (NULL, NULL);

  succeeded =
      source != NULL
      && tl_xml_read (source, &(TlXmlHandlers){ on_start, on_end }, &parser, self->builder, error)
      && conclude (&parser, source, error);

  for (guint table = 0; table < N_TABLES; table++)
    g_hash_table_unref (parser.names[table]);
  tl_id_map_clear (&parser.functions);
  tl_vector_clear (&parser.open);
  return succeeded;
}

void
tl_hpc_experiment_clear (TlHpcExperiment *self)
{
  g_clear_pointer (&self->locations, g_ptr_array_unref);
  tl_id_map_clear (&self->statements);
  tl_id_map_clear (&self->sampled);
}
