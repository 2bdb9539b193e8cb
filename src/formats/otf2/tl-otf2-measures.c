/* The events that measure something: metrics, the bytes of I/O and of remote memory access, and
 * samples of the call path. */

#include "tl-otf2-location.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Marks a calling context whose callers are being looked up, or go round in a circle. */
#define UNRESOLVED (TL_NONE - 1)

typedef struct
{
  TlSeriesWriter *readings;
  TlSeriesWriter *charges; /* of a running total */
  double last;
} Counter;

/* Sensors call their readings accumulated too, but are not read at each entry and exit. */
static void
add_reading (TlOtf2Location *self,
             const TlOtf2Definition *member,
             gboolean is_synchronous,
             double value)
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
  TlOtf2Location *self = user_data;
  const TlOtf2Definition *metric = tl_otf2_find (self->definitions, TL_OTF2_METRIC, id);
  gboolean is_imported = tl_otf2_begin_event (self, ticks);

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
        tl_otf2_dump (self, ticks, "Metric metric=%u member=%u value=%s", id, i,
                      g_ascii_dtostr (number, sizeof number, value));
      else if (member == NULL || !isfinite (value))
        self->n_faulty++;
      else if (is_imported)
        add_reading (self, member, metric->type != OTF2_METRIC_ASYNCHRONOUS, value);
    }

  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
charge (TlOtf2Location *self, OTF2_TimeStamp ticks, guint32 kind, guint64 size_bytes)
{
  static const char *const names[TL_OTF2_N_TRANSFERS][2] = {
    { "bytes read", N_ ("Bytes Read") },
    { "bytes written", N_ ("Bytes Written") },
    { "bytes put", N_ ("Bytes Put Remotely") },
    { "bytes got", N_ ("Bytes Got Remotely") },
  };

  /* The size of an operation that failed is undefined. */
  if (!tl_otf2_begin_event (self, ticks) || kind == TL_NONE || size_bytes > G_MAXINT64)
    return OTF2_CALLBACK_SUCCESS;

  if (self->transfers[kind] == NULL)
    self->transfers[kind] = tl_builder_add_charges (self->archive->builder, self->thread->track,
                                                    &(TlMetric){ .name = names[kind][0],
                                                                 .title = _ (names[kind][1]),
                                                                 .unit = TL_UNIT_BYTES,
                                                                 .source = TL_METRIC_CHARGED });
  tl_series_writer_append (self->transfers[kind], self->time_ns, (gint64) size_bytes,
                           tl_span_stack_get_context (self->thread->stack));
  return OTF2_CALLBACK_SUCCESS;
}

/* Only the beginning says whether it reads or writes, and only the end how much. */
static OTF2_CallbackCode
on_io_begin (EVENT,
             OTF2_IoHandleRef handle,
             OTF2_IoOperationMode mode,
             OTF2_IoOperationFlag flags,
             uint64_t size_bytes,
             uint64_t operation)
{
  TlOtf2Location *self = user_data;

  tl_otf2_dump (self, ticks, "IoOperationBegin handle=%u mode=%u bytes=%" G_GUINT64_FORMAT, handle,
                mode, size_bytes);
  if (tl_otf2_begin_event (self, ticks) && mode != OTF2_IO_OPERATION_MODE_FLUSH
      && !tl_id_map_insert (&self->transfer_kinds, operation ^ tl_id_pair (handle, 0),
                            mode == OTF2_IO_OPERATION_MODE_READ ? TL_OTF2_READ : TL_OTF2_WRITTEN))
    tl_builder_fail (self->archive->builder);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
on_io_end (EVENT, OTF2_IoHandleRef handle, uint64_t size_bytes, uint64_t operation)
{
  TlOtf2Location *self = user_data;

  tl_otf2_dump (self, ticks, "IoOperationComplete handle=%u bytes=%" G_GUINT64_FORMAT, handle,
                size_bytes);
  return charge (self, ticks,
                 tl_id_map_take (&self->transfer_kinds, operation ^ tl_id_pair (handle, 0)),
                 size_bytes);
}

static OTF2_CallbackCode
on_put (EVENT, OTF2_RmaWinRef window, uint32_t rank, uint64_t size_bytes, uint64_t operation)
{
  TlOtf2Location *self = user_data;

  tl_otf2_dump (self, ticks, "RmaPut peer=%u bytes=%" G_GUINT64_FORMAT, rank, size_bytes);
  return charge (self, ticks, TL_OTF2_PUT, size_bytes);
}

static OTF2_CallbackCode
on_get (EVENT, OTF2_RmaWinRef window, uint32_t rank, uint64_t size_bytes, uint64_t operation)
{
  TlOtf2Location *self = user_data;

  tl_otf2_dump (self, ticks, "RmaGet peer=%u bytes=%" G_GUINT64_FORMAT, rank, size_bytes);
  return charge (self, ticks, TL_OTF2_GOT, size_bytes);
}

/* TL_NONE if it or one of its callers is not defined. */
static guint32
get_context (TlOtf2Archive *archive, OTF2_CallingContextRef id)
{
  g_autoptr (GPtrArray) callees = NULL;
  const TlOtf2Definition *call;
  guint32 context;

  while ((context = tl_id_map_lookup (&archive->contexts, id)) == TL_NONE
         && (call = tl_otf2_find (archive->definitions, TL_OTF2_CALL, id)) != NULL
         && tl_id_map_insert (&archive->contexts, id, UNRESOLVED))
    {
      callees = callees != NULL ? callees : g_ptr_array_new ();
      g_ptr_array_add (callees, (gpointer) call);
      id = call->parent;
    }

  if (id == OTF2_UNDEFINED_CALLING_CONTEXT)
    context = TL_ROOT;
  if (context >= UNRESOLVED)
    return TL_NONE;

  for (guint i = callees != NULL ? callees->len : 0; i-- > 0;)
    {
      call = callees->pdata[i];
      context = tl_builder_add_context (archive->builder, context,
                                        tl_otf2_get_frame (archive, call->type));
      if (!tl_id_map_insert (&archive->contexts, call->id, context))
        tl_builder_fail (archive->builder);
    }

  return context;
}

static OTF2_CallbackCode
on_sample (EVENT, OTF2_CallingContextRef call, uint32_t unwound, OTF2_InterruptGeneratorRef source)
{
  TlOtf2Location *self = user_data;

  tl_otf2_dump (self, ticks, "CallingContextSample context=%u", call);
  if (tl_otf2_begin_event (self, ticks))
    tl_sample_writer_add (&self->samples, (guint64) self->time_ns,
                          get_context (self->archive, call));
  return OTF2_CALLBACK_SUCCESS;
}

void
tl_otf2_measures_begin (TlOtf2Location *self, OTF2_EvtReaderCallbacks *callbacks)
{
  self->counters = g_array_new (FALSE, FALSE, sizeof (Counter));
  self->samples.builder = self->archive->builder;

  OTF2_EvtReaderCallbacks_SetMetricCallback (callbacks, on_metric);
  OTF2_EvtReaderCallbacks_SetIoOperationBeginCallback (callbacks, on_io_begin);
  OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback (callbacks, on_io_end);
  OTF2_EvtReaderCallbacks_SetRmaPutCallback (callbacks, on_put);
  OTF2_EvtReaderCallbacks_SetRmaGetCallback (callbacks, on_get);
  OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback (callbacks, on_sample);
}

/* A row shows spans or samples, so the samples get one of their own. */
void
tl_otf2_measures_finish (TlOtf2Location *self, const char *file)
{
  if (self->samples.entries.length > 0 || self->samples.n_untimed > 0)
    {
      g_autofree char *name = g_strdup_printf ("%s: %s", self->row->name, _ ("samples"));

      tl_sample_writer_write (&self->samples,
                              tl_builder_add_track (self->archive->builder,
                                                    self->row->process_track, TL_TRACK_DEVICE,
                                                    self->id, name),
                              file);
    }

  tl_sample_writer_clear (&self->samples);
  tl_id_map_clear (&self->transfer_kinds);
  tl_id_map_clear (&self->counter_ids);
  g_clear_pointer (&self->counters, g_array_unref);
}
