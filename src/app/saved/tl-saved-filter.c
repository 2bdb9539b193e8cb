#include "tl-saved-filter.h"

#include "tl-groups.h"

/* Each key has the labels of some groups, and the same with "not-" of all others. */
static const char *const split_keys[] = { [TL_SPLIT_SITE] = "sites",
                                          [TL_SPLIT_FUNCTION] = "functions",
                                          [TL_SPLIT_FILE] = "files",
                                          [TL_SPLIT_SPACE] = "spaces" };

static void
set_list (const TlViewItem *item, const char *key, const GPtrArray *texts)
{
  if (texts->len > 0)
    g_key_file_set_string_list (item->view, item->group, key, (const char *const *) texts->pdata,
                                texts->len);
}

static GStrv
dup_list (const TlViewItem *item, const char *key)
{
  GStrv list = g_key_file_get_string_list (item->view, item->group, key, NULL, NULL);

  return list != NULL ? list : g_new0 (char *, 1);
}

static void
save_groups (const TlCondition *condition, TlTrace *trace, const TlViewItem *item)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *key =
      g_strconcat (condition->is_negated ? "not-" : "", split_keys[condition->split], NULL);
  gsize size_bytes;
  const guint32 *ids = g_bytes_get_data (condition->groups, &size_bytes);

  for (gsize i = 0; i < size_bytes / sizeof *ids; i++)
    g_ptr_array_add (labels, tl_groups_dup_label (trace, condition->split, ids[i]));
  set_list (item, key, labels);
}

void
tl_filter_save (const TlFilter *filter, TlTrace *trace, const TlViewItem *item)
{
  g_autoptr (GPtrArray) conditions = tl_filter_list_conditions (filter, NULL);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < conditions->len; i++)
    if (((const TlCondition *) conditions->pdata[i])->kind == TL_IF_GROUP)
      save_groups (conditions->pdata[i], trace, item);
    else
      g_ptr_array_add (texts, tl_condition_to_string (conditions->pdata[i]));
  set_list (item, "conditions", texts);

  g_ptr_array_set_size (texts, 0);
  for (guint32 track = 0; filter->tracks != NULL && track < tl_trace_get_n_tracks (trace); track++)
    if (tl_filter_accepts_track (filter, track))
      g_ptr_array_add (texts, tl_trace_dup_track_path (trace, track));
  set_list (item, "tracks", texts);

  if (filter->charges_own_code)
    tl_view_item_set_number (item, "own-code", TRUE);
  if (tl_filter_has_times (filter))
    tl_times_save (filter->begin_ns, filter->end_ns, trace, item);
}

static gboolean
restore_groups (TlFilter *filter,
                TlTrace *trace,
                TlSplit split,
                gboolean is_negated,
                const TlViewItem *item)
{
  g_autofree char *key = g_strconcat (is_negated ? "not-" : "", split_keys[split], NULL);
  g_auto (GStrv) labels = dup_list (item, key);
  g_autoptr (TlGroups) groups = *labels != NULL ? tl_groups_new (trace, split) : NULL;
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (groups == NULL)
    return TRUE;

  for (guint32 id = 0; id < groups->n_ids; id++)
    {
      g_autofree char *label =
          tl_groups_has_id (groups, id) ? tl_groups_dup_label (trace, split, id) : NULL;

      if (label != NULL && g_strv_contains ((const char *const *) labels, label))
        g_array_append_val (ids, id);
    }

  if (ids->len > 0)
    tl_groups_select (trace, split, (const guint32 *) ids->data, ids->len, is_negated, filter);
  return ids->len > 0;
}

static gboolean
restore_tracks (TlFilter *filter, TlTrace *trace, GHashTable *tracks, const TlViewItem *item)
{
  g_auto (GStrv) paths = dup_list (item, "tracks");
  g_autofree guint8 *flags = g_new0 (guint8, tl_trace_get_n_tracks (trace));
  gboolean has_any = FALSE;
  gpointer track;

  for (guint i = 0; paths[i] != NULL; i++)
    if (g_hash_table_lookup_extended (tracks, paths[i], NULL, &track))
      has_any = flags[GPOINTER_TO_UINT (track)] = TRUE;

  if (has_any)
    {
      g_clear_pointer (&filter->tracks, g_bytes_unref);
      filter->tracks = g_bytes_new (flags, tl_trace_get_n_tracks (trace));
    }
  return has_any || *paths == NULL;
}

gboolean
tl_filter_restore (TlFilter *filter, TlTrace *trace, GHashTable *tracks, const TlViewItem *item)
{
  g_auto (GStrv) texts = dup_list (item, "conditions");

  for (guint i = 0; texts[i] != NULL; i++)
    {
      g_autoptr (TlCondition) condition = tl_condition_parse (texts[i], NULL);

      if (condition == NULL)
        return FALSE;
      tl_filter_add_condition (filter, condition);
    }

  for (guint i = 0; i < 2 * G_N_ELEMENTS (split_keys); i++)
    if (!restore_groups (filter, trace, i / 2, i % 2 != 0, item))
      return FALSE;

  filter->charges_own_code |= tl_view_item_get_number (item, "own-code") != 0;
  tl_times_restore (&filter->begin_ns, &filter->end_ns, trace, item);
  return restore_tracks (filter, trace, tracks, item);
}

void
tl_times_save (gint64 begin_ns, gint64 end_ns, TlTrace *trace, const TlViewItem *item)
{
  tl_view_item_set_number (item, "start-ns",
                           MAX (tl_add_saturating (begin_ns, -tl_trace_get_begin_ns (trace)), 0));
  tl_view_item_set_number (item, "end-ns",
                           tl_add_saturating (end_ns, -tl_trace_get_begin_ns (trace)));
}

gboolean
tl_times_restore (gint64 *begin_ns, gint64 *end_ns, TlTrace *trace, const TlViewItem *item)
{
  gint64 origin_ns = tl_trace_get_begin_ns (trace),
         start = tl_view_item_get_number (item, "start-ns"),
         end = tl_view_item_get_number (item, "end-ns");

  if (start < 0 || end <= start)
    return FALSE;

  *begin_ns = MIN (tl_add_saturating (origin_ns, start), TL_TIME_MAX - 1);
  *end_ns = MIN (tl_add_saturating (origin_ns, end), TL_TIME_MAX);
  return TRUE;
}
