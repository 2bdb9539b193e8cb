/* Reads each .trc file as a part, handing its records to their threads. */

#include "tl-tau.h"

#include "tl-parts.h"
#include "tl-tau-files.h"
#include "tl-tau-thread.h"

#include <glib/gi18n-lib.h>

static const char *const oddity_messages[TL_TAU_N_ODDITIES] = {
  [TL_TAU_ODD_UNDEFINED] = N_ ("A record has an event id that is not defined, and was skipped"),
  [TL_TAU_ODD_UNKNOWN_KIND] =
      N_ ("A record is of a kind that is not shown, such as a one-sided message"),
  [TL_TAU_ODD_IMPOSSIBLE_TIME] = N_ ("A record has an impossible time, and was skipped"),
  [TL_TAU_ODD_PARAMETER] =
      N_ ("A function's record is neither an entry nor an exit, and was skipped"),
  [TL_TAU_ODD_TIME_REVERSED] =
      N_ ("An entry or exit is earlier than the one before, and was moved to its time"),
  [TL_TAU_ODD_NOT_OPEN] = N_ ("An exit has no entry, and was skipped"),
  [TL_TAU_ODD_NOT_INNERMOST] =
      N_ ("A function was left before those it had called, which end with it"),
  [TL_TAU_ODD_NEVER_LEFT] = N_ ("A function was never left, and ends at its thread's last record"),
};

typedef struct
{
  const TlInput *input;
  TlLoad *load;

  /* A thread's records may be in several files, so only the whole run knows whether it ended. */
  GMutex lock;
  GHashTable *ended; /* location to gboolean */
} Run;

/* All the state that runs through one file. */
typedef struct
{
  TlTauFile file;
  TlBuilder *own_builder; /* the file's while following, when each load gets a copy; or NULL */
  TlTauEdf *edf;
  GArray *frames;
  GHashTable *by_location;
  GPtrArray *threads;
  guint record_bytes;
  TlSourceMark mark;
} Reading;

static inline gboolean
is_sound (const TlTauEdf *edf, const TlTauRecord *record)
{
  return tl_tau_edf_find (edf, record->event) != TL_NONE;
}

static void
read_batch (TlTauFile *file,
            const TlTauRecords *records,
            GHashTable *by_location,
            GPtrArray *threads)
{
  for (guint first = 0, end; first < records->batch_length; first = end)
    {
      const TlTauRecord *record = &records->batch[first];
      guint64 offset_bytes = records->batch_offset_bytes + (guint64) first * records->record_bytes;
      guint32 location = tl_tau_record_get_location (record);
      TlTauThread *thread = g_hash_table_lookup (by_location, GUINT_TO_POINTER (location));

      end = first + 1;

      if (thread == NULL && !tl_input_wants_node (file->input, record->node))
        continue;

      /* Garbage must not invent threads. */
      if (thread == NULL && !is_sound (file->edf, record))
        {
          tl_oddity_note (&file->oddities[TL_TAU_ODD_UNDEFINED], offset_bytes);
          continue;
        }

      if (thread == NULL)
        {
          thread = tl_tau_thread_new (file, record->node, record->thread);
          g_hash_table_insert (by_location, GUINT_TO_POINTER (location), thread);
          g_ptr_array_add (threads, thread);
        }

      end = tl_tau_thread_add_records (thread, records, first);
    }
}

/* Takes the definitions, and `builder` if it `is_own`. */
static Reading *
new_reading (TlTauRecords *records, TlBuilder *builder, gboolean is_own)
{
  Reading *self = g_new0 (Reading, 1);

  self->file.builder = builder;
  self->own_builder = is_own ? builder : NULL;
  self->file.edf = self->edf = g_steal_pointer (&records->edf);
  self->file.heap = tl_heap_writer_new (builder);
  self->frames = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->by_location = g_hash_table_new (NULL, NULL);
  self->threads = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_tau_thread_free);
  self->record_bytes = records->record_bytes;
  return self;
}

static void
free_reading (gpointer data)
{
  Reading *self = data;

  g_ptr_array_unref (self->threads);
  g_hash_table_unref (self->by_location);
  g_array_unref (self->frames);
  tl_heap_writer_free (self->file.heap);
  tl_tau_edf_free (self->edf);
  g_clear_pointer (&self->own_builder, tl_builder_free);
  g_free (self);
}

/* Records that were skipped as undefined may have a meaning by now. */
static gboolean
resume (Reading *self, TlTauRecords *records)
{
  guint n_known = self->edf->definitions->len;

  return !self->file.is_too_deep && self->record_bytes == records->record_bytes
         && tl_tau_edf_extend (self->edf, records->edf)
         && (self->edf->definitions->len == n_known
             || self->file.oddities[TL_TAU_ODD_UNDEFINED].count == 0)
         && tl_source_resume (records->source, self->mark);
}

static void
finish_threads (Run *run, Reading *self, TlBuilder *part)
{
  TlOddity *never_left = &self->file.oddities[TL_TAU_ODD_NEVER_LEFT];

  g_mutex_lock (&run->lock);
  for (guint i = 0; i < self->threads->len; i++)
    {
      const TlTauThread *thread = g_ptr_array_index (self->threads, i);
      gpointer location = GUINT_TO_POINTER (thread->node | (guint32) thread->number << 16);

      if (thread->has_ended || !g_hash_table_contains (run->ended, location))
        g_hash_table_insert (run->ended, location, GINT_TO_POINTER (thread->has_ended));
    }
  g_mutex_unlock (&run->lock);

  if (self->own_builder != NULL)
    tl_builder_copy (part, self->own_builder);

  *never_left = (TlOddity){ 0, TL_NO_OFFSET };
  for (guint i = 0; i < self->threads->len; i++)
    never_left->count += tl_tau_thread_finish (g_ptr_array_index (self->threads, i), part);
}

static gboolean
read_records (Run *run, Reading *self, TlTauRecords *records, TlBuilder *part, GError **error)
{
  TlTauFile *file = &self->file;

  file->input = run->input;
  file->frames = (guint32 *) g_array_set_size (self->frames, self->edf->definitions->len + 1)->data;
  do
    {
      if (!tl_tau_records_next (records, part, error) || !tl_builder_check (file->builder, error))
        return FALSE;
      read_batch (file, records, self->by_location, self->threads);
    }
  while (records->batch_length > 0 && !file->is_too_deep);

  if (file->is_too_deep)
    tl_report_cut (
        part, records->source, records->batch_offset_bytes,
        _ ("Calls nest deeper than the limit of 250,000 levels; what came before is shown"));

  finish_threads (run, self, part);
  for (guint i = 0; i < TL_TAU_N_ODDITIES; i++)
    tl_oddity_report (&file->oddities[i], part, tl_source_get_name (records->source),
                      _ (oddity_messages[i]));

  return self->threads->len > 0 || run->input->nodes != NULL
         || tl_source_fail (records->source, error, TL_ERROR_DAMAGED,
                            _ ("None of the records is defined in %s"), self->edf->name);
}

static gboolean
read_file (Run *run, const char *path, TlTauRecords *records, TlBuilder *part, GError **error)
{
  TlTail *tail = run->load->tail;
  Reading *reading = tl_tail_take (tail, path);
  gboolean succeeded;

  if (reading != NULL && !resume (reading, records))
    g_clear_pointer (&reading, free_reading);
  if (reading == NULL)
    reading = new_reading (records, tail != NULL ? tl_builder_new () : part, tail != NULL);

  succeeded = read_records (run, reading, records, part, error);
  if (succeeded && tail != NULL)
    {
      reading->mark = tl_source_mark (records->source);
      tl_tail_keep (tail, path, reading, free_reading);
    }
  else
    {
      free_reading (reading);
    }

  return succeeded;
}

static gboolean
read_part (guint index, TlBuilder *part, gpointer user_data, GError **error)
{
  Run *run = user_data;
  const char *path = g_ptr_array_index (run->input->files, index);
  g_autofree char *name = tl_dup_plain_name (path);
  g_autoptr (TlTauRecords) records = NULL;
  guint32 numbers[3];

  if (tl_match_numbered_name (name, TL_TAU_RECORDS_PATTERN, numbers)
      && !tl_input_wants_node (run->input, numbers[0]))
    return TRUE;

  records = tl_tau_records_open (path, run->load, part, error);

  return records != NULL && read_file (run, path, records, part, error);
}

static void
check_threads (const TlInput *input, GHashTable *ended, TlBuilder *builder)
{
  g_autoptr (GArray) ranks = g_array_new (FALSE, FALSE, sizeof (guint32));
  TlOddity unended = { 0 };
  gpointer location, has_ended;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, ended);
  while (g_hash_table_iter_next (&iter, &location, &has_ended))
    {
      guint32 rank = GPOINTER_TO_UINT (location) & 0xFFFF;

      g_array_append_val (ranks, rank);
      if (!GPOINTER_TO_INT (has_ended))
        tl_oddity_note (&unended, TL_NO_OFFSET);
    }

  tl_warn_of_missing_ranks (builder, input, ranks);
  tl_oddity_report (&unended, builder, NULL,
                    _ ("A thread's records stop before its end: the run was killed or is still "
                       "going, or a file is cut off"));
  if (unended.count > 0)
    tl_builder_mark_incomplete (builder);
}

gboolean
tl_tau_read_trace (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (GHashTable) ended = g_hash_table_new (NULL, NULL);
  Run run = { .input = input, .load = load, .ended = ended };
  gboolean succeeded;

  g_mutex_init (&run.lock);
  succeeded = tl_read_parts (builder, input->files->len, read_part, &run, error);
  g_mutex_clear (&run.lock);

  check_threads (input, ended, builder);
  tl_builder_set_advice (
      builder, TL_TOPIC_ALLOCATIONS,
      _ ("This TAU trace has no heap events. Run the program with “tau_exec -memory”, or build it "
         "with TAU's malloc wrappers, and set TAU_TRACE=1."));
  return succeeded;
}
