#include "tl-hpc-meta.h"

#include <string.h>

/* Strings may overlap, so without a limit they could add up to the square of the file's size. */
#define LONGEST_STRING_BYTES ((gsize) 64 << 10)

#define NODE_BYTES 0x20
#define HAS_FUNCTION 1
#define HAS_LINE 2
#define HAS_ADDRESS 4

/* Ids are 16 bits wide, for threads and for summaries. */
#define MOST_VARIANTS (2 << 16)

enum
{
  GENERAL,
  IDENTIFIERS,
  METRICS,
  TREE,
};

/* Siblings that are still to be read. */
typedef struct
{
  guint64 next;
  guint64 end;
} Level;

/* What lies outside the file reads as 0, and so as a null pointer. */
static guint64
get (TlHpcMeta *self, guint64 base, guint64 offset, gsize size_bytes)
{
  guint64 value = 0;

  if (base == 0)
    return 0;

  if (base > self->size_bytes || offset + size_bytes > self->size_bytes - base)
    tl_hpc_db_note_fault (self->file, MIN (base, self->size_bytes));
  else
    memcpy (&value, self->bytes + base + offset, size_bytes);
  return GUINT64_FROM_LE (value);
}

static guint64
get_section (TlHpcMeta *self, guint section)
{
  return get (self, 16, 16 * (guint64) section + 8, 8);
}

static const char *
get_string (TlHpcMeta *self, guint64 base, guint64 offset)
{
  guint64 start = get (self, base, offset, 8);

  if (start == 0)
    return NULL;
  if (start < self->size_bytes
      && memchr (self->bytes + start, 0, MIN (self->size_bytes - start, LONGEST_STRING_BYTES))
             != NULL)
    return (const char *) self->bytes + start;

  tl_hpc_db_note_fault (self->file, base + offset);
  return NULL;
}

/* Cuts a count down to the elements that the file has. */
static guint64
limit (TlHpcMeta *self, guint64 array, guint64 count, guint64 element_bytes, guint64 least_bytes)
{
  guint64 n_there = array > 0 && array < self->size_bytes && element_bytes >= least_bytes
                        ? (self->size_bytes - array) / element_bytes
                        : 0;

  if (count > n_there)
    tl_hpc_db_note_fault (self->file, MIN (array, self->size_bytes));
  return MIN (count, n_there);
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

static void
read_variants (TlHpcMeta *self, guint64 metric, gboolean is_summary, guint64 element_bytes)
{
  guint64 array = get (self, metric, is_summary ? 0x10 : 0x08, 8);
  guint64 count = limit (self, array, get (self, metric, is_summary ? 0x1A : 0x18, 2),
                         element_bytes, is_summary ? 0x14 : 0x0A);

  for (guint64 i = 0; i < count && self->variants->len < MOST_VARIANTS; i++)
    {
      guint64 element = array + i * element_bytes;
      TlHpcVariant variant = {
        .metric = self->n_metrics,
        .name = or_empty (get_string (self, metric, 0)),
        .scope = or_empty (get_string (self, get (self, element, 0, 8), 0)),
        .formula = is_summary ? or_empty (get_string (self, element, 0x08)) : "$$",
        .combine = is_summary ? (guint) get (self, element, 0x10, 1) : TL_COMBINE_SUM,
        .is_summary = is_summary,
        .id = (guint16) get (self, element, is_summary ? 0x12 : 0x08, 2),
      };

      g_array_append_val (self->variants, variant);
    }
}

static void
read_tables (TlHpcMeta *self)
{
  guint64 kinds = get_section (self, IDENTIFIERS), metrics = get_section (self, METRICS);
  guint64 array = get (self, metrics, 0, 8), element_bytes = get (self, metrics, 0x0C, 1);
  guint64 count = limit (self, array, get (self, metrics, 0x08, 4), element_bytes, 0x1C);

  self->title = get_string (self, get_section (self, GENERAL), 0);
  self->description = get_string (self, get_section (self, GENERAL), 8);
  for (guint64 i = 0; i < get (self, kinds, 8, 1); i++)
    g_ptr_array_add (self->kinds,
                     (gpointer) or_empty (get_string (self, get (self, kinds, 0, 8), 8 * i)));

  for (; self->n_metrics < count; self->n_metrics++)
    {
      read_variants (self, array + self->n_metrics * element_bytes, FALSE,
                     get (self, metrics, 0x0D, 1));
      read_variants (self, array + self->n_metrics * element_bytes, TRUE,
                     get (self, metrics, 0x0E, 1));
    }
}

/* Files and modules both have their path at 8. */
static const char *
get_path (TlHpcMeta *self, guint64 base, guint64 offset)
{
  return get_string (self, get (self, base, offset, 8), 8);
}

static TlHpcNode
read_node (TlHpcMeta *self, guint64 at, guint32 depth)
{
  guint64 flags = get (self, at, 0x14, 1), word = NODE_BYTES;
  TlHpcNode node = { .id = (guint32) get (self, at, 0x10, 4),
                     .depth = depth,
                     .relation = (guint) get (self, at, 0x15, 1),
                     .type = (guint) get (self, at, 0x16, 1) };

  if (flags & HAS_FUNCTION)
    {
      node.function = get (self, at, word, 8);
      node.name = get_string (self, node.function, 0);
      node.module = get_path (self, node.function, 0x08);
      node.address = get (self, node.function, 0x10, 8);
      node.definition = (TlSite){ get_path (self, node.function, 0x18),
                                  (guint32) get (self, node.function, 0x20, 4) };
      word += 8;
    }

  if (flags & HAS_LINE)
    {
      node.site = (TlSite){ get_path (self, at, word), (guint32) get (self, at, word + 8, 4) };
      word += 16;
    }

  if ((flags & HAS_ADDRESS) && node.module == NULL)
    {
      node.module = get_path (self, at, word);
      node.address = get (self, at, word + 8, 8);
    }

  return node;
}

static gboolean
push_children (TlHpcMeta *self, TlVector *stack, guint64 parent)
{
  Level *level = tl_vector_push (stack, Level);
  guint64 first = get (self, parent, 8, 8);

  if (level != NULL)
    *level = (Level){ first, first + limit (self, first, get (self, parent, 0, 8), 1, 1) };
  return level != NULL;
}

/* Pointers can form a cycle, so no more nodes are read than the file has room for. */
static gboolean
walk_entry (TlHpcMeta *self, guint64 entry, guint64 *n_left, TlHpcNodeFunc func, gpointer user_data)
{
  g_auto (TlVector) stack = { 0 };
  gboolean has_room = push_children (self, &stack, entry);

  func (&(TlHpcNode){ .id = (guint32) get (self, entry, 0x10, 4),
                      .relation = TL_RELATION_CALLED,
                      .name = get_string (self, entry, 0x18) },
        user_data);

  while (has_room && stack.length > 0)
    {
      Level *level = &tl_vector_at (&stack, Level, stack.length - 1);
      guint64 at = level->next;
      TlHpcNode node;

      if (at >= level->end || level->end - at < NODE_BYTES || *n_left == 0)
        {
          if (at != level->end)
            tl_hpc_db_note_fault (self->file, at);
          stack.length--;
          continue;
        }

      --*n_left;
      level->next += NODE_BYTES + 8 * get (self, at, 0x17, 1);
      node = read_node (self, at, (guint32) stack.length);
      func (&node, user_data);
      has_room = push_children (self, &stack, at);
    }

  return has_room;
}

TlHpcMeta *
tl_hpc_meta_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcMeta) self = g_new (TlHpcMeta, 1);

  *self = (TlHpcMeta){ .file = tl_hpc_db_open (path, TL_DB_META, load, builder, error),
                       .kinds = g_ptr_array_new (),
                       .variants = g_array_new (FALSE, FALSE, sizeof (TlHpcVariant)) };
  if (self->file != NULL)
    self->bytes =
        tl_source_peek_at (self->file->source, 0, G_MAXSIZE - 1, &self->size_bytes, error);
  if (self->bytes == NULL)
    return NULL;

  read_tables (self);
  return g_steal_pointer (&self);
}

void
tl_hpc_meta_free (TlHpcMeta *self)
{
  g_clear_pointer (&self->file, tl_hpc_db_free);
  g_ptr_array_unref (self->kinds);
  g_array_unref (self->variants);
  g_free (self);
}

gboolean
tl_hpc_meta_walk (TlHpcMeta *self, TlHpcNodeFunc func, gpointer user_data, GError **error)
{
  guint64 tree = get_section (self, TREE), n_left = self->size_bytes / NODE_BYTES;
  guint64 array = get (self, tree, 0, 8), element_bytes = get (self, tree, 0x0A, 1);
  guint64 count = limit (self, array, get (self, tree, 0x08, 2), element_bytes, NODE_BYTES);

  for (guint64 i = 0; i < count; i++)
    if (!walk_entry (self, array + i * element_bytes, &n_left, func, user_data))
      return tl_error_no_memory (error);
  return TRUE;
}

char *
tl_hpc_name_variant (const char *metric, const char *formula, guint combine)
{
  static const char *const words[] = { "sum", "min", "max" };

  if (combine == TL_COMBINE_SUM && g_str_equal (formula, "$$"))
    return g_strdup (metric);
  return g_strdup_printf ("%s [%s of %s]", metric,
                          combine < G_N_ELEMENTS (words) ? words[combine] : "?", formula);
}
