#include "tl-hpc-yaml.h"

#include <glib/gi18n-lib.h>

#ifdef HAVE_YAML

#include "tl-hpc-meta.h"

#include <yaml.h>

/* Aliases can form cycles, and let a small file stand for a huge one. */
#define DEEPEST 24
#define MOST_STEPS 1000000

/* libyaml takes the square of the nesting, and of the number of anchors. */
#define LARGEST_BYTES ((gsize) 4 << 20)

typedef struct
{
  yaml_document_t document;
  TlHpcValues *values;
  guint n_steps;
  guint64 n_faults;
} Reader;

static yaml_node_t *
get_node (Reader *self, int id)
{
  return self->n_steps++ < MOST_STEPS ? yaml_document_get_node (&self->document, id) : NULL;
}

static const char *
get_text (const yaml_node_t *node)
{
  return node != NULL && node->type == YAML_SCALAR_NODE ? (const char *) node->data.scalar.value
                                                        : NULL;
}

static gsize
count (const yaml_node_t *node, yaml_node_type_t type)
{
  if (node == NULL || node->type != type)
    return 0;
  return (gsize) (type == YAML_MAPPING_NODE
                      ? node->data.mapping.pairs.top - node->data.mapping.pairs.start
                      : node->data.sequence.items.top - node->data.sequence.items.start);
}

static yaml_node_t *
get_member (Reader *self, const yaml_node_t *map, const char *key)
{
  for (gsize i = 0; i < count (map, YAML_MAPPING_NODE) && self->n_steps < MOST_STEPS; i++)
    if (g_strcmp0 (get_text (get_node (self, map->data.mapping.pairs.start[i].key)), key) == 0)
      return get_node (self, map->data.mapping.pairs.start[i].value);
  return NULL;
}

/* The model's name for what an entry of `inputs` stands for, or NULL if the node is none. */
static char *
dup_input (Reader *self, const yaml_node_t *node)
{
  const char *metric = get_text (get_member (self, node, "metric")),
             *formula = get_text (get_member (self, node, "formula"));
  const char *combine = get_text (get_member (self, node, "combine"));

  if (metric == NULL)
    return NULL;
  return tl_hpc_name_variant (metric, formula != NULL ? formula : "$$",
                              g_strcmp0 (combine, "min") == 0   ? TL_COMBINE_MIN
                              : g_strcmp0 (combine, "max") == 0 ? TL_COMBINE_MAX
                                                                : TL_COMBINE_SUM);
}

static gboolean
write_expression (Reader *self,
                  const yaml_node_t *node,
                  gboolean is_inclusive,
                  guint depth,
                  GString *text)
{
  g_autofree char *input = dup_input (self, node);
  const yaml_node_t *arguments;
  const char *operation;
  gboolean is_infix;

  if (input != NULL)
    {
      gboolean is_other =
          (g_strcmp0 (get_text (get_member (self, node, "scope")), "execution") == 0)
          != is_inclusive;

      g_string_append (text, !is_other ? "" : is_inclusive ? "exclusive(" : "inclusive(");
      tl_hpc_append_name (text, input);
      g_string_append (text, is_other ? ")" : "");
      return TRUE;
    }

  if (get_text (node) != NULL)
    return g_string_append (text, get_text (node))->len < LARGEST_BYTES
           && !g_ascii_isalpha (*get_text (node));
  if (count (node, YAML_MAPPING_NODE) != 1 || depth == DEEPEST || text->len > LARGEST_BYTES)
    return FALSE;

  operation = get_text (get_node (self, node->data.mapping.pairs.start->key));
  arguments = get_node (self, node->data.mapping.pairs.start->value);
  if (operation == NULL || count (arguments, YAML_SEQUENCE_NODE) == 0)
    return FALSE;

  is_infix = !g_ascii_isalpha (*operation);
  g_string_append_printf (
      text, is_infix ? "(%s" : "%s(",
      !is_infix || (count (arguments, YAML_SEQUENCE_NODE) == 1 && *operation == '-') ? operation
                                                                                     : "");
  for (gsize i = 0; i < count (arguments, YAML_SEQUENCE_NODE); i++)
    {
      if (i > 0)
        g_string_append_printf (text, is_infix ? " %s " : "%s ", is_infix ? operation : ",");
      if (!write_expression (self, get_node (self, arguments->data.sequence.items.start[i]),
                             is_inclusive, depth + 1, text))
        return FALSE;
    }

  g_string_append_c (text, ')');
  return TRUE;
}

/* Returns NULL if that side has no formula. */
static char *
dup_formula (Reader *self, const yaml_node_t *formulas, gboolean is_inclusive)
{
  const yaml_node_t *side = get_member (self, formulas, is_inclusive ? "inclusive" : "exclusive");
  const yaml_node_t *custom = get_member (self, side, "custom"),
                    *standard = get_member (self, side, "standard");
  GString *text = g_string_new (NULL);
  gboolean is_written = side != NULL
                        && write_expression (self,
                                             custom != NULL     ? custom
                                             : standard != NULL ? standard
                                                                : side,
                                             is_inclusive, 0, text);

  self->n_faults += side != NULL && !is_written;
  return g_string_free (text, !is_written);
}

static gboolean
renders (Reader *self, const yaml_node_t *variant, const char *word)
{
  const yaml_node_t *render = get_member (self, variant, "render");

  for (gsize i = 0; i < count (render, YAML_SEQUENCE_NODE) && self->n_steps < MOST_STEPS; i++)
    if (g_strcmp0 (get_text (get_node (self, render->data.sequence.items.start[i])), word) == 0)
      return TRUE;
  return g_strcmp0 (get_text (render), word) == 0;
}

/* A variant whose formula is just the metric of its own name is that metric. */
static void
add_variant (Reader *self,
             const yaml_node_t *root,
             const char *name,
             const char *key,
             const yaml_node_t *variant)
{
  g_autofree char *inclusive = dup_formula (self, get_member (self, variant, "formula"), TRUE);
  g_autofree char *exclusive = dup_formula (self, get_member (self, variant, "formula"), FALSE);
  gboolean is_statistic = *key != '\0' && !g_str_equal (key, "Sum");
  g_autofree char *full_name = is_statistic ? g_strjoin (":", name, key, NULL) : g_strdup (name);
  g_autoptr (GString) itself = g_string_new (NULL);
  TlMetric metric = { .name = full_name,
                      .source = TL_METRIC_DERIVED,
                      .description = get_text (get_member (self, root, "description")),
                      .formula = inclusive != NULL ? inclusive : exclusive,
                      .self_formula = g_strcmp0 (inclusive, exclusive) != 0 ? exclusive : NULL };

  if (metric.formula == NULL)
    return;

  tl_hpc_append_name (itself, full_name);
  if (g_str_equal (metric.formula, itself->str))
    metric = (TlMetric){ .name = full_name,
                         .source = TL_METRIC_STORED,
                         .description = metric.description };

  tl_hpc_set_display (&metric,
                      inclusive == NULL   ? 3
                      : exclusive == NULL ? 2
                                          : 1,
                      renders (self, variant, "percent") && !is_statistic,
                      get_text (get_member (self, root, "format")));
  if (renders (self, variant, "hidden")
      || g_strcmp0 (get_text (get_member (self, root, "visible by default")), "false") == 0)
    metric.flags |= TL_METRIC_HIDDEN;
  tl_hpc_values_add_metric (self->values, &metric);
}

static void
add_roots (Reader *self, const yaml_node_t *roots, guint depth)
{
  for (gsize i = 0;
       i < count (roots, YAML_SEQUENCE_NODE) && depth < DEEPEST && self->n_steps < MOST_STEPS; i++)
    {
      const yaml_node_t *root = get_node (self, roots->data.sequence.items.start[i]),
                        *variants = get_member (self, root, "variants");
      const char *name = get_text (get_member (self, root, "name"));

      for (gsize j = 0;
           name != NULL && j < count (variants, YAML_MAPPING_NODE) && self->n_steps < MOST_STEPS;
           j++)
        {
          const yaml_node_pair_t *pair = &variants->data.mapping.pairs.start[j];
          const char *key = get_text (get_node (self, pair->key));

          add_variant (self, root, name, key != NULL ? key : "", get_node (self, pair->value));
        }

      add_roots (self, get_member (self, root, "children"), depth + 1);
    }
}

static gboolean
is_shallow (const guint8 *bytes, gsize size_bytes)
{
  guint depth = 0;

  for (gsize i = 0; i < size_bytes && depth < 1000; i++)
    if (bytes[i] == '[' || bytes[i] == '{')
      depth++;
    else if ((bytes[i] == ']' || bytes[i] == '}') && depth > 0)
      depth--;
  return depth < 1000;
}

static gboolean
read_file (const char *path, TlHpcValues *values, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_source_open (path, NULL, load->cancellable, error);
  gsize size_bytes;
  const guint8 *bytes = source != NULL ? tl_source_peek_all (source, &size_bytes, error) : NULL;
  Reader self = { .values = values };
  yaml_parser_t parser;
  gboolean is_loaded;

  if (bytes == NULL)
    return FALSE;
  if (size_bytes > LARGEST_BYTES || !is_shallow (bytes, size_bytes))
    return tl_source_fail (source, error, TL_ERROR_LIMIT,
                           _ ("The file is too large or too deeply nested"));
  if (!yaml_parser_initialize (&parser))
    return tl_error_no_memory (error);

  yaml_parser_set_input_string (&parser, bytes, size_bytes);
  is_loaded = yaml_parser_load (&parser, &self.document);
  if (!is_loaded)
    tl_source_fail (source, error, TL_ERROR_DAMAGED, _ ("The YAML is malformed in line %zu (%s)"),
                    parser.problem_mark.line + 1, parser.problem != NULL ? parser.problem : "?");
  yaml_parser_delete (&parser);
  if (!is_loaded)
    return FALSE;

  add_roots (&self, get_member (&self, yaml_document_get_root_node (&self.document), "roots"), 0);
  tl_oddity_report (&(TlOddity){ self.n_faults + (self.n_steps >= MOST_STEPS), TL_NO_OFFSET },
                    builder, tl_source_get_name (source),
                    _ ("A formula that could not be read was left out"));
  yaml_document_delete (&self.document);
  return TRUE;
}

#else

static gboolean
read_file (const char *path, TlHpcValues *values, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED, _ ("This build lacks libyaml"));
  tl_prefix_error_with_path (error, path);
  return FALSE;
}

#endif

gboolean
tl_hpc_read_yaml (const char *folder, TlHpcValues *values, TlLoad *load, TlBuilder *builder)
{
  g_autofree char *path = tl_find_file (folder, "metrics/default.yaml");
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;

  if (path == NULL || read_file (path, values, load, builder, &error))
    return path != NULL;

  message = g_strdup_printf (_ ("%s, so derived metrics are missing"), error->message);
  tl_builder_warn (builder, NULL, TL_NO_OFFSET, message);
  return FALSE;
}
