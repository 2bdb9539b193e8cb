#pragma once

#include "tl-format.h"

extern const TlFormat tl_otf2_format;

/* Reads an archive, or with a load that dumps prints it. Built only with libotf2. */
gboolean tl_otf2_read (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);

/* Keeps libotf2 from printing its errors. Returns the first since this thread last called, as an
 * OTF2_ErrorCode: those of closing a file are not returned anywhere else. */
int tl_otf2_take_error (void);
