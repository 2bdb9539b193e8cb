#pragma once

#include "tl-hpc-members.h"
#include "tl-hpc-values.h"

/* The metric table of experiment.xml. Several columns make one metric: its inclusive and exclusive
 * sides, and those of each thread. */
typedef struct _TlHpcColumns TlHpcColumns;

typedef enum
{
  TL_COLUMN_UNUSED,   /* it follows from others */
  TL_COLUMN_MEASURED, /* on any node, and exclusive */
  TL_COLUMN_SUMMED,   /* on all nodes, of which the statements have the cost itself */
  TL_COLUMN_STATED,
} TlHpcColumnUse;

typedef struct
{
  TlHpcColumnUse use;
  guint32 metric; /* its number in the TlHpcValues */
  const char *name;
  guint32 track;
  gboolean is_inclusive;
} TlHpcColumn;

TlHpcColumns *tl_hpc_columns_new (TlHpcMembers *members);
void tl_hpc_columns_free (TlHpcColumns *self);

/* Takes Metric, MetricFormula and MetricDB elements, and ignores others. */
void tl_hpc_columns_add_element (TlHpcColumns *self, const char *element, const char **attributes);

/* Adds the metrics, once the locations are arranged. */
void tl_hpc_columns_resolve (TlHpcColumns *self,
                             const TlInput *input,
                             TlHpcValues *values,
                             TlBuilder *builder);

/* By the id that an M element has; NULL if there is none. */
const TlHpcColumn *tl_hpc_columns_find (const TlHpcColumns *self, guint32 id);

/* From a place in a .metric-db row to the number of the metric whose cost it holds. */
const TlIdMap *tl_hpc_columns_get_places (const TlHpcColumns *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcColumns, tl_hpc_columns_free)
