#include "sim/windows/window.h"

#include "base/hash.h"

static void free_pair(void *pair) {
    g_slist_free(((rh_window_pair *)pair)->watchers);
    g_queue_clear(&((rh_window_pair *)pair)->unserved);
    g_free(pair);
}

rh_window *rh_window_new(rh_window_set *set, const rh_action *action, rh_communicator *comm,
                         const rh_comm_view *view) {
    rh_window *window = g_new(rh_window, 1);
    *window = (rh_window){
        .number = action->window,
        .name = rh_communicator_facts_of(comm)->name,
        .set = set,
        .job = set->job,
        .comm = comm,
        .created_by = action->kind,
        .size = view->size,
        .world_ranks = view->peers,
        .members = g_new(rh_window_member, (size_t)view->size),
        .pairs = g_hash_table_new_full(rh_hash_int64, g_int64_equal, free_pair, NULL),
        .references = (size_t)view->size,
    };
    for (int rank = 0; rank < window->size; rank++)
        window->members[rank] = (rh_window_member){.window = window, .rank = rank};
    g_hash_table_add(set->all, window);
    return window;
}

void rh_window_destroy(void *window) {
    rh_window *destroyed = window;
    for (int rank = 0; rank < destroyed->size; rank++) {
        g_slist_free(destroyed->members[rank].epoch_pairs);
        g_queue_clear(&destroyed->members[rank].lock_queue);
    }
    g_hash_table_unref(destroyed->pairs);
    rh_communicator_free(destroyed->comm);
    g_free(destroyed->members);
    g_free(destroyed);
}

void rh_window_release(rh_window *window) {
    g_assert(window->references > 0);
    if (--window->references == 0)
        g_hash_table_remove(window->set->all, window);
}

rh_window_pair *rh_window_pair_of(rh_window *window, int origin, int target) {
    uint64_t key = rh_window_key((uint32_t)origin, target);
    rh_window_pair *pair = g_hash_table_lookup(window->pairs, &key);
    if (pair == NULL) {
        pair = g_new(rh_window_pair, 1);
        *pair = (rh_window_pair){.key = key, .origin = origin, .target = target};
        g_hash_table_add(window->pairs, pair);
    }
    return pair;
}

rh_stream *rh_window_stream_of(const rh_window *window, int rank) {
    return rh_ranks_stream(window->job->ranks, window->world_ranks[rank]);
}

static void take_next_step(void *member, rh_stream *stream) {
    ((rh_window_step *)*rh_stream_continuation(stream))(member, stream);
}

void rh_window_then(rh_window_member *own, rh_stream *stream, rh_window_step *step) {
    *rh_stream_continuation(stream) = (rh_any_function *)step;
    rh_stream_then(stream, take_next_step, own);
}

void rh_window_block(rh_window_member *own, rh_stream *stream, rh_window_wait reason, int peer,
                     rh_window_step *step) {
    *rh_stream_continuation(stream) = (rh_any_function *)step;
    rh_stream_block(stream, (rh_blocked_on){RH_ON_WINDOW, .window = {own, reason, peer}}, take_next_step,
                    own);
}

bool rh_window_await_accesses(rh_window_member *own, rh_stream *stream, size_t incomplete,
                              rh_window_step *step) {
    if (incomplete > 0)
        rh_window_block(own, stream, RH_FOR_OWN_ACCESSES, own->rank, step);
    return incomplete > 0;
}

void rh_window_start_collective(const rh_window_member *own, rh_stream *stream, const char *name,
                                rh_collective collective) {
    const rh_window *window = own->window;
    rh_comm_view view = {.rank = own->rank, .size = window->size, .peers = window->world_ranks};
    rh_collective_start_for(window->set->collectives, stream, window->comm, &view, name, collective);
}

void rh_window_misuse(const rh_job_context *job, const rh_stream *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const rh_action *action = rh_stream_action(stream);
    (void)rh_program_failed(job->error, action->place, "on window %s, rank %d %s",
                            rh_window_defined(job->definitions, action->window)->name,
                            rh_stream_rank_number(stream), what);
}
