#include "tl-scrolling.h"

#include "tl-document.h"

#define STEP 40

/* Less 1, the first two are GtkOrientations. */
enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static const char *const keys[] = { "tl-hadjustment", "tl-vadjustment" };

static void
set_adjustment (GObject *widget, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment *old = g_object_get_data (widget, keys[orientation]);

  if (old != NULL)
    g_signal_handlers_disconnect_by_func (old, gtk_widget_queue_allocate, widget);
  if (adjustment == NULL)
    adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  g_object_set_data_full (widget, keys[orientation], g_object_ref_sink (adjustment),
                          g_object_unref);
  tl_watch (adjustment, "value-changed", gtk_widget_queue_allocate, widget);
}

static void
get_property (GObject *widget, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, tl_scrolling_get (widget, id - 1));
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
set_property (GObject *widget, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (widget, id - 1, g_value_get_object (value));
}

void
tl_scrolling_install (GObjectClass *klass)
{
  klass->get_property = get_property;
  klass->set_property = set_property;
  g_object_class_override_property (klass, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (klass, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (klass, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (klass, PROP_VSCROLL_POLICY, "vscroll-policy");
}

GtkAdjustment *
tl_scrolling_get (gpointer widget, GtkOrientation orientation)
{
  if (g_object_get_data (widget, keys[orientation]) == NULL)
    set_adjustment (widget, orientation, NULL);
  return g_object_get_data (widget, keys[orientation]);
}

int
tl_scrolling_configure (gpointer widget, GtkOrientation orientation, int whole, int page)
{
  GtkAdjustment *adjustment = tl_scrolling_get (widget, orientation);

  g_signal_handlers_block_by_func (adjustment, gtk_widget_queue_allocate, widget);
  gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0, MAX (whole, page),
                            STEP, 0.9 * page, page);
  g_signal_handlers_unblock_by_func (adjustment, gtk_widget_queue_allocate, widget);
  return (int) gtk_adjustment_get_value (adjustment);
}
