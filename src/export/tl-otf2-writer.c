#include "tl-events.h"

#include "tl-error.h"

#include <glib/gi18n-lib.h>

#ifdef HAVE_OTF2

#include "otf2/tl-otf2.h"

#include <otf2/otf2.h>

/* The library passes smaller chunks through a buffer of this size, which it frees twice if a write
 * fails. */
#define CHUNK_BYTES ((guint64) 4 << 20)

/* The ids of the groups that turn a rank into a location. */
enum
{
  LOCATIONS,
  RANKS
};

typedef struct
{
  TlExporter *exporter;
  const TlThreads *threads;
  OTF2_Archive *archive;
  OTF2_GlobalDefWriter *definitions;
  guint32 *regions; /* by function; ids must have no gaps */
  guint32 n_strings;
  guint64 end_ns;
} Writer;

static OTF2_FlushType
always_flush (void *user_data,
              OTF2_FileType type,
              OTF2_LocationRef location,
              void *caller_data,
              bool is_final)
{
  return OTF2_FLUSH;
}

static gboolean
check (Writer *self, OTF2_ErrorCode code)
{
  OTF2_ErrorCode cause = tl_otf2_take_error ();

  code = cause != OTF2_SUCCESS ? cause : code;
  if (code != OTF2_SUCCESS && self->exporter->error == NULL)
    g_set_error_literal (&self->exporter->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         OTF2_Error_GetDescription (code));
  return self->exporter->error == NULL;
}

static OTF2_StringRef
add_string (Writer *self, const char *text)
{
  check (self, OTF2_GlobalDefWriter_WriteString (self->definitions, self->n_strings,
                                                 text != NULL ? text : ""));
  return self->n_strings++;
}

static OTF2_ErrorCode
put_event (const Writer *self, OTF2_EvtWriter *writer, const TlEvent *event)
{
  const TlColumn *messages = tl_trace_get_messages (self->exporter->trace);
  OTF2_TimeStamp time_ns = (OTF2_TimeStamp) event->time_ns;

  if (event->kind == TL_EVENT_ENTER || event->kind == TL_EVENT_LEAVE)
    return (event->kind == TL_EVENT_ENTER ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave) (
        writer, NULL, time_ns, self->regions[event->id]);
  if (event->kind == TL_EVENT_READING)
    return OTF2_EvtWriter_Metric (
        writer, NULL, time_ns, event->id, 1, &(OTF2_Type){ OTF2_TYPE_DOUBLE },
        &(OTF2_MetricValue){ .floating_point = tl_column_unpack_real (event->value) });

  return (event->kind == TL_EVENT_SEND ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv) (
      writer, NULL, time_ns, tl_threads_get (self->threads, event->id)->process, 0,
      (uint32_t) tl_column_get (messages, (guint64) event->value, TL_MESSAGE_TAG),
      (uint64_t) MAX (tl_column_get (messages, (guint64) event->value, TL_MESSAGE_SIZE), 0));
}

/* Readers expect a location's own definitions, even if there are none. */
static void
put_thread (Writer *self, guint index)
{
  g_autoptr (TlEvents) events = tl_events_new (self->threads, index);
  OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter (self->archive, index);
  TlEvent event;

  while (tl_events_next (events, &event) && tl_exporter_step (self->exporter))
    {
      check (self, put_event (self, writer, &event));
      self->end_ns = MAX (self->end_ns, (guint64) event.time_ns);
    }

  check (self, OTF2_Archive_CloseEvtWriter (self->archive, writer));
  check (self, OTF2_Archive_CloseDefWriter (self->archive,
                                            OTF2_Archive_GetDefWriter (self->archive, index)));
}

static void
put_locations (Writer *self, OTF2_StringRef nothing)
{
  const TlThreads *threads = self->threads;
  guint32 n_processes = threads->processes->len;
  g_autofree uint64_t *members = g_new0 (uint64_t, (gsize) 2 * n_processes);
  OTF2_StringRef machine = add_string (self, "machine");

  check (self, OTF2_GlobalDefWriter_WriteSystemTreeNode (self->definitions, 0, machine, machine,
                                                         OTF2_UNDEFINED_SYSTEM_TREE_NODE));
  for (guint32 i = 0; i < n_processes; i++)
    {
      check (self, OTF2_GlobalDefWriter_WriteLocationGroup (
                       self->definitions, i, add_string (self, threads->processes->pdata[i]),
                       OTF2_LOCATION_GROUP_TYPE_PROCESS, 0, OTF2_UNDEFINED_LOCATION_GROUP));
      members[n_processes + i] = i;
    }

  for (guint i = 0; i < threads->threads->len; i++)
    {
      const TlExportThread *thread = tl_threads_get (threads, i);

      check (self, OTF2_GlobalDefWriter_WriteLocation (
                       self->definitions, i, add_string (self, thread->name),
                       OTF2_LOCATION_TYPE_CPU_THREAD, thread->n_events, thread->process));
      if (i == 0 || thread->process != thread[-1].process)
        members[thread->process] = i;
    }

  check (self, OTF2_GlobalDefWriter_WriteGroup (self->definitions, LOCATIONS, nothing,
                                                OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                                OTF2_GROUP_FLAG_NONE, n_processes, members));
  check (self, OTF2_GlobalDefWriter_WriteGroup (
                   self->definitions, RANKS, nothing, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                   OTF2_GROUP_FLAG_NONE, n_processes, members + n_processes));
  check (self,
         OTF2_GlobalDefWriter_WriteComm (self->definitions, 0, add_string (self, "MPI_COMM_WORLD"),
                                         RANKS, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
}

static void
put_definitions (Writer *self, guint32 n_functions)
{
  OTF2_StringRef nothing;

  self->definitions = OTF2_Archive_GetGlobalDefWriter (self->archive);
  check (self, OTF2_GlobalDefWriter_WriteClockProperties (
                   self->definitions, 1000000000, 0, self->end_ns + 1, OTF2_UNDEFINED_TIMESTAMP));
  nothing = add_string (self, "");
  put_locations (self, nothing);

  for (guint32 id = 0; id < n_functions; id++)
    if (self->threads->is_entered[id])
      {
        const TlFunction *function = tl_trace_get_function (self->exporter->trace, id);
        OTF2_StringRef name = add_string (self, function->name),
                       file = add_string (self, function->file);

        check (self, OTF2_GlobalDefWriter_WriteRegion (self->definitions, self->regions[id], name,
                                                       name, nothing, OTF2_REGION_ROLE_FUNCTION,
                                                       g_str_has_prefix (function->name, "MPI_")
                                                           ? OTF2_PARADIGM_MPI
                                                           : OTF2_PARADIGM_USER,
                                                       OTF2_REGION_FLAG_NONE, file, 0, 0));
      }

  for (guint32 id = 0; id < self->threads->counters->len; id++)
    {
      check (self, OTF2_GlobalDefWriter_WriteMetricMember (
                       self->definitions, id, add_string (self, self->threads->counters->pdata[id]),
                       nothing, OTF2_METRIC_TYPE_OTHER, OTF2_METRIC_ABSOLUTE_NEXT, OTF2_TYPE_DOUBLE,
                       OTF2_BASE_DECIMAL, 0, nothing));
      check (self, OTF2_GlobalDefWriter_WriteMetricClass (self->definitions, id, 1, &id,
                                                          OTF2_METRIC_ASYNCHRONOUS,
                                                          OTF2_RECORDER_KIND_CPU));
    }
}

void
tl_write_otf2 (TlExporter *exporter, const char *folder)
{
  static const OTF2_FlushCallbacks flush = { always_flush, NULL };
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (exporter->trace));
  g_autoptr (TlThreads) threads = tl_threads_new (exporter);
  g_autofree guint32 *regions = g_new0 (guint32, n_functions);
  Writer self = { .exporter = exporter, .threads = threads, .regions = regions };

  if (threads == NULL)
    return;

  for (guint32 id = 1; id < n_functions; id++)
    regions[id] = regions[id - 1] + threads->is_entered[id - 1];

  tl_otf2_take_error ();
  self.archive = OTF2_Archive_Open (folder, "traces", OTF2_FILEMODE_WRITE, CHUNK_BYTES, CHUNK_BYTES,
                                    OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  if (!check (&self, self.archive != NULL ? OTF2_SUCCESS : OTF2_ERROR_FILE_CAN_NOT_OPEN))
    return;

  if (check (&self, OTF2_Archive_SetFlushCallbacks (self.archive, &flush, NULL))
      && check (&self, OTF2_Archive_SetSerialCollectiveCallbacks (self.archive))
      && check (&self, OTF2_Archive_SetCreator (self.archive, "Traceloom " TL_VERSION))
      && check (&self, OTF2_Archive_OpenEvtFiles (self.archive))
      && check (&self, OTF2_Archive_OpenDefFiles (self.archive)))
    for (guint i = 0; i < threads->threads->len && exporter->error == NULL; i++)
      put_thread (&self, i);

  if (check (&self, OTF2_Archive_CloseEvtFiles (self.archive))
      && check (&self, OTF2_Archive_CloseDefFiles (self.archive)))
    put_definitions (&self, n_functions);
  check (&self, OTF2_Archive_Close (self.archive));
}

#else

void
tl_write_otf2 (TlExporter *exporter, const char *folder)
{
  g_set_error_literal (&exporter->error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                       _ ("This build lacks libotf2, so it cannot write OTF2"));
}

#endif
