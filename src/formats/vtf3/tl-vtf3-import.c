#include "tl-vtf3.h"

#include "tl-mpi.h"
#include "tl-thread.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define MOST_CPUS (1 << 18)
#define MOST_WORDS 12
#define N_MEMOS 256

/* Frames that are no spans. tau_convert writes a user event of value 1 as a call that never
 * returns. */
#define NO_STATE TL_ROOT
#define USER_EVENT TL_NONE

typedef struct
{
  guint32 track;
  TlThread *thread; /* made on first use */
} Cpu;

typedef struct
{
  TlSource *source;
  TlBuilder *builder;
  double tick_ns;
  GArray *group_sizes;
  GPtrArray *group_names;
  GArray *cpus;       /* empty until the first event */
  GHashTable *states; /* frames by "NUMBER ACTIVITY" */
  GHashTable *counter_names;
  TlIdMap counters; /* by CPU and counter */
  GPtrArray *counter_writers;

  struct
  {
    const char *key; /* of `states` */
    gsize number_length;
    guint32 frame;
  } memos[N_MEMOS];

  guint64 offset_bytes; /* of the line in hand */
  TlOddity unknown;
  TlOddity malformed;
  TlOddity strays;
} Import;

/* Cuts the next word off a line; NULL if there is none. A string in quotes is one word. */
static inline char *
next_word (char **line)
{
  char *word = *line, *end;

  while (*word == ' ' || *word == '\t')
    word++;
  if (*word == '\0')
    return NULL;

  if (*word == '"')
    end = word + 1 + strcspn (word + 1, "\""), word++;
  else
    for (end = word; (guchar) *end > ' ';)
      end++;

  *line = end + (*end != '\0');
  *end = '\0';
  return word;
}

static inline gboolean
parse_number (const char *word, guint64 *number)
{
  guint n_digits = 0;

  for (*number = 0; g_ascii_isdigit (word[n_digits]) && n_digits < 19; n_digits++)
    *number = *number * 10 + (guint) (word[n_digits] - '0');
  return n_digits > 0 && word[n_digits] == '\0';
}

static gboolean
parse_time (const Import *self, const char *word, gint64 *time_ns)
{
  guint64 ticks;
  char *end = NULL;
  gboolean is_whole = parse_number (word, &ticks);
  long double exact;

  if (is_whole && self->tick_ns < 1e9 && self->tick_ns == (double) (guint32) self->tick_ns)
    return !__builtin_mul_overflow (ticks, (guint32) self->tick_ns, time_ns)
           && *time_ns <= TL_TIME_MAX;

  exact = (is_whole ? (long double) ticks : g_ascii_strtod (word, &end)) * self->tick_ns;
  if ((end != NULL && *end != '\0') || !(exact >= TL_TIME_MIN && exact <= TL_TIME_MAX))
    return FALSE;

  *time_ns = llrintl (exact);
  return TRUE;
}

static void
add_cpus (Import *self)
{
  for (guint group = 0; group < self->group_sizes->len; group++)
    {
      g_autofree char *fallback = g_strdup_printf (_ ("Node %u"), group);
      guint32 node = tl_builder_add_track (
          self->builder, TL_NONE, TL_TRACK_PROCESS, group,
          group < self->group_names->len ? self->group_names->pdata[group] : fallback);

      for (guint i = 0; i < g_array_index (self->group_sizes, guint, group); i++)
        {
          g_autofree char *name = g_strdup_printf (_ ("CPU %u"), self->cpus->len + 1);

          g_array_append_vals (
              self->cpus,
              &(Cpu){ tl_builder_add_track (self->builder, node, TL_TRACK_THREAD, i, name), NULL },
              1);
        }
    }
}

static TlThread *
get_thread (Import *self, const char *word)
{
  guint64 number;
  Cpu *cpu;

  if (G_UNLIKELY (self->cpus->len == 0))
    add_cpus (self);
  if (!parse_number (word, &number) || number == 0 || number > self->cpus->len)
    return NULL;

  cpu = &g_array_index (self->cpus, Cpu, number - 1);
  if (G_UNLIKELY (cpu->thread == NULL))
    cpu->thread = tl_thread_new (self->builder, cpu->track);
  return cpu->thread;
}

static guint32
add_state (Import *self, const char *activity, const char *number, const char *name)
{
  TlSymbols *symbols = tl_builder_get_symbols (self->builder);
  char *key = g_strjoin (" ", number, activity, NULL);
  g_autofree char *trimmed =
      name != NULL ? g_strdup (name) : g_strjoin (" ", activity, number, NULL);
  const char *position = strstr (g_strchomp (trimmed), " [{");
  g_autofree char *label = position != NULL && position != trimmed
                               ? g_strndup (trimmed, (gsize) (position - trimmed))
                               : NULL;
  guint32 frame = USER_EVENT;

  if (g_str_equal (key, "-99 IDLE"))
    frame = NO_STATE;
  else if (!g_str_equal (activity, "TAUEVENT"))
    frame = tl_symbols_add_frame (
        symbols, &(TlFrame){ .function = tl_symbols_add_function (
                                 symbols, &(TlFunction){ .name = trimmed,
                                                         .label = label,
                                                         .group = activity,
                                                         .role = tl_mpi_get_role (trimmed) }) });

  g_hash_table_insert (self->states, key, GUINT_TO_POINTER (frame));
  return frame;
}

/* A state with no SYMBOL line is named for its activity and number. */
static guint32
get_state (Import *self, const char *activity, const char *number)
{
  gsize length = 0;
  guint slot = 0;
  g_autofree char *key = NULL;
  gpointer stored, frame;

  for (; number[length] != '\0'; length++)
    slot = (slot * 10 + (guchar) number[length]) % N_MEMOS;
  if (G_LIKELY (self->memos[slot].key != NULL && self->memos[slot].number_length == length
                && memcmp (self->memos[slot].key, number, length) == 0
                && g_str_equal (self->memos[slot].key + length + 1, activity)))
    return self->memos[slot].frame;

  key = g_strjoin (" ", number, activity, NULL);
  if (!g_hash_table_lookup_extended (self->states, key, &stored, &frame))
    return add_state (self, activity, number, NULL);

  self->memos[slot].key = stored;
  self->memos[slot].number_length = length;
  self->memos[slot].frame = GPOINTER_TO_UINT (frame);
  return GPOINTER_TO_UINT (frame);
}

static inline void
leave (Import *self, TlThread *thread, gint64 time_ns)
{
  guint32 frame = tl_span_stack_get_frame (thread->stack, 0);

  if (frame != TL_ROOT)
    tl_thread_leave (thread, time_ns, frame, self->offset_bytes);
  else
    tl_thread_note (thread, TL_NESTING_NOT_OPEN, self->offset_bytes);
}

/* A return names the state that it returns to, and after a stray call names the wrong one. */
static gboolean
exchange (Import *self,
          gint64 time_ns,
          const char *cpu,
          const char *direction,
          const char *activity,
          const char *number)
{
  TlThread *thread = get_thread (self, cpu);
  gboolean is_return = g_str_equal (direction, "UPTO"),
           is_call = !is_return && g_str_equal (direction, "DOWNTO");
  guint32 frame = is_return ? NO_STATE : get_state (self, activity, number);

  if (thread == NULL || !(is_return || is_call || g_str_equal (direction, "TO")))
    return FALSE;

  if (frame == USER_EVENT)
    tl_oddity_note (&self->strays, self->offset_bytes);
  else if (is_return
           || (!is_call && frame != NO_STATE
               && frame == tl_span_stack_get_frame (thread->stack, 1)))
    leave (self, thread, time_ns);
  else if (frame != NO_STATE)
    tl_thread_enter (thread, time_ns, frame, self->offset_bytes);
  else if (!is_call)
    tl_span_stack_close (thread->stack, time_ns);
  return TRUE;
}

/* `words` is "[comm] tag FROM sender TO receiver LEN bytes", or the same with BY receiver FROM. */
static gboolean
add_message (Import *self, gint64 time_ns, gboolean is_send, char **words, guint n_words)
{
  guint64 communicator = 0, tag, own, peer, size_bytes;
  TlThread *thread;

  if ((n_words != 7 && n_words != 8) || (n_words == 8 && !parse_number (*words++, &communicator)))
    return FALSE;

  thread = get_thread (self, words[2]);
  if (thread == NULL || !parse_number (words[0] + (words[0][0] == '-'), &tag)
      || !parse_number (words[2], &own) || !parse_number (words[4], &peer)
      || !parse_number (words[6], &size_bytes) || size_bytes > G_MAXINT64)
    return FALSE;

  tl_thread_add_endpoint (thread,
                          (TlEndpoint){ .time_ns = time_ns,
                                        .size = (gint64) size_bytes,
                                        .sender = (guint32) (is_send ? own : peer),
                                        .receiver = (guint32) (is_send ? peer : own),
                                        .tag = (guint32) (words[0][0] == '-' ? 0 - tag : tag),
                                        .communicator = (guint32) communicator,
                                        .is_send = is_send });
  if (is_send)
    tl_thread_charge_bytes (thread, time_ns, (gint64) size_bytes);
  return TRUE;
}

static void
read_event (Import *self, char **words, guint n_words)
{
  gint64 time_ns;
  gboolean is_sound = parse_time (self, words[0], &time_ns);

  if (g_str_equal (words[1], "EXCHANGE"))
    is_sound = is_sound && n_words >= 8
               && exchange (self, time_ns, words[4], words[5], words[6], words[7]);
  else if (g_str_equal (words[1], "EXCH"))
    is_sound =
        is_sound && n_words >= 7 && exchange (self, time_ns, words[2], "TO", words[5], words[6]);
  else if (g_str_equal (words[1], "SENDMSG") || g_str_equal (words[1], "RECVMSG"))
    is_sound = is_sound && add_message (self, time_ns, words[1][0] == 'S', words + 2, n_words - 2);
  else
    tl_oddity_note (&self->unknown, self->offset_bytes), is_sound = TRUE;

  if (!is_sound)
    tl_oddity_note (&self->malformed, self->offset_bytes);
}

/* `words` is "time cpu counter value". */
static gboolean
add_reading (Import *self, char **words)
{
  TlThread *thread = get_thread (self, words[1]);
  const char *name = g_hash_table_lookup (self->counter_names, words[2]);
  double value = g_ascii_strtod (words[3], NULL);
  guint64 number;
  gint64 time_ns;
  guint32 writer;

  if (thread == NULL || name == NULL || !isfinite (value) || !parse_time (self, words[0], &time_ns)
      || !parse_number (words[2], &number))
    return FALSE;

  writer = tl_id_map_lookup (&self->counters, tl_id_pair (thread->track, (guint32) number));
  if (writer == TL_NONE)
    {
      writer = self->counter_writers->len;
      g_ptr_array_add (self->counter_writers,
                       tl_builder_add_real_counter (self->builder, thread->track, name));
      if (!tl_id_map_insert (&self->counters, tl_id_pair (thread->track, (guint32) number), writer))
        tl_builder_fail (self->builder);
    }

  tl_series_writer_append (self->counter_writers->pdata[writer], time_ns,
                           tl_series_pack_real (value), TL_ROOT);
  return TRUE;
}

/* The format has no record for counters, so Traceloom writes them as comments. */
static void
read_comment (Import *self, char **words, guint n_words)
{
  if (n_words == 5 && g_str_equal (words[1], "TRACELOOM") && g_str_equal (words[2], "COUNTER"))
    g_hash_table_insert (self->counter_names, g_strdup (words[3]), g_strdup (words[4]));
  if (n_words == 7 && g_str_equal (words[1], "TRACELOOM") && g_str_equal (words[2], "VALUE")
      && !add_reading (self, words + 3))
    tl_oddity_note (&self->malformed, self->offset_bytes);
}

static gboolean
read_sizes (Import *self, char *line, GError **error)
{
  guint64 n_cpus = 0, size;

  g_array_set_size (self->group_sizes, 0);
  for (const char *word; (word = next_word (&line)) != NULL && parse_number (word, &size);
       n_cpus += size)
    {
      if (size > MOST_CPUS - n_cpus || self->group_sizes->len == MOST_CPUS)
        return tl_source_fail (self->source, error, TL_ERROR_LIMIT,
                               _ ("NCPUS gives more than the limit of %d CPUs"), MOST_CPUS);
      if (size > 0)
        g_array_append_vals (self->group_sizes, &(guint){ (guint) size }, 1);
    }

  return TRUE;
}

/* Nearly all lines are spelt exactly so, and need not be cut into all their words. */
static inline gboolean
read_exchange (Import *self, const char *time, char *rest)
{
  static const char start[] = "EXCHANGE ON CPUID ";
  const char *words[4];
  gint64 time_ns;

  if (strncmp (rest, start, sizeof start - 1) != 0)
    return FALSE;

  rest += sizeof start - 1;
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    words[i] = i < 2 || words[1] == NULL || words[1][0] != 'U' ? next_word (&rest) : "";
  if (words[1] == NULL || words[3] == NULL || !parse_time (self, time, &time_ns)
      || !exchange (self, time_ns, words[0], words[1], words[2], words[3]))
    tl_oddity_note (&self->malformed, self->offset_bytes);
  return TRUE;
}

static gboolean
read_line (Import *self, char *line, GError **error)
{
  char *words[MOST_WORDS], *first = next_word (&line);
  gboolean is_event = first != NULL && (g_ascii_isdigit (*first) || *first == '-' || *first == '.');
  guint n_words = 1;
  double period;

  words[0] = first;
  if (first == NULL)
    return TRUE;
  if (is_event && read_exchange (self, words[0], line))
    return TRUE;
  if (!is_event && g_str_equal (words[0], "NCPUS"))
    return self->cpus->len > 0 || read_sizes (self, line, error);

  while (!is_event && g_str_equal (words[0], "CPUNAMES") && (words[1] = next_word (&line)) != NULL)
    g_ptr_array_add (self->group_names, g_strdup (words[1]));
  while (n_words < MOST_WORDS && (words[n_words] = next_word (&line)) != NULL)
    n_words++;

  if (is_event && n_words > 1)
    read_event (self, words, n_words);
  else if (g_str_equal (words[0], "C"))
    read_comment (self, words, n_words);
  else if (g_str_equal (words[0], "SYMBOL") && n_words >= 4)
    add_state (self, words[1], words[2], words[3]), memset (self->memos, 0, sizeof self->memos);
  else if (g_str_equal (words[0], "CLKPERIOD") && n_words > 1
           && (period = g_ascii_strtod (words[1], NULL) * 1e9) > 0)
    self->tick_ns = fabs (period - round (period)) < period * 1e-12 ? round (period) : period;
  else if (!g_str_equal (words[0], "CPUNAMES"))
    tl_oddity_note (&self->unknown, self->offset_bytes);
  return TRUE;
}

/* A last line with no end may lack part of a number, so it is not used. */
static gboolean
read_lines (Import *self, GError **error)
{
  for (;;)
    {
      char *line;

      self->offset_bytes = tl_source_get_offset (self->source);
      if (!tl_source_read_line (self->source, &line, error))
        return FALSE;
      if (line != NULL && tl_source_line_was_cut (self->source))
        tl_report_cut (self->builder, self->source, self->offset_bytes,
                       _ ("The last line is cut off"));
      if (line == NULL || tl_source_line_was_cut (self->source))
        return tl_builder_check (self->builder, error);
      if (!read_line (self, line, error))
        return FALSE;
    }
}

static void
finish (Import *self)
{
  const char *file = tl_source_get_name (self->source);

  if (self->cpus->len == 0)
    add_cpus (self);

  for (guint i = 0; i < self->cpus->len; i++)
    {
      g_autoptr (TlThread) thread = g_array_index (self->cpus, Cpu, i).thread;

      if (thread != NULL && tl_thread_finish (thread, file) > 0)
        tl_builder_mark_incomplete (self->builder);
    }

  tl_oddity_report (&self->unknown, self->builder, file,
                    _ ("A line of an unknown kind was skipped"));
  tl_oddity_report (&self->malformed, self->builder, file,
                    _ ("A line with a wrong time, CPU or number was skipped"));
  tl_oddity_report (&self->strays, self->builder, file,
                    _ ("A user event that tau_convert wrote as a call was skipped"));
  tl_source_report_damage (self->source, self->builder);
}

gboolean
tl_vtf3_import (TlSource *source, TlBuilder *builder, GError **error)
{
  g_autoptr (GArray) group_sizes = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GPtrArray) group_names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) cpus = g_array_new (FALSE, FALSE, sizeof (Cpu));
  g_autoptr (GHashTable) states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) counter_names =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) counter_writers = g_ptr_array_new ();
  Import self = { .source = source,
                  .builder = builder,
                  .tick_ns = 1000,
                  .group_sizes = group_sizes,
                  .group_names = group_names,
                  .cpus = cpus,
                  .states = states,
                  .counter_names = counter_names,
                  .counter_writers = counter_writers };
  gboolean succeeded = read_lines (&self, error);

  finish (&self);
  tl_id_map_clear (&self.counters);
  return succeeded;
}
