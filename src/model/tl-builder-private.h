#pragma once

#include "tl-builder.h"
#include "tl-trace-private.h"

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
  TlVector endpoints;
  TlVector pairs; /* endpoints that came matched: a send, then its receive */
  TlColumnWriter items;
  TlColumnWriter links;
};

const char *tl_builder_intern (TlBuilder *self, const char *text);

TlColumnWriter *tl_builder_add_table (TlBuilder *self,
                                      TlTableKind kind,
                                      guint32 track,
                                      const char *name);

/* Pairs the endpoints into data->messages, and warns of those left over. */
void tl_builder_match_messages (TlBuilder *self);
