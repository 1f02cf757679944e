/* The jobs of a run that has several, with their traces. */
#ifndef RH_API_JOB_INPUTS_H
#define RH_API_JOB_INPUTS_H

#include "api/options.h"

/* It starts as zeros. */
typedef struct {
    rh_job_queue queue;
    GHashTable *traces; /* by their interned names: each is read once, however many jobs replay it */
} rh_job_inputs;

void rh_job_inputs_clear(rh_job_inputs *inputs);

/* Makes the queue from the options, whose operand is the first job. A later call, with further options, reads
 * only the traces that are new. `loaded` is NULL, or the operand's trace, which it then takes. */
bool rh_job_inputs_read(rh_job_inputs *inputs, const rh_options *options, rh_source *loaded, rh_notes *notes,
                        rh_progress *progress, GError **error);

/* Gives each trace the seed, and the changes of --set compute. */
bool rh_job_inputs_fit(rh_job_inputs *inputs, const rh_options *options, uint32_t seed, rh_notes *notes,
                       GError **error);

/* A checksum of the jobs and their traces. For g_free. */
char *rh_job_inputs_digest(const rh_job_inputs *inputs);

/* The hosts of a spec on which all the jobs of the rh_job_inputs can run at once. */
int64_t rh_job_inputs_count_hosts(const void *inputs, int ranks_per_host);

#endif
