#include "tl-keys.h"
#include "tl-samples.h"
#include "tl-steps.h"
#include "tl-timeline-speech.h"
#include "tl-timeline-view-private.h"

#include <glib/gi18n.h>

typedef struct
{
  TlFocus item;
  TlStep step;
  gboolean is_taken;
} Step;

static const struct
{
  TlKeyPlace place;
  const char *dead_end;
} steps[TL_N_STEPS] = {
  [TL_STEP_PREVIOUS] = { TL_KEY_J, N_ ("No earlier item on this level") },
  [TL_STEP_NEXT] = { TL_KEY_L, N_ ("No later item on this level") },
  [TL_STEP_PARENT] = { TL_KEY_I, N_ ("This item has no caller") },
  [TL_STEP_CHILD] = { TL_KEY_K, N_ ("This item calls nothing") },
  [TL_STEP_SENDER] = { TL_KEY_U, N_ ("This item receives no message") },
  [TL_STEP_RECEIVER] = { TL_KEY_O, N_ ("This item sends no message") },
};

static const TlFocus *
get_focus (TlTimeline *self)
{
  return tl_selection_get_focus (tl_document_get_selection (tl_timeline_get_document (self)));
}

static void
go_to_item (TlTimeline *self, const TlFocus *item)
{
  TlDocument *document = tl_timeline_get_document (self);
  g_autofree char *speech = tl_speak_item (tl_document_get_trace (document), item);

  tl_document_reveal (document, item, FALSE);
  tl_painted_announce (TL_PAINTED (self), speech);
}

/* Steps from the focused item if it is on this row, and else from the edge of the view. */
static void
step_in_row (TlTimeline *self, gboolean forward)
{
  const TlRow *row = tl_timeline_layout_get_row (self->layout, self->focused_row);
  const TlFocus *current = get_focus (self);
  TlAxis axis = tl_plot_get_axis (TL_PLOT (self));
  TlTrace *trace = tl_document_get_trace (tl_timeline_get_document (self));
  TlFocus focus;

  if (row->n_strips == 0 || row->series->kind == TL_SERIES_BIRTHS)
    return;

  if (current != NULL && current->track == row->series->track)
    focus = *current;
  else
    focus = (TlFocus){ .track = row->series->track,
                       .begin_ns = forward ? axis.begin_ns - 1 : axis.end_ns + 1,
                       .end_ns = axis.begin_ns,
                       .lane = TL_NONE };

  if (row->series->kind == TL_SERIES_SAMPLES
          ? tl_samples_step (trace, row->series, row->depth, forward, &focus)
          : tl_focus_step (&focus, trace, forward))
    go_to_item (self, &focus);
  else
    tl_painted_announce (TL_PAINTED (self), forward ? _ ("No later item in this row")
                                                    : _ ("No earlier item in this row"));
}

static gpointer
take_step (TlTrace *trace,
           const TlFilter *filter,
           gconstpointer request,
           GCancellable *cancellable,
           GError **error)
{
  Step *step = g_memdup2 (request, sizeof *step);

  step->is_taken = tl_step (trace, &step->item, step->step);
  return step;
}

static void
on_stepped (gpointer owner, gpointer result, const GError *error)
{
  g_autofree Step *step = result;

  if (step->is_taken)
    {
      go_to_item (owner, &step->item);
      return;
    }

  tl_painted_announce (owner, _ (steps[step->step].dead_end));
  gtk_widget_error_bell (owner);
}

static const TlQueryKind step_kind = { take_step, on_stepped, g_free, g_free };

static gboolean
step_by_place (TlTimeline *self, guint place)
{
  for (TlStep step = 0; step < TL_N_STEPS; step++)
    if (steps[step].place == place)
      {
        if (get_focus (self) == NULL)
          step_in_row (self, step != TL_STEP_PREVIOUS);
        else
          tl_query_ask (self->step_query,
                        g_memdup2 (&(Step){ *get_focus (self), step, FALSE }, sizeof (Step)));
        return TRUE;
      }

  return FALSE;
}

static gboolean
arrange_by_key (TlTimeline *self, guint key, GdkModifierType modifiers)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && (modifiers & GDK_SHIFT_MASK))
    return gtk_widget_activate_action (widget,
                                       modifiers & GDK_CONTROL_MASK ? "row.resize" : "row.move",
                                       "i", key == GDK_KEY_Up ? -1 : 1);
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    return gtk_widget_activate_action (widget, "row.menu", NULL);
  if (key == GDK_KEY_Delete)
    return gtk_widget_activate_action (widget, "row.hide", NULL);
  if (key == GDK_KEY_p && !(modifiers & GDK_CONTROL_MASK))
    return gtk_widget_activate_action (widget, "row.pin", NULL);
  return FALSE;
}

static gboolean
on_key_pressed (TlTimeline *self, guint key, guint code, GdkModifierType modifiers)
{
  int row = (int) self->focused_row;

  if (tl_timeline_layout_get_n_rows (self->layout) == 0 || (modifiers & GDK_ALT_MASK)
      || !gtk_widget_is_focus (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;
  if (step_by_place (self, tl_key_get_place (code, modifiers)))
    return GDK_EVENT_STOP;
  if (tl_key_moves_view (tl_key_get_place (code, modifiers)))
    return GDK_EVENT_PROPAGATE;
  if (arrange_by_key (self, key, modifiers))
    return GDK_EVENT_STOP;

  switch (key)
    {
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      tl_timeline_scroll_by (
          self, (key == GDK_KEY_Page_Up ? -1 : 1)
                    * gtk_adjustment_get_page_increment (tl_timeline_get_scroll (self)));
      return GDK_EVENT_STOP;
    case GDK_KEY_comma:
    case GDK_KEY_period:
      step_in_row (self, key == GDK_KEY_period);
      return GDK_EVENT_STOP;
    case GDK_KEY_Up:
      row -= self->is_walking;
      break;
    case GDK_KEY_Down:
      row += self->is_walking;
      break;
    case GDK_KEY_Home:
      row = 0;
      break;
    case GDK_KEY_End:
      row = G_MAXINT;
      break;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      tl_timeline_fold_row (self, self->focused_row, key == GDK_KEY_Right);
      break;
    case GDK_KEY_Return:
      tl_timeline_toggle_row (self, self->focused_row);
      break;
    case GDK_KEY_space:
      tl_document_choose_track (tl_timeline_get_document (self),
                                tl_timeline_layout_get_row (self->layout, self->focused_row)->track,
                                (modifiers & GDK_CONTROL_MASK) != 0);
      break;
    default:
      return GDK_EVENT_PROPAGATE;
    }

  tl_timeline_focus_row (self, row);
  return GDK_EVENT_STOP;
}

void
tl_timeline_keys_start (TlTimeline *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->step_query = tl_query_new (&step_kind, tl_timeline_get_document (self), self);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _ ("Up and Down go from row to row, and comma and full stop from item to item"), -1);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
