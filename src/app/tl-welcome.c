#include "tl-welcome.h"

#include "tl-install.h"

struct _TlWelcome
{
  AdwBin parent_instance;
};

static guint sample_chosen_signal;

G_DEFINE_FINAL_TYPE (TlWelcome, tl_welcome, ADW_TYPE_BIN)

static void
open_sample (GtkWidget *widget, const char *action, GVariant *name)
{
  g_autofree char *folder = tl_dup_samples_dir ();
  g_autoptr (GFile) file =
      g_file_new_build_filename (folder, g_variant_get_string (name, NULL), NULL);

  g_signal_emit (widget, sample_chosen_signal, 0, file);
}

static void
tl_welcome_class_init (TlWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  sample_chosen_signal = g_signal_new ("sample-chosen", TL_TYPE_WELCOME, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 1, G_TYPE_FILE);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-welcome.ui");
  gtk_widget_class_install_action (widget_class, "welcome.open-sample", "s", open_sample);
}

static void
tl_welcome_init (TlWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
