#include "suites.h"
#include "trace/spool.h"
#include "trace/store.h"

enum {
    RANKS = 5
};

START_TEST(streams_come_back_whole_through_the_disk) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    rh_spool *spool = rh_spool_new(RANKS, 0);
    size_t written[RANKS] = {0};
    uint8_t bytes[1500];
    for (int round = 0; round < 500; round++) {
        int stream = random_below(random, RANKS - 1);
        int length = random_below(random, sizeof bytes);
        for (int i = 0; i < length; i++)
            bytes[i] = (written[stream]++ * 7 + stream) % 251;
        ck_assert(rh_spool_write(spool, stream, bytes, length, NULL));
    }
    for (int stream = 0; stream < RANKS; stream++) {
        size_t read = 0;
        bool intact = true;
        for (uint8_t byte; rh_spool_read(spool, stream, &byte, 1, NULL); read++)
            intact = intact && byte == (read * 7 + stream) % 251;
        ck_assert(intact && read == written[stream]);
    }
    rh_spool_free(spool);
}
END_TEST

static uint64_t random_word(GRand *random) {
    uint64_t word = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return g_rand_boolean(random) ? 0 : word >> random_below(random, 64);
}

static rh_side random_side(GRand *random, uint64_t *sizes) {
    for (int i = 0; i < RANKS; i++)
        sizes[i] = random_word(random);
    rh_side side = {.peer = g_rand_int_range(random, RH_PROC_NULL, RANKS)};
    side.tag = (int32_t)random_word(random);
    side.bytes = random_word(random);
    side.bytes_by_rank = g_rand_boolean(random) ? sizes : NULL;
    return side;
}

static void draw_action(GRand *random, rh_action *action, uint64_t sizes[2][RANKS]) {
    action->kind = random_below(random, RH_ACTION_COLLECTIVE + 1);
    action->mode = random_below(random, RH_SEND_BUFFERED + 1);
    action->collective = random_below(random, RH_COLLECTIVE_COUNT);
    action->may_be_complete = g_rand_boolean(random);
    action->outlives_wait_all = g_rand_boolean(random);
    action->comm = (uint32_t)random_word(random);
    action->request = random_word(random);
    action->send = random_side(random, sizes[0]);
    action->recv = random_side(random, sizes[1]);
    action->root = random_below(random, RANKS);
    action->element_bytes = (uint32_t)random_word(random);
    action->amount = (double)random_word(random) / 3;
    action->place = (rh_place){"file", random_word(random)};
}

static bool same_side(const rh_side *a, const rh_side *b) {
    return a->peer == b->peer && a->tag == b->tag && a->bytes == b->bytes &&
           (a->bytes_by_rank == NULL
                ? b->bytes_by_rank == NULL
                : memcmp(a->bytes_by_rank, b->bytes_by_rank, RANKS * sizeof(uint64_t)) == 0);
}

static bool same_action(const rh_action *a, const rh_action *b) {
    return a->kind == b->kind && a->mode == b->mode && a->collective == b->collective &&
           a->may_be_complete == b->may_be_complete && a->outlives_wait_all == b->outlives_wait_all &&
           a->comm == b->comm && a->request == b->request && same_side(&a->send, &b->send) &&
           same_side(&a->recv, &b->recv) && a->root == b->root && a->element_bytes == b->element_bytes &&
           a->amount == b->amount && a->place.file == b->place.file && a->place.line == b->place.line;
}

START_TEST(random_actions_come_back_unchanged) {
    rh_store *store = rh_store_new(RANKS);
    g_autoptr(rh_source) source = rh_store_source(store);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    rh_action expected;
    rh_action found;
    uint64_t sizes[2][RANKS];
    for (int i = 0; i < 10000; i++) {
        draw_action(random, &expected, sizes);
        ck_assert(rh_store_add(store, i % RANKS, &expected, NULL));
    }
    g_rand_set_seed(random, 2);
    for (int i = 0; i < 10000; i++) {
        draw_action(random, &expected, sizes);
        ck_assert(source->next(source, i % RANKS, &found, NULL) && same_action(&expected, &found));
    }
    ck_assert(!source->next(source, 0, &found, NULL));
}
END_TEST

void add_store_tests(TCase *tests) {
    tcase_add_test(tests, streams_come_back_whole_through_the_disk);
    tcase_add_test(tests, random_actions_come_back_unchanged);
}
