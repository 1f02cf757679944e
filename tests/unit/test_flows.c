/* Flows between hosts on a switch: host h has link 2h out and link 2h + 1 in. */
#include "base/pool.h"
#include "net/flow_network.h"
#include "net/routes.h"
#include "suites.h"

static const double BANDWIDTH = 1e6;
static const double LATENCY = 1e-3;
static int paths_found;

static bool find_path(void *context, int from, int to, bool required, rh_path *path, GError **error) {
    static rh_hop hops[2];
    hops[0] = (rh_hop){2 * from, false, BANDWIDTH};
    hops[1] = (rh_hop){2 * to + 1, false, BANDWIDTH};
    *path = (rh_path){hops, 2, LATENCY};
    paths_found++;
    return true;
}

typedef struct {
    int from, to;
    uint64_t bytes;
    double expected_end;
    rh_net_transfer on_network;
    double end;
} transfer;

static rh_event_queue event_queue = {.precision = 1e-9};

static void record_end(rh_event *arrival) {
    RH_CONTAINER_OF(arrival, transfer, on_network.arrival)->end = event_queue.now;
}

static void send_all(const rh_net_model *model, transfer *transfers, size_t count) {
    event_queue = (rh_event_queue){.precision = 1e-9};
    GError *error = NULL;
    rh_network *network = rh_flow_network_new(model, (rh_router){.find = find_path}, &event_queue, &error);
    for (transfer *one = transfers; one < transfers + count; one++) {
        one->on_network = (rh_net_transfer){
            .arrival.fire = record_end, .from = one->from, .to = one->to, .bytes = one->bytes};
        network->start(network, &one->on_network);
    }
    for (network->settle(network); rh_event_queue_next_time(&event_queue) >= 0; network->settle(network)) {
        network->check(network);
        rh_event_queue_advance(&event_queue, rh_event_queue_next_time(&event_queue));
    }
    ck_assert_ptr_null(error);
    network->free(network);
    rh_event_queue_clear(&event_queue);
}

static void assert_ends(const rh_net_model *model, transfer *transfers, size_t count) {
    send_all(model, transfers, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(transfers[i].end, transfers[i].expected_end, 1e-9);
}

enum {
    MANY = 900
};

/* Flows into three hosts, each from a sender of its own or all from one. Flows that share a link evenly end
 * when each has moved what the ending one had to, or its own size if that is less. */
static void make_incasts(transfer *transfers, bool has_one_sender, double efficiency_above_50k) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    double work[MANY];
    for (int i = 0; i < MANY; i++) {
        transfers[i] = (transfer){3 + (has_one_sender ? i % 3 : i), i % 3,
                                  .bytes = 1000 * (uint64_t)(1 + random_below(random, 100))};
        work[i] = (double)transfers[i].bytes / (transfers[i].bytes > 50000 ? efficiency_above_50k : 1);
    }
    for (int i = 0; i < MANY; i++) {
        transfers[i].expected_end = LATENCY;
        for (int other = i % 3; other < MANY; other += 3)
            transfers[i].expected_end += MIN(work[i], work[other]) / BANDWIDTH;
    }
}

START_TEST(aggregates_and_several_bottlenecks_share_evenly) {
    static transfer transfers[MANY];
    make_incasts(transfers, _i == 1, 0.7);
    assert_ends(&(rh_net_model){.bandwidth_factor = {&(rh_size_row){50000, 0.7, 0}, 1}}, transfers, MANY);
}
END_TEST

START_TEST(a_precision_bounds_the_error_of_each_end) {
    static transfer transfers[MANY];
    make_incasts(transfers, _i == 1, 1);
    send_all(&(rh_net_model){.precision = 0.1}, transfers, MANY);
    double worst = 0;
    for (int i = 0; i < MANY; i++)
        worst = MAX(worst, fabs(transfers[i].end / transfers[i].expected_end - 1));
    ck_assert_double_gt(worst, 1e-3);
    ck_assert_double_le(worst, 0.1);
}
END_TEST

START_TEST(a_flow_speeds_up_when_another_ends) {
    transfer transfers[] = {{0, 2, 1000000, .expected_end = LATENCY + 2},
                            {1, 2, 3000000, .expected_end = LATENCY + 4}};
    assert_ends(&(rh_net_model){0}, transfers, 2);
}
END_TEST

START_TEST(acknowledgements_load_the_way_back) {
    transfer transfers[] = {{0, 1, 1000000, .expected_end = LATENCY + 1.05},
                            {1, 0, 1000000, .expected_end = LATENCY + 1.05}};
    assert_ends(&(rh_net_model){.cross_traffic = true}, transfers, 2);
}
END_TEST

START_TEST(factors_and_the_tcp_window_apply) {
    rh_size_row half = {.constant = 0.5};
    rh_size_row triple = {.constant = 3};
    rh_net_model model = {{&half, 1}, {&triple, 1}, .tcp_gamma = 200};
    transfer lone = {0, 1, 1000000, .expected_end = 3 * LATENCY + 1e6 / (0.5 * 200 / (2 * LATENCY))};
    assert_ends(&model, &lone, 1);
}
END_TEST

START_TEST(routes_are_cached_within_a_bound) {
    rh_sharing sharing;
    rh_sharing_init(&sharing);
    rh_routes *routes = rh_routes_new(&(rh_net_model){0}, (rh_router){.find = find_path}, &sharing, 1000);
    const rh_link *first_link = rh_routes_find(routes, 0, 1, NULL)->links[0].link;
    rh_routes_find(routes, 0, 1, NULL);
    ck_assert_int_eq(paths_found, 1);
    for (int host = 2; host < 100; host++)
        rh_routes_find(routes, 0, host, NULL);
    ck_assert_ptr_eq(rh_routes_find(routes, 0, 1, NULL)->links[0].link, first_link);
    ck_assert_int_eq(paths_found, 100);
    rh_routes_free(routes);
    rh_sharing_clear(&sharing);
}
END_TEST

SUITE(flows) {
    tcase_add_test(tests, a_flow_speeds_up_when_another_ends);
    tcase_add_test(tests, acknowledgements_load_the_way_back);
    tcase_add_test(tests, factors_and_the_tcp_window_apply);
    tcase_add_loop_test(tests, aggregates_and_several_bottlenecks_share_evenly, 0, 2);
    tcase_add_loop_test(tests, a_precision_bounds_the_error_of_each_end, 0, 2);
    tcase_add_test(tests, routes_are_cached_within_a_bound);
}
