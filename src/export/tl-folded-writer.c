/* A line for each call path with a cost of its own, as flame-graph tools read it. */

#include "tl-export-private.h"

#include "tl-totals.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  guint32 end;  /* of its subtree */
  gsize length; /* of the stack before it */
} Open;

/* Those tools read no exponents. */
static void
put_value (GString *text, double value)
{
  char number[400];

  g_string_append (text, g_ascii_formatd (number, sizeof number, "%.9f", value));
  while (text->str[text->len - 1] == '0')
    g_string_truncate (text, text->len - 1);
  g_string_truncate (text, text->len - (text->str[text->len - 1] == '.'));
}

static void
put_paths (TlExporter *exporter, const TlTotals *totals)
{
  const TlCallPaths *paths = totals->paths;
  g_autoptr (GString) stack = g_string_new (NULL);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Open));
  g_autoptr (GHashTable) changed = g_hash_table_new (NULL, NULL);
  guint64 n_negative = 0;

  for (guint32 path = TL_ROOT + 1; path < paths->n_paths && tl_exporter_step (exporter); path++)
    {
      const TlFrame *frame = tl_call_paths_get_frame (paths, path);
      const char *label = tl_trace_get_function (exporter->trace, frame->function)->label;
      double value;

      for (; open->len > 0 && g_array_index (open, Open, open->len - 1).end <= path;
           g_array_set_size (open, open->len - 1))
        g_string_truncate (stack, g_array_index (open, Open, open->len - 1).length);
      if (tl_edge_is_lexical (frame->edge) || !totals->has_cost[path])
        continue;

      g_array_append_vals (open, &(Open){ paths->paths[path].end, stack->len }, 1);
      g_string_append (g_string_append (stack, open->len > 1 ? ";" : ""), label);
      if (strpbrk (label, ";\r\n") != NULL)
        g_hash_table_add (changed, (gpointer) label);
      g_strdelimit (g_strdelimit (stack->str + g_array_index (open, Open, open->len - 1).length
                                      + (open->len > 1),
                                  ";", ':'),
                    "\r\n", ' ');

      value = tl_totals_get (totals, exporter->options->metric, path).exclusive;
      n_negative += value <= -1e-9;
      if (value >= 1e-9 && isfinite (value))
        {
          put_value (
              g_string_append_c (
                  g_string_append_len (exporter->text, stack->str, (gssize) stack->len), ' '),
              value);
          g_string_append_c (exporter->text, '\n');
        }
    }

  tl_exporter_lose (exporter, g_hash_table_size (changed),
                    _ ("Names changed, for their semicolons or line breaks"));
  tl_exporter_lose (exporter, n_negative, _ ("Call paths left out, since their value is negative"));
}

void
tl_write_folded (TlExporter *exporter)
{
  g_autoptr (TlCallPaths) paths = exporter->options->metric != TL_NONE
                                      ? tl_call_paths_new (exporter->trace, &exporter->error)
                                      : NULL;
  g_autoptr (TlTotals) totals =
      paths != NULL
          ? tl_totals_new (paths, exporter->filter, exporter->cancellable, &exporter->error)
          : NULL;

  if (totals == NULL)
    return;

  tl_progress_expect (exporter->progress, paths->n_paths);
  put_paths (exporter, totals);
}
