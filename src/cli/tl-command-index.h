#pragma once

#include "tl-command.h"

TlExit tl_command_index (TlCommand *self);

/* Sets `trace` from `input`, through its index if that pays, and prints the warnings. `folder` is
 * that of --index-dir, or NULL. */
TlExit tl_command_read (TlCommand *self, const char *folder);
