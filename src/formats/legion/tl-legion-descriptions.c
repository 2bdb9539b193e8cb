/* The records that name and describe things: operations, regions, the machine and the run. */

#include "tl-legion-collect.h"

#include <glib/gi18n-lib.h>

/* The subject is the third field, or before 22.12 the first two together. */
static void
on_instance_fact (TlLegionCollector *self, const guint64 *values, guint kind)
{
  enum
  {
    OF_OPERATION,
    ID,
    UNIQUE,
    FIRST,
    SECOND,
    THIRD
  };

  tl_legion_add_fact (
      self->log, kind,
      tl_legion_has_field (self, UNIQUE) ? values[UNIQUE]
                                         : tl_legion_mix (values[OF_OPERATION], values[ID]),
      values[FIRST],
      kind == TL_LEGION_REGION ? tl_id_pair ((guint32) values[SECOND], (guint32) values[THIRD])
                               : values[SECOND]);
}

static void
on_fact (TlLegionCollector *self, const guint64 *values, guint kind)
{
  tl_legion_add_fact (self->log, kind, values[0],
                      kind == TL_LEGION_USER ? tl_legion_find_operation (self->log, values[1])
                                             : values[1],
                      values[2]);
}

/* The name is the first field; its key is the second, or the second and third. */
static void
on_name (TlLegionCollector *self, const guint64 *values, guint table)
{
  tl_legion_set_name (self->log, table,
                      self->binding->n_fields > 2
                          ? tl_id_pair ((guint32) values[1], (guint32) values[2])
                          : values[1],
                      tl_legion_get_text (self, 0));
}

static void
on_task_kind (TlLegionCollector *self, const guint64 *values, guint unused)
{
  if (values[2] || tl_legion_get_name (self->log, TL_LEGION_TASK_NAMES, values[1]) == NULL)
    tl_legion_set_name (self->log, TL_LEGION_TASK_NAMES, values[1], tl_legion_get_text (self, 0));
}

static void
extend_space (TlLegionLog *log, guint64 space, gsize dimension, gint64 low, gint64 high)
{
  guint64 key = tl_legion_mix (space, dimension);
  const TlLegionFact *extent = tl_legion_get_fact (log, TL_LEGION_EXTENT, key);

  if (extent != NULL)
    {
      low = MIN (low, (gint64) extent->first);
      high = MAX (high, (gint64) extent->second);
    }

  tl_legion_add_fact (log, TL_LEGION_EXTENT, key, (guint64) low, (guint64) high);
}

/* A sparse space has a record for each of its rectangles and points. */
static void
on_bounds (TlLegionCollector *self, const guint64 *values, guint is_rectangle)
{
  guint field = self->binding->fields[2];
  gsize first_high = is_rectangle && tl_legion_has_field (self, 2)
                         ? self->record->fields[field].size_bytes / 16
                         : 0;
  gint64 low, high;

  if (values[1] == 0)
    extend_space (self->log, values[0], 0, G_MAXINT64, G_MININT64);

  for (gsize i = 0; i < values[1] && tl_legion_record_get_coordinate (self->record, field, i, &low)
                    && tl_legion_record_get_coordinate (self->record, field, first_high + i, &high);
       i++)
    extend_space (self->log, values[0], i, low, high);
}

static void
on_operation (TlLegionCollector *self, const guint64 *values, guint unused)
{
  guint32 parent = tl_legion_find_operation (self->log, values[1]),
          index = tl_legion_find_operation (self->log, values[0]);
  TlLegionOperation *operation =
      index != TL_NONE ? tl_legion_get_operation (self->log, index) : NULL;
  const char *provenance = tl_legion_get_text (self, 3);

  if (operation == NULL)
    return;

  operation->parent = parent != TL_NONE ? parent : operation->parent;
  operation->kind = tl_legion_has_field (self, 2) ? (guint32) values[2] : operation->kind;
  if (tl_legion_has_field (self, 4) && operation->task == TL_NONE)
    operation->task_id = (guint32) values[4];
  operation->provenance = values[3] != 0 ? values[3] : operation->provenance;

  /* Before 24.06 it is the text itself. */
  if (provenance != NULL && *provenance != '\0')
    {
      operation->provenance =
          (guintptr) tl_symbols_intern (tl_builder_get_symbols (self->log->builder), provenance);
      tl_legion_set_name (self->log, TL_LEGION_PROVENANCES, operation->provenance, provenance);
    }
}

static void
on_slice (TlLegionCollector *self, const guint64 *values, guint unused)
{
  guint32 owner = tl_legion_find_operation (self->log, values[1]),
          index = tl_legion_find_operation (self->log, values[0]);

  if (index != TL_NONE && tl_legion_get_operation (self->log, index)->parent == TL_NONE)
    tl_legion_get_operation (self->log, index)->parent = owner;
}

static void
on_hardware (TlLegionCollector *self, const guint64 *values, guint kind)
{
  guint32 index = tl_legion_find_place (self->log, kind, values[0], 0);
  TlLegionPlace *place = tl_legion_get_place (self->log, index);

  place->hardware = values[1];
  place->capacity_bytes = values[2];
  place->is_described = TRUE;
}

static void
on_affinity (TlLegionCollector *self, const guint64 *values, guint unused)
{
  g_array_append_vals (self->log->affinities, values, 4);
}

static void
on_machine (TlLegionCollector *self, const guint64 *values, guint unused)
{
  g_autofree char *process =
      tl_legion_has_field (self, 3) ? g_strdup_printf ("%" G_GUINT64_FORMAT, values[3]) : NULL;
  g_autofree char *version =
      tl_legion_has_field (self, 4) ? g_strdup_printf ("%" G_GUINT64_FORMAT, values[4]) : NULL;

  tl_legion_set_node (self, values[0] & 0xFFFF);
  self->log->n_nodes = (guint32) MIN (values[1], G_MAXUINT16 + 1);
  tl_legion_describe_node (self, _ ("Host"), tl_legion_get_text (self, 2));
  tl_legion_describe_node (self, _ ("Process id"), process);
  tl_legion_describe_node (self, _ ("Profile version"), version);
}

static void
on_clock (TlLegionCollector *self, const guint64 *values, guint is_zero)
{
  g_autoptr (GDateTime) zero = g_date_time_new_from_unix_utc ((gint64) values[0] / 1000000000);
  g_autofree char *text = is_zero && zero != NULL
                              ? g_date_time_format_iso8601 (zero)
                              : g_strdup_printf ("%" G_GINT64_FORMAT " ns", (gint64) values[0]);

  tl_legion_describe_node (self, is_zero ? _ ("Started") : _ ("Clock drift, not applied"), text);
}

static void
on_configuration (TlLegionCollector *self, const guint64 *values, guint unused)
{
  g_autoptr (GString) modes = g_string_new (NULL);
  g_autofree char *message = NULL;

  for (guint i = 0; i < self->record->n_fields; i++)
    if (self->record->values[i] != 0)
      g_string_append_printf (modes, "%s%s", modes->len > 0 ? ", " : "",
                              self->record->fields[i].name);

  tl_legion_describe_node (self, _ ("Debugging and checking modes"),
                           modes->len > 0 ? modes->str : _ ("none"));
  message = g_strdup_printf (
      _ ("Legion ran with debugging or checking on (%s), so times are inflated"), modes->str);
  if (modes->len > 0)
    tl_builder_warn (self->log->builder, NULL, TL_NO_OFFSET, message);
}

const TlLegionMeaning tl_legion_description_meanings[] = {
  { "InstUsageInfo", on_instance_fact, TL_LEGION_OLD_INSTANCE, "op_id inst_id - mem_id size -" },
  { "PhysicalInstRegionDesc", on_instance_fact, TL_LEGION_REGION,
    "op_id inst_id inst_uid ispace_id fspace_id tree_id" },
  { "PhysicalInstLayoutDesc", on_instance_fact, TL_LEGION_FIELD,
    "op_id inst_id inst_uid fspace_id field_id -" },
  { "PhysicalInstDimOrderDesc", on_instance_fact, TL_LEGION_DIMENSION,
    "op_id inst_id inst_uid dim dim_kind -" },
  { "PhysicalInstanceSpaces", on_fact, TL_LEGION_SPACES, "inst_uid union_space piece_space" },
  { "PhysicalInstanceUsage", on_fact, TL_LEGION_USER, "inst_uid op_id mode" },
  { "IndexSubSpaceDesc", on_fact, TL_LEGION_PARTITION_OF, "unique_id parent_id -" },
  { "IndexPartitionDesc", on_fact, TL_LEGION_SPACE_OF, "unique_id parent_id -" },
  { "IndexSpaceSizeDesc", on_fact, TL_LEGION_POINTS, "unique_id sparse_size is_sparse" },
  { "EventWaitInfo", on_fact, TL_LEGION_BACKTRACE, "wait_event backtrace_id fevent" },
  { "IndexSpacePointDesc", on_bounds, FALSE, "unique_id dim rem" },
  { "IndexSpaceRectDesc", on_bounds, TRUE, "unique_id dim rem" },
  { "IndexSpaceEmptyDesc", on_bounds, FALSE, "unique_id - -" },
  { "TaskKind", on_task_kind, 0, "name task_id overwrite" },
  { "TaskVariant", on_name, TL_LEGION_VARIANT_NAMES, "name task_id variant_id" },
  { "MetaDesc", on_name, TL_LEGION_META_NAMES, "name kind" },
  { "MapperCallDesc", on_name, TL_LEGION_MAPPER_CALL_NAMES, "name kind" },
  { "RuntimeCallDesc", on_name, TL_LEGION_RUNTIME_CALL_NAMES, "name kind" },
  { "OpDesc", on_name, TL_LEGION_OPERATION_NAMES, "name kind" },
  { "MapperName", on_name, TL_LEGION_MAPPER_NAMES, "name mapper_id" },
  { "Provenance", on_name, TL_LEGION_PROVENANCES, "prov provenance" },
  { "BacktraceDesc", on_name, TL_LEGION_BACKTRACES, "backtrace backtrace_id" },
  { "FieldDesc", on_name, TL_LEGION_FIELD_NAMES, "name unique_id field_id" },
  { "FieldSpaceDesc", on_name, TL_LEGION_FIELD_SPACE_NAMES, "name unique_id" },
  { "IndexSpaceDesc", on_name, TL_LEGION_SPACE_NAMES, "name unique_id" },
  { "PartDesc", on_name, TL_LEGION_PARTITION_NAMES, "name unique_id" },
  { "LogicalRegionDesc", on_name, TL_LEGION_REGION_NAMES, "name ispace_id tree_id" },
  { "OperationInstance", on_operation, 0, "op_id parent_id kind provenance -" },
  { "MultiTask", on_operation, 0, "op_id - - - task_id" },
  { "SliceOwner", on_slice, 0, "op_id parent_id" },
  { "ProcDesc", on_hardware, TL_LEGION_PROCESSOR, "proc_id kind -" },
  { "MemDesc", on_hardware, TL_LEGION_MEMORY, "mem_id kind capacity" },
  { "ProcMDesc", on_affinity, 0, "proc_id mem_id bandwidth latency" },
  { "MachineDesc", on_machine, 0, "node_id num_nodes hostname process_id version" },
  { "ZeroTime", on_clock, TRUE, "zero_time" },
  { "CalibrationErr", on_clock, FALSE, "calibration_err" },
  { "RuntimeConfig", on_configuration, 0, "" },
  { 0 },
};
