#pragma once

/* What each record says. A record's fields are bound by name, once, in the order that its meaning
 * lists them; a field that a release lacks reads as 0. */

#include "tl-legion-log.h"

typedef struct _TlLegionCollector TlLegionCollector;

typedef struct
{
  const char *record;
  void (*handler) (TlLegionCollector *self, const guint64 *values, guint variant);
  guint variant;
  const char *fields; /* "-" keeps a position that this record has nothing for */
} TlLegionMeaning;

typedef struct
{
  const TlLegionMeaning *meaning;
  guint n_fields;
  guint fields[TL_LEGION_MOST_CHOSEN];
} TlLegionBinding;

/* The state of reading one file. */
struct _TlLegionCollector
{
  TlLegionLog *log;
  const char *file;
  const TlLegionRecord *record;
  const TlLegionBinding *binding;
  guint32 node;         /* the file's, or TL_NONE */
  gboolean is_unwanted; /* that node was not chosen */
  guint32 first_item;
  guint64 last_processor; /* a thread's records come together */
  guint32 last_place;
  TlOddity impossible;
  TlOddity orphans;
  TlOddity early_messages;
};

/* Both end with a NULL record. */
extern const TlLegionMeaning tl_legion_work_meanings[];
extern const TlLegionMeaning tl_legion_description_meanings[];

/* Only the first node that a file names counts. */
void tl_legion_set_node (TlLegionCollector *self, guint32 node);

/* Adds a property to the file's node, unless `value` is NULL. */
void tl_legion_describe_node (TlLegionCollector *self, const char *key, const char *value);

static inline const char *
tl_legion_get_text (const TlLegionCollector *self, guint bound)
{
  return tl_legion_record_get_text (self->record, self->binding->fields[bound]);
}

static inline gboolean
tl_legion_has_field (const TlLegionCollector *self, guint bound)
{
  return bound < self->binding->n_fields && self->binding->fields[bound] < self->record->n_fields;
}
