/* Random actions, with just the members that action.h gives their kinds, go through both forms and back. */
#include "same_action.h"
#include "suites.h"

#include "action/form.h"
#include "action/kept.h"
#include "trace/native/native.h"
#include "trace/store.h"

#include <glib/gstdio.h>
#include <math.h>

enum {
    RANKS = 6,
    SPLIT = 2,
    SHUFFLED = 2, /* communicators */
    BRIDGE = 3,
    SEEDS = 8,
};

typedef struct {
    GRand *random;
    rh_action action;
    rh_comm_view view;
    rh_lists lists;
    uint64_t values[RH_LIST_COUNT][RANKS];
} maker;

static bool coin(maker *making) {
    return g_rand_boolean(making->random);
}

static uint64_t any_size(maker *making) {
    return (((uint64_t)g_rand_int(making->random) << 8) | 1) >> random_below(making->random, 42);
}

static int any_peer(maker *making) {
    return random_below(making->random, making->view.peer_count);
}

static int any_tag(maker *making) {
    return (int)(g_rand_int(making->random) >> (1 + random_below(making->random, 31)));
}

static void maybe_flags(maker *making, unsigned flags) {
    making->action.flags |= flags & g_rand_int(making->random);
}

static void list(maker *making, rh_list_name name, int count) {
    bool has_peers = name == RH_SOURCES || name == RH_DESTINATIONS;
    for (int i = 0; i < count; i++)
        making->values[name][i] =
            has_peers ? (uint64_t)any_peer(making) : any_size(making) + (name == RH_REQUESTS);
    /* The peers of a post or a start are distinct. */
    for (int i = 1; has_peers && making->action.kind != RH_ACTION_COLLECTIVE && i < count; i++)
        making->values[name][i] = (making->values[name][i - 1] + 1) % (uint64_t)making->view.peer_count;
    making->lists.of[name] = (rh_list){making->values[name], (size_t)count};
    making->action.lists = &making->lists;
}

/* One size is not a list. */
static void sizes(maker *making, rh_list_name name, int count) {
    if (count > 1)
        list(making, name, count);
    else if (count == 1)
        (name == RH_SEND_SIZES ? &making->action.send : &making->action.recv)->bytes = any_size(making);
}

static void make_sizes_for_all(maker *making, rh_collective collective) {
    const rh_comm_view *view = &making->view;
    bool varies = collective == RH_ALLGATHERV || collective == RH_ALLTOALLV;
    sizes(making, RH_RECV_SIZES,
          varies                            ? view->peer_count
          : collective == RH_REDUCE_SCATTER ? view->size
                                            : 1);
    sizes(making, RH_SEND_SIZES,
          collective == RH_ALLTOALLV ? view->peer_count : view->is_inter && collective >= RH_ALLGATHER);
    maybe_flags(making, collective == RH_BCAST ? 0 : RH_IN_PLACE);
}

static void make_collective(maker *making) {
    rh_action *action = &making->action;
    const rh_comm_view *view = &making->view;
    rh_collective collective = (rh_collective)random_below(making->random, RH_COLLECTIVE_COUNT);
    if (view->is_inter &&
        (collective == RH_SCAN || collective == RH_EXSCAN || rh_collective_is_neighborly(collective)))
        collective = RH_ALLGATHER;
    action->collective = collective;
    if (rh_collective_has_root(collective))
        action->root = view->is_inter && coin(making) ? RH_ROOT : any_peer(making);
    int blocks = action->root == (view->is_inter ? RH_ROOT : view->rank) ? view->peer_count : 1;
    if (rh_collective_is_neighborly(collective)) {
        int degree = random_below(making->random, RANKS);
        list(making, RH_DESTINATIONS, degree);
        list(making, RH_SOURCES, RANKS - degree);
        sizes(making, RH_SEND_SIZES, collective == RH_NEIGHBOR_ALLTOALL ? degree : MIN(degree, 1));
        sizes(making, RH_RECV_SIZES, RANKS - degree);
    } else if (collective == RH_GATHERV || collective == RH_SCATTERV) {
        sizes(making, collective == RH_GATHERV ? RH_RECV_SIZES : RH_SEND_SIZES, blocks > 1 ? blocks : 0);
        sizes(making, collective == RH_GATHERV ? RH_SEND_SIZES : RH_RECV_SIZES, 1);
    } else if (collective != RH_BARRIER) {
        make_sizes_for_all(making, collective);
    }
    if (rh_collective_reduces(collective)) {
        action->element_bytes = (uint32_t)random_below(making->random, 33);
        uint64_t element = MAX(action->element_bytes, 1);
        rh_list sizes = rh_action_list(action, RH_RECV_SIZES);
        action->recv.bytes -= action->recv.bytes % element;
        for (size_t i = 0; i < sizes.count; i++)
            ((uint64_t *)sizes.values)[i] -= sizes.values[i] % element;
        maybe_flags(making, RH_NONCOMMUTATIVE);
    }
}

static void make_receiving_side(maker *making) {
    rh_action *action = &making->action;
    rh_action_kind kind = action->kind;
    action->recv = (rh_side){
        coin(making) ? any_peer(making) : -1 - coin(making), coin(making) ? any_tag(making) : RH_ANY_TAG,
        (kind == RH_ACTION_RECV || kind == RH_ACTION_SENDRECV) && coin(making) ? any_size(making)
                                                                               : RH_ANY_SIZE};
    maybe_flags(making, RH_WAS_ANY_SOURCE | RH_WAS_ANY_TAG | (kind == RH_ACTION_PROBE ? RH_WAS_POLLED : 0));
}

static void make_communication(maker *making) {
    rh_action *action = &making->action;
    rh_action_kind kind = action->kind;
    if (kind == RH_ACTION_SEND || kind == RH_ACTION_SENDRECV)
        action->send =
            (rh_side){coin(making) ? any_peer(making) : RH_PROC_NULL, any_tag(making), any_size(making)};
    if ((rh_action_form_of(action).required & RH_FIELD_FROM) != 0)
        make_receiving_side(making);
    if (kind == RH_ACTION_SEND)
        action->mode = (rh_send_mode)random_below(making->random, RH_SEND_MODE_COUNT);
    if (kind == RH_ACTION_COLLECTIVE)
        make_collective(making);
    if (kind == RH_ACTION_COMM_CREATE)
        action->number = coin(making) ? BRIDGE : 0;
    if (kind == RH_ACTION_COMM_FREE)
        action->comm = SHUFFLED;
    if (rh_kind_may_open_request(kind) && coin(making)) {
        action->request = any_size(making) + 1;
        maybe_flags(making, kind == RH_ACTION_COMM_CREATE                  ? 0
                            : kind == RH_ACTION_COLLECTIVE || coin(making) ? RH_PERSISTENT
                                                                           : RH_WAS_CANCELLED);
    }
}

static void make_completion(maker *making) {
    rh_action *action = &making->action;
    if (rh_kind_is_failed_polls(action->kind))
        action->number = any_size(making) + 1;
    else if (action->kind == RH_ACTION_WAIT && coin(making))
        list(making, RH_REQUESTS, 2 + random_below(making->random, RANKS - 1));
    else if (action->kind != RH_ACTION_WAIT_ALL)
        action->request = any_size(making) + 1;
    if (action->kind == RH_ACTION_WAIT)
        maybe_flags(making, RH_WAS_CHOSEN | RH_WAS_POLLED | RH_MAY_BE_COMPLETE);
    if (action->kind == RH_ACTION_START && coin(making)) {
        /* Random requests are smaller, so no persistent send or collective is given this outcome. */
        action->request += UINT64_C(1) << 50;
        action->flags = RH_WAS_ANY_SOURCE;
        action->recv = (rh_side){any_peer(making), any_tag(making), any_size(making)};
    }
}

static void make_window_action(maker *making) {
    rh_action *action = &making->action;
    rh_action_kind kind = action->kind;
    if ((rh_action_form_of(action).required & RH_FIELD_MEMORY) != 0)
        action->recv.bytes = any_size(making);
    if (rh_action_is_rma(action))
        action->send = (rh_side){coin(making) ? any_peer(making) : RH_PROC_NULL, 0, any_size(making)};
    if (rh_kind_may_open_request(kind))
        action->request = any_size(making);
    if (kind == RH_ACTION_GET_ACCUMULATE || kind == RH_ACTION_FETCH_AND_OP)
        maybe_flags(making, RH_NO_OP);
    if (kind == RH_ACTION_WIN_POST || kind == RH_ACTION_WIN_START)
        list(making, kind == RH_ACTION_WIN_POST ? RH_SOURCES : RH_DESTINATIONS,
             random_below(making->random, making->view.peer_count + 1));
    if (kind == RH_ACTION_WIN_LOCK || kind == RH_ACTION_WIN_UNLOCK || kind == RH_ACTION_WIN_FLUSH ||
        kind == RH_ACTION_WIN_FLUSH_LOCAL || kind == RH_ACTION_WIN_AWAIT)
        action->send.peer = any_peer(making);
    if (kind == RH_ACTION_WIN_LOCK)
        maybe_flags(making, RH_EXCLUSIVE | RH_NO_CHECK);
    if (kind == RH_ACTION_WIN_AWAIT) {
        action->recv.peer = any_peer(making);
        action->number = any_size(making) + 1;
    }
}

static void make_file_action(maker *making) {
    rh_action *action = &making->action;
    action->comm %= BRIDGE;
    action->amount = coin(making) ? (double)any_size(making) / 1e9 : 0;
    if (!rh_kind_may_open_request(action->kind))
        return;
    action->request = any_size(making);
    action->send.bytes = any_size(making);
    action->number = coin(making) ? any_size(making) : RH_NEXT_OFFSET;
    action->recv.tag = any_tag(making);
    if (action->send.bytes > 1 && coin(making)) {
        action->recv.bytes = action->send.bytes + any_size(making) + 1;
        uint64_t pieces = 2 + (uint64_t)any_tag(making);
        action->element_bytes = (uint32_t)MIN(action->send.bytes, pieces);
    }
    maybe_flags(making, RH_SHARED_POINTER | RH_UNSIEVED);
    if (action->kind == RH_ACTION_FILE_READ_ALL || action->kind == RH_ACTION_FILE_WRITE_ALL) {
        action->send.tag = any_tag(making);
        action->root = coin(making) ? any_tag(making) : RH_ALL_ON_HOST;
        maybe_flags(making, coin(making) ? RH_AGGREGATED : RH_INDEPENDENT);
    }
}

static void make_ordering(maker *making) {
    bool is_mark = making->action.kind == RH_ACTION_MARK;
    making->action.number = any_size(making) + is_mark;
    making->action.recv.peer = is_mark ? 0 : random_below(making->random, RH_MAX_STREAMS);
}

static void make_operation(maker *making) {
    making->action.root = random_below(making->random, RH_MOST_CPUS);
    making->action.send.tag = random_below(making->random, RH_MOST_CPUS);
    maybe_flags(making, RH_PUSHED | RH_BY_POSITION);
    static const uint64_t NUMBERS[] = {RH_MOST_OPERATIONS, 1, 7, 7};
    rh_list numbers = {NUMBERS, (size_t)random_below(making->random, G_N_ELEMENTS(NUMBERS) + 1)};
    making->lists.of[coin(making) ? RH_SOURCES : RH_DESTINATIONS] = numbers;
    making->action.lists = &making->lists;
}

static rh_action *random_action(GRand *random, const rh_definitions *definitions, int rank) {
    maker making = {.random = random};
    rh_action *action = &making.action;
    action->kind = random_below(random, 5) == 0 ? RH_ACTION_COLLECTIVE
                                                : (rh_action_kind)random_below(random, RH_ACTION_KIND_COUNT);
    uint32_t comm = RH_COMM_WORLD;
    if (rh_action_is_on_window(action)) {
        action->window = (uint32_t)random_below(random, 2);
        comm = rh_window_defined(definitions, action->window)->comm;
    } else if (rh_kind_is_on_comm(action->kind)) {
        comm = action->comm = (uint32_t)random_below(random, BRIDGE + 1);
    }
    rh_comm_view_find(definitions, comm, rank, &making.view);
    if (rh_kind_is_time(action->kind))
        action->amount =
            coin(&making) ? (double)any_size(&making) / 1e9 : exp(g_rand_double_range(random, -40, 40));
    else if (rh_kind_is_region(action->kind))
        action->number = (uint64_t)random_below(random, 2);
    else if (rh_kind_is_on_file(action->kind))
        make_file_action(&making);
    else if (rh_kind_has(action->kind, RH_KIND_ORDERS_STREAMS))
        make_ordering(&making);
    else if (action->kind == RH_ACTION_OPERATION)
        make_operation(&making);
    else if (rh_kind_is_on_comm(action->kind))
        make_communication(&making);
    else if (rh_action_is_on_window(action))
        make_window_action(&making);
    else
        make_completion(&making);
    return rh_action_keep(action);
}

static const char AWKWARD[] = "a \"quoted\" # \\ name,\twith = \xC3\xA9";

/* A rank's actions go in turn to one, two or three streams, of which the odd ones are empty. */
static int stream_of(int action, int actions_per_rank) {
    return 2 * (action % (1 + action / actions_per_rank % 3));
}

static rh_source *random_trace(int seed, int actions, GPtrArray *expected) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    rh_store *store = rh_store_new(RANKS);
    rh_source *source = rh_store_source(store);
    rh_definitions *definitions = &source->definitions;
    uint32_t made = 0;
    const int32_t shuffled[RANKS] = {4, 0, 5, 2, 1, 3};
    ck_assert(rh_define_comm(definitions, "shuffled", shuffled, RANKS, 0, RH_NOWHERE, &made, NULL));
    ck_assert(rh_define_comm(definitions, NULL, shuffled, RANKS, SPLIT, RH_NOWHERE, &made, NULL));
    ck_assert(rh_define_window(definitions, NULL, SHUFFLED, RH_NOWHERE, &made, NULL));
    ck_assert(rh_define_window(definitions, "own", RH_COMM_SELF, RH_NOWHERE, &made, NULL));
    rh_define_region(definitions, "main");
    rh_define_region(definitions, AWKWARD);
    source->origin = (rh_origin){.command = g_strdup(AWKWARD), .seconds = 0.1 * seed, .is_incomplete = true};
    for (int i = 0; i < RANKS * actions; i++) {
        int index = 0;
        g_ptr_array_add(expected, random_action(random, definitions, i / actions));
        ck_assert(rh_store_open_stream(store, i / actions, stream_of(i, actions), RH_NOWHERE, &index, NULL));
        ck_assert(rh_store_add(store, index, expected->pdata[i], NULL));
    }
    return source;
}

static char *scratch_path(void) {
    char *path = NULL;
    g_close(g_file_open_tmp("rehearse-test-XXXXXX", &path, NULL), NULL);
    return path;
}

/* Frees the source. `path` must outlive the result. */
static rh_source *through(rh_source *source, const char *path, bool is_packed) {
    g_autoptr(GError) error = NULL;
    (is_packed ? rh_packed_write : rh_text_write)(source, path, NULL, &error);
    rh_source_free(source);
    rh_source *read = error == NULL ? (is_packed ? rh_packed_read : rh_text_read)(path, NULL, &error) : NULL;
    ck_assert_msg(error == NULL, "%s", error->message);
    g_unlink(path);
    return read;
}

START_TEST(random_actions_survive_both_forms) {
    enum {
        ACTIONS = 1500
    };
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = scratch_path();
    g_autoptr(rh_source) source =
        through(through(random_trace(_i, ACTIONS, expected), path, _i % 2), path, 1 - _i % 2);
    rh_action action;
    for (guint i = 0; i < expected->len; i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_msg(rh_source_next(source, (int)i / ACTIONS, stream_of((int)i, ACTIONS), &action, &error),
                      "%s", error != NULL ? error->message : "too few");
        ck_assert_msg(same_action(&action, expected->pdata[i]), "action %u, of kind %d", i, action.kind);
    }
    ck_assert(!source->next(source, RANKS - 1, &action, NULL));
    ck_assert_str_eq(source->origin.command, AWKWARD);
    ck_assert_str_eq(source->definitions.regions->pdata[1], AWKWARD);
    ck_assert(source->origin.seconds == 0.1 * _i && source->origin.is_incomplete);
    ck_assert_int_eq(rh_comm_defined(&source->definitions, BRIDGE)->split, SPLIT);
    ck_assert_int_eq(rh_comm_defined(&source->definitions, BRIDGE)->group->members[2], 5);
}

static void assert_refused(const char *path, const char *contents, size_t bytes, bool is_packed) {
    g_unlink(path);
    ck_assert(g_file_set_contents_full(path, contents, (gssize)bytes, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GError) error = NULL;
    ck_assert_msg((is_packed ? rh_packed_read : rh_text_read)(path, NULL, &error) == NULL,
                  "%zu bytes were read", bytes);
    ck_assert(g_str_has_prefix(error->message, path));
}

START_TEST(every_cut_and_every_flipped_packed_bit_is_refused) {
    bool is_packed = _i;
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(rh_source) source = random_trace(1, 3, expected);
    g_autofree char *path = scratch_path();
    g_autofree char *contents = NULL;
    size_t bytes = 0;
    ck_assert((is_packed ? rh_packed_write : rh_text_write)(source, path, NULL, NULL));
    ck_assert(g_file_get_contents(path, &contents, &bytes, NULL));
    for (size_t kept = 0; kept < bytes - !is_packed; kept++)
        assert_refused(path, contents, kept, is_packed);
    for (size_t bit = 0; is_packed && bit < 8 * bytes; bit++) {
        ((uint8_t *)contents)[bit / 8] ^= 1U << bit % 8;
        assert_refused(path, contents, bytes, true);
        ((uint8_t *)contents)[bit / 8] ^= 1U << bit % 8;
    }
    g_unlink(path);
}

SUITE(native) {
    tcase_add_loop_test(tests, random_actions_survive_both_forms, 0, SEEDS);
    tcase_add_loop_test(tests, every_cut_and_every_flipped_packed_bit_is_refused, 0, 2);
}
