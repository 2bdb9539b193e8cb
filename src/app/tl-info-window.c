#include "tl-info-window.h"

#include "tl-summary.h"
#include "tl-units.h"

#include <glib/gi18n.h>

/* Rows of a list box are real widgets; the command line has the rest. */
#define MOST_ROWS 400

struct _TlInfoWindow
{
  AdwWindow parent_instance;

  AdwViewStack *stack;
  AdwViewStackPage *warnings_page;
  GtkStringList *warnings;
  GtkListBox *overview;
  GtkWidget *properties_group;
  GtkDropDown *track_chooser;
  GtkListBox *properties;
  GtkWidget *counters_group;
  GtkListBox *counters;

  TlTrace *trace;
  GArray *tracks; /* those in the chooser */
};

G_DEFINE_FINAL_TYPE (TlInfoWindow, tl_info_window, ADW_TYPE_WINDOW)

static void
add_row (GtkListBox *list, const char *key, const char *value)
{

  if (gtk_list_box_get_row_at_index (list, MOST_ROWS) != NULL)
    return;

  if (gtk_list_box_get_row_at_index (list, MOST_ROWS - 1) != NULL)
    {
      key = "…";
      value = _ ("The rest is in the output of traceloom-cli dump");
    }

  tl_info_list_append (list, key, value, FALSE);
}

static void
add_count (GtkListBox *list, const char *key, guint64 count)
{
  if (count > 0)
    add_row (list, key, tl_format_count ((double) count).text);
}

static void
add_properties (TlInfoWindow *self, GtkListBox *list, guint32 track)
{
  gsize n_properties;
  const TlProperty *properties = tl_trace_get_properties (self->trace, &n_properties);

  for (gsize i = 0; i < n_properties; i++)
    if (properties[i].track == track)
      add_row (list, properties[i].key, properties[i].value);
}

static void
on_track_chosen (TlInfoWindow *self)
{
  guint position = gtk_drop_down_get_selected (self->track_chooser);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->properties, 0)) != NULL)
    gtk_list_box_remove (self->properties, GTK_WIDGET (row));
  if (position < self->tracks->len)
    add_properties (self, self->properties, g_array_index (self->tracks, guint32, position));
}

static void
fill_overview (TlInfoWindow *self)
{
  TlTrace *trace = self->trace;
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (trace, TL_SERIES_LANE, TL_NONE, &n_lanes);
  guint64 n_spans = 0, n_threads = 0;

  for (gsize i = 0; i < n_lanes; i++)
    n_spans += tl_series_get_length (&lanes[i]);
  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    n_threads += tl_trace_get_track (trace, track)->kind == TL_TRACK_THREAD;

  add_row (self->overview, _ ("Format"), tl_trace_get_format_title (trace));
  if (tl_trace_has_times (trace))
    add_row (
        self->overview, _ ("Duration"),
        tl_format_duration ((double) (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace)))
            .text);
  add_count (self->overview, _ ("Threads"), n_threads);
  add_count (self->overview, _ ("Spans"), n_spans);
  add_count (self->overview, _ ("Messages"), tl_trace_get_messages (trace)->n_rows);
  add_count (self->overview,
             tl_trace_get_heap (trace)->is_sampled ? _ ("Sampled allocations") : _ ("Allocations"),
             tl_trace_get_heap (trace)->n_blocks);
  add_count (self->overview, _ ("Calling contexts"), tl_trace_get_n_contexts (trace) - 1);
  add_properties (self, self->overview, TL_NONE);
}

static void
fill_tracks (TlInfoWindow *self)
{
  gsize n_properties;
  const TlProperty *properties = tl_trace_get_properties (self->trace, &n_properties);
  g_autofree guint8 *is_listed = g_new0 (guint8, tl_trace_get_n_tracks (self->trace) + 1);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (gsize i = 0; i < n_properties; i++)
    if (properties[i].track != TL_NONE && !is_listed[properties[i].track])
      {
        is_listed[properties[i].track] = TRUE;
        g_array_append_val (self->tracks, properties[i].track);
        gtk_string_list_take (names, tl_trace_dup_track_path (self->trace, properties[i].track));
      }

  gtk_widget_set_visible (self->properties_group, self->tracks->len > 0);
  gtk_drop_down_set_model (self->track_chooser, G_LIST_MODEL (names));
}

static void
fill_counters (TlInfoWindow *self)
{
  g_autoptr (GArray) counters = tl_summarize_counters (self->trace, &TL_FILTER_ALL);

  gtk_widget_set_visible (self->counters_group, counters->len > 0);
  for (guint i = 0; i < counters->len; i++)
    {
      const TlCounterSummary *counter = &g_array_index (counters, TlCounterSummary, i);
      g_autofree char *text = g_strdup_printf (
          ngettext ("%s value, from %s to %s", "%s values, from %s to %s",
                    (gulong) MIN (counter->count, 1e9)),
          tl_format_count (counter->count).text, tl_format_count (counter->min).text,
          tl_format_count (counter->max).text);

      add_row (self->counters, counter->name, text);
    }
}

static void
fill_warnings (TlInfoWindow *self)
{
  gsize n_warnings;
  const TlWarning *warnings = tl_trace_get_warnings (self->trace, &n_warnings);

  for (gsize i = 0; i < n_warnings; i++)
    gtk_string_list_take (self->warnings, tl_warning_to_string (&warnings[i]));

  adw_view_stack_page_set_visible (self->warnings_page, n_warnings > 0);
}

static void
tl_info_window_dispose (GObject *object)
{
  TlInfoWindow *self = TL_INFO_WINDOW (object);

  if (self->track_chooser != NULL)
    g_signal_handlers_disconnect_by_data (self->track_chooser, self);
  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_INFO_WINDOW);
  g_clear_object (&self->trace);
  g_clear_pointer (&self->tracks, g_array_unref);

  G_OBJECT_CLASS (tl_info_window_parent_class)->dispose (object);
}

static void
tl_info_window_class_init (TlInfoWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_info_window_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-info-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, warnings_page);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, warnings);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, overview);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, properties_group);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, track_chooser);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, properties);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, counters_group);
  gtk_widget_class_bind_template_child (widget_class, TlInfoWindow, counters);
  gtk_widget_class_bind_template_callback (widget_class, on_track_chosen);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tl_info_window_init (TlInfoWindow *self)
{
  self->tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_info_list_append (GtkListBox *list, const char *key, const char *value, gboolean is_link)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-info-row.ui");

  g_object_set (gtk_builder_get_object (builder, "key"), "label", key, NULL);
  g_object_set (gtk_builder_get_object (builder, "value"), "label", value, "selectable", !is_link,
                "focusable", FALSE, NULL);
  g_object_set (gtk_builder_get_object (builder, "row"), "activatable", is_link, NULL);
  gtk_list_box_append (list, GTK_WIDGET (gtk_builder_get_object (builder, "row")));
}

GtkWindow *
tl_info_window_new (GtkWindow *parent, TlTrace *trace, gboolean show_warnings)
{
  TlInfoWindow *self = g_object_new (TL_TYPE_INFO_WINDOW, "transient-for", parent, NULL);

  self->trace = g_object_ref (trace);
  fill_overview (self);
  fill_tracks (self);
  fill_counters (self);
  fill_warnings (self);
  if (show_warnings && adw_view_stack_page_get_visible (self->warnings_page))
    adw_view_stack_set_visible_child_name (self->stack, "warnings");
  return GTK_WINDOW (self);
}
