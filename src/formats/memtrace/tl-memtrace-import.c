/* From memtrace's events to the model. */

#include "tl-memtrace.h"

#include "tl-heap-writer.h"
#include "tl-memtrace-decoder.h"

#include <glib/gi18n-lib.h>

/* Three bytes of a stack can stand for 65,000 frames. Real traces stay far below this budget: even
 * pure recursion packs 85 entries into a byte. */
#define FRAMES_FOR_FREE ((guint64) 1 << 24)
#define FRAMES_PER_BYTE 256

#define NO_TIME G_MININT64
#define N_YOUNG 8192

typedef struct
{
  guint64 id;
  guint32 handle;
  gboolean is_live;
} Young;

typedef struct
{
  guint32 track;
  TlVector contexts; /* the context after each entry of the domain's last stack */
} Domain;

/* What has happened to a block whose allocation, in another domain, is later in the file. */
typedef struct
{
  gint64 promotion_ns;
  gint64 death_ns;
  guint32 track;
} Early;

typedef struct
{
  TlBuilder *builder;
  TlBuilder *own_builder; /* the same while following, when each load gets a copy; or NULL */
  TlMemtraceDecoder *decoder;
  TlHeapWriter *heap;
  GHashTable *domains;
  Domain *domain;
  gint64 word_bytes;
  const char *spaces[TL_MEMTRACE_N_SOURCES];
  guint64 n_frames;

  /* Live blocks' handles. Most blocks die young, and never reach the map with its cache misses. */
  Young *young; /* by id modulo N_YOUNG */
  TlIdMap old;
  TlIdMap early_ids;
  TlVector early;
  TlOddity undefined_codes;
} Importer;

static void
free_domain (gpointer data)
{
  tl_vector_clear (&((Domain *) data)->contexts);
  g_free (data);
}

static void
enter_domain (Importer *self, guint number)
{
  g_autofree char *name = NULL;

  self->domain = g_hash_table_lookup (self->domains, GUINT_TO_POINTER (number));
  if (self->domain != NULL)
    return;

  name = g_strdup_printf (_ ("Domain %u"), number);
  self->domain = g_new0 (Domain, 1);
  self->domain->track =
      tl_builder_add_track (self->builder, TL_NONE, TL_TRACK_THREAD, number, name);
  g_hash_table_insert (self->domains, GUINT_TO_POINTER (number), self->domain);
}

static void
describe (Importer *self, const char *key, const char *value)
{
  if (value != NULL && *value != '\0')
    tl_builder_add_property (self->builder, TL_NONE, key, value);
}

static void
import_info (Importer *self, const TlMemtraceEvent *event)
{
  const TlMemtraceInfo *info = event->info;
  g_autoptr (GDateTime) start =
      g_date_time_new_from_unix_utc ((gint64) event->packet->begin_us / G_USEC_PER_SEC);
  g_autofree char *started =
      event->packet->begin_us > 0 ? g_date_time_format_iso8601 (start) : NULL;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  self->word_bytes = info->word_bits / 8;
  tl_heap_writer_set_sampled (self->heap, (double) self->word_bytes / info->rate, self->word_bytes);
  tl_builder_cover_time (self->builder, (gint64) event->packet->begin_us * 1000);

  describe (self, _ ("Executable"), info->executable);
  describe (self, _ ("Context"), info->context);
  describe (self, _ ("Host"), info->host);
  describe (self, _ ("Process id"),
            g_ascii_formatd (number, sizeof number, "%.0f", (double) info->pid));
  describe (self, _ ("Started"), started);
  describe (self, _ ("Sampling rate"), g_ascii_formatd (number, sizeof number, "%g", info->rate));
  describe (self, _ ("Bits in a word"),
            g_ascii_formatd (number, sizeof number, "%.0f", info->word_bits));
  describe (self, _ ("Format version"),
            g_ascii_formatd (number, sizeof number, "%.0f", event->packet->version));
  describe (self, _ ("Runtime parameters"), info->parameters);
}

/* Walks only the part of the stack that the last one did not have. Returns TL_NONE when over
 * budget. */
static guint32
find_context (Importer *self, const TlMemtraceEvent *event)
{
  const TlVector *entries = &event->stack->entries;
  TlVector *contexts = &self->domain->contexts;
  guint64 budget = FRAMES_FOR_FREE + FRAMES_PER_BYTE * event->offset_bytes;
  guint32 context;

  contexts->length = MIN (contexts->length, event->stack->n_shared);
  context = contexts->length > 0 ? tl_vector_at (contexts, guint32, contexts->length - 1) : TL_ROOT;
  if (G_UNLIKELY (entries->length > contexts->capacity)
      && !tl_vector_reserve (contexts, sizeof (guint32), entries->length))
    {
      tl_builder_fail (self->builder);
      return context;
    }

  for (; contexts->length < entries->length; contexts->length++)
    {
      const TlMemtraceLocation *location = tl_memtrace_locations_get (
          event->locations, tl_vector_at (entries, guint32, contexts->length));

      self->n_frames += location->n_frames;
      if (G_UNLIKELY (self->n_frames > budget))
        return TL_NONE;
      if (G_UNLIKELY (!location->is_defined))
        tl_oddity_note (&self->undefined_codes, event->offset_bytes);

      for (guint i = 0; i < location->n_frames; i++)
        context = tl_builder_add_context (
            self->builder, context,
            tl_memtrace_locations_get_frame (event->locations, location, i)->frame);
      tl_vector_at (contexts, guint32, contexts->length) = context;
    }

  return context;
}

/* Applies what came early, and returns whether the block is dead by now. */
static gboolean
catch_up (Importer *self, guint64 id, guint32 handle)
{
  guint32 index = tl_id_map_take (&self->early_ids, id);
  const Early *early = index != TL_NONE ? &tl_vector_at (&self->early, Early, index) : NULL;

  if (early != NULL && early->promotion_ns != NO_TIME)
    tl_heap_writer_promote (self->heap, handle, early->promotion_ns);
  if (early == NULL || early->death_ns == NO_TIME)
    return FALSE;

  tl_heap_writer_release (self->heap, handle, early->track, early->death_ns);
  return TRUE;
}

static const char *
import_allocation (Importer *self, const TlMemtraceEvent *event)
{
  TlAllocation allocation = {
    .time_ns = event->time_ns,
    .size_bytes = event->n_words * self->word_bytes,
    .weight = event->n_samples,
    .track = self->domain->track,
    .context = find_context (self, event),
    .space = self->spaces[event->source],
  };
  Young *young = &self->young[event->id % N_YOUNG];
  guint32 handle;

  if (allocation.context == TL_NONE)
    return _ (
        "The call stacks expand to more than the limit of 256 frames for each byte of the file");

  handle = tl_heap_writer_allocate (self->heap, &allocation);
  if (handle == TL_NONE
      || (G_UNLIKELY (self->early_ids.length > 0) && catch_up (self, event->id, handle)))
    return NULL;

  if (young->is_live && !tl_id_map_insert (&self->old, young->id, young->handle))
    tl_builder_fail (self->builder);
  *young = (Young){ event->id, handle, TRUE };
  return NULL;
}

static void
hold_early (Importer *self, const TlMemtraceEvent *event)
{
  guint32 index = tl_id_map_lookup (&self->early_ids, event->id);
  Early *early;

  if (index != TL_NONE)
    {
      early = &tl_vector_at (&self->early, Early, index);
    }
  else
    {
      early = tl_vector_push (&self->early, Early);
      if (early == NULL
          || !tl_id_map_insert (&self->early_ids, event->id, (guint32) self->early.length - 1))
        {
          tl_builder_fail (self->builder);
          return;
        }
      *early = (Early){ NO_TIME, NO_TIME, 0 };
    }

  early->track = self->domain->track;
  *(event->kind == TL_MEMTRACE_PROMOTION ? &early->promotion_ns : &early->death_ns) =
      event->time_ns;
}

static void
import_fate (Importer *self, const TlMemtraceEvent *event)
{
  gboolean is_death = event->kind == TL_MEMTRACE_COLLECTION;
  Young *young = &self->young[event->id % N_YOUNG];
  guint32 handle = young->handle;

  if (young->is_live && young->id == event->id)
    young->is_live = !is_death;
  else
    handle = is_death ? tl_id_map_take (&self->old, event->id)
                      : tl_id_map_lookup (&self->old, event->id);

  if (G_UNLIKELY (handle == TL_NONE))
    {
      hold_early (self, event);
    }
  else if (is_death)
    {
      tl_heap_writer_release (self->heap, handle, self->domain->track, event->time_ns);
    }
  else
    {
      tl_heap_writer_promote (self->heap, handle, event->time_ns);
      tl_builder_cover_time (self->builder, event->time_ns);
    }
}

static const char *
import_event (const TlMemtraceEvent *event, gpointer user_data)
{
  Importer *self = user_data;

  if (event->kind == TL_MEMTRACE_ALLOCATION)
    return import_allocation (self, event);

  if (event->kind == TL_MEMTRACE_COLLECTION || event->kind == TL_MEMTRACE_PROMOTION)
    import_fate (self, event);
  else if (event->kind == TL_MEMTRACE_PACKET)
    enter_domain (self, event->packet->domain);
  else if (event->kind == TL_MEMTRACE_INFO)
    import_info (self, event);
  return NULL;
}

/* Takes `builder` if it `is_own`. */
static Importer *
new_importer (TlBuilder *builder, gboolean is_own)
{
  Importer *self = g_new (Importer, 1);

  *self = (Importer){ .builder = builder,
                      .own_builder = is_own ? builder : NULL,
                      .decoder = tl_memtrace_decoder_new (builder, import_event, self),
                      .young = g_new0 (Young, N_YOUNG),
                      .heap = tl_heap_writer_new (builder),
                      .domains = g_hash_table_new_full (NULL, NULL, NULL, free_domain),
                      .spaces = { _ ("Minor heap"), _ ("Major heap"), _ ("External") } };
  return self;
}

static void
free_importer (gpointer data)
{
  Importer *self = data;

  tl_memtrace_decoder_free (self->decoder);
  tl_heap_writer_free (self->heap);
  g_hash_table_unref (self->domains);
  g_free (self->young);
  tl_id_map_clear (&self->old);
  tl_id_map_clear (&self->early_ids);
  tl_vector_clear (&self->early);
  g_clear_pointer (&self->own_builder, tl_builder_free);
  g_free (self);
}

static void
finish (Importer *self, TlBuilder *builder, const char *name)
{
  if (self->own_builder != NULL)
    {
      tl_builder_copy (builder, self->own_builder);
      tl_heap_writer_finish_copy (self->heap, builder);
    }
  else
    {
      tl_heap_writer_finish (self->heap);
    }

  tl_oddity_report (&self->undefined_codes, builder, name,
                    _ ("A call stack has an entry that the file does not define; it is left "
                       "out of the call path"));
  tl_oddity_report (&(TlOddity){ self->early_ids.length, TL_NO_OFFSET }, builder, name,
                    _ ("A block is promoted or collected that the file never allocates; the "
                       "event is left out"));
  tl_builder_set_advice (
      builder, TL_TOPIC_ALLOCATIONS,
      _ ("No allocation was sampled, or the program was killed before memtrace wrote any. Let "
         "it exit normally, or raise MEMTRACE_RATE."));
}

gboolean
tl_memtrace_import (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, input->path, error);
  Importer *self = source != NULL ? tl_tail_take (load->tail, input->path) : NULL;
  gboolean succeeded;

  if (source == NULL)
    return FALSE;

  if (self != NULL && !tl_memtrace_decoder_resume (self->decoder, source))
    g_clear_pointer (&self, free_importer);
  if (self == NULL)
    self = new_importer (load->tail != NULL ? tl_builder_new () : builder, load->tail != NULL);

  succeeded = tl_memtrace_decoder_read (self->decoder, source, builder, error);
  if (succeeded)
    finish (self, builder, tl_source_get_name (source));

  if (succeeded && load->tail != NULL)
    tl_tail_keep (load->tail, input->path, self, free_importer);
  else
    free_importer (self);
  return succeeded;
}
