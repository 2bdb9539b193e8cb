#include "tl-otf2-events.h"

#include "tl-mpi.h"
#include "tl-otf2-heap.h"
#include "tl-thread.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define EVENTS_AT_ONCE 65536

/* The parameters that every event's callback starts with. */
#define EVENT                                                                                      \
  OTF2_LocationRef location, OTF2_TimeStamp ticks, uint64_t position, void *user_data,             \
      OTF2_AttributeList *attributes

/* Records that say nothing that the spans around them do not. */
#define PASSED_OVER(X)                                                                             \
  X (BufferFlush)                                                                                  \
  X (CommCreate)                                                                                   \
  X (CommDestroy)                                                                                  \
  X (MeasurementOnOff)                                                                             \
  X (MpiCollectiveBegin)                                                                           \
  X (MpiIrecvRequest)                                                                              \
  X (MpiIsendComplete) X (MpiRequestCancelled) X (MpiRequestTest) X (NonBlockingCollectiveRequest) \
      X (NonBlockingCollectiveComplete) X (OmpAcquireLock) X (OmpFork) X (OmpJoin)                 \
          X (OmpReleaseLock) X (ParameterInt) X (ParameterString) X (ParameterUnsignedInt)         \
              X (ProgramBegin) X (ProgramEnd) X (ThreadAcquireLock) X (ThreadBegin)                \
                  X (ThreadCreate) X (ThreadEnd) X (ThreadFork) X (ThreadJoin)                     \
                      X (ThreadReleaseLock) X (ThreadTeamBegin) X (ThreadTeamEnd) X (ThreadWait)

enum
{
  NO_HEAP_CALL,
  ALLOCATES,
  FREES,
};

typedef struct
{
  TlSeriesWriter *readings;
  TlSeriesWriter *charges; /* of a running total */
  double last;
} Counter;

typedef struct
{
  TlOtf2Archive *archive;
  const TlOtf2Definitions *definitions;
  gboolean is_dump;
  guint32 process;
  long double tick_ns;
  gint64 whole_tick_ns; /* the same, or 0 if that is no whole number */
  TlThread *thread;

  gint64 time_ns;
  guint32 context_before; /* the innermost until `time_ns` */
  TlIdMap counter_ids;
  GArray *counters;
  TlOtf2HeapCall heap_call;
  guint32 collective_notes; /* these two for the innermost span, if it has a collective */
  gint64 collective_bytes;

  guint64 n_understood;
  guint64 n_faulty;
} Location;

/* Returns whether the event is to be imported. */
static inline gboolean
begin_event (Location *self, OTF2_TimeStamp ticks)
{
  gint64 offset = (gint64) (ticks - self->definitions->origin_ticks), time_ns = 0;
  gboolean is_too_late = FALSE;

  if (self->whole_tick_ns > 0)
    is_too_late = __builtin_mul_overflow (offset, self->whole_tick_ns, &time_ns);
  else
    time_ns = (gint64) CLAMP (offset * self->tick_ns, -9e18L, 9e18L);

  self->n_understood++;
  if (G_UNLIKELY (is_too_late || time_ns < TL_TIME_MIN || time_ns > TL_TIME_MAX))
    {
      self->n_faulty++;
      return FALSE;
    }

  if (time_ns != self->time_ns)
    self->context_before = tl_span_stack_get_context (self->thread->stack);
  self->time_ns = time_ns;
  return !self->is_dump;
}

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

static inline guint32
get_frame (Location *self, OTF2_RegionRef region)
{
  guint32 frame = tl_id_map_lookup (&self->archive->frames, region);

  return G_LIKELY (frame != TL_NONE) ? frame : add_frame (self->archive, region);
}

/* Attributes repeat their names under several ids. */
static guint64
get_attribute (const Location *self,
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

static void
print (const Location *self,
       OTF2_LocationRef location,
       OTF2_TimeStamp ticks,
       const char *kind,
       char *rest)
{
  tl_load_print (self->archive->load,
                 "event location=%" G_GUINT64_FORMAT " time=%" G_GUINT64_FORMAT " %s%s", location,
                 ticks, kind, rest != NULL ? rest : "");
  g_free (rest);
}

static OTF2_CallbackCode
on_enter (EVENT, OTF2_RegionRef region)
{
  Location *self = user_data;
  guint32 frame;

  if (G_UNLIKELY (self->is_dump))
    print (self, location, ticks, "Enter", g_strdup_printf (" region=%u", region));
  if (!begin_event (self, ticks))
    return OTF2_CALLBACK_SUCCESS;

  frame = get_frame (self, region);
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
end_heap_call (Location *self, guint role, const OTF2_AttributeList *attributes)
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
end_collective (Location *self)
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
  Location *self = user_data;
  guint32 frame;

  if (G_UNLIKELY (self->is_dump))
    print (self, location, ticks, "Leave", g_strdup_printf (" region=%u", region));
  if (!begin_event (self, ticks))
    return OTF2_CALLBACK_SUCCESS;

  frame = get_frame (self, region);
  if (G_UNLIKELY (self->archive->heap_roles->data[frame] != NO_HEAP_CALL))
    end_heap_call (self, self->archive->heap_roles->data[frame], attributes);
  if (G_UNLIKELY (self->collective_notes != 0))
    end_collective (self);
  tl_thread_leave (self->thread, self->time_ns, frame, TL_NO_OFFSET);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
add_message (Location *self,
             OTF2_LocationRef location,
             OTF2_TimeStamp ticks,
             const char *kind,
             TlEndpoint endpoint,
             guint32 rank)
{
  guint32 peer = tl_otf2_find_peer (self->definitions, endpoint.communicator, rank, self->process);

  if (self->is_dump)
    print (self, location, ticks, kind,
           g_strdup_printf (" peer=%u communicator=%u tag=%u bytes=%" G_GINT64_FORMAT, rank,
                            endpoint.communicator, endpoint.tag, endpoint.size));
  if (!begin_event (self, ticks))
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
  add_message (user_data, location, ticks, kind,                                                   \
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
  Location *self = user_data;
  const TlOtf2Definition *found =
      tl_otf2_find (self->definitions, TL_OTF2_COMMUNICATOR, communicator);
  char root_text[16], received_text[24];

  if (self->is_dump)
    print (self, location, ticks, "MpiCollectiveEnd",
           g_strdup_printf (" operation=%u communicator=%u root=%d sent=%" G_GUINT64_FORMAT
                            " received=%" G_GUINT64_FORMAT,
                            operation, communicator, (int) root, sent_bytes, received_bytes));
  if (!begin_event (self, ticks))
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

/* Sensors call their readings accumulated too, but are not read at each entry and exit. */
static void
add_reading (Location *self, const TlOtf2Definition *member, gboolean is_synchronous, double value)
{
  const char *name = tl_otf2_get_string (self->definitions, member->name);
  guint32 index = tl_id_map_lookup (&self->counter_ids, member->id);
  TlBuilder *builder = self->archive->builder;
  Counter *counter;

  if (index == TL_NONE)
    {
      Counter added = { tl_builder_add_real_counter (builder, self->thread->track,
                                                     name != NULL ? name : ""),
                        NULL, value };

      if (is_synchronous && member->type == OTF2_METRIC_ACCUMULATED_START && name != NULL)
        added.charges = tl_builder_add_charges (
            builder, self->thread->track, &(TlMetric){ .name = name, .source = TL_METRIC_ACCRUED });
      index = g_array_append_val (self->counters, added)->len - 1;
      if (!tl_id_map_insert (&self->counter_ids, member->id, index))
        tl_builder_fail (builder);
    }

  counter = &g_array_index (self->counters, Counter, index);
  tl_series_writer_append (counter->readings, self->time_ns, tl_series_pack_real (value), TL_ROOT);
  if (counter->charges != NULL)
    tl_series_writer_append (
        counter->charges, self->time_ns,
        self->context_before != TL_ROOT ? llround (CLAMP (value - counter->last, -1e18, 1e18)) : 0,
        self->context_before);
  counter->last = value;
}

static OTF2_CallbackCode
on_metric (EVENT,
           OTF2_MetricRef id,
           uint8_t n_values,
           const OTF2_Type *types,
           const OTF2_MetricValue *values)
{
  Location *self = user_data;
  const TlOtf2Definition *metric = tl_otf2_find (self->definitions, TL_OTF2_METRIC, id);
  gboolean is_imported = begin_event (self, ticks);

  if (metric != NULL && metric->members == NULL)
    metric = tl_otf2_find (self->definitions, TL_OTF2_METRIC, metric->parent);

  for (guint i = 0; i < n_values; i++)
    {
      double value = types[i] == OTF2_TYPE_DOUBLE  ? values[i].floating_point
                     : types[i] == OTF2_TYPE_INT64 ? (double) values[i].signed_int
                                                   : (double) values[i].unsigned_int;
      const TlOtf2Definition *member =
          metric != NULL && metric->members != NULL && i < metric->members->len ? tl_otf2_find (
              self->definitions, TL_OTF2_MEMBER, g_array_index (metric->members, guint64, i))
                                                                                : NULL;
      char number[G_ASCII_DTOSTR_BUF_SIZE];

      if (self->is_dump)
        print (self, location, ticks, "Metric",
               g_strdup_printf (" metric=%u member=%u value=%s", id, i,
                                g_ascii_dtostr (number, sizeof number, value)));
      else if (member == NULL || !isfinite (value))
        self->n_faulty++;
      else if (is_imported)
        add_reading (self, member, metric->type != OTF2_METRIC_ASYNCHRONOUS, value);
    }

  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
pass_over (Location *self, OTF2_LocationRef location, OTF2_TimeStamp ticks, const char *kind)
{
  if (self->is_dump)
    print (self, location, ticks, kind, NULL);
  self->n_understood++;
  return OTF2_CALLBACK_SUCCESS;
}

/* As with GLib's callbacks, the parameters after those that are used may be left off. */
#define DEFINE(Kind)                                                                               \
  static OTF2_CallbackCode on_##Kind (EVENT)                                                       \
  {                                                                                                \
    return pass_over (user_data, location, ticks, #Kind);                                          \
  }
#define REGISTER(Kind)                                                                             \
  OTF2_EvtReaderCallbacks_Set##Kind##Callback (                                                    \
      callbacks, (OTF2_EvtReaderCallback_##Kind) G_CALLBACK (on_##Kind));

PASSED_OVER (DEFINE)

static gboolean
register_callbacks (Location *self, OTF2_Reader *reader, OTF2_EvtReader *events)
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
  OTF2_EvtReaderCallbacks_SetMetricCallback (callbacks, on_metric);
  PASSED_OVER (REGISTER);

  code = OTF2_Reader_RegisterEvtCallbacks (reader, events, callbacks, self);
  OTF2_EvtReaderCallbacks_Delete (callbacks);
  return code == OTF2_SUCCESS;
}

gboolean
tl_otf2_read_events (TlOtf2Archive *archive,
                     OTF2_Reader *reader,
                     const TlOtf2Definition *location,
                     guint32 track,
                     guint64 size_bytes)
{
  g_autoptr (TlThread) thread = tl_thread_new (archive->builder, track);
  g_autoptr (GArray) counters = g_array_new (FALSE, FALSE, sizeof (Counter));
  g_autofree char *file = g_strdup_printf ("%" G_GUINT64_FORMAT ".evt", location->id);
  Location self = { .archive = archive,
                    .definitions = archive->definitions,
                    .is_dump = archive->load->line_func != NULL,
                    .process = location->parent,
                    .tick_ns = 1e9L / archive->definitions->ticks_per_second,
                    .whole_tick_ns =
                        1000000000 % archive->definitions->ticks_per_second == 0
                            ? (gint64) (1000000000 / archive->definitions->ticks_per_second)
                            : 0,
                    .thread = thread,
                    .counters = counters };
  OTF2_EvtReader *events = OTF2_Reader_GetEvtReader (reader, location->id);
  gboolean is_sound = events != NULL && register_callbacks (&self, reader, events);
  guint64 n_events = 0;

  /* Past the end of a cut file the library may read its last chunk again and again. */
  for (uint64_t n_read = EVENTS_AT_ONCE; is_sound && n_read == EVENTS_AT_ONCE; n_events += n_read)
    {
      n_read = 0;
      is_sound =
          n_events <= size_bytes && !g_cancellable_is_cancelled (archive->load->cancellable)
          && OTF2_Reader_ReadLocalEvents (reader, events, EVENTS_AT_ONCE, &n_read) == OTF2_SUCCESS;
    }

  if (events != NULL)
    OTF2_Reader_CloseEvtReader (reader, events);
  tl_thread_finish (thread, file);
  tl_oddity_report (&(TlOddity){ self.n_faulty, TL_NO_OFFSET }, archive->builder, file,
                    _ ("An event with an impossible time, metric or value was left out"));
  tl_oddity_report (
      &(TlOddity){ is_sound ? n_events - MIN (self.n_understood, n_events) : 0, TL_NO_OFFSET },
      archive->builder, NULL,
      _ ("An event of a kind that is not shown (I/O, remote memory access, tasks or samples) was "
         "left out"));
  tl_id_map_clear (&self.counter_ids);
  return is_sound;
}
