#include "tl-labels.h"

#include <math.h>
#include <string.h>

#define MOST_CACHED 4096
#define LONGEST_CHARACTERS 300
#define ELLIPSIS "…"

struct _TlLabels
{
  PangoContext *context;
  PangoFontDescription *fonts[TL_N_FONTS];
  GHashTable *layouts[TL_N_FONTS];
};

static PangoLayout *
get_layout (TlLabels *self, TlFont font, const char *text)
{
  PangoLayout *layout = g_hash_table_lookup (self->layouts[font], text);
  const char *end = text;

  if (layout != NULL)
    return layout;

  for (guint i = 0; i < LONGEST_CHARACTERS && *end != '\0'; i++)
    end = g_utf8_next_char (end);

  layout = pango_layout_new (self->context);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_font_description (layout, self->fonts[font]);
  pango_layout_set_text (layout, text, (int) (end - text));
  g_hash_table_insert (self->layouts[font], g_strdup (text), layout);
  return layout;
}

static void
trim_cache (TlLabels *self, TlFont font)
{
  if (g_hash_table_size (self->layouts[font]) > MOST_CACHED)
    g_hash_table_remove_all (self->layouts[font]);
}

static double
get_width (PangoLayout *layout)
{
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
show (cairo_t *cr, PangoLayout *layout, double x, double baseline_y)
{
  cairo_move_to (cr, x, baseline_y);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (layout, 0));
}

/* The width of the whole characters that fit in `max_width`. */
static double
fit_characters (PangoLayout *layout, double max_width)
{
  PangoLayoutLine *line = pango_layout_get_line_readonly (layout, 0);
  int index, trailing, x;

  pango_layout_line_x_to_index (line, (int) (max_width * PANGO_SCALE), &index, &trailing);
  pango_layout_line_index_to_x (line, index, FALSE, &x);
  return MIN (max_width, round ((double) x / PANGO_SCALE));
}

TlLabels *
tl_labels_new (const char *family)
{
  TlLabels *self = g_new0 (TlLabels, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  self->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);

  for (guint font = 0; font < TL_N_FONTS; font++)
    {
      self->fonts[font] = pango_font_description_new ();
      pango_font_description_set_family (self->fonts[font],
                                         family != NULL ? family : "Cantarell,Sans");
      pango_font_description_set_absolute_size (self->fonts[font],
                                                (font == TL_FONT_SMALL ? 12 : 13) * PANGO_SCALE);
      pango_font_description_set_weight (
          self->fonts[font], font == TL_FONT_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
      self->layouts[font] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
    }

  return self;
}

void
tl_labels_free (TlLabels *self)
{
  for (guint font = 0; font < TL_N_FONTS; font++)
    {
      g_hash_table_unref (self->layouts[font]);
      pango_font_description_free (self->fonts[font]);
    }

  g_object_unref (self->context);
  g_free (self);
}

double
tl_labels_measure (TlLabels *self, TlFont font, const char *text)
{
  trim_cache (self, font);
  return get_width (get_layout (self, font, text));
}

void
tl_labels_draw (TlLabels *self,
                cairo_t *cr,
                TlFont font,
                const char *text,
                double x,
                double middle_y,
                double max_width)
{
  double baseline_y = round (middle_y + 4.25), kept;
  PangoLayout *layout, *ellipsis;

  trim_cache (self, font);
  layout = get_layout (self, font, text);
  x = round (x);
  if (get_width (layout) <= max_width)
    {
      show (cr, layout, x, baseline_y);
      return;
    }

  /* Clipping a kept layout is far cheaper than having Pango ellipsize it for each width. */
  ellipsis = get_layout (self, font, ELLIPSIS);
  kept = max_width > get_width (ellipsis)
             ? fit_characters (layout, max_width - get_width (ellipsis))
             : 0;
  if (kept <= 0)
    return;

  cairo_save (cr);
  cairo_rectangle (cr, x - 1, baseline_y - 16, kept + 1, 24);
  cairo_clip (cr);
  show (cr, layout, x, baseline_y);
  cairo_restore (cr);
  show (cr, ellipsis, x + kept, baseline_y);
}
