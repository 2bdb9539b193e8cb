#pragma once

#include "tl-filter.h"
#include "tl-focus.h"

/* What the user has picked in one open trace. Views change it and observe its "changed" signal;
 * they never talk to each other. */
#define TL_TYPE_SELECTION (tl_selection_get_type ())
G_DECLARE_FINAL_TYPE (TlSelection, tl_selection, TL, SELECTION, GObject)

TlSelection *tl_selection_new (void);

const TlFilter *tl_selection_get_filter (TlSelection *self);

/* Copies the filter, and emits "changed" if it differs. */
void tl_selection_set_filter (TlSelection *self, const TlFilter *filter);

/* Each takes its part from `source` and keeps the rest; pass TL_FILTER_ALL to clear a part. */
void tl_selection_set_times (TlSelection *self, const TlFilter *source);
void tl_selection_set_blocks (TlSelection *self, const TlFilter *source);
void tl_selection_set_tracks (TlSelection *self, const TlFilter *source);

/* The one item whose details are shown, or NULL. Setting it emits "focus-changed". */
const TlFocus *tl_selection_get_focus (TlSelection *self);
void tl_selection_set_focus (TlSelection *self, const TlFocus *focus);

/* Calling contexts to which attention is drawn, as by a search. */
typedef struct
{
  char *label;
  GBytes *contexts; /* a flag for each context */
} TlHighlight;

/* NULL for none. Setting it emits "highlight-changed". */
const TlHighlight *tl_selection_get_highlight (TlSelection *self);
void tl_selection_set_highlight (TlSelection *self, const char *label, GBytes *contexts);

typedef enum
{
  TL_ROUTE_SENDS = 1 << 0,
  TL_ROUTE_RECEIVES = 1 << 1,
} TlRouteFlags;

/* The messages from some tracks to some others. */
typedef struct
{
  char *label;
  GBytes *ends; /* TlRouteFlags for each track, a byte each */
} TlRoute;

/* NULL for none. Setting it emits "route-changed". */
const TlRoute *tl_selection_get_route (TlSelection *self);
void tl_selection_set_route (TlSelection *self, const char *label, GBytes *ends);

/* Returns whether anything was selected. */
gboolean tl_selection_clear (TlSelection *self);

/* Whether the message in a row of the message column takes the route; all take NULL. */
gboolean tl_route_has (GBytes *ends, const TlColumn *messages, guint64 row);
