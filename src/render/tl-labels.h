#pragma once

#include <pango/pangocairo.h>

/* Lays out one-line labels and keeps them, since shaping costs several times as much as drawing.
 * Text is always plain: never markup. */
typedef struct _TlLabels TlLabels;

typedef enum
{
  TL_FONT_NORMAL,
  TL_FONT_BOLD,
  TL_FONT_SMALL,
  TL_N_FONTS
} TlFont;

/* `family` may be NULL. */
TlLabels *tl_labels_new (const char *family);
void tl_labels_free (TlLabels *self);

double tl_labels_measure (TlLabels *self, TlFont font, const char *text);

/* Draws from `x`, centred on `middle_y`, in the current source. What does not fit is cut to "…". */
void tl_labels_draw (TlLabels *self,
                     cairo_t *cr,
                     TlFont font,
                     const char *text,
                     double x,
                     double middle_y,
                     double max_width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLabels, tl_labels_free)
