#pragma once

#include "tl-document.h"
#include "tl-input.h"

#include <adwaita.h>

/* One tab, from finding and loading its trace to showing it or why not. Signals:
 *
 * - "changed": the title, subtitle or status differs.
 * - "cancelled": the user gave up, and the tab should close.
 * - "spawned" (TlPage *other): the paths also led to something that needs a tab of its own.
 * - "find-open" (TlInput *input): returns the page that has this trace already, or NULL.
 * - "superseded" (TlPage *other): that page has the trace, and should be shown instead. */
#define TL_TYPE_PAGE (tl_page_get_type ())
G_DECLARE_FINAL_TYPE (TlPage, tl_page, TL, PAGE, AdwBin)

TlPage *tl_page_new (const char *const *paths);
TlPage *tl_page_new_failed (const char *message);

/* Stops loading and lets go of the trace, at once: GTK may hold on to a closed tab for long. */
void tl_page_close (TlPage *self);

/* Whether the page has or is loading this trace, and it has not been recorded anew since. */
gboolean tl_page_has_input (TlPage *self, const TlInput *input);

/* Of the trace that is shown, or NULL. */
TlDocument *tl_page_get_document (TlPage *self);

const char *tl_page_get_title (TlPage *self);
const char *tl_page_get_subtitle (TlPage *self);
gboolean tl_page_is_reading (TlPage *self);

/* The state of the window's "status" action while this is the current tab. */
const char *tl_page_get_status (TlPage *self);
