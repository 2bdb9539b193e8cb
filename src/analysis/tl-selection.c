#include "tl-selection.h"

struct _TlSelection
{
  GObject parent_instance;

  TlFilter filter;
  TlFocus focus;
  gboolean has_focus;
  TlHighlight highlight;
};

static guint changed_signal;
static guint focus_changed_signal;
static guint highlight_changed_signal;

G_DEFINE_TYPE (TlSelection, tl_selection, G_TYPE_OBJECT)

static void
tl_selection_finalize (GObject *object)
{
  TlSelection *self = TL_SELECTION (object);

  tl_filter_clear (&self->filter);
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

void
tl_selection_set_highlight (TlSelection *self, const char *label, GBytes *contexts)
{
  TlHighlight old = self->highlight;

  if (contexts == NULL && old.contexts == NULL)
    return;

  self->highlight =
      (TlHighlight){ g_strdup (label), contexts != NULL ? g_bytes_ref (contexts) : NULL };
  g_signal_emit (self, highlight_changed_signal, 0);
  g_free (old.label);
  g_clear_pointer (&old.contexts, g_bytes_unref);
}
