#pragma once

/* Legion Prof's binary logs; see docs/formats/legion.md. */

#include "tl-format.h"

extern const TlFormat tl_legion_format;

gboolean tl_legion_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
