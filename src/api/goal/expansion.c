#include "api/goal/expansion.h"

#include "base/arrays.h"
#include "coll/layout.h"
#include "sim/collectives/call.h"
#include "sim/nodes/local_work.h"

/* What the first member chose for all. */
typedef struct {
    const rh_choice *choice;
    uint64_t element_bytes;
} agreement;

/* A transfer that is complete by the end of that round. */
typedef struct {
    uint32_t label;
    int round;
} open_transfer;

struct rh_goal_expander {
    rh_goal_schedule *schedule;
    const rh_scenario *scenario;
    rh_notes *notes;
    rh_core *cores;
    double recorded_speed;
    GHashTable *layouts;    /* by rh_group */
    GHashTable *agreements; /* by tag */
    GArray *open;
    rh_call_lists lists;
    rh_steps steps;
    bool has_local_work;
};

static void free_layout(void *layout) {
    rh_layout_clear(layout);
    g_free(layout);
}

rh_goal_expander *rh_goal_expander_new(rh_goal_schedule *schedule, const rh_scenario *scenario,
                                       rh_notes *notes) {
    rh_goal_expander expander = {schedule,
                                 scenario,
                                 notes,
                                 rh_cores_of_ranks(scenario->machine, scenario->placement),
                                 rh_recorded_speed(scenario),
                                 g_hash_table_new_full(NULL, NULL, NULL, free_layout),
                                 g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                 .open = g_array_new(FALSE, FALSE, sizeof(open_transfer))};
    return g_memdup2(&expander, sizeof expander);
}

void rh_goal_expander_free(rh_goal_expander *expander) {
    g_free(expander->cores);
    g_hash_table_unref(expander->layouts);
    g_hash_table_unref(expander->agreements);
    g_array_unref(expander->open);
    rh_call_lists_clear(&expander->lists);
    rh_steps_clear(&expander->steps);
    g_free(expander);
}

static const rh_layout *layout_of(rh_goal_expander *expander, const rh_group *group) {
    rh_layout *layout = g_hash_table_lookup(expander->layouts, group);
    if (layout != NULL)
        return layout;
    int size = group != NULL ? group->size : 1;
    g_autofree int *hosts = rh_new_zeroed(int, (size_t)size);
    for (int i = 0; group != NULL && i < size; i++)
        hosts[i] = expander->cores[group->members[i]].host;
    layout = g_new(rh_layout, 1);
    int host_count = 0;
    rh_machine_hosts(expander->scenario->machine, &host_count);
    rh_layout_init(layout, size, hosts, host_count);
    g_hash_table_insert(expander->layouts, (void *)group, layout);
    return layout;
}

static void agree(rh_goal_expander *expander, int32_t tag, rh_call *call) {
    void *key = GINT_TO_POINTER(tag); /* NOLINT(performance-no-int-to-ptr) */
    if (!g_hash_table_contains(expander->agreements, key)) {
        agreement first = {rh_select(&expander->scenario->selection, call, expander->notes),
                           call->element_bytes};
        g_hash_table_insert(expander->agreements, key, g_memdup2(&first, sizeof first));
    }
    const agreement *agreed = g_hash_table_lookup(expander->agreements, key);
    call->choice = agreed->choice;
    call->element_bytes = agreed->element_bytes;
}

static void end_round(GArray *open, int round, GArray *front) {
    guint kept = 0;
    for (guint i = 0; i < open->len; i++) {
        open_transfer transfer = g_array_index(open, open_transfer, i);
        if (transfer.round > round) {
            g_array_index(open, open_transfer, kept++) = transfer;
            continue;
        }
        /* Its end implies its start. */
        if (front->len > 0 && g_array_index(front, rh_edge, 0) == rh_edge_to(transfer.label, true))
            g_array_remove_index(front, 0);
        rh_goal_front_add(front, transfer.label, false);
    }
    g_array_set_size(open, kept);
}

/* A replay scales a calc by its host's speed, which copying and reducing do not follow. */
static void pay_for_local_work(rh_goal_expander *expander, rh_local_work *unpaid, uint8_t cpu,
                               GArray *front) {
    const rh_scenario *scenario = expander->scenario;
    const rh_core *core = &expander->cores[expander->schedule->rank];
    double speed = rh_machine_hosts(scenario->machine, &(int){0})[core->host].speed;
    double seconds = rh_local_work_alone(scenario, core, unpaid) * speed / expander->recorded_speed;
    *unpaid = (rh_local_work){.working_set = unpaid->working_set};
    if (seconds <= 0)
        return;
    rh_goal_front_add(front, rh_goal_calc(expander->schedule, seconds, (rh_goal_units){cpu, 0}, front),
                      false);
    expander->has_local_work = true;
}

static void write_transfer(rh_goal_expander *expander, const rh_step *step, rh_side side, rh_goal_units units,
                           GArray *front) {
    uint32_t label = rh_goal_message(expander->schedule, step->kind != RH_STEP_RECV, side, units, front);
    rh_goal_front_add(front, label, step->kind != RH_STEP_BLOCKING_SEND);
    if (step->kind != RH_STEP_BLOCKING_SEND)
        g_array_append_vals(expander->open, &(open_transfer){label, step->due}, 1);
}

/* As in a replay, local steps before a round's first transfer come at once, and the others after its end. */
void rh_goal_expand(rh_goal_expander *expander, const rh_action *action, uint32_t number, rh_goal_units units,
                    uint8_t local_cpu, GArray *front) {
    rh_goal_schedule *schedule = expander->schedule;
    const rh_comm_definition *comm = rh_comm_defined(schedule->definitions, action->comm);
    if (comm->group == NULL)
        return;
    rh_comm_view view;
    rh_comm_view_find(schedule->definitions, action->comm, schedule->rank, &view);
    int member = view.first + view.rank;
    rh_communicator_facts facts = {
        .size = comm->group->size, .split = comm->split, .layout = layout_of(expander, comm->group)};
    rh_call call = rh_call_of_action(action, &facts, member, &expander->lists);
    int32_t tag = rh_goal_collective_tag(schedule, action->comm, number);
    agree(expander, tag, &call);
    const rh_rules *rules = expander->scenario->selection.rules;
    rh_local_work unpaid = {.working_set = rh_call_working_set(&call, member)};
    int rounds = rh_call_rounds(rules, &call, member);
    for (int round = 0; round < rounds; round++) {
        expander->steps.count = 0;
        call.choice->algorithm->round(&call, member, round, &expander->steps);
        const rh_step *step = expander->steps.list;
        const rh_step *end = step + expander->steps.count;
        for (; step < end && !rh_step_is_transfer(step); step++)
            rh_local_work_add(&unpaid, &call, step);
        pay_for_local_work(expander, &unpaid, local_cpu, front);
        for (; step < end; step++) {
            const rh_range *range = step->kind != RH_STEP_RECV ? &step->from : &step->to;
            if (!rh_step_is_transfer(step))
                rh_local_work_add(&unpaid, &call, step);
            else if (!rh_call_skips(rules, &call, range))
                write_transfer(expander, step, (rh_side){comm->group->members[step->peer], tag, range->bytes},
                               units, front);
        }
        end_round(expander->open, round + 1 < rounds ? round : G_MAXINT, front);
    }
    pay_for_local_work(expander, &unpaid, local_cpu, front);
}

bool rh_goal_has_local_work(const rh_goal_expander *expander) {
    return expander->has_local_work;
}
