/* The events of calls and messages, and the reading of a location. */

#include "tl-otf2-location.h"

#include "tl-mpi.h"

#include <glib/gi18n-lib.h>

#define EVENTS_AT_ONCE 65536

/* Records that say nothing that the spans around them do not. */
/* clang-format off */
#define PASSED_OVER(X) \
  X (BufferFlush) X (CommCreate) X (CommDestroy) X (IoCreateHandle) X (IoDestroyHandle) \
  X (IoDuplicateHandle) X (IoOperationIssued) X (IoOperationTest) X (MeasurementOnOff) \
  X (MpiCollectiveBegin) X (MpiIrecvRequest) X (MpiIsendComplete) X (MpiRequestCancelled) \
  X (MpiRequestTest) X (NonBlockingCollectiveComplete) X (NonBlockingCollectiveRequest) \
  X (OmpAcquireLock) X (OmpFork) X (OmpJoin) X (OmpReleaseLock) X (ParameterInt) \
  X (ParameterString) X (ParameterUnsignedInt) X (ProgramBegin) X (ProgramEnd) \
  X (RmaOpCompleteBlocking) X (RmaOpCompleteNonBlocking) X (RmaOpCompleteRemote) X (RmaOpTest) \
  X (RmaWinCreate) X (RmaWinDestroy) X (ThreadAcquireLock) X (ThreadBegin) X (ThreadCreate) \
  X (ThreadEnd) X (ThreadFork) X (ThreadJoin) X (ThreadReleaseLock) X (ThreadTeamBegin) \
  X (ThreadTeamEnd) X (ThreadWait)
/* clang-format on */

enum
{
  NO_HEAP_CALL,
  ALLOCATES,
  FREES,
};

static const char *
get_paradigm_name (guint32 paradigm)
{
  static const char *const names[] = {
    [OTF2_PARADIGM_USER] = "User",        [OTF2_PARADIGM_OPENMP] = "OpenMP",
    [OTF2_PARADIGM_MPI] = "MPI",          [OTF2_PARADIGM_CUDA] = "CUDA",
    [OTF2_PARADIGM_PTHREAD] = "Pthreads", [OTF2_PARADIGM_SHMEM] = "SHMEM",
    [OTF2_PARADIGM_OPENACC] = "OpenACC",  [OTF2_PARADIGM_OPENCL] = "OpenCL"
  };

  return paradigm < G_N_ELEMENTS (names) ? names[paradigm] : NULL;
}

static TlRole
get_role (const TlOtf2Definition *region, const char *name)
{
  if (region == NULL || tl_mpi_get_role (name) != TL_ROLE_USER)
    return tl_mpi_get_role (name);
  if (region->type == OTF2_REGION_ROLE_BARRIER || region->type == OTF2_REGION_ROLE_IMPLICIT_BARRIER)
    return TL_ROLE_COLLECTIVE;
  return region->paradigm == OTF2_PARADIGM_MEASUREMENT_SYSTEM ? TL_ROLE_RUNTIME : TL_ROLE_USER;
}

/* EZTrace defines a region again for each rank, so regions are joined by name. */
static guint32
add_frame (TlOtf2Archive *archive, OTF2_RegionRef id)
{
  const TlOtf2Definition *region = tl_otf2_find (archive->definitions, TL_OTF2_REGION, id);
  const char *defined =
      region != NULL ? tl_otf2_get_string (archive->definitions, region->name) : NULL;
  const char *file =
      region != NULL ? tl_otf2_get_string (archive->definitions, region->parent) : NULL;
  g_autofree char *made_up = g_strdup_printf ("(region %u)", id);
  TlSymbols *symbols = tl_builder_get_symbols (archive->builder);
  const char *name = tl_symbols_intern (symbols, defined != NULL ? defined : made_up),
             *position = strstr (name, " [{");
  g_autofree char *label =
      position != NULL && position != name ? g_strndup (name, (gsize) (position - name)) : NULL;
  guint32 frame = GPOINTER_TO_UINT (g_hash_table_lookup (archive->names, name));
  TlFunction function = { .name = name,
                          .label = label,
                          .file = file != NULL && *file != '\0' ? file : NULL,
                          .group = region != NULL ? get_paradigm_name (region->paradigm) : NULL,
                          .role = get_role (region, name) };

  if (defined == NULL)
    tl_builder_warn (archive->builder, NULL, TL_NO_OFFSET,
                     _ ("A region has no definition, and is shown by its number"));

  if (frame == TL_ROOT)
    {
      frame = tl_symbols_add_frame (
          symbols, &(TlFrame){ .function = tl_symbols_add_function (symbols, &function),
                               .line = region != NULL ? region->line : 0 });
      g_hash_table_insert (archive->names, (gpointer) name, GUINT_TO_POINTER (frame));
      g_byte_array_set_size (archive->heap_roles, frame + 1);
      archive->heap_roles->data[frame] =
          g_strv_contains ((const char *const[]){ "malloc", "calloc", "realloc", NULL }, name)
              ? ALLOCATES
          : g_str_equal (name, "free") ? FREES
                                       : NO_HEAP_CALL;
    }

  if (!tl_id_map_insert (&archive->frames, id, frame))
    tl_builder_fail (archive->builder);
  return frame;
}

guint32
tl_otf2_get_frame (TlOtf2Archive *archive, OTF2_RegionRef region)
{
  guint32 frame = tl_id_map_lookup (&archive->frames, region);

  return G_LIKELY (frame != TL_NONE) ? frame : add_frame (archive, region);
}

/* Attributes repeat their names under several ids. */
static guint64
get_attribute (const TlOtf2Location *self,
               const OTF2_AttributeList *attributes,
               const char *name,
               guint64 fallback)
{
  for (guint32 i = 0; i < OTF2_AttributeList_GetNumberOfElements (attributes); i++)
    {
      const TlOtf2Definition *definition;
      OTF2_AttributeRef id;
      OTF2_Type type;
      OTF2_AttributeValue value;

      if (OTF2_AttributeList_GetAttributeByIndex (attributes, i, &id, &type, &value)
          != OTF2_SUCCESS)
        continue;

      definition = tl_otf2_find (self->definitions, TL_OTF2_ATTRIBUTE, id);
      if (definition != NULL
          && g_strcmp0 (tl_otf2_get_string (self->definitions, definition->name), name) == 0)
        return type == OTF2_TYPE_UINT64 || type == OTF2_TYPE_INT64 ? value.uint64 : value.uint32;
    }

  return fallback;
}

static OTF2_CallbackCode
on_enter (EVENT, OTF2_RegionRef region)
{
  TlOtf2Location *self = user_data;
  guint32 frame;

  tl_otf2_dump (self, ticks, "Enter region=%u", region);
  if (!tl_otf2_begin_event (self, ticks))
    return OTF2_CALLBACK_SUCCESS;

  frame = tl_otf2_get_frame (self->archive, region);
  tl_thread_enter (self->thread, self->time_ns, frame, TL_NO_OFFSET);
  if (G_UNLIKELY (self->archive->heap_roles->data[frame] != NO_HEAP_CALL))
    self->heap_call =
        (TlOtf2HeapCall){ .track = self->thread->track,
                          .context = tl_span_stack_get_context (self->thread->stack),
                          .process = self->process,
                          .freed = get_attribute (self, attributes, "ptr", 0),
                          .size_bytes = get_attribute (self, attributes, "size", 0)
                                        * get_attribute (self, attributes, "nmemb", 1) };
  return OTF2_CALLBACK_SUCCESS;
}

static void
end_heap_call (TlOtf2Location *self, guint role, const OTF2_AttributeList *attributes)
{
  TlOtf2HeapCall *call;

  self->heap_call.time_ns = self->time_ns;
  self->heap_call.allocated =
      role == ALLOCATES ? get_attribute (self, attributes, "return_value", 0) : 0;
  if (self->heap_call.context != TL_ROOT
      && (self->heap_call.allocated != 0 || self->heap_call.freed != 0))
    {
      call = tl_vector_push (&self->archive->heap_calls, TlOtf2HeapCall);
      if (call != NULL)
        *call = self->heap_call;
      else
        tl_builder_fail (self->archive->builder);
    }

  self->heap_call.context = TL_ROOT;
}

static void
end_collective (TlOtf2Location *self)
{
  gint64 begin_ns = tl_span_stack_get_begin (self->thread->stack);

  tl_builder_add_item (self->archive->builder,
                       (const gint64[TL_N_ITEM_FIELDS]){
                           [TL_ITEM_TRACK] = self->thread->track,
                           [TL_ITEM_SERIES] = TL_SERIES_LANE,
                           [TL_ITEM_LANE] = tl_span_stack_get_lane (self->thread->stack),
                           [TL_ITEM_BEGIN_NS] = begin_ns,
                           [TL_ITEM_DURATION_NS] = self->time_ns - begin_ns,
                           [TL_ITEM_DEFERRED_NS] = -1,
                           [TL_ITEM_DELAYED_NS] = -1,
                           [TL_ITEM_SIZE_BYTES] = self->collective_bytes,
                           [TL_ITEM_NOTES] = self->collective_notes });
  self->collective_notes = 0;
}

static OTF2_CallbackCode
on_leave (EVENT, OTF2_RegionRef region)
{
  TlOtf2Location *self = user_data;
  guint32 frame;

  tl_otf2_dump (self, ticks, "Leave region=%u", region);
  if (!tl_otf2_begin_event (self, ticks))
    return OTF2_CALLBACK_SUCCESS;

  frame = tl_otf2_get_frame (self->archive, region);
  if (G_UNLIKELY (self->archive->heap_roles->data[frame] != NO_HEAP_CALL))
    end_heap_call (self, self->archive->heap_roles->data[frame], attributes);
  if (G_UNLIKELY (self->collective_notes != 0))
    end_collective (self);
  tl_thread_leave (self->thread, self->time_ns, frame, TL_NO_OFFSET);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
add_message (TlOtf2Location *self,
             OTF2_TimeStamp ticks,
             const char *kind,
             TlEndpoint endpoint,
             guint32 rank)
{
  guint32 peer = tl_otf2_find_peer (self->definitions, endpoint.communicator, rank, self->process);

  tl_otf2_dump (self, ticks, "%s peer=%u communicator=%u tag=%u bytes=%" G_GINT64_FORMAT, kind,
                rank, endpoint.communicator, endpoint.tag, endpoint.size);
  if (!tl_otf2_begin_event (self, ticks))
    return OTF2_CALLBACK_SUCCESS;

  endpoint.time_ns = self->time_ns;
  endpoint.size = MAX (endpoint.size, 0);
  endpoint.sender = endpoint.is_send ? self->process : peer;
  endpoint.receiver = endpoint.is_send ? peer : self->process;
  if (peer == TL_NONE || tl_input_wants_node (self->archive->input, peer))
    tl_thread_add_endpoint (self->thread, endpoint);
  if (endpoint.is_send)
    tl_thread_charge_bytes (self->thread, self->time_ns, endpoint.size);
  return OTF2_CALLBACK_SUCCESS;
}

#define MESSAGE uint32_t rank, OTF2_CommRef communicator, uint32_t tag, uint64_t size_bytes
#define ADD_MESSAGE(kind, sends)                                                                   \
  add_message (user_data, ticks, kind,                                                             \
               (TlEndpoint){ .size = (gint64) size_bytes,                                          \
                             .tag = tag,                                                           \
                             .communicator = communicator,                                         \
                             .is_send = (sends) },                                                 \
               rank)

static OTF2_CallbackCode
on_send (EVENT, MESSAGE)
{
  return ADD_MESSAGE ("MpiSend", TRUE);
}

static OTF2_CallbackCode
on_isend (EVENT, MESSAGE, uint64_t request)
{
  return ADD_MESSAGE ("MpiIsend", TRUE);
}

static OTF2_CallbackCode
on_receive (EVENT, MESSAGE)
{
  return ADD_MESSAGE ("MpiRecv", FALSE);
}

/* This is the completion, inside the call that waits. */
static OTF2_CallbackCode
on_ireceive (EVENT, MESSAGE, uint64_t request)
{
  return ADD_MESSAGE ("MpiIrecv", FALSE);
}

static OTF2_CallbackCode
on_collective (EVENT,
               OTF2_CollectiveOp operation,
               OTF2_CommRef communicator,
               uint32_t root,
               uint64_t sent_bytes,
               uint64_t received_bytes)
{
  TlOtf2Location *self = user_data;
  const TlOtf2Definition *found =
      tl_otf2_find (self->definitions, TL_OTF2_COMMUNICATOR, communicator);
  char root_text[16], received_text[24];

  tl_otf2_dump (self, ticks,
                "MpiCollectiveEnd operation=%u communicator=%u root=%d sent=%" G_GUINT64_FORMAT
                " received=%" G_GUINT64_FORMAT,
                operation, communicator, (int) root, sent_bytes, received_bytes);
  if (!tl_otf2_begin_event (self, ticks))
    return OTF2_CALLBACK_SUCCESS;

  g_snprintf (root_text, sizeof root_text, "%u", root);
  g_snprintf (received_text, sizeof received_text, "%" G_GUINT64_FORMAT, received_bytes);
  self->collective_bytes = MAX ((gint64) sent_bytes, 0);
  self->collective_notes = tl_builder_add_notes (
      self->archive->builder,
      (const char *const[]){
          _ ("Communicator"),
          found != NULL ? tl_otf2_get_string (self->definitions, found->name) : NULL, _ ("Root"),
          root < G_MAXINT32 ? root_text : NULL, _ ("Bytes received"), received_text, NULL });
  tl_thread_charge_bytes (self->thread, self->time_ns, self->collective_bytes);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
pass_over (TlOtf2Location *self, OTF2_TimeStamp ticks, const char *kind)
{
  tl_otf2_dump (self, ticks, "%s", kind);
  self->n_understood++;
  return OTF2_CALLBACK_SUCCESS;
}

/* As with GLib's callbacks, the parameters after those that are used may be left off. */
#define DEFINE(Kind)                                                                               \
  static OTF2_CallbackCode on_##Kind (EVENT) { return pass_over (user_data, ticks, #Kind); }
#define REGISTER(Kind)                                                                             \
  OTF2_EvtReaderCallbacks_Set##Kind##Callback (                                                    \
      callbacks, (OTF2_EvtReaderCallback_##Kind) G_CALLBACK (on_##Kind));

PASSED_OVER (DEFINE)

static gboolean
register_callbacks (TlOtf2Location *self, OTF2_Reader *reader, OTF2_EvtReader *events)
{
  OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New ();
  OTF2_ErrorCode code;

  OTF2_EvtReaderCallbacks_SetEnterCallback (callbacks, on_enter);
  OTF2_EvtReaderCallbacks_SetLeaveCallback (callbacks, on_leave);
  OTF2_EvtReaderCallbacks_SetMpiSendCallback (callbacks, on_send);
  OTF2_EvtReaderCallbacks_SetMpiIsendCallback (callbacks, on_isend);
  OTF2_EvtReaderCallbacks_SetMpiRecvCallback (callbacks, on_receive);
  OTF2_EvtReaderCallbacks_SetMpiIrecvCallback (callbacks, on_ireceive);
  OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback (callbacks, on_collective);
  tl_otf2_measures_begin (self, callbacks);
  PASSED_OVER (REGISTER);

  code = OTF2_Reader_RegisterEvtCallbacks (reader, events, callbacks, self);
  OTF2_EvtReaderCallbacks_Delete (callbacks);
  return code == OTF2_SUCCESS;
}

gboolean
tl_otf2_read_events (TlOtf2Archive *archive,
                     OTF2_Reader *reader,
                     const TlOtf2Definition *location,
                     const TlOtf2Row *row,
                     guint64 n_sound)
{
  g_autoptr (TlThread) thread = tl_thread_new (archive->builder, row->track);
  g_autofree char *file = g_strdup_printf ("%" G_GUINT64_FORMAT ".evt", location->id);
  TlOtf2Location self = { .archive = archive,
                          .definitions = archive->definitions,
                          .row = row,
                          .id = location->id,
                          .is_dump = archive->load->line_func != NULL,
                          .process = location->parent,
                          .tick_ns = 1e9L / archive->definitions->ticks_per_second,
                          .whole_tick_ns =
                              1000000000 % archive->definitions->ticks_per_second == 0
                                  ? (gint64) (1000000000 / archive->definitions->ticks_per_second)
                                  : 0,
                          .thread = thread };
  OTF2_EvtReader *events = OTF2_Reader_GetEvtReader (reader, location->id);
  gboolean is_sound = events != NULL && register_callbacks (&self, reader, events);
  guint64 n_events = 0;

  for (uint64_t n_read = 0; is_sound && n_events < n_sound; n_events += n_read)
    is_sound = !g_cancellable_is_cancelled (archive->load->cancellable)
               && OTF2_Reader_ReadLocalEvents (reader, events,
                                               MIN (EVENTS_AT_ONCE, n_sound - n_events), &n_read)
                      == OTF2_SUCCESS
               && n_read > 0;

  if (events != NULL)
    OTF2_Reader_CloseEvtReader (reader, events);
  tl_thread_finish (thread, file);
  tl_otf2_measures_finish (&self, file);
  tl_oddity_report (&(TlOddity){ self.n_faulty, TL_NO_OFFSET }, archive->builder, file,
                    _ ("An event with an impossible time, metric or value was left out"));
  tl_oddity_report (
      &(TlOddity){ is_sound ? n_events - MIN (self.n_understood, n_events) : 0, TL_NO_OFFSET },
      archive->builder, NULL,
      _ ("An event of a kind that is not shown, such as a task switch or a seek, was left out"));
  return is_sound;
}
