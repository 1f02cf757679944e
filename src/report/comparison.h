/* A comparison of algorithms, in each of its forms. The caller frees the texts. */
#ifndef RH_REPORT_COMPARISON_H
#define RH_REPORT_COMPARISON_H

#include "analysis/comparison.h"
#include "base/quantity.h"

typedef struct {
    const rh_comparison *comparison;
    const char *platform;
    const char *options;  /* those that shaped the result, as typed; may be empty */
    const char *contrast; /* a sentence on another platform, or NULL */
} rh_ranking;

char *rh_ranking_text(const rh_ranking *ranking);
char *rh_ranking_csv(const rh_ranking *ranking);
char *rh_ranking_json(const rh_ranking *ranking);
char *rh_ranking_svg(const rh_ranking *ranking);
char *rh_ranking_html(const rh_ranking *ranking);

char *rh_ranking_title(const rh_ranking *ranking);

/* What is fastest where, as a sentence. */
char *rh_ranking_winners(const rh_comparison *comparison);

/* Sentences on what is fastest where, and on what the libraries choose, for g_ptr_array_unref. */
GPtrArray *rh_ranking_findings(const rh_ranking *ranking);

/* In powers of 1,024, as in "1.5 KiB". */
rh_label rh_format_size(uint64_t bytes);

/* "-" for an algorithm that does not apply. */
rh_label rh_format_time_taken(double seconds);

#endif
