#include "sim/collectives/collectives.h"

#include "base/hash.h"
#include "sim/collectives/rounds.h"
#include "sim/loggops/loggops.h"

struct rh_collectives {
    const rh_job_context *job;
    rh_communicators *communicators;
    rh_rounds *rounds;
    GHashTable *definitions; /* a set of definition */
};

/* What the members agreed on for one rank's persistent collective. */
typedef struct {
    int rank;
    uint64_t request;
    rh_agreement agreement;
} definition;

static guint hash_definition(const void *key) {
    const definition *defined = key;
    return rh_hash_int64(&(uint64_t){(uint64_t)defined->rank << 32 ^ defined->request});
}

static gboolean is_same_request(const void *left, const void *right) {
    const definition *a = left;
    const definition *b = right;
    return a->rank == b->rank && a->request == b->request;
}

rh_collectives *rh_collectives_new(const rh_job_context *job, rh_transfers *transfers,
                                   rh_communicators *communicators) {
    rh_collectives *collectives = g_new(rh_collectives, 1);
    *collectives = (rh_collectives){job, communicators, rh_rounds_new(job, transfers),
                                    g_hash_table_new_full(hash_definition, is_same_request, g_free, NULL)};
    return collectives;
}

void rh_collectives_free(rh_collectives *collectives) {
    rh_rounds_free(collectives->rounds);
    g_hash_table_unref(collectives->definitions);
    g_free(collectives);
}

/* All but what the members have to agree on. */
static rh_collective_part *make_part(rh_collectives *collectives, const rh_stream *stream,
                                     const rh_communicator *comm, const rh_comm_view *view, const char *name,
                                     const rh_action *action) {
    const rh_communicator_facts *facts = rh_communicator_facts_of(comm);
    rh_collective_part *part = rh_rounds_take_part(collectives->rounds, rh_stream_rank_number(stream));
    part->member = view->first + view->rank;
    part->world_ranks = facts->group != NULL ? facts->group->members : view->peers;
    part->context = facts->context;
    part->name = name;
    part->place = action->place;
    part->call = rh_call_of_action(action, facts, part->member, &part->lists);
    return part;
}

static rh_communicator *communicator_of(const rh_collectives *collectives, const rh_stream *stream) {
    return rh_communicators_find(collectives->communicators, rh_stream_action(stream)->comm);
}

static rh_collective_part *make_part_of_action(rh_collectives *collectives, const rh_stream *stream) {
    const rh_action *action = rh_stream_action(stream);
    rh_comm_view view = rh_rank_view(rh_stream_rank(stream), action->comm);
    return make_part(collectives, stream, communicator_of(collectives, stream), &view,
                     rh_collective_name(action->collective), action);
}

static bool agree(const rh_collectives *collectives, const rh_stream *stream, rh_communicator *comm,
                  const rh_collective_part *part, rh_agreement *agreement) {
    rh_data *data = collectives->job->data;
    int rank = rh_stream_rank_number(stream);
    rh_collective_entry entry = {rank,
                                 part->member,
                                 part->name,
                                 data->name_reduction(data, rank),
                                 rh_action_is(rh_stream_action(stream), RH_PERSISTENT),
                                 part->place};
    return rh_communicator_enter(comm, &entry, &part->call, agreement);
}

static void run(rh_stream *stream, rh_collective_part *part, const rh_agreement *agreement) {
    part->call.choice = agreement->choice;
    part->call.element_bytes = agreement->element_bytes;
    part->tag = agreement->tag;
    rh_rounds_start(part, stream, rh_rank_open_request(rh_stream_rank(stream), rh_stream_action(stream)));
}

static void start_now(void *context, rh_stream *stream) {
    rh_collectives *collectives = context;
    rh_collective_part *part = make_part_of_action(collectives, stream);
    rh_agreement agreement;
    if (agree(collectives, stream, communicator_of(collectives, stream), part, &agreement))
        run(stream, part, &agreement);
}

void rh_collective_start(rh_collectives *collectives, rh_stream *stream) {
    rh_loggops *loggops = collectives->job->loggops;
    if (loggops == NULL || rh_stream_action(stream)->request == RH_BLOCKING) {
        start_now(collectives, stream);
        return;
    }
    /* The call will run on another CPU, but it takes the rank's own to launch it. */
    rh_loggops_take_turn(loggops, rh_stream_task(stream));
    rh_stream_then(stream, start_now, collectives);
}

void rh_collective_start_for(rh_collectives *collectives, rh_stream *stream, rh_communicator *comm,
                             const rh_comm_view *view, const char *name, rh_collective collective) {
    const rh_action *action = rh_stream_action(stream);
    uint32_t bytes = collective == RH_BARRIER ? 0 : 8;
    rh_action stand_in = {.collective = collective,
                          .request = action->request,
                          .recv.bytes = bytes,
                          .element_bytes = bytes,
                          .place = action->place};
    rh_collective_part *part = make_part(collectives, stream, comm, view, name, &stand_in);
    rh_agreement agreement;
    if (agree(collectives, stream, comm, part, &agreement))
        run(stream, part, &agreement);
}

void rh_collective_define(rh_collectives *collectives, rh_stream *stream) {
    rh_collective_part *part = make_part_of_action(collectives, stream);
    definition defined = {rh_stream_rank_number(stream), .request = rh_stream_action(stream)->request};
    if (agree(collectives, stream, communicator_of(collectives, stream), part, &defined.agreement))
        g_hash_table_add(collectives->definitions, g_memdup2(&defined, sizeof defined));
    rh_rounds_give_back(collectives->rounds, part);
}

/* All its starts have one tag. Their messages stay apart because those between two ranks keep their order. */
void rh_collective_start_defined(rh_collectives *collectives, rh_stream *stream) {
    definition sought = {rh_stream_rank_number(stream), .request = rh_stream_action(stream)->request};
    const definition *defined = g_hash_table_lookup(collectives->definitions, &sought);
    g_assert(defined != NULL);
    rh_collective_part *part = make_part_of_action(collectives, stream);
    if (part->member == 0)
        rh_count_collective(collectives->job, &part->call, defined->agreement.choice);
    run(stream, part, &defined->agreement);
}

void rh_collectives_forget(rh_collectives *collectives, int rank, uint64_t request) {
    g_hash_table_remove(collectives->definitions, &(definition){rank, .request = request});
}
