#pragma once

#include <gio/gio.h>

/* The settings of data/io.github.traceloom.Traceloom.gschema.xml. For the main thread. */
GSettings *tl_get_settings (void);
