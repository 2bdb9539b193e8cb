#pragma once

#include "tl-axis.h"
#include "tl-document.h"
#include "tl-painted.h"

/* A painted view over the document's time axis. It zooms and pans, and leaves the picture and what
 * a click or a drag selects to its subclass. */
#define TL_TYPE_PLOT (tl_plot_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlPlot, tl_plot, TL, PLOT, TlPainted)

struct _TlPlotClass
{
  TlPaintedClass parent_class;

  /* The document has been set. */
  void (*start) (TlPlot *self);

  /* Plain text for a tooltip, or NULL. */
  char *(*describe) (TlPlot *self, double x, double y);
  void (*click) (TlPlot *self, double x, double y, int n_press, GdkModifierType modifiers);

  /* By default it selects the time between the two points. */
  void (*drag) (TlPlot *self, double from_x, double from_y, double to_x, double to_y);

  /* Optional: the pointer pulls the picture down by `dy`. */
  void (*pull) (TlPlot *self, double dy);
};

/* Once, before the plot is shown. */
void tl_plot_set_document (TlPlot *self, TlDocument *document);
TlDocument *tl_plot_get_document (TlPlot *self);
TlAxis tl_plot_get_axis (TlPlot *self);
