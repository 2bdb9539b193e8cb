#pragma once

#include "tl-format.h"

extern const TlFormat tl_vtf3_format;

gboolean tl_vtf3_import (TlSource *source, TlBuilder *builder, GError **error);
