/* Colours are chosen in Oklab, where equal distances look equal. */

#include "tl-theme.h"

#include <math.h>

#define N_LIGHTNESSES 3

static guint
encode_channel (double linear)
{
  double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055;

  return (guint) lround (CLAMP (encoded, 0, 1) * 255);
}

/* A colour that sRGB lacks loses chroma and keeps its lightness. */
static TlColor
from_oklch (double lightness, double chroma, double hue_degrees)
{
  for (;; chroma *= 0.97)
    {
      double a = chroma * cos (hue_degrees * G_PI / 180),
             b = chroma * sin (hue_degrees * G_PI / 180);
      double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
      double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
      double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
      double red = 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s;
      double green = -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s;
      double blue = -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s;

      if (chroma < 0.001
          || (fmin (red, fmin (green, blue)) >= 0 && fmax (red, fmax (green, blue)) <= 1))
        return encode_channel (red) << 16 | encode_channel (green) << 8 | encode_channel (blue);
    }
}

static void
fill_function_colors (TlTheme *self, gboolean dark, double lightness, double role_step)
{
  static const struct
  {
    double first_hue, last_hue, chroma;
    int step; /* of lightness, for communication */
  } ranges[TL_N_ROLES] = {
    [TL_ROLE_USER] = { 165, 312, 0.105, 0 },   [TL_ROLE_LIBRARY] = { 170, 310, 0.04, 0 },
    [TL_ROLE_RUNTIME] = { 60, 280, 0.012, 0 }, [TL_ROLE_SEND] = { 84, 102, 0.15, 1 },
    [TL_ROLE_RECEIVE] = { 26, 42, 0.16, -1 },  [TL_ROLE_COLLECTIVE] = { 52, 70, 0.15, 0 },
  };

  for (guint role = 0; role < TL_N_ROLES; role++)
    for (guint shade = 0; shade < TL_N_SHADES; shade++)
      {
        int level = (int) (shade % N_LIGHTNESSES) - 1;
        double offset = tl_role_is_communication (role)
                            ? ranges[role].step * role_step + 0.012 * level
                            : 0.045 * level;
        double hue = ranges[role].first_hue
                     + (ranges[role].last_hue - ranges[role].first_hue) * shade / TL_N_SHADES;

        self->functions[role][shade] =
            from_oklch (lightness + offset - (!dark && tl_role_is_communication (role) ? 0.015 : 0),
                        ranges[role].chroma, hue);
      }
}

static void
fill_theme (TlTheme *self, gboolean dark, gboolean high_contrast)
{
  /* In high contrast, spans and curves keep further from the ground. */
  double shift = !high_contrast ? 0 : dark ? 1 : -1;

  fill_function_colors (self, dark, dark ? 0.485 + 0.26 * shift : 0.805 + 0.38 * shift,
                        high_contrast ? 0.045
                        : dark        ? 0.08
                                      : 0.085);

  for (guint i = 0; i < TL_N_CURVE_COLORS; i++)
    self->curves[i] = from_oklch ((dark ? 0.74 : 0.58) + 0.1 * shift, 0.15, 255 + 135.0 * i);

  /* From violet through red to yellow as it gets lighter; much is what stands out from the ground.
   */
  for (guint i = 0; i < TL_N_HEAT_COLORS; i++)
    {
      double heat = (double) i / (TL_N_HEAT_COLORS - 1);
      double light;

      if (high_contrast)
        heat = 0.35 + 0.65 * heat;
      light = dark ? heat : 1 - heat;

      self->heat[i] = from_oklch ((dark ? 0.36 : 0.30) + 0.60 * light,
                                  0.11 + 0.07 * sin (light * G_PI), 290 + 160 * light);
    }
}

const TlTheme *
tl_theme_get (gboolean dark)
{
  static TlTheme themes[2] = {
    { .background = 0xFFFFFF,
      .header = 0xFAFAFA,
      .text = 0x323232,
      .dim_text = 0x707070,
      .rule = 0xDCDCDC,
      .grid = 0xF0F0F0,
      .accent = 0x1C71D8,
      .accent_text = 0xFFFFFF,
      .span_text = 0x1A1A1A,
      .waiting = 0xE8655A },
    { .background = 0x1E1E1E,
      .header = 0x242424,
      .text = 0xF0F0F0,
      .dim_text = 0xA4A4A4,
      .rule = 0x414141,
      .grid = 0x2B2B2B,
      .accent = 0x78AEED,
      .accent_text = 0x101010,
      .span_text = 0xFFFFFF,
      .waiting = 0xE0746A },
  };
  static gsize filled;

  if (g_once_init_enter (&filled))
    {
      fill_theme (&themes[0], FALSE, FALSE);
      fill_theme (&themes[1], TRUE, FALSE);
      g_once_init_leave (&filled, 1);
    }

  return &themes[dark != FALSE];
}

const TlTheme *
tl_theme_get_high_contrast (gboolean dark)
{
  static TlTheme themes[2] = {
    { .background = 0xFFFFFF,
      .header = 0xFFFFFF,
      .text = 0x000000,
      .dim_text = 0x2E2E2E,
      .rule = 0x707070,
      .grid = 0xC8C8C8,
      .accent = 0x0B4EA2,
      .accent_text = 0xFFFFFF,
      .span_text = 0xFFFFFF,
      .waiting = 0xD6453A },
    { .background = 0x000000,
      .header = 0x000000,
      .text = 0xFFFFFF,
      .dim_text = 0xDCDCDC,
      .rule = 0x909090,
      .grid = 0x484848,
      .accent = 0x99C8FF,
      .accent_text = 0x000000,
      .span_text = 0x000000,
      .waiting = 0xF08A80 },
  };
  static gsize filled;

  if (g_once_init_enter (&filled))
    {
      fill_theme (&themes[0], FALSE, TRUE);
      fill_theme (&themes[1], TRUE, TRUE);
      g_once_init_leave (&filled, 1);
    }

  return &themes[dark != FALSE];
}
