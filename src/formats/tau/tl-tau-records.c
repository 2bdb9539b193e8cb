#include "tl-tau-records.h"

#include "tl-cursor.h"
#include "tl-tau-files.h"

#include <glib/gi18n-lib.h>

#define NARROW_BYTES 24
#define WIDE_BYTES 32
#define INIT_PARAMETER 3
#define RECORDS_TO_JUDGE_BY 8

G_STATIC_ASSERT (sizeof (TlTauRecord) == NARROW_BYTES);

static const struct
{
  guint record_bytes;
  gboolean big_endian;
} layouts[] = { { NARROW_BYTES, FALSE },
                { NARROW_BYTES, TRUE },
                { WIDE_BYTES, FALSE },
                { WIDE_BYTES, TRUE } };

/* The caller has checked that a whole record is there. */
static inline void
decode (const guint8 *bytes, guint record_bytes, gboolean big_endian, TlTauRecord *record)
{
  TlCursor cursor = tl_cursor_make (bytes, record_bytes, big_endian);

  gint64 event = record_bytes == WIDE_BYTES ? (gint64) tl_cursor_read_u64 (&cursor)
                                            : (gint32) tl_cursor_read_u32 (&cursor);

  /* TAU's ids are C ints, also where they are stored wider. */
  record->event = (gint32) CLAMP (event, G_MININT32, G_MAXINT32);
  record->node = tl_cursor_read_u16 (&cursor);
  record->thread = tl_cursor_read_u16 (&cursor);
  tl_cursor_take (&cursor, record_bytes == WIDE_BYTES ? 4 : 0);
  record->parameter = (gint64) tl_cursor_read_u64 (&cursor);
  record->time_us = tl_cursor_read_u64 (&cursor);
}

static TlTauRecord
decode_in_layout (const guint8 *bytes, gsize index, guint layout)
{
  TlTauRecord record;

  decode (bytes + index * layouts[layout].record_bytes, layouts[layout].record_bytes,
          layouts[layout].big_endian, &record);
  return record;
}

static gboolean
starts_with_init (const guint8 *bytes, gsize available, guint layout)
{
  return available >= layouts[layout].record_bytes
         && decode_in_layout (bytes, 0, layout).parameter == INIT_PARAMETER;
}

/* More than one layout can fit the first record: in a wide little-endian file of node 3, the node
 * reads as the parameter. The one under which more records are defined is right. */
static gboolean
detect_layout (TlTauRecords *self, const guint8 *bytes, gsize available)
{
  guint best_score = 0;

  for (guint layout = 0; layout < G_N_ELEMENTS (layouts); layout++)
    {
      guint record_bytes = layouts[layout].record_bytes;
      guint score = 1;

      if (!starts_with_init (bytes, available, layout))
        continue;

      for (gsize i = 0; i < MIN (RECORDS_TO_JUDGE_BY, available / record_bytes); i++)
        {
          TlTauRecord record = decode_in_layout (bytes, i, layout);
          TlTauRecord first = decode_in_layout (bytes, 0, layout);

          /* Id 0 is defined too, so stray zeros must not count: times also have to be near each
           * other. */
          score += tl_tau_edf_find (self->edf, record.event) != TL_NONE;
          score += record.time_us > INIT_PARAMETER && record.time_us >> 40 == first.time_us >> 40;
        }

      if (score > best_score)
        {
          best_score = score;
          self->record_bytes = record_bytes;
          self->big_endian = layouts[layout].big_endian;
        }
    }

  return best_score > 0;
}

gboolean
tl_tau_records_sniff (const guint8 *head, gsize head_bytes)
{
  for (guint layout = 0; layout < G_N_ELEMENTS (layouts); layout++)
    if (starts_with_init (head, head_bytes, layout))
      return TRUE;

  return FALSE;
}

static gboolean
begin (TlTauRecords *self, const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autofree char *edf_path = NULL;
  gsize available;
  const guint8 *head =
      tl_source_peek (self->source, (gsize) RECORDS_TO_JUDGE_BY * WIDE_BYTES, &available, error);

  if (head == NULL)
    return FALSE;
  if (available < NARROW_BYTES)
    return tl_source_fail (self->source, error, TL_ERROR_INCOMPLETE,
                           _ ("The file has no whole record. The program may have been killed "
                              "before TAU wrote its buffer"));

  edf_path =
      load->definitions != NULL ? g_strdup (load->definitions) : tl_tau_find_edf (path, error);
  self->edf = edf_path != NULL ? tl_tau_edf_read (edf_path, load, builder, error) : NULL;
  if (self->edf == NULL)
    return FALSE;

  return detect_layout (self, head, available)
         || tl_source_fail (
             self->source, error, TL_ERROR_DAMAGED,
             _ ("The file does not start with TAU's first record in any known layout"));
}

TlTauRecords *
tl_tau_records_open (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlTauRecords) self = g_new0 (TlTauRecords, 1);

  self->source = tl_load_open (load, path, error);
  return self->source != NULL && begin (self, path, load, builder, error) ? g_steal_pointer (&self)
                                                                          : NULL;
}

void
tl_tau_records_free (TlTauRecords *self)
{
  g_clear_pointer (&self->source, tl_source_free);
  g_clear_pointer (&self->edf, tl_tau_edf_free);
  g_free (self);
}

gboolean
tl_tau_records_next (TlTauRecords *self, TlBuilder *builder, GError **error)
{
  gsize available;
  const guint8 *bytes = tl_source_peek (self->source, self->record_bytes, &available, error);

  if (bytes == NULL || !tl_builder_check (builder, error))
    return FALSE;

  self->batch_offset_bytes = tl_source_get_offset (self->source);
  self->batch_length = (guint) MIN (TL_TAU_BATCH, available / self->record_bytes);

  /* Nearly every file has the layout of TlTauRecord itself, and is used where it lies. */
  if (self->record_bytes == sizeof (TlTauRecord)
      && self->big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN)
      && (guintptr) bytes % G_ALIGNOF (TlTauRecord) == 0)
    {
      self->batch = (const TlTauRecord *) bytes;
    }
  else
    {
      self->batch = self->decoded;
      for (gsize i = 0; i < self->batch_length; i++)
        decode (bytes + i * self->record_bytes, self->record_bytes, self->big_endian,
                &self->decoded[i]);
    }

  tl_source_skip (self->source, (gsize) self->batch_length * self->record_bytes);
  if (self->batch_length > 0)
    return TRUE;

  tl_source_report_damage (self->source, builder);
  if (available > 0)
    tl_report_cut (builder, self->source, self->batch_offset_bytes,
                   _ ("The file ends inside a record"));
  return TRUE;
}

TlTauMessage
tl_tau_record_get_message (const TlTauRecord *record)
{
  guint64 bits = (guint64) record->parameter;

  return (TlTauMessage){
    .size_bytes = (guint32) ((bits & 0xFFFF) | ((bits >> 32) & 0x3FF) << 16),
    .tag = (guint32) (((bits >> 16) & 0xFF) | ((bits >> 48) & 0xFF) << 8),
    .peer = (guint32) (((bits >> 24) & 0xFF) | (bits >> 56) << 8),
    .communicator = (guint32) ((bits >> 42) & 0x3F),
  };
}
