/* The names of items, as upstream's profiler gives them, and their places in the call tree. A task
 * hangs under the task that launched it, and other work under the task that it is done for. */

#include "tl-legion-log.h"

/* Marks an operation whose context is being worked out, so that a cycle of parents ends. */
#define IN_PROGRESS TL_NONE

static const char *const partition_names[] = {
  "Union",
  "Unions",
  "Union Reduction",
  "Intersection",
  "Intersections",
  "Intersection Reduction",
  "Difference",
  "Differences",
  "Equal Partition",
  "Partition by Field",
  "Partition by Image",
  "Partition by Image Range",
  "Partition by Preimage",
  "Partition by Preimage Range",
  "Create Association",
  "Partition by Weights",
};

static char *
dup_task_name (const TlLegionLog *log, guint64 task_and_variant)
{
  const char *kind = tl_legion_get_name (log, TL_LEGION_TASK_NAMES, task_and_variant >> 32);
  const char *variant = tl_legion_get_name (log, TL_LEGION_VARIANT_NAMES, task_and_variant);

  if (kind != NULL && variant != NULL && kind != variant)
    return g_strdup_printf ("%s [%s]", kind, variant);
  return kind != NULL || variant != NULL
             ? g_strdup (kind != NULL ? kind : variant)
             : g_strdup_printf ("Task %u", (guint) (task_and_variant >> 32));
}

static char *
dup_listed_name (const TlLegionLog *log,
                 const char *prefix,
                 TlLegionNames table,
                 guint64 key,
                 const char *unknown)
{
  const char *name = tl_legion_get_name (log, table, key);

  return name != NULL ? g_strconcat (prefix, name, NULL)
                      : g_strdup_printf ("%s %" G_GUINT64_FORMAT, unknown, key);
}

static char *
dup_name (const TlLegionLog *log, TlLegionKind kind, guint64 name)
{
  g_autofree char *task = kind == TL_LEGION_KERNEL ? dup_task_name (log, name) : NULL;

  switch (kind)
    {
    case TL_LEGION_TASK:
      return dup_task_name (log, name);
    case TL_LEGION_KERNEL:
      return g_strconcat ("GPU Kernel(s) for ", task, NULL);
    case TL_LEGION_META_TASK:
      return dup_listed_name (log, "", TL_LEGION_META_NAMES, name, "Meta-task");
    case TL_LEGION_MAPPER_CALL:
      return dup_listed_name (log, "Mapper Call ", TL_LEGION_MAPPER_CALL_NAMES, (guint32) name,
                              "Mapper Call");
    case TL_LEGION_RUNTIME_CALL:
      return dup_listed_name (log, "", TL_LEGION_RUNTIME_CALL_NAMES, name, "Runtime Call");
    case TL_LEGION_APPLICATION_CALL:
      return dup_listed_name (log, "", TL_LEGION_PROVENANCES, name, "Application Call");
    case TL_LEGION_PARTITION:
      return g_strdup (name < G_N_ELEMENTS (partition_names) ? partition_names[name] : "Partition");
    case TL_LEGION_PROF_TASK:
      return g_strdup ("ProfTask");
    case TL_LEGION_COPY:
      return g_strdup ("Copy");
    case TL_LEGION_FILL:
      return g_strdup ("Fill");
    default:
      return g_strdup ("Instance");
    }
}

static TlRole
get_role (TlLegionKind kind)
{
  switch (kind)
    {
    case TL_LEGION_META_TASK:
    case TL_LEGION_MAPPER_CALL:
    case TL_LEGION_RUNTIME_CALL:
      return TL_ROLE_LIBRARY;
    case TL_LEGION_PROF_TASK:
      return TL_ROLE_RUNTIME;
    default:
      return TL_ROLE_USER;
    }
}

/* A box is named for its operation too, and so has a colour for each. */
static guint32
add_frame (TlLegionLog *log, const TlLegionItem *item, const char *operation)
{
  static const char *const groups[] = {
    "Task",        "Meta-task",    "Profiler",         "GPU kernel",
    "Mapper call", "Runtime call", "Application call", "Wait",
    "Copy",        "Fill",         "Partition",        "Instance"
  };
  TlSymbols *symbols = tl_builder_get_symbols (log->builder);
  g_autofree char *own = dup_name (log, item->kind, item->name);
  g_autofree char *name =
      operation != NULL ? g_strdup_printf ("%s for %s", own, operation) : g_strdup (own);
  TlFunction function = { .name = name,
                          .group = groups[item->kind],
                          .role = get_role (item->kind) };

  return tl_symbols_add_frame (
      symbols, &(TlFrame){ .function = tl_symbols_add_function (symbols, &function),
                           .edge = tl_legion_is_call (item) ? TL_EDGE_CALLED : TL_EDGE_LAUNCHED });
}

static inline gboolean
is_named_for_operation (const TlLegionItem *item)
{
  return item->kind >= TL_LEGION_COPY && item->kind != TL_LEGION_PARTITION;
}

/* Items of one kind with the same number here have the same frame. */
static inline guint64
identify_name (const TlLegionLog *log, const TlLegionItem *item)
{
  const TlLegionOperation *operation;

  if (!is_named_for_operation (item))
    return item->kind == TL_LEGION_PROF_TASK ? 0 : item->name;
  if (item->operation == TL_NONE)
    return G_MAXUINT64;

  operation = tl_legion_get_operation (log, item->operation);
  return tl_id_pair (operation->task_id, operation->kind);
}

__attribute__ ((noinline)) static guint32
find_frame (TlLegionLog *log, const TlLegionItem *item, guint64 name)
{
  guint32 frame = tl_id_map_lookup (&log->frames[item->kind], name);

  if (frame == TL_NONE)
    {
      frame = add_frame (
          log, item,
          is_named_for_operation (item) && item->operation != TL_NONE
              ? tl_legion_get_operation_name (log, tl_legion_get_operation (log, item->operation))
              : NULL);
      tl_legion_remember (log, &log->frames[item->kind], name, frame);
    }

  return frame;
}

/* A task's own context, or for another operation its parent's. */
__attribute__ ((noinline)) static guint32
add_operation_context (TlLegionLog *log, guint32 index)
{
  GArray *chain = g_array_set_size (log->chain, 0);
  guint32 context = TL_ROOT;

  for (; index != TL_NONE && (context = tl_legion_get_operation (log, index)->context) == TL_ROOT;
       index = tl_legion_get_operation (log, index)->parent)
    {
      tl_legion_get_operation (log, index)->context = IN_PROGRESS;
      g_array_append_val (chain, index);
    }

  context = context != IN_PROGRESS ? context : TL_ROOT;
  for (guint i = chain->len; i-- > 0;)
    {
      TlLegionOperation *operation =
          tl_legion_get_operation (log, g_array_index (chain, guint32, i));

      if (operation->task != TL_NONE)
        context =
            tl_legion_get_context_under (log, context, tl_legion_get_item (log, operation->task));
      if (context == TL_ROOT)
        operation->parent = TL_NONE;
      operation->context = context;
    }

  return context;
}

const char *
tl_legion_get_operation_name (const TlLegionLog *log, const TlLegionOperation *operation)
{
  const char *name = operation->task_id != TL_NONE
                         ? tl_legion_get_name (log, TL_LEGION_TASK_NAMES, operation->task_id)
                         : NULL;

  return name != NULL ? name : tl_legion_get_name (log, TL_LEGION_OPERATION_NAMES, operation->kind);
}

guint32
tl_legion_get_context_under (TlLegionLog *log, guint32 parent, const TlLegionItem *item)
{
  guint64 name = identify_name (log, item);
  guint64 hash =
      (name ^ name >> 16 ^ (guint64) parent << 40) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  TlLegionRecent *recent = &log->recent[item->kind][hash >> (64 - TL_LEGION_RECENT_BITS)];

  if (G_UNLIKELY (recent->name != name || recent->parent != parent || recent->context == TL_ROOT))
    *recent = (TlLegionRecent){
      name, parent, tl_builder_add_context (log->builder, parent, find_frame (log, item, name))
    };
  return recent->context;
}

guint32
tl_legion_get_context (TlLegionLog *log, guint32 index)
{
  const TlLegionItem *item = tl_legion_get_item (log, index);
  const TlLegionOperation *operation =
      item->operation != TL_NONE && !tl_legion_is_call (item) && item->kind != TL_LEGION_PROF_TASK
          ? tl_legion_get_operation (log, item->operation)
          : NULL;
  guint32 above = operation == NULL              ? TL_NONE
                  : item->kind == TL_LEGION_TASK ? operation->parent
                                                 : item->operation;
  guint32 parent = above != TL_NONE ? tl_legion_get_operation (log, above)->context : TL_ROOT;

  if (parent == TL_ROOT && above != TL_NONE)
    parent = add_operation_context (log, above);
  return tl_legion_get_context_under (log, parent, item);
}
