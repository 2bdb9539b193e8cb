#include "tl-chart-panel.h"

#include "tl-chart-view.h"
#include "tl-choices.h"

#define STYLES TL_CHOICES ("stacked", "lines", "shares")
#define SPLITS TL_CHOICES ("site", "function", "file", "space", "bands")
#define SPLIT_BANDS (TL_SPLIT_SPACE + 1)
#define MOST_CHARTS 6

struct _TlChartPanel
{
  AdwBin parent_instance;

  TlChartView *view;
  GtkMenuButton *button;
  GtkWidget *name;
  GMenu *bands_menu;

  GSimpleActionGroup *actions; /* with one for each band that there has been */
  GPtrArray *named;
  char *title;
};

G_DEFINE_FINAL_TYPE (TlChartPanel, tl_chart_panel, ADW_TYPE_BIN)

static GtkWidget *
get_box (TlChartPanel *self)
{
  return gtk_widget_get_parent (GTK_WIDGET (self));
}

static TlChartPanel *
get_first (TlChartPanel *self)
{
  return TL_CHART_PANEL (gtk_widget_get_first_child (get_box (self)));
}

static TlChartPanel *
get_next (TlChartPanel *self)
{
  return TL_CHART_PANEL (gtk_widget_get_next_sibling (GTK_WIDGET (self)));
}

static gboolean
shows_bands (TlChartPanel *self)
{
  return tl_actions_get_choice (self->actions, "split", SPLITS) == SPLIT_BANDS;
}

static char *
dup_band_action (TlChartPanel *self, guint band)
{
  return g_strdup_printf ("band-%u", ((const TlNamedFilter *) self->named->pdata[band])->id);
}

static void
apply_look (TlChartPanel *self)
{
  gboolean is_collapsed = tl_actions_is_on (self->actions, "collapse");
  TlChartLook look = {
    .title = self->title,
    .style = tl_actions_get_choice (self->actions, "style", STYLES),
    .split = tl_actions_get_choice (self->actions, "split", SPLITS) % SPLIT_BANDS,
    .named = shows_bands (self) ? self->named : NULL,
  };

  g_menu_remove_all (self->bands_menu);
  for (guint i = 0; look.named != NULL && i < look.named->len; i++)
    {
      g_autofree char *action = dup_band_action (self, i);
      g_autofree char *full_name = g_strconcat ("chart.", action, NULL);
      g_autoptr (GString) label = g_string_new (((TlNamedFilter *) look.named->pdata[i])->name);

      look.off_bands |= (guint32) !tl_actions_is_on (self->actions, action) << i;

      /* In a menu, one underscore would mark a mnemonic. */
      g_string_replace (label, "_", "__", 0);
      g_menu_append (self->bands_menu, label->str, full_name);
    }

  tl_chart_view_set_look (self->view, &look);
  gtk_widget_set_vexpand (GTK_WIDGET (self), !is_collapsed);
}

static void
change_look (GSimpleAction *action, GVariant *state, gpointer self)
{
  g_simple_action_set_state (action, state);
  apply_look (self);
}

static void
change_split (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlChartPanel *self = user_data;

  if (self->named == NULL && g_str_equal (g_variant_get_string (state, NULL), SPLITS[SPLIT_BANDS]))
    gtk_widget_activate_action (GTK_WIDGET (self), "memory.bands", NULL);
  else
    change_look (action, state, self);
}

static void
set_split (TlChartPanel *self, guint split)
{
  change_look (tl_actions_get (self->actions, "split"), g_variant_new_string (SPLITS[split]), self);
}

static void
enable (TlChartPanel *self, const char *action, gboolean is_enabled)
{
  g_simple_action_set_enabled (tl_actions_get (self->actions, action), is_enabled);
}

static void
update_places (TlChartPanel *self)
{
  guint n_panels = 0, place = 0;

  for (TlChartPanel *panel = get_first (self); panel != NULL; panel = get_next (panel))
    n_panels++;

  for (TlChartPanel *panel = get_first (self); panel != NULL; panel = get_next (panel))
    {
      enable (panel, "add", n_panels < MOST_CHARTS);
      enable (panel, "remove", n_panels > 1);
      enable (panel, "raise", place > 0);
      enable (panel, "lower", ++place < n_panels);
    }
}

/* The new chart has the first split that no other has. */
static void
add_chart (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlChartPanel *self = user_data, *added = g_object_new (TL_TYPE_CHART_PANEL, NULL);
  guint used = 0;

  for (TlChartPanel *panel = get_first (self); panel != NULL; panel = get_next (panel))
    used |= 1U << tl_actions_get_choice (panel->actions, "split", SPLITS);

  gtk_box_insert_child_after (GTK_BOX (get_box (self)), GTK_WIDGET (added), GTK_WIDGET (self));
  tl_chart_panel_set_document (added, tl_plot_get_document (TL_PLOT (self->view)));
  tl_chart_panel_set_bands (added, self->named);
  set_split (added, (guint) g_bit_nth_lsf (~used, -1) % SPLIT_BANDS);
}

static void
move_chart (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gboolean is_up = g_str_equal (g_action_get_name (G_ACTION (action)), "raise");
  GtkWidget *upper = is_up ? gtk_widget_get_prev_sibling (self) : self;

  gtk_box_reorder_child_after (GTK_BOX (get_box (self)), upper,
                               gtk_widget_get_next_sibling (upper));
  update_places (self);
}

static void
remove_chart (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (TlChartPanel) self = g_object_ref (user_data);
  GtkWidget *before = gtk_widget_get_prev_sibling (user_data);
  TlChartPanel *other =
      TL_CHART_PANEL (before != NULL ? before : gtk_widget_get_next_sibling (user_data));

  gtk_menu_button_popdown (self->button);
  gtk_widget_grab_focus (GTK_WIDGET (other->view));
  gtk_box_remove (GTK_BOX (get_box (self)), GTK_WIDGET (self));
  update_places (other);
}

static void
start_renaming (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlChartPanel *self = user_data;

  gtk_menu_button_popdown (self->button);
  gtk_editable_set_text (GTK_EDITABLE (self->name), self->title != NULL ? self->title : "");
  gtk_widget_set_visible (self->name, TRUE);
  gtk_widget_grab_focus (self->name);
}

static void
stop_renaming (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlChartPanel *self = user_data;

  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_set_visible (self->name, FALSE);
}

static void
take_name (TlChartPanel *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->name));

  g_free (self->title);
  self->title = *text != '\0' ? g_strdup (text) : NULL;
  apply_look (self);
  stop_renaming (NULL, NULL, self);
}

static void
tl_chart_panel_dispose (GObject *object)
{
  TlChartPanel *self = TL_CHART_PANEL (object);

  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_CHART_PANEL);
  g_clear_object (&self->actions);
  g_clear_pointer (&self->named, g_ptr_array_unref);
  g_clear_pointer (&self->title, g_free);

  G_OBJECT_CLASS (tl_chart_panel_parent_class)->dispose (object);
}

static void
tl_chart_panel_class_init (TlChartPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_chart_panel_dispose;

  g_type_ensure (TL_TYPE_CHART_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-chart-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, TlChartPanel, view);
  gtk_widget_class_bind_template_child (widget_class, TlChartPanel, button);
  gtk_widget_class_bind_template_child (widget_class, TlChartPanel, name);
  gtk_widget_class_bind_template_child (widget_class, TlChartPanel, bands_menu);
  gtk_widget_class_bind_template_callback (widget_class, take_name);
}

static void
tl_chart_panel_init (TlChartPanel *self)
{
  static const GActionEntry entries[] = {
    { .name = "style", .parameter_type = "s", .state = "'stacked'", .change_state = change_look },
    { .name = "split", .parameter_type = "s", .state = "'site'", .change_state = change_split },
    { .name = "collapse", .state = "false", .change_state = change_look },
    { .name = "add", .activate = add_chart },
    { .name = "remove", .activate = remove_chart },
    { .name = "raise", .activate = move_chart },
    { .name = "lower", .activate = move_chart },
    { .name = "rename", .activate = start_renaming },
    { .name = "keep-name", .activate = stop_renaming },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "chart", G_ACTION_GROUP (self->actions));
}

void
tl_chart_panel_set_document (TlChartPanel *self, TlDocument *document)
{
  tl_plot_set_document (TL_PLOT (self->view), document);
  update_places (self);
}

void
tl_chart_panel_set_bands (TlChartPanel *self, GPtrArray *named)
{
  G_GNUC_UNUSED g_autoptr (GPtrArray) old = self->named;

  self->named = named != NULL ? g_ptr_array_ref (named) : NULL;
  for (guint i = 0; named != NULL && i < named->len; i++)
    {
      g_autofree char *action = dup_band_action (self, i);
      GActionEntry entry = { .name = action, .state = "true", .change_state = change_look };

      if (!g_action_group_has_action (G_ACTION_GROUP (self->actions), action))
        g_action_map_add_action_entries (G_ACTION_MAP (self->actions), &entry, 1, self);
    }

  if (named == NULL && shows_bands (self))
    set_split (self, TL_SPLIT_SITE);
  else
    apply_look (self);
}

void
tl_chart_panel_offer_bands (TlChartPanel *self)
{
  for (TlChartPanel *panel = get_first (self); panel != NULL; panel = get_next (panel))
    if (shows_bands (panel))
      return;

  if (self->named != NULL)
    set_split (self, SPLIT_BANDS);
}
