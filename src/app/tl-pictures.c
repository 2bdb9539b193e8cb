#include "tl-pictures.h"

#include "tl-painted.h"
#include "tl-picture.h"
#include "tl-save.h"

#include <glib/gi18n.h>

#define TITLE_KEY "tl-picture-title"

static const char *
get_title (GtkWidget *widget)
{
  return TL_IS_PAINTED (widget) ? _ (TL_PAINTED_GET_CLASS (widget)->title)
                                : g_object_get_data (G_OBJECT (widget), TITLE_KEY);
}

/* In the order of the window. */
static GPtrArray *
list_views (GtkWidget *tab)
{
  GPtrArray *views = g_ptr_array_new ();
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_add (pending, tab);
  while (pending->len > 0)
    {
      GtkWidget *widget = g_ptr_array_steal_index (pending, pending->len - 1);

      if (get_title (widget) != NULL)
        g_ptr_array_add (views, widget);
      for (GtkWidget *child = gtk_widget_get_last_child (widget); child != NULL;
           child = gtk_widget_get_prev_sibling (child))
        if (gtk_widget_get_mapped (child) && !GTK_IS_POPOVER (child))
          g_ptr_array_add (pending, child);
    }

  return views;
}

static void
paint (gpointer view, TlCanvas *canvas)
{
  g_autoptr (GdkPaintable) paintable = NULL;
  GtkSnapshot *snapshot;
  GskRenderNode *node;

  if (TL_IS_PAINTED (view))
    {
      TL_PAINTED_GET_CLASS (view)->paint (view, canvas);
      return;
    }

  paintable = gtk_widget_paintable_new (view);
  snapshot = gtk_snapshot_new ();
  gdk_paintable_snapshot (paintable, snapshot, canvas->width, canvas->height);
  node = gtk_snapshot_free_to_node (snapshot);
  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->background);
  if (node != NULL)
    {
      gsk_render_node_draw (node, canvas->cr);
      gsk_render_node_unref (node);
    }
}

void
tl_pictures_set_title (gpointer widget, const char *title)
{
  g_object_set_data_full (widget, TITLE_KEY, g_strdup (title), g_free);
}

void
tl_pictures_fill_menu (GtkWidget *tab, GMenu *menu, const char *action)
{
  g_autoptr (GPtrArray) views = list_views (tab);

  g_menu_remove_all (menu);
  for (guint i = 0; i < views->len; i++)
    {
      g_autofree char *label = g_strconcat (get_title (views->pdata[i]), "…", NULL);
      g_autofree char *target = g_strdup_printf ("%s(%u)", action, i);

      g_menu_append (menu, label, target);
    }
}

void
tl_pictures_choose (GtkWidget *tab, int index)
{
  g_autoptr (GPtrArray) views = list_views (tab);
  guint chosen = (guint) MAX (index, 0);
  g_autofree char *name = NULL;

  for (guint i = 0; i < views->len && index < 0; i++)
    if (gtk_widget_get_state_flags (views->pdata[i]) & GTK_STATE_FLAG_FOCUS_WITHIN)
      chosen = i;
  if (chosen >= views->len)
    return;

  name = g_strconcat (get_title (views->pdata[chosen]), ".png", NULL);
  tl_save_choose (views->pdata[chosen], _ ("Save as PNG, SVG or PDF"), name, tl_pictures_save);
}

void
tl_pictures_save (GtkWidget *view, GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);
  TlPicture picture = { tl_picture_type_for_name (name), gtk_widget_get_width (view),
                        gtk_widget_get_height (view), gtk_widget_get_scale_factor (view),
                        tl_get_current_theme () };
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = NULL;

  if (picture.type == TL_N_PICTURE_TYPES)
    {
      tl_toast (view, _ ("Nothing was saved: the name must end in .png, .svg or .pdf"));
      return;
    }

  bytes = tl_picture_encode (&picture, paint, view, &error);
  if (bytes != NULL)
    tl_save_bytes (view, file, bytes);
  else
    tl_toast (view, error->message);
}
