#pragma once

#include <glib.h>

/* Installed files are found from where the program is, so that its prefix can be moved. */
char *tl_dup_locale_dir (void);
char *tl_dup_samples_dir (void);
char *tl_dup_schemas_dir (void);
