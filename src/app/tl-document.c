#include "tl-document.h"

#include <math.h>

#define SHORTEST_VISIBLE_NS 100

/* An item that is a smaller share of the view is zoomed to the larger one. */
#define SMALLEST_SHARE 0.01
#define GOOD_SHARE 0.1

#define LONGEST_HISTORY 200

typedef enum
{
  MOVE_JUMP,
  MOVE_ZOOM,
  MOVE_PAN
} Move;

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
} Stretch;

struct _TlDocument
{
  GObject parent_instance;

  TlTrace *trace;
  char *path;
  TlSelection *selection;
  gint64 begin_ns;
  gint64 end_ns;
  GArray *history; /* Stretches, with the visible one at `present` */
  guint present;
  Move last_move;
  TlArrangement *arrangement;
  TlColoring *coloring;
  TlFindings *findings; /* while their path is drawn */
  gint64 least_length_ns;
  double pointer;
  guint32 depth;
  guint n_holds;
};

static guint moved_signal;
static guint revealed_signal;
static guint depth_signal;
static guint rows_signal;
static guint colors_signal;
static guint busy_signal;

G_DEFINE_FINAL_TYPE (TlDocument, tl_document, G_TYPE_OBJECT)

static gint64
get_longest (TlDocument *self)
{
  return MAX (tl_trace_get_end_ns (self->trace) - tl_trace_get_begin_ns (self->trace),
              MAX (self->least_length_ns, SHORTEST_VISIBLE_NS));
}

static gint64
clamp_length (TlDocument *self, double length_ns)
{
  return length_ns >= (double) get_longest (self) ? get_longest (self)
                                                  : MAX (llround (length_ns), SHORTEST_VISIBLE_NS);
}

static void
remember (TlDocument *self, Move kind)
{
  gboolean goes_on = kind != MOVE_JUMP && kind == self->last_move;

  g_array_set_size (self->history, MIN (self->history->len, self->present + !goes_on));
  if (self->history->len == LONGEST_HISTORY)
    g_array_remove_index (self->history, 0);

  self->present = self->history->len;
  self->last_move = kind;
  g_array_append_vals (self->history, &(Stretch){ self->begin_ns, self->end_ns }, 1);
}

static void
move (TlDocument *self, Move kind, gint64 begin_ns, gint64 length_ns)
{
  gint64 origin_ns = tl_trace_get_begin_ns (self->trace);

  begin_ns = CLAMP (begin_ns, origin_ns, origin_ns + get_longest (self) - length_ns);
  if (begin_ns == self->begin_ns && begin_ns + length_ns == self->end_ns)
    return;

  self->begin_ns = begin_ns;
  self->end_ns = begin_ns + length_ns;
  remember (self, kind);
  g_signal_emit (self, moved_signal, 0);
}

static void
tl_document_finalize (GObject *object)
{
  TlDocument *self = TL_DOCUMENT (object);

  g_array_unref (self->history);
  tl_arrangement_free (self->arrangement);
  tl_coloring_free (self->coloring);
  g_clear_pointer (&self->findings, tl_findings_unref);
  g_object_unref (self->trace);
  g_object_unref (self->selection);
  g_clear_pointer (&self->path, g_free);

  G_OBJECT_CLASS (tl_document_parent_class)->finalize (object);
}

static guint
add_signal (const char *name)
{
  return g_signal_new (name, TL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       0);
}

static void
tl_document_class_init (TlDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_document_finalize;

  moved_signal = add_signal ("moved");
  depth_signal = add_signal ("depth-changed");
  revealed_signal = add_signal ("revealed");
  rows_signal = add_signal ("rows-changed");
  colors_signal = add_signal ("colors-changed");
  busy_signal = add_signal ("busy-changed");
}

static void
tl_document_init (TlDocument *self)
{
  self->selection = tl_selection_new ();
  self->history = g_array_new (FALSE, FALSE, sizeof (Stretch));
  self->arrangement = tl_arrangement_new ();
  self->pointer = -1;
}

TlDocument *
tl_document_new (TlTrace *trace)
{
  TlDocument *self = g_object_new (TL_TYPE_DOCUMENT, NULL);

  self->trace = g_object_ref (trace);
  self->coloring = tl_coloring_new (trace);
  move (self, MOVE_JUMP, TL_TIME_MIN, get_longest (self));
  return self;
}

TlTrace *
tl_document_get_trace (TlDocument *self)
{
  return self->trace;
}

const char *
tl_document_get_path (TlDocument *self)
{
  return self->path;
}

void
tl_document_set_path (TlDocument *self, const char *path)
{
  g_free (self->path);
  self->path = g_strdup (path);
}

TlSelection *
tl_document_get_selection (TlDocument *self)
{
  return self->selection;
}

const TlFilter *
tl_document_get_filter (TlDocument *self)
{
  return tl_selection_get_filter (self->selection);
}

void
tl_document_get_visible (TlDocument *self, gint64 *begin_ns, gint64 *end_ns)
{
  *begin_ns = self->begin_ns;
  *end_ns = self->end_ns;
}

void
tl_document_extend (TlDocument *self, gint64 length_ns)
{
  self->least_length_ns = MIN (length_ns, TL_TIME_MAX - tl_trace_get_begin_ns (self->trace));
  move (self, MOVE_JUMP, TL_TIME_MIN, get_longest (self));
}

void
tl_document_set_visible (TlDocument *self, gint64 begin_ns, gint64 end_ns)
{
  move (self, MOVE_JUMP, begin_ns, clamp_length (self, (double) (end_ns - begin_ns)));
}

void
tl_document_zoom (TlDocument *self, double factor)
{
  gint64 old_ns = self->end_ns - self->begin_ns,
         new_ns = clamp_length (self, (double) old_ns / factor);

  move (self, MOVE_ZOOM,
        self->begin_ns
            + llround ((double) (old_ns - new_ns) * (self->pointer >= 0 ? self->pointer : 0.5)),
        new_ns);
}

void
tl_document_pan (TlDocument *self, double fraction)
{
  gint64 length_ns = self->end_ns - self->begin_ns;
  double longest_ns = (double) get_longest (self);

  move (self, MOVE_PAN,
        tl_add_saturating (self->begin_ns, llround (CLAMP (fraction * (double) length_ns,
                                                           -longest_ns, longest_ns))),
        length_ns);
}

gboolean
tl_document_can_retrace (TlDocument *self, gboolean forward)
{
  return forward ? self->present + 1 < self->history->len : self->present > 0;
}

void
tl_document_retrace (TlDocument *self, gboolean forward)
{
  if (!tl_document_can_retrace (self, forward))
    return;

  self->present = forward ? self->present + 1 : self->present - 1;
  self->last_move = MOVE_JUMP;
  self->begin_ns = g_array_index (self->history, Stretch, self->present).begin_ns;
  self->end_ns = g_array_index (self->history, Stretch, self->present).end_ns;
  g_signal_emit (self, moved_signal, 0);
}

void
tl_document_set_pointer (TlDocument *self, double fraction)
{
  self->pointer = MIN (fraction, 1);
}

void
tl_document_select_times (TlDocument *self, gint64 begin_ns, gint64 end_ns)
{
  TlFilter filter = TL_FILTER_ALL;

  filter.begin_ns = begin_ns;
  filter.end_ns = MAX (end_ns + (end_ns == tl_trace_get_end_ns (self->trace)), begin_ns + 1);
  filter.tracks = tl_document_get_filter (self)->tracks;
  tl_selection_set_filter (self->selection, &filter);
}

void
tl_document_choose_track (TlDocument *self, guint32 track, gboolean adds)
{
  const TlFilter *current = tl_document_get_filter (self);
  g_auto (TlFilter) filter = tl_filter_copy (current);

  if (track == TL_NONE)
    return;

  if (!adds)
    g_clear_pointer (&filter.tracks, g_bytes_unref);
  tl_filter_toggle_track (&filter, self->trace, track);
  tl_selection_set_tracks (self->selection,
                           tl_filter_equal (&filter, current) ? &TL_FILTER_ALL : &filter);
}

void
tl_document_reveal (TlDocument *self, const TlFocus *focus, gboolean may_zoom)
{
  gint64 length_ns = self->end_ns - self->begin_ns, item_ns = focus->end_ns - focus->begin_ns;
  gboolean zooms =
      may_zoom && item_ns > 0 && (double) item_ns < SMALLEST_SHARE * (double) length_ns;

  if (zooms)
    length_ns = clamp_length (self, (double) item_ns / GOOD_SHARE);
  if (zooms || focus->end_ns < self->begin_ns || focus->begin_ns > self->end_ns)
    move (self, zooms ? MOVE_JUMP : MOVE_PAN,
          focus->begin_ns - (length_ns - MIN (item_ns, length_ns / 2)) / 2, length_ns);

  tl_selection_set_focus (self->selection, focus);
  g_signal_emit (self, revealed_signal, 0);
}

guint32
tl_document_get_depth (TlDocument *self)
{
  return self->depth;
}

void
tl_document_set_depth (TlDocument *self, guint32 depth)
{
  if (depth == self->depth)
    return;

  self->depth = depth;
  g_signal_emit (self, depth_signal, 0);
}

TlArrangement *
tl_document_get_arrangement (TlDocument *self)
{
  return self->arrangement;
}

void
tl_document_rows_changed (TlDocument *self)
{
  g_signal_emit (self, rows_signal, 0);
}

TlColoring *
tl_document_get_coloring (TlDocument *self)
{
  return self->coloring;
}

void
tl_document_colors_changed (TlDocument *self)
{
  g_signal_emit (self, colors_signal, 0);
}

const TlCriticalPath *
tl_document_get_drawn_path (TlDocument *self)
{
  return self->findings != NULL ? self->findings->path : NULL;
}

void
tl_document_set_drawn_path (TlDocument *self, TlFindings *findings)
{
  g_clear_pointer (&self->findings, tl_findings_unref);
  self->findings = findings != NULL ? tl_findings_ref (findings) : NULL;
  tl_document_colors_changed (self);
}

void
tl_document_hold (TlDocument *self)
{
  if (self->n_holds++ == 0)
    g_signal_emit (self, busy_signal, 0);
}

void
tl_document_release (TlDocument *self)
{
  if (--self->n_holds == 0)
    g_signal_emit (self, busy_signal, 0);
}

gboolean
tl_document_is_busy (TlDocument *self)
{
  return self->n_holds > 0;
}
