/* Collective records, among them those that make and free communicators. */
#include "trace/otf2/neighbors.h"
#include "trace/otf2/rank.h"

static int32_t root_of(const rh_otf2_rank *rank, const rh_otf2_object *comm, const rh_otf2_event *event) {
    if (event->peer == OTF2_COLLECTIVE_ROOT_SELF)
        return RH_ROOT;
    if (event->peer == OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        return RH_PROC_NULL;
    return rh_otf2_peer_in(&rank->source->definitions, comm->number, comm->has_world_ranks, event->peer);
}

/* What does not fit its communicator is left for the builder to refuse. */
static bool describe_data(rh_otf2_rank *rank, const rh_otf2_object *comm, const rh_otf2_foreseen *call,
                          rh_action *action, rh_lists *lists) {
    const rh_otf2_event *event = &call->event;
    action->kind = RH_ACTION_COLLECTIVE;
    action->root = rh_collective_has_root(action->collective) ? root_of(rank, comm, event) : 0;
    rh_otf2_traffic traffic = {event->variety,         .own = {event->sent, event->received},
                               call->everyone,         NULL,
                               &rank->doubts->guesses, rank->tables->is_from_eztrace};
    if (!rh_comm_view_find(&rank->source->definitions, comm->number, rank->number, &traffic.view) ||
        action->root >= traffic.view.peer_count || (action->root < 0 && !traffic.view.is_inter))
        return true;
    g_array_set_size(rank->room, call->is_neighborly
                                     ? RH_OTF2_NEIGHBOR_ROOM
                                     : 2 * (guint)MAX(traffic.view.size, traffic.view.peer_count));
    traffic.room = &g_array_index(rank->room, uint64_t, 0);
    if (call->is_neighborly)
        return rh_otf2_apply_neighbors(rank->tables, event->object, &traffic, action, lists) ||
               rh_refuse(rank->error, rank->tables->place,
                         "rank %d calls the neighbourhood collective %.60s, but the archive has no Cartesian "
                         "topology for its communicator, so the neighbours are unknown. Record the program "
                         "with 'rehearse record'",
                         rank->number, rank->visit.region != NULL ? rank->visit.region->name : "");
    rh_otf2_apply_sizes(&traffic, action, lists);
    return true;
}

static bool add_collective(rh_otf2_rank *rank, const rh_otf2_foreseen *call) {
    const rh_otf2_event *event = &call->event;
    if (rank->visit.is_exact)
        return true;
    const rh_otf2_object *comm = rh_otf2_comm_of(rank->tables, event->object, rank->error);
    const rh_otf2_object *made =
        call->made != OTF2_UNDEFINED_COMM ? rh_otf2_comm_of(rank->tables, call->made, rank->error) : NULL;
    if (comm == NULL || *rank->error != NULL)
        return false;
    rh_action action = {.comm = comm->number};
    rh_lists lists;
    if (rh_otf2_collective_for(event->variety, &action.collective)) {
        if (!describe_data(rank, comm, call, &action, &lists))
            return false;
    } else if (event->variety == OTF2_COLLECTIVE_OP_CREATE_HANDLE) {
        action.kind = RH_ACTION_COMM_CREATE;
        action.number = made != NULL && made->number > RH_COMM_SELF ? made->number : 0;
    } else if (event->variety == OTF2_COLLECTIVE_OP_DESTROY_HANDLE && comm->number > RH_COMM_SELF) {
        action.kind = RH_ACTION_COMM_FREE;
    } else {
        return true;
    }
    if (event->kind == RH_OTF2_COLLECTIVE_ENDED)
        rh_otf2_add_with_request(rank, event, &action);
    else
        rh_trace_builder_add(rank->builder, &action);
    return true;
}

bool rh_otf2_take_collective(rh_otf2_rank *rank, const rh_otf2_event *event) {
    if (event->kind == RH_OTF2_COMM_CREATED) {
        rank->visit.made = event->object;
        return true;
    }
    if (event->kind == RH_OTF2_COLLECTIVE_ENDED) {
        rh_otf2_end_known_request(rank, event);
        return true;
    }
    if (event->kind == RH_OTF2_COLLECTIVE && !rh_otf2_needs_everyone(event->variety) &&
        !rank->visit.call.is_neighborly)
        return add_collective(rank, &(rh_otf2_foreseen){.event = *event, .made = rank->visit.made});
    rank->has_started_collective |= rank->visit.call.kind == RH_ACTION_START;
    const GArray *foreseen = rank->outlook->collectives;
    if (rank->collectives_seen == foreseen->len)
        return rh_refuse(rank->error, rank->tables->place, "the archive changed while it was read");
    const rh_otf2_foreseen *call = &g_array_index(foreseen, rh_otf2_foreseen, rank->collectives_seen++);
    if (call->event.kind != RH_OTF2_COLLECTIVE_POSTED || rank->visit.is_exact)
        return add_collective(rank, call);
    rh_origin_count_unrecorded(&rank->source->origin, "non-blocking collectives that never ended", 1);
    return true;
}
