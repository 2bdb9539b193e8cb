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
      symbols, &(TlFrame){ tl_symbols_add_function (symbols, &function), 0,
                           tl_legion_is_call (item) ? TL_EDGE_CALLED : TL_EDGE_LAUNCHED });
}

/* A task's own context, or for another operation its parent's. */
static guint32
get_operation_context (TlLegionLog *log, guint32 index)
{
  g_autoptr (GArray) chain = NULL;
  guint32 context = TL_ROOT;

  if (index == TL_NONE || tl_legion_get_operation (log, index)->context != TL_ROOT)
    return index == TL_NONE ? TL_ROOT : tl_legion_get_operation (log, index)->context;

  chain = g_array_new (FALSE, FALSE, sizeof (guint32));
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
        context = tl_builder_add_context (
            log->builder, context,
            tl_legion_get_frame (log, tl_legion_get_item (log, operation->task)));
      if (context == TL_ROOT)
        operation->parent = TL_NONE;
      operation->context = context;
    }

  return context;
}

const char *
tl_legion_get_operation_name (const TlLegionLog *log, const TlLegionOperation *operation)
{
  guint32 task_id = operation->task != TL_NONE
                        ? (guint32) (tl_legion_get_item (log, operation->task)->name >> 32)
                        : operation->task_id;
  const char *name =
      task_id != TL_NONE ? tl_legion_get_name (log, TL_LEGION_TASK_NAMES, task_id) : NULL;

  return name != NULL ? name : tl_legion_get_name (log, TL_LEGION_OPERATION_NAMES, operation->kind);
}

guint32
tl_legion_get_frame (TlLegionLog *log, const TlLegionItem *item)
{
  gboolean is_for_operation = item->kind >= TL_LEGION_COPY && item->kind != TL_LEGION_PARTITION;
  const char *operation =
      is_for_operation && item->operation != TL_NONE
          ? tl_legion_get_operation_name (log, tl_legion_get_operation (log, item->operation))
          : NULL;
  guint64 key = is_for_operation ? (guintptr) operation : item->name;
  guint32 frame = tl_id_map_lookup (&log->frames[item->kind], key);

  if (G_UNLIKELY (frame == TL_NONE))
    {
      frame = add_frame (log, item, operation);
      tl_legion_remember (log, &log->frames[item->kind], key, frame);
    }

  return frame;
}

guint32
tl_legion_get_context (TlLegionLog *log, guint32 index)
{
  const TlLegionItem *item = tl_legion_get_item (log, index);
  const TlLegionOperation *operation = item->operation != TL_NONE && !tl_legion_is_call (item)
                                           ? tl_legion_get_operation (log, item->operation)
                                           : NULL;
  guint32 above = operation == NULL              ? TL_NONE
                  : item->kind == TL_LEGION_TASK ? operation->parent
                                                 : item->operation;

  return tl_builder_add_context (log->builder, get_operation_context (log, above),
                                 tl_legion_get_frame (log, item));
}
