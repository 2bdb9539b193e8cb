#include "tl-change-flame.h"

#include "tl-change-painter.h"
#include "tl-flame-painter.h"

#include <glib/gi18n.h>

struct _TlChangeFlame
{
  TlPainted parent_instance;

  TlComparison *comparison;
  TlChangeScene scene;
};

G_DEFINE_FINAL_TYPE (TlChangeFlame, tl_change_flame, TL_TYPE_PAINTED)

static void
tl_change_flame_paint (TlPainted *painted, TlCanvas *canvas)
{
  if (TL_CHANGE_FLAME (painted)->comparison != NULL)
    tl_changes_paint (canvas, &TL_CHANGE_FLAME (painted)->scene);
}

static guint32
find_at (TlChangeFlame *self, double x, double y)
{
  return self->comparison != NULL
             ? tl_changes_hit (&self->scene, gtk_widget_get_width (GTK_WIDGET (self)), x, y)
             : TL_NONE;
}

/* On the first row, it goes back out. */
static void
zoom (TlChangeFlame *self, guint32 path)
{
  self->scene.root = path != self->scene.root ? path
                     : path != TL_ROOT        ? self->comparison->paths[path].parent
                                              : TL_ROOT;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_pressed (TlChangeFlame *self, int n_press, double x, double y)
{
  self->scene.selected = find_at (self, x, y);
  if (n_press == 2 && self->scene.selected != TL_NONE)
    zoom (self, self->scene.selected);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static guint32
find_neighbour (TlChangeFlame *self, guint key)
{
  guint32 path = self->scene.selected;
  const TlChange *paths = self->comparison->paths, *parent;

  if (path == TL_NONE)
    return self->scene.root;
  if (key == GDK_KEY_Down)
    return paths[path].n_children > 0 ? paths[path].first_child : path;
  if (path == TL_ROOT || key == GDK_KEY_Up)
    return path == TL_ROOT ? path : paths[path].parent;

  parent = &paths[paths[path].parent];
  return CLAMP (key == GDK_KEY_Left ? path - 1 : path + 1, parent->first_child,
                parent->first_child + parent->n_children - 1);
}

/* The root moves along, so that the selected box stays in sight. */
static void
select_path (TlChangeFlame *self, guint32 path)
{
  const TlChange *paths = self->comparison->paths;
  guint32 n_rows =
              (guint32) MAX (gtk_widget_get_height (GTK_WIDGET (self)) / TL_FLAME_ROW_HEIGHT, 1),
          top = path;
  g_autofree char *speech = tl_change_describe (self->comparison, &paths[path]);

  for (guint32 row = 1; row < n_rows && paths[top].depth > paths[self->scene.root].depth; row++)
    top = paths[top].parent;
  self->scene.root = top;
  self->scene.selected = path;
  tl_painted_announce (TL_PAINTED (self), speech);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
on_key_pressed (TlChangeFlame *self, guint key)
{
  if (self->comparison == NULL)
    return GDK_EVENT_PROPAGATE;

  if (key >= GDK_KEY_Left && key <= GDK_KEY_Down)
    select_path (self, find_neighbour (self, key));
  else if (key == GDK_KEY_Return && self->scene.selected != TL_NONE)
    zoom (self, self->scene.selected);
  else if (key == GDK_KEY_BackSpace)
    zoom (self, self->scene.root);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
tl_change_flame_query_tooltip (GtkWidget *widget,
                               int x,
                               int y,
                               gboolean by_keyboard,
                               GtkTooltip *tooltip)
{
  TlChangeFlame *self = TL_CHANGE_FLAME (widget);
  guint32 path = by_keyboard ? self->scene.selected : find_at (self, x, y);
  g_autofree char *text =
      path != TL_NONE ? tl_change_describe (self->comparison, &self->comparison->paths[path])
                      : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
tl_change_flame_finalize (GObject *object)
{
  g_clear_pointer (&TL_CHANGE_FLAME (object)->comparison, tl_comparison_unref);

  G_OBJECT_CLASS (tl_change_flame_parent_class)->finalize (object);
}

static void
tl_change_flame_class_init (TlChangeFlameClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_change_flame_finalize;
  GTK_WIDGET_CLASS (klass)->query_tooltip = tl_change_flame_query_tooltip;
  TL_PAINTED_CLASS (klass)->title = N_ ("Flame Graph");
  TL_PAINTED_CLASS (klass)->paint = tl_change_flame_paint;
}

static void
tl_change_flame_init (TlChangeFlame *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  self->scene.selected = TL_NONE;
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

void
tl_change_flame_set_comparison (TlChangeFlame *self, TlComparison *comparison)
{
  g_clear_pointer (&self->comparison, tl_comparison_unref);
  self->comparison = tl_comparison_ref (comparison);
  self->scene = (TlChangeScene){ comparison, TL_ROOT, TL_NONE };
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
