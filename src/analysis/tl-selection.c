#include "tl-selection.h"

struct _TlSelection
{
  GObject parent_instance;

  TlFilter filter;
  TlFocus focus;
  gboolean has_focus;
  TlHighlight highlight;
  TlRoute route;
};

static guint changed_signal;
static guint focus_changed_signal;
static guint highlight_changed_signal;
static guint route_changed_signal;

G_DEFINE_TYPE (TlSelection, tl_selection, G_TYPE_OBJECT)

static void
tl_selection_finalize (GObject *object)
{
  TlSelection *self = TL_SELECTION (object);

  tl_filter_clear (&self->filter);
  g_free (self->route.label);
  g_clear_pointer (&self->route.ends, g_bytes_unref);
  g_free (self->highlight.label);
  g_clear_pointer (&self->highlight.contexts, g_bytes_unref);

  G_OBJECT_CLASS (tl_selection_parent_class)->finalize (object);
}

static void
tl_selection_class_init (TlSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_selection_finalize;

  changed_signal = g_signal_new ("changed", TL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  route_changed_signal = g_signal_new ("route-changed", TL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
  highlight_changed_signal = g_signal_new ("highlight-changed", TL_TYPE_SELECTION,
                                           G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  focus_changed_signal = g_signal_new ("focus-changed", TL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tl_selection_init (TlSelection *self)
{
  self->filter = TL_FILTER_ALL;
}

TlSelection *
tl_selection_new (void)
{
  return g_object_new (TL_TYPE_SELECTION, NULL);
}

const TlFilter *
tl_selection_get_filter (TlSelection *self)
{
  return &self->filter;
}

void
tl_selection_set_filter (TlSelection *self, const TlFilter *filter)
{
  TlFilter copy;

  if (tl_filter_equal (&self->filter, filter))
    return;

  copy = tl_filter_copy (filter);
  tl_filter_clear (&self->filter);
  self->filter = copy;
  g_signal_emit (self, changed_signal, 0);
}

void
tl_selection_set_times (TlSelection *self, const TlFilter *source)
{
  TlFilter filter = self->filter;

  filter.begin_ns = source->begin_ns;
  filter.end_ns = source->end_ns;
  tl_selection_set_filter (self, &filter);
}

void
tl_selection_set_blocks (TlSelection *self, const TlFilter *source)
{
  TlFilter filter = self->filter;

  tl_filter_borrow_blocks (&filter, source);
  tl_selection_set_filter (self, &filter);
}

const TlFocus *
tl_selection_get_focus (TlSelection *self)
{
  return self->has_focus ? &self->focus : NULL;
}

void
tl_selection_set_focus (TlSelection *self, const TlFocus *focus)
{
  if (focus == NULL && !self->has_focus)
    return;

  self->has_focus = focus != NULL;
  if (focus != NULL)
    self->focus = *focus;
  g_signal_emit (self, focus_changed_signal, 0);
}

void
tl_selection_set_tracks (TlSelection *self, const TlFilter *source)
{
  TlFilter filter = self->filter;

  filter.tracks = source->tracks;
  tl_selection_set_filter (self, &filter);
}

const TlHighlight *
tl_selection_get_highlight (TlSelection *self)
{
  return self->highlight.contexts != NULL ? &self->highlight : NULL;
}

/* The new values may be the old ones. */
static void
replace_part (TlSelection *self,
              char **label,
              GBytes **flags,
              const char *new_label,
              GBytes *new_flags,
              guint signal)
{
  G_GNUC_UNUSED g_autofree char *old_label = *label;
  g_autoptr (GBytes) old_flags = *flags;

  *label = g_strdup (new_label);
  *flags = new_flags != NULL ? g_bytes_ref (new_flags) : NULL;
  if (old_flags != NULL || new_flags != NULL)
    g_signal_emit (self, signal, 0);
}

void
tl_selection_set_highlight (TlSelection *self, const char *label, GBytes *contexts)
{
  replace_part (self, &self->highlight.label, &self->highlight.contexts, label, contexts,
                highlight_changed_signal);
}

const TlRoute *
tl_selection_get_route (TlSelection *self)
{
  return self->route.ends != NULL ? &self->route : NULL;
}

void
tl_selection_set_route (TlSelection *self, const char *label, GBytes *ends)
{
  replace_part (self, &self->route.label, &self->route.ends, label, ends, route_changed_signal);
}

gboolean
tl_selection_clear (TlSelection *self)
{
  gboolean had_any = !tl_filter_equal (&self->filter, &TL_FILTER_ALL) || self->has_focus
                     || self->highlight.contexts != NULL || self->route.ends != NULL;

  tl_selection_set_filter (self, &TL_FILTER_ALL);
  tl_selection_set_focus (self, NULL);
  tl_selection_set_highlight (self, NULL, NULL);
  tl_selection_set_route (self, NULL, NULL);
  return had_any;
}

gboolean
tl_route_has (GBytes *ends, const TlColumn *messages, guint64 row)
{
  const guint8 *flags = ends != NULL ? g_bytes_get_data (ends, NULL) : NULL;

  return flags == NULL
         || ((flags[tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK)] & TL_ROUTE_SENDS)
             && (flags[tl_column_get (messages, row, TL_MESSAGE_RECEIVE_TRACK)]
                 & TL_ROUTE_RECEIVES));
}
