#include "tl-picture.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <gio/gio.h>
#include <string.h>

TlPictureType
tl_picture_type_for_name (const char *name)
{
  static const char *const suffixes[TL_N_PICTURE_TYPES] = { ".png", ".svg", ".pdf" };
  const char *suffix = name != NULL ? strrchr (name, '.') : NULL;

  for (guint type = 0; suffix != NULL && type < TL_N_PICTURE_TYPES; type++)
    if (g_ascii_strcasecmp (suffix, suffixes[type]) == 0)
      return type;
  return TL_N_PICTURE_TYPES;
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (const TlPicture *self, GByteArray *bytes)
{
  if (self->type == TL_PICTURE_SVG)
    return cairo_svg_surface_create_for_stream (append_bytes, bytes, self->width, self->height);
  if (self->type == TL_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream (append_bytes, bytes, self->width, self->height);
  return cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->width * self->scale,
                                     self->height * self->scale);
}

GBytes *
tl_picture_encode (const TlPicture *self, TlPaintFunc paint, gpointer view, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  cairo_surface_t *surface = create_surface (self, bytes);
  cairo_status_t status = CAIRO_STATUS_SUCCESS;

  if (cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS)
    {
      g_autoptr (TlLabels) labels = tl_labels_new (NULL);
      g_auto (TlCanvas) canvas;

      tl_canvas_init (&canvas, surface, self->width, self->height,
                      self->type == TL_PICTURE_PNG ? self->scale : 1, self->theme, labels);
      paint (view, &canvas);
    }

  if (self->type == TL_PICTURE_PNG)
    status = cairo_surface_write_to_png_stream (surface, append_bytes, bytes);
  cairo_surface_finish (surface);
  status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, cairo_status_to_string (status));
  return NULL;
}
