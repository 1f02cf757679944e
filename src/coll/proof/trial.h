/* One collective call, on all its ranks, with the result that MPI defines for it. */
#ifndef RH_COLL_PROOF_TRIAL_H
#define RH_COLL_PROOF_TRIAL_H

#include "coll/algorithm.h"

typedef struct {
    rh_collective collective;
    int ranks, root;
    int ranks_per_host;               /* 0 for 1 */
    uint64_t elements, element_bytes; /* of the vector, or of a block */
    bool is_uneven;                   /* blocks have 0 to 3 times those elements */
    bool commutative, in_place;
    bool is_dealt; /* ranks go round the hosts */
} rh_case;

typedef struct {
    rh_case shape;
    rh_layout layout;
    rh_call *calls; /* by rank */
    uint64_t *numbers;
} rh_trial;

/* `hosts` has each rank's, numbered below `host_count`. Without it they are as the case says. */
void rh_trial_init(rh_trial *trial, const rh_case *shape, const int *hosts, int host_count);
void rh_trial_choose(rh_trial *trial, const rh_choice *choice);
void rh_trial_clear(rh_trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_trial, rh_trial_clear)

bool rh_may_be_uneven(rh_collective collective);

/* As in "6 ranks, root 2, blocks of 3 elements". For g_free. */
char *rh_case_describe(const rh_case *shape);

/* A part of a rank's output must hold what the inputs of ranks `first` to before `end` have at `origin`,
 * reduced in order. */
typedef struct {
    uint64_t offset, bytes, origin;
    int first, end;
} rh_expectation;

/* Appends the rank's, to an array of them. */
void rh_trial_expect(const rh_trial *trial, int rank, GArray *expectations);

/* With MPI_IN_PLACE, where the rank's input and output start in their common memory. False if they are apart.
 */
bool rh_trial_overlap(const rh_trial *trial, int rank, uint64_t *input, uint64_t *output);

/* Whether inputs are made of blocks. */
bool rh_has_input_blocks(rh_collective collective);

/* The block of a rank's input that holds a byte, and where that block ends. */
int rh_trial_block_at(const rh_trial *trial, int rank, uint64_t origin, uint64_t *end);

#endif
