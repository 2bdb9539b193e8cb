#pragma once

#include "tl-query.h"

#include <adwaita.h>

/* A part of a tab that follows the document, and does no work while it is out of sight. */
#define TL_TYPE_PANE (tl_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlPane, tl_pane, TL, PANE, AdwBin)

struct _TlPaneClass
{
  AdwBinClass parent_class;

  /* Each is optional. The document has been set. */
  void (*start) (TlPane *self);

  /* The pane is in sight, and the filter has changed or tl_pane_invalidate() was called. */
  void (*refresh) (TlPane *self);

  /* What tl_pane_ask() asks, with the pane as the owner. */
  const TlQueryKind *query;
};

/* Once, before the pane is shown. */
void tl_pane_set_document (gpointer self, TlDocument *document);

TlDocument *tl_pane_get_document (gpointer self);
TlSelection *tl_pane_get_selection (gpointer self);
TlTrace *tl_pane_get_trace (gpointer self);

/* A pane may offer one choice among a few, as the property "choice". Setting it invalidates. */
guint tl_pane_get_choice (gpointer self);

void tl_pane_invalidate (gpointer self);

/* Takes `request`. */
void tl_pane_ask (gpointer self, gpointer request);
