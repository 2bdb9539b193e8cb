/* A profile has a flat row for each function, and may repeat the same cost in rows for call paths.
 * A path keeps only its last TAU_CALLPATH_DEPTH frames, two by default, so the rows are a tree only
 * when that depth is never reached.
 *
 * Starting from the functions that are called from nowhere, each row is placed under every context
 * that ends in its callers. Where there are several, its cost is shared among them in proportion to
 * their inclusive values, as gprof does. Whatever that leaves over (recursion is not unrolled) goes
 * to the row's first context, so each row and each function keeps its exact total. */

#include "tl-tau-profile-tree.h"

#include "tl-tau-names.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* Sharing can multiply contexts without end. Past this many a row, each is placed once. */
#define CONTEXTS_PER_ROW 16
#define SMALLEST_SHARE 1e-4

typedef struct
{
  const TlTauRow *row;
  GArray *frames;
  gboolean is_flat;
  gboolean calls_itself; /* "f => f": its callees are shown once, under the outer call */

  /* For a flat row, only what its function's path rows do not explain. */
  double calls;
  double exclusive;
  double inclusive;

  guint32 first_context; /* or TL_NONE */
  double placed_share;
  gboolean is_on_stack;
} Path;

/* The paths that follow some callers, and the cost of all that end in those callers. */
typedef struct
{
  GPtrArray *callees;
  double inclusive;
  guint n_callers;
} Link;

typedef struct
{
  Path *path;
  guint32 context;
  double share;
  guint next_callee;
} Visit;

typedef struct
{
  TlBuilder *builder;
  guint32 track;
  const char *metric;
  TlColumnWriter *values;
  TlColumnWriter *calls;

  GPtrArray *paths;
  GHashTable *flat;  /* frame to Path */
  GHashTable *links; /* GBytes of frames to Link */
  guint longest;
  guint n_placed;
  gboolean is_estimated;
} Tree;

static void
free_path (gpointer data)
{
  g_array_unref (((Path *) data)->frames);
  g_free (data);
}

static void
free_link (gpointer data)
{
  g_ptr_array_unref (((Link *) data)->callees);
  g_free (data);
}

static guint32
get_last_frame (const Path *path)
{
  return g_array_index (path->frames, guint32, path->frames->len - 1);
}

static gboolean
is_sample (const char *name)
{
  return g_str_has_prefix (name, "[SAMPLE]") || g_str_has_prefix (name, "[CONTEXT]")
         || g_str_has_prefix (name, "[SUMMARY]") || g_str_has_prefix (name, "[UNWIND]");
}

static gboolean
has_samples (char **names)
{
  for (; *names != NULL; names++)
    if (is_sample (*names))
      return TRUE;
  return FALSE;
}

/* The first "=>" that is not the end of C++'s "operator<=>". */
static const char *
find_arrow (const char *text)
{
  const char *arrow = strstr (text, "=>");

  while (arrow != NULL && arrow > text && arrow[-1] == '<')
    arrow = strstr (arrow + 1, "=>");
  return arrow;
}

static char **
split_path (const TlTauRow *row)
{
  GPtrArray *names = g_ptr_array_new ();
  const char *rest = row->name;

  for (const char *arrow; (arrow = find_arrow (rest)) != NULL;
       rest = arrow + strspn (arrow + 2, " ") + 2)
    g_ptr_array_add (names, g_strchomp (g_strndup (rest, (gsize) (arrow - rest))));

  g_ptr_array_add (names, g_strdup (rest));
  g_ptr_array_add (names, NULL);
  return (char **) g_ptr_array_free (names, FALSE);
}

static gboolean
is_parameter (const TlTauRow *row)
{
  return strstr (row->groups, "TAU_PARAM") != NULL;
}

static Link *
get_link (Tree *self, const guint32 *frames, guint n_frames)
{
  g_autoptr (GBytes) key = g_bytes_new (frames, n_frames * sizeof (guint32));
  Link *link = g_hash_table_lookup (self->links, key);

  if (link == NULL)
    {
      link = g_new0 (Link, 1);
      link->callees = g_ptr_array_new ();
      g_hash_table_insert (self->links, g_steal_pointer (&key), link);
    }

  return link;
}

/* What a path's callees name as their callers: all of it, or its end if it is as long as any. */
static Link *
get_link_below (Tree *self, const Path *path)
{
  guint n_frames = MIN (path->frames->len, MAX (self->longest, 2) - 1);

  return get_link (self, &g_array_index (path->frames, guint32, path->frames->len - n_frames),
                   n_frames);
}

static void
add_path (Tree *self, const TlTauRow *row, char **names)
{
  Path *path = g_new (Path, 1);

  *path = (Path){ .row = row,
                  .frames = g_array_new (FALSE, FALSE, sizeof (guint32)),
                  .is_flat = names[1] == NULL,
                  .calls = row->calls,
                  .exclusive = row->exclusive,
                  .inclusive = row->inclusive,
                  .first_context = TL_NONE };
  for (; *names != NULL; names++)
    {
      guint32 frame =
          tl_tau_add_frame (self->builder, *names, names[1] == NULL ? row->groups : NULL);

      g_array_append_val (path->frames, frame);
    }

  g_ptr_array_add (self->paths, path);
  self->longest = MAX (self->longest, path->frames->len);
  if (path->is_flat)
    g_hash_table_insert (self->flat, GUINT_TO_POINTER (get_last_frame (path)), path);
}

/* Flat rows go first, since only they are sure to give a function its group. */
static void
add_paths (Tree *self, const TlTauProfile *profile, gboolean flat)
{
  for (guint i = 0; i < profile->rows->len; i++)
    {
      const TlTauRow *row = &g_array_index (profile->rows, TlTauRow, i);
      g_auto (GStrv) names = (find_arrow (row->name) == NULL) == flat ? split_path (row) : NULL;

      if (names != NULL && !has_samples (names) && !is_parameter (row))
        add_path (self, row, names);
    }
}

static gboolean
is_root (const Path *path)
{
  return path->is_flat && (path->calls >= 0.5 || path->row->calls < 0.5);
}

static void
link_paths (Tree *self)
{
  for (guint i = 0; i < self->paths->len; i++)
    {
      Path *path = g_ptr_array_index (self->paths, i);
      Path *flat = g_hash_table_lookup (self->flat, GUINT_TO_POINTER (get_last_frame (path)));

      Link *above;

      /* Only flat rows count towards totals, so a path without one has no cost of its own. */
      if (path->is_flat)
        continue;
      if (flat == NULL)
        {
          path->exclusive = 0;
        }
      else
        {
          flat->calls -= path->calls;
          flat->exclusive -= path->exclusive;
          flat->inclusive -= path->inclusive;
        }
      above = get_link (self, (const guint32 *) path->frames->data, path->frames->len - 1);
      g_ptr_array_add (above->callees, path);
      path->calls_itself = above == get_link_below (self, path);
    }

  for (guint i = 0; i < self->paths->len; i++)
    {
      Path *path = g_ptr_array_index (self->paths, i);
      Link *link = (path->is_flat ? is_root (path) : !path->calls_itself)
                       ? get_link_below (self, path)
                       : NULL;

      if (link != NULL)
        {
          link->inclusive += MAX (path->inclusive, 0);
          link->n_callers++;
        }
    }
}

static void
charge (Tree *self, Path *path, guint32 context, double share)
{
  /* Without call paths, a function's callees are rows of their own beside it. */
  double callees = self->longest == 1 ? path->inclusive - path->exclusive : 0;

  tl_values_append (self->values, context, path->exclusive * share, callees);
  if (self->calls != NULL)
    tl_values_append (self->calls, context, path->calls * share, 0);

  path->placed_share += share;
  if (path->first_context == TL_NONE)
    path->first_context = context;
}

static void
push (Tree *self, GArray *stack, Path *path, guint32 parent, double share)
{
  Visit visit = { path, tl_builder_add_context (self->builder, parent, get_last_frame (path)),
                  share, 0 };

  charge (self, path, visit.context, share);
  path->is_on_stack = TRUE;
  self->n_placed++;
  g_array_append_val (stack, visit);
}

static void
place (Tree *self, Path *top, guint32 parent)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Visit));

  push (self, stack, top, parent, 1);
  while (stack->len > 0)
    {
      Visit *visit = &g_array_index (stack, Visit, stack->len - 1);
      const Link *link = get_link_below (self, visit->path);
      Path *callee = visit->next_callee < link->callees->len
                         ? g_ptr_array_index (link->callees, visit->next_callee++)
                         : NULL;
      double share = link->inclusive > 0 ? MAX (visit->path->inclusive, 0) / link->inclusive
                                         : 1.0 / MAX (link->n_callers, 1);
      gboolean has_room = self->n_placed < CONTEXTS_PER_ROW * self->paths->len;

      if (callee == NULL || visit->path->calls_itself)
        {
          visit->path->is_on_stack = FALSE;
          g_array_set_size (stack, stack->len - 1);
          continue;
        }

      share *= visit->share;
      self->is_estimated |= link->n_callers > 1;
      if (callee->first_context == TL_NONE
          || (!callee->is_on_stack && has_room && share >= SMALLEST_SHARE))
        push (self, stack, callee, visit->context, share);
    }
}

/* The context of some frames taken as a whole path, for rows that nothing leads to. */
static guint32
add_frames (Tree *self, const GArray *frames, guint n_frames)
{
  guint32 context = TL_ROOT;

  for (guint i = 0; i < n_frames; i++)
    context = tl_builder_add_context (self->builder, context, g_array_index (frames, guint32, i));
  return context;
}

static void
place_all (Tree *self)
{
  for (guint i = 0; i < self->paths->len; i++)
    if (is_root (g_ptr_array_index (self->paths, i)))
      place (self, g_ptr_array_index (self->paths, i), TL_ROOT);

  for (guint i = 0; i < self->paths->len; i++)
    {
      Path *path = g_ptr_array_index (self->paths, i);

      if (!path->is_flat && path->first_context == TL_NONE)
        place (self, path, add_frames (self, path->frames, path->frames->len - 1));
    }

  for (guint i = 0; i < self->paths->len; i++)
    {
      const Path *path = g_ptr_array_index (self->paths, i);
      Path *flat = g_hash_table_lookup (self->flat, GUINT_TO_POINTER (get_last_frame (path)));

      if (flat != NULL && flat->first_context == TL_NONE)
        flat->first_context = path->first_context;
    }

  for (guint i = 0; i < self->paths->len; i++)
    {
      Path *path = g_ptr_array_index (self->paths, i);

      if (path->placed_share != 1)
        charge (self, path,
                path->first_context != TL_NONE ? path->first_context
                                               : add_frames (self, path->frames, 1),
                1 - path->placed_share);
    }
}

/* The context for the timers at the start of a sample's or parameter's row. */
static guint32
find_timers (Tree *self, char **names, guint n_names)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  const Path *found;

  for (guint i = 0; i < n_names; i++)
    {
      guint32 frame = tl_tau_add_frame (self->builder, names[i], NULL);

      g_array_append_val (frames, frame);
    }

  if (n_names == 0)
    return TL_ROOT;

  found = g_hash_table_lookup (self->flat,
                               GUINT_TO_POINTER (g_array_index (frames, guint32, n_names - 1)));
  if (n_names > 1)
    {
      const GPtrArray *callees =
          get_link (self, (const guint32 *) frames->data, n_names - 1)->callees;

      for (guint i = 0; i < callees->len; i++)
        if (get_last_frame (g_ptr_array_index (callees, i))
            == g_array_index (frames, guint32, n_names - 1))
          found = g_ptr_array_index (callees, i);
    }

  return found != NULL ? found->first_context : add_frames (self, frames, n_names);
}

static void
add_repeat (Tree *self,
            TlColumnWriter **writer,
            const char *name,
            const char *title,
            guint32 context,
            double value)
{
  if (*writer == NULL)
    {
      g_autofree char *full_name = g_strdup_printf ("%s (%s)", self->metric, name);
      g_autofree char *full_title = g_strdup_printf ("%s (%s)", self->metric, title);

      *writer = tl_builder_add_values (self->builder, self->track,
                                       &(TlMetric){ .name = full_name,
                                                    .title = full_title,
                                                    .unit = tl_tau_get_metric_unit (self->metric),
                                                    .source = TL_METRIC_STORED,
                                                    .flags = TL_METRIC_AUXILIARY });
    }

  tl_values_append (*writer, context, value, 0);
}

/* "f => [CONTEXT] f => [SAMPLE] g" becomes g under f. Flat sample rows add up such paths. */
static guint32
find_sample (Tree *self, const TlTauRow *row, char **names)
{
  guint n_timers = 0;
  guint32 context;

  while (!is_sample (names[n_timers]))
    n_timers++;

  context = find_timers (self, names, n_timers);
  for (names += n_timers; *names != NULL; names++)
    if (!g_str_has_prefix (*names, "[CONTEXT]"))
      context = tl_builder_add_context (self->builder, context,
                                        tl_tau_add_frame (self->builder, *names, row->groups));
  return context;
}

/* "f [ <size> = <100> ]" goes under f. */
static guint32
find_parameter (Tree *self, const TlTauRow *row)
{
  const char *bracket = strstr (row->name, "[ <");
  g_autofree char *function =
      bracket != NULL ? g_strchomp (g_strndup (row->name, (gsize) (bracket - row->name))) : NULL;

  return tl_builder_add_context (self->builder, find_timers (self, &function, function != NULL),
                                 tl_tau_add_frame (self->builder, row->name, row->groups));
}

/* Samples and parameters repeat the cost of timers, so each kind is a metric of its own. */
static void
add_repeats (Tree *self, const TlTauProfile *profile)
{
  TlColumnWriter *sampled = NULL, *by_parameter = NULL;

  for (guint i = 0; i < profile->rows->len; i++)
    {
      const TlTauRow *row = &g_array_index (profile->rows, TlTauRow, i);
      g_auto (GStrv) names = split_path (row);

      if (names[1] != NULL && g_str_has_prefix (names[g_strv_length (names) - 1], "[SAMPLE]"))
        add_repeat (self, &sampled, "sampled", _ ("sampled"), find_sample (self, row, names),
                    row->exclusive);
      else if (names[1] == NULL && is_parameter (row))
        add_repeat (self, &by_parameter, "by parameter", _ ("by parameter"),
                    find_parameter (self, row), row->exclusive);
    }
}

void
tl_tau_profile_add_tree (const TlTauProfile *profile,
                         TlBuilder *builder,
                         guint32 track,
                         gboolean with_calls)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (free_path);
  g_autoptr (GHashTable) flat = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) links = g_hash_table_new_full (g_bytes_hash, g_bytes_equal,
                                                        (GDestroyNotify) g_bytes_unref, free_link);
  Tree self = { .builder = builder,
                .track = track,
                .metric = profile->metric,
                .paths = paths,
                .flat = flat,
                .links = links };

  self.values =
      tl_builder_add_values (builder, track,
                             &(TlMetric){ .name = profile->metric,
                                          .unit = tl_tau_get_metric_unit (profile->metric),
                                          .source = TL_METRIC_STORED });
  if (with_calls)
    self.calls =
        tl_builder_add_values (builder, track,
                               &(TlMetric){ .name = "calls",
                                            .title = _ ("Calls"),
                                            .source = TL_METRIC_STORED,
                                            .flags = TL_METRIC_AUXILIARY | TL_METRIC_SELF_ONLY });

  add_paths (&self, profile, TRUE);
  add_paths (&self, profile, FALSE);
  link_paths (&self);
  place_all (&self);
  add_repeats (&self, profile);

  if (self.is_estimated)
    tl_builder_warn (
        builder, NULL, TL_NO_OFFSET,
        _ ("A profile's call paths are cut short by TAU_CALLPATH_DEPTH, so below a function with "
           "several callers the costs are shared out in proportion. Totals by function are exact"));
}
