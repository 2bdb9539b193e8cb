#pragma once

#include "tl-format.h"

extern const TlFormat tl_chrome_format;
