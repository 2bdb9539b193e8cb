#include "tl-picture.h"
#include "tl-render-view.h"

#define DEFAULT_WIDTH 1600
#define LEAST_WIDTH 256
#define LARGEST_SIDE 16384

/* The first is the default. */
static const TlRenderView *const views[] = { &tl_render_timeline, &tl_render_flame,
                                             &tl_render_heatmap, &tl_render_messages };

typedef struct
{
  const TlCommand *command;
  const TlRenderView *view;
} Subject;

static void
paint (gpointer data, TlCanvas *canvas)
{
  const Subject *subject = data;

  subject->view->paint (subject->command, canvas);
}

static TlExit
write_picture (Subject *subject, const TlPicture *picture, const char *output)
{
  g_autoptr (GFile) file = g_file_new_for_path (output);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = tl_picture_encode (picture, paint, subject, &error);

  if (bytes == NULL
      || !g_file_replace_contents (file, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                                   NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL, &error))
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", output, error->message);
  return TL_EXIT_DONE;
}

static gboolean
parse_size (const char *text, TlPicture *picture)
{
  g_auto (GStrv) sides = g_strsplit (text, "x", -1);
  guint64 width, height;

  if (g_strv_length (sides) != 2
      || !g_ascii_string_to_unsigned (sides[0], 10, LEAST_WIDTH, LARGEST_SIDE, &width, NULL)
      || !g_ascii_string_to_unsigned (sides[1], 10, TL_RENDER_LEAST_HEIGHT, LARGEST_SIDE, &height,
                                      NULL))
    return FALSE;

  picture->width = (int) width;
  picture->height = (int) height;
  return TRUE;
}

static const TlRenderView *
find_view (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (views); i++)
    if (name == NULL || g_str_equal (name, views[i]->name))
      return views[i];
  return NULL;
}

static char *
list_views (void)
{
  GString *list = g_string_new (views[0]->name);

  g_string_append (list, " (the default)");
  for (guint i = 1; i < G_N_ELEMENTS (views); i++)
    g_string_append_printf (list, "%s%s", i + 1 < G_N_ELEMENTS (views) ? ", " : " or ",
                            views[i]->name);
  return g_string_free (list, FALSE);
}

static TlExit
parse_options (TlCommand *self, const GOptionEntry *common, guint n_common)
{
  g_autoptr (GArray) entries = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));
  TlExit code;

  g_array_append_vals (entries, common, n_common);
  for (guint i = 0; i < G_N_ELEMENTS (views); i++)
    for (const GOptionEntry *entry = views[i]->entries; entry != NULL && entry->long_name != NULL;
         entry++)
      g_array_append_vals (entries, entry, 1);

  code = tl_command_parse (self, &g_array_index (entries, GOptionEntry, 0), TRUE);
  for (guint i = 0; code == TL_EXIT_DONE && i < G_N_ELEMENTS (views); i++)
    if (views[i]->check != NULL)
      code = views[i]->check ();
  return code;
}

TlExit
tl_render_check_data (const TlCommand *command, const char *view, gboolean has_data, TlTopic topic)
{
  const char *advice = tl_trace_get_advice (command->trace, topic);

  if (!has_data)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: There is nothing for a %s. %s", command->input->path,
                    view, advice != NULL ? advice : "");
  if (command->filter.begin_ns > tl_trace_get_end_ns (command->trace))
    return tl_fail (TL_EXIT_UNUSABLE, "%s: The trace ends before --start", command->input->path);
  return TL_EXIT_DONE;
}

TlExit
tl_command_render (TlCommand *self)
{
  g_autofree char *names = list_views ();
  g_autofree char *name = NULL;
  g_autofree char *size = NULL;
  g_autofree char *output = NULL;
  gboolean is_dark = FALSE;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &name, names, "VIEW" },
    { "size", 0, 0, G_OPTION_ARG_FILENAME, &size,
      "In pixels (default: " G_STRINGIFY (DEFAULT_WIDTH) " wide, and as high as the view needs)",
      "WxH" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &is_dark, "Use the dark style", NULL },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The .png, .svg or .pdf file to write",
      "FILE" },
  };
  TlExit code = parse_options (self, entries, G_N_ELEMENTS (entries));
  TlPicture picture = { tl_picture_type_for_name (output), DEFAULT_WIDTH, 0, 1,
                        tl_theme_get (is_dark) };
  Subject subject = { self, find_view (name) };

  if (code != TL_EXIT_DONE)
    return code;
  if (subject.view == NULL)
    return tl_fail (TL_EXIT_USAGE, "--view takes %s", names);
  if (picture.type == TL_N_PICTURE_TYPES)
    return tl_fail (TL_EXIT_USAGE, "Give -o with a name that ends in .png, .svg or .pdf");
  if (size != NULL && !parse_size (size, &picture))
    return tl_fail (TL_EXIT_USAGE, "--size takes WIDTHxHEIGHT, from %dx%d to %dx%d", LEAST_WIDTH,
                    TL_RENDER_LEAST_HEIGHT, LARGEST_SIDE, LARGEST_SIDE);

  code = tl_command_load (self);
  if (code == TL_EXIT_DONE)
    code = subject.view->prepare (self, picture.width, &picture.height);
  return code == TL_EXIT_DONE ? write_picture (&subject, &picture, output) : code;
}
