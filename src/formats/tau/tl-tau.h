#pragma once

/* TAU's traces and profiles; see docs/formats/tau.md. */

#include "tl-format.h"

extern const TlFormat tl_tau_format;
extern const TlFormat tl_tau_profile_format;

gboolean tl_tau_read_trace (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
gboolean tl_tau_dump_trace (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
gboolean tl_tau_read_profiles (const TlInput *input,
                               TlLoad *load,
                               TlBuilder *builder,
                               GError **error);
gboolean tl_tau_dump_profiles (const TlInput *input,
                               TlLoad *load,
                               TlBuilder *builder,
                               GError **error);
