#pragma once

#include "tl-symbols.h"

typedef guint32 TlColor; /* 0xRRGGBB */

#define TL_N_SHADES 96
#define TL_N_CURVE_COLORS 8
#define TL_N_HEAT_COLORS 256

typedef struct
{
  TlColor background;
  TlColor header;
  TlColor text;
  TlColor dim_text;
  TlColor rule;
  TlColor grid;
  TlColor accent;
  TlColor accent_text;
  TlColor span_text;
  TlColor waiting;
  TlColor curves[TL_N_CURVE_COLORS];
  TlColor heat[TL_N_HEAT_COLORS]; /* from little to much, in equal steps of perceived lightness */
  TlColor functions[TL_N_ROLES][TL_N_SHADES];
} TlTheme;

const TlTheme *tl_theme_get (gboolean dark);

/* Text has at least 4.5 times the contrast of what it is on, and so have spans. */
const TlTheme *tl_theme_get_high_contrast (gboolean dark);

/* Unless the trace has its own, it depends only on the function's name and role: communication is
 * red to yellow, the run-time grey, and other code teal to violet. With red-green colour blindness
 * too these stay apart, and the kinds of communication differ in lightness. */
static inline TlColor
tl_theme_get_function_color (const TlTheme *self, const TlFunction *function)
{
  if (function->color != 0)
    return function->color & 0xFFFFFF;

  return self->functions[function->role][((function->hash * 0x9E3779B1U) >> 8) % TL_N_SHADES];
}

/* Black or white, for text on a colour. */
static inline TlColor
tl_color_get_contrast (TlColor color)
{
  return 3 * (color >> 16 & 0xFF) + 6 * (color >> 8 & 0xFF) + (color & 0xFF) > 1250 ? 0x000000
                                                                                    : 0xFFFFFF;
}

static inline TlColor
tl_theme_get_label_color (const TlTheme *self, const TlFunction *function)
{
  return function->color == 0 ? self->span_text : tl_color_get_contrast (function->color);
}

/* `amount` of `over`, from 0 to 1, on top of `under`. */
static inline TlColor
tl_color_mix (TlColor under, TlColor over, double amount)
{
  guint32 weight = (guint32) (amount * 256);
  guint32 red_blue = (under & 0xFF00FF) * (256 - weight) + (over & 0xFF00FF) * weight;
  guint32 green = (under & 0xFF00) * (256 - weight) + (over & 0xFF00) * weight;

  return ((red_blue >> 8) & 0xFF00FF) | ((green >> 8) & 0xFF00);
}
