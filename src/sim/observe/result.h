/* What a simulation found out. Every part of the simulator adds to it. */
#ifndef RH_SIM_OBSERVE_RESULT_H
#define RH_SIM_OBSERVE_RESULT_H

#include "action/source.h"
#include "coll/rules.h"
#include "fold/fold.h"
#include "sim/observe/call_log.h"
#include "sim/observe/journal.h"
#include "sim/observe/overlap.h"

typedef enum {
    RH_WAIT_LATE_SENDER,
    RH_WAIT_LATE_RECEIVER,
    RH_WAIT_TRANSFERS, /* both sides are ready */
    RH_WAIT_COLLECTIVES,
    RH_WAIT_FENCES,
    RH_WAIT_POST_AND_WAIT, /* and start and complete */
    RH_WAIT_LOCKS,
    RH_WAIT_IO, /* in any call on a file, also for the other ranks of a collective one */
    RH_WAIT_CAUSE_COUNT
} rh_wait_cause;

enum {
    RH_LINKS_LISTED = 20
};

typedef struct {
    const char *name;
    double bytes;
    double load;     /* the share of what it could have carried in the whole run */
    uint32_t number; /* in the machine */
} rh_link_load;

typedef struct {
    uint32_t link;
    double bytes;
} rh_link_bytes;

typedef struct {
    double end;
    double spent[RH_ACTIVITY_COUNT];
    bool is_left_out; /* for now, since it is outside the region that is analysed */
} rh_rank_times;

typedef struct {
    uint64_t messages, bytes;
} rh_traffic;

typedef struct {
    uint64_t ranks; /* the sender's above the receiver's 32 bits */
    rh_traffic traffic;
} rh_pair_traffic;

typedef struct {
    rh_collective collective;
    const rh_choice *choice;
    bool is_forced;
    uint64_t calls;
} rh_algorithm_use;

typedef struct {
    uint64_t visits;
    double seconds; /* of all ranks, with the regions within it */
} rh_region_times;

typedef struct {
    double start, end;
} rh_visit;

/* Seconds, of all ranks together. */
typedef struct {
    uint64_t calls;
    const char *verb; /* of the first of them, or NULL */
    double computing; /* or sleeping, before the calls */
    double waiting;   /* in the calls */
    double delayed;   /* the part of that which some site's computation caused */
    double caused;    /* the waiting anywhere that this site's computation caused */
} rh_site_times;

/* What a recording says of the choices that its run made. */
typedef struct {
    uint64_t wildcards, choices, spins, cancellations;
} rh_outcomes;

/* Bytes, of all ranks together. */
typedef struct {
    double copied, reduced; /* inside collectives */
    double overlappable;    /* the part of `reduced` that non-blocking calls had */
    double memory_traffic;  /* of computation */
} rh_work_totals;

typedef struct {
    uint64_t calls;
    double bytes;        /* as the calls give them */
    double stored_bytes; /* to or from the file system, with the holes that sieving and aggregation cover */
} rh_io_traffic;

/* Of all ranks together. */
typedef struct {
    uint64_t calls;        /* on files, of every kind */
    double traced_seconds; /* what those took on the machine that was traced, as far as that is known */
    rh_io_traffic read, written;
    uint64_t accesses;         /* to the file system, each with its latency */
    uint64_t collective_calls; /* reads and writes, each counted once for all its ranks */
    uint64_t aggregated_calls; /* those of them that went through aggregators */
} rh_io_totals;

/* Seconds, of all ranks together. */
typedef struct {
    double interrupted; /* in the detours of their own cores */
    double waiting;     /* for other ranks, because of detours there */
} rh_noise_totals;

/* Of the whole run, if the machine has a power. */
typedef struct {
    double joules; /* of the hosts that have ranks */
    double of_all_hosts;
} rh_energy;

typedef struct {
    int rank;
    char *place, *waits_for;
} rh_stuck_rank;

/* It owns its arrays, but the names of links belong to the machine, and the choices to the rules. */
typedef struct {
    double simulated_time; /* with --only, that of the region */
    double whole_time;     /* of the run, once it has ended */
    bool was_stopped;      /* by --until */
    struct {
        bool was_entered;
        GArray *visits; /* of rh_visit, by the rank that spent longest there; NULL without a journal */
    } focus;
    rh_rank_times *times; /* by rank */
    rh_overlap *overlaps; /* by rank, for a graph trace; otherwise NULL */
    GArray *regions,
        *sites;         /* of rh_region_times and rh_site_times, by number, as far as the run has met them */
    rh_traffic traffic; /* the sum of the next three */
    rh_traffic point_to_point, collective, one_sided;
    rh_traffic within_hosts; /* the part of the whole that needs no network */
    rh_work_totals work;
    rh_io_totals io;
    rh_noise_totals noise;
    rh_energy energy;
    uint64_t rma_operations, rma_bytes; /* as the calls give them */
    GHashTable *pairs;                  /* a set of rh_pair_traffic, if the scenario counts them */
    rh_path_sums path;
    double ideal_time;                   /* if communicating took no time */
    double waiting[RH_WAIT_CAUSE_COUNT]; /* of all ranks together */
    rh_link_load busiest_links[RH_LINKS_LISTED];
    GArray *link_bytes;  /* of rh_link_bytes, for each link that is used */
    size_t links_used;   /* but for fat pipes, which are not shared */
    rh_journal *journal; /* if the scenario keeps one */
    rh_call_log *calls;  /* likewise */
    rh_outcomes held;
    GArray *algorithms; /* of rh_algorithm_use, in the order of first use */
    rh_buffer_mode buffers;
    GArray *stuck;   /* of rh_stuck_rank, after a deadlock: the first 1,000. Otherwise NULL */
    int stuck_count; /* all of them */
} rh_result;

void rh_result_init(rh_result *result, const rh_source *source, bool counts_pairs);
void rh_result_clear(rh_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_result, rh_result_clear)

/* These grow the arrays. What they return lasts until the next call. */
rh_region_times *rh_result_region(rh_result *result, uint64_t region);
rh_site_times *rh_result_site(rh_result *result, uint32_t site);

/* Counts a message in the whole traffic, and in `share`, which is one of the result's three kinds of it. */
void rh_result_count_message(rh_result *result, rh_traffic *share, uint64_t bytes, rh_place place,
                             GError **error);

void rh_result_count_pair(rh_result *result, int source, int destination, uint64_t bytes);

/* A message leaves, with a `change` of 1, or arrives, with -1. */
static inline void rh_result_count_in_flight(rh_result *result, int sender, int receiver, double now,
                                             int change) {
    if (result->overlaps == NULL)
        return;
    rh_overlap_change(&result->overlaps[sender], now, 0, change);
    rh_overlap_change(&result->overlaps[receiver], now, 0, change);
}

/* Keeps the link's bytes, and all of it if it is among the busiest. */
void rh_result_count_link(rh_result *result, rh_link_load link);

/* Counts one call of a collective. True if it is the first with this algorithm. */
bool rh_result_count_algorithm(rh_result *result, rh_collective collective, const rh_choice *choice,
                               bool is_forced);

/* Copies the texts. */
void rh_result_add_stuck_rank(rh_result *result, int rank, rh_place place, const char *waits_for);

#endif
