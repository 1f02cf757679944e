/* The typed configuration of every use case that simulates: what to simulate on, and how. */
#ifndef RH_API_OPTIONS_H
#define RH_API_OPTIONS_H

#include "api/keys.h"
#include "platform/edits.h"
#include "platform/node_edits.h"
#include "sim/queue/job_queue.h"
#include "sim/sim.h"
#include "trace/trace.h"

typedef struct {
    const char *name, *value;
} rh_named_value;

/* The options own their arrays. Their strings last as long as the process. */
typedef struct {
    const char *const *operands; /* ends with NULL; borrowed */
    bool names_trace;            /* whether the operands are a trace */
    const char *platform;
    GArray *edits;         /* of rh_edit */
    GArray *node_edits;    /* of rh_node_edit */
    GArray *spec_edits;    /* of rh_spec_edit */
    GArray *network_edits; /* of rh_network_edit */
    GArray *compute_edits; /* of rh_compute_edit */
    GArray *host_edits;    /* of rh_host_edit */
    GArray *noise;         /* of rh_noise_source */
    GArray *changes;       /* of rh_change */
    enum {
        RH_WAITING_AS_PLATFORM_SUGGESTS,
        RH_WAITING_SPINS,
        RH_WAITING_SLEEPS
    } waiting;
    bool has_jobs; /* --job was given, if only as none. The operand is then the first job */
    rh_allotment allotment;
    GArray *jobs;      /* of rh_job_request */
    GArray *job_edits; /* of rh_named_value, from --vary JOB:KEY */
    rh_placement_rule placement;
    bool shuffle_has_seed; /* its own, in place of `seed` */
    int seed;
    int repeats;     /* 0 if not given */
    int seed_offset; /* the number of the run among those */
    const char *only;
    const char *rules;
    GPtrArray *plugins;                    /* paths */
    GArray *settings, *algorithms;         /* of rh_named_value, from --cfg and --coll */
    double recorded_speed, memory_traffic; /* 0 if not given */
    double precision;                      /* a fraction; 0 for exact sharing */
    rh_network_kind network;
    rh_buffer_mode buffers;
    rh_ti_syntax ti_syntax;
    rh_graph_options graph;
    bool wants_json;
    const char *json_path; /* NULL to print the JSON in place of the summary */
} rh_options;

/* Their target is an rh_options. */
extern const rh_key rh_option_keys[];

/* The same, for the use cases that can run several jobs. */
extern const rh_key rh_job_keys[];

#define RH_DEFAULT_PLATFORM "cluster:"

static inline bool rh_has_default_platform(const rh_options *options) {
    return g_str_equal(options->platform, RH_DEFAULT_PLATFORM);
}

void rh_options_init(rh_options *options);
void rh_options_clear(rh_options *options);

/* What `--vary NAME=VALUE` sets. A name that no other key has is taken for a key of the platform's spec. */
rh_given_key rh_varied_key(const char *name, const char *value);

#endif
