#pragma once

#include "tl-canvas.h"

#include <gtk/gtk.h>

/* A view that a painter draws, in the current style. The window can save any as a picture. */
#define TL_TYPE_PAINTED (tl_painted_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlPainted, tl_painted, TL, PAINTED, GtkWidget)

struct _TlPaintedClass
{
  GtkWidgetClass parent_class;

  /* What menus and screen readers call the view, marked with N_(). */
  const char *title;

  /* The canvas has the widget's size. */
  void (*paint) (TlPainted *self, TlCanvas *canvas);
};

/* Has a screen reader say some lines of text. They become the view's name until the focus leaves,
 * since a new name of the focused widget is what every version of GTK and Orca reports. */
void tl_painted_announce (TlPainted *self, const char *text);

/* The colours for the current style. */
const TlTheme *tl_get_current_theme (void);

static inline GdkRGBA
tl_color_to_rgba (TlColor color, float alpha)
{
  return (GdkRGBA){ (float) (color >> 16 & 0xFF) / 255, (float) (color >> 8 & 0xFF) / 255,
                    (float) (color & 0xFF) / 255, alpha };
}
