#include "tl-comparison.h"

#include "tl-costs.h"
#include "tl-error.h"
#include "tl-time-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

/* A path while the tree grows. Parents come before their children. */
typedef struct
{
  guint32 parent;
  guint32 function; /* its number in the match */
  guint32 first_child;
  guint32 next_sibling;
  double exclusive[TL_N_SIDES];
  double callees[TL_N_SIDES]; /* these are listed elsewhere, so no caller takes them over */
  double inclusive[TL_N_SIDES];
} Node;

typedef struct
{
  const TlNameMatch *match;
  TlVector nodes;
  TlIdMap children;
  TlChange *functions; /* by number */
  guint8 *n_owners;    /* by number: in how many of the traces it is the program's own code */
  gboolean failed;

  /* Of the side in hand. */
  TlSide side;
  TlTrace *trace;
  guint metric;
  double factor;
  guint32 *node_of_context;
} Merge;

static gboolean
can_sum (const TlMetric *metric)
{
  return metric->source != TL_METRIC_DERIVED && metric->source != TL_METRIC_STATED
         && !(metric->flags & (TL_METRIC_INTERNAL | TL_METRIC_EMPTY));
}

static guint
find_by_name (TlTrace *trace, const char *name)
{
  guint found = TL_NONE;

  for (guint id = 0; id < tl_trace_get_n_metrics (trace); id++)
    {
      const TlMetric *metric = tl_trace_get_metric (trace, id);

      if (can_sum (metric) && g_str_equal (metric->name, name))
        return id;
      if (can_sum (metric) && found == TL_NONE && g_ascii_strcasecmp (metric->name, name) == 0)
        found = id;
    }

  return found;
}

/* Only samples can say what happens in a range of times. */
static guint
find_time (TlTrace *trace, gboolean needs_times)
{
  for (guint id = 0; id < tl_trace_get_n_metrics (trace); id++)
    {
      const TlMetric *metric = tl_trace_get_metric (trace, id);

      if (can_sum (metric) && tl_unit_get_ns (metric->unit) > 0
          && !(needs_times && metric->source == TL_METRIC_STORED))
        return id;
    }

  return TL_NONE;
}

/* Each tool has its own name for time. */
static guint
find_partner (TlTrace *before, guint metric, TlTrace *after)
{
  guint partner = find_by_name (after, tl_trace_get_metric (before, metric)->name);

  if (!can_sum (tl_trace_get_metric (before, metric)))
    return TL_NONE;
  return partner == TL_NONE && metric == find_time (before, FALSE) ? find_time (after, FALSE)
                                                                   : partner;
}

static gboolean
choose_metrics (const TlComparisonRequest *request, guint *metrics, GError **error)
{
  TlTrace *before = request->traces[TL_BEFORE], *after = request->traces[TL_AFTER];
  g_autoptr (GPtrArray) shared = tl_comparison_list_metrics (before, after);
  g_autoptr (GString) names = g_string_new (NULL);
  const char *name = request->metric;

  if (name == NULL && tl_filter_has_times (&request->filters[TL_BEFORE]))
    {
      metrics[TL_BEFORE] = find_time (before, TRUE);
      metrics[TL_AFTER] = find_time (after, TRUE);
      if (metrics[TL_BEFORE] != TL_NONE && metrics[TL_AFTER] != TL_NONE)
        return TRUE;
    }

  if (shared->len == 0)
    {
      g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                           _ ("The two traces have no metric in common"));
      return FALSE;
    }

  metrics[TL_BEFORE] =
      find_by_name (before, name != NULL ? name : ((const TlMetric *) shared->pdata[0])->name);
  metrics[TL_AFTER] =
      metrics[TL_BEFORE] != TL_NONE ? find_partner (before, metrics[TL_BEFORE], after) : TL_NONE;
  if (metrics[TL_AFTER] != TL_NONE)
    return TRUE;

  for (guint i = 0; i < shared->len; i++)
    g_string_append_printf (names, "%s\"%s\"", i > 0 ? ", " : "",
                            ((const TlMetric *) shared->pdata[i])->name);
  g_set_error (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
               _ ("The two traces have no metric \"%s\" that adds up; they share %s"), name,
               names->str);
  return FALSE;
}

static guint32
get_child (Merge *self, guint32 parent, guint32 function)
{
  guint32 child = tl_id_map_lookup (&self->children, tl_id_pair (parent, function));
  Node *node;

  if (child != TL_NONE)
    return child;

  child = (guint32) self->nodes.length;
  if (child == G_MAXINT32
      || !tl_id_map_insert (&self->children, tl_id_pair (parent, function), child)
      || (node = tl_vector_push (&self->nodes, Node)) == NULL)
    {
      self->failed = TRUE;
      return TL_ROOT;
    }

  *node = (Node){ .parent = parent,
                  .function = function,
                  .next_sibling = tl_vector_at (&self->nodes, Node, parent).first_child };
  tl_vector_at (&self->nodes, Node, parent).first_child = child;
  return child;
}

static guint8 *
count_owners (const TlNameMatch *match, TlTrace *const *traces)
{
  guint8 *counts = g_new0 (guint8, match->functions->len);

  for (TlSide side = 0; side < TL_N_SIDES; side++)
    for (guint32 id = TL_ROOT + 1;
         id < tl_symbols_get_n_functions (tl_trace_get_symbols (traces[side])); id++)
      {
        const TlFunction *function = tl_trace_get_function (traces[side], id);

        counts[match->ids[side][id]] += function->namesake == id
                                        && function->role != TL_ROLE_LIBRARY
                                        && function->role != TL_ROLE_RUNTIME;
      }

  return counts;
}

/* What stands above the code that both share keeps its exclusive cost, as a row at the top. */
static void
place_contexts (Merge *self, guint8 *is_above)
{
  TlTrace *trace = self->trace;
  const TlContext *contexts = tl_trace_get_contexts (trace);
  guint32 n_contexts = tl_trace_get_n_contexts (trace);

  for (guint32 id = n_contexts; id-- > TL_ROOT + 1;)
    {
      gboolean is_own =
          self->n_owners[self->match
                             ->ids[self->side][tl_trace_get_context_frame (trace, id)->function]]
          == TL_N_SIDES;

      is_above[contexts[id].parent] |= is_own || is_above[id];
      is_above[id] &= !is_own;
    }

  is_above[TL_ROOT] = TRUE;
  self->node_of_context[TL_ROOT] = get_child (self, TL_ROOT, TL_ROOT);
  for (guint32 id = TL_ROOT + 1; id < n_contexts && !self->failed; id++)
    {
      const TlFrame *frame = tl_trace_get_context_frame (trace, id);
      guint32 parent = contexts[id].parent;

      is_above[id] &= is_above[parent];
      self->node_of_context[id] =
          tl_edge_is_lexical (frame->edge)
              ? self->node_of_context[parent]
              : get_child (self, is_above[parent] ? TL_ROOT : self->node_of_context[parent],
                           self->match->ids[self->side][frame->function]);
    }
}

static void
add_cost (guint metric, guint32 context, double own, double callees, gpointer user_data)
{
  Merge *self = user_data;
  const TlFrame *frame;
  Node *node;

  if (metric != self->metric || !isfinite (own + callees))
    return;

  frame = tl_trace_get_context_frame (self->trace, context);
  node = &tl_vector_at (&self->nodes, Node, self->node_of_context[context]);
  node->exclusive[self->side] += own * self->factor;
  node->callees[self->side] += callees * self->factor;
  self->functions[self->match->ids[self->side][frame->host != 0 ? frame->host : frame->function]]
      .exclusive[self->side] += own * self->factor;
}

static void
add_side (Merge *self, const TlFilter *filter, GCancellable *cancellable)
{
  g_autofree guint8 *is_above = g_try_new0 (guint8, tl_trace_get_n_contexts (self->trace));
  g_autofree guint32 *nodes = g_try_new0 (guint32, tl_trace_get_n_contexts (self->trace));

  self->failed |= is_above == NULL || nodes == NULL;
  self->node_of_context = nodes;
  if (!self->failed)
    place_contexts (self, is_above);
  if (!self->failed)
    tl_costs_visit (self->trace, filter, add_cost, self, cancellable);
  self->node_of_context = NULL;
}

static guint
count_tracks (TlTrace *trace, guint metric, const TlFilter *filter)
{
  static const TlSeriesKind kinds[] = {
    [TL_METRIC_SPAN_TIME] = TL_SERIES_LANE,       [TL_METRIC_SPAN_WAITING] = TL_SERIES_LANE,
    [TL_METRIC_SPAN_COUNT] = TL_SERIES_LANE,      [TL_METRIC_ALLOCATED] = TL_SERIES_BIRTHS,
    [TL_METRIC_LIVE_AT_PEAK] = TL_SERIES_BIRTHS,  [TL_METRIC_LIVE_AT_END] = TL_SERIES_BIRTHS,
    [TL_METRIC_CHARGED] = TL_SERIES_CHARGES,      [TL_METRIC_ACCRUED] = TL_SERIES_CHARGES,
    [TL_METRIC_SAMPLED_TIME] = TL_SERIES_SAMPLES,
  };
  TlMetricSource source = tl_trace_get_metric (trace, metric)->source;
  g_autofree guint8 *has_some = g_new0 (guint8, tl_trace_get_n_tracks (trace) + 1);
  gsize n_series, n_tables;
  const TlSeries *series = tl_trace_get_series (trace, kinds[source], TL_NONE, &n_series);
  const TlTable *tables = tl_trace_get_tables (trace, TL_TABLE_VALUES, &n_tables);
  guint count = 0;

  for (gsize i = 0; i < n_series && source != TL_METRIC_STORED; i++)
    has_some[series[i].track] |= series[i].kind != TL_SERIES_CHARGES || series[i].index == metric;
  for (gsize i = 0; i < n_tables; i++)
    if (tables[i].metric == metric && tables[i].track != TL_NONE && tables[i].rows.n_rows > 0)
      has_some[tables[i].track] = TRUE;

  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    count += has_some[track] && tl_filter_accepts_track (filter, track);
  return MAX (count, 1);
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  const TlChange *left = a, *right = b;
  double left_change = fabs (tl_change_get_difference (left)),
         right_change = fabs (tl_change_get_difference (right));

  if (left_change != right_change)
    return TL_COMPARE (right_change, left_change);
  if (left->inclusive[TL_AFTER] != right->inclusive[TL_AFTER])
    return TL_COMPARE (right->inclusive[TL_AFTER], left->inclusive[TL_AFTER]);
  return g_strcmp0 (left->function->name, right->function->name);
}

/* Until its children are laid out, a path's `first_child` is its node. */
static TlChange
make_change (const Merge *self, guint32 id, guint32 parent, guint32 depth)
{
  const Node *node = &tl_vector_at (&self->nodes, Node, id);
  TlChange change = { .function =
                          id != TL_ROOT ? self->match->functions->pdata[node->function] : NULL,
                      .parent = parent,
                      .depth = depth,
                      .first_child = id };

  for (TlSide side = 0; side < TL_N_SIDES; side++)
    {
      change.exclusive[side] = node->exclusive[side];
      change.inclusive[side] = node->inclusive[side] + node->callees[side];
    }

  return change;
}

static void
lay_out (const Merge *self, TlComparison *result)
{
  Node *nodes = self->nodes.data;
  TlChange *paths = result->paths;

  for (gsize id = self->nodes.length; id-- > TL_ROOT + 1;)
    for (TlSide side = 0; side < TL_N_SIDES; side++)
      {
        nodes[id].inclusive[side] += nodes[id].exclusive[side];
        nodes[nodes[id].parent].inclusive[side] += nodes[id].inclusive[side];
      }

  paths[result->n_paths++] = make_change (self, TL_ROOT, TL_ROOT, 0);
  for (guint32 path = 0; path < result->n_paths; path++)
    {
      guint32 first = result->n_paths;

      for (guint32 id = nodes[paths[path].first_child].first_child; id != TL_ROOT;
           id = nodes[id].next_sibling)
        if (nodes[id].inclusive[TL_BEFORE] != 0 || nodes[id].inclusive[TL_AFTER] != 0)
          paths[result->n_paths++] = make_change (self, id, path, paths[path].depth + 1);

      paths[path].first_child = first;
      paths[path].n_children = result->n_paths - first;
      qsort (paths + first, paths[path].n_children, sizeof (TlChange), compare_changes);
    }
}

static void
list_functions (const TlNameMatch *match, TlComparison *result)
{
  for (guint32 id = 0; id < match->functions->len; id++)
    {
      const double *values = result->functions[id].exclusive;

      if (values[TL_BEFORE] != 0 || values[TL_AFTER] != 0)
        result->functions[result->n_functions++] =
            (TlChange){ .function = match->functions->pdata[id],
                        .depth = 1,
                        .inclusive = { values[TL_BEFORE], values[TL_AFTER] },
                        .exclusive = { values[TL_BEFORE], values[TL_AFTER] } };
    }

  qsort (result->functions, result->n_functions, sizeof (TlChange), compare_changes);
}

TlComparison *
tl_comparison_new (const TlComparisonRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlComparison) self = g_atomic_rc_box_new0 (TlComparison);
  g_autoptr (TlNameMatch) match = NULL;
  g_autofree guint8 *n_owners = NULL;
  Merge merge = { 0 };
  guint metrics[TL_N_SIDES];
  TlUnit other_unit;

  if (!choose_metrics (request, metrics, error))
    return NULL;

  self->per_track = request->per_track;
  self->metric = tl_trace_get_metric (request->traces[TL_BEFORE], metrics[TL_BEFORE]);
  other_unit = tl_trace_get_metric (request->traces[TL_AFTER], metrics[TL_AFTER])->unit;
  self->unit = other_unit != self->metric->unit && tl_unit_get_ns (other_unit) > 0
                       && tl_unit_get_ns (self->metric->unit) > 0
                   ? TL_UNIT_NANOSECONDS
                   : self->metric->unit;

  merge.match = match = tl_name_match_new (request->traces[TL_BEFORE], request->traces[TL_AFTER]);
  n_owners = count_owners (match, request->traces);
  merge.n_owners = n_owners;
  merge.functions = self->functions = g_new0 (TlChange, match->functions->len);
  merge.failed = !tl_vector_reserve (&merge.nodes, sizeof (Node), 1);
  if (!merge.failed)
    tl_vector_at (&merge.nodes, Node, merge.nodes.length++) = (Node){ 0 };

  for (merge.side = 0; merge.side < TL_N_SIDES; merge.side++)
    {
      double unit_ns;

      merge.trace = self->traces[merge.side] = g_object_ref (request->traces[merge.side]);
      merge.metric = metrics[merge.side];
      unit_ns = tl_unit_get_ns (tl_trace_get_metric (merge.trace, merge.metric)->unit);
      self->n_tracks[merge.side] =
          count_tracks (merge.trace, merge.metric, &request->filters[merge.side]);
      merge.factor = (self->unit == TL_UNIT_NANOSECONDS && unit_ns > 0 ? unit_ns : 1)
                     / (self->per_track ? self->n_tracks[merge.side] : 1);
      add_side (&merge, &request->filters[merge.side], cancellable);
    }

  tl_id_map_clear (&merge.children);
  self->paths = merge.failed ? NULL : g_try_new (TlChange, merge.nodes.length);
  if (self->paths != NULL)
    lay_out (&merge, self);
  tl_vector_clear (&merge.nodes);
  list_functions (match, self);

  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || (self->paths == NULL && !tl_error_no_memory (error)))
    return NULL;
  return g_steal_pointer (&self);
}

TlComparison *
tl_comparison_ref (TlComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_comparison (gpointer data)
{
  TlComparison *self = data;

  g_clear_object (&self->traces[TL_BEFORE]);
  g_clear_object (&self->traces[TL_AFTER]);
  g_free (self->paths);
  g_free (self->functions);
}

void
tl_comparison_unref (TlComparison *self)
{
  g_atomic_rc_box_release_full (self, clear_comparison);
}

GPtrArray *
tl_comparison_list_metrics (TlTrace *before, TlTrace *after)
{
  GPtrArray *metrics = g_ptr_array_new ();

  for (guint id = 0; id < tl_trace_get_n_metrics (before); id++)
    if (find_partner (before, id, after) != TL_NONE)
      g_ptr_array_insert (metrics, id == tl_trace_get_main_metric (before) ? 0 : -1,
                          (gpointer) tl_trace_get_metric (before, id));
  return metrics;
}

guint32
tl_comparison_get_next_path (const TlComparison *self, guint32 path)
{
  const TlChange *paths = self->paths;

  if (paths[path].n_children > 0)
    return paths[path].first_child;

  for (; path != TL_ROOT; path = paths[path].parent)
    if (path + 1 < self->n_paths && paths[path + 1].parent == paths[path].parent)
      return path + 1;
  return TL_ROOT;
}
