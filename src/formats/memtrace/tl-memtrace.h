#pragma once

/* OCaml allocation traces; see docs/formats/memtrace.md. */

#include "tl-format.h"

extern const TlFormat tl_memtrace_format;

gboolean tl_memtrace_import (const TlInput *input,
                             TlLoad *load,
                             TlBuilder *builder,
                             GError **error);
gboolean tl_memtrace_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
