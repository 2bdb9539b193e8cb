#include "tl-hpctrace.h"

#include "tl-hpctoolkit.h"
#include "tl-sample-writer.h"
#include "tl-slice.h"

#include <glib/gi18n-lib.h>

#define FLAG_DATA_CENTRIC 1
#define FLAG_LCA 2
#define LCA_TIME_BITS 54
#define LCA_TIME_MASK ((G_GUINT64_CONSTANT (1) << LCA_TIME_BITS) - 1)

/* Any time since 1973 is above this in nanoseconds, and any to come is below it in microseconds. */
#define LEAST_NANOSECONDS G_GUINT64_CONSTANT (100000000000000000)

/* From 2008 to 2033, in microseconds. */
#define FIRST_MICROSECONDS G_GUINT64_CONSTANT (1200000000000000)
#define LAST_MICROSECONDS G_GUINT64_CONSTANT (2000000000000000)

typedef struct
{
  TlSource *source;
  char version[6];
  guint64 flags;
  TlSlice records;
  TlHpcClock clock;
} Reader;

typedef struct
{
  guint64 time; /* as stored, less the frames */
  guint frames; /* up to the ancestor shared with the sample before */
  guint32 node;
  guint32 metric;
} Record;

static void
clear_reader (Reader *self)
{
  g_clear_pointer (&self->source, tl_source_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, clear_reader)

static gboolean
open_reader (Reader *self, const TlHpcMember *member, TlLoad *load, GError **error)
{
  guint64 end_bytes;
  gsize size_bytes;
  const guint8 *bytes;
  TlCursor cursor;

  self->source = tl_hpc_member_open (member, load, &end_bytes, error);
  bytes = self->source != NULL ? tl_source_peek_at (self->source, member->begin_bytes,
                                                    TL_HPC_HEADER_BYTES + 8, &size_bytes, error)
                               : NULL;
  if (bytes == NULL)
    return FALSE;

  size_bytes = (gsize) MIN (size_bytes, end_bytes - member->begin_bytes);
  cursor = tl_cursor_make (bytes, size_bytes, TRUE);
  tl_cursor_take (&cursor, TL_HPC_MAGIC_BYTES);
  tl_cursor_copy (&cursor, self->version, 5);
  tl_cursor_take (&cursor, 1);
  if (!g_str_equal (self->version, "01.00"))
    self->flags = tl_cursor_read_u64 (&cursor);

  if (cursor.overrun)
    return tl_source_fail (
        self->source, error, TL_ERROR_INCOMPLETE,
        _ ("The trace ends before its first sample. The program may have been killed"));
  if (!tl_hpc_has_magic (bytes, size_bytes, TL_HPCTRACE_MAGIC))
    return tl_source_fail (self->source, error, TL_ERROR_DAMAGED,
                           _ ("No hpcrun trace starts at byte %llu"),
                           (unsigned long long) member->begin_bytes);
  if (!g_str_has_prefix (self->version, "01."))
    return tl_source_fail (self->source, error, TL_ERROR_UNSUPPORTED,
                           _ ("Only version 1 of hpcrun’s traces can be read"));

  self->records =
      tl_slice_make (self->source, member->begin_bytes + (guint64) (cursor.next - bytes), end_bytes,
                     self->flags & FLAG_DATA_CENTRIC ? 16 : 12, TRUE);
  return TRUE;
}

static gboolean
read_record (Reader *self, Record *record)
{
  if (!tl_slice_next (&self->records))
    return FALSE;

  *record = (Record){ .time = tl_cursor_read_u64 (&self->records.cursor) };
  record->node = tl_cursor_read_u32 (&self->records.cursor);
  if (self->flags & FLAG_DATA_CENTRIC)
    record->metric = tl_cursor_read_u32 (&self->records.cursor);

  /* Writers that count nanoseconds may set the flag and still use all 64 bits for the time. */
  if (self->clock == TL_CLOCK_UNKNOWN)
    self->clock = (record->time & LCA_TIME_MASK) >= FIRST_MICROSECONDS
                          && (record->time & LCA_TIME_MASK) < LAST_MICROSECONDS
                      ? TL_CLOCK_MICROSECONDS
                      : TL_CLOCK_NANOSECONDS;
  if ((self->flags & FLAG_LCA) && self->clock == TL_CLOCK_MICROSECONDS)
    {
      record->frames = (guint) (record->time >> LCA_TIME_BITS);
      record->time &= LCA_TIME_MASK;
    }

  return TRUE;
}

static gboolean
finish (Reader *self, TlBuilder *builder, GError **error)
{
  if (!tl_slice_finish (&self->records, error))
    return FALSE;

  if (tl_slice_get_offset (&self->records) < self->records.end_bytes)
    tl_report_cut (builder, self->source, tl_slice_get_offset (&self->records),
                   _ ("The trace ends inside a record"));
  tl_source_report_damage (self->source, builder);
  return TRUE;
}

gboolean
tl_hpctrace_import (const TlHpcMember *member,
                    TlHpcClock clock,
                    const TlIdMap *contexts,
                    guint32 track,
                    TlLoad *load,
                    TlBuilder *builder,
                    GError **error)
{
  g_auto (Reader) reader = { .clock = clock };
  g_auto (TlSampleWriter) samples = { .builder = builder };
  Record record;

  if (!open_reader (&reader, member, load, error))
    return FALSE;

  while (read_record (&reader, &record))
    tl_sample_writer_add (&samples,
                          record.time >= LEAST_NANOSECONDS
                              ? record.time
                              : MIN (record.time, G_MAXUINT64 / 1000) * 1000,
                          tl_id_map_lookup (contexts, record.node));

  tl_sample_writer_write (&samples, track, tl_source_get_name (reader.source));
  return finish (&reader, builder, error);
}

gboolean
tl_hpctrace_dump (const TlHpcMember *member, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_auto (Reader) reader = { .clock = TL_CLOCK_UNKNOWN };
  Record record;

  if (!open_reader (&reader, member, load, error))
    return FALSE;

  tl_load_print (load, "trace version=%s flags=0x%" G_GINT64_MODIFIER "x", reader.version,
                 reader.flags);
  while (read_record (&reader, &record))
    {
      char frames[24] = "", metric[24] = "";

      if ((reader.flags & FLAG_LCA) && reader.clock == TL_CLOCK_MICROSECONDS)
        g_snprintf (frames, sizeof frames, " lca=%u", record.frames);
      if (reader.flags & FLAG_DATA_CENTRIC)
        g_snprintf (metric, sizeof metric, " metric=%u", record.metric);
      tl_load_print (load, "sample time=%" G_GUINT64_FORMAT " node=%u%s%s", record.time,
                     record.node, frames, metric);
    }

  return finish (&reader, builder, error);
}
