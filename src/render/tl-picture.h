#pragma once

#include "tl-canvas.h"

typedef enum
{
  TL_PICTURE_PNG,
  TL_PICTURE_SVG,
  TL_PICTURE_PDF,
  TL_N_PICTURE_TYPES
} TlPictureType;

/* By a file name's ending, or TL_N_PICTURE_TYPES. */
TlPictureType tl_picture_type_for_name (const char *name);

typedef void (*TlPaintFunc) (gpointer view, TlCanvas *canvas);

typedef struct
{
  TlPictureType type;
  int width;
  int height;
  int scale; /* of a PNG's pixels */
  const TlTheme *theme;
} TlPicture;

/* The contents of a picture file. */
GBytes *tl_picture_encode (const TlPicture *self, TlPaintFunc paint, gpointer view, GError **error);
