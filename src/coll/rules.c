#include "coll/rules.h"

#include "coll/between_groups.h"

typedef struct {
    uint64_t measures[RH_MEASURE_COUNT];
    unsigned conditions;
} facts;

static facts facts_of(const rh_call *call, uint32_t ports) {
    uint64_t ranks = (uint64_t)call->ranks;
    uint64_t bytes = rh_collective_has_private_sizes(call->collective) ? 0 : rh_whole_bytes(call);
    uint64_t elements = bytes / call->element_bytes;
    /* Of a rooted call, only the root knows that it is in place, and all ranks must choose alike. */
    const bool holds[] = {call->nonblocking,
                          call->in_place && !rh_collective_has_root(call->collective),
                          call->commutative,
                          call->recv.offsets == NULL,
                          call->is_block_form,
                          rh_is_power_of_two(call->ranks),
                          call->layout->hosts < call->ranks,
                          elements < UINT64_C(1) << rh_floor_log2(call->ranks),
                          elements >= ranks,
                          call->has_derived_type,
                          call->layout->hosts == 1};
    uint64_t on_a_host = (uint64_t)rh_usual_ranks_on_a_host(call);
    uint64_t rails = ports > 0 ? MIN(ports, on_a_host) : on_a_host;
    facts found = {{ranks, (uint64_t)call->layout->hosts, rails, bytes, bytes / ranks, elements}, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(holds); i++)
        found.conditions |= (unsigned)holds[i] << i;
    return found;
}

static bool relation_holds(const rh_relation *relation, const facts *call) {
    double left = (double)call->measures[relation->left];
    double right = relation->factor * (double)call->measures[relation->right] + relation->offset;
    if (left < right)
        return relation->if_less;
    return left > right ? relation->if_greater : relation->if_equal;
}

static bool fits(const rh_rule *rule, const facts *call) {
    if ((rule->required & ~call->conditions) != 0 || (rule->excluded & call->conditions) != 0)
        return false;
    for (int i = 0; i < RH_MEASURE_COUNT; i++) {
        if (call->measures[i] < rule->least[i] || call->measures[i] > rule->most[i])
            return false;
    }
    return !rh_relation_is_given(&rule->relation) || relation_holds(&rule->relation, call);
}

static const rh_choice *by_rules(const rh_rules *rules, uint32_t ports, const rh_call *call,
                                 rh_notes *notes) {
    facts known = facts_of(call, ports);
    const char *collective = rh_collective_name(call->collective);
    const GArray *rows = rules->rows[call->collective];
    if (notes != NULL && rules->is_for_blocking_calls && call->nonblocking)
        rh_note(notes, RH_NOWHERE,
                "%s's rules are those of its blocking collectives. The non-blocking ones got the same "
                "algorithms, where the real library has others",
                rules->name);
    for (guint i = 0; i < rows->len; i++) {
        const rh_rule *rule = &g_array_index(rows, rh_rule, i);
        if (notes != NULL && ((rule->required | rule->excluded) & RH_IF_IN_PLACE) != 0 &&
            rh_collective_has_root(call->collective))
            rh_note(notes, rule->place,
                    "only the root of a %s knows whether it is in place, so for this row none is",
                    collective);
        if (!fits(rule, &known))
            continue;
        const char *unmet = rh_unmet_need(rule->choice, call);
        if (unmet == NULL)
            return rule->choice;
        if (notes != NULL && rules->is_users)
            rh_note(notes, rule->place, "%s=%s needs %s, so this row was passed over", collective,
                    rh_choice_label(rule->choice), unmet);
    }
    if (notes != NULL && !rules->has_named_otherwise)
        rh_note(notes, (rh_place){rules->name, 0},
                "no row fits some %s calls, so %s's rules chose; the line 'otherwise %s' says so", collective,
                rules->otherwise->name, rules->otherwise->name);
    return by_rules(rules->otherwise, ports, call, notes);
}

static const rh_choice *with_phases(const rh_selection *selection, const rh_choice *choice,
                                    const rh_call *call, rh_notes *notes) {
    if (choice->algorithm->parameters[0].phase == NULL)
        return choice;
    rh_choice whole = *choice;
    rh_call chosen = *call;
    chosen.choice = choice;
    for (int i = 0; i < RH_MOST_PARAMETERS; i++) {
        rh_call phase = rh_phase_call(&chosen, i);
        if (whole.phases[i] == NULL)
            whole.phases[i] = by_rules(selection->rules, selection->ports, &phase, notes);
    }
    return rh_choice_kept(&whole);
}

const rh_choice *rh_select(const rh_selection *selection, const rh_call *call, rh_notes *notes) {
    const rh_choice *forced = selection->forced[call->collective];
    const char *unmet = forced != NULL ? rh_unmet_need(forced, call) : NULL;
    const rh_choice *chosen = forced;
    if (call->split > 0)
        chosen =
            rh_choice_preset(rh_moves_blocks_across(call->collective) ? &rh_inter_direct : &rh_inter_leaders);
    else if (forced == NULL || unmet != NULL)
        chosen = by_rules(selection->rules, selection->ports, call, notes);
    chosen = with_phases(selection, chosen, call, notes);
    if (notes != NULL && unmet != NULL)
        rh_note(notes, RH_NOWHERE, "%s=%s needs %s, so %s ran instead", rh_collective_name(call->collective),
                rh_choice_label(forced), unmet, rh_choice_label(chosen));
    return chosen;
}
