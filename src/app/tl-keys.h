#pragma once

#include <gdk/gdk.h>

/* Keys that are chosen for where they lie, named after a QWERTY keyboard. X11 and Wayland both give
 * Linux's key codes plus 8. */
typedef enum
{
  TL_KEY_ELSEWHERE = 0,
  TL_KEY_W = 25,
  TL_KEY_U = 30,
  TL_KEY_I = 31,
  TL_KEY_O = 32,
  TL_KEY_A = 38,
  TL_KEY_S = 39,
  TL_KEY_D = 40,
  TL_KEY_J = 44,
  TL_KEY_K = 45,
  TL_KEY_L = 46,
} TlKeyPlace;

/* A key that is pressed with a modifier has no place. */
static inline guint
tl_key_get_place (guint code, GdkModifierType modifiers)
{
  return modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)
             ? TL_KEY_ELSEWHERE
             : code;
}

static inline gboolean
tl_key_moves_view (guint place)
{
  return place == TL_KEY_W || place == TL_KEY_A || place == TL_KEY_S || place == TL_KEY_D;
}
