/* Follows a rank in and out of regions, and accounts for its time. */
#include "trace/otf2/rank.h"

static double seconds_in(const rh_otf2_rank *rank, uint64_t ticks) {
    return (double)ticks / (double)rank->tables->ticks_per_second;
}

static void skip_to(rh_otf2_rank *rank, uint64_t time) {
    if (rank->is_running)
        rank->now = MAX(rank->now, time);
}

static void hide_until(rh_otf2_rank *rank, uint64_t time) {
    if (rank->is_running && time > rank->now)
        rank->hidden += time - rank->now;
    skip_to(rank, time);
}

static uint64_t nanoseconds_in(const rh_otf2_rank *rank, uint64_t ticks) {
    return (uint64_t)MIN(seconds_in(rank, ticks) * 1e9 + 0.5, 0x1p62);
}

static void compute_until(rh_otf2_rank *rank, uint64_t time) {
    if (rank->is_running && !rank->is_paused && time > rank->now)
        rh_trace_builder_compute(rank->builder, nanoseconds_in(rank, time - rank->now));
    if (rank->is_paused)
        hide_until(rank, time);
    else
        skip_to(rank, time);
}

static void start_running(rh_otf2_rank *rank, uint64_t time) {
    rank->is_running = true;
    rank->start = rank->now = time;
}

static void begin_visit(rh_otf2_rank *rank, const rh_otf2_region *region, uint64_t time) {
    rank->visit = (rh_otf2_visit){.region = region, .entered = time, .made = OTF2_UNDEFINED_COMM};
    if (region != NULL)
        rank->visit.call = region->call;
}

static void count_call(rh_origin *origin, const rh_otf2_region *region) {
    g_autofree char *name = g_utf8_make_valid(region->name, -1);
    rh_origin_count_unrecorded(origin, name, 1);
}

/* Score-P leaves a call without a record if it moved no data. EZTrace does so for calls that did. */
static void end_unrecorded_call(rh_otf2_rank *rank, uint64_t time) {
    const rh_otf2_visit *visit = &rank->visit;
    bool is_wait = visit->call.kind == RH_ACTION_WAIT || visit->call.kind == RH_ACTION_WAIT_ALL ||
                   (visit->call.flags & RH_WAS_CHOSEN) != 0;
    if (visit->call.role == RH_OTF2_MATCHED_RECEIVE) {
        rh_otf2_add_matched_receive(rank);
    } else if (visit->call.role == RH_OTF2_NEEDS_RECORD ||
               (visit->call.role == RH_OTF2_MAY_BE_VOID && rank->tables->is_from_eztrace && !is_wait)) {
        count_call(&rank->source->origin, visit->region);
    } else if (visit->call.role == RH_OTF2_MAY_BE_VOID) {
        count_call(&rank->doubts->void_calls, visit->region);
        rank->in_void_calls += time - MIN(time, visit->entered);
    }
}

static void end_communication(rh_otf2_rank *rank, uint64_t time) {
    const rh_otf2_visit *visit = &rank->visit;
    rh_action_kind kind = visit->call.kind;
    if (rh_otf2_guess_completions(rank))
        rank->doubts->guessed_waits++;
    else if (!rh_otf2_end_file_call(rank, time) && !visit->has_records)
        end_unrecorded_call(rank, time);
    if (visit->is_exact && visit->message.kind == RH_ACTION_SLEEP)
        rh_trace_builder_sleep(rank->builder, nanoseconds_in(rank, time - MIN(time, visit->entered)));
    rank->has_started |= kind == RH_ACTION_START;
    if (visit->has_message)
        rh_trace_builder_add(rank->builder, &visit->message);
    if (kind == RH_ACTION_FAILED_PROBES ||
        (kind == RH_ACTION_FAILED_TESTS && rank->ended->len == 0 && !visit->has_action))
        rh_trace_builder_failed_polls(rank->builder, kind, 1, 0);
    rh_trace_builder_wait(rank->builder, rank->ended, visit->call.flags);
    if (rank->probe != NULL && rank->probe->call.kind == RH_ACTION_PROBE)
        count_call(&rank->source->origin, rank->probe);
    rank->probe = kind == RH_ACTION_PROBE || kind == RH_ACTION_FAILED_PROBES ? visit->region : NULL;
}

static bool communicates(const rh_otf2_visit *visit) {
    return visit->has_records || visit->call.role == RH_OTF2_COMMUNICATION ||
           visit->call.role == RH_OTF2_MAY_BE_VOID || visit->call.role == RH_OTF2_MATCHED_RECEIVE ||
           visit->call.role == RH_OTF2_NEEDS_RECORD;
}

static void end_visit(rh_otf2_rank *rank, uint64_t time) {
    rank->doubts->lost_modes += rank->visit.call.role == RH_OTF2_MODE_LOST;
    if (rank->visit.call.role == RH_OTF2_PERSISTENT_COLLECTIVE &&
        (rank->persistent_collective == NULL || rank->visit.call.is_neighborly))
        rank->persistent_collective = rank->visit.region;
    if (rank->visit.call.role == RH_OTF2_INIT) {
        start_running(rank, time);
    } else if (communicates(&rank->visit)) {
        end_communication(rank, time);
        skip_to(rank, time);
    }
    rh_trace_builder_set_site(rank->builder, RH_NO_SITE);
    begin_visit(rank, NULL, time);
}

/* Gives the action the trace's own numbers for the archive's. */
static bool renumber(rh_otf2_rank *rank, rh_action *action) {
    const rh_otf2_object *comm = rh_otf2_comm_of(rank->tables, action->comm, rank->error);
    const rh_otf2_object *window =
        rh_action_is_on_window(action)
            ? rh_otf2_window_of(rank->tables, &rank->source->definitions, action->window, rank->error)
            : NULL;
    action->comm = comm != NULL && rh_kind_is_on_comm(action->kind) ? comm->number : 0;
    action->window = window != NULL ? window->number : 0;
    action->site = RH_NO_SITE;
    return *rank->error == NULL;
}

/* A sleep is added at its end, and an action with a request or an offset at the record that has those. */
static bool begin_exact_visit(rh_otf2_rank *rank, const rh_otf2_region *region, const rh_otf2_event *event) {
    const char *text = rh_otf2_text_of(rank->tables, event->id);
    rh_otf2_visit *visit = &rank->visit;
    rh_action *action = &visit->message;
    compute_until(rank, event->time);
    begin_visit(rank, region, event->time);
    visit->call = (rh_otf2_call){RH_OTF2_COMMUNICATION, .is_neighborly = region->call.is_neighborly};
    if (text == NULL || !rh_otf2_exact_action(text, action, &rank->exact_lists))
        return rh_refuse(rank->error, rank->tables->place, "the attribute '%s' of rank %d's %.60s is damaged",
                         RH_OTF2_ACTION_ATTRIBUTE, rank->number, region->name);
    if (!renumber(rank, action))
        return false;
    visit->is_exact = visit->has_records = true;
    if (action->kind != RH_ACTION_SLEEP)
        rh_trace_builder_set_site(rank->builder, rh_call_path_site(rank->path, region));
    if (action->kind != RH_ACTION_SLEEP && action->request == RH_BLOCKING && !rh_accesses_file(action->kind))
        rh_trace_builder_add(rank->builder, action);
    return true;
}

/* The survey has seen the collective records, so those are still counted. */
static bool take_exact_record(rh_otf2_rank *rank, const rh_otf2_event *event) {
    rh_action action = rank->visit.message;
    bool accesses_file = event->kind == RH_OTF2_FILE_ACCESS && rh_accesses_file(action.kind);
    action.number = accesses_file ? event->received : action.number;
    if ((accesses_file || event->kind == RH_OTF2_COLLECTIVE_POSTED) && action.request != RH_BLOCKING)
        rh_otf2_add_with_request(rank, event, &action);
    else if (accesses_file)
        rh_trace_builder_add(rank->builder, &action);
    return (event->kind != RH_OTF2_COLLECTIVE && event->kind != RH_OTF2_COLLECTIVE_POSTED) ||
           rh_otf2_take_collective(rank, event);
}

static bool cross_region(rh_otf2_rank *rank, const rh_otf2_event *event) {
    bool enters = event->kind == RH_OTF2_ENTER;
    if (rank->visit.region != NULL) {
        rank->visit.depth += enters ? 1 : -1;
        if (rank->visit.depth < 0)
            end_visit(rank, event->time);
        return true;
    }
    const rh_otf2_region *region = rh_otf2_region_of(rank->tables, event->object, rank->error);
    if (region == NULL)
        return false;
    if (enters && event->id != OTF2_UNDEFINED_STRING)
        return begin_exact_visit(rank, region, event);
    if (region->call.role == RH_OTF2_USER_CODE) {
        compute_until(rank, event->time);
        uint32_t number = rh_number_region(rank->numbering, region->name);
        if (rh_trace_builder_has_time(rank->builder))
            rh_trace_builder_set_site(rank->builder, rh_call_path_site(rank->path, NULL));
        if (enters)
            rh_trace_builder_enter(rank->builder, number);
        else
            rh_trace_builder_leave(rank->builder, number);
        rh_trace_builder_set_site(rank->builder, RH_NO_SITE);
        rank->path = enters ? rh_call_path_enter(rank->path, region) : rh_call_path_leave(rank->path, region);
    } else if (enters && region->call.role != RH_OTF2_TRACERS_OWN) {
        begin_visit(rank, region, event->time);
        if (communicates(&rank->visit) || region->call.role == RH_OTF2_FINALIZE)
            compute_until(rank, event->time);
        if (communicates(&rank->visit))
            rh_trace_builder_set_site(rank->builder, rh_call_path_site(rank->path, region));
        rank->has_finalized |= region->call.role == RH_OTF2_FINALIZE;
        rank->is_running &= !rank->has_finalized;
    }
    return true;
}

static bool translate_record(rh_otf2_rank *rank, const rh_otf2_event *event) {
    switch (event->kind) {
    case RH_OTF2_SEND:
    case RH_OTF2_RECV:
    case RH_OTF2_ISEND:
    case RH_OTF2_IRECV_POSTED:
    case RH_OTF2_IRECV_ENDED:
    case RH_OTF2_REQUEST_ENDED:
    case RH_OTF2_REQUEST_CANCELLED:
        return rh_otf2_take_message(rank, event);
    case RH_OTF2_COMM_CREATED:
    case RH_OTF2_COLLECTIVE:
    case RH_OTF2_COLLECTIVE_POSTED:
    case RH_OTF2_COLLECTIVE_ENDED:
        return rh_otf2_take_collective(rank, event);
    default:
        return rh_otf2_is_on_file(event->kind) ? rh_otf2_take_io(rank, event)
                                               : rh_otf2_take_access(rank, event);
    }
}

static bool take_record(rh_otf2_rank *rank, const rh_otf2_event *event) {
    rh_otf2_visit *visit = &rank->visit;
    bool is_bare = visit->region == NULL;
    if (visit->is_exact)
        return take_exact_record(rank, event);
    /* MPI_Init and MPI_Finalize make and free the predefined communicators. */
    if ((visit->call.role == RH_OTF2_INIT || visit->call.role == RH_OTF2_FINALIZE) &&
        (event->kind == RH_OTF2_COMM_CREATED || event->kind == RH_OTF2_COLLECTIVE) &&
        !rh_otf2_needs_everyone(event->variety))
        return true;
    compute_until(rank, is_bare ? event->time : visit->entered);
    if (!is_bare && !communicates(visit))
        rh_trace_builder_set_site(rank->builder, rh_call_path_site(rank->path, visit->region));
    visit->has_records = true;
    bool is_taken = translate_record(rank, event);
    if (is_bare) {
        rank->doubts->bare_records++;
        end_visit(rank, event->time);
    }
    return is_taken;
}

bool rh_otf2_take_event(void *context, const rh_otf2_event *event) {
    rh_otf2_rank *rank = context;
    if (event->kind == RH_OTF2_THREAD_ENDED) {
        /* EZTrace 2.1 leaves no other sign of MPI_Finalize. */
        if (rank->tables->is_from_eztrace && rank->is_running && rank->visit.region == NULL) {
            compute_until(rank, event->time);
            rank->has_finalized = true;
            rank->is_running = false;
        }
        return true;
    }
    if (!rank->outlook->has_init && !rank->is_running && !rank->has_finalized)
        start_running(rank, event->time);
    if (rh_otf2_communicates(event->kind))
        return take_record(rank, event);
    if (event->kind == RH_OTF2_ENTER || event->kind == RH_OTF2_LEAVE)
        return cross_region(rank, event);
    if (communicates(&rank->visit))
        skip_to(rank, event->time);
    else
        compute_until(rank, event->time);
    if (event->kind == RH_OTF2_FLUSH)
        skip_to(rank, event->id);
    else
        rank->is_paused = event->kind == RH_OTF2_PAUSE;
    rank->doubts->pauses += event->kind == RH_OTF2_PAUSE;
    return true;
}

bool rh_otf2_end_rank(rh_otf2_rank *rank) {
    if (rank->visit.region != NULL && rank->visit.has_records)
        end_communication(rank, rank->now);
    g_queue_clear_full(&rank->unended, g_free);
    rh_list_storage_clear(&rank->exact_lists);
    rh_origin *origin = &rank->source->origin;
    origin->seconds = MAX(origin->seconds, seconds_in(rank, rank->now - rank->start -
                                                                MIN(rank->hidden, rank->now - rank->start)));
    origin->is_incomplete |= !rank->has_finalized;
    rank->doubts->longest_hidden = MAX(rank->doubts->longest_hidden, seconds_in(rank, rank->hidden));
    rank->doubts->longest_void = MAX(rank->doubts->longest_void, seconds_in(rank, rank->in_void_calls));
    const rh_otf2_region *made = rank->persistent_collective;
    return made == NULL || !rank->has_started ||
           (rank->has_started_collective && !made->call.is_neighborly) ||
           rh_refuse(rank->error, rank->tables->place,
                     "rank %d makes a persistent collective with %.60s, but the archive does not say what "
                     "its starts exchange. Record the program with 'rehearse record'",
                     rank->number, made->name);
}
