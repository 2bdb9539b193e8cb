#include "tl-row-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

char *
tl_site_to_string (TlSite site, gboolean with_folder)
{
  if (site.file == NULL)
    return NULL;
  if (!with_folder && strrchr (site.file, '/') != NULL)
    site.file = strrchr (site.file, '/') + 1;
  return site.line > 0 ? g_strdup_printf ("%s:%u", site.file, site.line) : g_strdup (site.file);
}

char *
tl_row_dup_label (TlTrace *trace, const TlTreeNode *node)
{
  const TlFrame *frame = tl_row_get_frame (trace, node);
  g_autofree char *place = NULL;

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

  return tl_edge_is_lexical (frame->edge)
             ? frame->site
             : (TlSite){ tl_trace_get_function (trace, node->function)->file, node->line };
}
