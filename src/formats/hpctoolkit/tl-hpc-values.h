#pragma once

#include "tl-format.h"

/* Writes the values of many metrics on many tracks, with a table only for each pair that has any.
 */
typedef struct _TlHpcValues TlHpcValues;

TlHpcValues *tl_hpc_values_new (TlBuilder *builder);

/* Also warns of the values that were not finite. */
void tl_hpc_values_free (TlHpcValues *self);

/* Finds or adds a metric by name, and returns its number here. Its unit follows from its name. */
guint32 tl_hpc_values_add_metric (TlHpcValues *self, const TlMetric *metric);

/* An exclusive value. `track` is TL_NONE for the sum over all. */
void tl_hpc_values_add (TlHpcValues *self,
                        guint32 track,
                        guint32 metric,
                        guint32 context,
                        double value);

/* The stated values of a node come one at a time, and are written together. With TL_NONE for
 * `context` they are dropped. A line's inclusive value would hold its calls, which are rows of
 * their own, so it gets its exclusive one for both. */
void tl_hpc_values_state (TlHpcValues *self, guint32 metric, gboolean is_inclusive, double value);
void tl_hpc_values_end_node (TlHpcValues *self, guint32 context, gboolean is_line);

/* Ends the tables so far, and all the builder's other writers. */
void tl_hpc_values_seal (TlHpcValues *self);

/* From a metric's `show` (0 to 4), `show-percent` and printf format, which may be NULL. */
void tl_hpc_set_display (TlMetric *metric, guint show, gboolean has_share, const char *format);

/* The name of the metric that `$number` or `#number` means, or NULL. */
typedef const char *(*TlHpcReferenceFunc) (guint32 number, gpointer user_data);

/* Rewrites a stored formula so that it names metrics by name. */
char *tl_hpc_translate_formula (const char *formula, TlHpcReferenceFunc func, gpointer user_data);
void tl_hpc_append_name (GString *formula, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcValues, tl_hpc_values_free)
