#pragma once

#include "tl-trace.h"

/* One thing that can be asked of a block of memory. Conditions are immutable and shared. */

typedef enum
{
  TL_IF_ALLOCATED, /* these three have a range of times from the trace's start */
  TL_IF_LIVE,
  TL_IF_FREED,
  TL_IF_SIZE,
  TL_IF_LIFETIME,     /* a block that never dies lives to the trace's end */
  TL_IF_LIVE_AT_PEAK, /* of the whole heap */
  TL_IF_LIVE_AT_END,
  TL_IF_PROMOTED,
  TL_IF_SPACE,    /* from here to TL_IF_HIDDEN they have a pattern; see tl-pattern.h */
  TL_IF_FUNCTION, /* anywhere in its stack */
  TL_IF_FILE,
  TL_IF_SITE,   /* the function that it is charged to */
  TL_IF_HIDDEN, /* holds for all, but charges what these functions allocate to their callers */
  TL_IF_GROUP,  /* it is in one of some groups; see tl-groups.h */
} TlConditionKind;

typedef enum
{
  TL_MATCH_PART, /* in any case */
  TL_MATCH_WHOLE,
  TL_MATCH_REGEX,
} TlMatch;

/* What blocks are grouped by. The first three are of the frame that a block is charged to. */
typedef enum
{
  TL_SPLIT_SITE, /* a line of a function */
  TL_SPLIT_FUNCTION,
  TL_SPLIT_FILE,
  TL_SPLIT_SPACE,
} TlSplit;

#define TL_NO_END G_MAXINT64

typedef struct
{
  TlConditionKind kind;
  gboolean is_negated;
  gint64 min; /* a range holds its start but not its end */
  gint64 end;
  TlMatch match;
  const char *text; /* the pattern, or what people call the groups */
  TlSplit split;
  GBytes *groups; /* their ids, as guint32 */
} TlCondition;

/* Copies `fields` and what they point at. */
TlCondition *tl_condition_new (const TlCondition *fields);
TlCondition *tl_condition_ref (TlCondition *self);
void tl_condition_unref (TlCondition *self);
gboolean tl_condition_equal (const TlCondition *self, const TlCondition *other);

static inline gboolean
tl_condition_kind_has_range (TlConditionKind kind)
{
  return kind <= TL_IF_LIFETIME;
}

static inline gboolean
tl_condition_kind_has_pattern (TlConditionKind kind)
{
  return kind >= TL_IF_SPACE && kind <= TL_IF_HIDDEN;
}

/* A block whose death is not recorded meets neither such a condition nor its negation. */
static inline gboolean
tl_condition_kind_needs_deaths (TlConditionKind kind)
{
  return kind == TL_IF_LIVE || kind == TL_IF_FREED || kind == TL_IF_LIFETIME
         || kind == TL_IF_LIVE_AT_PEAK || kind == TL_IF_LIVE_AT_END;
}

/* A clause that can follow "Blocks", as in "live at the end". */
char *tl_condition_describe (const TlCondition *self);

/* The sentence for a list of conditions, as in "Blocks of 64 B – 127 B and live at the end". */
char *tl_conditions_describe (const GPtrArray *conditions);

/* Reads the command line's notation, as in "size=1KiB.." or "not-function:parse". */
TlCondition *tl_condition_parse (const char *text, GError **error);

/* Writes that notation, for any kind but TL_IF_GROUP. */
char *tl_condition_to_string (const TlCondition *self);

/* Sets the range of `fields` from two texts with units. An empty one leaves that side open, and two
 * equal ones mean that value alone. */
gboolean tl_condition_read_range (TlCondition *fields,
                                  const char *min,
                                  const char *end,
                                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCondition, tl_condition_unref)
