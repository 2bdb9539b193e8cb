#include "tl-hpcrun.h"

#include "tl-cursor.h"
#include "tl-hpctoolkit.h"

#include <glib/gi18n-lib.h>

#define EPOCH_MAGIC "EPOCH___"
#define EPOCH_IS_LOGICAL 1
#define FOOTER_MAGIC "HPCRUNsm"
#define FOOTER_BYTES 112
#define SECTION_ALIGNMENT 1024
#define IDENTIFIER_KIND_MASK 0x3FFF

typedef struct
{
  gboolean has_tail;
  guint type_bytes;
} Layout;

/* The version does not tell these apart, but only one fits a whole file. */
static const Layout layouts[] = { { TRUE, 0 }, { FALSE, 0 }, { TRUE, 2 }, { TRUE, 4 } };

typedef struct
{
  TlHpcrun *file;
  const guint8 *bytes;
  TlCursor cursor;
  const guint8 *record; /* the start of the one in hand */
  TlHpcrunEpoch *epoch;
  TlIdMap nodes; /* of the epoch, by id */
  GHashTable *kinds;
  gboolean is_out_of_memory;
} Parser;

static void
free_epoch (gpointer data)
{
  TlHpcrunEpoch *epoch = data;

  g_array_unref (epoch->metrics);
  g_array_unref (epoch->modules);
  tl_vector_clear (&epoch->nodes);
  tl_vector_clear (&epoch->values);
  g_free (epoch);
}

static void
begin_epoch (Parser *self)
{
  self->epoch = g_new (TlHpcrunEpoch, 1);
  *self->epoch = (TlHpcrunEpoch){ .metrics = g_array_new (FALSE, FALSE, sizeof (TlHpcrunMetric)),
                                  .modules = g_array_new (FALSE, FALSE, sizeof (TlHpcrunModule)) };
  g_ptr_array_add (self->file->epochs, self->epoch);
  tl_id_map_clear (&self->nodes);
}

/* Whether to read one more of a count that the file gave. */
static gboolean
begin_record (Parser *self, guint64 *n_left)
{
  if (self->cursor.overrun || *n_left == 0)
    return FALSE;

  --*n_left;
  self->record = self->cursor.next;
  return TRUE;
}

static const char *
read_string (Parser *self)
{
  guint32 length = tl_cursor_read_u32 (&self->cursor);
  const guint8 *text = tl_cursor_take (&self->cursor, length);

  return text != NULL ? g_string_chunk_insert_len (self->file->strings, (const char *) text, length)
                      : "";
}

static gboolean
read_pairs (Parser *self, GPtrArray *pairs)
{
  for (guint64 n_left = tl_cursor_read_u32 (&self->cursor); begin_record (self, &n_left);)
    {
      const char *name = read_string (self), *value = read_string (self);

      if (pairs != NULL && !self->cursor.overrun)
        {
          g_ptr_array_add (pairs, (gpointer) name);
          g_ptr_array_add (pairs, (gpointer) value);
        }
    }

  return !self->cursor.overrun;
}

/* Until the end of 2010 the flags were bit fields of a number; since then they are bytes. */
static void
read_flags (Parser *self, TlHpcrunMetric *metric)
{
  guint64 flags = tl_cursor_read_u64 (&self->cursor),
          more_flags = tl_cursor_read_u64 (&self->cursor);
  guint first = (guint) (flags >> 56), fourth = (flags >> 32) & 0xFF;
  gboolean is_in_bytes =
      self->file->is_sparse || (first >= 1 && first <= 3 && fourth == 0 && more_flags == 0);

  metric->kind = is_in_bytes ? first : flags & 0xF;
  metric->value_format = is_in_bytes ? (flags >> 40) & 0xFF : (flags >> 8) & 0xF;
  metric->is_of_function = is_in_bytes && fourth == 1;
  metric->show = is_in_bytes ? (flags >> 8) & 0xFF : (flags >> 28) & 1;
  metric->shows_percent = is_in_bytes ? (flags & 0xFF) != 0 : ((flags >> 29) & 1) != 0;
}

static gboolean
read_metrics (Parser *self)
{
  for (guint64 n_left = tl_cursor_read_u32 (&self->cursor); begin_record (self, &n_left);)
    {
      TlHpcrunMetric metric = { .name = read_string (self) };

      metric.description = read_string (self);
      read_flags (self, &metric);
      metric.period = tl_cursor_read_u64 (&self->cursor);
      metric.formula = read_string (self);
      metric.format = read_string (self);

      /* Statistics of the sampling, which are uninitialised memory unless perf took it. */
      tl_cursor_take (&self->cursor, self->file->has_tail ? 20 : 0);
      if (!self->cursor.overrun)
        g_array_append_val (self->epoch->metrics, metric);
    }

  return !self->cursor.overrun;
}

static gboolean
read_modules (Parser *self)
{
  for (guint64 n_left = tl_cursor_read_u32 (&self->cursor); begin_record (self, &n_left);)
    {
      TlHpcrunModule module = { .id = tl_cursor_read_u16 (&self->cursor) };

      module.path = read_string (self);
      module.flags = tl_cursor_read_u64 (&self->cursor);
      if (!self->cursor.overrun)
        g_array_append_val (self->epoch->modules, module);
    }

  return !self->cursor.overrun;
}

/* A negative id marks a leaf. */
static guint32
read_id (Parser *self)
{
  guint32 id = tl_cursor_read_u32 (&self->cursor);

  return id > G_MAXINT32 ? 0 - id : id;
}

static gboolean
add_node (Parser *self, TlHpcrunNode node, guint32 parent_id)
{
  TlVector *nodes = &self->epoch->nodes;

  node.parent = tl_id_map_lookup (&self->nodes, parent_id);
  if (self->cursor.overrun || node.id == 0 || (parent_id != 0 && node.parent == TL_NONE))
    return FALSE;

  self->is_out_of_memory = nodes->length >= G_MAXINT32 || !tl_vector_reserve (nodes, sizeof node, 1)
                           || !tl_id_map_insert (&self->nodes, node.id, (guint32) nodes->length);
  if (self->is_out_of_memory)
    return FALSE;

  if (node.parent != TL_NONE)
    tl_vector_at (nodes, TlHpcrunNode, node.parent).has_children = TRUE;
  tl_vector_at (nodes, TlHpcrunNode, nodes->length++) = node;
  self->file->n_nodes++;
  return TRUE;
}

static gboolean
add_value (Parser *self, guint32 node, guint32 metric, guint64 bits)
{
  TlHpcrunValue *value = bits != 0 ? tl_vector_push (&self->epoch->values, TlHpcrunValue) : NULL;

  if (value != NULL)
    {
      *value = (TlHpcrunValue){ node, metric, bits };
      tl_vector_at (&self->epoch->nodes, TlHpcrunNode, node).has_values = TRUE;
    }

  self->is_out_of_memory = bits != 0 && value == NULL;
  return !self->is_out_of_memory;
}

static gboolean
read_dense_node (Parser *self)
{
  gboolean is_logical = (self->epoch->flags & EPOCH_IS_LOGICAL) != 0;
  TlCursor *cursor = &self->cursor, values;
  TlHpcrunNode node = { 0 };
  guint32 parent_id;

  if (self->file->type_bytes > 0)
    node.type =
        self->file->type_bytes == 2 ? tl_cursor_read_u16 (cursor) : tl_cursor_read_u32 (cursor);
  node.id = read_id (self);
  parent_id = read_id (self);
  tl_cursor_take (cursor, is_logical ? 4 : 0);
  node.module = tl_cursor_read_u16 (cursor);
  node.address = tl_cursor_read_u64 (cursor);
  tl_cursor_take (cursor, is_logical ? 16 : 0);

  values = *cursor;
  tl_cursor_take (cursor, (gsize) self->epoch->metrics->len * 8);
  if (!add_node (self, node, parent_id))
    return FALSE;

  for (guint32 metric = 0; metric < self->epoch->metrics->len; metric++)
    if (!add_value (self, (guint32) self->epoch->nodes.length - 1, metric,
                    tl_cursor_read_u64 (&values)))
      return FALSE;
  return TRUE;
}

static gboolean
read_epoch (Parser *self)
{
  self->record = self->cursor.next;
  if (!tl_hpc_has_magic (self->cursor.next, tl_cursor_get_remaining (&self->cursor), EPOCH_MAGIC))
    return FALSE;

  begin_epoch (self);
  tl_cursor_take (&self->cursor, strlen (EPOCH_MAGIC));
  self->epoch->flags = tl_cursor_read_u64 (&self->cursor);
  tl_cursor_take (&self->cursor, 8 + 4);
  if (!read_pairs (self, NULL) || !read_metrics (self) || !read_modules (self))
    return FALSE;

  for (guint64 n_left = tl_cursor_read_u64 (&self->cursor); begin_record (self, &n_left);)
    if (!read_dense_node (self))
      return FALSE;
  return !self->cursor.overrun && self->epoch->nodes.length > 0;
}

static gboolean
read_dense (Parser *self)
{
  gboolean fits = read_pairs (self, self->file->pairs);

  do
    fits = fits && read_epoch (self);
  while (fits && tl_cursor_get_remaining (&self->cursor) > 0);
  return fits;
}

static gboolean
read_sparse_nodes (Parser *self)
{
  for (guint64 n_left = tl_cursor_read_u64 (&self->cursor); begin_record (self, &n_left);)
    {
      TlHpcrunNode node = { .id = read_id (self) };
      guint32 parent_id = read_id (self);

      node.module = tl_cursor_read_u16 (&self->cursor);
      node.address = tl_cursor_read_u64 (&self->cursor);
      node.type = tl_cursor_read_u8 (&self->cursor);
      if (!add_node (self, node, parent_id))
        return FALSE;
    }

  return !self->cursor.overrun;
}

static gboolean
read_kinds (Parser *self)
{
  for (guint64 n_left = tl_cursor_read_u16 (&self->cursor); begin_record (self, &n_left);)
    {
      guint kind = tl_cursor_read_u16 (&self->cursor);

      g_hash_table_insert (self->kinds, GUINT_TO_POINTER (kind), (gpointer) read_string (self));
    }

  return !self->cursor.overrun;
}

static void
read_identifiers (Parser *self)
{
  for (guint64 n_left = tl_cursor_read_u16 (&self->cursor); begin_record (self, &n_left);)
    {
      guint kind = tl_cursor_read_u16 (&self->cursor) & IDENTIFIER_KIND_MASK;
      const char *name = g_hash_table_lookup (self->kinds, GUINT_TO_POINTER (kind));
      guint64 physical = tl_cursor_read_u64 (&self->cursor),
              logical = tl_cursor_read_u64 (&self->cursor);

      if (!self->cursor.overrun)
        g_ptr_array_add (self->file->identifiers,
                         g_strdup_printf ("%.40s %" G_GUINT64_FORMAT " (physical %" G_GUINT64_FORMAT
                                          ")",
                                          name != NULL ? name : "?", logical, physical));
    }
}

/* The values come first, and then the list that says where each node's begin. */
static gboolean
read_sparse_values (Parser *self)
{
  TlCursor *cursor = &self->cursor, values;
  guint64 n_values, n_left, next;
  guint32 node;

  read_identifiers (self);
  n_values = tl_cursor_read_u64 (cursor);
  n_left = tl_cursor_read_u32 (cursor);
  values = *cursor;
  tl_cursor_take (cursor, n_values <= G_MAXSIZE / 10 ? (gsize) n_values * 10 : G_MAXSIZE);
  node = tl_id_map_lookup (&self->nodes, read_id (self));
  next = tl_cursor_read_u64 (cursor);
  if (next != 0 && n_left > 0)
    return FALSE;

  while (begin_record (self, &n_left))
    {
      guint32 following = tl_id_map_lookup (&self->nodes, read_id (self));
      guint64 end = tl_cursor_read_u64 (cursor);

      if (cursor->overrun || node == TL_NONE || end < next || end > n_values)
        return FALSE;

      for (; next < end; next++)
        {
          guint64 bits = tl_cursor_read_u64 (&values);
          guint32 metric = tl_cursor_read_u16 (&values);

          if (metric >= self->epoch->metrics->len || !add_value (self, node, metric, bits))
            return FALSE;
        }
      node = following;
    }

  return !cursor->overrun;
}

/* Without the footer, each section is looked for where the writer would have put it. */
static gboolean
read_sparse (Parser *self)
{
  static gboolean (*const sections[]) (Parser *) = { read_modules, read_sparse_nodes, read_metrics,
                                                     read_kinds, read_sparse_values };
  gsize size_bytes = (gsize) (self->cursor.end - self->bytes);
  gboolean has_footer =
      size_bytes >= FOOTER_BYTES && tl_hpc_has_magic (self->cursor.end - 8, 8, FOOTER_MAGIC);
  TlCursor footer = tl_cursor_make (self->cursor.end - (has_footer ? FOOTER_BYTES : 0),
                                    has_footer ? FOOTER_BYTES : 0, TRUE);

  if (!read_pairs (self, self->file->pairs))
    return FALSE;

  begin_epoch (self);
  tl_cursor_take (&footer, 8);
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      guint64 offset = ((guint64) (self->cursor.next - self->bytes) + SECTION_ALIGNMENT - 1)
                       / SECTION_ALIGNMENT * SECTION_ALIGNMENT;

      tl_cursor_take (&footer, 8);
      offset = has_footer ? tl_cursor_read_u64 (&footer) : offset;
      self->cursor.next = self->record = self->bytes + MIN (offset, size_bytes);
      if (!sections[i](self))
        return FALSE;
    }

  self->record = self->cursor.next;
  return has_footer;
}

/* Returns NULL if memory ran out. */
static TlHpcrun *
parse (const guint8 *bytes, gsize size_bytes, const Layout *layout)
{
  g_autoptr (TlHpcrun) file = g_new (TlHpcrun, 1);
  g_autoptr (GHashTable) kinds = g_hash_table_new (NULL, NULL);
  Parser parser = { .file = file,
                    .bytes = bytes,
                    .cursor = tl_cursor_make (bytes, size_bytes, TRUE),
                    .record = bytes + TL_HPC_HEADER_BYTES,
                    .kinds = kinds };
  gboolean fits;

  *file = (TlHpcrun){ .has_tail = layout->has_tail,
                      .type_bytes = layout->type_bytes,
                      .pairs = g_ptr_array_new (),
                      .identifiers = g_ptr_array_new_with_free_func (g_free),
                      .epochs = g_ptr_array_new_with_free_func (free_epoch),
                      .strings = g_string_chunk_new (1024) };
  memcpy (file->version, bytes + TL_HPC_MAGIC_BYTES, 5);
  file->is_sparse = g_str_has_prefix (file->version, "04.");

  tl_cursor_take (&parser.cursor, TL_HPC_HEADER_BYTES);
  fits = file->is_sparse ? read_sparse (&parser) : read_dense (&parser);
  file->fault_bytes = fits ? TL_NO_OFFSET : (guint64) (parser.record - bytes);
  tl_id_map_clear (&parser.nodes);
  return parser.is_out_of_memory ? NULL : g_steal_pointer (&file);
}

static gboolean
check_header (TlSource *source, const guint8 *bytes, gsize size_bytes, GError **error)
{
  const guint8 *version = bytes + TL_HPC_MAGIC_BYTES;

  if (size_bytes < TL_HPC_HEADER_BYTES)
    return tl_source_fail (source, error, TL_ERROR_INCOMPLETE,
                           _ ("The profile is empty. hpcrun writes it when the thread ends, so the "
                              "program may have been killed"));
  if (!tl_hpc_has_magic (bytes, size_bytes, TL_HPCRUN_MAGIC))
    return tl_source_fail (source, error, TL_ERROR_DAMAGED,
                           _ ("This is not a profile from hpcrun"));
  if (version[0] != '0' || version[1] < '2' || version[1] > '4')
    return tl_source_fail (source, error, TL_ERROR_UNSUPPORTED,
                           _ ("Only versions 2 to 4 of hpcrun’s profiles can be read"));
  return TRUE;
}

TlHpcrun *
tl_hpcrun_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, path, error);
  g_autoptr (TlHpcrun) best = NULL;
  gsize size_bytes;
  const guint8 *bytes = source != NULL ? tl_source_peek_all (source, &size_bytes, error) : NULL;

  if (bytes == NULL || !check_header (source, bytes, size_bytes, error))
    return NULL;

  for (guint i = 0; i < G_N_ELEMENTS (layouts)
                    && (best == NULL || (best->fault_bytes != TL_NO_OFFSET && !best->is_sparse));
       i++)
    {
      g_autoptr (TlHpcrun) trial = parse (bytes, size_bytes, &layouts[i]);

      if (trial == NULL)
        {
          tl_error_no_memory (error);
          return NULL;
        }

      if (best == NULL || trial->fault_bytes == TL_NO_OFFSET || trial->n_nodes > best->n_nodes)
        {
          g_clear_pointer (&best, tl_hpcrun_free);
          best = g_steal_pointer (&trial);
        }
    }

  if (best->fault_bytes != TL_NO_OFFSET)
    tl_report_cut (builder, source, best->fault_bytes, _ ("The profile is cut off or damaged"));
  tl_source_report_damage (source, builder);
  return g_steal_pointer (&best);
}

void
tl_hpcrun_free (TlHpcrun *self)
{
  g_ptr_array_unref (self->pairs);
  g_ptr_array_unref (self->identifiers);
  g_ptr_array_unref (self->epochs);
  g_string_chunk_free (self->strings);
  g_free (self);
}

double
tl_hpcrun_get_number (const TlHpcrunEpoch *epoch, const TlHpcrunValue *value)
{
  return g_array_index (epoch->metrics, TlHpcrunMetric, value->metric).value_format
                 == TL_HPCRUN_REAL
             ? tl_column_unpack_real ((gint64) value->bits)
             : (double) value->bits;
}
