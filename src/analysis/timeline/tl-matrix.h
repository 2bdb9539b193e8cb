#pragma once

#include "tl-selection.h"

#include <gio/gio.h>

/* Messages by sender and receiver. The ends are the processes that exchange any; in a trace of one
 * process, its tracks. Neighbours share an end where there would be too many. */

#define TL_MOST_MATRIX_ENDS 256

typedef enum
{
  TL_MATRIX_COUNT,
  TL_MATRIX_VOLUME,
  TL_MATRIX_LATENCY, /* the mean, without receives that are stamped when posted */
  TL_N_MATRIX_VALUES
} TlMatrixValue;

typedef struct
{
  double count;
  double volume;
  double latency_ns; /* the sum */
  double n_timed;
} TlMatrixCell;

typedef struct
{
  guint n_ends;
  GPtrArray *names;
  TlUnit volume_unit;
  guint32 n_tracks;
  guint32 *end_of_track; /* or TL_NONE */
  TlMatrixCell *cells;   /* a row for each sender */
  TlMatrixCell total;
} TlMatrix;

/* Counts what the filter's tracks send in its range. The ends do not depend on the filter. NULL if
 * cancelled. */
TlMatrix *tl_matrix_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable);
void tl_matrix_free (TlMatrix *self);

static inline const TlMatrixCell *
tl_matrix_get_cell (const TlMatrix *self, guint sender, guint receiver)
{
  return &self->cells[(gsize) sender * self->n_ends + receiver];
}

/* NaN where there is none. */
double tl_matrix_cell_get_value (const TlMatrixCell *self, TlMatrixValue value);
TlUnit tl_matrix_get_unit (const TlMatrix *self, TlMatrixValue value);

/* Lines of plain text with all the values. */
char *tl_matrix_describe (const TlMatrix *self, const TlMatrixCell *cell);

/* These are of the messages between two ends; TL_NONE stands for all. */
char *tl_matrix_name_route (const TlMatrix *self, guint sender, guint receiver);
TlMatrixCell tl_matrix_sum (const TlMatrix *self, guint sender, guint receiver);
void tl_matrix_select (const TlMatrix *self, guint sender, guint receiver, TlSelection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlMatrix, tl_matrix_free)
