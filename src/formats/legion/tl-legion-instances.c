/* Instances: what they hold, and the memory that they take. */

#include "tl-legion-log.h"

#include "tl-heap-writer.h"

#include <glib/gi18n-lib.h>

#define MOST_LISTED 12
#define MOST_SEARCHED 256
#define FIELD_DIMENSION 9

typedef char *(*DescribeFunc) (const TlLegionLog *log, const TlLegionFact *fact);

static char *
describe_field (const TlLegionLog *log, const TlLegionFact *fact)
{
  const char *name = tl_legion_get_name (
      log, TL_LEGION_FIELD_NAMES, tl_id_pair ((guint32) fact->first, (guint32) fact->second));

  return name != NULL ? g_strdup (name) : g_strdup_printf ("%u", (guint) fact->second);
}

/* Only the root of a region tree is usually named, so a subregion is named by its way up. */
static char *
describe_region (const TlLegionLog *log, const TlLegionFact *fact)
{
  g_autofree char *bounds = tl_legion_dup_space (log, fact->first);
  const char *fields = tl_legion_get_name (log, TL_LEGION_FIELD_SPACE_NAMES, fact->second >> 32);
  GString *text = g_string_new (NULL);
  guint64 space = fact->first;

  for (guint depth = 0; depth < MOST_LISTED; depth++)
    {
      const char *region = tl_legion_get_name (
          log, TL_LEGION_REGION_NAMES, tl_id_pair ((guint32) space, (guint32) fact->second));
      const char *name =
          region != NULL ? region : tl_legion_get_name (log, TL_LEGION_SPACE_NAMES, space);
      const TlLegionFact *partition =
          name == NULL ? tl_legion_get_fact (log, TL_LEGION_PARTITION_OF, space) : NULL;
      const TlLegionFact *parent =
          partition != NULL ? tl_legion_get_fact (log, TL_LEGION_SPACE_OF, partition->first) : NULL;
      g_autofree char *unnamed = g_strdup_printf (_ ("Region %u"), (guint) fact->second);

      if (parent == NULL)
        {
          g_string_prepend (text, name != NULL ? name : unnamed);
          break;
        }

      name = tl_legion_get_name (log, TL_LEGION_PARTITION_NAMES, partition->first);
      if (name != NULL)
        g_string_prepend (g_string_prepend (text, name), " › ");
      space = parent->first;
    }

  if (bounds != NULL)
    g_string_append_printf (text, " %s", bounds);
  if (fields != NULL)
    g_string_append_printf (text, " × %s", fields);
  return g_string_free (text, FALSE);
}

static char *
describe_dimension (const TlLegionLog *log, const TlLegionFact *fact)
{
  return fact->second < FIELD_DIMENSION ? g_strndup (&"xyzwvutsr"[fact->second], 1)
                                        : g_strdup (_ ("fields"));
}

static char *
describe_user (const TlLegionLog *log, const TlLegionFact *fact)
{
  guint32 index = (guint32) fact->first;
  const char *name = index != TL_NONE
                         ? tl_legion_get_operation_name (log, tl_legion_get_operation (log, index))
                         : NULL;
  const char *mode = fact->second == 0   ? NULL
                     : fact->second == 1 ? _ ("reads")
                     : fact->second == 4 ? _ ("reduces")
                                         : _ ("writes");

  return name == NULL   ? NULL
         : mode != NULL ? g_strdup_printf ("%s (%s)", name, mode)
                        : g_strdup (name);
}

/* The distinct descriptions of some facts, oldest first. */
static char *
list_facts (const TlLegionLog *log, TlLegionFactKind kind, guint64 instance, DescribeFunc describe)
{
  const TlLegionFact *fact = tl_legion_get_fact (log, kind, instance);
  g_autoptr (GPtrArray) texts = fact != NULL ? g_ptr_array_new_with_free_func (g_free) : NULL;

  if (fact == NULL)
    return NULL;

  for (guint i = 0; fact != NULL && i < MOST_SEARCHED && texts->len < MOST_LISTED;
       i++, fact = tl_legion_get_earlier_fact (log, fact))
    {
      g_autofree char *text = describe (log, fact);

      if (text != NULL && !g_ptr_array_find_with_equal_func (texts, text, g_str_equal, NULL))
        g_ptr_array_insert (texts, 0, g_steal_pointer (&text));
    }

  if (fact != NULL)
    g_ptr_array_insert (texts, 0, g_strdup ("…"));
  g_ptr_array_add (texts, NULL);
  return g_strjoinv (", ", (char **) texts->pdata);
}

static char *
dup_bounds (const TlLegionLog *log, guint64 space)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MOST_LISTED; i++)
    {
      const TlLegionFact *extent =
          tl_legion_get_fact (log, TL_LEGION_EXTENT, tl_legion_mix (space, i));

      if (extent == NULL)
        break;
      if ((gint64) extent->first > (gint64) extent->second)
        return g_strdup (_ ("empty"));
      g_string_append_printf (text, "[%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT "]",
                              (gint64) extent->first, (gint64) extent->second);
    }

  return text->len > 0 ? g_strdup (text->str) : NULL;
}

char *
tl_legion_dup_space (const TlLegionLog *log, guint64 space)
{
  g_autofree char *bounds = dup_bounds (log, space);
  const TlLegionFact *points = tl_legion_get_fact (log, TL_LEGION_POINTS, space);
  g_autofree char *sparse = NULL;

  if (points == NULL || !points->second)
    return g_steal_pointer (&bounds);

  sparse =
      g_strdup_printf (ngettext ("(sparse, %llu point)", "(sparse, %llu points)", points->first),
                       (unsigned long long) points->first);
  return bounds != NULL ? g_strjoin (" ", bounds, sparse, NULL) : g_steal_pointer (&sparse);
}

char *
tl_legion_dup_field_name (const TlLegionLog *log, guint64 instance, guint32 field)
{
  const TlLegionFact *region = tl_legion_get_fact (log, TL_LEGION_REGION, instance);

  return describe_field (
      log, &(TlLegionFact){ region != NULL ? region->second >> 32 : 0, field, TL_NONE });
}

static gboolean
is_blank (const char *text)
{
  return text == NULL || *text == '\0';
}

guint32
tl_legion_describe_instance (TlLegionLog *log, const TlLegionItem *item)
{
  g_autofree char *regions = list_facts (log, TL_LEGION_REGION, item->key, describe_region);
  g_autofree char *fields = list_facts (log, TL_LEGION_FIELD, item->key, describe_field);
  g_autofree char *layout = list_facts (log, TL_LEGION_DIMENSION, item->key, describe_dimension);
  g_autofree char *users = list_facts (log, TL_LEGION_USER, item->key, describe_user);
  const TlLegionFact *spaces = tl_legion_get_fact (log, TL_LEGION_SPACES, item->key);
  g_autofree char *covered = spaces != NULL ? tl_legion_dup_space (log, spaces->first) : NULL;
  g_autofree char *pieces =
      spaces != NULL && spaces->second != 0 ? tl_legion_dup_space (log, spaces->second) : NULL;

  /* Futures and scratch buffers are many, and nothing is known of them. */
  if (is_blank (regions) && is_blank (fields) && is_blank (layout) && is_blank (users)
      && spaces == NULL)
    return 0;

  return tl_builder_add_notes (
      log->builder,
      (const char *const[]){ _ ("Regions"), regions, _ ("Points"), covered,
                             _ ("Points of its pieces"), pieces, _ ("Fields"), fields,
                             _ ("Layout, fastest first"), layout, _ ("Used by"), users, NULL });
}

typedef struct
{
  TlSeriesWriter *use;
  gint64 live_bytes;
} Memory;

static void
change_use (TlLegionLog *log, Memory *memory, const TlLegionItem *item, gboolean is_birth)
{
  if (memory->use == NULL)
    memory->use = tl_builder_add_series (log->builder, TL_SERIES_USE,
                                         tl_legion_get_track (log, item->place), 0, NULL);

  memory->live_bytes =
      tl_add_saturating (memory->live_bytes, is_birth ? (gint64) item->name : -(gint64) item->name);
  tl_series_writer_append (memory->use, is_birth ? item->start_ns : item->stop_ns,
                           memory->live_bytes, TL_ROOT);
}

/* An instance is live up to but not at its end, so the sort key puts deaths before births. */
static gboolean
list_changes (const TlLegionLog *log, TlVector *changes)
{
  for (gsize box = 0; box < log->boxes.length; box++)
    {
      guint32 i = tl_vector_at (&log->boxes, guint32, box);
      const TlLegionItem *item = tl_legion_get_item (log, i);

      if (item->kind != TL_LEGION_INSTANCE || item->place == TL_NONE)
        continue;
      if (!tl_vector_reserve (changes, sizeof (TlSortEntry), 2))
        return FALSE;

      tl_vector_at (changes, TlSortEntry, changes->length++) =
          (TlSortEntry){ 2 * item->start_ns + 1, i };
      if (item->stop_ns > item->start_ns)
        tl_vector_at (changes, TlSortEntry, changes->length++) =
            (TlSortEntry){ 2 * item->stop_ns, i };
    }

  return tl_sort (changes->data, changes->length, NULL, NULL);
}

void
tl_legion_add_heap (TlLegionLog *log)
{
  g_autoptr (TlHeapWriter) heap = tl_heap_writer_new (log->builder);
  g_autofree Memory *memories = g_new0 (Memory, log->places->len + 1);
  g_auto (TlVector) changes = { 0 };
  g_auto (TlIdMap) handles = { 0 };

  if (!list_changes (log, &changes))
    tl_builder_fail (log->builder);

  for (gsize i = 0; i < changes.length && tl_builder_check (log->builder, NULL); i++)
    {
      guint32 index = (guint32) tl_vector_at (&changes, TlSortEntry, i).value;
      gboolean is_birth = tl_vector_at (&changes, TlSortEntry, i).key % 2 == 1;
      const TlLegionItem *item = tl_legion_get_item (log, index);
      TlAllocation allocation = { item->start_ns,
                                  (gint64) item->name,
                                  (gint64) item->name,
                                  tl_legion_get_track (log, item->place),
                                  tl_legion_get_context (log, index),
                                  NULL };

      if (item->stop_ns == item->start_ns)
        {
          tl_heap_writer_add_stillborn (heap, &allocation);
          continue;
        }

      if (is_birth)
        tl_legion_remember (log, &handles, index, tl_heap_writer_allocate (heap, &allocation));
      else
        tl_heap_writer_release (heap, tl_id_map_take (&handles, index), allocation.track,
                                item->stop_ns);
      change_use (log, &memories[item->place], item, is_birth);
    }

  tl_heap_writer_finish (heap);
}
