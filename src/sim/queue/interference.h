/* Where jobs meet: two do on a link while both have a message under way over it. */
#ifndef RH_SIM_QUEUE_INTERFERENCE_H
#define RH_SIM_QUEUE_INTERFERENCE_H

#include <glib.h>
#include <stdint.h>

enum {
    RH_SHARED_LINKS_LISTED = 10,
    RH_JOBS_NAMED_ON_LINK = 64, /* further jobs on a link count in its time, but are not named */
};

typedef struct {
    int job;
    uint32_t links;
} rh_met_job;

typedef struct {
    uint32_t link;  /* the number after the machine's last stands for the file system */
    double seconds; /* in which the job had it together with others */
    GArray *jobs;   /* those others, as ints */
} rh_shared_link;

/* What one job has met. It owns its arrays. */
typedef struct {
    GArray *jobs;  /* of rh_met_job, the one with most links first */
    GArray *links; /* of rh_shared_link: the longest shared, and that first */
    uint32_t link_count;
} rh_encounters;

void rh_encounters_clear(rh_encounters *encounters);

typedef struct rh_interference rh_interference;

rh_interference *rh_interference_new(uint32_t links, int jobs);
void rh_interference_free(rh_interference *interference);

/* A flow of the job begins or ends on each of these links. */
void rh_interference_enter(rh_interference *interference, int job, const uint32_t *links, uint32_t count,
                           double now);
void rh_interference_leave(rh_interference *interference, int job, const uint32_t *links, uint32_t count,
                           double now);

/* By job, for g_free once each is cleared. */
rh_encounters *rh_interference_sum_up(rh_interference *interference, double now);

#endif
