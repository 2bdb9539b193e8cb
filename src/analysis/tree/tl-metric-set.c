#include "tl-metric-set.h"

static void
clear_set (gpointer data)
{
  TlMetricSet *self = data;

  g_object_unref (self->trace);
  g_free (self->added);
  g_string_chunk_free (self->strings);
}

static void
keep_strings (TlMetricSet *self, TlMetric *metric)
{
  const char **strings[] = { &metric->name, &metric->title, &metric->description,
                             &metric->formula };

  for (guint i = 0; i < G_N_ELEMENTS (strings); i++)
    if (*strings[i] != NULL)
      *strings[i] = g_string_chunk_insert (self->strings, *strings[i]);
}

TlMetricSet *
tl_metric_set_new (TlTrace *trace)
{
  TlMetricSet *self = g_atomic_rc_box_new0 (TlMetricSet);

  self->trace = g_object_ref (trace);
  self->n_metrics = self->n_own = tl_trace_get_n_metrics (trace);
  self->strings = g_string_chunk_new (256);
  return self;
}

TlMetricSet *
tl_metric_set_new_with (const TlMetricSet *self, guint id, const TlAddedMetric *added)
{
  TlMetricSet *copy;

  g_return_val_if_fail (id >= self->n_own && id <= self->n_metrics, NULL);

  copy = tl_metric_set_new (self->trace);
  copy->n_metrics = MAX (self->n_metrics, id + 1);
  copy->added = g_new (TlAddedMetric, copy->n_metrics - copy->n_own);
  for (guint i = 0; i < copy->n_metrics - copy->n_own; i++)
    {
      copy->added[i] = copy->n_own + i == id ? *added : self->added[i];
      keep_strings (copy, &copy->added[i].metric);
    }

  return copy;
}

TlMetricSet *
tl_metric_set_ref (TlMetricSet *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_metric_set_unref (TlMetricSet *self)
{
  g_atomic_rc_box_release_full (self, clear_set);
}

guint
tl_metric_set_find (const TlMetricSet *self, const char *name)
{
  guint by_name = TL_NONE, by_title = TL_NONE;

  for (guint id = 0; id < self->n_metrics && *name != '\0'; id++)
    {
      const TlMetric *metric = tl_metric_set_get (self, id);

      if (g_str_equal (metric->name, name))
        return id;
      if (g_ascii_strcasecmp (metric->name, name) == 0)
        by_name = MIN (by_name, id);
      if (metric->title != NULL && g_ascii_strcasecmp (metric->title, name) == 0)
        by_title = MIN (by_title, id);
    }

  return by_name != TL_NONE ? by_name : by_title;
}
