#pragma once

#include <adwaita.h>

/* What the window shows with no trace open. Emits "chosen" with the GFile of a sample or a
 * recent trace. */
#define TL_TYPE_WELCOME (tl_welcome_get_type ())
G_DECLARE_FINAL_TYPE (TlWelcome, tl_welcome, TL, WELCOME, AdwBin)
