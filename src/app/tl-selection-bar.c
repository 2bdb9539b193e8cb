#include "tl-selection-bar.h"

#include "tl-units.h"

#include <glib/gi18n.h>

/* A quicker answer comes with no sign of waiting. */
#define SPINNER_DELAY_MS 100

static char *
describe_times (TlDocument *document)
{
  TlTrace *trace = tl_document_get_trace (document);
  gint64 begin_ns, end_ns;

  if (!tl_filter_has_times (tl_document_get_filter (document)))
    return NULL;

  tl_filter_get_times (tl_document_get_filter (document), trace, &begin_ns, &end_ns);
  return tl_format_time_range (begin_ns - tl_trace_get_begin_ns (trace),
                               end_ns - tl_trace_get_begin_ns (trace));
}

static void
clear_times (TlDocument *document)
{
  tl_selection_set_times (tl_document_get_selection (document), &TL_FILTER_ALL);
}

static char *
describe_blocks (TlDocument *document)
{
  const TlFilter *filter = tl_document_get_filter (document);

  return tl_filter_is_of_blocks (filter) ? tl_filter_describe_blocks (filter) : NULL;
}

static void
clear_blocks (TlDocument *document)
{
  tl_selection_set_blocks (tl_document_get_selection (document), &TL_FILTER_ALL);
}

static char *
describe_tracks (TlDocument *document)
{
  const TlFilter *filter = tl_document_get_filter (document);

  return filter->tracks != NULL
             ? tl_filter_describe_tracks (filter, tl_document_get_trace (document))
             : NULL;
}

static void
clear_tracks (TlDocument *document)
{
  tl_selection_set_tracks (tl_document_get_selection (document), &TL_FILTER_ALL);
}

static char *
describe_highlight (TlDocument *document)
{
  const TlHighlight *highlight = tl_selection_get_highlight (tl_document_get_selection (document));

  return highlight != NULL ? g_strdup (highlight->label) : NULL;
}

static void
clear_highlight (TlDocument *document)
{
  tl_selection_set_highlight (tl_document_get_selection (document), NULL, NULL);
}

static char *
describe_route (TlDocument *document)
{
  const TlRoute *route = tl_selection_get_route (tl_document_get_selection (document));

  return route != NULL ? g_strdup (route->label) : NULL;
}

static void
clear_route (TlDocument *document)
{
  tl_selection_set_route (tl_document_get_selection (document), NULL, NULL);
}

static char *
describe_row_filter (TlDocument *document)
{
  const char *filter = tl_arrangement_get_filter (tl_document_get_arrangement (document));

  return filter != NULL && *filter != '\0' ? g_strdup_printf (_ ("Rows with “%s”"), filter) : NULL;
}

static void
clear_row_filter (TlDocument *document)
{
  tl_arrangement_set_filter (tl_document_get_arrangement (document), NULL);
  tl_document_rows_changed (document);
}

static char *
describe_hidden_rows (TlDocument *document)
{
  guint count = tl_arrangement_count_hidden (tl_document_get_arrangement (document));

  return count > 0 ? g_strdup_printf (ngettext ("%u hidden row", "%u hidden rows", count), count)
                   : NULL;
}

static void
show_rows (TlDocument *document)
{
  tl_arrangement_show_all (tl_document_get_arrangement (document));
  tl_document_rows_changed (document);
}

static char *
describe_hidden_colors (TlDocument *document)
{
  guint count = tl_coloring_count_hidden (tl_document_get_coloring (document));

  return count > 0
             ? g_strdup_printf (ngettext ("%u hidden colour", "%u hidden colours", count), count)
             : NULL;
}

static void
show_colors (TlDocument *document)
{
  tl_coloring_show_all (tl_document_get_coloring (document));
  tl_document_colors_changed (document);
}

static const struct
{
  char *(*describe) (TlDocument *document); /* NULL if there is nothing to remove */
  void (*remove) (TlDocument *document);
} kinds[] = {
  { describe_times, clear_times },     { describe_blocks, clear_blocks },
  { describe_tracks, clear_tracks },   { describe_highlight, clear_highlight },
  { describe_route, clear_route },     { describe_row_filter, clear_row_filter },
  { describe_hidden_rows, show_rows }, { describe_hidden_colors, show_colors },
};

struct _TlSelectionBar
{
  TlPane parent_instance;

  GtkBox *chips;
  GtkWidget *hint;
  GtkSpinner *spinner;
  GtkLabel *labels[G_N_ELEMENTS (kinds)];
  guint timer;
};

G_DEFINE_FINAL_TYPE (TlSelectionBar, tl_selection_bar, TL_TYPE_PANE)

static void
update (TlSelectionBar *self)
{
  gboolean has_any = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *text = kinds[i].describe (tl_pane_get_document (self));
      g_autofree char *tip = text != NULL ? g_strdup_printf (_ ("Remove: %s"), text) : NULL;
      GtkWidget *chip = gtk_widget_get_ancestor (GTK_WIDGET (self->labels[i]), GTK_TYPE_BUTTON);

      gtk_label_set_text (self->labels[i], text != NULL ? text : "");
      gtk_widget_set_visible (chip, text != NULL);
      gtk_widget_set_tooltip_text (chip, tip);
      if (tip != NULL)
        gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, tip,
                                        -1);
      has_any |= text != NULL;
    }

  gtk_widget_set_visible (self->hint, !has_any && tl_trace_has_times (tl_pane_get_trace (self)));
}

static gboolean
show_work (gpointer user_data)
{
  TlSelectionBar *self = user_data;

  self->timer = 0;
  gtk_spinner_set_spinning (self->spinner, tl_document_is_busy (tl_pane_get_document (self)));
  return G_SOURCE_REMOVE;
}

/* A query may start while a view is being painted, when no widget may change. */
static void
on_busy_changed (TlSelectionBar *self, TlDocument *document)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer =
      g_timeout_add (tl_document_is_busy (document) ? SPINNER_DELAY_MS : 0, show_work, self);
}

static void
tl_selection_bar_start (TlPane *pane)
{
  TlSelectionBar *self = TL_SELECTION_BAR (pane);
  TlDocument *document = tl_pane_get_document (self);

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GtkBuilder) builder =
          gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-chip.ui");
      GObject *chip = gtk_builder_get_object (builder, "chip");

      self->labels[i] = GTK_LABEL (gtk_builder_get_object (builder, "label"));
      gtk_box_append (self->chips, GTK_WIDGET (chip));
      tl_watch (chip, "clicked", kinds[i].remove, document);
    }

  tl_watch (tl_pane_get_selection (self), "changed", update, self);
  tl_watch (tl_pane_get_selection (self), "highlight-changed", update, self);
  tl_watch (tl_pane_get_selection (self), "route-changed", update, self);
  tl_watch (document, "rows-changed", update, self);
  tl_watch (document, "colors-changed", update, self);
  tl_watch (document, "busy-changed", on_busy_changed, self);
  update (self);
}

static void
tl_selection_bar_finalize (GObject *object)
{
  g_clear_handle_id (&TL_SELECTION_BAR (object)->timer, g_source_remove);

  G_OBJECT_CLASS (tl_selection_bar_parent_class)->finalize (object);
}

static void
tl_selection_bar_class_init (TlSelectionBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_selection_bar_finalize;
  TL_PANE_CLASS (klass)->start = tl_selection_bar_start;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-selection-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, chips);
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, hint);
  gtk_widget_class_bind_template_child (widget_class, TlSelectionBar, spinner);
}

static void
tl_selection_bar_init (TlSelectionBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
