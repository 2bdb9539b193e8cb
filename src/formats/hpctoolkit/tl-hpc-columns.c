#include "tl-hpc-columns.h"

#include "tl-xml.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef enum
{
  NEITHER,
  INCLUSIVE,
  EXCLUSIVE,
  N_SIDES
} Side;

typedef struct
{
  TlHpcColumn column;
  guint32 id;
  Side side;
  guint location; /* or TL_NONE */
  gboolean is_statistic;
  guint show;
  gboolean shows_percent;
  const char *description; /* these may be NULL */
  const char *format;
  const char *finalize;
  const char *view;
  const char *stored_name; /* of what the file holds, which is not always what is shown */
} Entry;

struct _TlHpcColumns
{
  TlHpcMembers *members;
  GStringChunk *strings;
  GArray *entries;
  GArray *db_entries;
  GHashTable *by_id; /* these two give an index plus one */
  GHashTable *by_order;
  GHashTable *sides;    /* by name: a bit for each side that has a column */
  GHashTable *threaded; /* the names that have a column for each thread */
  TlIdMap places;
};

static const char *
keep (TlHpcColumns *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

static gboolean
cut_suffix (char *name, const char *suffix)
{
  gboolean has_suffix = g_str_has_suffix (name, suffix);

  if (has_suffix)
    name[strlen (name) - strlen (suffix)] = '\0';
  return has_suffix;
}

static guint
cut_location (TlHpcColumns *self, char *name)
{
  char *suffix = g_strrstr (name, ".[");
  guint32 numbers[2] = { 0, 0 };

  if (suffix == NULL
      || !(tl_match_numbered_name (suffix, ".[#,#]", numbers)
           || tl_match_numbered_name (suffix, ".[#]", numbers)))
    return TL_NONE;

  *suffix = '\0';
  return tl_hpc_members_find (self->members, numbers[0], numbers[1]);
}

/* A name is like "CPUTIME (sec).[0,2]", "CPUTIME (sec):Sum (I)" or "CPUTIME (sec):Mean (E)". */
static Entry
make_entry (TlHpcColumns *self, const char **attributes, const char *id_key)
{
  g_autofree char *name =
      g_strdup (tl_xml_get (attributes, "n") != NULL ? tl_xml_get (attributes, "n") : "");
  const char *type = tl_xml_get (attributes, "t"), *description = tl_xml_get (attributes, "md");
  Entry entry = { .id = tl_xml_get_number (attributes, id_key, TL_NONE),
                  .show = tl_xml_get_number (attributes, "show", 1),
                  .shows_percent = tl_xml_get_number (attributes, "show-percent", 1) != 0,
                  .format = keep (self, tl_xml_get (attributes, "fmt")) };

  if (cut_suffix (name, " (I)") || g_strcmp0 (type, "inclusive") == 0)
    entry.side = INCLUSIVE;
  else if (cut_suffix (name, " (E)") || g_strcmp0 (type, "exclusive") == 0)
    entry.side = EXCLUSIVE;

  entry.location = cut_location (self, name);
  entry.is_statistic =
      !cut_suffix (name, ":Sum") && g_strcmp0 (tl_xml_get (attributes, "v"), "derived-incr") == 0;
  entry.column = (TlHpcColumn){ .name = keep (self, name),
                                .track = TL_NONE,
                                .is_inclusive = entry.side != EXCLUSIVE };
  entry.stored_name = entry.column.name;

  /* As in "Sum over rank/thread of inclusive 'GPU time: kernel execution'". */
  if (description != NULL && g_str_has_prefix (description, "Sum over ")
      && g_str_has_suffix (description, "'") && strchr (description, '\'')[1] != '\0')
    entry.description =
        g_string_chunk_insert_len (self->strings, strchr (description, '\'') + 1,
                                   (gssize) strlen (strchr (description, '\'')) - 2);
  else if (!entry.is_statistic)
    entry.description = keep (self, description);
  return entry;
}

static void
add_column (TlHpcColumns *self, const char **attributes)
{
  Entry entry = make_entry (self, attributes, "i");
  gpointer name = (gpointer) entry.column.name,
           order = GUINT_TO_POINTER (tl_xml_get_number (attributes, "o", TL_NONE));
  guint sides = GPOINTER_TO_UINT (g_hash_table_lookup (self->sides, name))
                | 1U << (entry.side + (entry.location != TL_NONE ? N_SIDES : 0));

  g_array_append_val (self->entries, entry);
  g_hash_table_insert (self->by_id, GUINT_TO_POINTER (entry.id),
                       GUINT_TO_POINTER (self->entries->len));
  g_hash_table_insert (self->sides, name, GUINT_TO_POINTER (sides));
  if (order != GUINT_TO_POINTER (TL_NONE) && !g_hash_table_contains (self->by_order, order))
    g_hash_table_insert (self->by_order, order, GUINT_TO_POINTER (self->entries->len));
  if (entry.location != TL_NONE)
    g_hash_table_add (self->threaded, name);
}

static void
add_formula (TlHpcColumns *self, Entry *entry, const char *type, const char *formula)
{
  g_autofree char *itself = g_strdup_printf ("$%u", entry->id);
  g_autofree char *stored_name = g_strconcat (entry->column.name, " [accumulated]", NULL);

  if (g_strcmp0 (type, "view") == 0 && *formula != '\0')
    entry->view = keep (self, formula);

  if (g_strcmp0 (type, "finalize") == 0 && entry->is_statistic && !g_str_equal (formula, itself))
    {
      entry->finalize = keep (self, formula);
      entry->stored_name = keep (self, stored_name);
    }
}

static Entry *
find_entry (const TlHpcColumns *self, GHashTable *table, guint32 key)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (table, GUINT_TO_POINTER (key)));

  return number > 0 ? &g_array_index (self->entries, Entry, number - 1) : NULL;
}

static const char *
get_stored_name (guint32 id, gpointer user_data)
{
  const TlHpcColumns *self = user_data;
  const Entry *entry = find_entry (self, self->by_id, id);

  return entry != NULL ? entry->stored_name : NULL;
}

static const char *
get_name_by_order (guint32 order, gpointer user_data)
{
  const TlHpcColumns *self = user_data;
  const Entry *entry = find_entry (
      self, g_hash_table_size (self->by_order) > 0 ? self->by_order : self->by_id, order);

  return entry != NULL ? entry->column.name : NULL;
}

static gboolean
has_side (const TlHpcColumns *self, const Entry *entry, Side side)
{
  return (GPOINTER_TO_UINT (g_hash_table_lookup (self->sides, entry->column.name))
          >> (side + (entry->location != TL_NONE ? N_SIDES : 0)))
         & 1;
}

/* The parts of a statistic are named like "...:Mean:num-src". */
static gboolean
is_accumulator (const Entry *entry)
{
  return entry->finalize != NULL || g_str_has_suffix (entry->column.name, ":num-src")
         || g_str_has_suffix (entry->column.name, ":accum2");
}

static void
resolve_entry (TlHpcColumns *self, Entry *entry, TlHpcValues *values)
{
  TlHpcColumn *column = &entry->column;
  TlMetric metric = { .name = column->name,
                      .source = entry->is_statistic ? TL_METRIC_STATED : TL_METRIC_STORED,
                      .description = entry->description };
  g_autofree char *formula =
      entry->view != NULL       ? tl_hpc_translate_formula (entry->view, get_name_by_order, self)
      : entry->finalize != NULL ? tl_hpc_translate_formula (entry->finalize, get_stored_name, self)
                                : NULL;

  tl_hpc_set_display (&metric, entry->show, entry->shows_percent && !entry->is_statistic,
                      entry->format);
  if (formula != NULL)
    {
      metric.source = TL_METRIC_DERIVED;
      metric.formula = formula;
      tl_hpc_values_add_metric (values, &metric);
    }

  if (entry->view != NULL)
    return;

  if (entry->is_statistic && is_accumulator (entry))
    metric = (TlMetric){ .name = entry->stored_name,
                         .source = TL_METRIC_STATED,
                         .flags = TL_METRIC_INTERNAL | TL_METRIC_AUXILIARY };
  column->metric = tl_hpc_values_add_metric (values, &metric);

  if (entry->is_statistic)
    column->use = TL_COLUMN_STATED;
  else if (entry->side == NEITHER)
    column->use = TL_COLUMN_MEASURED;
  else if (entry->side == INCLUSIVE || !has_side (self, entry, INCLUSIVE))
    column->use = TL_COLUMN_SUMMED;
}

/* A statement's inclusive and exclusive values are the same, so one place is read for each name. */
static void
resolve_places (TlHpcColumns *self, TlHpcValues *values, TlBuilder *builder)
{
  for (guint i = 0; i < self->db_entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->db_entries, Entry, i);

      if (g_hash_table_add (self->threaded, (gpointer) entry->column.name)
          && !tl_id_map_insert (
              &self->places, entry->id,
              tl_hpc_values_add_metric (
                  values, &(TlMetric){ .name = entry->column.name, .source = TL_METRIC_STORED })))
        tl_builder_fail (builder);
    }
}

static gboolean
has_own_files (const GArray *locations)
{
  for (guint i = 0; i < locations->len; i++)
    if (g_array_index (locations, TlHpcLocation, i).profile.path != NULL)
      return TRUE;
  return FALSE;
}

TlHpcColumns *
tl_hpc_columns_new (TlHpcMembers *members)
{
  TlHpcColumns *self = g_new (TlHpcColumns, 1);

  *self = (TlHpcColumns){ .members = members,
                          .strings = g_string_chunk_new (4096),
                          .entries = g_array_new (FALSE, FALSE, sizeof (Entry)),
                          .db_entries = g_array_new (FALSE, FALSE, sizeof (Entry)),
                          .by_id = g_hash_table_new (NULL, NULL),
                          .by_order = g_hash_table_new (NULL, NULL),
                          .sides = g_hash_table_new (NULL, NULL),
                          .threaded = g_hash_table_new (NULL, NULL) };
  return self;
}

void
tl_hpc_columns_free (TlHpcColumns *self)
{
  g_string_chunk_free (self->strings);
  g_array_unref (self->entries);
  g_array_unref (self->db_entries);
  g_hash_table_unref (self->by_id);
  g_hash_table_unref (self->by_order);
  g_hash_table_unref (self->sides);
  g_hash_table_unref (self->threaded);
  tl_id_map_clear (&self->places);
  g_free (self);
}

void
tl_hpc_columns_add_element (TlHpcColumns *self, const char *element, const char **attributes)
{
  if (g_str_equal (element, "Metric"))
    add_column (self, attributes);

  if (g_str_equal (element, "MetricFormula") && self->entries->len > 0
      && tl_xml_get (attributes, "frm") != NULL)
    add_formula (self, &g_array_index (self->entries, Entry, self->entries->len - 1),
                 tl_xml_get (attributes, "t"), tl_xml_get (attributes, "frm"));

  if (g_str_equal (element, "MetricDB"))
    {
      Entry entry = make_entry (self, attributes, "db-id");

      g_array_append_val (self->db_entries, entry);
    }
}

void
tl_hpc_columns_resolve (TlHpcColumns *self,
                        const TlInput *input,
                        TlHpcValues *values,
                        TlBuilder *builder)
{
  const GArray *locations = tl_hpc_members_get_locations (self->members);
  gboolean has_foreign_sums = FALSE;

  for (guint i = 0; i < self->entries->len; i++)
    resolve_entry (self, &g_array_index (self->entries, Entry, i), values);
  if (has_own_files (locations))
    resolve_places (self, values, builder);

  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);
      const TlHpcLocation *location =
          entry->location != TL_NONE ? &g_array_index (locations, TlHpcLocation, entry->location)
                                     : NULL;

      if (location != NULL && tl_input_wants_node (input, location->rank))
        entry->column.track = tl_hpc_location_add_track (location, builder);
      else if (input->nodes != NULL
               && (location != NULL || entry->is_statistic
                   || g_hash_table_contains (self->threaded, entry->column.name)))
        entry->column.use = TL_COLUMN_UNUSED;
      else if (input->nodes != NULL)
        has_foreign_sums |= entry->column.use != TL_COLUMN_UNUSED;
    }

  if (has_foreign_sums)
    tl_builder_warn (
        builder, NULL, TL_NO_OFFSET,
        _ ("This database has its metrics only as sums, so they are still those of all ranks"));
}

const TlHpcColumn *
tl_hpc_columns_find (const TlHpcColumns *self, guint32 id)
{
  const Entry *entry = find_entry (self, self->by_id, id);

  return entry != NULL ? &entry->column : NULL;
}

const TlIdMap *
tl_hpc_columns_get_places (const TlHpcColumns *self)
{
  return &self->places;
}
