#pragma once

#include "tl-json.h"
#include "tl-sample-writer.h"

/* One of V8's sampled profiles, which comes in chunks. */
typedef struct _TlChromeProfile TlChromeProfile;

TlChromeProfile *tl_chrome_profile_new (TlSampleWriter *samples, gint64 start_ns);
void tl_chrome_profile_free (TlChromeProfile *self);

/* Takes the `data` of a Profile or ProfileChunk event. */
void tl_chrome_profile_add (TlChromeProfile *self, TlJsonValue data);
