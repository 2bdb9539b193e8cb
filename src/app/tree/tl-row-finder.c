#include "tl-row-finder.h"

#include "tl-row-text.h"
#include "tl-save.h"
#include "tl-search.h"

#include <glib/gi18n.h>

/* The worker fills in the last two. It never touches the state, which outlives the query. */
typedef struct
{
  TlTreeState *state;
  TlTotals *totals;
  TlTreePick *pick;
  TlFocus from;
  GBytes *contexts;
  TlSearchResult found;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  tl_totals_unref (job->totals);
  tl_tree_pick_unref (job->pick);
  g_clear_pointer (&job->contexts, g_bytes_unref);
  g_free (job);
}

static gpointer
find (TlTrace *trace,
      const TlFilter *filter,
      gconstpointer request,
      GCancellable *cancellable,
      GError **error)
{
  Job job = *(const Job *) request;
  g_autoptr (GBytes) paths = tl_tree_pick_list_paths (job.pick, job.totals, error);

  if (paths == NULL)
    return NULL;

  tl_totals_ref (job.totals);
  tl_tree_pick_ref (job.pick);
  job.contexts = tl_flag_contexts (job.totals->paths, paths);
  job.found = tl_search_step (trace, job.contexts, filter, &job.from, 1, cancellable);
  return g_memdup2 (&job, sizeof job);
}

static void
on_found (gpointer widget, gpointer result, const GError *error)
{
  Job *job = result;

  if (job == NULL || job->found.position == 0)
    {
      tl_toast (widget, job == NULL ? error->message : _ ("This row has nothing in the timeline"));
    }
  else
    {
      g_autofree char *label = tl_row_dup_label (job->totals->paths->trace, &job->pick->node);

      tl_selection_set_highlight (
          tl_document_get_selection (tl_tree_state_get_document (job->state)), label,
          job->contexts);
      tl_tree_state_reveal (job->state, &job->found.hit);
    }

  g_clear_pointer (&job, free_job);
}

const TlQueryKind tl_row_finder_query = { find, on_found, free_job, free_job };

void
tl_row_finder_ask (TlQuery *query, TlTreeState *state)
{
  const TlTreeQuestion *question = tl_tree_state_get_question (state);
  TlDocument *document = tl_tree_state_get_document (state);
  const TlFocus *focus = tl_selection_get_focus (tl_document_get_selection (document));
  Job job = { .state = state, .from.track = TL_NONE };

  if (question->from == NULL || question->totals == NULL)
    return;

  job.totals = tl_totals_ref (question->totals);
  job.pick = tl_tree_pick_ref (question->from);
  tl_document_get_visible (document, &job.from.begin_ns, &job.from.end_ns);
  if (focus != NULL)
    job.from = *focus;
  tl_query_ask (query, g_memdup2 (&job, sizeof job));
}
