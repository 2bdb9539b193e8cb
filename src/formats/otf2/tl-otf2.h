#pragma once

#include "tl-format.h"

extern const TlFormat tl_otf2_format;

/* Reads an archive, or with a load that dumps prints it. Built only with libotf2. */
gboolean tl_otf2_read (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
