#include "tl-hpc-values.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

typedef struct
{
  const char *name; /* interned */
  double stated[2]; /* of the node in hand: exclusive and inclusive */
  gboolean is_stated;
} Metric;

struct _TlHpcValues
{
  TlBuilder *builder;
  GArray *metrics;
  GHashTable *numbers; /* plus one, by interned name */
  GArray *stated;      /* the numbers of the metrics that the node in hand has */
  TlIdMap tables;      /* by track and metric */
  GPtrArray *writers;
  guint64 n_not_finite;
};

static TlUnit
guess_unit (const char *name)
{
  if (g_str_has_suffix (name, ":CfVar"))
    return TL_UNIT_NONE;
  if (strstr (name, "(sec)") != NULL || strstr (name, "(s)") != NULL)
    return TL_UNIT_SECONDS;
  if (strstr (name, "(usec)") != NULL || strstr (name, "(us)") != NULL)
    return TL_UNIT_MICROSECONDS;
  if (g_str_has_prefix (name, "perf::task-clock") || g_str_has_prefix (name, "perf::cpu-clock"))
    return TL_UNIT_NANOSECONDS;
  return strstr (name, "(B)") != NULL || g_str_has_prefix (name, "Bytes ")
                 || g_str_has_prefix (name, "IO Bytes ")
             ? TL_UNIT_BYTES
             : TL_UNIT_NONE;
}

static void
append (TlHpcValues *self, guint32 track, guint32 metric, guint32 context, const double values[2])
{
  guint32 table = tl_id_map_lookup (&self->tables, tl_id_pair (track, metric));

  if (G_UNLIKELY (!isfinite (values[0]) || !isfinite (values[1])))
    {
      self->n_not_finite++;
      return;
    }

  if (G_UNLIKELY (table == TL_NONE))
    {
      table = self->writers->len;
      g_ptr_array_add (
          self->writers,
          tl_builder_add_values (
              self->builder, track,
              &(TlMetric){ .name = g_array_index (self->metrics, Metric, metric).name }));
      if (!tl_id_map_insert (&self->tables, tl_id_pair (track, metric), table))
        tl_builder_fail (self->builder);
    }

  tl_values_append (self->writers->pdata[table], context, values[0], values[1]);
}

TlHpcValues *
tl_hpc_values_new (TlBuilder *builder)
{
  TlHpcValues *self = g_new (TlHpcValues, 1);

  *self = (TlHpcValues){ .builder = builder,
                         .metrics = g_array_new (FALSE, FALSE, sizeof (Metric)),
                         .numbers = g_hash_table_new (NULL, NULL),
                         .stated = g_array_new (FALSE, FALSE, sizeof (guint32)),
                         .writers = g_ptr_array_new () };
  return self;
}

void
tl_hpc_values_free (TlHpcValues *self)
{
  tl_oddity_report (&(TlOddity){ self->n_not_finite, TL_NO_OFFSET }, self->builder, NULL,
                    _ ("A value that is not a finite number was left out"));
  g_array_unref (self->metrics);
  g_hash_table_unref (self->numbers);
  g_array_unref (self->stated);
  tl_id_map_clear (&self->tables);
  g_ptr_array_unref (self->writers);
  g_free (self);
}

guint32
tl_hpc_values_add_metric (TlHpcValues *self, const TlMetric *metric)
{
  const char *name = tl_symbols_intern (tl_builder_get_symbols (self->builder), metric->name);
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, name));
  TlMetric added = *metric;

  if (number > 0)
    return number - 1;

  if (added.unit == TL_UNIT_NONE)
    added.unit = guess_unit (name);
  if (added.description != NULL
      && (*added.description == '\0' || g_str_equal (added.description, name)))
    added.description = NULL;

  tl_builder_add_metric (self->builder, &added);
  g_array_append_vals (self->metrics, &(Metric){ .name = name }, 1);
  g_hash_table_insert (self->numbers, (gpointer) name, GUINT_TO_POINTER (self->metrics->len));
  return self->metrics->len - 1;
}

void
tl_hpc_values_add (TlHpcValues *self, guint32 track, guint32 metric, guint32 context, double value)
{
  if (value != 0)
    append (self, track, metric, context, (const double[]){ value, 0 });
}

void
tl_hpc_values_state (TlHpcValues *self, guint32 number, gboolean is_inclusive, double value)
{
  Metric *metric = &g_array_index (self->metrics, Metric, number);

  if (!metric->is_stated)
    g_array_append_val (self->stated, number);
  metric->is_stated = TRUE;
  metric->stated[is_inclusive != FALSE] = value;
}

void
tl_hpc_values_end_node (TlHpcValues *self, guint32 context, gboolean is_line)
{
  for (guint i = 0; i < self->stated->len; i++)
    {
      guint32 number = g_array_index (self->stated, guint32, i);
      Metric *metric = &g_array_index (self->metrics, Metric, number);

      if (is_line)
        metric->stated[TRUE] = metric->stated[FALSE];
      if (context != TL_NONE && (metric->stated[FALSE] != 0 || metric->stated[TRUE] != 0))
        append (self, TL_NONE, number, context, metric->stated);
      *metric = (Metric){ .name = metric->name };
    }

  g_array_set_size (self->stated, 0);
}

void
tl_hpc_values_seal (TlHpcValues *self)
{
  tl_builder_seal (self->builder);
  tl_id_map_clear (&self->tables);
  g_ptr_array_set_size (self->writers, 0);
}

void
tl_hpc_set_display (TlMetric *metric, guint show, gboolean has_share, const char *format)
{
  static const TlMetricFlags flags[] = { TL_METRIC_HIDDEN, 0, TL_METRIC_INCLUSIVE_ONLY,
                                         TL_METRIC_SELF_ONLY, TL_METRIC_INTERNAL };

  metric->flags |=
      (show < G_N_ELEMENTS (flags) ? flags[show] : 0) | (has_share ? 0 : TL_METRIC_NO_SHARE);
  if (format != NULL && g_str_has_suffix (format, "%%"))
    {
      metric->unit = TL_UNIT_PERCENT;
      metric->flags |= TL_METRIC_NO_SHARE;
    }
}

void
tl_hpc_append_name (GString *formula, const char *name)
{
  g_string_append_c (formula, '"');
  for (; *name != '\0'; name++)
    {
      if (*name == '"' || *name == '\\')
        g_string_append_c (formula, '\\');
      g_string_append_c (formula, *name);
    }
  g_string_append_c (formula, '"');
}

/* A reference to nothing becomes a name that no metric has, and the user is then told so. */
char *
tl_hpc_translate_formula (const char *formula, TlHpcReferenceFunc func, gpointer user_data)
{
  GString *text = g_string_new (NULL);

  while (*formula != '\0' && text->len < TL_LONGEST_LINE_BYTES)
    if ((*formula == '$' || *formula == '#') && g_ascii_isdigit (formula[1]))
      {
        char *end;
        guint64 number = g_ascii_strtoull (formula + 1, &end, 10);
        const char *name = number < G_MAXUINT32 ? func ((guint32) number, user_data) : NULL;
        g_autofree char *written = g_strndup (formula, (gsize) (end - formula));

        tl_hpc_append_name (text, name != NULL ? name : written);
        formula = end;
      }
    else
      {
        g_string_append_c (text, *formula++);
      }

  return g_string_free (text, FALSE);
}
