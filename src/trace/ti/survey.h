/* A first look at a trace, for what no line of it states: its syntax and its number of ranks. */
#ifndef RH_TRACE_TI_SURVEY_H
#define RH_TRACE_TI_SURVEY_H

#include "trace/ti/files.h"
#include "trace/ti/ti.h"

typedef struct {
    int ranks;
    rh_place highest_rank; /* the line, or the index, that implies that number */
    bool old_syntax;
} rh_ti_survey;

bool rh_ti_survey_take(rh_ti_survey *survey, const rh_ti_files *files, rh_ti_syntax syntax, rh_notes *notes,
                       GError **error);

/* Refuses a trace in which `what` ("rank 3 has", "most ranks have") no action. */
bool rh_ti_refuse_missing_ranks(const rh_ti_survey *survey, const char *what, GError **error);

#endif
