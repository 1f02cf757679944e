#include "sim/job/deadlock.h"

#include "sim/job/cycle.h"
#include "sim/windows/windows.h"

#include <inttypes.h>

enum {
    MOST_RANKS_LISTED = 1000,
    MOST_TRANSFERS_LISTED = 3,
    MOST_CYCLE_MEMBERS_LISTED = 32,
};

typedef struct {
    const rh_job_context *job;
    int ranks;
    GSList **blockers; /* by rank: the rh_unmatched that it waits for, oldest first */
} deadlock;

static rh_stream *stream_of(const deadlock *stuck, int rank) {
    return rh_ranks_stream(stuck->job->ranks, rank);
}

static bool holds_up_its_rank(const deadlock *stuck, const rh_unmatched *transfer) {
    const rh_counter *counter = transfer->post.counter;
    if (counter == NULL || rh_counts_freed_request(counter))
        return false;
    /* Only the program knows which of its requests it polls, and a graph waits for all its operations. */
    for (const rh_stream *each = stream_of(stuck, transfer->rank); each != NULL;
         each = rh_stream_next_sibling(each)) {
        if (rh_stream_blocked_on(each)->kind == RH_ON_NEWS || rh_stream_blocked_on(each)->kind == RH_ON_GRAPH)
            return true;
    }
    return counter->waiter != NULL && !rh_task_is_in_background(counter->waiter);
}

/* Whether a transfer that holds up the rank is what this one of its streams waits for. */
static bool holds_up_stream(rh_stream *stream, const rh_unmatched *transfer) {
    const rh_task *waiter = transfer->post.counter->waiter;
    const rh_action *action = rh_stream_action(stream);
    rh_block_kind kind = rh_stream_blocked_on(stream)->kind;
    if (!rh_stream_has_siblings(stream) || waiter == rh_stream_task(stream))
        return true;
    if (waiter == NULL || rh_task_is_in_background(waiter))
        return kind == RH_ON_NEWS || kind == RH_ON_GRAPH;
    return transfer->post.is_of_collective && kind == RH_ON_OPERATIONS &&
           (action->place.line == transfer->post.place.line || action->kind == RH_ACTION_WAIT ||
            action->kind == RH_ACTION_WAIT_ALL);
}

/* NULL unless the stream waits in a probe. */
static const rh_awaited_message *awaited_probe(const rh_stream *stream) {
    const rh_blocked_on *blocked_on = rh_stream_blocked_on(stream);
    bool may_probe = blocked_on->kind == RH_ON_MESSAGE || blocked_on->kind == RH_ON_NEWS;
    return may_probe && blocked_on->probe.is_set ? &blocked_on->probe : NULL;
}

static void describe_peer(GString *text, const deadlock *stuck, int peer) {
    if (peer == RH_ANY_SOURCE)
        g_string_append(text, "any rank");
    else
        g_string_append_printf(text, "rank %d%s", peer,
                               rh_ranks_has_ended(stuck->job->ranks, peer) ? " (which has ended)" : "");
}

static void describe_tag(GString *text, int tag) {
    if (tag == RH_ANY_TAG)
        g_string_append(text, " with any tag");
    else
        g_string_append_printf(text, " with tag %d", tag);
}

static void describe_transfer(GString *text, const deadlock *stuck, const rh_stream *stream,
                              const rh_unmatched *transfer) {
    const rh_post *post = &transfer->post;
    if (transfer->is_send)
        g_string_append_printf(text, "to send %" PRIu64 " bytes to ", post->message.bytes);
    else
        g_string_append(text, "to receive from ");
    describe_peer(text, stuck, transfer->peer);
    if (post->is_of_collective)
        g_string_append_printf(text, " in %s", post->call);
    else
        describe_tag(text, post->envelope.tag);
    if (!post->is_of_collective && post->envelope.context != rh_message_context(RH_COMM_WORLD))
        g_string_append_printf(
            text, " on communicator %s",
            rh_comm_defined(stuck->job->definitions, rh_comm_of_context(post->envelope.context))->name);
    if (post->place.line == rh_stream_action(stream)->place.line)
        return;
    if (stuck->job->settings->is_live)
        rh_place_append_aside(text, post->place);
    else
        g_string_append_printf(text, ", posted on line %" PRIu64, post->place.line);
}

static void describe_window(GString *text, const deadlock *stuck, const rh_awaited_window *awaited) {
    rh_window_holdup holdup = rh_window_holdup_of(awaited);
    g_string_append_printf(text, "on window %s", holdup.window);
    if (holdup.rank >= 0) {
        g_string_append_printf(text, " %s ", holdup.what);
        describe_peer(text, stuck, holdup.rank);
    }
}

static void describe_transfers(GString *text, const deadlock *stuck, rh_stream *stream) {
    int count = 0;
    for (const GSList *link = stuck->blockers[rh_stream_rank_number(stream)]; link != NULL;
         link = link->next) {
        if (!holds_up_stream(stream, link->data) || ++count > MOST_TRANSFERS_LISTED)
            continue;
        g_string_append(text, text->len > 0 ? "; and " : "");
        describe_transfer(text, stuck, stream, link->data);
    }
    if (count > MOST_TRANSFERS_LISTED)
        g_string_append_printf(text, "; and for %d more", count - MOST_TRANSFERS_LISTED);
}

/* What follows "rank R waits ". For g_free. */
static char *describe_wait(const deadlock *stuck, rh_stream *stream) {
    GString *text = g_string_new(NULL);
    const rh_blocked_on *blocked_on = rh_stream_blocked_on(stream);
    const rh_awaited_message *probe = awaited_probe(stream);
    if (probe != NULL) {
        g_string_append(text, "to probe a message from ");
        describe_peer(text, stuck, probe->source);
        describe_tag(text, probe->tag);
    } else if (blocked_on->kind == RH_ON_WINDOW) {
        describe_window(text, stuck, &blocked_on->window);
    } else if (blocked_on->kind == RH_ON_STREAM && blocked_on->stream.mark > 0) {
        g_string_append_printf(text, "for mark %" PRIu64 " of stream %d", blocked_on->stream.mark,
                               blocked_on->stream.number);
    } else if (blocked_on->kind == RH_ON_STREAM) {
        g_string_append_printf(text, "for the end of stream %d", blocked_on->stream.number);
    } else if (blocked_on->kind == RH_ON_NEWS && blocked_on->probe.is_connection) {
        g_string_append(text, "for another rank to connect");
    } else if (blocked_on->kind == RH_ON_THREAD) {
        g_string_append(text, "outside MPI, for another thread");
    }
    describe_transfers(text, stuck, stream);
    if (blocked_on->kind == RH_ON_GRAPH) {
        if (rh_stream_activity(stream) == RH_IN_COLLECTIVES)
            g_string_prepend(text, text->len > 0 ? "for the other members of this collective; and "
                                                 : "for the other members of this collective");
        return g_string_free(text, FALSE);
    }
    if (text->len == 0)
        g_string_append(text, rh_stream_has_siblings(stream) ? "for another thread, or for a window to change"
                                                             : "for a window to change");
    if (rh_stream_has_siblings(stream)) {
        g_autofree char *which = g_strdup_printf("in stream %d ", rh_stream_number(stream));
        g_string_prepend(text, which);
    }
    return g_string_free(text, FALSE);
}

/* A later stream whose thread is outside MPI may have no thread any more. */
static bool is_worth_listing(const rh_stream *stream) {
    rh_block_kind kind = rh_stream_blocked_on(stream)->kind;
    return kind != RH_AT_END &&
           ((kind != RH_ON_THREAD && kind != RH_ON_GRAPH) || rh_stream_number(stream) == 0);
}

static void list_stuck_streams(GString *text, const deadlock *stuck, int rank) {
    for (rh_stream *stream = stream_of(stuck, rank); stream != NULL;
         stream = rh_stream_next_sibling(stream)) {
        if (!is_worth_listing(stream))
            continue;
        rh_place place = rh_stream_action(stream)->place;
        g_autofree char *wait = describe_wait(stuck, stream);
        g_string_append_c(text, '\n');
        rh_place_append(text, place);
        g_string_append_printf(text, "rank %d waits %s", rank, wait);
        rh_result_add_stuck_rank(stuck->job->result, rank, place, wait);
    }
}

static void list_stuck_ranks(GString *text, const deadlock *stuck) {
    const rh_job_context *job = stuck->job;
    int count = job->result->stuck_count = rh_ranks_not_ended(job->ranks);
    g_string_append_printf(text, "deadlock: %d of %d ranks cannot go on", count, stuck->ranks);
    for (int rank = 0, listed = 0; rank < stuck->ranks && listed < MOST_RANKS_LISTED; rank++) {
        if (rh_ranks_has_ended(job->ranks, rank))
            continue;
        list_stuck_streams(text, stuck, rank);
        listed++;
    }
    if (count > MOST_RANKS_LISTED)
        g_string_append_printf(text, "\n...and %d more ranks.", count - MOST_RANKS_LISTED);
}

static GSList *prepend_rank(GSList *ranks, int rank) {
    return rank >= 0 ? g_slist_prepend(ranks, g_memdup2(&rank, sizeof rank)) : ranks;
}

static GSList *ranks_awaited_by(const deadlock *stuck, int rank) {
    const rh_blocked_on *blocked_on = rh_stream_blocked_on(stream_of(stuck, rank));
    const rh_awaited_message *probe = awaited_probe(stream_of(stuck, rank));
    if (probe != NULL)
        return prepend_rank(NULL, probe->source);
    if (blocked_on->kind == RH_ON_WINDOW)
        return prepend_rank(NULL, rh_window_holdup_of(&blocked_on->window).rank);
    GSList *peers = NULL;
    for (const GSList *link = stuck->blockers[rank]; link != NULL; link = link->next)
        peers = prepend_rank(peers, ((const rh_unmatched *)link->data)->peer);
    return g_slist_reverse(peers);
}

static void describe_cycle(GString *text, const deadlock *stuck) {
    g_autofree GSList **awaited = g_new(GSList *, (size_t)stuck->ranks);
    for (int rank = 0; rank < stuck->ranks; rank++)
        awaited[rank] = ranks_awaited_by(stuck, rank);
    g_autoptr(GArray) cycle = rh_find_cycle(awaited, stuck->ranks);
    for (int rank = 0; rank < stuck->ranks; rank++)
        g_slist_free_full(awaited[rank], g_free);
    if (cycle->len == 0)
        return;
    g_string_append(text, "\nThe cycle: rank ");
    for (guint i = 0; i < MIN(cycle->len, MOST_CYCLE_MEMBERS_LISTED); i++)
        g_string_append_printf(text, "%d -> ", g_array_index(cycle, int, i));
    if (cycle->len > MOST_CYCLE_MEMBERS_LISTED)
        g_string_append_printf(text, "(%u more) -> ", cycle->len - MOST_CYCLE_MEMBERS_LISTED);
    g_string_append_printf(text, "%d, each waiting for the next.", g_array_index(cycle, int, 0));
}

static const rh_unmatched *first_blocker(const deadlock *stuck,
                                         bool (*fits)(const deadlock *stuck, const rh_unmatched *transfer)) {
    for (int rank = 0; rank < stuck->ranks; rank++) {
        for (const GSList *link = stuck->blockers[rank]; link != NULL; link = link->next) {
            if (fits(stuck, link->data))
                return link->data;
        }
    }
    return NULL;
}

static bool lacks_a_buffer(const deadlock *stuck, const rh_unmatched *transfer) {
    return transfer->is_send && transfer->post.message.protocol == RH_RENDEZVOUS &&
           !rh_ranks_has_ended(stuck->job->ranks, transfer->peer);
}

static bool is_in_sendrecv(const deadlock *stuck, const rh_unmatched *transfer) {
    return rh_stream_action(stream_of(stuck, transfer->rank))->kind == RH_ACTION_SENDRECV;
}

/* A non-blocking receive from any source, or one that is still open after the rank's last action. */
static bool may_be_void(const deadlock *stuck, const rh_unmatched *transfer) {
    const rh_stream *stream = stream_of(stuck, transfer->rank);
    rh_action_kind kind = rh_stream_action(stream)->kind;
    bool is_in_wait = kind == RH_ACTION_WAIT || kind == RH_ACTION_WAIT_ALL;
    return !transfer->is_send && !transfer->post.is_of_collective && is_in_wait &&
           (transfer->peer == RH_ANY_SOURCE ||
            rh_rank_stage_of(rh_stream_rank(stream)) == RH_RANK_FINALIZING);
}

static void suggest_causes(GString *text, const deadlock *stuck) {
    const rh_origin *origin = &stuck->job->scenario->source->origin;
    const rh_unmatched *unbuffered = first_blocker(stuck, lacks_a_buffer);
    if (unbuffered != NULL && stuck->job->loggops != NULL)
        g_string_append_printf(text,
                               "\nRank %d's send of %" PRIu64 " bytes waits because it is larger than S.",
                               unbuffered->rank, unbuffered->post.message.bytes);
    else if (unbuffered != NULL && stuck->job->settings->detached_below == 0)
        g_string_append_printf(text,
                               "\nBuffering would have freed rank %d's send of %" PRIu64
                               " bytes, but this platform buffers no sends (smpi/send-is-detached-thresh).",
                               unbuffered->rank, unbuffered->post.message.bytes);
    else if (unbuffered != NULL)
        g_string_append_printf(
            text,
            "\nBuffering would have freed rank %d's send of %" PRIu64 " bytes, but this platform "
            "buffers only sends below %" PRIu64 " bytes (smpi/send-is-detached-thresh).",
            unbuffered->rank, unbuffered->post.message.bytes, stuck->job->settings->detached_below);
    if (origin->lacks_sendrecv_tags && first_blocker(stuck, is_in_sendrecv) != NULL)
        g_string_append(
            text, "\nThe trace may be at fault: TI traces record no tags for sendRecv, so 0 is used, and "
                  "leave out a sendRecv that has MPI_PROC_NULL on one side.");
    if (origin->lacks_void_receives && first_blocker(stuck, may_be_void) != NULL)
        g_string_append(
            text, "\nThe trace may be at fault: TI traces leave out MPI_Cancel, and write an irecv from "
                  "MPI_PROC_NULL as one from any rank. If that is so, give the irecv the source -666.");
    if (origin->unrecorded != NULL)
        g_string_append(text, "\nThe trace may be at fault: it does not hold some of the program's calls.");
}

void rh_describe_deadlock(GString *text, const rh_job_context *job, const GArray *unmatched) {
    int ranks = job->definitions->ranks;
    deadlock stuck = {job, ranks, g_new0(GSList *, (size_t)ranks)};
    for (guint i = unmatched->len; i-- > 0;) {
        rh_unmatched *transfer = &g_array_index(unmatched, rh_unmatched, i);
        if (holds_up_its_rank(&stuck, transfer))
            stuck.blockers[transfer->rank] = g_slist_prepend(stuck.blockers[transfer->rank], transfer);
    }
    list_stuck_ranks(text, &stuck);
    describe_cycle(text, &stuck);
    suggest_causes(text, &stuck);
    for (int rank = 0; rank < ranks; rank++)
        g_slist_free(stuck.blockers[rank]);
    g_free(stuck.blockers);
}
