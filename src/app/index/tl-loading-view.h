#pragma once

#include "tl-index-job.h"

#include <adwaita.h>

/* What a tab shows while its trace is read: how far that is, and the tracks that were met. Its
 * button and Escape activate "page.cancel". */
#define TL_TYPE_LOADING_VIEW (tl_loading_view_get_type ())
G_DECLARE_FINAL_TYPE (TlLoadingView, tl_loading_view, TL, LOADING_VIEW, AdwBin)

void tl_loading_view_set_title (TlLoadingView *self, const char *title);

/* Follows a job, or none for NULL. */
void tl_loading_view_set_job (TlLoadingView *self, TlIndexJob *job);
TlIndexJob *tl_loading_view_get_job (TlLoadingView *self);
