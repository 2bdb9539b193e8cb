/* Processors, memories and the channels between them, as tracks. */

#include "tl-legion-log.h"

#include <glib/gi18n-lib.h>

/* Groups are ordered by these plus the kind of hardware. */
#define PROCESSOR_GROUPS 0
#define MEMORY_GROUPS 1000
#define CHANNEL_GROUP 2000

static const char *
get_hardware_name (const TlLegionPlace *place)
{
  static const char *const processors[] = {
    N_ ("External"),        N_ ("GPU"),           N_ ("CPU"),    N_ ("Utility"), N_ ("I/O"),
    N_ ("Processor group"), N_ ("Processor set"), N_ ("OpenMP"), N_ ("Python")
  };
  static const char *const memories[] = {
    N_ ("Memory"),    N_ ("Global"),      N_ ("System"),   N_ ("Registered"),  N_ ("Socket"),
    N_ ("Zero-copy"), N_ ("Framebuffer"), N_ ("Disk"),     N_ ("HDF5"),        N_ ("File"),
    N_ ("L3 cache"),  N_ ("L2 cache"),    N_ ("L1 cache"), N_ ("GPU managed"), N_ ("GPU dynamic")
  };

  if (place->kind == TL_LEGION_DEVICE)
    return _ ("GPU device");
  if (place->kind == TL_LEGION_MEMORY)
    return _ (memories[place->hardware < G_N_ELEMENTS (memories) ? place->hardware : 0]);
  return place->is_described && place->hardware < G_N_ELEMENTS (processors)
             ? _ (processors[place->hardware])
             : _ ("Processor");
}

static char *
dup_hardware_title (const TlLegionPlace *place)
{
  return g_strdup_printf ("%s %u", get_hardware_name (place),
                          (guint) (place->id & (place->kind == TL_LEGION_MEMORY ? 0xFF : 0xFFF)));
}

/* With its node, if that is not `home`. */
static char *
dup_memory_title (TlLegionLog *log, guint64 id, guint32 home)
{
  guint32 index = tl_legion_find_place (log, TL_LEGION_MEMORY, id, 0);
  g_autofree char *title = dup_hardware_title (tl_legion_get_place (log, index));

  /* Translators: a memory, as in "System 0 of node 1". */
  return tl_legion_get_node (id) == home
             ? g_steal_pointer (&title)
             : g_strdup_printf (_ ("%s of node %u"), title, tl_legion_get_node (id));
}

static char *
dup_channel_title (TlLegionLog *log, TlLegionPlace channel, guint32 home)
{
  g_autofree char *source = channel.id != 0 && channel.kind != TL_LEGION_PARTITIONS
                                ? dup_memory_title (log, channel.id, home)
                                : g_strdup ("?");
  g_autofree char *target =
      channel.target != 0 ? dup_memory_title (log, channel.target, home) : g_strdup ("?");

  switch (channel.kind)
    {
    case TL_LEGION_GATHERS:
      return g_strdup_printf (_ ("Gather into %s"), target);
    case TL_LEGION_SCATTERS:
      return g_strdup_printf (_ ("Scatter from %s"), source);
    case TL_LEGION_FILLS:
      return g_strdup_printf (_ ("Fill %s"), target);
    case TL_LEGION_PARTITIONS:
      return g_strdup (_ ("Partitioning"));
    default:
      return g_strdup_printf ("%s → %s", source, target);
    }
}

/* A channel is shown on its source's node, or on its target's if only that is read. TL_NONE for
 * neither. */
static guint32
get_home (const TlLegionLog *log, const TlLegionPlace *place)
{
  if ((place->id != 0 || place->target == 0)
      && tl_input_wants_node (log->input, tl_legion_get_node (place->id)))
    return tl_legion_get_node (place->id);
  return place->target != 0 && tl_input_wants_node (log->input, tl_legion_get_node (place->target))
             ? tl_legion_get_node (place->target)
             : TL_NONE;
}

static guint32
add_hardware_track (TlLegionLog *log, const TlLegionPlace *place, guint32 node)
{
  gboolean is_memory = place->kind == TL_LEGION_MEMORY, is_device = place->kind == TL_LEGION_DEVICE;
  g_autofree char *title = dup_hardware_title (place);
  /* Translators: a kind of memory, as in "System memory". */
  g_autofree char *group_title = is_memory
                                     ? g_strdup_printf (_ ("%s memory"), get_hardware_name (place))
                                     : g_strdup (get_hardware_name (place));

  /* A GPU's device side follows its host side, and processors of no known kind go last. */
  guint64 order = is_memory   ? MEMORY_GROUPS + MIN (place->hardware, 99)
                  : is_device ? 3
                              : PROCESSOR_GROUPS
                                    + 2
                                          * (place->is_described && place->hardware > 0
                                                 ? MIN (place->hardware, 97)
                                                 : 98 + !place->is_described);
  guint32 group = tl_builder_add_track (log->builder, node, TL_TRACK_GROUP, order, group_title);
  guint32 track = tl_builder_add_track (log->builder, group,
                                        is_memory   ? TL_TRACK_MEMORY
                                        : is_device ? TL_TRACK_DEVICE
                                                    : TL_TRACK_THREAD,
                                        place->id, title);

  tl_builder_set_capacity (log->builder, track, (double) place->capacity_bytes);
  return track;
}

/* A leg for an index array says only that the copy gathers or scatters. */
static guint32
find_channel (TlLegionLog *log,
              const TlLegionItem *item,
              const TlLegionLeg *leg,
              gboolean gathers,
              gboolean scatters)
{
  TlLegionPlaceKind kind = item->kind == TL_LEGION_FILL ? TL_LEGION_FILLS
                           : gathers                    ? TL_LEGION_GATHERS
                           : scatters                   ? TL_LEGION_SCATTERS
                                                        : TL_LEGION_COPIES;
  guint32 index = tl_legion_find_place (log, kind, gathers ? 0 : leg->source_memory,
                                        scatters ? 0 : leg->target_memory);

  return get_home (log, tl_legion_get_place (log, index)) != TL_NONE ? index : TL_NONE;
}

/* A copy whose fields go between several pairs of memories is drawn on each pair's row. */
static void
route (TlLegionLog *log, const TlLegionLeg *legs, gsize n_legs)
{
  guint32 first_repeat = log->n_items;
  gboolean gathers = FALSE, scatters = FALSE;

  for (gsize i = 0; i < n_legs; i++)
    {
      gathers |= legs[i].is_indirect && legs[i].source_memory != 0;
      scatters |= legs[i].is_indirect && legs[i].target_memory != 0;
    }

  for (gsize i = 0; i < n_legs; i++)
    {
      TlLegionItem *item = tl_legion_get_item (log, legs->item), repeat = *item;
      guint32 place =
          legs[i].is_indirect ? TL_NONE : find_channel (log, item, &legs[i], gathers, scatters);
      gboolean is_new = place != TL_NONE && place != item->place;

      for (guint32 other = first_repeat; is_new && other < log->n_items; other++)
        is_new = tl_legion_get_item (log, other)->place != place;

      if (is_new && item->place == TL_NONE)
        {
          item->place = place;
        }
      else if (is_new)
        {
          repeat.place = place;
          repeat.is_repeat = TRUE;
          repeat.key = legs->item;
          item = tl_legion_push_item (log);
          if (item != NULL)
            *item = repeat;
        }
    }
}

static int
compare_legs (gconstpointer a, gconstpointer b, gpointer unused)
{
  return TL_COMPARE (((const TlLegionLeg *) a)->item, ((const TlLegionLeg *) b)->item);
}

/* A cut log can lack a copy's fields, and before 22.12 an instance's size may follow its times. */
static void
place_leftover (TlLegionLog *log, TlLegionItem *item)
{
  const TlLegionFact *old = item->kind == TL_LEGION_INSTANCE
                                ? tl_legion_get_fact (log, TL_LEGION_OLD_INSTANCE, item->key)
                                : NULL;

  if (old != NULL && tl_input_wants_node (log->input, tl_legion_get_node (old->first)))
    {
      item->place = tl_legion_find_place (log, TL_LEGION_MEMORY, old->first, 0);
      item->name = MIN (old->second, G_MAXINT64 / 2);
    }
  else if ((item->kind == TL_LEGION_COPY || item->kind == TL_LEGION_FILL)
           && log->input->nodes == NULL)
    {
      item->place = find_channel (log, item, &(TlLegionLeg){ 0 }, FALSE, FALSE);
    }
}

guint32
tl_legion_find_place (TlLegionLog *log, TlLegionPlaceKind kind, guint64 id, guint64 target)
{
  guint64 key = tl_legion_mix (tl_legion_mix (kind + 1, id), target);
  guint32 index;

  /* The key is a hash, so a collision moves on to the next. */
  for (; (index = tl_id_map_lookup (&log->place_indices, key)) != TL_NONE; key++)
    {
      const TlLegionPlace *place = tl_legion_get_place (log, index);

      if (place->kind == kind && place->id == id && place->target == target)
        return index;
    }

  g_array_append_vals (
      log->places, &(TlLegionPlace){ .kind = kind, .id = id, .target = target, .track = TL_NONE },
      1);
  tl_legion_remember (log, &log->place_indices, key, log->places->len - 1);
  return log->places->len - 1;
}

guint32
tl_legion_add_node (TlLegionLog *log, guint32 node)
{
  g_autofree char *name = g_strdup_printf (_ ("Node %u"), node);

  return tl_builder_add_track (log->builder, TL_NONE, TL_TRACK_PROCESS, node, name);
}

guint32
tl_legion_get_track (TlLegionLog *log, guint32 index)
{
  TlLegionPlace place = *tl_legion_get_place (log, index);
  guint32 home, node;

  if (place.track != TL_NONE)
    return place.track;

  home = get_home (log, &place);
  node = tl_legion_add_node (log, home);
  if (place.kind <= TL_LEGION_MEMORY)
    {
      place.track = add_hardware_track (log, &place, node);
    }
  else
    {
      g_autofree char *title = dup_channel_title (log, place, home);

      place.track = tl_builder_add_track (
          log->builder,
          tl_builder_add_track (log->builder, node, TL_TRACK_GROUP, CHANNEL_GROUP, _ ("Channels")),
          TL_TRACK_CHANNEL, tl_id_pair (place.kind, index), title);
    }

  return tl_legion_get_place (log, index)->track = place.track;
}

void
tl_legion_route_copies (TlLegionLog *log)
{
  TlLegionLeg *legs = log->legs.data;
  gboolean is_sorted = TRUE;

  log->first_repeat = log->n_items;
  for (gsize i = 1; i < log->legs.length; i++)
    is_sorted &= legs[i - 1].item <= legs[i].item;
  if (!is_sorted)
    g_qsort_with_data (legs, (gint) log->legs.length, sizeof *legs, compare_legs, NULL);

  for (gsize first = 0, end = 0; first < log->legs.length; first = end)
    {
      while (end < log->legs.length && legs[end].item == legs[first].item)
        end++;
      if (tl_legion_get_item (log, legs[first].item)->kind != TL_LEGION_PARTITION)
        route (log, legs + first, end - first);
    }

  for (gsize i = 0; i < log->boxes.length; i++)
    {
      TlLegionItem *item = tl_legion_get_item (log, tl_vector_at (&log->boxes, guint32, i));

      if (item->place == TL_NONE)
        place_leftover (log, item);
    }
}

void
tl_legion_describe_machine (TlLegionLog *log)
{
  g_auto (TlIdMap) seen = { 0 };

  /* An idle processor is a row too, and counts in its group's utilisation. */
  for (guint32 i = 0; i < log->places->len; i++)
    if (tl_legion_get_place (log, i)->kind == TL_LEGION_PROCESSOR
        && get_home (log, tl_legion_get_place (log, i)) != TL_NONE)
      tl_legion_get_track (log, i);

  for (guint i = 0; i < log->affinities->len; i += 4)
    {
      const guint64 *affinity = &g_array_index (log->affinities, guint64, i);
      guint32 node = tl_legion_get_node (affinity[0]),
              processor = tl_legion_find_place (log, TL_LEGION_PROCESSOR, affinity[0], 0);
      guint64 pair = tl_legion_mix (affinity[0], affinity[1]);

      if (tl_input_wants_node (log->input, node) && tl_id_map_lookup (&seen, pair) == TL_NONE)
        {
          g_autofree char *name = dup_hardware_title (tl_legion_get_place (log, processor));
          g_autofree char *memory = dup_memory_title (log, affinity[1], node);
          g_autofree char *key = g_strdup_printf (_ ("Affinity of %s to %s"), name, memory);
          g_autofree char *value = g_strdup_printf (_ ("bandwidth %u, latency %u"),
                                                    (guint) affinity[2], (guint) affinity[3]);

          tl_legion_remember (log, &seen, pair, 0);
          tl_builder_add_property (log->builder, tl_legion_add_node (log, node), key, value);
        }
    }
}
