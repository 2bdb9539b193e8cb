#include "tl-band-editor.h"

#include "tl-painted.h"

#include <glib/gi18n.h>
#include <math.h>

/* The widgets of a band hold all of it but its filter. */
typedef struct
{
  TlBandEditor *editor;
  guint id;
  TlFilter filter;
  GtkWidget *row;
  GtkCheckButton *check;
  GtkColorChooser *color;
  GtkEditable *name;
} Band;

struct _TlBandEditor
{
  GtkPopover parent_instance;

  GtkBox *list;
  GtkLabel *sentence;
  GtkEditable *name;
  GtkWidget *add_box;

  TlDocument *document;
  GPtrArray *bands;
  guint n_made;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TlBandEditor, tl_band_editor, GTK_TYPE_POPOVER)

static void
free_band (gpointer data)
{
  tl_filter_clear (&((Band *) data)->filter);
  g_free (data);
}

static char *
describe (TlBandEditor *self, const TlFilter *filter)
{
  TlTrace *trace = tl_document_get_trace (self->document);
  g_autoptr (GPtrArray) conditions = tl_filter_list_conditions (filter, trace);
  g_autofree char *blocks = tl_conditions_describe (conditions);
  g_autofree char *tracks =
      filter->tracks != NULL ? tl_filter_describe_tracks (filter, trace) : NULL;

  return g_strjoin (" · ", blocks, tracks, NULL);
}

static void
update (TlBandEditor *self)
{
  gboolean is_all = tl_filter_is_all (tl_document_get_filter (self->document));
  gboolean is_full = self->bands->len == TL_MOST_NAMED_FILTERS;
  g_autofree char *selection = describe (self, tl_document_get_filter (self->document));

  gtk_label_set_text (self->sentence, is_full  ? _ ("There is no room for another band.")
                                      : is_all ? _ ("Select some blocks to make a band of them.")
                                               : selection);
  gtk_widget_set_sensitive (self->add_box, !is_all && !is_full);
}

static void
on_band_changed (Band *band)
{
  g_signal_emit (band->editor, changed_signal, 0);
}

static void
move_band (Band *band, gboolean is_down)
{
  GPtrArray *bands = band->editor->bands;
  guint index, upper;

  if (!g_ptr_array_find (bands, band, &index) || index == (is_down ? bands->len - 1 : 0))
    return;

  upper = index - !is_down;
  g_ptr_array_insert (bands, (int) upper + 1, g_ptr_array_steal_index (bands, upper));
  gtk_box_reorder_child_after (band->editor->list, ((Band *) bands->pdata[upper + 1])->row,
                               ((Band *) bands->pdata[upper])->row);
  on_band_changed (band);
}

static void
raise_band (Band *band)
{
  move_band (band, FALSE);
}

static void
lower_band (Band *band)
{
  move_band (band, TRUE);
}

static void
remove_band (Band *band)
{
  TlBandEditor *self = band->editor;

  g_signal_handlers_disconnect_by_data (band->name, band);
  gtk_box_remove (self->list, band->row);
  g_ptr_array_remove (self->bands, band);
  update (self);
  g_signal_emit (self, changed_signal, 0);
}

static gpointer
connect_part (GtkBuilder *builder,
              const char *id,
              const char *signal,
              void (*func) (Band *),
              Band *band)
{
  GObject *part = gtk_builder_get_object (builder, id);

  g_signal_connect_swapped (part, signal, G_CALLBACK (func), band);
  return part;
}

/* An empty name stands for the filter's sentence. */
static void
append_band (TlBandEditor *self,
             const char *name,
             TlColor color,
             const TlFilter *filter,
             gboolean is_on)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-band-row.ui");
  g_autofree char *sentence = describe (self, filter);
  GdkRGBA rgba = tl_color_to_rgba (color, 1);
  Band *band = g_new0 (Band, 1);

  gtk_editable_set_text (GTK_EDITABLE (gtk_builder_get_object (builder, "name")),
                         *name != '\0' ? name : sentence);
  gtk_color_chooser_set_rgba (GTK_COLOR_CHOOSER (gtk_builder_get_object (builder, "color")), &rgba);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (gtk_builder_get_object (builder, "check")), is_on);

  band->editor = self;
  band->id = ++self->n_made;
  band->filter = tl_filter_copy (filter);
  band->row = GTK_WIDGET (gtk_builder_get_object (builder, "row"));
  band->check = connect_part (builder, "check", "toggled", on_band_changed, band);
  band->color = connect_part (builder, "color", "color-set", on_band_changed, band);
  band->name = connect_part (builder, "name", "changed", on_band_changed, band);
  connect_part (builder, "raise", "clicked", raise_band, band);
  connect_part (builder, "lower", "clicked", lower_band, band);
  connect_part (builder, "remove", "clicked", remove_band, band);
  gtk_widget_set_tooltip_text (GTK_WIDGET (band->name), sentence);

  gtk_box_append (self->list, band->row);
  g_ptr_array_add (self->bands, band);
  update (self);
  on_band_changed (band);
}

static void
add_band (TlBandEditor *self)
{
  g_auto (TlFilter) filter = tl_filter_copy (tl_document_get_filter (self->document));
  TlFilter all = TL_FILTER_ALL;

  /* The chart shows only what is selected, and the new band is to be seen among the others. */
  all.charges_own_code = filter.charges_own_code;
  tl_selection_set_filter (tl_document_get_selection (self->document), &all);
  append_band (self, gtk_editable_get_text (self->name),
               tl_get_current_theme ()->curves[self->n_made % TL_N_CURVE_COLORS], &filter, TRUE);
  gtk_editable_set_text (self->name, "");
  gtk_popover_popdown (GTK_POPOVER (self));
}

static guint32
pack_color (const GdkRGBA *color)
{
  return 0xFF000000 | (guint32) lroundf (color->red * 255) << 16
         | (guint32) lroundf (color->green * 255) << 8 | (guint32) lroundf (color->blue * 255);
}

static void
tl_band_editor_dispose (GObject *object)
{
  TlBandEditor *self = TL_BAND_EDITOR (object);

  for (guint i = 0; self->bands != NULL && i < self->bands->len; i++)
    g_signal_handlers_disconnect_by_data (((Band *) self->bands->pdata[i])->name,
                                          self->bands->pdata[i]);
  g_clear_pointer (&self->bands, g_ptr_array_unref);
  g_clear_object (&self->document);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_BAND_EDITOR);

  G_OBJECT_CLASS (tl_band_editor_parent_class)->dispose (object);
}

static void
tl_band_editor_class_init (TlBandEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_band_editor_dispose;
  changed_signal = g_signal_new ("changed", TL_TYPE_BAND_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-band-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TlBandEditor, list);
  gtk_widget_class_bind_template_child (widget_class, TlBandEditor, sentence);
  gtk_widget_class_bind_template_child (widget_class, TlBandEditor, name);
  gtk_widget_class_bind_template_child (widget_class, TlBandEditor, add_box);
  gtk_widget_class_bind_template_callback (widget_class, add_band);
}

static void
tl_band_editor_init (TlBandEditor *self)
{
  self->bands = g_ptr_array_new_with_free_func (free_band);
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_band_editor_set_document (TlBandEditor *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  g_signal_connect_object (tl_document_get_selection (document), "changed", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  update (self);
}

GPtrArray *
tl_band_editor_list (TlBandEditor *self)
{
  g_autoptr (GPtrArray) list =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_named_filter_unref);

  for (guint i = 0; i < self->bands->len; i++)
    {
      gboolean is_on;
      g_autoptr (TlNamedFilter) band = tl_band_editor_dup_band (self, i, &is_on);

      if (is_on)
        g_ptr_array_add (list, g_steal_pointer (&band));
    }

  return list->len > 0 ? g_steal_pointer (&list) : NULL;
}

guint
tl_band_editor_get_length (TlBandEditor *self)
{
  return self->bands->len;
}

TlNamedFilter *
tl_band_editor_dup_band (TlBandEditor *self, guint index, gboolean *is_on)
{
  const Band *band = g_ptr_array_index (self->bands, index);
  GdkRGBA color;

  gtk_color_chooser_get_rgba (band->color, &color);
  *is_on = gtk_check_button_get_active (band->check);
  return tl_named_filter_new (band->id, gtk_editable_get_text (band->name), pack_color (&color),
                              &band->filter);
}

gboolean
tl_band_editor_add (TlBandEditor *self,
                    const char *name,
                    TlColor color,
                    const TlFilter *filter,
                    gboolean is_on)
{
  for (guint i = 0; i < self->bands->len; i++)
    if (tl_filter_equal (&((Band *) self->bands->pdata[i])->filter, filter)
        && g_str_equal (gtk_editable_get_text (((Band *) self->bands->pdata[i])->name), name))
      return TRUE;

  if (self->bands->len == TL_MOST_NAMED_FILTERS)
    return FALSE;

  append_band (self, name, color, filter, is_on);
  return TRUE;
}
