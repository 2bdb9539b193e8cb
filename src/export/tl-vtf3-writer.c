/* The classic ASCII records, spelt as TAU's tau_convert spells them. */

#include "tl-threads.h"

#include "tl-error.h"
#include "tl-sort.h"

#include <glib/gi18n-lib.h>

/* Vampir has crashed on names that differ only further on. */
#define DISTINCT_BYTES 200
#define NO_STATE "IDLE -99"

typedef struct
{
  TlExporter *exporter;
  const TlThreads *threads;
  GPtrArray *states; /* by function, as in "MPI 12" */
  GArray **stacks;   /* by thread: the open functions */
  gint64 tick_ns;
} Writer;

/* The format has no escapes. */
static char *
dup_plain (const char *name)
{
  return g_strdelimit (g_strdelimit (g_strdup (name), "\"", '\''), "\r\n", ' ');
}

static void
put_quoted (GString *text, const char *name)
{
  g_autofree char *plain = dup_plain (name);

  g_string_append_printf (text, " \"%s\"", plain);
}

static void
put_cpus (const Writer *self)
{
  const TlThreads *threads = self->threads;
  GString *text = g_string_append (self->exporter->text, "NCPUS");

  for (guint i = 0, first = 0; i < threads->threads->len; i++)
    if (i + 1 == threads->threads->len
        || tl_threads_get (threads, i + 1)->process != tl_threads_get (threads, i)->process)
      {
        g_string_append_printf (text, " %u", i + 1 - first);
        first = i + 1;
      }

  g_string_append (text, "\nCPUNAMES");
  for (guint i = 0; i < threads->processes->len; i++)
    put_quoted (text, threads->processes->pdata[i]);
  g_string_append (text, "\nC CREATION PROGRAM Traceloom " TL_VERSION "\n");

  for (guint i = 0; i < threads->counters->len; i++)
    {
      g_string_append_printf (text, "C TRACELOOM COUNTER %u", i + 1);
      put_quoted (text, threads->counters->pdata[i]);
      g_string_append_c (text, '\n');
    }
}

static void
put_symbols (Writer *self)
{
  g_autoptr (GHashTable) starts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint64 n_changed = 0;

  for (guint32 id = 0; id < self->states->len; id++)
    if (self->threads->is_entered[id])
      {
        const TlFunction *function = tl_trace_get_function (self->exporter->trace, id);
        g_autofree char *plain = g_strchomp (dup_plain (function->name));
        g_autofree char *name = g_hash_table_add (starts, g_strndup (plain, DISTINCT_BYTES))
                                    ? g_strdup (plain)
                                    : g_strdup_printf ("#%u %s", id, plain);
        g_autofree char *activity =
            g_strcanon (g_strdup (function->group != NULL ? function->group : ""),
                        G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');

        self->states->pdata[id] = g_strdup_printf (
            "%s %u",
            *activity != '\0' && !g_str_equal (activity, "TAUEVENT") ? activity : "Application",
            id);
        g_string_append_printf (self->exporter->text, "SYMBOL %s \"%s\"\n",
                                (const char *) self->states->pdata[id], name);
        n_changed += !g_str_equal (name, function->name);
      }

  tl_exporter_lose (
      self->exporter, n_changed,
      _ ("Names changed, for their quotation marks, line breaks, final spaces or length"));
}

static void
put_event (const Writer *self, guint thread, const TlEvent *event)
{
  const TlColumn *messages = tl_trace_get_messages (self->exporter->trace);
  GString *text = self->exporter->text;
  GArray *stack = self->stacks[thread];
  gint64 ticks = event->time_ns / self->tick_ns;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (event->kind == TL_EVENT_ENTER)
    g_array_append_val (stack, event->id);
  if (event->kind == TL_EVENT_LEAVE)
    g_array_set_size (stack, stack->len - 1);

  if (event->kind == TL_EVENT_ENTER || event->kind == TL_EVENT_LEAVE)
    g_string_append_printf (
        text, "%" G_GINT64_FORMAT " EXCHANGE ON CPUID %u %s %s CLUSTER 1\n", ticks, thread + 1,
        event->kind == TL_EVENT_ENTER ? "DOWNTO" : "UPTO",
        stack->len > 0
            ? (const char *) self->states->pdata[g_array_index (stack, guint32, stack->len - 1)]
            : NO_STATE);
  else if (event->kind == TL_EVENT_READING)
    g_string_append_printf (
        text, "C TRACELOOM VALUE %" G_GINT64_FORMAT " %u %u %s\n", ticks, thread + 1, event->id + 1,
        g_ascii_dtostr (number, sizeof number, tl_column_unpack_real (event->value)));
  else
    g_string_append_printf (
        text,
        event->kind == TL_EVENT_SEND
            ? "%" G_GINT64_FORMAT " SENDMSG %u %u FROM %u TO %u LEN %" G_GINT64_FORMAT "\n"
            : "%" G_GINT64_FORMAT " RECVMSG %u %u BY %u FROM %u LEN %" G_GINT64_FORMAT "\n",
        ticks, (guint) tl_column_get (messages, (guint64) event->value, TL_MESSAGE_COMMUNICATOR),
        (guint) tl_column_get (messages, (guint64) event->value, TL_MESSAGE_TAG), thread + 1,
        event->id + 1, MAX (tl_column_get (messages, (guint64) event->value, TL_MESSAGE_SIZE), 0));
}

/* The file is in time order across all threads. Its ticks are microseconds if that loses nothing.
 */
static TlSortEntry *
sort_events (Writer *self)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, self->threads->n_events + 1);
  gsize n_events = 0;

  for (guint i = 0; order != NULL && i < self->threads->threads->len; i++)
    for (gsize j = 0; j < tl_threads_get (self->threads, i)->events.length; j++)
      {
        order[n_events] = (TlSortEntry){
          tl_vector_at (&tl_threads_get (self->threads, i)->events, TlEvent, j).time_ns, i
        };
        self->tick_ns = order[n_events++].key % 1000 != 0 ? 1 : self->tick_ns;
      }

  return (order != NULL && tl_sort (order, n_events, NULL, NULL))
                 || tl_error_no_memory (&self->exporter->error)
             ? g_steal_pointer (&order)
             : NULL;
}

void
tl_write_vtf3 (TlExporter *exporter)
{
  g_autoptr (TlThreads) threads = tl_threads_new (exporter);
  g_autoptr (GPtrArray) states = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) stacks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Writer self = { exporter, threads, states, NULL, 1000 };
  g_autofree TlSortEntry *order = threads != NULL ? sort_events (&self) : NULL;
  g_autofree gsize *next = NULL;

  if (order == NULL)
    return;

  g_ptr_array_set_size (states,
                        (int) tl_symbols_get_n_functions (tl_trace_get_symbols (exporter->trace)));
  g_string_append (exporter->text,
                   self.tick_ns == 1 ? "CLKPERIOD 1.0E-09\n" : "CLKPERIOD 1.0E-06\n");
  put_cpus (&self);
  put_symbols (&self);

  next = g_new0 (gsize, threads->threads->len);
  for (guint i = 0; i < threads->threads->len; i++)
    {
      g_ptr_array_add (stacks, g_array_new (FALSE, FALSE, sizeof (guint32)));
      g_string_append_printf (exporter->text,
                              "0 EXCHANGE ON CPUID %u DOWNTO " NO_STATE " CLUSTER 1\n", i + 1);
    }

  self.stacks = (GArray **) stacks->pdata;
  for (gsize i = 0; i < threads->n_events && tl_exporter_step (exporter); i++)
    put_event (&self, (guint) order[i].value,
               &tl_vector_at (&tl_threads_get (threads, (guint) order[i].value)->events, TlEvent,
                              next[order[i].value]++));
}
