#include "tl-error.h"

#include <glib/gi18n-lib.h>

G_DEFINE_QUARK (tl_error, tl_error)

gboolean
tl_error_no_memory (GError **error)
{
  g_set_error_literal (error, TL_ERROR, TL_ERROR_NO_MEMORY,
                       _ ("There is not enough memory for this trace"));
  return FALSE;
}
