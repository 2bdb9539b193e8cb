/* Joining a part into the whole, and copying a builder. Only here do ids of two builders meet. */

#include "tl-builder-private.h"
#include "tl-store-private.h"

typedef struct
{
  TlBuilder *whole;
  const TlTraceData *part;
  const guint32 *tracks;
  const guint32 *contexts;
} Join;

static guint32
map_track (const Join *join, guint32 track)
{
  return track == TL_NONE ? TL_NONE : join->tracks[track];
}

static guint32 *
join_tracks (TlBuilder *self, GArray *tracks)
{
  guint32 *map = g_new0 (guint32, tracks->len + 1);

  for (guint i = 0; i < tracks->len; i++)
    {
      const TlTrack *track = &g_array_index (tracks, TlTrack, i);

      map[i] = tl_builder_add_track (self, track->parent == TL_NONE ? TL_NONE : map[track->parent],
                                     track->kind, track->number, track->name);
    }

  return map;
}

static guint32 *
join_frames (TlSymbols *whole, const TlSymbols *part)
{
  g_autofree guint32 *functions = g_new0 (guint32, tl_symbols_get_n_functions (part));
  guint32 *frames = g_new0 (guint32, tl_symbols_get_n_frames (part));

  for (guint32 i = TL_ROOT + 1; i < tl_symbols_get_n_functions (part); i++)
    functions[i] = tl_symbols_add_function (whole, &tl_symbols_get_functions (part)[i]);

  for (guint32 i = TL_ROOT + 1; i < tl_symbols_get_n_frames (part); i++)
    {
      TlFrame frame = tl_symbols_get_frames (part)[i];

      frame.function = functions[frame.function];
      frame.host = functions[frame.host];
      frame.site.file = tl_symbols_intern (whole, frame.site.file);
      frame.mark = tl_symbols_intern (whole, frame.mark);
      frames[i] = tl_symbols_add_frame (whole, &frame);
    }

  return frames;
}

/* The map lives in the store, since the part's columns go on using it. */
static const guint32 *
join_contexts (TlBuilder *self, TlBuilder *part)
{
  guint32 n_contexts;
  g_autofree guint32 *frames = join_frames (self->data->symbols, part->data->symbols);
  g_autofree TlContext *contexts = tl_context_writer_finish (&part->contexts, &n_contexts);
  guint32 *map = tl_store_alloc (self->store, ((gsize) n_contexts + 1) * sizeof (guint32));

  if (map == NULL)
    return NULL;

  *map++ = n_contexts; /* see tl_context_map_get_length() */
  map[TL_ROOT] = TL_ROOT;
  for (guint32 i = TL_ROOT + 1; i < n_contexts; i++)
    map[i] = tl_builder_add_context (self, map[contexts[i].parent], frames[contexts[i].frame]);

  return map;
}

static void
join_series (const Join *join, TlSeriesKind kind)
{
  for (guint i = 0; i < join->part->series[kind]->len; i++)
    {
      TlSeries series = g_array_index (join->part->series[kind], TlSeries, i);

      g_assert (series.context_map == NULL); /* a part has no parts */
      series.track = map_track (join, series.track);
      series.name = tl_builder_intern (join->whole, series.name);
      series.context_map = join->contexts;
      g_array_append_val (join->whole->data->series[kind], series);
    }
}

static void
join_tables (const Join *join, TlTableKind kind)
{
  for (guint i = 0; i < join->part->tables[kind]->len; i++)
    {
      TlTable table = g_array_index (join->part->tables[kind], TlTable, i);

      table.track = map_track (join, table.track);
      table.name = tl_builder_intern (join->whole, table.name);
      table.context_map = join->contexts;
      g_array_append_val (join->whole->data->tables[kind], table);
    }
}

static void
join_descriptions (const Join *join)
{
  const TlTraceData *part = join->part;

  for (guint i = 0; i < part->metrics->len; i++)
    tl_builder_add_metric (join->whole, &g_array_index (part->metrics, TlMetric, i));

  for (guint i = 0; i < part->warnings->len; i++)
    tl_builder_add_warning (join->whole, &g_array_index (part->warnings, TlWarning, i));

  for (guint i = 0; i < part->properties->len; i++)
    {
      const TlProperty *property = &g_array_index (part->properties, TlProperty, i);

      tl_builder_add_property (join->whole, map_track (join, property->track), property->key,
                               property->value);
    }

  for (guint i = 0; i < part->tallies->len; i++)
    {
      TlTally tally = g_array_index (part->tallies, TlTally, i);

      tally.track = map_track (join, tally.track);
      tl_builder_add_tally (join->whole, &tally);
    }

  if (part->is_incomplete)
    tl_builder_mark_incomplete (join->whole);

  if (part->begin_ns <= part->end_ns)
    {
      tl_builder_cover_time (join->whole, part->begin_ns);
      tl_builder_cover_time (join->whole, part->end_ns);
    }
}

static void
share_stores (TlBuilder *self, const TlBuilder *other)
{
  for (guint i = 0; i < other->data->stores->len; i++)
    g_ptr_array_add (self->data->stores, tl_store_ref (other->data->stores->pdata[i]));
}

static void
copy_writers (TlBuilder *self, const TlBuilder *from)
{
  self->twins = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < from->series_writers->len; i++)
    {
      TlSeriesWriter *writer = from->series_writers->pdata[i];
      TlSeriesWriter *twin =
          tl_builder_add_series (self, writer->kind, writer->track, writer->index, writer->name);

      tl_series_writer_copy (twin, writer);
      g_hash_table_insert (self->twins, writer, twin);
    }

  for (guint i = 0; i < from->table_writers->len; i++)
    {
      TlTableWriter *writer = from->table_writers->pdata[i];
      TlColumnWriter *twin =
          tl_builder_add_table (self, writer->table.kind, writer->table.track, writer->table.name);

      tl_column_writer_copy (twin, &writer->rows);
      g_hash_table_insert (self->twins, &writer->rows, twin);
    }
}

void
tl_builder_copy (TlBuilder *self, TlBuilder *from)
{
  g_autofree guint32 *tracks = join_tracks (self, from->data->tracks);

  g_free (join_frames (self->data->symbols, from->data->symbols));
  tl_context_writer_copy (&self->contexts, &from->contexts);
  join_descriptions (&(Join){ self, from->data, tracks, NULL });
  self->data->heap = from->data->heap;
  share_stores (self, from);
  copy_writers (self, from);
  tl_matcher_copy (self->matcher, from->matcher);
  if (!tl_builder_check (from, NULL))
    tl_builder_fail (self);
}

gpointer
tl_builder_get_twin (TlBuilder *self, gconstpointer writer)
{
  return g_hash_table_lookup (self->twins, writer);
}

void
tl_builder_join (TlBuilder *self, TlBuilder *part)
{
  g_autoptr (TlBuilder) owned = part;
  g_autofree guint32 *tracks = join_tracks (self, part->data->tracks);
  Join join = { self, owned->data, tracks, NULL };

  tl_builder_seal (part);
  if (tl_builder_check (part, NULL))
    join.contexts = join_contexts (self, part);

  if (join.contexts == NULL)
    {
      tl_builder_fail (self);
      return;
    }

  tl_store_trim (part->store);
  share_stores (self, part);
  join_descriptions (&join);
  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    join_series (&join, kind);
  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    join_tables (&join, kind);
  tl_matcher_join (self->matcher, part->matcher, tracks);
}
