#pragma once

#include "tl-heap-writer.h"
#include "tl-span-stack.h"
#include "tl-tau-records.h"

/* Turns the records of one thread into the model. A merged file has many threads, interleaved. */

typedef enum
{
  TL_TAU_ODD_UNDEFINED,
  TL_TAU_ODD_UNKNOWN_KIND,
  TL_TAU_ODD_IMPOSSIBLE_TIME,
  TL_TAU_ODD_PARAMETER,
  TL_TAU_ODD_TIME_REVERSED,
  TL_TAU_ODD_NOT_OPEN,
  TL_TAU_ODD_NOT_INNERMOST,
  TL_TAU_ODD_NEVER_LEFT,
  TL_TAU_N_ODDITIES
} TlTauOddity;

#define TL_TAU_SMALL_IDS 4096

/* What the threads of one file share. */
typedef struct
{
  TlBuilder *builder;
  const TlInput *input;
  const TlTauEdf *edf;
  guint32 *frames; /* by definition; TL_ROOT until first used */
  guint32
      call_frames[TL_TAU_SMALL_IDS]; /* the same by id, for the functions that need nothing else */
  TlHeapWriter *heap;
  TlOddity oddities[TL_TAU_N_ODDITIES];
  gboolean is_too_deep;
} TlTauFile;

typedef struct
{
  TlTauFile *file;
  guint16 node;
  guint16 number;
  guint32 track;
  gboolean has_ended;
  gint64 first_ns; /* these two of the records that are not calls, at least */
  gint64 last_ns;

  TlSpanStack *stack;
  guint32 context_before; /* the innermost before the last entry or exit */
  TlSeriesWriter *bytes_sent;
  TlIdMap event_indices; /* by definition */
  GArray *events;
} TlTauThread;

TlTauThread *tl_tau_thread_new (TlTauFile *file, guint16 node, guint16 number);
void tl_tau_thread_free (TlTauThread *self);

/* Takes the records of a batch from `first` on that are this thread's, and returns where they end.
 */
guint tl_tau_thread_add_records (TlTauThread *self, const TlTauRecords *records, guint first);

/* Closes the spans that are still open, and returns how many. If `builder` is a copy of the file's,
 * the thread can go on. */
guint tl_tau_thread_finish (TlTauThread *self, TlBuilder *builder);
