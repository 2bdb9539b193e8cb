#pragma once

#include "tl-command.h"

TlExit tl_command_diff (TlCommand *self);
