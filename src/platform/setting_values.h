/* The values that settings give. settings.h fills them in. */
#ifndef RH_PLATFORM_SETTING_VALUES_H
#define RH_PLATFORM_SETTING_VALUES_H

#include "net/loggops.h"
#include "net/model.h"

typedef struct {
    char *key, *written_key, *value;
    rh_place place;
    bool from_command_line;
} rh_setting;

typedef struct {
    rh_size_table send, isend, receive; /* smpi/os, smpi/ois and smpi/or */
} rh_overheads;

/* It owns all that it points to. */
typedef struct {
    rh_net_model network;
    bool network_has_factors;
    bool has_loggops;
    rh_loggops_parameters loggops;
    double precision;
    uint64_t envelope_bytes;
    bool has_one_port; /* a rank sends one message at a time, and receives one at a time */
    bool keeps_order;  /* messages between two ranks move one after another */
    rh_size_table gap; /* then, the bytes' worth of its route's time that a message keeps the next one back */

    rh_overheads overheads;
    uint64_t eager_below, detached_below;
    double test_seconds, probe_seconds;
    double failed_test_seconds, failed_probe_seconds; /* of the polls that a recorded program gave up on */
    double clock_seconds;                             /* what reading the clock costs a running program */
    bool is_live;
    double recorded_speed; /* 0 if not given */
    bool polls_grow, simulates_computation, ends_with_barrier;

    bool has_implicit_loopback; /* the hosts of a cluster have none */

    /* Why our flow model cannot serve, or NULL. */
    const char *needs_simgrid_for;
    GPtrArray *engine_options;     /* "KEY:VALUE", then NULL */
    GPtrArray *collective_choices; /* of rh_setting: smpi/coll-selector, smpi/allreduce and the like */

    GPtrArray *given;  /* of rh_setting: those that count */
    GPtrArray *hidden; /* of rh_setting: those that another has overridden */
} rh_settings;

#endif
