#pragma once

/* What the callbacks for one location's events share. */

#include "tl-otf2-events.h"
#include "tl-otf2-heap.h"
#include "tl-sample-writer.h"
#include "tl-thread.h"

/* The parameters that every event's callback starts with. */
#define EVENT                                                                                      \
  OTF2_LocationRef location, OTF2_TimeStamp ticks, uint64_t position, void *user_data,             \
      OTF2_AttributeList *attributes

typedef enum
{
  TL_OTF2_READ,
  TL_OTF2_WRITTEN,
  TL_OTF2_PUT,
  TL_OTF2_GOT,
  TL_OTF2_N_TRANSFERS
} TlOtf2Transfer;

typedef struct
{
  TlOtf2Archive *archive;
  const TlOtf2Definitions *definitions;
  const TlOtf2Row *row;
  guint64 id;
  gboolean is_dump;
  guint32 process;
  long double tick_ns;
  gint64 whole_tick_ns; /* the same, or 0 if that is no whole number */
  TlThread *thread;

  gint64 time_ns;
  guint32 context_before; /* the innermost until `time_ns` */
  TlOtf2HeapCall heap_call;
  guint32 collective_notes; /* these two for the innermost span, if it has a collective */
  gint64 collective_bytes;

  TlIdMap counter_ids;
  GArray *counters;
  TlIdMap transfer_kinds; /* of the I/O operations under way */
  TlSeriesWriter *transfers[TL_OTF2_N_TRANSFERS];
  TlSampleWriter samples;

  guint64 n_understood;
  guint64 n_faulty;
} TlOtf2Location;

/* Returns whether the event is to be imported. */
static inline gboolean
tl_otf2_begin_event (TlOtf2Location *self, OTF2_TimeStamp ticks)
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

/* Prints an event's line if this is a dump. */
#define tl_otf2_dump(self, ticks, format, ...)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (G_UNLIKELY ((self)->is_dump))                                                              \
      tl_load_print ((self)->archive->load,                                                        \
                     "event location=%" G_GUINT64_FORMAT " time=%" G_GUINT64_FORMAT " " format,    \
                     (self)->id, (guint64) (ticks), __VA_ARGS__);                                  \
  }                                                                                                \
  G_STMT_END

guint32 tl_otf2_get_frame (TlOtf2Archive *archive, OTF2_RegionRef region);

/* For the events that measure something: metrics, transfers and samples. */
void tl_otf2_measures_begin (TlOtf2Location *self, OTF2_EvtReaderCallbacks *callbacks);
void tl_otf2_measures_finish (TlOtf2Location *self, const char *file);
