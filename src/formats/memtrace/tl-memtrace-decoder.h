#pragma once

#include "tl-format.h"
#include "tl-memtrace-stack.h"

/* Turns packets into events, for the importer and the dump alike. */

typedef struct
{
  guint64 size_bytes;
  guint64 begin_us;
  guint64 end_us;
  guint64 pid;
  guint16 version;
  guint16 domain;
  guint16 verifier_slot;
  guint16 verifier_successor;
  guint64 verifier_code;
  guint64 first_id;
  guint64 end_id;
} TlMemtracePacket;

typedef struct
{
  double rate;
  guint word_bits;
  const char *executable;
  const char *host;
  const char *parameters;
  guint64 pid;
  const char *context;
} TlMemtraceInfo;

typedef enum
{
  TL_MEMTRACE_MINOR,
  TL_MEMTRACE_MAJOR,
  TL_MEMTRACE_EXTERNAL,
  TL_MEMTRACE_N_SOURCES
} TlMemtraceSource;

typedef enum
{
  TL_MEMTRACE_PACKET, /* the start of one; the first comes before the info event */
  TL_MEMTRACE_INFO,
  TL_MEMTRACE_LOCATION,
  TL_MEMTRACE_ALLOCATION,
  TL_MEMTRACE_PROMOTION,
  TL_MEMTRACE_COLLECTION,
} TlMemtraceEventKind;

/* Valid during the callback only. */
typedef struct
{
  TlMemtraceEventKind kind;
  gint64 time_ns; /* never decreases within a domain */
  guint64 offset_bytes;
  const TlMemtracePacket *packet;
  const TlMemtraceLocations *locations;

  const TlMemtraceInfo *info;
  guint32 location;
  guint64 id; /* of the block that is allocated, promoted or collected */
  gint64 n_words;
  gint64 n_samples;
  TlMemtraceSource source;
  const TlMemtraceStack *stack;
} TlMemtraceEvent;

/* Returns NULL to go on, or why the rest of the file is not read. */
typedef const char *(*TlMemtraceFunc) (const TlMemtraceEvent *event, gpointer user_data);

gboolean tl_memtrace_sniff (const guint8 *head, gsize head_bytes);

typedef struct _TlMemtraceDecoder TlMemtraceDecoder;

/* Names go into the builder. */
TlMemtraceDecoder *tl_memtrace_decoder_new (TlBuilder *builder,
                                            TlMemtraceFunc func,
                                            gpointer user_data);
void tl_memtrace_decoder_free (TlMemtraceDecoder *self);

/* Reports the events in file order, up to the end or to damage, of which it warns through `report`.
 * Fails if the first packet is not whole and sound. */
gboolean tl_memtrace_decoder_read (TlMemtraceDecoder *self,
                                   TlSource *source,
                                   TlBuilder *report,
                                   GError **error);

/* Goes to where the last read ended, if that was between packets of this same file. */
gboolean tl_memtrace_decoder_resume (TlMemtraceDecoder *self, TlSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlMemtraceDecoder, tl_memtrace_decoder_free)
