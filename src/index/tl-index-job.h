#pragma once

#include "tl-loader.h"

/* One opening of a trace: from its index if there is a sound one, and otherwise from its files,
 * writing an index on the way. The trace is the same either way. Trouble with an index never fails
 * the job; it is told apart from the trace's own warnings, since it is not about the trace. */
#define TL_TYPE_INDEX_JOB (tl_index_job_get_type ())
G_DECLARE_FINAL_TYPE (TlIndexJob, tl_index_job, TL, INDEX_JOB, GObject)

typedef enum
{
  TL_INDEX_NEVER,    /* neither reads nor writes one */
  TL_INDEX_IF_LARGE, /* reads any, and writes one for a large trace */
  TL_INDEX_ALWAYS,
} TlIndexUse;

typedef enum
{
  TL_INDEX_CHECKING,
  TL_INDEX_READING, /* the trace's files */
  TL_INDEX_WRITING,
  TL_N_INDEX_PHASES
} TlIndexPhase;

/* An index in `folder` can be copied along with the trace. For NULL it goes to the cache, and is
 * also looked for in the trace's own folder. */
TlIndexJob *tl_index_job_new (TlInput *input, TlIndexUse use, const char *folder);

/* A job runs once. It fails as tl_trace_load() does. */
TlTrace *tl_index_job_run (TlIndexJob *self, GCancellable *cancellable, GError **error);
void tl_index_job_run_async (TlIndexJob *self,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
TlTrace *tl_index_job_run_finish (TlIndexJob *self, GAsyncResult *result, GError **error);

/* Any thread may call these three while it runs. */
TlProgress *tl_index_job_get_progress (TlIndexJob *self, TlIndexPhase *phase);

/* Returns the name of the n-th process or other outermost track that was met, or NULL. */
const char *tl_index_job_get_track (TlIndexJob *self, guint n);
guint tl_index_job_get_n_tracks (TlIndexJob *self);

/* The rest is for afterwards. The path is that of the index that was read or written, or NULL. */
const char *tl_index_job_get_path (TlIndexJob *self);
gboolean tl_index_job_has_reopened (TlIndexJob *self);

/* Why an index that was there was not used, and why none was written; or NULL. */
const GError *tl_index_job_get_rejection (TlIndexJob *self);
const GError *tl_index_job_get_failure (TlIndexJob *self);
