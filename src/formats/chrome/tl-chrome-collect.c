#include "tl-chrome-profile.h"
#include "tl-chrome-trace.h"
#include "tl-mpi.h"
#include "tl-scope.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define N_MEMOS 1024
#define MOST_ARGUMENTS 64
#define LONGEST_ARGUMENT 2048

/* Text as it is written, and what it was last found to stand for. */
typedef struct
{
  GString *text;
  gpointer meaning;
} Memo;

typedef struct
{
  TlChromeTrace *trace;
  TlBuilder *builder;
  Memo names[N_MEMOS];
  Memo process_memo;
  Memo thread_memo;
  GHashTable *keys;
  GHashTable *notes; /* by the text of the arguments */
  GHashTable *profiles;
  TlOddity untimed;
  TlOddity unknown;
  TlOddity not_numbers;
} Collector;

static inline gboolean
recalls (const Memo *memo, TlJsonValue value)
{
  return memo->meaning != NULL && memo->text->len == value.length
         && (value.length == 0 || memcmp (memo->text->str, value.text, value.length) == 0);
}

static gpointer
remember (Memo *memo, TlJsonValue value, gpointer meaning)
{
  memo->text = g_string_append_len (memo->text != NULL ? g_string_truncate (memo->text, 0)
                                                       : g_string_new (NULL),
                                    value.text, (gssize) value.length);
  memo->meaning = meaning;
  return meaning;
}

static void
forget (Memo *memo)
{
  if (memo->text != NULL)
    g_string_free (memo->text, TRUE);
}

static void
free_readings (gpointer data)
{
  tl_vector_clear (data);
  g_free (data);
}

static void
clear_row (TlChromeRow *row)
{
  tl_vector_clear (&row->spans);
  tl_vector_clear (&row->marks);
}

static void
free_owner (gpointer data)
{
  TlChromeOwner *owner = data;

  g_hash_table_unref (owner->thread_ids);
  g_ptr_array_unref (owner->threads);
  g_hash_table_unref (owner->counters);
  clear_row (&owner->calls);
  clear_row (&owner->instants);
  clear_row (&owner->async);
  tl_vector_clear (&owner->flows);
  tl_sample_writer_clear (&owner->samples);
  g_free (owner->id);
  g_free (owner->name);
  g_free (owner->labels);
  g_free (owner);
}

static TlChromeOwner *
new_owner (TlBuilder *builder)
{
  TlChromeOwner *owner = g_new (TlChromeOwner, 1);

  *owner = (TlChromeOwner){ .threads = g_ptr_array_new_with_free_func (free_owner),
                            .thread_ids = g_hash_table_new (g_str_hash, g_str_equal),
                            .counters = g_hash_table_new_full (NULL, NULL, NULL, free_readings),
                            .samples.builder = builder };
  return owner;
}

static TlChromeOwner *
find_owner (Collector *self, TlChromeOwner *parent, TlJsonValue value)
{
  g_autofree char *id = tl_json_dup_text (value);
  TlChromeOwner *owner = g_hash_table_lookup (parent->thread_ids, id);

  if (owner == NULL)
    {
      owner = new_owner (self->builder);
      owner->id = g_steal_pointer (&id);
      owner->is_numbered = !isnan (tl_json_get_number (value));
      g_ptr_array_add (parent->threads, owner);
      g_hash_table_insert (parent->thread_ids, owner->id, owner);

      /* Tracks are made only at the end, and whoever waits for the load wants to see them now. */
      if (parent == self->trace->root)
        {
          g_autofree char *name = g_strjoin (" ", _ ("Process"), owner->id, NULL);
          g_autofree char *shown = g_utf8_make_valid (name, -1);

          tl_scope_note_track (NULL, shown);
        }
    }

  return owner;
}

static inline TlChromeOwner *
get_thread (Collector *self, const TlChromeEvent *event)
{
  TlJsonValue process = event->process.text != NULL ? event->process : (TlJsonValue){ "0", 1, '0' };
  TlJsonValue thread = event->thread.text != NULL ? event->thread : process;

  if (!recalls (&self->process_memo, process))
    {
      remember (&self->process_memo, process, find_owner (self, self->trace->root, process));
      self->thread_memo.meaning = NULL;
    }

  return recalls (&self->thread_memo, thread)
             ? self->thread_memo.meaning
             : remember (&self->thread_memo, thread,
                         find_owner (self, self->process_memo.meaning, thread));
}

/* Long names mostly differ at their ends, so the memo is chosen by those. */
static inline guint32
get_frame (Collector *self, const TlChromeEvent *event)
{
  TlSymbols *symbols = tl_builder_get_symbols (self->builder);
  guint64 head = 0, tail = 0;
  g_autofree char *name = NULL, *category = NULL;
  Memo *memo;

  if (event->name.length > 0)
    {
      memcpy (&head, event->name.text, MIN (event->name.length, 8));
      memcpy (&tail, event->name.text + event->name.length - MIN (event->name.length, 8),
              MIN (event->name.length, 8));
    }

  memo = &self->names[((head * 31 + tail + event->name.length)
                           * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)
                       >> 40)
                      % N_MEMOS];
  if (G_LIKELY (recalls (memo, event->name)))
    return GPOINTER_TO_UINT (memo->meaning);

  name = tl_json_dup_text (event->name);
  category = tl_json_dup_text (event->category);
  return GPOINTER_TO_UINT (remember (
      memo, event->name,
      GUINT_TO_POINTER (tl_symbols_add_frame (
          symbols,
          &(TlFrame){ .function = tl_symbols_add_function (
                          symbols, &(TlFunction){ .name = name,
                                                  .group = *category != '\0' ? category : NULL,
                                                  .role = tl_mpi_get_role (name) }) }))));
}

static guint32
get_notes (Collector *self, TlJsonValue arguments)
{
  g_autoptr (GPtrArray) pairs = NULL;
  g_autofree char *text = NULL;
  TlJson json = tl_json_open (arguments);
  TlJsonValue key, value;
  gpointer notes;

  if (arguments.kind != '{' || arguments.length <= 2)
    return 0;

  text = g_strndup (arguments.text, arguments.length);
  if (g_hash_table_lookup_extended (self->notes, text, NULL, &notes))
    return GPOINTER_TO_UINT (notes);

  pairs = g_ptr_array_new_with_free_func (g_free);
  while (pairs->len < 2 * MOST_ARGUMENTS && tl_json_next_member (&json, &key, &value))
    {
      g_autofree char *shown = tl_json_dup_text (
          (TlJsonValue){ value.text, MIN (value.length, LONGEST_ARGUMENT), value.kind });

      g_ptr_array_add (pairs, tl_json_dup_text (key));
      g_ptr_array_add (pairs,
                       g_strconcat (shown, value.length > LONGEST_ARGUMENT ? "…" : "", NULL));
    }

  g_ptr_array_add (pairs, NULL);
  notes =
      GUINT_TO_POINTER (tl_builder_add_notes (self->builder, (const char *const *) pairs->pdata));
  if (arguments.length < 100 && g_hash_table_size (self->notes) < 100000)
    g_hash_table_insert (self->notes, g_steal_pointer (&text), notes);
  return GPOINTER_TO_UINT (notes);
}

/* A number from 1 for what events are matched by. */
static guint32
get_key (Collector *self, const TlChromeEvent *event, gboolean is_bound)
{
  TlJsonValue local = tl_json_get (event->id2, "local"), none = { 0 };
  TlJsonValue id = is_bound                  ? event->bind_id
                   : local.text != NULL      ? local
                   : event->id2.text != NULL ? tl_json_get (event->id2, "global")
                                             : event->id;
  const TlJsonValue parts[] = { is_bound ? none : event->category, is_bound ? none : event->name,
                                id, local.text != NULL ? event->process : none };
  g_autoptr (GString) key = g_string_new (NULL);
  guint number;

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    g_string_append_c (g_string_append_len (key, parts[i].text, (gssize) parts[i].length), '\n');

  number = GPOINTER_TO_UINT (g_hash_table_lookup (self->keys, key->str));
  if (number == 0)
    {
      number = g_hash_table_size (self->keys) + 1;
      g_hash_table_insert (self->keys, g_strdup (key->str), GUINT_TO_POINTER (number));
    }

  return number;
}

static inline void
push (Collector *self, TlVector *vector, gconstpointer element, gsize size_bytes)
{
  gpointer slot = vector->length < G_MAXINT32 ? tl_vector_grow (vector, size_bytes) : NULL;

  if (G_LIKELY (slot != NULL))
    memcpy (slot, element, size_bytes);
  else
    tl_builder_fail (self->builder);
}

static inline void
add_span (Collector *self,
          TlChromeRow *row,
          const TlChromeEvent *event,
          gint64 begin_ns,
          gint64 end_ns)
{
  push (self, &row->spans,
        &(TlChromeSpan){ begin_ns, end_ns, get_frame (self, event),
                         get_notes (self, event->arguments) },
        sizeof (TlChromeSpan));
}

static void
add_mark (Collector *self,
          TlChromeRow *row,
          const TlChromeEvent *event,
          gint64 time_ns,
          gboolean begins,
          guint32 key)
{
  TlChromeMark mark = { time_ns, begins ? (guint32) row->spans.length : TL_NONE, key,
                        begins ? 0 : get_notes (self, event->arguments) };

  if (begins)
    add_span (self, row, event, time_ns, TL_CHROME_OPEN);
  if (!begins || mark.span < row->spans.length)
    push (self, &row->marks, &mark, sizeof mark);
}

static void
add_flow (Collector *self,
          TlChromeOwner *thread,
          const TlChromeEvent *event,
          gint64 time_ns,
          char phase)
{
  double size_bytes = tl_json_get_number (tl_json_get (event->arguments, "bytes"));
  gboolean is_bound = phase != event->phase;
  TlChromeFlow flow = {
    .time_ns = time_ns,
    .size_bytes = !is_bound && size_bytes >= 0 && size_bytes < 1e18 ? (gint64) size_bytes : 0,
    .key = get_key (self, event, is_bound),
    .phase = phase,
    .is_for_next_span = event->phase == 'f' && !tl_json_is (event->binding_point, "e")
  };
  guint32 place = (guint32) self->trace->flows.length;

  push (self, &self->trace->flows, &flow, sizeof flow);
  if (place < self->trace->flows.length)
    push (self, &thread->flows, &place, sizeof place);
}

static void
add_readings (Collector *self, TlChromeOwner *process, const TlChromeEvent *event, gint64 time_ns)
{
  g_autofree char *name = tl_json_dup_text (event->name), *id = tl_json_dup_text (event->id);
  TlJson json = tl_json_open (event->arguments);
  TlJsonValue key, value;

  while (event->arguments.kind == '{' && tl_json_next_member (&json, &key, &value))
    {
      g_autofree char *part = tl_json_dup_text (key);
      g_autofree char *whole = g_strconcat (name, event->id.text != NULL ? " id: " : "", id,
                                            *part != '\0' ? " " : "", part, NULL);
      const char *interned = tl_symbols_intern (tl_builder_get_symbols (self->builder), whole);
      double number = tl_json_get_number (value);

      if (isnan (number))
        {
          tl_oddity_note (&self->not_numbers, event->offset_bytes);
          continue;
        }

      if (!g_hash_table_contains (process->counters, interned))
        g_hash_table_insert (process->counters, (gpointer) interned, g_new0 (TlVector, 1));
      push (self, g_hash_table_lookup (process->counters, interned),
            &(TlSortEntry){ time_ns, tl_series_pack_real (number) }, sizeof (TlSortEntry));
    }
}

static void
add_metadata (Collector *self, const TlChromeEvent *event, TlChromeOwner *thread)
{
  TlChromeOwner *owner =
      event->name.length > 0 && event->name.text[0] == 'p' ? self->process_memo.meaning : thread;
  double index = tl_json_get_number (tl_json_get (event->arguments, "sort_index"));

  if (tl_json_is (event->name, "process_name") || tl_json_is (event->name, "thread_name"))
    {
      g_free (owner->name);
      owner->name = g_strchomp (tl_json_dup_text (tl_json_get (event->arguments, "name")));
    }

  if (tl_json_is (event->name, "process_labels"))
    {
      g_free (owner->labels);
      owner->labels = tl_json_dup_text (tl_json_get (event->arguments, "labels"));
    }

  if ((tl_json_is (event->name, "process_sort_index")
       || tl_json_is (event->name, "thread_sort_index"))
      && !isnan (index))
    owner->sort_index = index;
}

static void
add_profile (Collector *self, TlChromeOwner *thread, const TlChromeEvent *event, gint64 time_ns)
{
  g_autofree char *id = tl_json_dup_text (event->id);
  g_autofree char *key =
      g_strjoin (" ", ((TlChromeOwner *) self->process_memo.meaning)->id, id, NULL);
  TlChromeProfile *profile = g_hash_table_lookup (self->profiles, key);

  if (profile == NULL || tl_json_is (event->name, "Profile"))
    {
      profile = tl_chrome_profile_new (&thread->samples, time_ns);
      g_hash_table_insert (self->profiles, g_steal_pointer (&key), profile);
    }

  tl_chrome_profile_add (profile, tl_json_get (event->arguments, "data"));
}

static void
add_rare_event (Collector *self, TlChromeOwner *thread, const TlChromeEvent *event, gint64 time_ns)
{
  TlChromeOwner *process = self->process_memo.meaning;

  if (event->phase == 'B' || event->phase == 'E')
    add_mark (self, &thread->calls, event, time_ns, event->phase == 'B', 0);
  else if (strchr ("iIR", event->phase) != NULL)
    add_span (self, &thread->instants, event, time_ns, time_ns);
  else if (strchr ("bSeF", event->phase) != NULL)
    add_mark (self, &process->async, event, time_ns, event->phase == 'b' || event->phase == 'S',
              get_key (self, event, FALSE));
  else if (strchr ("nTp", event->phase) != NULL)
    add_span (self, &process->async, event, time_ns, time_ns);
  else if (strchr ("stf", event->phase) != NULL)
    add_flow (self, thread, event, time_ns, event->phase);
  else if (event->phase == 'C')
    add_readings (self, process, event, time_ns);
  else if (event->phase == 'P')
    add_profile (self, thread, event, time_ns);
  else
    tl_oddity_note (&self->unknown, event->offset_bytes);
}

static void
on_event (const TlChromeEvent *event, gpointer user_data)
{
  Collector *self = user_data;
  TlChromeOwner *thread = event->phase != '\0' ? get_thread (self, event) : NULL;
  gint64 time_ns, duration_ns = 0;

  if (event->phase == 'M')
    add_metadata (self, event, thread);
  if (event->phase == 'M' || thread == NULL)
    return;

  thread->has_events = TRUE;
  if (!tl_json_get_nanoseconds (event->time, &time_ns)
      || (event->phase == 'X' && event->duration.text != NULL
          && (!tl_json_get_nanoseconds (event->duration, &duration_ns)
              || duration_ns > TL_TIME_MAX - time_ns)))
    {
      tl_oddity_note (&self->untimed, event->offset_bytes);
      return;
    }

  /* Chrome writes a span that has not ended with no length, or a negative one. */
  if (event->phase == 'X')
    add_span (self, &thread->calls, event, time_ns,
              duration_ns < 0 || event->duration.text == NULL ? TL_CHROME_OPEN
                                                              : time_ns + duration_ns);
  else
    add_rare_event (self, thread, event, time_ns);
  self->trace->end_ns = MAX (self->trace->end_ns, time_ns + MAX (duration_ns, 0));

  if (G_UNLIKELY (event->bind_id.text != NULL)
      && (tl_json_is (event->flow_in, "true") || tl_json_is (event->flow_out, "true")))
    add_flow (self, thread, event, time_ns,
              (char) (!tl_json_is (event->flow_in, "true")   ? 's'
                      : tl_json_is (event->flow_out, "true") ? 't'
                                                             : 'f'));
}

gboolean
tl_chrome_collect (TlChromeTrace *trace, TlSource *source, GError **error)
{
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) profiles = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                           (GDestroyNotify) tl_chrome_profile_free);
  Collector self = {
    .trace = trace, .builder = trace->builder, .keys = keys, .notes = notes, .profiles = profiles
  };
  gboolean succeeded;

  trace->root = new_owner (trace->builder);
  trace->end_ns = TL_TIME_MIN;
  succeeded = tl_chrome_read_events (source, on_event, &self, trace->builder, error);

  tl_oddity_report (&self.untimed, self.builder, trace->file,
                    _ ("An event with no time, or an impossible one, was skipped"));
  tl_oddity_report (
      &self.unknown, self.builder, trace->file,
      _ ("An event of a phase that is not shown, such as an object’s snapshot, was skipped"));
  tl_oddity_report (&self.not_numbers, self.builder, trace->file,
                    _ ("A counter’s value that is no number was skipped"));
  for (guint i = 0; i < N_MEMOS; i++)
    forget (&self.names[i]);
  forget (&self.process_memo);
  forget (&self.thread_memo);
  return succeeded;
}

void
tl_chrome_trace_clear (TlChromeTrace *self)
{
  g_clear_pointer (&self->root, free_owner);
  tl_vector_clear (&self->flows);
}
