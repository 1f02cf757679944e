#include "coll/rules.h"

#include "base/spelling.h"
#include "coll/between_groups.h"
#include "coll/peers.h"

const rh_rules *rh_rules_find(const char *name, rh_place place, GError **error) {
    if (rh_same_name(name, rh_rules_mpich.name))
        return &rh_rules_mpich;
    if (rh_same_name(name, rh_rules_smpi.name))
        return &rh_rules_smpi;
    (void)rh_refuse(error, place, "there are no rules '%.60s'; choose mpich or smpi", name);
    return NULL;
}

static uint64_t size_of(const rh_call *call) {
    unsigned by_total = RH_FOR(RH_ALLGATHER) | RH_FOR(RH_ALLGATHERV) | RH_FOR(RH_REDUCE_SCATTER);
    return (by_total & RH_FOR(call->collective)) != 0 ? rh_call_total(call) : rh_call_bytes(call);
}

static unsigned conditions_of(const rh_call *call) {
    uint64_t elements = size_of(call) / call->element_bytes;
    return (call->nonblocking ? RH_IF_NONBLOCKING : 0U) |
           (call->recv.offsets == NULL ? RH_IF_EQUAL_BLOCKS : 0U) |
           (elements < UINT64_C(1) << rh_floor_log2(call->ranks) ? RH_IF_FEW_ELEMENTS : 0U) |
           (call->layout->hosts < call->ranks ? RH_IF_SHARED_HOSTS : 0U) |
           (call->in_place ? RH_IF_IN_PLACE : 0U);
}

static bool fits(const rh_rule *rule, const rh_call *call) {
    unsigned collectives = rule->only != 0 ? rule->only : rule->algorithm->collectives;
    return (collectives & RH_FOR(call->collective)) != 0 &&
           (rule->ranks_below == 0 || call->ranks < rule->ranks_below) &&
           (rule->bytes_below == 0 || size_of(call) < rule->bytes_below) &&
           (rule->elements_below == 0 || size_of(call) / call->element_bytes < rule->elements_below) &&
           (rule->conditions & ~conditions_of(call)) == 0 &&
           rh_algorithm_unmet_need(rule->algorithm, call) == NULL;
}

const rh_algorithm *rh_rules_choose(const rh_rules *rules, const rh_call *call) {
    if (call->split > 0)
        return rh_moves_blocks_across(call->collective) ? &rh_inter_direct : &rh_inter_leaders;
    for (const rh_rule *rule = rules->rows; rule < rules->rows + rules->count; rule++) {
        if (fits(rule, call))
            return rule->algorithm;
    }
    g_assert_not_reached();
}
