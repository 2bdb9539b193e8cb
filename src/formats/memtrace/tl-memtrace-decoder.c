#include "tl-memtrace-decoder.h"

#include <glib/gi18n-lib.h>

#define MAGIC 0xC1FC1FC1
#define NEWEST_VERSION 3
#define LONGEST_HEADER_BYTES 68
#define LARGEST_PACKET_BYTES 32768
#define NO_VERIFIER 0xFFFF
#define TIME_BITS 25
#define TIME_WRAP_US ((gint64) 1 << TIME_BITS)
#define LATEST_US (TL_TIME_MAX / 1000 - 2 * TIME_WRAP_US)
#define MOST_WORDS (G_MAXINT64 / 16)

enum
{
  KIND_INFO,
  KIND_LOCATION,
  KIND_ALLOCATION,
  KIND_PROMOTION,
  KIND_COLLECTION,
  KIND_SHORT_FIRST = 101,
  KIND_SHORT_LAST = 116,
};

typedef struct
{
  TlMemtraceNames *names;
  gboolean names_are_damaged;
  TlMemtraceStack *stack;
  guint64 end_id;
  gint64 last_us;
} Domain;

/* All the state that runs through a file. Between packets it is enough to resume from. */
typedef struct _TlMemtraceDecoder
{
  TlSource *source;
  TlSourceMark mark;
  TlBuilder *builder;
  TlMemtraceFunc func;
  gpointer user_data;

  gboolean big_endian;
  gboolean has_info;
  guint64 pid;
  GHashTable *domains;
  TlMemtraceLocations locations;

  TlMemtracePacket packet;
  Domain *domain;
  guint64 next_id;
  TlMemtraceEvent event;

  TlOddity foreign_packets;
  TlOddity clock_steps;
  TlOddity truncated_stacks;
} Decoder;

static void
free_domain (gpointer data)
{
  Domain *domain = data;

  g_free (domain->names);
  g_clear_pointer (&domain->stack, tl_memtrace_stack_free);
  g_free (domain);
}

static Domain *
get_domain (Decoder *self, guint number)
{
  Domain *domain = g_hash_table_lookup (self->domains, GUINT_TO_POINTER (number));

  if (domain == NULL)
    {
      domain = g_new0 (Domain, 1);
      g_hash_table_insert (self->domains, GUINT_TO_POINTER (number), domain);
    }

  return domain;
}

static gboolean
is_big_endian (const guint8 *head, gsize head_bytes)
{
  return head_bytes > 1 && head[1] == 0xFC;
}

/* Returns whether the magic number is right. */
static gboolean
read_header (TlCursor *cursor, TlMemtracePacket *packet)
{
  guint32 magic = tl_cursor_read_u32 (cursor);

  packet->size_bytes = tl_cursor_read_u32 (cursor) / 8;
  packet->begin_us = tl_cursor_read_u64 (cursor);
  packet->end_us = tl_cursor_read_u64 (cursor);
  tl_cursor_take (cursor, sizeof (guint32));
  packet->version = tl_cursor_read_u16 (cursor);
  packet->pid = tl_cursor_read_u64 (cursor);
  packet->domain = packet->version >= 3 ? tl_cursor_read_u16 (cursor) : 0;
  packet->verifier_slot = tl_cursor_read_u16 (cursor);
  packet->verifier_successor = tl_cursor_read_u16 (cursor);
  packet->verifier_code = tl_cursor_read_u64 (cursor);
  packet->first_id = tl_cursor_read_u64 (cursor);
  packet->end_id = tl_cursor_read_u64 (cursor);
  return magic == MAGIC;
}

static inline gint64
read_vint (TlCursor *cursor)
{
  guint8 first = tl_cursor_read_u8 (cursor);

  if (G_LIKELY (first < 253))
    return first;
  if (first == 253)
    return tl_cursor_read_u16 (cursor);
  return first == 254 ? (gint32) tl_cursor_read_u32 (cursor) : (gint64) tl_cursor_read_u64 (cursor);
}

/* Releases before 0.2 wrote amounts up to 2^32 in the signed 32-bit form. */
static inline gint64
read_amount (TlCursor *cursor)
{
  gint64 value = read_vint (cursor);

  return value < 0 && value >= G_MININT32 ? (gint64) (guint32) value : value;
}

/* An event has only the low bits of its time. */
static inline void
set_time (Decoder *self, guint32 word)
{
  gint64 begin_us = (gint64) self->packet.begin_us;
  gint64 time_us = (begin_us & -TIME_WRAP_US) + (word & (TIME_WRAP_US - 1));

  /* Below the packet's start the bits have wrapped, unless that would put the event far beyond the
   * packet's end: then the wall clock was set back. */
  if (time_us < begin_us)
    time_us += TIME_WRAP_US;
  if (G_UNLIKELY (time_us > (gint64) self->packet.end_us + TIME_WRAP_US / 2))
    time_us -= TIME_WRAP_US;

  /* Location packets are stamped apart from the events that they serve. */
  if (word >> TIME_BITS != KIND_LOCATION)
    {
      if (G_UNLIKELY (time_us < self->domain->last_us))
        tl_oddity_note (&self->clock_steps, self->event.offset_bytes);
      time_us = self->domain->last_us = MAX (self->domain->last_us, time_us);
    }

  self->event.time_ns = time_us * 1000;
}

static inline const char *
emit (Decoder *self, TlMemtraceEventKind kind, const TlCursor *cursor)
{
  if (G_UNLIKELY (cursor->overrun))
    return _ ("An event runs past the end of its packet");

  self->event.kind = kind;
  return self->func (&self->event, self->user_data);
}

static const char *
read_info (Decoder *self, TlCursor *cursor)
{
  TlMemtraceInfo info;
  const char *fault;

  info.rate = tl_cursor_read_f64 (cursor);
  info.word_bits = tl_cursor_read_u8 (cursor);
  info.executable = tl_cursor_read_string (cursor);
  info.host = tl_cursor_read_string (cursor);
  info.parameters = tl_cursor_read_string (cursor);
  info.pid = tl_cursor_read_u64 (cursor);
  info.context = self->packet.version >= 2 ? tl_cursor_read_string (cursor) : "";

  if (self->has_info)
    return _ ("A second trace starts inside this one");
  if (!(info.rate >= 1e-18 && info.rate <= 1) || (info.word_bits != 32 && info.word_bits != 64))
    return _ ("The sampling rate or the word size is impossible");

  self->event.info = &info;
  fault = emit (self, TL_MEMTRACE_INFO, cursor);
  self->event.info = NULL;
  self->has_info = fault == NULL;
  self->pid = info.pid;
  return fault;
}

static const char *
read_location (Decoder *self, TlCursor *cursor)
{
  Domain *domain = self->domain;

  if (domain->names == NULL)
    domain->names = tl_memtrace_names_new ();

  if (!domain->names_are_damaged)
    {
      self->event.location = tl_memtrace_locations_decode (&self->locations, domain->names, cursor);
      if (self->event.location != TL_NONE)
        return emit (self, TL_MEMTRACE_LOCATION, cursor);

      domain->names_are_damaged = TRUE;
      tl_builder_warn (self->builder, tl_source_get_name (self->source), self->event.offset_bytes,
                       _ ("The table of source locations is damaged, as memtrace up to 0.2.3 does "
                          "on very long source lines. Sizes and times are sound, but call paths "
                          "lack the functions first seen from here on"));
    }

  /* Locations have packets of their own, so nothing else is lost. */
  cursor->next = cursor->end;
  return NULL;
}

static const char *
read_allocation (Decoder *self, TlCursor *cursor, guint kind)
{
  TlMemtraceEvent *event = &self->event;
  gboolean is_short = kind != KIND_ALLOCATION;
  guint64 prefix;
  guint source, n_items;

  event->n_words = is_short ? kind - KIND_SHORT_FIRST + 1 : read_amount (cursor);
  event->n_samples = is_short ? 1 : read_amount (cursor);
  source = is_short ? TL_MEMTRACE_MINOR : tl_cursor_read_u8 (cursor);
  prefix = (guint64) read_vint (cursor);
  n_items = is_short ? tl_cursor_read_u8 (cursor) : tl_cursor_read_u16 (cursor);

  if (source >= TL_MEMTRACE_N_SOURCES || (guint64) event->n_words > MOST_WORDS
      || (guint64) event->n_samples > MOST_WORDS)
    return _ ("An allocation has an impossible size or heap");

  if (!tl_memtrace_stack_decode (self->domain->stack, &self->locations, cursor, prefix, n_items))
    return _ ("A call stack is deeper than the limit of 1,048,576 frames");
  if (G_UNLIKELY (self->domain->stack->was_truncated))
    tl_oddity_note (&self->truncated_stacks, event->offset_bytes);

  event->source = source;
  event->stack = self->domain->stack;
  event->id = self->next_id++;
  return emit (self, TL_MEMTRACE_ALLOCATION, cursor);
}

static const char *
read_event (Decoder *self, TlCursor *cursor, gboolean has_blocks)
{
  guint32 word = tl_cursor_read_u32 (cursor);
  guint kind = word >> TIME_BITS;

  set_time (self, word);
  if (kind == KIND_INFO && !cursor->overrun)
    return read_info (self, cursor);
  if (!self->has_info)
    return _ ("The first packet does not describe the run");
  if (kind == KIND_LOCATION)
    return read_location (self, cursor);

  if (has_blocks
      && (kind == KIND_ALLOCATION || (kind >= KIND_SHORT_FIRST && kind <= KIND_SHORT_LAST)))
    return read_allocation (self, cursor, kind);

  if (kind == KIND_PROMOTION || kind == KIND_COLLECTION)
    {
      self->event.id = self->next_id - 1 - (guint64) read_vint (cursor);
      return emit (self, kind == KIND_PROMOTION ? TL_MEMTRACE_PROMOTION : TL_MEMTRACE_COLLECTION,
                   cursor);
    }

  return _ ("An event is of an unknown kind");
}

/* Whether a packet of allocations follows on from the domain's last one. */
static gboolean
is_in_step (const Decoder *self)
{
  const TlMemtracePacket *packet = &self->packet;
  const TlMemtraceStack *stack = self->domain->stack;

  if (packet->first_id < self->domain->end_id)
    return FALSE;
  if (packet->verifier_slot == NO_VERIFIER)
    return TRUE;

  return packet->verifier_slot < TL_MEMTRACE_CACHE_SLOTS
         && stack->successors[packet->verifier_slot] == packet->verifier_successor
         && tl_memtrace_locations_get (&self->locations, stack->cached[packet->verifier_slot])->code
                == packet->verifier_code;
}

/* Returns NULL, or why nothing from the current event on can be read. */
static const char *
read_events (Decoder *self, const guint8 *packet_start, TlCursor *cursor)
{
  gboolean has_blocks = self->packet.end_id != self->packet.first_id;
  guint64 packet_offset = self->event.offset_bytes;
  const char *fault;

  self->domain = get_domain (self, self->packet.domain);
  self->next_id = self->packet.first_id;

  if (has_blocks)
    {
      if (self->domain->stack == NULL && (self->domain->stack = tl_memtrace_stack_new ()) == NULL)
        {
          tl_builder_fail (self->builder);
          return NULL;
        }
      if (!is_in_step (self))
        return _ ("A packet does not follow on from the one before, as when a program forks under "
                  "memtrace before 0.2.2");
      self->domain->end_id = self->packet.end_id;
    }

  self->event.time_ns = (gint64) self->packet.begin_us * 1000;
  fault = emit (self, TL_MEMTRACE_PACKET, cursor);

  while (fault == NULL && cursor->next < cursor->end)
    {
      self->event.offset_bytes = packet_offset + (guint64) (cursor->next - packet_start);
      fault = read_event (self, cursor, has_blocks);
    }

  if (fault == NULL && self->next_id != self->packet.end_id)
    return _ ("A packet has a different number of allocations than its header says");
  return fault;
}

/* Reads the packet at the start of `bytes`, which end only where the file does. */
static const char *
read_packet (Decoder *self, const guint8 *bytes, gsize available, gboolean *is_cut)
{
  TlCursor cursor = tl_cursor_make (bytes, available, self->big_endian);
  TlMemtracePacket *packet = &self->packet;
  gboolean has_magic = read_header (&cursor, packet);

  self->event.offset_bytes = tl_source_get_offset (self->source);

  if (!cursor.overrun
      && (!has_magic || packet->size_bytes < (gsize) (cursor.next - bytes)
          || packet->size_bytes > LARGEST_PACKET_BYTES || packet->version == 0
          || packet->version > NEWEST_VERSION || packet->begin_us > LATEST_US
          || packet->end_us > LATEST_US))
    return _ ("A packet's header is damaged");

  *is_cut = cursor.overrun || packet->size_bytes > available;
  if (*is_cut)
    return _ ("The file ends inside a packet");

  if (self->has_info && packet->pid != self->pid)
    {
      tl_oddity_note (&self->foreign_packets, self->event.offset_bytes);
      return NULL;
    }

  cursor.end = bytes + packet->size_bytes;
  return read_events (self, bytes, &cursor);
}

static gboolean
check_version (Decoder *self, GError **error)
{
  gsize available;
  const guint8 *head = tl_source_peek (self->source, LONGEST_HEADER_BYTES, &available, error);
  TlCursor cursor;

  if (head == NULL)
    return FALSE;

  self->big_endian = is_big_endian (head, available);
  cursor = tl_cursor_make (head, available, self->big_endian);
  read_header (&cursor, &self->packet);
  if (cursor.overrun || (self->packet.version > 0 && self->packet.version <= NEWEST_VERSION))
    return TRUE;

  return tl_source_fail (
      self->source, error, TL_ERROR_UNSUPPORTED,
      _ ("This is version %u of the memtrace format; versions 1 to 3 can be read"),
      self->packet.version);
}

static gboolean
read_packets (Decoder *self, TlBuilder *report, GError **error)
{
  const char *fault = NULL;
  gboolean is_cut = FALSE;
  g_autofree char *message = NULL;

  while (fault == NULL)
    {
      gsize available;
      const guint8 *bytes = tl_source_peek (self->source, LARGEST_PACKET_BYTES, &available, error);

      if (bytes == NULL || !tl_builder_check (self->builder, error))
        return FALSE;
      if (available == 0 && self->has_info)
        break;

      fault = read_packet (self, bytes, available, &is_cut);
      if (fault == NULL)
        tl_source_skip (self->source, (gsize) self->packet.size_bytes);
    }

  if (!self->has_info)
    return tl_source_fail (self->source, error, is_cut ? TL_ERROR_INCOMPLETE : TL_ERROR_DAMAGED,
                           _ ("%s (at byte %llu), so nothing can be read"), fault,
                           (unsigned long long) self->event.offset_bytes);

  if (fault == NULL || is_cut)
    self->mark = tl_source_mark (self->source);
  if (fault == NULL)
    return TRUE;

  message = g_strdup_printf (_ ("%s; what came before is shown"), fault);
  tl_report_cut (report, self->source, self->event.offset_bytes, message);
  return TRUE;
}

gboolean
tl_memtrace_sniff (const guint8 *head, gsize head_bytes)
{
  TlCursor cursor = tl_cursor_make (head, head_bytes, is_big_endian (head, head_bytes));
  TlMemtracePacket packet;
  guint32 first_word;

  if (!read_header (&cursor, &packet))
    return FALSE;

  /* Other tracers' CTF streams have the same magic number. A file that is too short to tell is
   * taken, so that the error says that it is cut. */
  first_word = tl_cursor_read_u32 (&cursor);
  return cursor.overrun
         || (packet.begin_us == packet.end_us
             && (packet.version > NEWEST_VERSION || first_word >> TIME_BITS == KIND_INFO));
}

TlMemtraceDecoder *
tl_memtrace_decoder_new (TlBuilder *builder, TlMemtraceFunc func, gpointer user_data)
{
  Decoder *self = g_new (Decoder, 1);

  *self = (Decoder){ .builder = builder, .func = func, .user_data = user_data };
  self->domains = g_hash_table_new_full (NULL, NULL, NULL, free_domain);
  tl_memtrace_locations_init (&self->locations, builder);
  self->event.packet = &self->packet;
  self->event.locations = &self->locations;
  return self;
}

void
tl_memtrace_decoder_free (TlMemtraceDecoder *self)
{
  tl_memtrace_locations_clear (&self->locations);
  g_hash_table_unref (self->domains);
  g_free (self);
}

gboolean
tl_memtrace_decoder_read (TlMemtraceDecoder *self,
                          TlSource *source,
                          TlBuilder *report,
                          GError **error)
{
  const char *name = tl_source_get_name (source);
  gboolean succeeded;

  self->source = source;
  self->mark = (TlSourceMark){ 0 };
  succeeded = (self->has_info || check_version (self, error)) && read_packets (self, report, error);
  self->source = NULL;

  tl_source_report_damage (source, report);
  tl_oddity_report (&self->foreign_packets, report, name,
                    _ ("A packet from another process was skipped"));
  tl_oddity_report (&self->clock_steps, report, name,
                    _ ("The clock went back; the event is shown at the time of the one before"));
  tl_oddity_report (
      &self->truncated_stacks, report, name,
      _ ("A call stack was too long for memtrace, which left out its innermost frames"));
  return succeeded;
}

gboolean
tl_memtrace_decoder_resume (TlMemtraceDecoder *self, TlSource *source)
{
  return tl_source_resume (source, self->mark);
}
