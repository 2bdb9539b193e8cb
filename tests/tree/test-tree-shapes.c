/* The flat view, edits, flame graphs and values by track, against a plain list of call stacks.
 *
 * A stack is a string: a letter for each call, "(" for a loop in the function before, and a digit
 * for the line at its end. */

#include "tl-added-metrics.h"
#include "tl-builder.h"
#include "tl-flame.h"
#include "tl-line-costs.h"
#include "tl-path-edits.h"
#include "tl-row-text.h"
#include "tl-spread.h"
#include "tl-test.h"

#include <math.h>

#define N_SEEDS 10
#define N_TRACKS 3
#define N_STACKS 150
#define DEEPEST 7

typedef struct
{
  char text[2 * DEEPEST + 4];
  guint track;
  double value;
} Stack;

typedef struct
{
  Stack stacks[N_STACKS];
  double total;
  TlTrace *trace;
  TlCallPaths *paths;
  TlTotals *totals;
} Profile;

static const char *
get_file (char letter)
{
  return letter <= 'b' ? "ab.c" : letter == 'c' ? "c.c" : "other.c";
}

static const char *
get_module (char letter)
{
  return letter <= 'c' ? "libabc" : "program";
}

/* Each function has ten lines of its own: it starts at the first, and its loop at the sixth. */
static guint32
get_line (char letter, char part)
{
  return 10 * (guint32) (letter - 'a')
         + (part == '('              ? 6
            : g_ascii_isdigit (part) ? 2 + part - '0'
                                     : 1);
}

static guint32
add_stack (TlBuilder *builder, const char *text, GRand *random)
{
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  guint32 context = TL_ROOT;
  char letter = 0;

  for (; *text != '\0'; text++)
    {
      TlFrame frame = { .edge = *text == '(' ? TL_EDGE_LOOP : TL_EDGE_LINE };

      letter = g_ascii_isalpha (*text) ? *text : letter;
      frame.function =
          tl_symbols_add_function (symbols, &(TlFunction){ .name = (char[]){ letter, 0 },
                                                           .file = get_file (letter),
                                                           .module = get_module (letter) });
      frame.site =
          (TlSite){ tl_symbols_intern (symbols, get_file (letter)), get_line (letter, *text) };
      if (letter == *text)
        {
          frame.edge = TL_EDGE_CALLED;
          frame.site =
              (TlSite){ tl_symbols_intern (symbols, "calls.c"), 1 + g_rand_boolean (random) };
        }
      context = tl_builder_add_context (builder, context, tl_symbols_add_frame (symbols, &frame));
    }

  return context;
}

static void
profile_init (Profile *self, guint32 seed)
{
  static const TlMetric metric = { .name = "cost", .title = "Cost", .source = TL_METRIC_STORED };
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlColumnWriter *values[N_TRACKS];

  *self = (Profile){ 0 };
  for (guint i = 0; i < N_TRACKS; i++)
    values[i] = tl_builder_add_values (
        builder, tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, i, "Thread"), &metric);

  for (guint i = 0; i < N_STACKS; i++)
    {
      Stack *stack = &self->stacks[i];
      char *end = stack->text;

      *stack = (Stack){ "m", i % N_TRACKS, g_rand_int_range (random, 1, 100) };
      for (gint32 depth = g_rand_int_range (random, 0, DEEPEST); depth > 0; depth--)
        {
          *++end = (char) ('a' + g_rand_int_range (random, 0, 4));
          if (g_rand_int_range (random, 0, 3) == 0)
            *++end = '(';
        }
      *++end = (char) ('0' + g_rand_int_range (random, 0, 3));
      tl_values_append (values[stack->track], add_stack (builder, stack->text, random),
                        stack->value, 0);
      self->total += stack->value;
    }

  self->trace = tl_builder_finish (builder, NULL);
  self->paths = tl_call_paths_new (self->trace, NULL);
  self->totals = tl_totals_new (self->paths, &TL_FILTER_ALL, NULL, NULL);
}

static void
profile_clear (Profile *self)
{
  tl_totals_unref (self->totals);
  tl_call_paths_unref (self->paths);
  g_object_unref (self->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Profile, profile_clear)

static GString *
list_calls (const char *text)
{
  GString *calls = g_string_new (NULL);

  for (; *text != '\0'; text++)
    if (g_ascii_isalpha (*text))
      g_string_append_c (calls, *text);
  return calls;
}

static char
get_letter (const Profile *self, const TlTreeNode *node)
{
  return *tl_trace_get_function (self->trace, node->function)->name;
}

/* The node and those above it as a stack, without modules and files. */
static char *
spell (const Profile *self, const TlCallTree *tree, guint32 id)
{
  GString *text = g_string_new (NULL);

  for (; id != TL_ROOT; id = tl_call_tree_get_node (tree, id)->parent)
    {
      const TlTreeNode *node = tl_call_tree_get_node (tree, id);
      const TlFrame *frame = tl_row_get_frame (self->trace, node);

      if (node->group == TL_GROUP_NONE)
        g_string_prepend_c (text, frame->edge == TL_EDGE_LOOP ? '('
                                  : frame->edge == TL_EDGE_LINE
                                      ? (char) ('0' + frame->site.line % 10 - 2)
                                      : get_letter (self, node));
    }

  return g_string_free (text, FALSE);
}

static TlTreeRows *
open_all (TlTotals *totals, TlTreeDirection direction)
{
  g_autoptr (TlOpenings) openings = tl_openings_new (3 * DEEPEST, FALSE);

  return tl_tree_rows_new (totals, &(TlTreeOrder){ direction, 0, FALSE, FALSE }, openings, NULL,
                           NULL);
}

static gboolean
is_in_group (const Profile *self, const TlTreeNode *node, char letter)
{
  const char *(*get) (char) = node->group == TL_GROUP_FILE ? get_file : get_module;

  return g_str_equal (get (letter), get (get_letter (self, node)));
}

static TlCost
sum_flat (const Profile *self, const TlTreeNode *node, const char *text)
{
  TlCost sum = { 0 };

  for (const Stack *stack = self->stacks; stack < self->stacks + N_STACKS; stack++)
    {
      g_autoptr (GString) calls = list_calls (stack->text);
      char last = calls->str[calls->len - 1];
      gboolean is_within = FALSE, is_own;

      if (node->group != TL_GROUP_NONE)
        {
          for (gsize i = 0; i < calls->len; i++)
            is_within |= is_in_group (self, node, calls->str[i]);
          is_own = is_in_group (self, node, last);
        }
      else
        {
          is_within = strstr (stack->text, text) != NULL;
          is_own = g_str_has_prefix (strrchr (stack->text, last), text);
        }

      sum.inclusive += is_within ? stack->value : 0;
      sum.exclusive += is_own ? stack->value : 0;
    }

  return sum;
}

static void
test_flat (void)
{
  for (guint32 seed = 0; seed < 3 * N_SEEDS; seed++)
    {
      g_auto (Profile) profile = { 0 };
      g_autoptr (TlTreeRows) rows = NULL;
      double top = 0, lines = 0;

      profile_init (&profile, seed);
      rows = open_all (profile.totals, TL_FLAT + seed % 3);
      for (guint row = 0; row < tl_tree_rows_get_length (rows); row++)
        {
          const TlCallTree *tree = tl_tree_rows_get_tree (rows);
          guint32 id = tl_tree_rows_get_node (rows, row);
          const TlTreeNode *node = tl_call_tree_get_node (tree, id);
          g_autofree char *text = spell (&profile, tree, id);
          TlCost cost = tl_call_tree_get_cost (tree, id, 0), sum = sum_flat (&profile, node, text);

          g_assert_cmpfloat (cost.inclusive, ==, sum.inclusive);
          g_assert_cmpfloat (cost.exclusive, ==, sum.exclusive);
          top += node->depth == 1 ? cost.exclusive : 0;
          lines += node->has_children ? 0 : cost.exclusive;
        }

      g_assert_cmpfloat (top, ==, profile.total);
      g_assert_cmpfloat (lines, ==, profile.total);
    }
}

static void
edit_calls (GString *calls, TlEditKind kind, char letter)
{
  const char *first = strchr (calls->str, letter);

  if (kind == TL_EDIT_FOCUS)
    g_string_erase (calls, 0, first != NULL ? first - calls->str : -1);
  else if (kind == TL_EDIT_HIDE)
    g_string_replace (calls, (char[]){ letter, 0 }, "", 0);
  else if (kind != TL_EDIT_FOLD && first != NULL)
    g_string_truncate (calls, (gsize) (first - calls->str) + (kind == TL_EDIT_COLLAPSE));

  for (gsize i = 1; kind == TL_EDIT_FOLD && i < calls->len; i++)
    {
      gsize outer = (gsize) (strchr (calls->str, calls->str[i]) - calls->str);

      g_string_erase (calls, (gssize) outer, (gssize) (i - outer));
      i = outer;
    }
}

static TlCost
sum_edited (const Profile *self, const TlEdit *edits, gsize n_edits, const char *text)
{
  TlCost sum = { 0 };

  for (const Stack *stack = self->stacks; stack < self->stacks + N_STACKS; stack++)
    {
      g_autoptr (GString) calls = list_calls (stack->text);

      for (gsize i = 0; i < n_edits; i++)
        edit_calls (calls, edits[i].kind,
                    *tl_trace_get_function (self->trace, edits[i].function)->name);
      sum.inclusive += calls->len > 0 && g_str_has_prefix (calls->str, text) ? stack->value : 0;
      sum.exclusive += g_str_equal (calls->str, text) ? stack->value : 0;
    }

  return sum;
}

static guint32
find_function (const Profile *self, char letter)
{
  guint32 function = 1;

  while (*tl_trace_get_function (self->trace, function)->name != letter)
    function++;
  return function;
}

/* Every pair of kinds, each of a function of its own. */
static void
test_edits (void)
{
  for (guint32 seed = 0; seed < TL_N_EDITS * TL_N_EDITS; seed++)
    {
      g_auto (Profile) profile = { 0 };
      TlEdit edits[] = { { seed % TL_N_EDITS }, { seed / TL_N_EDITS } };
      g_autoptr (GBytes) bytes = g_bytes_new_static (edits, sizeof edits);
      g_autoptr (TlCallPaths) paths = NULL;
      g_autoptr (TlTotals) totals = NULL;
      g_autoptr (TlTreeRows) rows = NULL;

      profile_init (&profile, seed);
      edits[0].function = find_function (&profile, 'a');
      edits[1].function = find_function (&profile, 'c');
      paths = tl_call_paths_new_edited (profile.paths, bytes, NULL, NULL);
      totals = tl_totals_new (paths, &TL_FILTER_ALL, NULL, NULL);
      rows = open_all (totals, TL_MERGED);

      g_assert_cmpfloat (tl_totals_get (totals, 0, TL_ROOT).inclusive, ==,
                         sum_edited (&profile, edits, 2, "").inclusive);
      for (guint row = 0; row < tl_tree_rows_get_length (rows); row++)
        {
          guint32 id = tl_tree_rows_get_node (rows, row);
          g_autofree char *text = spell (&profile, tl_tree_rows_get_tree (rows), id);
          TlCost cost = tl_call_tree_get_cost (tl_tree_rows_get_tree (rows), id, 0);
          TlCost sum = sum_edited (&profile, edits, 2, text);

          g_assert_cmpfloat (cost.inclusive, ==, sum.inclusive);
          g_assert_cmpfloat (cost.exclusive, ==, sum.exclusive);
        }
    }
}

static void
check_flame_row (const Profile *profile, const TlFlame *flame, guint row, guint32 centre)
{
  TlEdit focus = { TL_EDIT_FOCUS, centre };
  gsize n_edits = centre != TL_NONE;
  double whole = sum_edited (profile, &focus, n_edits, "").inclusive;
  guint n_boxes;
  const TlFlameBox *boxes = tl_flame_get_row (flame, row, &n_boxes);

  for (guint i = 0; i < n_boxes; i++)
    {
      g_autofree char *text = spell (profile, boxes[i].tree, boxes[i].node);

      g_assert_cmpfloat_with_epsilon (boxes[i].end - boxes[i].begin, boxes[i].value / whole, 1e-9);
      g_assert_cmpfloat (boxes[i].begin + 1e-9, >=, i > 0 ? boxes[i - 1].end : 0);
      if (row >= tl_flame_get_main_row (flame))
        g_assert_cmpfloat (boxes[i].value, ==,
                           sum_edited (profile, &focus, n_edits, text).inclusive);
    }
}

static void
test_flame (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Profile) profile = { 0 };
      g_autoptr (TlFlame) flame = NULL;
      guint32 centre;

      profile_init (&profile, seed);
      centre = seed % 2 == 0 ? TL_NONE : find_function (&profile, 'b');
      flame = tl_flame_new (profile.totals, 0, centre, NULL, NULL, NULL);

      g_assert_cmpuint (tl_flame_get_n_rows (flame), >, 4);
      g_assert_cmpint (tl_flame_get_main_row (flame) > 0, ==, centre != TL_NONE);
      for (guint row = 0; row < tl_flame_get_n_rows (flame); row++)
        check_flame_row (&profile, flame, row, centre);
    }
}

static void
check_tracks (const Profile *profile, const TlCallTree *tree, guint32 id, const guint *statistics)
{
  g_autoptr (TlTreePick) pick = tl_tree_pick_new (tree, id);
  g_autoptr (TlSpread) spread = tl_spread_new (tl_call_tree_get_totals (tree), pick,
                                               TL_SPREAD_BY_TRACK, 0, FALSE, NULL, NULL);
  g_autofree char *text = spell (profile, tree, id);
  double sums[N_TRACKS] = { 0 }, expected[TL_N_STATISTICS] = { [TL_STATISTIC_MINIMUM] = INFINITY };

  for (const Stack *stack = profile->stacks; stack < profile->stacks + N_STACKS; stack++)
    sums[stack->track] += strstr (stack->text, text) != NULL ? stack->value : 0;

  g_assert_cmpuint (spread->bars->len, ==, N_TRACKS);
  for (guint track = 0; track < N_TRACKS; track++)
    {
      g_assert_cmpfloat (g_array_index (spread->bars, TlBar, track).value, ==, sums[track]);
      expected[TL_STATISTIC_MINIMUM] = fmin (expected[TL_STATISTIC_MINIMUM], sums[track]);
      expected[TL_STATISTIC_MAXIMUM] = fmax (expected[TL_STATISTIC_MAXIMUM], sums[track]);
      expected[TL_STATISTIC_MEAN] += sums[track] / N_TRACKS;
    }

  expected[TL_STATISTIC_IMBALANCE] =
      100 * (expected[TL_STATISTIC_MAXIMUM] / expected[TL_STATISTIC_MEAN] - 1);
  for (guint i = TL_STATISTIC_MINIMUM; i < TL_N_STATISTICS; i++)
    g_assert_cmpfloat_with_epsilon (tl_call_tree_get_cost (tree, id, statistics[i]).inclusive,
                                    expected[i], 1e-6);
}

static void
test_tracks (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Profile) profile = { 0 };
      g_autoptr (TlMetricSet) metrics = NULL;
      g_autoptr (TlTotals) totals = NULL;
      g_autoptr (TlTreeRows) rows = NULL;
      guint statistics[TL_N_STATISTICS];

      profile_init (&profile, seed);
      metrics = tl_metric_set_new (profile.trace);
      for (guint i = TL_STATISTIC_MINIMUM; i < TL_N_STATISTICS; i++)
        {
          g_autoptr (TlMetricSet) old = metrics;

          metrics = tl_metric_set_new_with_statistic (old, 0, i, &statistics[i]);
        }

      totals = tl_totals_new_for_set (profile.paths, metrics, &TL_FILTER_ALL, NULL, NULL);
      rows = open_all (totals, TL_FLAT_FUNCTIONS);
      for (guint row = 0; row < tl_tree_rows_get_length (rows); row++)
        check_tracks (&profile, tl_tree_rows_get_tree (rows), tl_tree_rows_get_node (rows, row),
                      statistics);
    }
}

static void
test_lines (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Profile) profile = { 0 };
      g_autoptr (GArray) costs = NULL;
      double loop = 0, line = 0;

      profile_init (&profile, seed);
      costs = tl_line_costs_new (
          profile.totals,
          tl_trace_get_function (profile.trace, find_function (&profile, 'b'))->file, 0, NULL,
          NULL);
      for (const Stack *stack = profile.stacks; stack < profile.stacks + N_STACKS; stack++)
        {
          loop += strstr (stack->text, "b(") != NULL ? stack->value : 0;
          line += strstr (stack->text, "a1") != NULL || strstr (stack->text, "a(1") != NULL
                      ? stack->value
                      : 0;
        }

      g_assert_cmpfloat (tl_line_costs_find (costs, get_line ('b', '('))->cost.inclusive, ==, loop);
      g_assert_cmpfloat (tl_line_costs_find (costs, get_line ('a', '1'))->cost.exclusive, ==, line);
      g_assert_null (tl_line_costs_find (costs, get_line ('c', '1')));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tree-shapes/flat", test_flat);
  g_test_add_func ("/tree-shapes/edits", test_edits);
  g_test_add_func ("/tree-shapes/flame", test_flame);
  g_test_add_func ("/tree-shapes/tracks", test_tracks);
  g_test_add_func ("/tree-shapes/lines", test_lines);
  return g_test_run ();
}
