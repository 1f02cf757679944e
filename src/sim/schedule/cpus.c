#include "sim/schedule/cpus.h"

#include "base/pool.h"

/* The claims on one CPU that need one gate, or none. */
typedef struct queue {
    rh_gate *gate;
    rh_claim *claims;
    struct queue *next;
} queue;

struct rh_cpu {
    rh_cpus *all;
    queue queues[3];          /* without a gate, and for the first two gates. Any others follow the last */
    rh_claim *awaiting, *due; /* claims that hold nothing: before the next release, and after it */
    struct offer *offer;
    rh_cpu *next_changed;
    void *model_state;
    bool is_held, has_changed;
    rh_path_sums path;
};

/* Stands for a CPU's oldest claim that can be met. A CPU's later offer leaves its earlier one void. */
typedef struct offer {
    rh_claim order;
    rh_cpu *cpu;
} offer;

struct rh_gate {
    double opens_at;
    const struct rank_units *owner;
    rh_event opening;
    rh_path_part part;
    const char *call;
    rh_scheduler *scheduler;
    rh_path_sums path; /* as it closed */
};

/* Most ranks have one CPU and one NIC, and a wide run waits for memory, so those lie together. */
typedef struct rank_units {
    rh_cpu first_cpu;
    rh_gate first_gates[2];
    GPtrArray *cpus, *gates; /* the others, by number. NULL until the rank needs one */
    int rank;
} rank_units;

struct rh_cpus {
    rh_task task;
    rh_scheduler *scheduler;
    rank_units *of_rank;
    size_t ranks;
    rh_cpu *changed;
    rh_claim *offers;
    rh_pool offer_pool;
    uint64_t turn;
    uint32_t made_in_turn;
};

static void mark_changed(rh_cpu *cpu) {
    if (!cpu->has_changed) {
        cpu->has_changed = true;
        cpu->next_changed = cpu->all->changed;
        cpu->all->changed = cpu;
    }
    rh_task_defer(&cpu->all->task);
}

static guint count_cpus(const rank_units *units) {
    return units->cpus != NULL ? units->cpus->len : 1;
}

/* NULL for one that was never asked for. */
static rh_cpu *cpu_of(const rank_units *units, guint number) {
    const rh_cpu *cpu = number == 0 ? &units->first_cpu : units->cpus->pdata[number];
    return cpu != NULL && cpu->all != NULL ? (rh_cpu *)cpu : NULL;
}

static void open_gate(rh_event *opening) {
    rh_gate *gate = RH_CONTAINER_OF(opening, rh_gate, opening);
    rh_task bearer;
    rh_task_init(&bearer, gate->scheduler, NULL, gate->owner->rank, gate->call);
    rh_task_restart_path(&bearer, &gate->path);
    rh_task_extend_path(&bearer, gate->part);
    for (guint number = 0; number < count_cpus(gate->owner); number++) {
        rh_cpu *cpu = cpu_of(gate->owner, number);
        if (cpu != NULL && !cpu->is_held) {
            cpu->path = *rh_task_path(&bearer);
            mark_changed(cpu);
        }
    }
}

/* If it is not, the CPUs will be told when it is. */
static bool is_open(rh_cpus *cpus, rh_gate *gate) {
    rh_event_queue *event_queue = rh_scheduler_event_queue(cpus->scheduler);
    if (gate == NULL || gate->opens_at - event_queue->now < event_queue->precision)
        return true;
    if (!rh_event_is_scheduled(&gate->opening))
        rh_event_queue_at(event_queue, &gate->opening, gate->opens_at);
    return false;
}

/* The queue whose first claim is the CPU's oldest that can be met, or NULL. */
static rh_claim **best_queue(rh_cpu *cpu) {
    rh_claim **best = cpu->due != NULL ? &cpu->due : NULL;
    for (queue *each = cpu->queues; each != NULL && !cpu->is_held; each = each->next) {
        if (each->claims != NULL && is_open(cpu->all, each->gate) &&
            (best == NULL || rh_is_senior(each->claims->seniority, (*best)->seniority)))
            best = &each->claims;
    }
    return best;
}

static void make_offers(rh_cpus *cpus) {
    for (rh_cpu *cpu; (cpu = cpus->changed) != NULL;) {
        cpus->changed = cpu->next_changed;
        cpu->has_changed = false;
        rh_claim **best = best_queue(cpu);
        if (best == NULL ||
            (cpu->offer != NULL && !rh_is_senior((*best)->seniority, cpu->offer->order.seniority)))
            continue;
        cpu->offer = rh_pool_take(&cpus->offer_pool);
        cpu->offer->cpu = cpu;
        cpu->offer->order.seniority = (*best)->seniority;
        rh_claims_add(&cpus->offers, &cpu->offer->order);
    }
}

static void grant_oldest(rh_task *task) {
    rh_cpus *cpus = RH_CONTAINER_OF(task, rh_cpus, task);
    for (make_offers(cpus); cpus->offers != NULL; make_offers(cpus)) {
        offer *first = RH_CONTAINER_OF(rh_claims_take_first(&cpus->offers), offer, order);
        rh_cpu *cpu = first->cpu;
        rh_seniority offered = first->order.seniority;
        bool is_void = cpu->offer != first;
        rh_pool_return(&cpus->offer_pool, first);
        if (is_void)
            continue;
        cpu->offer = NULL;
        mark_changed(cpu);
        /* Another CPU may have closed the gate since the offer was made. */
        rh_claim **best = best_queue(cpu);
        if (best == NULL || rh_is_senior(offered, (*best)->seniority))
            continue;
        cpu->is_held = cpu->is_held || best != &cpu->due;
        cpus->turn++;
        cpus->made_in_turn = 0;
        rh_task_restart_path(task, &cpu->path);
        rh_claim *granted = rh_claims_take_first(best);
        granted->grant(granted, task);
        return;
    }
}

rh_cpus *rh_cpus_new(rh_scheduler *scheduler, size_t most_ranks) {
    rh_cpus *cpus = g_new(rh_cpus, 1);
    *cpus = (rh_cpus){.scheduler = scheduler,
                      .of_rank = g_new0(rank_units, most_ranks),
                      .ranks = most_ranks,
                      .offer_pool.item_size = sizeof(offer)};
    rh_task_init(&cpus->task, scheduler, grant_oldest, 0, NULL);
    rh_task_set_off_core(&cpus->task);
    return cpus;
}

static void clear_cpu(rh_cpu *cpu) {
    for (queue *each = cpu->queues[G_N_ELEMENTS(cpu->queues) - 1].next, *next; each != NULL; each = next) {
        next = each->next;
        g_free(each);
    }
    g_free(cpu->model_state);
}

static void free_cpu(void *cpu) {
    if (cpu != NULL)
        clear_cpu(cpu);
    g_free(cpu);
}

void rh_cpus_free(rh_cpus *cpus) {
    for (rank_units *units = cpus->of_rank; units < cpus->of_rank + cpus->ranks; units++) {
        clear_cpu(&units->first_cpu);
        g_clear_pointer(&units->cpus, g_ptr_array_unref);
        g_clear_pointer(&units->gates, g_ptr_array_unref);
    }
    rh_pool_clear(&cpus->offer_pool);
    g_free(cpus->of_rank);
    g_free(cpus);
}

/* A new one is all zeros. */
static void *further_unit(GPtrArray **units, int number, size_t bytes, GDestroyNotify free_unit) {
    if (*units == NULL)
        *units = g_ptr_array_new_with_free_func(free_unit);
    if ((guint)number >= (*units)->len)
        g_ptr_array_set_size(*units, number + 1);
    if ((*units)->pdata[number] == NULL)
        (*units)->pdata[number] = g_malloc0(bytes);
    return (*units)->pdata[number];
}

rh_cpu *rh_cpus_at(rh_cpus *cpus, int rank, int number) {
    rank_units *units = &cpus->of_rank[rank];
    rh_cpu *cpu = number == 0 ? &units->first_cpu : further_unit(&units->cpus, number, sizeof *cpu, free_cpu);
    cpu->all = cpus;
    return cpu;
}

rh_gate *rh_cpus_gate(rh_cpus *cpus, int rank, int nic, bool is_receiving) {
    rank_units *units = &cpus->of_rank[rank];
    rh_gate *gate = nic == 0 ? &units->first_gates[is_receiving]
                             : further_unit(&units->gates, 2 * nic + is_receiving, sizeof *gate, g_free);
    if (gate->owner == NULL) {
        units->rank = rank;
        *gate = (rh_gate){.owner = units,
                          .opening.fire = open_gate,
                          .call = is_receiving ? "recv" : "send",
                          .scheduler = cpus->scheduler};
    }
    return gate;
}

void rh_cpus_prefetch(const rh_cpus *cpus, int rank) {
    rh_prefetch(&cpus->of_rank[rank], sizeof(rank_units) / 64 + 1);
}

rh_cpu *rh_cpus_held_by(const rh_cpus *cpus, int rank) {
    for (guint number = 0; number < count_cpus(&cpus->of_rank[rank]); number++) {
        rh_cpu *cpu = cpu_of(&cpus->of_rank[rank], number);
        if (cpu != NULL && cpu->is_held)
            return cpu;
    }
    return NULL;
}

uint64_t rh_cpus_turn(const rh_cpus *cpus) {
    return cpus->turn;
}

rh_seniority rh_cpus_seniority(rh_cpus *cpus, uint64_t turn, int rank, unsigned order) {
    return (rh_seniority){turn, ((uint64_t)rank << 2 | order) << 32 | ++cpus->made_in_turn};
}

static void follow_cause(rh_cpu *cpu) {
    cpu->path = *rh_scheduler_cause(cpu->all->scheduler);
    mark_changed(cpu);
}

void rh_cpu_claim_without_path(rh_cpu *cpu, rh_claim *claim, rh_gate *gate) {
    queue *own = cpu->queues;
    for (size_t place = 1; own->gate != gate; own = own->next, place++) {
        if (own->next == NULL) {
            own->next = place < G_N_ELEMENTS(cpu->queues) ? &cpu->queues[place] : g_new0(queue, 1);
            own->next->gate = gate;
        }
    }
    rh_claims_add(&own->claims, claim);
    if (!cpu->is_held)
        mark_changed(cpu);
}

void rh_cpu_claim(rh_cpu *cpu, rh_claim *claim, rh_gate *gate) {
    rh_cpu_claim_without_path(cpu, claim, gate);
    if (!cpu->is_held)
        follow_cause(cpu);
}

void rh_cpu_await(rh_cpu *cpu, rh_claim *claim) {
    rh_claims_add(cpu->is_held ? &cpu->awaiting : &cpu->due, claim);
    if (!cpu->is_held)
        follow_cause(cpu);
}

void rh_cpu_release(rh_cpu *cpu) {
    g_assert(cpu->is_held);
    cpu->is_held = false;
    rh_claims_join(&cpu->due, &cpu->awaiting);
    follow_cause(cpu);
}

bool rh_cpu_is_held(const rh_cpu *cpu) {
    return cpu->is_held;
}

void **rh_cpu_model_state(rh_cpu *cpu) {
    return &cpu->model_state;
}

void rh_gate_close(rh_gate *gate, double seconds, rh_path_part part) {
    gate->opens_at = rh_scheduler_now(gate->scheduler) + seconds;
    gate->part = part;
    gate->path = *rh_scheduler_cause(gate->scheduler);
}
