#pragma once

#include "tl-matcher.h"
#include "tl-trace-private.h"

typedef struct
{
  TlTable table;
  TlColumnWriter rows;
} TlTableWriter;

struct _TlBuilder
{
  TlTraceData *data;
  TlStore *store; /* the first of data->stores */
  TlContextWriter contexts;
  GHashTable *track_ids;
  GHashTable *warning_ids;
  GHashTable *metric_ids; /* by interned name */
  GPtrArray *series_writers;
  GPtrArray *table_writers;
  GHashTable *twins; /* in a copy: its writers, by those of the original */
  TlMatcher *matcher;
  TlColumnWriter items;
  TlColumnWriter links;
};

const char *tl_builder_intern (TlBuilder *self, const char *text);

TlColumnWriter *tl_builder_add_table (TlBuilder *self,
                                      TlTableKind kind,
                                      guint32 track,
                                      const char *name);
