#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* The selection as a sentence about blocks, and what they come to. Each clause is a button that
 * takes it away. */
#define TL_TYPE_FILTER_SENTENCE (tl_filter_sentence_get_type ())
G_DECLARE_FINAL_TYPE (TlFilterSentence, tl_filter_sentence, TL, FILTER_SENTENCE, AdwBin)

/* Once, before it is shown. */
void tl_filter_sentence_set_document (TlFilterSentence *self, TlDocument *document);
