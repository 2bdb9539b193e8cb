#pragma once

#include "tl-hpc-location.h"

/* One thread's values in a classic database: a row for each node and a place for each column. */
typedef void (*TlMetricDbFunc) (guint32 node, guint32 place, double value, gpointer user_data);

/* Reports the values that are not 0. With a load that dumps, it also prints the header. */
gboolean tl_metric_db_read (const TlHpcMember *member,
                            TlMetricDbFunc func,
                            gpointer user_data,
                            TlLoad *load,
                            TlBuilder *builder,
                            GError **error);
