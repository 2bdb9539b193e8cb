#include "tl-bookmarks.h"

#include "tl-units.h"

#include <glib/gi18n.h>

struct _TlBookmarks
{
  GtkPopover parent_instance;

  GtkLabel *range;
  GtkEditable *name;
  GtkEditable *note;
  GtkWidget *scroller;
  GtkListBox *list;

  TlDocument *document;
  GArray *bookmarks;
  GStringChunk *strings;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TlBookmarks, tl_bookmarks, GTK_TYPE_POPOVER)

/* The selected times, or else the visible ones. */
static TlBookmark
propose (TlBookmarks *self)
{
  const TlFilter *filter = tl_document_get_filter (self->document);
  TlBookmark bookmark = { gtk_editable_get_text (self->name), gtk_editable_get_text (self->note),
                          filter->begin_ns, filter->end_ns };

  if (!tl_filter_has_times (filter))
    tl_document_get_visible (self->document, &bookmark.begin_ns, &bookmark.end_ns);
  return bookmark;
}

static char *
describe_range (TlBookmarks *self, const TlBookmark *bookmark)
{
  gint64 origin_ns = tl_trace_get_begin_ns (tl_document_get_trace (self->document));

  return tl_format_time_range (bookmark->begin_ns - origin_ns, bookmark->end_ns - origin_ns);
}

static void
announce (TlBookmarks *self)
{
  gtk_widget_set_visible (self->scroller, self->bookmarks->len > 0);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_add (TlBookmarks *self)
{
  TlBookmark bookmark = propose (self);

  if (*bookmark.name == '\0')
    bookmark.name = _ ("Bookmark");
  tl_bookmarks_add (self, &bookmark);
  gtk_editable_set_text (self->name, "");
  gtk_editable_set_text (self->note, "");
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
on_remove (TlBookmarks *self, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW);

  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  g_array_remove_index (self->bookmarks,
                        (guint) gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)));
  gtk_list_box_remove (self->list, row);
  announce (self);
}

static void
on_row_activated (TlBookmarks *self, GtkListBoxRow *row)
{
  const TlBookmark *bookmark = tl_bookmarks_get (self, (guint) gtk_list_box_row_get_index (row));

  if (tl_trace_has_times (tl_document_get_trace (self->document)))
    tl_document_select_times (self->document, bookmark->begin_ns, bookmark->end_ns);
  gtk_widget_activate_action (GTK_WIDGET (self), "trace.zoom-to-selection", NULL);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
on_show (TlBookmarks *self)
{
  TlBookmark bookmark = propose (self);
  g_autofree char *range = describe_range (self, &bookmark);

  gtk_label_set_text (self->range, range);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}

static GtkWidget *
create_row (TlBookmarks *self, const TlBookmark *bookmark)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-bookmark-row.ui");
  g_autofree char *range = describe_range (self, bookmark);
  GObject *row = gtk_builder_get_object (builder, "row");

  g_object_set (gtk_builder_get_object (builder, "name"), "label", bookmark->name, NULL);
  g_object_set (gtk_builder_get_object (builder, "range"), "label", range, NULL);
  g_object_set (gtk_builder_get_object (builder, "note"), "label", bookmark->note, "visible",
                *bookmark->note != '\0', NULL);
  tl_watch (gtk_builder_get_object (builder, "remove"), "clicked", on_remove, self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  bookmark->name, -1);
  return GTK_WIDGET (g_object_ref (row));
}

static void
tl_bookmarks_finalize (GObject *object)
{
  TlBookmarks *self = TL_BOOKMARKS (object);

  g_array_unref (self->bookmarks);
  g_string_chunk_free (self->strings);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (tl_bookmarks_parent_class)->finalize (object);
}

static void
tl_bookmarks_class_init (TlBookmarksClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_bookmarks_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_BOOKMARKS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-bookmarks.ui");
  gtk_widget_class_bind_template_child (widget_class, TlBookmarks, range);
  gtk_widget_class_bind_template_child (widget_class, TlBookmarks, name);
  gtk_widget_class_bind_template_child (widget_class, TlBookmarks, note);
  gtk_widget_class_bind_template_child (widget_class, TlBookmarks, scroller);
  gtk_widget_class_bind_template_child (widget_class, TlBookmarks, list);
  gtk_widget_class_bind_template_callback (widget_class, on_add);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_show);
}

static void
tl_bookmarks_init (TlBookmarks *self)
{
  self->bookmarks = g_array_new (FALSE, FALSE, sizeof (TlBookmark));
  self->strings = g_string_chunk_new (256);
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_bookmarks_set_document (TlBookmarks *self, TlDocument *document)
{
  self->document = g_object_ref (document);
}

guint
tl_bookmarks_get_length (TlBookmarks *self)
{
  return self->bookmarks->len;
}

const TlBookmark *
tl_bookmarks_get (TlBookmarks *self, guint index)
{
  return &g_array_index (self->bookmarks, TlBookmark, index);
}

void
tl_bookmarks_add (TlBookmarks *self, const TlBookmark *bookmark)
{
  TlBookmark copy = { g_string_chunk_insert_const (self->strings, bookmark->name),
                      g_string_chunk_insert_const (self->strings, bookmark->note),
                      bookmark->begin_ns, bookmark->end_ns };
  g_autoptr (GtkWidget) row = NULL;
  guint index = 0;

  for (; index < self->bookmarks->len && tl_bookmarks_get (self, index)->begin_ns <= copy.begin_ns;
       index++)
    if (memcmp (tl_bookmarks_get (self, index), &copy, sizeof copy) == 0)
      return;

  row = create_row (self, &copy);
  g_array_insert_val (self->bookmarks, index, copy);
  gtk_list_box_insert (self->list, row, (int) index);
  announce (self);
}
