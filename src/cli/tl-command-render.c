#include "tl-command.h"

#include "tl-heatmap-painter.h"
#include "tl-timeline-painter.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <string.h>

#define DEFAULT_WIDTH 1600
#define DEFAULT_HEATMAP_HEIGHT 500
#define TALLEST_BY_DEFAULT 4000
#define LEAST_WIDTH 256
#define LEAST_HEIGHT 64
#define LARGEST_SIDE 16384

typedef enum
{
  PNG,
  SVG,
  PDF,
  N_FILE_TYPES
} FileType;

typedef struct
{
  gboolean is_heatmap;
  gboolean is_dark;
  gboolean by_lifetime;
  int depth;
  FileType type;
  int width;
  int height; /* 0 to fit the view */
} Picture;

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (const Picture *picture, GByteArray *bytes)
{
  if (picture->type == SVG)
    return cairo_svg_surface_create_for_stream (append_bytes, bytes, picture->width,
                                                picture->height);
  if (picture->type == PDF)
    return cairo_pdf_surface_create_for_stream (append_bytes, bytes, picture->width,
                                                picture->height);
  return cairo_image_surface_create (CAIRO_FORMAT_RGB24, picture->width, picture->height);
}

/* The range is what the picture shows, so it is not marked as a selection too. */
static void
paint (const TlCommand *command,
       const Picture *picture,
       const TlTimelineLayout *layout,
       cairo_surface_t *surface)
{
  g_autoptr (TlLabels) labels = tl_labels_new (NULL);
  g_auto (TlCanvas) canvas;
  gint64 begin_ns, end_ns;
  TlAxis axis;

  tl_filter_get_times (&command->filter, command->trace, &begin_ns, &end_ns);
  axis = tl_axis_make (command->trace, begin_ns, end_ns, picture->width);
  tl_canvas_init (&canvas, surface, picture->width, picture->height, 1,
                  tl_theme_get (picture->is_dark), labels);

  if (picture->is_heatmap)
    {
      g_autofree TlHeatmap *heatmap = tl_heatmap_new_for_view (
          command->trace, &command->filter, &axis,
          picture->by_lifetime ? TL_BY_LIFETIME : TL_BY_SIZE, picture->height, NULL);

      tl_heatmap_paint (&canvas, &(TlHeatmapScene){ command->trace, heatmap, axis, picture->height,
                                                    &TL_FILTER_ALL, TL_NONE, TL_NONE });
    }
  else
    {
      g_autofree TlWaiting *waiting = tl_waiting_new (command->trace, &command->filter, NULL);
      TlFilter tracks = TL_FILTER_ALL;

      tracks.tracks = command->filter.tracks;
      tl_timeline_paint (&canvas, &(TlTimelineScene){ command->trace, layout, axis, picture->height,
                                                      0, &tracks, waiting, TL_NONE, NULL });
    }
}

static TlExit
write_picture (const TlCommand *command, Picture *picture, const char *output)
{
  g_autoptr (TlTimelineLayout) layout = tl_timeline_layout_new (command->trace);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GFile) file = g_file_new_for_path (output);
  g_autoptr (GError) error = NULL;
  cairo_surface_t *surface;
  cairo_status_t status;
  int needed;

  tl_timeline_layout_set_tracks (layout, command->filter.tracks);
  tl_timeline_layout_set_depth (layout, (guint32) picture->depth);
  needed = TL_RULER_HEIGHT + tl_timeline_layout_get_height (layout);
  if (picture->height == 0)
    picture->height = picture->is_heatmap ? DEFAULT_HEATMAP_HEIGHT
                                          : CLAMP (needed, LEAST_HEIGHT, TALLEST_BY_DEFAULT);
  if (!picture->is_heatmap && needed > picture->height)
    fprintf (stderr,
             "traceloom-cli: warning: The last rows do not fit; all of them need a height of %d\n",
             needed);

  surface = create_surface (picture, bytes);
  if (cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS)
    paint (command, picture, layout, surface);
  status = picture->type == PNG ? cairo_surface_write_to_png_stream (surface, append_bytes, bytes)
                                : CAIRO_STATUS_SUCCESS;
  cairo_surface_finish (surface);
  status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (status != CAIRO_STATUS_SUCCESS)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", output, cairo_status_to_string (status));
  if (!g_file_replace_contents (file, (const char *) bytes->data, bytes->len, NULL, FALSE,
                                G_FILE_CREATE_NONE, NULL, NULL, &error))
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", output, error->message);
  return TL_EXIT_DONE;
}

static gboolean
parse_size (const char *text, Picture *picture)
{
  g_auto (GStrv) sides = g_strsplit (text, "x", -1);
  guint64 width, height;

  if (g_strv_length (sides) != 2
      || !g_ascii_string_to_unsigned (sides[0], 10, LEAST_WIDTH, LARGEST_SIDE, &width, NULL)
      || !g_ascii_string_to_unsigned (sides[1], 10, LEAST_HEIGHT, LARGEST_SIDE, &height, NULL))
    return FALSE;

  picture->width = (int) width;
  picture->height = (int) height;
  return TRUE;
}

static FileType
parse_type (const char *output)
{
  static const char *const suffixes[N_FILE_TYPES] = { ".png", ".svg", ".pdf" };
  const char *suffix = output != NULL ? strrchr (output, '.') : NULL;

  for (guint type = 0; suffix != NULL && type < N_FILE_TYPES; type++)
    if (g_ascii_strcasecmp (suffix, suffixes[type]) == 0)
      return type;
  return N_FILE_TYPES;
}

static TlExit
check_data (const TlCommand *command, gboolean is_heatmap)
{
  TlTrace *trace = command->trace;
  const char *advice =
      tl_trace_get_advice (trace, is_heatmap ? TL_TOPIC_ALLOCATIONS : TL_TOPIC_TIMES);

  if (is_heatmap ? tl_trace_get_heap (trace)->n_blocks == 0 : !tl_trace_has_times (trace))
    return tl_fail (TL_EXIT_UNUSABLE, "%s: There is nothing for a %s. %s", command->input->path,
                    is_heatmap ? "heatmap" : "timeline", advice != NULL ? advice : "");

  if (command->filter.begin_ns > tl_trace_get_end_ns (trace))
    return tl_fail (TL_EXIT_UNUSABLE, "%s: The trace ends before --start", command->input->path);
  return TL_EXIT_DONE;
}

TlExit
tl_command_render (TlCommand *self)
{
  g_autofree char *view = NULL;
  g_autofree char *size = NULL;
  g_autofree char *output = NULL;
  Picture picture = { .width = DEFAULT_WIDTH };
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &view, "timeline (the default) or heatmap", "VIEW" },
    { "size", 0, 0, G_OPTION_ARG_FILENAME, &size,
      "In pixels (default: " G_STRINGIFY (DEFAULT_WIDTH) " wide, and as high as the view needs)",
      "WxH" },
    { "lifetimes", 0, 0, G_OPTION_ARG_NONE, &picture.by_lifetime,
      "Give the heatmap rows by lifetime, not by size", NULL },
    { "depth", 0, 0, G_OPTION_ARG_INT, &picture.depth,
      "Colour samples by the function at this depth (default: the program's own innermost)", "N" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &picture.is_dark, "Use the dark style", NULL },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The .png, .svg or .pdf file to write",
      "FILE" },
    { 0 },
  };
  TlExit code = tl_command_parse (self, entries, TRUE);

  if (code != TL_EXIT_DONE)
    return code;

  picture.is_heatmap = g_strcmp0 (view, "heatmap") == 0;
  picture.type = parse_type (output);
  if (view != NULL && !picture.is_heatmap && !g_str_equal (view, "timeline"))
    return tl_fail (TL_EXIT_USAGE, "--view takes timeline or heatmap");
  if (picture.type == N_FILE_TYPES)
    return tl_fail (TL_EXIT_USAGE, "Give -o with a name that ends in .png, .svg or .pdf");
  if (picture.depth < 0)
    return tl_fail (TL_EXIT_USAGE, "--depth takes a call-stack depth from 1, or 0 for the default");
  if (size != NULL && !parse_size (size, &picture))
    return tl_fail (TL_EXIT_USAGE, "--size takes WIDTHxHEIGHT, from %dx%d to %dx%d", LEAST_WIDTH,
                    LEAST_HEIGHT, LARGEST_SIDE, LARGEST_SIDE);

  code = tl_command_load (self);
  if (code == TL_EXIT_DONE)
    code = check_data (self, picture.is_heatmap);
  if (code == TL_EXIT_DONE && picture.by_lifetime
      && !tl_trace_get_heap (self->trace)->has_lifetimes)
    code = tl_fail (TL_EXIT_UNUSABLE, "%s: This trace records no lifetimes", self->input->path);
  return code == TL_EXIT_DONE ? write_picture (self, &picture, output) : code;
}
