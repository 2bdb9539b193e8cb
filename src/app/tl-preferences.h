#pragma once

#include <adwaita.h>

#define TL_TYPE_PREFERENCES (tl_preferences_get_type ())
G_DECLARE_FINAL_TYPE (TlPreferences, tl_preferences, TL, PREFERENCES, AdwPreferencesWindow)

GtkWindow *tl_preferences_new (GtkWindow *parent);
