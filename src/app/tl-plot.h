#pragma once

#include "tl-axis.h"
#include "tl-canvas.h"
#include "tl-document.h"

#include <gtk/gtk.h>

/* A painted view over the document's time axis. It zooms and pans, and leaves the picture and what
 * a click or a drag selects to its subclass. */
#define TL_TYPE_PLOT (tl_plot_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlPlot, tl_plot, TL, PLOT, GtkWidget)

struct _TlPlotClass
{
  GtkWidgetClass parent_class;

  /* What a screen reader calls the view, marked with N_(). */
  const char *title;

  /* The document has been set. */
  void (*start) (TlPlot *self);
  void (*paint) (TlPlot *self, TlCanvas *canvas);

  /* Plain text for a tooltip, or NULL. */
  char *(*describe) (TlPlot *self, double x, double y);
  void (*click) (TlPlot *self, double x, double y, int n_press, GdkModifierType modifiers);
  void (*drag) (TlPlot *self, double from_x, double from_y, double to_x, double to_y);

  /* Optional: the pointer pulls the picture down by `dy`. */
  void (*pull) (TlPlot *self, double dy);
};

/* Once, before the plot is shown. */
void tl_plot_set_document (TlPlot *self, TlDocument *document);
TlDocument *tl_plot_get_document (TlPlot *self);
TlAxis tl_plot_get_axis (TlPlot *self);

/* Has a screen reader say some lines of text. They become the view's name until the focus leaves,
 * since a new name of the focused widget is what every version of GTK and Orca reports. */
void tl_plot_announce (TlPlot *self, const char *text);

/* The colours for the current style. */
const TlTheme *tl_get_current_theme (void);

static inline GdkRGBA
tl_color_to_rgba (TlColor color, float alpha)
{
  return (GdkRGBA){ (float) (color >> 16 & 0xFF) / 255, (float) (color >> 8 & 0xFF) / 255,
                    (float) (color & 0xFF) / 255, alpha };
}
