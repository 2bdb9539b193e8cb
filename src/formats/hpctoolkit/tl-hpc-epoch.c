/* From a raw tree of instructions to calls, loops and lines. */

#include "tl-hpc-epoch.h"

#include "tl-hpc-scope.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Of module 0, before version 4. */
#define PARTIAL_ROOT_ADDRESS 1

/* In version 4 the address of module 0 is eight characters. */
static const struct
{
  const char *code;
  const char *name;
} placeholders[] = {
  { "^Partial", "<partial call paths>" }, { "*Unnorm ", "<unknown address>" },
  { "| Main  ", "<program root>" },       { "| Thread", "<thread root>" },
  { "GPUKernl", "<gpu kernel>" },         { "GPUTrace", "<gpu kernel>" },
  { "GPUCpH2D", "<gpu copyin>" },         { "GPUCpD2H", "<gpu copyout>" },
  { "GPUCp?2?", "<gpu copy>" },           { "GPUAlloc", "<gpu alloc>" },
  { "GPUDelte", "<gpu delete>" },         { "GPUMemst", "<gpu memset>" },
  { "GPU Sync", "<gpu sync>" },           { "OMP Idle", "<omp idle>" },
  { "OMPOvrHd", "<omp overhead>" },       { "OMPBarrW", "<omp barrier wait>" },
  { "OMPTaskW", "<omp task wait>" },      { "OMPMtexW", "<omp mutex wait>" },
  { "OMP Work", "<omp work>" },
};

/* The bits of a data-centric node's type, before version 02.10 and from then on. */
static const struct
{
  guint32 bits[2];
  const char *mark;
} types[] = {
  { { 2, 2 }, N_ ("allocation site") },     { { 4, 4 }, N_ ("static variable") },
  { { 32, 8 }, N_ ("unknown variable") },   { { 8, 32 }, N_ ("memory access") },
  { { 16, 16 }, N_ ("data-centric root") },
};

/* An instruction, as the steps that lead to it from its caller. */
typedef struct
{
  guint n_frames;
  TlSite site;
  TlFrame frames[]; /* each with the site in the one before */
} Steps;

typedef struct
{
  TlHpcScope scope;
  guint32 call; /* of the function that was really called */
} Node;

typedef struct
{
  const TlHpcThread *thread;
  TlBuilder *builder;
  const TlHpcrunEpoch *epoch;
  const TlHpcrunNode *raw;
  GHashTable *modules; /* paths by id */
  GHashTable *steps;   /* by module id, whether it is a call, and address */
  Node *nodes;
} Import;

typedef struct
{
  guint64 address;
  guint64 module_and_call;
} Key;

static guint
hash_key (gconstpointer key)
{
  return g_int64_hash (&((const Key *) key)->address);
}

static gboolean
is_same_key (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Key)) == 0;
}

static gboolean
has_code (const Import *self, const TlHpcrunNode *node, const char *code)
{
  guint64 text = GUINT64_TO_BE (node->address);

  return self->thread->file->is_sparse && node->module == 0 && memcmp (&text, code, 8) == 0;
}

static gboolean
is_root (const Import *self, const TlHpcrunNode *node)
{
  return node->parent == TL_NONE && node->module == 0
         && (node->address == 0 || has_code (self, node, "^Primary"));
}

/* Whether a node before version 4 is one of those that hpcrun hangs under the root. */
static gboolean
is_at_top_in (const Import *self, const TlHpcrunNode *node, const char *library)
{
  const char *path = g_hash_table_lookup (self->modules, GUINT_TO_POINTER (node->module));

  return !self->thread->file->is_sparse && node->parent != TL_NONE
         && is_root (self, &self->raw[node->parent]) && path != NULL
         && g_str_has_prefix (strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path,
                              library);
}

static gboolean
is_idle (const Import *self, const TlHpcrunNode *node)
{
  return !node->has_children && !node->has_values
         && (has_code (self, node, "NoActvty") || is_at_top_in (self, node, "libhpcrun"));
}

/* Returns NULL for real code. */
static char *
dup_placeholder (const Import *self, const TlHpcrunNode *node)
{
  guint64 text = GUINT64_TO_BE (node->address);

  if (is_at_top_in (self, node, "libmonitor") && node->has_children)
    return g_strdup (self->thread->is_main_thread ? "<program root>" : "<thread root>");
  if (node->module != 0)
    return NULL;
  if (!self->thread->file->is_sparse)
    return g_strdup (node->address == PARTIAL_ROOT_ADDRESS ? "<partial call paths>"
                     : node->address == 0                  ? "<unknown address>"
                                                           : NULL);

  for (guint i = 0; i < G_N_ELEMENTS (placeholders); i++)
    if (has_code (self, node, placeholders[i].code))
      return g_strdup (placeholders[i].name);

  for (guint i = 0; i < sizeof text; i++)
    if (!g_ascii_isprint (((const char *) &text)[i]))
      return NULL;
  return g_strdup_printf ("<%.8s>", (const char *) &text);
}

static TlSite
intern_site (const Import *self, TlSite site)
{
  return (TlSite){ tl_hpc_intern_file (self->builder, site.file), site.line };
}

/* Before version 4 a call has its return address, which may belong to the next line. */
static Steps *
make_steps (const Import *self, const TlHpcrunNode *node)
{
  const char *module = g_hash_table_lookup (self->modules, GUINT_TO_POINTER (node->module));
  guint64 address = node->address - (node->has_children && !self->thread->file->is_sparse);
  const TlPlace *place =
      module != NULL ? tl_hpc_names_look_up (self->thread->names, module, address) : NULL;
  guint n_frames = place != NULL ? place->n_levels : 1;
  Steps *steps = g_malloc0 (sizeof (Steps) + n_frames * sizeof (TlFrame));

  steps->n_frames = n_frames;
  if (place == NULL)
    {
      steps->frames[0].function = tl_hpc_add_address (self->builder, module, node->address);
      return steps;
    }

  steps->site = intern_site (self, place->site);
  for (guint i = 0; i < n_frames; i++)
    {
      const TlLevel *level = &place->levels[i];

      steps->frames[i] = (TlFrame){ .line = level->definition.line,
                                    .edge = level->edge,
                                    .host = i > 0 ? steps->frames[0].function : TL_ROOT,
                                    .site = intern_site (self, level->site) };
      if (level->edge != TL_EDGE_LOOP)
        steps->frames[i].function = tl_hpc_add_function (
            self->builder, level->name, intern_site (self, level->definition).file, module);
    }

  return steps;
}

static const Steps *
get_steps (const Import *self, const TlHpcrunNode *node)
{
  Key key = { node->address, tl_id_pair (node->module, node->has_children) };
  Steps *steps = g_hash_table_lookup (self->steps, &key);

  if (steps == NULL)
    {
      steps = make_steps (self, node);
      g_hash_table_insert (self->steps, g_memdup2 (&key, sizeof key), steps);
    }

  return steps;
}

static const char *
get_mark (const Import *self, const TlHpcrunNode *node)
{
  const TlHpcrun *file = self->thread->file;

  for (guint i = 0; file->type_bytes > 0 && i < G_N_ELEMENTS (types); i++)
    if (node->type & types[i].bits[!g_str_equal (file->version, "02.00")])
      return tl_symbols_intern (tl_builder_get_symbols (self->builder), _ (types[i].mark));
  return NULL;
}

static Node
import_node (const Import *self, const TlHpcrunNode *raw)
{
  Node node = { .scope =
                    raw->parent != TL_NONE ? self->nodes[raw->parent].scope : (TlHpcScope){ 0 } };
  g_autofree char *placeholder = dup_placeholder (self, raw);
  const Steps *steps = placeholder == NULL ? get_steps (self, raw) : NULL;
  TlFrame frame =
      steps != NULL
          ? steps->frames[0]
          : (TlFrame){ .function = tl_hpc_add_function (self->builder, placeholder, NULL, NULL) };

  frame.mark = get_mark (self, raw);
  tl_hpc_scope_call (&node.scope, self->builder, &frame);
  node.call = node.scope.call;

  for (guint i = 1; steps != NULL && i < steps->n_frames; i++)
    {
      tl_hpc_scope_move (&node.scope, steps->frames[i].site.file, steps->frames[i].site.line);
      if (steps->frames[i].edge == TL_EDGE_LOOP)
        tl_hpc_scope_loop (&node.scope, self->builder);
      else
        tl_hpc_scope_call (&node.scope, self->builder, &steps->frames[i]);
    }

  if (steps != NULL)
    tl_hpc_scope_move (&node.scope, steps->site.file, steps->site.line);
  return node;
}

static const char *
get_metric_name (guint32 number, gpointer metrics)
{
  return number < ((GArray *) metrics)->len
             ? g_array_index ((GArray *) metrics, TlHpcrunMetric, number).name
             : NULL;
}

/* Returns TL_NONE if the metric's stored values are not to be used. */
static guint32
add_metric (const Import *self, const TlHpcrunMetric *raw)
{
  g_autofree char *formula =
      *raw->formula != '\0'
          ? tl_hpc_translate_formula (raw->formula, get_metric_name, self->epoch->metrics)
          : NULL;
  TlMetric metric = { .name = raw->name,
                      .source = formula != NULL ? TL_METRIC_DERIVED : TL_METRIC_STORED,
                      .description = raw->description,
                      .formula = formula };
  g_autofree char *message = NULL;
  guint32 number;

  if (formula == NULL && raw->value_format != TL_HPCRUN_INTEGER
      && raw->value_format != TL_HPCRUN_REAL)
    {
      message = g_strdup_printf (_ ("The metric “%s” holds addresses or other values that do not "
                                    "add up; only a dump shows them"),
                                 raw->name);
      tl_builder_warn (self->builder, NULL, TL_NO_OFFSET, message);
      return TL_NONE;
    }

  tl_hpc_set_display (&metric, raw->show, raw->shows_percent, raw->format);
  number = tl_hpc_values_add_metric (self->thread->values, &metric);
  return formula == NULL ? number : TL_NONE;
}

static void
import_values (const Import *self)
{
  const TlHpcrunEpoch *epoch = self->epoch;
  g_autofree guint32 *numbers = g_new0 (guint32, epoch->metrics->len + 1);

  for (guint i = 0; i < epoch->metrics->len; i++)
    numbers[i] = add_metric (self, &g_array_index (epoch->metrics, TlHpcrunMetric, i));

  for (gsize i = 0; i < epoch->values.length; i++)
    {
      const TlHpcrunValue *value = &tl_vector_at (&epoch->values, TlHpcrunValue, i);
      const TlHpcrunMetric *metric = &g_array_index (epoch->metrics, TlHpcrunMetric, value->metric);
      const Node *node = &self->nodes[value->node];

      if (numbers[value->metric] != TL_NONE)
        tl_hpc_values_add (self->thread->values, self->thread->track, numbers[value->metric],
                           metric->is_of_function
                               ? node->call
                               : tl_hpc_scope_get_point (&node->scope, self->builder),
                           tl_hpcrun_get_number (epoch, value) * (double) metric->period);
    }
}

void
tl_hpc_import_epoch (const TlHpcThread *thread, const TlHpcrunEpoch *epoch)
{
  g_autoptr (GHashTable) modules = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) steps = g_hash_table_new_full (hash_key, is_same_key, g_free, g_free);
  g_autofree Node *nodes = g_try_new0 (Node, epoch->nodes.length + 1);
  Import self = { thread, thread->builder, epoch, epoch->nodes.data, modules, steps, nodes };
  gboolean has_room = nodes != NULL;

  for (guint i = 0; i < epoch->modules->len; i++)
    {
      const TlHpcrunModule *module = &g_array_index (epoch->modules, TlHpcrunModule, i);

      if (module->id != 0)
        g_hash_table_insert (modules, GUINT_TO_POINTER (module->id), (gpointer) module->path);
    }

  /* A sample names its function's first instruction, so it says nothing of loops or lines there. */
  for (gsize i = 0; has_room && i < epoch->nodes.length; i++)
    {
      if (!is_root (&self, &self.raw[i]) && !is_idle (&self, &self.raw[i]))
        nodes[i] = import_node (&self, &self.raw[i]);
      has_room = tl_id_map_insert (thread->sampled, self.raw[i].id, nodes[i].call);
    }

  if (has_room)
    import_values (&self);
  else
    tl_builder_fail (thread->builder);
}
