#pragma once

#include "tl-format.h"

#include <otf2/otf2.h>

/* The global definitions of an archive. Ids are sparse, and may be used before they are defined. */
typedef enum
{
  TL_OTF2_STRING,
  TL_OTF2_ATTRIBUTE,
  TL_OTF2_NODE,
  TL_OTF2_PROCESS,
  TL_OTF2_LOCATION,
  TL_OTF2_REGION,
  TL_OTF2_RANKS,     /* a group of a communicator */
  TL_OTF2_LOCATIONS, /* the group that ranks point into; its id here is its paradigm */
  TL_OTF2_COMMUNICATOR,
  TL_OTF2_MEMBER,
  TL_OTF2_METRIC, /* a class or an instance */
  TL_OTF2_CALL,   /* a calling context; its type is its region */
  TL_OTF2_N_KINDS
} TlOtf2Kind;

typedef struct
{
  TlOtf2Kind kind;
  guint64 id;
  guint32 name;
  guint32 parent; /* also a region's file, a communicator's group, or an instance's class */
  guint32 type;   /* also a region's role, a member's mode, or a class's occurrence */
  guint32 paradigm;
  guint32 line; /* also a group's flags */
  char *text;
  GArray *members; /* guint64 */
} TlOtf2Definition;

typedef struct
{
  guint64 ticks_per_second;
  guint64 origin_ticks;
  GPtrArray *all; /* in the file's order */
  TlIdMap ids[TL_OTF2_N_KINDS];
} TlOtf2Definitions;

/* `self` starts as all zeros. Returns FALSE if not all `n_sound` could be read. */
gboolean tl_otf2_definitions_read (TlOtf2Definitions *self, OTF2_Reader *reader, guint64 n_sound);
void tl_otf2_definitions_clear (TlOtf2Definitions *self);
void tl_otf2_definitions_dump (const TlOtf2Definitions *self, TlLoad *load);

/* These give NULL for what is not defined. */
const TlOtf2Definition *tl_otf2_find (const TlOtf2Definitions *self, TlOtf2Kind kind, guint64 id);
const char *tl_otf2_get_string (const TlOtf2Definitions *self, guint32 id);

/* The process that has a rank in a communicator, or TL_NONE. `own` is the one that asks. */
guint32 tl_otf2_find_peer (const TlOtf2Definitions *self,
                           guint32 communicator,
                           guint32 rank,
                           guint32 own);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlOtf2Definitions, tl_otf2_definitions_clear)
