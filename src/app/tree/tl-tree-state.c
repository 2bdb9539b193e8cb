#include "tl-tree-state.h"

#include "tl-query.h"

struct _TlTreeState
{
  GObject parent_instance;

  TlDocument *document;
  TlTreeColumns *columns;
  TlQuery *query;
  TlTreeQuestion question;
  GPtrArray *outer_roots; /* those that the root was entered from */
  gboolean is_paused;
  gboolean is_stale;
  gboolean is_revealing;
};

enum
{
  ASKED,
  ANSWERED,
  PICKED,
  METRICS_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TlTreeState, tl_tree_state, G_TYPE_OBJECT)

static void
ask (TlTreeState *self)
{
  self->is_stale = self->is_paused;
  if (!self->is_paused)
    tl_query_ask (self->query, tl_tree_question_copy (&self->question));
  g_signal_emit (self, signals[ASKED], 0);
}

static void
drop_roots (TlTreeState *self)
{
  g_clear_pointer (&self->question.root, tl_tree_pick_unref);
  g_ptr_array_set_size (self->outer_roots, 0);
}

static gpointer
answer (TlTrace *trace,
        const TlFilter *filter,
        gconstpointer question,
        GCancellable *cancellable,
        GError **error)
{
  return tl_tree_answer_new (question, filter, cancellable, error);
}

static void
adopt_answer (TlTreeState *self, TlTreeAnswer *answer)
{
  TlTreeQuestion *question = &self->question;
  const TlTreeRows *rows = answer->rows;

  g_clear_pointer (&question->totals, tl_totals_unref);
  question->totals = tl_totals_ref (answer->totals);
  tl_tree_search_unref (question->matches);
  question->matches = tl_tree_search_ref (answer->matches);

  if (answer->openings != NULL)
    {
      tl_openings_free (question->openings);
      question->openings = g_steal_pointer (&answer->openings);
    }
  if (answer->left_root)
    drop_roots (self);
  if (answer->target != NULL)
    tl_tree_state_take_pick (self, tl_tree_pick_ref (answer->target));
  if (rows == NULL)
    return;

  /* The user may have picked another row meanwhile. */
  if (question->from == NULL)
    answer->row = TL_NONE;
  else if (answer->row == TL_NONE
           || tl_call_tree_get_node (tl_tree_rows_get_tree (rows),
                                     tl_tree_rows_get_node (rows, answer->row))
                      ->key
                  != question->from->node.key)
    answer->row = tl_tree_rows_find_key (rows, question->from->node.key);
  tl_tree_columns_hide_empty (self->columns, tl_tree_rows_get_tree (rows));
}

static void
on_answered (gpointer owner, gpointer result, const GError *error)
{
  TlTreeState *self = owner;
  g_autoptr (TlTreeAnswer) answer = result;

  if (self->is_stale)
    return;

  if (answer != NULL)
    adopt_answer (self, answer);
  self->question.aim = TL_AIM_NONE;
  g_signal_emit (self, signals[ANSWERED], 0, answer, error);
}

static const TlQueryKind tree_query = { answer, on_answered, (GDestroyNotify) tl_tree_question_free,
                                        (GDestroyNotify) tl_tree_answer_free };

static void
on_focus_changed (TlTreeState *self, TlSelection *selection)
{
  const TlFocus *focus = tl_selection_get_focus (selection);

  if (focus == NULL || self->is_revealing)
    return;

  self->question.context = focus->context;
  tl_tree_state_aim (self, TL_AIM_CONTEXT);
}

/* Only a column that is there can be sorted by. Returns whether the order had to change. */
static gboolean
fit_order (TlTreeState *self)
{
  TlTreeOrder *order = &self->question.order;
  guint index = tl_tree_columns_find (self->columns, order->metric, order->by_exclusive);
  const TlTreeColumn *column;

  if (index == TL_NONE)
    {
      g_autoptr (GArray) ids = tl_tree_columns_list_metrics (self->columns);

      order->metric = ids->len > 0 ? g_array_index (ids, guint, 0) : TL_NONE;
      order->ascending = order->metric == TL_NONE;
    }

  column = tl_tree_columns_get (
      self->columns, tl_tree_columns_find (self->columns, order->metric, order->by_exclusive));
  if (index != TL_NONE && column->is_exclusive == order->by_exclusive)
    return FALSE;

  order->by_exclusive = column->is_exclusive;
  return TRUE;
}

static void
on_columns_changed (TlTreeState *self)
{
  if (fit_order (self))
    ask (self);
}

static void
tl_tree_state_dispose (GObject *object)
{
  TlTreeState *self = TL_TREE_STATE (object);

  self->is_paused = TRUE;
  g_clear_pointer (&self->query, tl_query_free);

  G_OBJECT_CLASS (tl_tree_state_parent_class)->dispose (object);
}

static void
tl_tree_state_finalize (GObject *object)
{
  TlTreeState *self = TL_TREE_STATE (object);

  tl_tree_question_clear (&self->question);
  g_ptr_array_unref (self->outer_roots);
  g_object_unref (self->columns);
  g_object_unref (self->document);

  G_OBJECT_CLASS (tl_tree_state_parent_class)->finalize (object);
}

static void
tl_tree_state_class_init (TlTreeStateClass *klass)
{
  static const char *const names[N_SIGNALS] = { "asked", "answered", "picked", "metrics-changed" };

  G_OBJECT_CLASS (klass)->dispose = tl_tree_state_dispose;
  G_OBJECT_CLASS (klass)->finalize = tl_tree_state_finalize;

  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], TL_TYPE_TREE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, i == ANSWERED ? 2 : 0, G_TYPE_POINTER, G_TYPE_POINTER);
}

static void
tl_tree_state_init (TlTreeState *self)
{
  self->outer_roots = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_tree_pick_unref);
  self->question.openings = tl_openings_new (0, TRUE);
  self->question.centre = TL_NONE;
}

TlTreeState *
tl_tree_state_new (TlDocument *document)
{
  TlTreeState *self = g_object_new (TL_TYPE_TREE_STATE, NULL);
  TlTrace *trace = tl_document_get_trace (document);

  self->document = g_object_ref (document);
  self->query = tl_query_new (&tree_query, document, self);
  self->question.metrics = tl_metric_set_new (trace);
  self->columns = tl_tree_columns_new (self->question.metrics);

  tl_watch (self->columns, "changed", on_columns_changed, self);
  tl_watch (tl_document_get_selection (document), "changed", ask, self);
  tl_watch (tl_document_get_selection (document), "focus-changed", on_focus_changed, self);
  tl_tree_state_sort (self, tl_trace_get_main_metric (trace), FALSE);
  return self;
}

TlDocument *
tl_tree_state_get_document (TlTreeState *self)
{
  return self->document;
}

TlTreeColumns *
tl_tree_state_get_columns (TlTreeState *self)
{
  return self->columns;
}

const TlTreeQuestion *
tl_tree_state_get_question (TlTreeState *self)
{
  return &self->question;
}

gboolean
tl_tree_state_is_working (TlTreeState *self)
{
  return self->is_stale || tl_query_is_running (self->query);
}

void
tl_tree_state_set_paused (TlTreeState *self, gboolean is_paused)
{
  self->is_paused = is_paused;
  if (!is_paused && self->is_stale)
    ask (self);
}

/* Top-down is read for what cost lies under, and the others for where it lies itself. */
static void
change_view (TlTreeState *self, TlTreeDirection direction, guint32 centre)
{
  TlTreeQuestion *question = &self->question;

  if (direction == question->order.direction && centre == question->centre)
    return;

  if (!tl_direction_is_flat (direction) || !tl_direction_is_flat (question->order.direction))
    question->order.by_exclusive = direction != TL_TOP_DOWN && direction != TL_MERGED;
  question->order.direction = direction;
  question->centre = centre;
  question->aim = question->search != NULL && centre == TL_NONE ? TL_AIM_MATCH : TL_AIM_NONE;
  fit_order (self);
  drop_roots (self);
  tl_tree_state_take_pick (self, NULL);
  ask (self);
}

void
tl_tree_state_set_direction (TlTreeState *self, TlTreeDirection direction)
{
  change_view (self, direction, TL_NONE);
}

void
tl_tree_state_set_centre (TlTreeState *self, guint32 function)
{
  change_view (self, TL_MERGED, function);
}

void
tl_tree_state_sort (TlTreeState *self, guint metric, gboolean by_exclusive)
{
  TlTreeOrder *order = &self->question.order;

  *order = (TlTreeOrder){ order->direction, metric, by_exclusive, metric == TL_NONE };
  fit_order (self);
  if (order->direction != TL_MERGED)
    tl_tree_state_take_pick (self, NULL);
  ask (self);
}

void
tl_tree_state_set_ascending (TlTreeState *self, gboolean ascending)
{
  self->question.order.ascending = ascending;
  ask (self);
}

void
tl_tree_state_take_pick (TlTreeState *self, TlTreePick *pick)
{
  TlTreeQuestion *question = &self->question;
  g_autoptr (TlTreePick) old = question->from;

  /* The rows of the view before stay up until the answer comes. */
  if (pick != NULL
      && (pick->node.depth == 0 || pick->centre != question->centre
          || (pick->direction != question->order.direction && pick->centre == TL_NONE)))
    g_clear_pointer (&pick, tl_tree_pick_unref);

  question->from = pick;
  if (old != NULL && pick != NULL ? old->node.key != pick->node.key : old != pick)
    g_signal_emit (self, signals[PICKED], 0);
}

void
tl_tree_state_aim (TlTreeState *self, TlAim aim)
{
  self->question.aim = aim;
  ask (self);
}

void
tl_tree_state_reveal (TlTreeState *self, const TlFocus *focus)
{
  self->is_revealing = TRUE;
  tl_document_reveal (self->document, focus, TRUE);
  self->is_revealing = FALSE;
}

void
tl_tree_state_search (TlTreeState *self, const char *text)
{
  if (g_strcmp0 (*text != '\0' ? text : NULL, self->question.search) == 0)
    return;

  g_free (self->question.search);
  self->question.search = *text != '\0' ? g_strdup (text) : NULL;
  tl_tree_state_aim (self, TL_AIM_MATCH);
}

static void
pop_root (TlTreeState *self)
{
  tl_tree_pick_unref (self->question.root);
  self->question.root =
      self->outer_roots->len > 0
          ? g_ptr_array_steal_index (self->outer_roots, self->outer_roots->len - 1)
          : NULL;
}

void
tl_tree_state_set_root (TlTreeState *self, TlTreePick *root)
{
  g_autoptr (TlTreePick) kept = tl_tree_pick_ref (root);
  TlTreeQuestion *question = &self->question;
  guint32 depth = root != NULL ? root->node.depth : 0;

  while (question->root != NULL && question->root->node.depth >= depth)
    pop_root (self);

  /* Around a centre, the first level is the whole. */
  if (depth > (question->centre != TL_NONE))
    {
      if (question->root != NULL)
        g_ptr_array_add (self->outer_roots, question->root);
      question->root = g_steal_pointer (&kept);
      if (question->order.direction != TL_MERGED)
        for (guint32 level = 0; level < depth; level++)
          tl_openings_keep_open (question->openings, root->keys[level]);
    }

  ask (self);
}

void
tl_tree_state_leave_root (TlTreeState *self)
{
  if (self->question.root == NULL)
    return;

  tl_tree_state_take_pick (self, tl_tree_pick_ref (self->question.root));
  pop_root (self);
  ask (self);
}

void
tl_tree_state_set_open (TlTreeState *self, guint64 key, TlOpenState state, gboolean is_shown)
{
  tl_openings_set (self->question.openings, key, state);

  /* Rows that are under way would undo the change. */
  if (!is_shown || tl_tree_state_is_working (self))
    ask (self);
}

void
tl_tree_state_close_all (TlTreeState *self)
{
  tl_openings_free (self->question.openings);
  self->question.openings = tl_openings_new (0, FALSE);
  ask (self);
}

const TlEdit *
tl_tree_state_get_edits (TlTreeState *self, gsize *n_edits)
{
  GBytes *edits = self->question.edits;

  *n_edits = edits != NULL ? g_bytes_get_size (edits) / sizeof (TlEdit) : 0;
  return edits != NULL ? g_bytes_get_data (edits, NULL) : NULL;
}

void
tl_tree_state_set_edit (TlTreeState *self, TlEdit edit, gboolean is_applied)
{
  gsize n_old, n_new = 0;
  const TlEdit *old = tl_tree_state_get_edits (self, &n_old);
  TlEdit *edits = g_new (TlEdit, n_old + 1);

  for (gsize i = 0; i < n_old; i++)
    if (old[i].kind != edit.kind || old[i].function != edit.function)
      edits[n_new++] = old[i];
  if (is_applied)
    edits[n_new++] = edit;

  g_clear_pointer (&self->question.edits, g_bytes_unref);
  self->question.edits = g_bytes_new_take (edits, n_new * sizeof (TlEdit));
  drop_roots (self);
  ask (self);
}

TlMetricSet *
tl_tree_state_get_metrics (TlTreeState *self)
{
  return self->question.metrics;
}

void
tl_tree_state_set_metrics (TlTreeState *self, TlMetricSet *metrics)
{
  g_autoptr (TlMetricSet) old = self->question.metrics;

  self->question.metrics = tl_metric_set_ref (metrics);
  tl_tree_columns_set_metrics (self->columns, metrics);
  for (guint id = old->n_metrics; id < metrics->n_metrics; id++)
    if (!(tl_metric_set_get (metrics, id)->flags & TL_METRIC_INTERNAL))
      tl_tree_columns_choose (self->columns, &id, 1, TRUE);

  ask (self);
  g_signal_emit (self, signals[METRICS_CHANGED], 0);
}

void
tl_tree_state_imitate (TlTreeState *self, TlTreeState *other)
{
  TlTreeOrder order = other->question.order;

  if (order.metric != TL_NONE)
    order.metric = tl_metric_set_find (
        self->question.metrics, tl_metric_set_get (other->question.metrics, order.metric)->name);
  self->question.order = order;
  tl_openings_free (self->question.openings);
  self->question.openings = tl_openings_copy (other->question.openings);
  fit_order (self);
  ask (self);
}
