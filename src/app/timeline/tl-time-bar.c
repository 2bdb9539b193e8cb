#include "tl-time-bar.h"

#include "tl-axis.h"
#include "tl-minimap.h"
#include "tl-units.h"

/* The typed ends tell apart this many places of the visible stretch. */
#define TYPED_STEPS 1000

struct _TlTimeBar
{
  TlPane parent_instance;

  GtkWidget *controls;
  GtkMenuButton *rows_button;
  GtkEditable *filter;
  GtkMenuButton *range_button;
  GtkEditable *start;
  GtkEditable *end;
  GtkWidget *range_buttons;
  TlMinimap *minimap;
};

G_DEFINE_FINAL_TYPE (TlTimeBar, tl_time_bar, TL_TYPE_PANE)

static const char *
get_row_filter (TlTimeBar *self)
{
  const char *filter =
      tl_arrangement_get_filter (tl_document_get_arrangement (tl_pane_get_document (self)));

  return filter != NULL ? filter : "";
}

static void
on_filter_changed (TlTimeBar *self)
{
  if (g_str_equal (get_row_filter (self), gtk_editable_get_text (self->filter)))
    return;

  tl_arrangement_set_filter (tl_document_get_arrangement (tl_pane_get_document (self)),
                             gtk_editable_get_text (self->filter));
  tl_document_rows_changed (tl_pane_get_document (self));
}

static void
on_rows_changed (TlTimeBar *self)
{
  if (!g_str_equal (get_row_filter (self), gtk_editable_get_text (self->filter)))
    gtk_editable_set_text (self->filter, get_row_filter (self));
}

static void
close_rows_menu (TlTimeBar *self)
{
  on_filter_changed (self);
  gtk_menu_button_popdown (self->rows_button);
}

static void
mark (GtkEditable *entry, gboolean is_right)
{
  if (is_right)
    gtk_widget_remove_css_class (GTK_WIDGET (entry), "error");
  else
    gtk_widget_add_css_class (GTK_WIDGET (entry), "error");
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_STATE_INVALID,
      is_right ? GTK_ACCESSIBLE_INVALID_FALSE : GTK_ACCESSIBLE_INVALID_TRUE, -1);
}

/* Marks what is wrong. An end past the trace's stands for that. */
static gboolean
read_range (TlTimeBar *self, gint64 *begin_ns, gint64 *end_ns)
{
  gint64 origin_ns = tl_trace_get_begin_ns (tl_pane_get_trace (self));
  gint64 length_ns = tl_trace_get_end_ns (tl_pane_get_trace (self)) - origin_ns;
  gboolean has_start =
      tl_parse_duration (gtk_editable_get_text (self->start), begin_ns) && *begin_ns <= length_ns;
  gboolean has_end = tl_parse_duration (gtk_editable_get_text (self->end), end_ns)
                     && (!has_start || *end_ns > *begin_ns);

  mark (self->start, has_start);
  mark (self->end, has_end);
  gtk_widget_set_sensitive (self->range_buttons, has_start && has_end);
  if (!has_start || !has_end)
    return FALSE;

  *begin_ns += origin_ns;
  *end_ns = MIN (*end_ns, length_ns) + origin_ns;
  return TRUE;
}

static void
check_range (TlTimeBar *self)
{
  read_range (self, &(gint64){ 0 }, &(gint64){ 0 });
}

static void
use_range (TlTimeBar *self, void (*use) (TlDocument *, gint64, gint64))
{
  gint64 begin_ns, end_ns;

  if (!read_range (self, &begin_ns, &end_ns))
    return;

  use (tl_pane_get_document (self), begin_ns, end_ns);
  gtk_menu_button_popdown (self->range_button);
}

static void
zoom_to_range (TlTimeBar *self)
{
  use_range (self, tl_document_set_visible);
}

static void
select_range (TlTimeBar *self)
{
  use_range (self, tl_document_select_times);
}

static void
fill_range (TlTimeBar *self)
{
  gint64 origin_ns = tl_trace_get_begin_ns (tl_pane_get_trace (self)), begin_ns, end_ns, step_ns;

  tl_document_get_visible (tl_pane_get_document (self), &begin_ns, &end_ns);
  step_ns = MAX ((end_ns - begin_ns) / TYPED_STEPS, 1);
  gtk_editable_set_text (self->start,
                         tl_format_time (begin_ns - origin_ns, step_ns, end_ns - origin_ns).text);
  gtk_editable_set_text (self->end,
                         tl_format_time (end_ns - origin_ns, step_ns, end_ns - origin_ns).text);
}

static void
tl_time_bar_start (TlPane *pane)
{
  tl_minimap_set_document (TL_TIME_BAR (pane)->minimap, tl_pane_get_document (pane));
  tl_watch (tl_pane_get_document (pane), "rows-changed", on_rows_changed, pane);
}

static void
tl_time_bar_class_init (TlTimeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TL_PANE_CLASS (klass)->start = tl_time_bar_start;

  g_type_ensure (TL_TYPE_MINIMAP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-time-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, controls);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, rows_button);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, filter);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, range_button);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, start);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, end);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, range_buttons);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, minimap);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback (widget_class, close_rows_menu);
  gtk_widget_class_bind_template_callback (widget_class, check_range);
  gtk_widget_class_bind_template_callback (widget_class, fill_range);
  gtk_widget_class_bind_template_callback (widget_class, select_range);
  gtk_widget_class_bind_template_callback (widget_class, zoom_to_range);
}

static void
tl_time_bar_init (TlTimeBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_size_request (self->controls, TL_HEADER_WIDTH, -1);
}

void
tl_time_bar_ask_range (TlTimeBar *self)
{
  gtk_menu_button_popup (self->range_button);
  gtk_widget_grab_focus (GTK_WIDGET (self->start));
}

void
tl_time_bar_ask_filter (TlTimeBar *self)
{
  gtk_menu_button_popup (self->rows_button);
  gtk_widget_grab_focus (GTK_WIDGET (self->filter));
}
