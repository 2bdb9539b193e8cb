#pragma once

#include "tl-command.h"

TlExit tl_command_findings (TlCommand *self);
