/* A dry run under way, as its parts share it. */
#ifndef RH_COLL_PROOF_STATE_H
#define RH_COLL_PROOF_STATE_H

#include "coll/proof/delivery.h"
#include "coll/proof/test_case.h"

typedef struct {
    rh_step_kind kind;
    int peer, round, due, step;
    rh_range range;
    const char *extra;
    bool is_matched;
    int heard; /* a sum: what a barrier's message says */
} rh_open_transfer;

typedef struct {
    GArray *memory;
    uint64_t starts[RH_BUFFER_COUNT], bytes[RH_BUFFER_COUNT];
    int round, rounds;
    int clock; /* the first step that its next message can have */
    int heard;
    rh_steps steps;
    size_t next_step, first_transfer;
    bool has_steps;
    GArray *open; /* of rh_open_transfer */
} rh_player;

typedef struct {
    const rh_test_case *test_case;
    rh_player *players;
    rh_sums sums;
    GArray *extents, *other_extents, *results; /* room for one step */
    rh_watcher *watcher;
    void *context;
    GString *fault;
} rh_dry_state;

/* Starts the fault with "in round R, rank N ", unless there is one already. Always returns false. */
bool rh_fault_at(rh_dry_state *state, rh_moment moment, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Names what an extent holds, as in "block 2 of ranks 0-3". For g_free. */
char *rh_name_data(const rh_dry_state *state, rh_symbolic_extent run);

static inline GArray *rh_read_range(const rh_player *player, rh_range range, GArray *extents) {
    rh_memory_read(player->memory, player->starts[range.buffer] + range.offset, range.bytes,
                   g_array_set_size(extents, 0));
    return extents;
}

/* These set the fault, if there is one: once no rank can go on, and once all have ended. */
void rh_explain_standstill(rh_dry_state *state);
void rh_verify_result(rh_dry_state *state, int rank);

#endif
