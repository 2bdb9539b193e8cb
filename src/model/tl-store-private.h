#pragma once

#include "tl-store.h"

/* Gives back the memory that was taken ahead, once little or nothing more will be added. */
void tl_store_trim (TlStore *self);
