#include "tl-saved-view.h"

#include "tl-added-metrics.h"
#include "tl-saved-filter.h"
#include "tl-subjects.h"

#define MOST_ROW_SIZE 32

/* These are stored, so they never change. */
static const char *const mode_names[TL_N_COLOR_MODES] = { "function", "group", "module" };
static const char *const edit_names[TL_N_EDITS] = { "focus", "hide", "collapse", "prune", "fold" };
static const char *const style_names[] = { "automatic", "number", "percentage" };
static const char *const statistic_names[TL_N_STATISTICS] = { NULL, "minimum", "mean", "maximum",
                                                              "imbalance" };

typedef struct
{
  const TlViewParts *parts;
  TlTrace *trace;
  TlArrangement *arrangement;
  TlColoring *coloring;
  GKeyFile *view;     /* while saving */
  GHashTable *tracks; /* while restoring */
} Context;

static void
save_bookmarks (const Context *self)
{
  for (guint i = 0; i < tl_bookmarks_get_length (self->parts->bookmarks); i++)
    {
      const TlBookmark *bookmark = tl_bookmarks_get (self->parts->bookmarks, i);
      TlViewItem item = tl_view_add_item (self->view, "bookmark");

      tl_view_item_set_text (&item, "name", bookmark->name);
      tl_view_item_set_text (&item, "note", bookmark->note);
      tl_times_save (bookmark->begin_ns, bookmark->end_ns, self->trace, &item);
    }
}

static gboolean
restore_bookmark (const Context *self, const TlViewItem *item)
{
  g_autofree char *name = tl_view_item_dup_text (item, "name"),
                  *note = tl_view_item_dup_text (item, "note");
  TlBookmark bookmark = { name, note != NULL ? note : "", 0, 0 };

  if (name == NULL || !tl_times_restore (&bookmark.begin_ns, &bookmark.end_ns, self->trace, item))
    return FALSE;

  tl_bookmarks_add (self->parts->bookmarks, &bookmark);
  return TRUE;
}

static void
save_rows (const Context *self)
{
  g_autoptr (GArray) choices = tl_arrangement_list (self->arrangement);
  const char *filter = tl_arrangement_get_filter (self->arrangement);

  if ((filter != NULL && *filter != '\0') || tl_arrangement_get_size (self->arrangement) != 0)
    {
      TlViewItem item = tl_view_add_item (self->view, "rows");

      tl_view_item_set_text (&item, "filter", filter);
      tl_view_item_set_number (&item, "size", tl_arrangement_get_size (self->arrangement));
    }

  for (guint i = 0; i < choices->len; i++)
    {
      const TlRowChoice *choice = &g_array_index (choices, TlRowChoice, i);
      g_autofree char *name = tl_subject_dup_name (self->trace, choice->subject);
      TlViewItem item;

      if (name == NULL
          || (choice->pin == 0 && !choice->is_hidden && choice->rank == 0 && choice->size == 0))
        continue;

      item = tl_view_add_item (self->view, "row");
      tl_view_item_set_text (&item, "of", name);
      tl_view_item_set_number (&item, "pinned", choice->pin > 0);
      tl_view_item_set_number (&item, "hidden", choice->is_hidden);
      tl_view_item_set_number (&item, "place", choice->rank);
      tl_view_item_set_number (&item, "size", choice->size);
    }
}

static int
get_size (const TlViewItem *item)
{
  gint64 size = tl_view_item_get_number (item, "size");

  return (int) CLAMP (size, -MOST_ROW_SIZE, MOST_ROW_SIZE);
}

static gboolean
restore_rows (const Context *self, const TlViewItem *item)
{
  g_autofree char *filter = tl_view_item_dup_text (item, "filter");

  tl_arrangement_set_filter (self->arrangement, filter);
  tl_arrangement_set_size (self->arrangement, get_size (item));
  return TRUE;
}

static gboolean
restore_row (const Context *self, const TlViewItem *item)
{
  g_autofree char *name = tl_view_item_dup_text (item, "of");
  TlRowChoice choice = { .subject = name != NULL ? tl_subject_parse (name, self->tracks) : 0,
                         .is_hidden = tl_view_item_get_number (item, "hidden") != 0,
                         .rank = (guint) tl_view_item_get_number (item, "place"),
                         .size = get_size (item) };

  if (choice.subject == 0)
    return FALSE;

  tl_arrangement_set (self->arrangement, &choice);
  tl_arrangement_set_pinned (self->arrangement, choice.subject,
                             tl_view_item_get_number (item, "pinned") != 0);
  return TRUE;
}

static void
save_colors (const Context *self)
{
  g_autoptr (GArray) choices = tl_coloring_list (self->coloring);

  if (tl_coloring_get_mode (self->coloring) != TL_COLOR_BY_FUNCTION)
    {
      TlViewItem item = tl_view_add_item (self->view, "colors");

      tl_view_item_set_text (&item, "by", mode_names[tl_coloring_get_mode (self->coloring)]);
    }

  for (guint i = 0; i < choices->len; i++)
    {
      const TlColorChoice *choice = &g_array_index (choices, TlColorChoice, i);
      TlViewItem item = tl_view_add_item (self->view, "color");

      tl_view_item_set_text (&item, "by", mode_names[choice->mode]);
      tl_view_item_set_text (&item, "name", choice->key);
      if (choice->is_hidden)
        tl_view_item_set_number (&item, "hidden", TRUE);
      else
        tl_view_item_set_color (&item, choice->color);
    }
}

/* The first function that has a name, group or module; or TL_NONE. */
static guint32
find_function (TlTrace *trace, TlColorMode mode, const char *key)
{
  for (guint32 id = 0; id < tl_symbols_get_n_functions (tl_trace_get_symbols (trace)); id++)
    if (g_strcmp0 (tl_legend_get_key (tl_trace_get_function (trace, id), mode), key) == 0)
      return id;
  return TL_NONE;
}

static gboolean
restore_colors (const Context *self, const TlViewItem *item)
{
  TlColorMode mode = tl_view_item_get_choice (item, "by", mode_names, TL_N_COLOR_MODES);

  if (mode < TL_N_COLOR_MODES)
    tl_coloring_set_mode (self->coloring, mode);
  return mode < TL_N_COLOR_MODES;
}

static gboolean
restore_color (const Context *self, const TlViewItem *item)
{
  TlColorMode shown = tl_coloring_get_mode (self->coloring);
  TlColorMode mode = tl_view_item_get_choice (item, "by", mode_names, TL_N_COLOR_MODES);
  g_autofree char *name = tl_view_item_dup_text (item, "name");
  guint32 function = mode < TL_N_COLOR_MODES ? find_function (self->trace, mode, name) : TL_NONE;
  const char *key;
  TlColor color;

  if (function == TL_NONE)
    return FALSE;

  key = tl_legend_get_key (tl_trace_get_function (self->trace, function), mode);
  tl_coloring_set_mode (self->coloring, mode);
  if (tl_view_item_get_color (item, &color))
    tl_coloring_choose (self->coloring, key, color);
  if (tl_view_item_get_number (item, "hidden") != 0)
    tl_coloring_set_hidden (self->coloring, key, TRUE);
  tl_coloring_set_mode (self->coloring, shown);
  return TRUE;
}

static void
save_selection (const Context *self, gboolean with_place)
{
  const TlFilter *current = tl_document_get_filter (self->parts->document);
  TlFilter filter = with_place ? *current : TL_FILTER_ALL;
  gint64 begin_ns, end_ns;
  TlViewItem item;

  tl_filter_borrow_blocks (&filter, current);
  filter.charges_own_code = current->charges_own_code;
  if (!tl_filter_is_all (&filter) || filter.charges_own_code)
    {
      item = tl_view_add_item (self->view, "selection");
      tl_filter_save (&filter, self->trace, &item);
    }

  tl_document_get_visible (self->parts->document, &begin_ns, &end_ns);
  if (with_place)
    {
      item = tl_view_add_item (self->view, "visible");
      tl_times_save (begin_ns, end_ns, self->trace, &item);
    }
}

static gboolean
restore_selection (const Context *self, const TlViewItem *item)
{
  g_auto (TlFilter) filter = TL_FILTER_ALL;

  if (!tl_filter_restore (&filter, self->trace, self->tracks, item))
    return FALSE;

  tl_selection_set_filter (tl_document_get_selection (self->parts->document), &filter);
  return TRUE;
}

static gboolean
restore_visible (const Context *self, const TlViewItem *item)
{
  gint64 begin_ns, end_ns;

  if (!tl_times_restore (&begin_ns, &end_ns, self->trace, item))
    return FALSE;

  tl_document_set_visible (self->parts->document, begin_ns, end_ns);
  return TRUE;
}

static void
save_bands (const Context *self)
{
  for (guint i = 0; i < tl_band_editor_get_length (self->parts->bands); i++)
    {
      gboolean is_on;
      g_autoptr (TlNamedFilter) band = tl_band_editor_dup_band (self->parts->bands, i, &is_on);
      TlViewItem item = tl_view_add_item (self->view, "band");

      tl_view_item_set_text (&item, "name", band->name);
      tl_view_item_set_color (&item, band->color);
      tl_view_item_set_number (&item, "off", !is_on);
      tl_filter_save (&band->filter, self->trace, &item);
    }
}

static gboolean
restore_band (const Context *self, const TlViewItem *item)
{
  g_autofree char *name = tl_view_item_dup_text (item, "name");
  g_auto (TlFilter) filter = TL_FILTER_ALL;
  TlColor color;

  return name != NULL && tl_view_item_get_color (item, &color)
         && tl_filter_restore (&filter, self->trace, self->tracks, item)
         && tl_band_editor_add (self->parts->bands, name, color, &filter,
                                tl_view_item_get_number (item, "off") == 0);
}

static void
save_tree (const Context *self)
{
  const TlMetricSet *metrics = tl_tree_state_get_metrics (self->parts->tree);
  gsize n_edits;
  const TlEdit *edits = tl_tree_state_get_edits (self->parts->tree, &n_edits);

  for (guint id = 0; id < metrics->n_metrics; id++)
    {
      const TlAddedMetric *added = tl_metric_set_get_added (metrics, id);
      TlViewItem item;

      if (added == NULL || (added->metric.flags & TL_METRIC_INTERNAL))
        continue;

      item = tl_view_add_item (self->view, "metric");
      tl_view_item_set_text (&item, "statistic", statistic_names[added->statistic]);
      tl_view_item_set_text (
          &item, "name", tl_metric_set_get (metrics, tl_metric_set_get_base (metrics, id))->name);
      if (added->statistic == TL_STATISTIC_NONE)
        {
          tl_view_item_set_text (&item, "formula", added->metric.description);
          tl_view_item_set_text (&item, "style", style_names[added->style]);
        }
    }

  for (gsize i = 0; i < n_edits; i++)
    {
      TlViewItem item = tl_view_add_item (self->view, "edit");

      tl_view_item_set_text (&item, "kind", edit_names[edits[i].kind]);
      if (edits[i].kind != TL_EDIT_FOLD)
        tl_view_item_set_text (
            &item, "function",
            tl_legend_get_key (tl_trace_get_function (self->trace, edits[i].function),
                               TL_COLOR_BY_FUNCTION));
    }
}

static gboolean
restore_metric (const Context *self, const TlViewItem *item)
{
  TlMetricSet *old = tl_tree_state_get_metrics (self->parts->tree);
  g_autofree char *name = tl_view_item_dup_text (item, "name"),
                  *formula = tl_view_item_dup_text (item, "formula");
  guint statistic = tl_view_item_get_choice (item, "statistic", statistic_names, TL_N_STATISTICS);
  guint style = tl_view_item_get_choice (item, "style", style_names, G_N_ELEMENTS (style_names));
  guint id = name != NULL ? tl_metric_set_find (old, name) : TL_NONE;
  g_autoptr (TlMetricSet) metrics = NULL;

  if (statistic < TL_N_STATISTICS && id != TL_NONE)
    metrics =
        tl_metric_set_new_with_statistic (old, tl_metric_set_get_base (old, id), statistic, &id);
  else if (name != NULL && formula != NULL && style < G_N_ELEMENTS (style_names))
    metrics = tl_metric_set_new_with_formula (
        old, tl_metric_set_get_added (old, id) != NULL ? id : old->n_metrics, name, formula, style,
        NULL);

  if (metrics != NULL)
    tl_tree_state_set_metrics (self->parts->tree, metrics);
  return metrics != NULL;
}

static gboolean
restore_edit (const Context *self, const TlViewItem *item)
{
  g_autofree char *name = tl_view_item_dup_text (item, "function");
  TlEdit edit = { tl_view_item_get_choice (item, "kind", edit_names, TL_N_EDITS), 0 };

  if (edit.kind != TL_EDIT_FOLD)
    edit.function = find_function (self->trace, TL_COLOR_BY_FUNCTION, name);
  if (edit.kind == TL_N_EDITS || edit.function == TL_NONE)
    return FALSE;

  tl_tree_state_set_edit (self->parts->tree, edit, TRUE);
  return TRUE;
}

static Context
make_context (const TlViewParts *parts)
{
  return (Context){ parts,
                    tl_document_get_trace (parts->document),
                    tl_document_get_arrangement (parts->document),
                    tl_document_get_coloring (parts->document),
                    NULL,
                    NULL };
}

GKeyFile *
tl_view_capture (const TlViewParts *parts, gboolean with_place)
{
  Context context = make_context (parts);

  context.view = g_key_file_new ();
  save_bookmarks (&context);
  save_rows (&context);
  save_colors (&context);
  save_selection (&context, with_place);
  save_bands (&context);
  save_tree (&context);
  return context.view;
}

guint
tl_view_restore (const TlViewParts *parts, GKeyFile *view, GKeyFile *leftovers)
{
  static const struct
  {
    const char *kind;
    gboolean (*restore) (const Context *self, const TlViewItem *item);
  } kinds[] = {
    { "bookmark", restore_bookmark }, { "rows", restore_rows },
    { "row", restore_row },           { "colors", restore_colors },
    { "color", restore_color },       { "selection", restore_selection },
    { "visible", restore_visible },   { "band", restore_band },
    { "metric", restore_metric },     { "edit", restore_edit },
  };
  Context context = make_context (parts);
  g_autoptr (GHashTable) tracks = tl_index_track_paths (context.trace);
  g_auto (GStrv) groups = g_key_file_get_groups (view, NULL);
  guint n_left = 0;

  context.tracks = tracks;
  for (guint i = 0; groups[i] != NULL; i++)
    {
      TlViewItem item = { .view = view };
      gboolean is_restored = FALSE;

      g_strlcpy (item.group, groups[i], sizeof item.group);
      for (guint k = 0; k < G_N_ELEMENTS (kinds); k++)
        is_restored |= tl_view_item_is (&item, kinds[k].kind) && kinds[k].restore (&context, &item);
      if (!is_restored)
        tl_view_copy_item (leftovers, &item);
      n_left += !is_restored;
    }

  tl_document_rows_changed (parts->document);
  tl_document_colors_changed (parts->document);
  return n_left;
}
