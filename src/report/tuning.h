/* The fastest algorithms of a platform, in each of their forms. The caller frees the texts. */
#ifndef RH_REPORT_TUNING_H
#define RH_REPORT_TUNING_H

#include "analysis/comparison.h"

typedef struct {
    const GArray *ranges; /* of rh_tuned_range, by collective, then ranks, then size */
    const char *platform, *options;
    const rh_rules *rules; /* in force. Those of the program's own among them take the calls that are left */
    const char *library;
    const char *operations;  /* the condition on a reduction's operation, or NULL for any */
    bool is_for_exact_ranks; /* otherwise a number's rows hold up to the next number */
} rh_tuning;

char *rh_tuning_text(const rh_tuning *tuning);
char *rh_tuning_json(const rh_tuning *tuning);
char *rh_tuning_rules(const rh_tuning *tuning);

/* Notes that those have no rows of the user's own rules, if such are in force. `rules` may be NULL. */
void rh_note_rows_left_out(const rh_rules *rules, const char *path, rh_notes *notes);

/* Every choice must be one of rh_open_mpi_algorithms. */
char *rh_tuning_open_mpi_rules(const rh_tuning *tuning);

#endif
