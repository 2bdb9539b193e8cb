/* A comparison as text. */

#include "tl-comparison.h"
#include "tl-output.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

void
tl_comparison_write_csv (const TlComparison *self, FILE *stream)
{
  fputs ("depth,function,before,after,difference,ratio,self before,self after\n", stream);
  for (guint32 path = TL_ROOT; (path = tl_comparison_get_next_path (self, path)) != TL_ROOT;)
    {
      const TlChange *change = &self->paths[path];
      const double values[] = { change->inclusive[TL_BEFORE],      change->inclusive[TL_AFTER],
                                tl_change_get_difference (change), tl_change_get_ratio (change),
                                change->exclusive[TL_BEFORE],      change->exclusive[TL_AFTER] };

      fprintf (stream, "%u,", change->depth);
      tl_write_csv_string (stream, change->function->name);
      for (guint i = 0; i < G_N_ELEMENTS (values); i++)
        {
          fputc (',', stream);
          if (isfinite (values[i]))
            tl_write_number (stream, values[i]);
        }
      fputc ('\n', stream);
    }
}

char *
tl_change_format_difference (const TlChange *self, TlUnit unit)
{
  double difference = tl_change_get_difference (self);

  if (difference == 0)
    return g_strdup ("0");
  return g_strconcat (difference > 0 ? "+" : "−", tl_format_value (fabs (difference), unit).text,
                      NULL);
}

char *
tl_change_format_ratio (const TlChange *self)
{
  double ratio = tl_change_get_ratio (self);

  if (self->inclusive[TL_BEFORE] == 0)
    return g_strdup (self->inclusive[TL_AFTER] != 0 ? _ ("new") : "");
  if (self->inclusive[TL_AFTER] == 0)
    return g_strdup (_ ("gone"));
  return g_strdup_printf (ratio >= 100 ? "%.0f×" : ratio >= 0.01 ? "%.2f×" : "%.1g×", ratio);
}
