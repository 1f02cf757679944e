/* What is left when nothing more can happen: stuck ranks, calls that others never made, unreceived messages.
 */
#include "sim/transfer.h"
#include "sim/window.h"

#include <inttypes.h>

enum {
    MOST_RANKS_LISTED = 1000,
    MOST_TRANSFERS_LISTED = 3,
    MOST_CYCLE_MEMBERS_LISTED = 32,
};

/* By rank: the unmatched transfers that it waits for, oldest first. */
typedef struct {
    const rh_sim *sim;
    GSList **blockers;
} deadlock;

static int owner_of(const rh_transfer *transfer) {
    return transfer->is_send ? transfer->posting.envelope.source : transfer->posting.envelope.destination;
}

static int peer_of(const rh_transfer *transfer) {
    return transfer->is_send ? transfer->posting.envelope.destination : transfer->posting.envelope.source;
}

static bool holds_up_its_rank(const rh_transfer *transfer) {
    const rh_tally *tally = transfer->tally;
    if (tally == NULL || tally == &transfer->sim->freed_requests)
        return false;
    /* Which of its requests a pausing rank waits for, only the program knows. */
    return rh_rank_is_pausing(&transfer->sim->ranks[owner_of(transfer)]) ||
           (tally->waiter != NULL && !tally->waiter->in_background);
}

static void describe_peer(GString *text, const rh_sim *sim, int peer) {
    if (peer == RH_ANY_SOURCE)
        g_string_append(text, "any rank");
    else
        g_string_append_printf(text, "rank %d%s", peer,
                               sim->ranks[peer].has_ended ? " (which has ended)" : "");
}

static void describe_tag(GString *text, int tag) {
    if (tag == RH_ANY_TAG)
        g_string_append(text, " with any tag");
    else
        g_string_append_printf(text, " with tag %d", tag);
}

static void describe_transfer(GString *text, const rh_rank *rank, const rh_transfer *transfer) {
    if (transfer->is_send)
        g_string_append_printf(text, "to send %" PRIu64 " bytes to ", transfer->bytes);
    else
        g_string_append(text, "to receive from ");
    describe_peer(text, rank->sim, peer_of(transfer));
    if (transfer->is_of_collective)
        g_string_append_printf(text, " in %s", transfer->call);
    else
        describe_tag(text, transfer->posting.envelope.tag);
    if (!transfer->is_of_collective &&
        transfer->posting.envelope.context != rh_message_context(RH_COMM_WORLD))
        g_string_append_printf(
            text, " on communicator %s",
            rh_comm_defined(rh_sim_definitions(rank->sim), transfer->posting.envelope.context / 2)->name);
    if (transfer->place.line == rank->action.place.line)
        return;
    if (rank->sim->scenario.live != NULL)
        rh_place_append_aside(text, transfer->place);
    else
        g_string_append_printf(text, ", posted on line %" PRIu64, transfer->place.line);
}

static bool waits_to_probe(const rh_rank *rank) {
    return rank->is_probing || (rh_rank_is_pausing(rank) && rank->action.kind == RH_ACTION_PROBE);
}

static bool waits_on_window(const rh_rank *rank) {
    return rank->is_parked && !rank->is_probing && !rh_rank_is_pausing(rank);
}

static void describe_rank(GString *text, const rh_rank *rank, GSList *blockers) {
    g_string_append_c(text, '\n');
    rh_place_append(text, rank->action.place);
    g_string_append_printf(text, "rank %d waits ", rank->number);
    if (waits_to_probe(rank)) {
        g_string_append(text, "to probe a message from ");
        describe_peer(text, rank->sim, rank->action.recv.peer);
        describe_tag(text, rank->action.recv.tag);
    }
    if (waits_on_window(rank))
        rh_window_describe_wait(rank, text);
    for (int listed = 0; blockers != NULL && listed < MOST_TRANSFERS_LISTED; blockers = blockers->next) {
        g_string_append(text, listed++ > 0 || waits_to_probe(rank) ? "; and " : "");
        describe_transfer(text, rank, blockers->data);
    }
    if (g_str_has_suffix(text->str, " waits "))
        g_string_append(text, "for a window to change");
    if (blockers != NULL)
        g_string_append_printf(text, "; and for %u more", g_slist_length(blockers));
}

static void describe_cycle(GString *text, const int *members, int count) {
    g_string_append_printf(text, "\nThe cycle: rank %d", members[0]);
    for (int i = 1; i < MIN(count, MOST_CYCLE_MEMBERS_LISTED); i++)
        g_string_append_printf(text, " -> %d", members[i]);
    if (count > MOST_CYCLE_MEMBERS_LISTED)
        g_string_append_printf(text, " -> (%d more)", count - MOST_CYCLE_MEMBERS_LISTED);
    g_string_append_printf(text, " -> %d, each waiting for the next.", members[0]);
}

/* The next rank that `rank` waits for, or -1. It uses up the rank's entry in `unexplored`. */
static int next_awaited(const rh_rank *rank, GSList **unexplored, bool is_first_visit) {
    if (waits_to_probe(rank))
        return is_first_visit ? MAX(-1, rank->action.recv.peer) : -1;
    if (waits_on_window(rank))
        return is_first_visit ? rh_window_describe_wait(rank, NULL) : -1;
    while (*unexplored != NULL) {
        int peer = peer_of((*unexplored)->data);
        *unexplored = (*unexplored)->next;
        if (peer >= 0)
            return peer;
    }
    return -1;
}

/* A depth-first search, with its own stack because a ring may have a million ranks. */
typedef struct {
    GSList **unexplored;
    int *path;
    int *depth_of; /* by rank: its place on the path, from 1 */
} search;

enum {
    UNSEEN = 0,
    EXPLORED = -1,
};

static bool find_cycle_from(GString *text, const rh_sim *sim, const search *state, int start) {
    int depth = 0;
    for (int next = start;;) {
        bool is_new = next >= 0 && state->depth_of[next] == UNSEEN;
        if (next >= 0 && state->depth_of[next] > 0) {
            describe_cycle(text, state->path + state->depth_of[next] - 1, depth - state->depth_of[next] + 1);
            return true;
        }
        if (is_new) {
            state->path[depth++] = next;
            state->depth_of[next] = depth;
        } else if (next < 0) {
            state->depth_of[state->path[--depth]] = EXPLORED;
        }
        if (depth == 0)
            return false;
        int rank = state->path[depth - 1];
        next = next_awaited(&sim->ranks[rank], &state->unexplored[rank], is_new);
    }
}

static void find_cycle(GString *text, const deadlock *stuck) {
    size_t ranks = (size_t)stuck->sim->rank_count;
    search state = {g_memdup2(stuck->blockers, ranks * sizeof(GSList *)), g_new0(int, ranks),
                    g_new0(int, ranks)};
    int start = 0;
    while (start < (int)ranks && !find_cycle_from(text, stuck->sim, &state, start))
        start++;
    g_free(state.unexplored);
    g_free(state.path);
    g_free(state.depth_of);
}

static const rh_transfer *first_blocker(const deadlock *stuck, bool (*fits)(const rh_transfer *transfer)) {
    for (int rank = 0; rank < stuck->sim->rank_count; rank++) {
        for (GSList *link = stuck->blockers[rank]; link != NULL; link = link->next) {
            if (fits(link->data))
                return link->data;
        }
    }
    return NULL;
}

static const rh_rank *rank_of(const rh_transfer *transfer) {
    return &transfer->sim->ranks[owner_of(transfer)];
}

static bool lacks_a_buffer(const rh_transfer *transfer) {
    return transfer->is_send && transfer->mode == RH_SEND_STANDARD &&
           !transfer->sim->ranks[peer_of(transfer)].has_ended;
}

static bool is_in_sendrecv(const rh_transfer *transfer) {
    return rank_of(transfer)->action.kind == RH_ACTION_SENDRECV;
}

/* A non-blocking receive from any source, or one that is still open after the rank's last action. */
static bool may_be_void(const rh_transfer *transfer) {
    const rh_rank *rank = rank_of(transfer);
    bool is_in_wait = rank->action.kind == RH_ACTION_WAIT || rank->action.kind == RH_ACTION_WAIT_ALL;
    return !transfer->is_send && !transfer->is_of_collective && is_in_wait &&
           (peer_of(transfer) == RH_ANY_SOURCE || rank->then != NULL);
}

static void suggest_causes(GString *text, const deadlock *stuck) {
    const rh_source *source = stuck->sim->scenario.source;
    const rh_transfer *unbuffered = first_blocker(stuck, lacks_a_buffer);
    if (unbuffered != NULL)
        g_string_append_printf(text,
                               "\nBuffering would have freed rank %d's send of %" PRIu64
                               " bytes, but this platform "
                               "buffers only sends below %" PRIu64 " bytes (smpi/send-is-detached-thresh).",
                               owner_of(unbuffered), unbuffered->bytes, stuck->sim->settings->detached_below);
    if (source->origin.lacks_sendrecv_tags && first_blocker(stuck, is_in_sendrecv) != NULL)
        g_string_append(
            text, "\nThe trace may be at fault: TI traces record no tags for sendRecv, so 0 is used, and "
                  "leave out a sendRecv that has MPI_PROC_NULL on one side.");
    if (source->origin.lacks_void_receives && first_blocker(stuck, may_be_void) != NULL)
        g_string_append(
            text, "\nThe trace may be at fault: TI traces leave out MPI_Cancel, and write an irecv from "
                  "MPI_PROC_NULL as one from any rank. If that is so, give the irecv the source -666.");
    if (source->origin.unrecorded != NULL)
        g_string_append(text, "\nThe trace may be at fault: it does not hold some of the program's calls.");
}

static void describe_deadlock(GString *text, const rh_sim *sim, const GPtrArray *leftovers) {
    int ranks = sim->rank_count;
    deadlock stuck = {sim, g_new0(GSList *, (size_t)ranks)};
    for (guint i = leftovers->len; i-- > 0;) {
        rh_transfer *transfer = rh_transfer_of(leftovers->pdata[i]);
        if (holds_up_its_rank(transfer))
            stuck.blockers[owner_of(transfer)] =
                g_slist_prepend(stuck.blockers[owner_of(transfer)], transfer);
    }
    int count = ranks - sim->ended_ranks;
    g_string_append_printf(text, "deadlock: %d of %d ranks cannot go on", count, ranks);
    for (int rank = 0, listed = 0; rank < ranks && listed < MOST_RANKS_LISTED; rank++) {
        if (!sim->ranks[rank].has_ended) {
            describe_rank(text, &sim->ranks[rank], stuck.blockers[rank]);
            listed++;
        }
    }
    if (count > MOST_RANKS_LISTED)
        g_string_append_printf(text, "\n...and %d more ranks.", count - MOST_RANKS_LISTED);
    find_cycle(text, &stuck);
    suggest_causes(text, &stuck);
    for (int rank = 0; rank < ranks; rank++)
        g_slist_free(stuck.blockers[rank]);
    g_free(stuck.blockers);
}

/* Only sends that are detached, and what was freed, can outlive their ranks. */
static void report_unreceived(rh_sim *sim, const rh_transfer *send) {
    if (send->is_of_collective)
        (void)rh_program_failed(&sim->error, send->place,
                                "mismatched collectives: in %s, rank %d sends %" PRIu64
                                " bytes to rank %d, which expects none",
                                send->call, owner_of(send), send->bytes, peer_of(send));
    else
        rh_note_recurring(sim->scenario.notes, send->place,
                          "rank %d never receives this message from rank %d with tag %d%s", peer_of(send),
                          owner_of(send), send->posting.envelope.tag,
                          sim->scenario.live == NULL ? "; the trace may be incomplete" : "");
}

static char *describe_missed_call(const rh_sim *sim) {
    char *text = NULL;
    for (guint id = 0; id < sim->comms->len && text == NULL; id++)
        text =
            sim->comms->pdata[id] != NULL ? rh_comm_describe_missed_call(sim->comms->pdata[id], sim) : NULL;
    return text != NULL ? text : rh_windows_describe_missed_call(sim);
}

/* The partners of its last calls were never recorded. */
static void end_incomplete_trace(rh_sim *sim) {
    int stuck = sim->rank_count - sim->ended_ranks;
    if (stuck == 0)
        return;
    for (rh_rank *rank = sim->ranks; rank < sim->ranks + sim->rank_count; rank++) {
        if (rank->has_ended)
            continue;
        if (sim->rank_count - sim->ended_ranks == stuck)
            rh_note(sim->scenario.notes, rank->action.place,
                    "the replay ends with %d of %d ranks waiting for calls that the incomplete trace lacks; "
                    "rank %d is one",
                    stuck, sim->rank_count, rank->number);
        rh_rank_end(rank);
    }
}

void rh_sim_check_ending(rh_sim *sim) {
    if (sim->scenario.source->origin.is_incomplete) {
        end_incomplete_trace(sim);
        return;
    }
    g_autoptr(GPtrArray) leftovers = rh_matching_leftovers(&sim->matching);
    g_autofree char *missed_call = describe_missed_call(sim);
    g_autoptr(GString) text = g_string_new(missed_call);
    if (sim->ended_ranks < sim->rank_count) {
        g_string_append(text, text->len > 0 ? "\n" : "");
        describe_deadlock(text, sim, leftovers);
    }
    if (text->len > 0)
        (void)rh_program_failed(&sim->error, RH_NOWHERE, "%s", text->str);
    for (guint i = 0; i < leftovers->len && sim->error == NULL; i++) {
        if (rh_transfer_of(leftovers->pdata[i])->is_send)
            report_unreceived(sim, rh_transfer_of(leftovers->pdata[i]));
    }
}
