/* Computing, sending, receiving and synchronising stay apart for dichromats. */

#include "tl-theme.h"

#include <math.h>

/* In CIELAB, where about 2.3 can just be seen. */
#define LEAST_DISTANCE 5

typedef struct
{
  double v[3];
} Vector;

/* For linear RGB, from Machado, Oliveira and Fernandes (2009): protanopia and deuteranopia. */
static const double deficiencies[][3][3] = {
  { { 0.152286, 1.052583, -0.204868 },
    { 0.114503, 0.786281, 0.099216 },
    { -0.003882, -0.048116, 1.051998 } },
  { { 0.367322, 0.860646, -0.227968 },
    { 0.280085, 0.672501, 0.047413 },
    { -0.011820, 0.042940, 0.968881 } },
};

/* To XYZ, as parts of white. */
static const double to_xyz[3][3] = { { 0.4339, 0.3762, 0.1899 },
                                     { 0.2126, 0.7152, 0.0722 },
                                     { 0.0177, 0.1095, 0.8728 } };

static Vector
transform (const double matrix[3][3], Vector from)
{
  Vector to;

  for (guint i = 0; i < 3; i++)
    to.v[i] = CLAMP (matrix[i][0] * from.v[0] + matrix[i][1] * from.v[1] + matrix[i][2] * from.v[2],
                     0, 1);
  return to;
}

static Vector
perceive (TlColor color, guint deficiency)
{
  Vector light;

  for (guint i = 0; i < 3; i++)
    light.v[i] = pow (((color >> (16 - 8 * i) & 0xFF) / 255.0 + 0.055) / 1.055, 2.4);
  light = transform (to_xyz, transform (deficiencies[deficiency], light));
  for (guint i = 0; i < 3; i++)
    light.v[i] = cbrt (light.v[i]);
  return (Vector){ { 116 * light.v[1], 500 * (light.v[0] - light.v[1]),
                     200 * (light.v[1] - light.v[2]) } };
}

static double
find_least_distance (const TlTheme *theme, TlRole one, TlRole other, guint deficiency)
{
  double least = INFINITY;

  for (guint i = 0; i < TL_N_SHADES * TL_N_SHADES; i++)
    {
      Vector a = perceive (theme->functions[one][i / TL_N_SHADES], deficiency),
             b = perceive (theme->functions[other][i % TL_N_SHADES], deficiency);

      least = fmin (least, hypot (a.v[0] - b.v[0], hypot (a.v[1] - b.v[1], a.v[2] - b.v[2])));
    }

  return least;
}

static void
test_roles (void)
{
  static const TlRole roles[] = { TL_ROLE_USER, TL_ROLE_SEND, TL_ROLE_RECEIVE, TL_ROLE_COLLECTIVE };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (deficiencies); i++)
    for (guint one = 0; one < G_N_ELEMENTS (roles); one++)
      for (guint other = 0; other < one; other++)
        g_assert_cmpfloat (
            find_least_distance (tl_theme_get (i % 2 == 0), roles[one], roles[other], i / 2), >=,
            LEAST_DISTANCE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/palette/roles", test_roles);
  return g_test_run ();
}
