#pragma once

#include "tl-canvas.h"
#include "tl-legend.h"

/* The user's choice of colours for a trace. Each mode has its own chosen and hidden keys. */
typedef struct _TlColoring TlColoring;

/* The trace must outlive it. */
TlColoring *tl_coloring_new (TlTrace *trace);
void tl_coloring_free (TlColoring *self);

TlColorMode tl_coloring_get_mode (const TlColoring *self);
void tl_coloring_set_mode (TlColoring *self, TlColorMode mode);

void tl_coloring_choose (TlColoring *self, const char *key, TlColor color);
void tl_coloring_set_hidden (TlColoring *self, const char *key, gboolean is_hidden);
gboolean tl_coloring_is_hidden (const TlColoring *self, const char *key);
guint tl_coloring_count_hidden (const TlColoring *self);
void tl_coloring_show_all (TlColoring *self);
void tl_coloring_forget_choices (TlColoring *self);

/* That a key is hidden, or else that it has a colour. */
typedef struct
{
  TlColorMode mode;
  const char *key;
  gboolean is_hidden;
  TlColor color;
} TlColorChoice;

/* Those of all modes, in a fixed order. */
GArray *tl_coloring_list (const TlColoring *self);

/* A function's colour, hidden or not. */
TlColor tl_coloring_get_color (TlColoring *self, const TlTheme *theme, guint32 function);

/* A TlColor for each function, with TL_NO_COLOR for the hidden. Valid until the next change. */
GBytes *tl_coloring_resolve (TlColoring *self, const TlTheme *theme);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlColoring, tl_coloring_free)
