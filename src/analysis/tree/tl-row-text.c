#include "tl-row-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* Longer counts do not fit beside their share. */
#define LONGEST_COUNT 1e7

char *
tl_site_to_string (TlSite site, gboolean with_folder)
{
  if (site.file == NULL)
    return NULL;
  if (!with_folder && strrchr (site.file, '/') != NULL)
    site.file = strrchr (site.file, '/') + 1;
  return site.line > 0 ? g_strdup_printf ("%s:%u", site.file, site.line) : g_strdup (site.file);
}

const char *
tl_row_get_group_path (TlTrace *trace, const TlTreeNode *node)
{
  const TlFunction *function = tl_trace_get_function (trace, node->function);

  return node->group == TL_GROUP_MODULE ? function->module
         : node->group == TL_GROUP_FILE ? function->file
                                        : NULL;
}

char *
tl_row_dup_label (TlTrace *trace, const TlTreeNode *node)
{
  const TlFrame *frame = tl_row_get_frame (trace, node);
  g_autofree char *place = NULL;

  if (tl_row_get_group_path (trace, node) != NULL)
    return tl_site_to_string ((TlSite){ tl_row_get_group_path (trace, node), 0 }, FALSE);
  if (node->group != TL_GROUP_NONE)
    return g_strdup (node->group == TL_GROUP_MODULE ? _ ("Unknown module") : _ ("Unknown file"));
  if (!tl_edge_is_lexical (frame->edge))
    return g_strdup (tl_trace_get_function (trace, node->function)->label);
  if (frame->site.line == 0)
    return g_strdup (_ ("loop"));

  place = frame->site.file != NULL ? tl_site_to_string (frame->site, FALSE)
                                   : g_strdup_printf (_ ("line %u"), frame->site.line);
  /* Translators: %s is a place in the source, as in "heat.c:12". */
  return frame->edge == TL_EDGE_LOOP ? g_strdup_printf (_ ("loop at %s"), place)
                                     : g_steal_pointer (&place);
}

char *
tl_row_dup_note (TlTrace *trace, const TlTreeNode *node)
{
  const TlFrame *frame = tl_row_get_frame (trace, node);
  GString *note = g_string_new (NULL);

  if (!tl_edge_is_lexical (frame->edge) && frame->site.line > 0)
    g_string_printf (note, node->is_inlined ? _ ("inlined at line %u") : _ ("called at line %u"),
                     frame->site.line);
  else if (node->is_inlined)
    g_string_assign (note, _ ("inlined"));

  if (frame->mark != NULL)
    g_string_append_printf (note, "%s%s", note->len > 0 ? ", " : "", frame->mark);
  return g_string_free (note, note->len == 0);
}

TlSite
tl_row_get_source (TlTrace *trace, const TlTreeNode *node)
{
  const TlFrame *frame = tl_row_get_frame (trace, node);

  if (node->group == TL_GROUP_MODULE)
    return (TlSite){ NULL, 0 };
  return tl_edge_is_lexical (frame->edge)
             ? frame->site
             : (TlSite){ tl_trace_get_function (trace, node->function)->file, node->line };
}

char *
tl_row_dup_source (TlTrace *trace, const TlTreeNode *node)
{
  TlSite source = tl_row_get_source (trace, node);

  if (node->group != TL_GROUP_NONE)
    return NULL;
  if (source.file == NULL)
    source = (TlSite){ tl_trace_get_function (trace, node->function)->module, 0 };
  return tl_site_to_string (source, FALSE);
}

TlNumber
tl_row_format_value (double value, double total, const TlMetric *metric)
{
  TlNumber number = { "" };

  /* Sums and differences of real numbers leave crumbs where the true value is zero. */
  if (!(fabs (value) > (isnan (total) ? 0 : fabs (total) * 1e-15)))
    return number;
  if (metric->unit != TL_UNIT_NONE || fabs (value) < LONGEST_COUNT)
    return tl_format_value (value, metric->unit);

  g_snprintf (number.text, sizeof number.text, "%.2e", value);
  return number;
}

char *
tl_row_describe (TlTrace *trace, const TlTreeNode *node)
{
  g_autofree char *label = tl_row_dup_label (trace, node);
  g_autofree char *note = tl_row_dup_note (trace, node);
  g_autofree char *source = tl_site_to_string (tl_row_get_source (trace, node), TRUE);
  const char *const lines[] = { note, source,
                                node->group != TL_GROUP_FILE
                                    ? tl_trace_get_function (trace, node->function)->module
                                    : NULL };
  GString *text = g_string_new (label);

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    if (lines[i] != NULL)
      g_string_append_printf (text, "\n%s", lines[i]);
  return g_string_free (text, FALSE);
}
