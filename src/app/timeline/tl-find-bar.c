#include "tl-find-bar.h"

#include "tl-search.h"
#include "tl-steps.h"
#include "tl-units.h"

#include <glib/gi18n.h>

struct _TlFindBar
{
  TlPane parent_instance;

  GtkWidget *search_box;
  GtkEditable *entry;
  GtkToggleButton *regex;
  GtkLabel *count;

  char *searched; /* the text that the highlight stands for, or "" */
  gboolean searched_regex;
  gboolean is_searching; /* the highlight is being set from here */
  gboolean is_asking;    /* for text */
  gboolean is_on_route;  /* the route is newer than the highlight */
  guint64 message;       /* the last that was stepped to, or G_MAXUINT64 */
};

typedef struct
{
  GBytes *flags; /* of a highlight or a route */
  gboolean is_route;
  TlFocus from;
  guint64 message;
  int direction;
} Request;

typedef struct
{
  TlSearchResult found;
  gboolean has_item;
  guint64 message;
} Answer;

G_DEFINE_FINAL_TYPE (TlFindBar, tl_find_bar, TL_TYPE_PANE)

static gpointer
find (TlTrace *trace,
      const TlFilter *filter,
      gconstpointer data,
      GCancellable *cancellable,
      GError **error)
{
  const Request *request = data;
  Answer answer = { .message = request->message };
  TlSearchResult *found = &answer.found;

  if (request->is_route)
    {
      found->n_hits = tl_step_on_route (trace, request->flags, filter, request->direction,
                                        &answer.message, &found->position);
      answer.has_item = found->position > 0
                        && (tl_find_message_end (trace, answer.message, TRUE, &found->hit)
                            || tl_find_message_end (trace, answer.message, FALSE, &found->hit));
    }
  else
    {
      *found = tl_search_step (trace, request->flags, filter, &request->from, request->direction,
                               cancellable);
      answer.has_item = found->position > 0;
    }

  return g_memdup2 (&answer, sizeof answer);
}

static char *
describe (const TlSearchResult *found, gboolean is_route)
{
  TlNumber count = tl_format_count ((double) found->n_hits);

  if (found->position > 0)
    /* Translators: the place of a search's match among all, as in "3 of 20". */
    return g_strdup_printf (C_ ("matches", "%s of %s"),
                            tl_format_count ((double) found->position).text, count.text);
  if (is_route)
    return g_strdup_printf (ngettext ("%s message", "%s messages", found->n_hits), count.text);
  return g_strdup_printf (ngettext ("%s match", "%s matches", found->n_hits), count.text);
}

static gboolean
has_subject (TlFindBar *self)
{
  return self->is_on_route || tl_selection_get_highlight (tl_pane_get_selection (self)) != NULL;
}

static void
on_found (gpointer owner, gpointer result, const GError *error)
{
  TlFindBar *self = owner;
  g_autofree Answer *answer = result;
  g_autofree char *text = describe (&answer->found, self->is_on_route);

  if (!has_subject (self))
    return;

  gtk_label_set_text (self->count, text);
  self->message = answer->message;
  if (answer->has_item)
    tl_document_reveal (tl_pane_get_document (self), &answer->found.hit, TRUE);
}

static void
free_request (gpointer request)
{
  g_bytes_unref (((Request *) request)->flags);
  g_free (request);
}

static const TlQueryKind query_kind = { find, on_found, free_request, g_free };

static void
ask (TlFindBar *self, int direction)
{
  TlSelection *selection = tl_pane_get_selection (self);
  Request request = { .is_route = self->is_on_route,
                      .from.track = TL_NONE,
                      .message = self->message,
                      .direction = direction };

  if (!has_subject (self))
    return;

  request.flags =
      g_bytes_ref (self->is_on_route ? tl_selection_get_route (selection)->ends
                                     : tl_selection_get_highlight (selection)->contexts);
  tl_document_get_visible (tl_pane_get_document (self), &request.from.begin_ns,
                           &request.from.end_ns);
  if (tl_selection_get_focus (selection) != NULL)
    request.from = *tl_selection_get_focus (selection);
  tl_pane_ask (self, g_memdup2 (&request, sizeof request));
}

static void
tl_find_bar_refresh (TlPane *pane)
{
  ask (TL_FIND_BAR (pane), 0);
}

static void
show_fault (TlFindBar *self, const GError *error)
{
  gtk_label_set_text (self->count, error != NULL ? _ ("Not a regular expression") : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->count), error != NULL ? error->message : NULL);
  if (error != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
}

static void
update (TlFindBar *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (!self->is_asking && (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_widget_activate_action (widget, "trace.focus", NULL);

  show_fault (self, NULL);
  gtk_widget_set_visible (self->search_box, self->is_asking);
  gtk_widget_set_visible (widget, self->is_asking || has_subject (self));
  tl_pane_invalidate (self);
}

static void
set_searched (TlFindBar *self, const char *text)
{
  g_free (self->searched);
  self->searched = g_strdup (text);
  self->searched_regex = gtk_toggle_button_get_active (self->regex);
}

static void
search (TlFindBar *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) contexts = NULL;
  g_autofree char *label = g_strdup_printf (_ ("Search for “%s”"), text);

  if (g_str_equal (text, self->searched)
      && self->searched_regex == gtk_toggle_button_get_active (self->regex))
    return;

  set_searched (self, text);
  if (*text != '\0')
    contexts = tl_search_contexts (tl_pane_get_trace (self), text, self->searched_regex, &error);

  self->is_searching = TRUE;
  tl_selection_set_highlight (tl_pane_get_selection (self), contexts != NULL ? label : NULL,
                              contexts);
  self->is_searching = FALSE;
  show_fault (self, error);
}

static void
stop_asking (TlFindBar *self)
{
  self->is_asking = FALSE;
  set_searched (self, "");
  gtk_editable_set_text (self->entry, "");
}

static void
on_highlight_changed (TlFindBar *self, TlSelection *selection)
{
  if (!self->is_searching)
    stop_asking (self);
  self->is_on_route =
      tl_selection_get_highlight (selection) == NULL && tl_selection_get_route (selection) != NULL;
  update (self);
}

static void
on_route_changed (TlFindBar *self, TlSelection *selection)
{
  self->is_on_route = tl_selection_get_route (selection) != NULL;
  self->message = G_MAXUINT64;
  update (self);
}

static void
on_activated (TlFindBar *self)
{
  tl_find_bar_step (self, 1);
}

static void
close_bar (TlFindBar *self)
{
  stop_asking (self);
  tl_selection_set_highlight (tl_pane_get_selection (self), NULL, NULL);
  tl_selection_set_route (tl_pane_get_selection (self), NULL, NULL);
  update (self);
}

static void
tl_find_bar_start (TlPane *pane)
{
  tl_watch (tl_pane_get_selection (pane), "highlight-changed", on_highlight_changed, pane);
  tl_watch (tl_pane_get_selection (pane), "route-changed", on_route_changed, pane);
}

static void
tl_find_bar_finalize (GObject *object)
{
  g_free (TL_FIND_BAR (object)->searched);

  G_OBJECT_CLASS (tl_find_bar_parent_class)->finalize (object);
}

static void
tl_find_bar_class_init (TlFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_find_bar_finalize;
  TL_PANE_CLASS (klass)->start = tl_find_bar_start;
  TL_PANE_CLASS (klass)->refresh = tl_find_bar_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-find-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TlFindBar, search_box);
  gtk_widget_class_bind_template_child (widget_class, TlFindBar, entry);
  gtk_widget_class_bind_template_child (widget_class, TlFindBar, regex);
  gtk_widget_class_bind_template_child (widget_class, TlFindBar, count);
  gtk_widget_class_bind_template_callback (widget_class, search);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, close_bar);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "trace.find",
                                       "i", -1);
}

static void
tl_find_bar_init (TlFindBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  set_searched (self, "");
}

void
tl_find_bar_open (TlFindBar *self)
{
  self->is_asking = TRUE;
  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

/* The entry tells of typed text only after a pause. */
void
tl_find_bar_step (TlFindBar *self, int direction)
{
  search (self);
  ask (self, direction);
}
