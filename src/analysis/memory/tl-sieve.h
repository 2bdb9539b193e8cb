#pragma once

#include "tl-blocks.h"

/* A filter, made ready to test the blocks of one trace a batch at a time. */
typedef struct _TlSieve TlSieve;

TlSieve *tl_sieve_new (TlTrace *trace, const TlFilter *filter);
void tl_sieve_free (TlSieve *self);

/* Those that a batch must have. */
guint tl_sieve_get_fields (const TlSieve *self);

/* Sets a byte for each block to 1 or 0. */
void tl_sieve_test (const TlSieve *self, const TlBlockBatch *batch, guint8 *passes);

/* Whether the trace has a space, function or file for each name in a condition's pattern. */
gboolean tl_sieve_knows_names (TlTrace *trace, const TlCondition *condition);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSieve, tl_sieve_free)
