#pragma once

#include <glib.h>

/* How the user has arranged a timeline's rows. A row is known by its subject: see TlRow. */
typedef struct _TlArrangement TlArrangement;

/* Each step makes a row about a quarter taller or shorter. */
#define TL_SIZE_STEP 1.25
#define TL_LEAST_SIZE (-6)
#define TL_GREATEST_SIZE 8

typedef struct
{
  guint64 subject;
  gboolean is_hidden;
  guint pin;  /* its place among the pinned rows, from 1; or 0 */
  guint rank; /* its place among its siblings, from 1; or 0 for the trace's order */
  int size;
} TlRowChoice;

TlArrangement *tl_arrangement_new (void);
void tl_arrangement_free (TlArrangement *self);

/* `self` may be NULL for the getters. */
TlRowChoice tl_arrangement_get (const TlArrangement *self, guint64 subject);
void tl_arrangement_set (TlArrangement *self, const TlRowChoice *choice);

void tl_arrangement_set_pinned (TlArrangement *self, guint64 subject, gboolean is_pinned);

/* The TlRowChoices of the pinned rows, in their order. */
GArray *tl_arrangement_list_pinned (const TlArrangement *self);

/* All TlRowChoices, the pinned ones last and in their order. */
GArray *tl_arrangement_list (const TlArrangement *self);

guint tl_arrangement_count_hidden (const TlArrangement *self);
void tl_arrangement_show_all (TlArrangement *self);

/* What is added to every row's size. */
int tl_arrangement_get_size (const TlArrangement *self);
void tl_arrangement_set_size (TlArrangement *self, int size);

/* Only rows whose name has one of these comma-separated parts are shown; NULL or "" is for all. */
const char *tl_arrangement_get_filter (const TlArrangement *self);
void tl_arrangement_set_filter (TlArrangement *self, const char *filter);
gboolean tl_arrangement_accepts (const TlArrangement *self, const char *name);

/* Forgets all of it. */
void tl_arrangement_reset (TlArrangement *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlArrangement, tl_arrangement_free)
