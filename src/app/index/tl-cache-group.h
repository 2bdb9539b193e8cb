#pragma once

#include <adwaita.h>

/* The preferences' view of the cache of indexes: its limit, and the action "cache.clear". */
#define TL_TYPE_CACHE_GROUP (tl_cache_group_get_type ())
G_DECLARE_FINAL_TYPE (TlCacheGroup, tl_cache_group, TL, CACHE_GROUP, AdwPreferencesGroup)
