#include "tl-tree-columns.h"

#include <glib/gi18n.h>

#define NAME_WIDTH 300
#define WIDE_NAME_WIDTH 400
#define SOURCE_WIDTH 130
#define VALUE_WIDTH 144
#define BARE_VALUE_WIDTH 100
#define TITLE_CHARACTER_WIDTH 7
#define WIDEST_VALUE 240
#define LEAST_WIDTH 48
#define MOST_METRICS_AT_FIRST 8

struct _TlTreeColumns
{
  GObject parent_instance;

  TlMetricSet *metrics;
  GArray *columns;
  gboolean name_was_resized;
  int view_width;
  int scroll_x;
};

static guint changed_signal, moved_signal, wanted_signal;

G_DEFINE_FINAL_TYPE (TlTreeColumns, tl_tree_columns, G_TYPE_OBJECT)

static TlTreeColumn *
get_column (TlTreeColumns *self, guint index)
{
  return &g_array_index (self->columns, TlTreeColumn, index);
}

/* The function takes what the others leave, but never so much that no value is in sight. */
static int
place (TlTreeColumns *self)
{
  int others = 0, name = get_column (self, 0)->wanted_width, x;

  for (guint i = 1; i < self->columns->len; i++)
    {
      TlTreeColumn *column = get_column (self, i);

      column->width = column->is_empty ? 0 : column->wanted_width;
      others += column->width;
    }

  if (!self->name_was_resized)
    name = MAX (name, self->view_width - others);
  name = MAX (MIN (name, self->view_width - MIN (others, VALUE_WIDTH)), LEAST_WIDTH);
  get_column (self, 0)->width = name;

  x = name - self->scroll_x;
  for (guint i = 1; i < self->columns->len; i++)
    {
      get_column (self, i)->x = x;
      x += get_column (self, i)->width;
    }

  return name + others;
}

static void
announce (TlTreeColumns *self, guint signal)
{
  place (self);
  g_signal_emit (self, signal, 0);
}

/* Statistics go after the metric that they are of, and all others before the source if that is
 * last. */
static guint
find_place (TlTreeColumns *self, guint metric)
{
  guint base = tl_metric_set_get_base (self->metrics, metric), end = self->columns->len;

  for (guint i = end - 1; i > 0; i--)
    if (tl_tree_column_has_values (get_column (self, i))
        && tl_metric_set_get_base (self->metrics, get_column (self, i)->metric) == base)
      return i + 1;
  return end - (get_column (self, end - 1)->metric == TL_COLUMN_SOURCE);
}

static void
add_value_column (TlTreeColumns *self, guint id, gboolean is_exclusive)
{
  const TlMetric *metric = tl_metric_set_get (self->metrics, id);
  guint nearest = tl_tree_columns_find (self, id, is_exclusive);
  int title_width =
      (int) MIN ((g_utf8_strlen (metric->title, -1) + 5) * TITLE_CHARACTER_WIDTH, WIDEST_VALUE);
  TlTreeColumn column = {
    .metric = id,
    .is_exclusive = is_exclusive,
    .wanted_width =
        MAX (title_width, metric->flags & TL_METRIC_NO_SHARE ? BARE_VALUE_WIDTH : VALUE_WIDTH),
  };

  if (!(metric->flags & (is_exclusive ? TL_METRIC_INCLUSIVE_ONLY : TL_METRIC_SELF_ONLY))
      && (nearest == TL_NONE || get_column (self, nearest)->is_exclusive != is_exclusive))
    g_array_insert_val (self->columns, find_place (self, id), column);
}

static void
set_chosen (TlTreeColumns *self, guint metric, gboolean is_chosen)
{
  if (is_chosen && metric != TL_COLUMN_SOURCE)
    {
      add_value_column (self, metric, FALSE);
      add_value_column (self, metric, TRUE);
    }
  else if (is_chosen && !tl_tree_columns_has_metric (self, metric))
    {
      g_array_append_vals (self->columns,
                           &(TlTreeColumn){ .metric = metric, .wanted_width = SOURCE_WIDTH }, 1);
    }

  while (!is_chosen && tl_tree_columns_has_metric (self, metric))
    g_array_remove_index (self->columns, tl_tree_columns_find (self, metric, FALSE));
}

static gboolean
has_no_times (const TlMetric *metric)
{
  return metric->source == TL_METRIC_STORED || metric->source == TL_METRIC_STATED
         || metric->source == TL_METRIC_DERIVED;
}

static gboolean
has_sources (TlTrace *trace)
{
  const TlSymbols *symbols = tl_trace_get_symbols (trace);

  for (guint32 i = 0; i < tl_symbols_get_n_functions (symbols); i++)
    if (tl_symbols_get_functions (symbols)[i].file != NULL
        || tl_symbols_get_functions (symbols)[i].module != NULL)
      return TRUE;
  return FALSE;
}

static void
tl_tree_columns_finalize (GObject *object)
{
  tl_metric_set_unref (TL_TREE_COLUMNS (object)->metrics);
  g_array_unref (TL_TREE_COLUMNS (object)->columns);

  G_OBJECT_CLASS (tl_tree_columns_parent_class)->finalize (object);
}

static void
tl_tree_columns_class_init (TlTreeColumnsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_tree_columns_finalize;

  changed_signal = g_signal_new ("changed", TL_TYPE_TREE_COLUMNS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  moved_signal = g_signal_new ("moved", TL_TYPE_TREE_COLUMNS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
  wanted_signal = g_signal_new ("wanted", TL_TYPE_TREE_COLUMNS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
tl_tree_columns_init (TlTreeColumns *self)
{
  self->columns = g_array_new (FALSE, FALSE, sizeof (TlTreeColumn));
}

TlTreeColumns *
tl_tree_columns_new (TlMetricSet *metrics)
{
  TlTreeColumns *self = g_object_new (TL_TYPE_TREE_COLUMNS, NULL);
  TlTreeColumn name = { .metric = TL_COLUMN_FUNCTION,
                        .wanted_width =
                            tl_trace_has_sites (metrics->trace) ? WIDE_NAME_WIDTH : NAME_WIDTH };
  guint n_chosen = 0;

  self->metrics = tl_metric_set_ref (metrics);
  g_array_append_val (self->columns, name);
  set_chosen (self, TL_COLUMN_SOURCE, has_sources (metrics->trace));

  for (guint id = 0; id < metrics->n_metrics; id++)
    {
      const TlMetric *metric = tl_metric_set_get (metrics, id);

      if (id == tl_trace_get_main_metric (metrics->trace)
          || (!(metric->flags & (TL_METRIC_HIDDEN | TL_METRIC_INTERNAL | TL_METRIC_EMPTY))
              && (!has_no_times (metric) || n_chosen++ + 1 < MOST_METRICS_AT_FIRST)))
        set_chosen (self, id, TRUE);
    }

  place (self);
  return self;
}

void
tl_tree_columns_set_metrics (TlTreeColumns *self, TlMetricSet *metrics)
{
  g_autoptr (TlMetricSet) old = self->metrics;

  self->metrics = tl_metric_set_ref (metrics);
  for (guint id = tl_trace_get_n_metrics (old->trace); id < old->n_metrics; id++)
    if (id >= metrics->n_metrics || (tl_metric_set_get (metrics, id)->flags & TL_METRIC_INTERNAL))
      set_chosen (self, id, FALSE);
  announce (self, changed_signal);
}

guint
tl_tree_columns_get_length (TlTreeColumns *self)
{
  return self->columns->len;
}

const TlTreeColumn *
tl_tree_columns_get (TlTreeColumns *self, guint index)
{
  return get_column (self, index);
}

char *
tl_tree_columns_dup_title (TlTreeColumns *self, guint index, const char *separator)
{
  const TlTreeColumn *column = get_column (self, index);
  const TlMetric *metric;

  if (!tl_tree_column_has_values (column))
    return g_strdup (column->metric == TL_COLUMN_FUNCTION ? _ ("Function") : _ ("Source"));

  metric = tl_metric_set_get (self->metrics, column->metric);
  return g_strjoin (separator, metric->title,
                    metric->flags & TL_METRIC_SELF_ONLY
                        ? NULL
                        : tl_describe_side (self->metrics->trace, column->is_exclusive),
                    NULL);
}

guint
tl_tree_columns_find (TlTreeColumns *self, guint metric, gboolean is_exclusive)
{
  guint nearest = TL_NONE;

  for (guint i = 0; i < self->columns->len; i++)
    if (get_column (self, i)->metric == metric
        && (nearest == TL_NONE || get_column (self, i)->is_exclusive == is_exclusive))
      nearest = i;
  return nearest;
}

gboolean
tl_tree_columns_has_metric (TlTreeColumns *self, guint metric)
{
  return tl_tree_columns_find (self, metric, FALSE) != TL_NONE;
}

GArray *
tl_tree_columns_list_metrics (TlTreeColumns *self)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree guint8 *is_listed = g_new0 (guint8, self->metrics->n_metrics + 1);

  for (guint i = 0; i < self->columns->len; i++)
    {
      const TlTreeColumn *column = get_column (self, i);

      if (tl_tree_column_has_values (column) && !column->is_empty && !is_listed[column->metric])
        {
          is_listed[column->metric] = TRUE;
          g_array_append_val (ids, column->metric);
        }
    }

  return ids;
}

void
tl_tree_columns_choose (TlTreeColumns *self,
                        const guint *metrics,
                        gsize n_metrics,
                        gboolean are_chosen)
{
  for (gsize i = 0; i < n_metrics; i++)
    if (metrics[i] < self->metrics->n_metrics || metrics[i] == TL_COLUMN_SOURCE)
      set_chosen (self, metrics[i], are_chosen);
  announce (self, changed_signal);
}

void
tl_tree_columns_show (TlTreeColumns *self, guint metric)
{
  g_signal_emit (self, wanted_signal, 0, tl_tree_columns_find (self, metric, TRUE));
}

void
tl_tree_columns_remove (TlTreeColumns *self, guint index)
{
  if (index == 0 || index >= self->columns->len)
    return;

  g_array_remove_index (self->columns, index);
  announce (self, changed_signal);
}

void
tl_tree_columns_move (TlTreeColumns *self, guint from, guint to)
{
  TlTreeColumn column;

  if (MIN (from, to) == 0 || MAX (from, to) >= self->columns->len)
    return;

  column = *get_column (self, from);
  g_array_insert_val (g_array_remove_index (self->columns, from), to, column);
  announce (self, changed_signal);
}

void
tl_tree_columns_resize (TlTreeColumns *self, guint index, int width)
{
  /* Or the function would give way, and the edge that is held would not move. */
  get_column (self, 0)->wanted_width = get_column (self, 0)->width;
  self->name_was_resized = TRUE;
  get_column (self, index)->wanted_width = MAX (width, LEAST_WIDTH);
  announce (self, changed_signal);
}

void
tl_tree_columns_hide_empty (TlTreeColumns *self, const TlCallTree *tree)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->columns->len; i++)
    {
      TlTreeColumn *column = get_column (self, i);
      gboolean is_empty = column->metric < tl_trace_get_n_metrics (self->metrics->trace)
                          && has_no_times (tl_metric_set_get (self->metrics, column->metric))
                          && !tl_call_tree_has_values (tree, column->metric);

      has_changed |= is_empty != column->is_empty;
      column->is_empty = is_empty;
    }

  if (has_changed)
    announce (self, changed_signal);
}

int
tl_tree_columns_lay_out (TlTreeColumns *self, int width, int scroll_x)
{
  if (width != self->view_width || scroll_x != self->scroll_x)
    {
      self->view_width = width;
      self->scroll_x = scroll_x;
      announce (self, moved_signal);
    }

  return place (self);
}

gboolean
tl_tree_columns_is_in_sight (TlTreeColumns *self, guint index)
{
  const TlTreeColumn *column = get_column (self, index);

  return index == 0
         || (column->width > 0 && column->x + column->width > get_column (self, 0)->width
             && column->x < self->view_width);
}

guint
tl_tree_columns_find_at (TlTreeColumns *self, double x)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (x < get_column (self, i)->x + get_column (self, i)->width)
      return i;
  return TL_NONE;
}

guint
tl_tree_columns_step (TlTreeColumns *self, guint index, int step)
{
  for (guint i = index + (guint) step; i < self->columns->len; i += (guint) step)
    if (!get_column (self, i)->is_empty)
      return i;
  return index;
}

const char *
tl_describe_side (TlTrace *trace, gboolean is_exclusive)
{
  if (tl_trace_has_launches (trace))
    return is_exclusive ? _ ("own") : _ ("with all it launched");
  return is_exclusive ? _ ("exclusive") : _ ("inclusive");
}
