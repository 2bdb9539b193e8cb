#pragma once

#include "tl-builder.h"
#include "tl-cursor.h"

/* A location is what a code (a return address) stands for: any number of frames, outermost first,
 * of which the later ones were inlined. Locations are numbered as their codes are first seen. */
typedef struct
{
  guint64 code;
  guint32 first_frame;
  guint16 n_frames;
  guint16 is_defined;
} TlMemtraceLocation;

typedef struct
{
  guint32 frame; /* in the builder's symbols */
  guint16 first_column;
  guint16 last_column;
} TlMemtraceFrame;

typedef struct
{
  TlBuilder *builder;
  TlIdMap ids;
  TlVector locations;
  TlVector frames;
} TlMemtraceLocations;

/* One domain's move-to-front tables of file and function names. Free with g_free(). */
typedef struct _TlMemtraceNames TlMemtraceNames;

TlMemtraceNames *tl_memtrace_names_new (void);

/* Location 0 is code 0, which is what an unused slot of the stack cache holds. */
void tl_memtrace_locations_init (TlMemtraceLocations *self, TlBuilder *builder);
void tl_memtrace_locations_clear (TlMemtraceLocations *self);

/* A code that has not been defined gets a location with no frames. */
guint32 tl_memtrace_locations_find (TlMemtraceLocations *self, guint64 code);

/* Decodes the body of a location event and returns the location, or TL_NONE if it is damaged,
 * after which `names` is of no more use. */
guint32 tl_memtrace_locations_decode (TlMemtraceLocations *self,
                                      TlMemtraceNames *names,
                                      TlCursor *cursor);

static inline const TlMemtraceLocation *
tl_memtrace_locations_get (const TlMemtraceLocations *self, guint32 location)
{
  return &tl_vector_at (&self->locations, TlMemtraceLocation, location);
}

static inline const TlMemtraceFrame *
tl_memtrace_locations_get_frame (const TlMemtraceLocations *self,
                                 const TlMemtraceLocation *location,
                                 guint index)
{
  return &tl_vector_at (&self->frames, TlMemtraceFrame, location->first_frame + index);
}
