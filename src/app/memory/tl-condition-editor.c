#include "tl-condition-editor.h"

#include "tl-groups.h"
#include "tl-pattern.h"

#include <glib/gi18n.h>

/* In the order of the list. */
static const struct
{
  TlConditionKind kind;
  const char *title;
  const char *hint;
} kinds[] = {
  { TL_IF_FUNCTION, N_ ("Inside a function"),
    N_ ("Add :10-20 for lines. “a => b” is b called by a, and “a => * => b” has any calls "
        "between") },
  { TL_IF_FILE, N_ ("Inside a file"),
    N_ ("Add :10-20 for lines. “a => b” is b called by a, and “a => * => b” has any calls "
        "between") },
  { TL_IF_SITE, N_ ("From a function"), N_ ("The function that a block is charged to") },
  { TL_IF_SIZE, N_ ("Size"), N_ ("Such as 64 or 1.5 KiB. One side may be empty") },
  { TL_IF_LIFETIME, N_ ("Lifetime"), N_ ("Such as 200 ms. One side may be empty") },
  { TL_IF_ALLOCATED, N_ ("Allocated within"), N_ ("Such as 200 ms. One side may be empty") },
  { TL_IF_LIVE, N_ ("Live within"), N_ ("Such as 200 ms. One side may be empty") },
  { TL_IF_FREED, N_ ("Freed within"), N_ ("Such as 200 ms. One side may be empty") },
  { TL_IF_LIVE_AT_PEAK, N_ ("Live at the peak"), N_ ("When the whole heap was largest") },
  { TL_IF_LIVE_AT_END, N_ ("Live at the end"), N_ ("Never freed: where leaks are") },
  { TL_IF_PROMOTED, N_ ("Promoted"), N_ ("Moved to an older heap by the collector") },
  { TL_IF_SPACE, N_ ("In a space"), N_ ("The heap or memory that a block was allocated in") },
  { TL_IF_HIDDEN, N_ ("Hide a function"), N_ ("What it allocates is charged to its caller") },
};

struct _TlConditionEditor
{
  AdwBin parent_instance;

  GtkDropDown *kind;
  GtkCheckButton *negate;
  GtkWidget *range_box;
  GtkEditable *min;
  GtkEditable *end;
  GtkWidget *pattern_box;
  GtkDropDown *match;
  GtkEditable *pattern;
  GtkDropDown *space;
  GtkWidget *add_button;
  GtkLabel *message;

  TlDocument *document;
  gboolean has_selected_times; /* the range is the selection's, and has not been typed over */
};

G_DEFINE_FINAL_TYPE (TlConditionEditor, tl_condition_editor, ADW_TYPE_BIN)

static guint
get_choice (TlConditionEditor *self)
{
  return MIN (gtk_drop_down_get_selected (self->kind), G_N_ELEMENTS (kinds) - 1);
}

static void
say (TlConditionEditor *self, const char *text, gboolean is_problem)
{
  gtk_label_set_text (self->message, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->message), text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->message),
                              (const char *[]){ is_problem ? "error" : "dim-label", NULL });
}

static void
set_seconds (GtkEditable *entry, gint64 offset_ns)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *text = g_strconcat (
      g_ascii_formatd (number, sizeof number, "%.6g", (double) offset_ns / 1e9), " s", NULL);

  gtk_editable_set_text (entry, text);
}

/* A range of times is offered from the selection, so that it can be dragged instead of typed. */
static void
offer_times (TlConditionEditor *self)
{
  TlTrace *trace = tl_document_get_trace (self->document);
  const TlFilter *filter = tl_document_get_filter (self->document);
  gint64 begin_ns, end_ns;

  if (kinds[get_choice (self)].kind > TL_IF_FREED || !tl_filter_has_times (filter))
    return;

  tl_filter_get_times (filter, trace, &begin_ns, &end_ns);
  set_seconds (self->min, begin_ns - tl_trace_get_begin_ns (trace));
  set_seconds (self->end, end_ns - tl_trace_get_begin_ns (trace));
  self->has_selected_times = TRUE;
}

static void
on_range_changed (TlConditionEditor *self)
{
  self->has_selected_times = FALSE;
}

static void
on_kind_changed (TlConditionEditor *self)
{
  TlConditionKind kind = kinds[get_choice (self)].kind;
  gboolean is_possible =
      !tl_condition_kind_needs_deaths (kind)
      || tl_trace_get_heap (tl_document_get_trace (self->document))->has_lifetimes;

  gtk_widget_set_visible (self->range_box, is_possible && tl_condition_kind_has_range (kind));
  gtk_widget_set_visible (self->pattern_box,
                          tl_condition_kind_has_pattern (kind) && kind != TL_IF_SPACE);
  gtk_widget_set_visible (GTK_WIDGET (self->space), kind == TL_IF_SPACE);
  gtk_widget_set_visible (GTK_WIDGET (self->negate), is_possible && kind != TL_IF_HIDDEN);
  gtk_widget_set_sensitive (self->add_button, is_possible);
  say (self,
       is_possible ? _ (kinds[get_choice (self)].hint)
                   : _ ("This trace records no deaths of blocks"),
       !is_possible);

  gtk_editable_set_text (self->min, "");
  gtk_editable_set_text (self->end, "");
  offer_times (self);
}

/* Either decimal mark will do. */
static char *
dup_number (GtkEditable *entry)
{
  return g_strstrip (g_strdelimit (g_strdup (gtk_editable_get_text (entry)), ",", '.'));
}

static gboolean
read_form (TlConditionEditor *self, TlCondition *fields, GError **error)
{
  g_autofree char *min = dup_number (self->min);
  g_autofree char *end = dup_number (self->end);
  GtkStringObject *space = gtk_drop_down_get_selected_item (self->space);

  fields->kind = kinds[get_choice (self)].kind;
  fields->is_negated = fields->kind != TL_IF_HIDDEN && gtk_check_button_get_active (self->negate);
  if (tl_condition_kind_has_range (fields->kind))
    return tl_condition_read_range (fields, min, end, error);
  if (!tl_condition_kind_has_pattern (fields->kind))
    return TRUE;

  fields->match = gtk_drop_down_get_selected (self->match);
  fields->text = gtk_editable_get_text (self->pattern);
  if (fields->kind == TL_IF_SPACE)
    {
      fields->match = TL_MATCH_WHOLE;
      fields->text = space != NULL ? gtk_string_object_get_string (space) : "";
    }
  return tl_pattern_check (fields, error);
}

static void
add_condition (TlConditionEditor *self)
{
  g_auto (TlFilter) filter = tl_filter_copy (tl_document_get_filter (self->document));
  g_autoptr (GError) error = NULL;
  TlCondition fields = { 0 };

  if (!read_form (self, &fields, &error))
    {
      say (self, error->message, TRUE);
      return;
    }

  /* The selected times were only the means of giving the range. */
  if (self->has_selected_times)
    {
      filter.begin_ns = TL_FILTER_ALL.begin_ns;
      filter.end_ns = TL_FILTER_ALL.end_ns;
    }

  tl_filter_add_condition (&filter, &fields);
  tl_selection_set_filter (tl_document_get_selection (self->document), &filter);
  gtk_editable_set_text (self->pattern, "");
  gtk_check_button_set_active (self->negate, FALSE);
  on_kind_changed (self);
}

static void
list_spaces (TlConditionEditor *self, TlTrace *trace)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gsize n_tables;

  tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables);
  for (guint32 table = 0; table < n_tables; table++)
    {
      char *label = tl_groups_dup_label (trace, TL_SPLIT_SPACE, table);

      if (g_hash_table_add (seen, label))
        gtk_string_list_append (list, label);
    }

  gtk_drop_down_set_model (self->space, G_LIST_MODEL (list));
}

static gboolean
tl_condition_editor_grab_focus (GtkWidget *widget)
{
  TlConditionEditor *self = TL_CONDITION_EDITOR (widget);

  return gtk_widget_grab_focus (gtk_widget_get_visible (self->pattern_box)
                                    ? GTK_WIDGET (self->pattern)
                                    : GTK_WIDGET (self->kind));
}

static void
tl_condition_editor_dispose (GObject *object)
{
  TlConditionEditor *self = TL_CONDITION_EDITOR (object);

  if (self->document != NULL)
    {
      g_signal_handlers_disconnect_by_data (tl_document_get_selection (self->document), self);
      g_signal_handlers_disconnect_by_data (self->kind, self);
    }
  g_clear_object (&self->document);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_CONDITION_EDITOR);

  G_OBJECT_CLASS (tl_condition_editor_parent_class)->dispose (object);
}

static void
tl_condition_editor_class_init (TlConditionEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_condition_editor_dispose;
  widget_class->grab_focus = tl_condition_editor_grab_focus;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-condition-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, negate);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, range_box);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, min);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, end);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, pattern_box);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, match);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, pattern);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, space);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, add_button);
  gtk_widget_class_bind_template_child (widget_class, TlConditionEditor, message);
  gtk_widget_class_bind_template_callback (widget_class, add_condition);
  gtk_widget_class_bind_template_callback (widget_class, on_range_changed);
}

static void
tl_condition_editor_init (TlConditionEditor *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    gtk_string_list_append (titles, _ (kinds[i].title));
  gtk_drop_down_set_model (self->kind, G_LIST_MODEL (titles));
}

void
tl_condition_editor_set_document (TlConditionEditor *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  list_spaces (self, tl_document_get_trace (document));
  g_signal_connect_swapped (tl_document_get_selection (document), "changed",
                            G_CALLBACK (offer_times), self);
  g_signal_connect_swapped (self->kind, "notify::selected", G_CALLBACK (on_kind_changed), self);
  on_kind_changed (self);
}
