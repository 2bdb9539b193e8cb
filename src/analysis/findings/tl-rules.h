#pragma once

#include "tl-waits.h"

/* Each adds its findings to the survey. All but the last need a survey that measured time. */

void tl_find_imbalance (TlSurvey *survey);

/* Leaves out the waits at collectives that an imbalance already explains. */
void tl_find_lateness (TlSurvey *survey, TlWaits *waits);
void tl_find_idle (TlSurvey *survey);
void tl_find_overhead (TlSurvey *survey);
void tl_find_outliers (TlSurvey *survey);
void tl_find_memory (TlSurvey *survey);

/* NULL if nothing depends on another track. */
TlCriticalPath *tl_critical_path_new (TlSurvey *survey, const TlWaits *waits);

/* Adds the steps, from the last to the first, by the links between items, and each step's time to
 * the survey's profile. */
void tl_critical_graph_walk (TlSurvey *survey, TlVector *steps);
