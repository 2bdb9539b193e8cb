#pragma once

#include <glib.h>

#define TL_ERROR (tl_error_quark ())

typedef enum
{
  TL_ERROR_NOT_A_TRACE, /* no reader knows the file */
  TL_ERROR_UNREADABLE,  /* the system refused, or the file changed while it was read */
  TL_ERROR_INCOMPLETE,  /* a companion file is missing, or nothing was recorded */
  TL_ERROR_DAMAGED,
  TL_ERROR_UNSUPPORTED, /* a known format in a version that is not read */
  TL_ERROR_LIMIT,
  TL_ERROR_NO_MEMORY,
} TlError;

GQuark tl_error_quark (void);

/* Sets TL_ERROR_NO_MEMORY and returns FALSE. */
gboolean tl_error_no_memory (GError **error);
