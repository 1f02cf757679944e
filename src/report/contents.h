/* What a trace holds and lacks, for people and for programs. */
#ifndef RH_REPORT_CONTENTS_H
#define RH_REPORT_CONTENTS_H

#include "trace/census.h"

typedef struct {
    const char *trace;
    const rh_source *source;
    const rh_census *census;
    const rh_notes *lacks;
} rh_contents;

/* The caller frees both. */
char *rh_contents_summary(const rh_contents *contents);
char *rh_contents_json(const rh_contents *contents);

#endif
