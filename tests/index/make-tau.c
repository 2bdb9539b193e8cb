/* Writes a TAU trace of any size: make-tau FOLDER RECORDS RANKS [bushy]
 *
 * Ranks run steps of nested kernels with uneven times, and pass a message round a ring in each: 2%
 * of the records. A bushy trace has a call path of its own for every span instead. */

#include <glib.h>
#include <stdio.h>

#define EPOCH_US G_GUINT64_CONSTANT (1700000000000000)
#define N_KERNELS 40
#define SPANS_PER_STEP 46
#define RECORDS_PER_STEP 100
#define STEP_US 4000
#define DEEPEST 5

enum
{
  MAIN = 1,
  STEP,
  SEND,
  RECEIVE,
  FIRST_KERNEL,
  INIT = 60000,
  CLOSE = 60003,
  SENT = 60007,
  RECEIVED,
};

typedef struct
{
  FILE *file;
  GRand *random;
  guint16 rank;
  guint64 time_us;
} Writer;

static void
put (Writer *self, gint32 event, gint64 parameter)
{
  struct
  {
    gint32 event;
    guint16 node;
    guint16 thread;
    gint64 parameter;
    guint64 time_us;
  } record = { event, self->rank, 0, parameter, EPOCH_US + self->time_us };

  fwrite (&record, sizeof record, 1, self->file);
}

static void
pass_time (Writer *self, gint32 most_us)
{
  self->time_us += (guint64) g_rand_int_range (self->random, 0, most_us);
}

static void
put_message (Writer *self, gint32 call, gint32 event, guint64 peer)
{
  put (self, call, 1);
  self->time_us += call == RECEIVE ? 60 : 1;
  put (self, event, (gint64) (4096 | (peer & 0xFF) << 24 | (peer >> 8) << 56));
  pass_time (self, 20);
  put (self, call, -1);
}

static void
put_step (Writer *self, guint64 step, guint n_ranks)
{
  gint32 stack[DEEPEST];
  guint depth = 0;

  self->time_us = step * STEP_US;
  put (self, STEP, 1);
  for (guint n_spans = 0; n_spans < SPANS_PER_STEP || depth > 0;)
    {
      pass_time (self, 40);
      if (n_spans < SPANS_PER_STEP && depth < DEEPEST
          && (depth == 0 || g_rand_boolean (self->random)))
        {
          gint32 caller = depth > 0 ? stack[depth - 1] : 0;

          stack[depth] =
              FIRST_KERNEL + (3 * caller + g_rand_int_range (self->random, 0, 3)) % N_KERNELS;
          put (self, stack[depth++], 1);
          n_spans++;
        }
      else
        {
          put (self, stack[--depth], -1);
        }
    }

  self->time_us = (step + 1) * STEP_US - 200;
  put_message (self, SEND, SENT, (self->rank + 1U) % n_ranks);
  put_message (self, RECEIVE, RECEIVED, (self->rank + n_ranks - 1) % n_ranks);
  put (self, STEP, -1);
}

/* A tree with eight callees to a call, until the spans are used up. */
static void
put_bush (Writer *self, guint64 n_spans)
{
  gint32 stack[32] = { 0 };
  guint depth = 0, deepest = (g_bit_storage (n_spans) + 2) / 3;

  while (n_spans > 0 || depth > 0)
    {
      pass_time (self, 4);
      if (n_spans > 0 && depth < deepest && stack[depth] < 8)
        {
          put (self, FIRST_KERNEL + stack[depth], 1);
          stack[++depth] = 0;
          n_spans--;
        }
      else
        {
          put (self, FIRST_KERNEL + stack[--depth]++, -1);
        }
    }
}

static char *
define_events (void)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   "%d dynamic_trace_events\n# FunctionId Group Tag \"Name Type\" Parameters\n"
                   "1 TAU_DEFAULT 0 \"main\" EntryExit\n2 TAU_USER 0 \"step\" EntryExit\n"
                   "3 MPI 0 \"MPI_Send()\" EntryExit\n4 MPI 0 \"MPI_Recv()\" EntryExit\n"
                   "60000 TRACER 0 \"EV_INIT\" none\n60003 TRACER 0 \"FLUSH_CLOSE\" none\n"
                   "60007 TAU_MESSAGE -7 \"MESSAGE_SEND\" par\n"
                   "60008 TAU_MESSAGE -8 \"MESSAGE_RECV\" par\n",
                   N_KERNELS + 8);
  for (int i = 0; i < N_KERNELS; i++)
    g_string_append_printf (text, "%d TAU_USER 0 \"kernel_%d\" EntryExit\n", FIRST_KERNEL + i, i);
  return g_string_free (text, FALSE);
}

static gboolean
write_rank (const char *folder, guint rank, guint n_ranks, guint64 n_records, gboolean is_bushy)
{
  g_autofree char *path = g_strdup_printf ("%s/tautrace.%u.0.0.trc", folder, rank);
  g_autofree char *edf_path = g_strdup_printf ("%s/events.%u.edf", folder, rank);
  g_autofree char *edf = define_events ();
  g_autoptr (GRand) random = g_rand_new_with_seed (rank);
  Writer writer = { fopen (path, "wb"), random, (guint16) rank, 0 };
  gboolean has_failed;

  if (writer.file == NULL)
    return FALSE;

  put (&writer, INIT, 3);
  put (&writer, MAIN, 1);
  if (is_bushy)
    put_bush (&writer, n_records / 2);
  for (guint64 step = 0; !is_bushy && step < n_records / RECORDS_PER_STEP; step++)
    put_step (&writer, step, n_ranks);
  put (&writer, MAIN, -1);
  put (&writer, CLOSE, 0);

  has_failed = ferror (writer.file) != 0;
  return fclose (writer.file) == 0 && !has_failed
         && g_file_set_contents_full (edf_path, edf, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL);
}

int
main (int argc, char **argv)
{
  guint64 n_records, n_ranks;

  if (argc < 4 || !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXINT64, &n_records, NULL)
      || !g_ascii_string_to_unsigned (argv[3], 10, 1, G_MAXUINT16, &n_ranks, NULL))
    {
      g_printerr ("Usage: make-tau FOLDER RECORDS RANKS [bushy]\n");
      return 2;
    }

  g_mkdir_with_parents (argv[1], 0777);
  for (guint rank = 0; rank < n_ranks; rank++)
    if (!write_rank (argv[1], rank, (guint) n_ranks, n_records / n_ranks, argc > 4))
      {
        perror (argv[1]);
        return 1;
      }

  return 0;
}
