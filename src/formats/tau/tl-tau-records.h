#pragma once

#include "tl-tau-edf.h"

typedef struct
{
  gint32 event;
  guint16 node;
  guint16 thread;
  gint64 parameter;
  guint64 time_us;
} TlTauRecord;

typedef struct
{
  guint32 size_bytes; /* modulo 2^26 */
  guint32 tag;
  guint32 peer;
  guint32 communicator;
} TlTauMessage;

#define TL_TAU_BATCH 512

/* One .trc file with its definitions, read in batches. */
typedef struct
{
  TlSource *source;
  TlTauEdf *edf;
  guint record_bytes;
  gboolean big_endian;

  const TlTauRecord *batch; /* valid until the next one */
  guint batch_length;
  guint64 batch_offset_bytes;
  TlTauRecord decoded[TL_TAU_BATCH];
} TlTauRecords;

/* Whether bytes start with the first record of a thread, in any of the four layouts. */
gboolean tl_tau_records_sniff (const guint8 *head, gsize head_bytes);

/* Also finds and reads the definitions, and tells the layout. */
TlTauRecords *tl_tau_records_open (const char *path,
                                   TlLoad *load,
                                   TlBuilder *builder,
                                   GError **error);
void tl_tau_records_free (TlTauRecords *self);

/* Fills the batch. It is empty at the end of the file; a cut is then reported to the builder. */
gboolean tl_tau_records_next (TlTauRecords *self, TlBuilder *builder, GError **error);

/* The node in the low half, and the thread in the high one. */
static inline guint32
tl_tau_record_get_location (const TlTauRecord *record)
{
  return record->node | (guint32) record->thread << 16;
}

TlTauMessage tl_tau_record_get_message (const TlTauRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTauRecords, tl_tau_records_free)
