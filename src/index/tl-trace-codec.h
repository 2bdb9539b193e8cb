#pragma once

#include "tl-spill.h"
#include "tl-trace.h"

/* Appends to `file` what bulk data of the trace it lacks, and returns the catalogue, or NULL if the
 * file or memory is full. The trace's clocks are as they were read. */
GBytes *tl_trace_encode (TlTrace *trace, TlSpill *file);

/* Makes a trace whose columns are the bytes of `file`, which it keeps; see tl_codec_new_reader().
 * Unless the file `is_trusted`, every value in it is checked. Returns NULL if it is not sound, if
 * memory runs out or if the thread's TlScope is cancelled. */
TlTrace *tl_trace_decode (GBytes *file, guint64 catalogue_offset, gboolean is_trusted);
