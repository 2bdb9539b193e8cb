#pragma once

#include "tl-document.h"

#include <gtk/gtk.h>

/* The actions of a view that change only its document: zooming, selecting, arranging rows. */
void tl_document_actions_install (GtkWidgetClass *view_class);

/* Keeps them enabled as fits, and gives W, A, S and D their meaning on any keyboard layout. */
void tl_document_actions_start (GtkWidget *view, TlDocument *document);
