/* The classic ASCII records, spelt as TAU's tau_convert spells them. */

#include "tl-events.h"

#include "tl-merge.h"

#include <glib/gi18n-lib.h>

/* Vampir has crashed on names that differ only further on. */
#define DISTINCT_BYTES 200
#define NO_STATE "IDLE -99"

typedef struct
{
  TlExporter *exporter;
  const TlThreads *threads;
  GPtrArray *states; /* by function, as in "MPI 12" */
  guint64 n_changed; /* names */
  gint64 tick_ns;
} Writer;

typedef struct
{
  TlEvents *events;
  TlEvent next;
  GArray *stack; /* the open functions */
} Cpu;

static void
clear_cpu (gpointer data)
{
  tl_events_free (((Cpu *) data)->events);
  g_array_unref (((Cpu *) data)->stack);
}

/* The format has no escapes. With `starts`, a name that would be like an earlier one gets a number.
 */
static void
put_name (Writer *self, const char *name, GHashTable *starts, guint number)
{
  g_autofree char *plain =
      g_strchomp (g_strdelimit (g_strdelimit (g_strdup (name), "\"", '\''), "\r\n", ' '));
  gboolean is_distinct =
      starts == NULL || g_hash_table_add (starts, g_strndup (plain, DISTINCT_BYTES));

  if (is_distinct)
    g_string_append_printf (self->exporter->text, " \"%s\"", plain);
  else
    g_string_append_printf (self->exporter->text, " \"#%u %s\"", number, plain);
  self->n_changed += !is_distinct || !g_str_equal (plain, name);
}

static void
put_cpus (Writer *self)
{
  const TlThreads *threads = self->threads;
  g_autoptr (GHashTable) starts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GString *text = g_string_append (self->exporter->text, "NCPUS");
  guint64 n_unnamed = 0;

  for (guint i = 0, first = 0; i < threads->threads->len; i++)
    if (i + 1 == threads->threads->len
        || tl_threads_get (threads, i + 1)->process != tl_threads_get (threads, i)->process)
      {
        g_string_append_printf (text, " %u", i + 1 - first);
        n_unnamed += i > first ? i + 1 - first : 0;
        first = i + 1;
      }

  g_string_append (text, "\nCPUNAMES");
  for (guint i = 0; i < threads->processes->len; i++)
    put_name (self, threads->processes->pdata[i], NULL, 0);
  g_string_append (text, "\nC CREATION PROGRAM Traceloom " TL_VERSION "\n");

  for (guint i = 0; i < threads->counters->len; i++)
    {
      g_string_append_printf (text, "C TRACELOOM COUNTER %u", i + 1);
      put_name (self, threads->counters->pdata[i], starts, i + 1);
      g_string_append_c (text, '\n');
    }

  tl_exporter_lose (self->exporter, n_unnamed, _ ("Threads that are numbered instead of named"));
}

static void
put_symbols (Writer *self)
{
  g_autoptr (GHashTable) starts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 id = 0; id < self->states->len; id++)
    if (self->threads->is_entered[id])
      {
        const TlFunction *function = tl_trace_get_function (self->exporter->trace, id);
        g_autofree char *activity =
            g_strcanon (g_strdup (function->group != NULL ? function->group : ""),
                        G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');

        self->states->pdata[id] = g_strdup_printf (
            "%s %u",
            *activity != '\0' && !g_str_equal (activity, "TAUEVENT") ? activity : "Application",
            id);
        g_string_append_printf (self->exporter->text, "SYMBOL %s",
                                (const char *) self->states->pdata[id]);
        put_name (self, function->name, starts, id);
        g_string_append_c (self->exporter->text, '\n');
      }

  tl_exporter_lose (
      self->exporter, self->n_changed,
      _ ("Names changed, for their quotation marks, line breaks, final spaces or length"));
}

static void
put_event (const Writer *self, guint thread, const Cpu *cpu)
{
  const TlEvent *event = &cpu->next;
  const TlColumn *messages = tl_trace_get_messages (self->exporter->trace);
  GString *text = self->exporter->text;
  GArray *stack = cpu->stack;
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

/* The file is in time order across all threads. */
static void
put_events (const Writer *self)
{
  g_autoptr (GArray) cpus = g_array_new (FALSE, FALSE, sizeof (Cpu));
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (TlSortEntry));

  g_array_set_clear_func (cpus, clear_cpu);
  for (guint i = 0; i < self->threads->threads->len; i++)
    {
      Cpu cpu = { .events = tl_events_new (self->threads, i),
                  .stack = g_array_new (FALSE, FALSE, sizeof (guint32)) };

      if (tl_events_next (cpu.events, &cpu.next))
        tl_merge_add (order, cpu.next.time_ns, i);
      g_array_append_val (cpus, cpu);
      g_string_append_printf (self->exporter->text,
                              "0 EXCHANGE ON CPUID %u DOWNTO " NO_STATE " CLUSTER 1\n", i + 1);
    }

  for (const TlSortEntry *first;
       (first = tl_merge_peek (order)) != NULL && tl_exporter_step (self->exporter);)
    {
      Cpu *cpu = &g_array_index (cpus, Cpu, first->value);
      gboolean has_more;

      put_event (self, (guint) first->value, cpu);
      has_more = tl_events_next (cpu->events, &cpu->next);
      tl_merge_advance (order, has_more, cpu->next.time_ns);
    }
}

void
tl_write_vtf3 (TlExporter *exporter)
{
  g_autoptr (TlThreads) threads = tl_threads_new (exporter);
  g_autoptr (GPtrArray) states = g_ptr_array_new_with_free_func (g_free);
  Writer self = { exporter, threads, states, 0,
                  threads != NULL && threads->has_nanoseconds ? 1 : 1000 };

  if (threads == NULL)
    return;

  g_ptr_array_set_size (states,
                        (int) tl_symbols_get_n_functions (tl_trace_get_symbols (exporter->trace)));
  g_string_append (exporter->text,
                   self.tick_ns == 1 ? "CLKPERIOD 1.0E-09\n" : "CLKPERIOD 1.0E-06\n");
  put_cpus (&self);
  put_symbols (&self);
  put_events (&self);
}
