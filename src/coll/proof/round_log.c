#include "coll/proof/round_log.h"

#include "coll/proof/dry_run.h"

#include <string.h>

typedef struct {
    rh_round_log *round_log;
    uint64_t cuts[RH_MOST_ROUND_LOG_COLUMNS + 2]; /* of a vector, in order, from 0 to its end */
    int cut_count;
    uint64_t steps[RH_MOST_ROUND_LOG_ROUNDS + 1]; /* that have a message, in order */
    int step_count;
} telling;

static rh_collective collective_of(const rh_round_log *round_log) {
    return round_log->test_case->shape.collective;
}

/* Keeps a sorted set. One that is full is beyond its limit. */
static int place_in(uint64_t *set, int *count, int room, uint64_t value) {
    int index = 0;
    while (index < *count && set[index] < value)
        index++;
    if ((index == *count || set[index] != value) && *count < room) {
        memmove(set + index + 1, set + index, (size_t)((*count)++ - index) * sizeof *set);
        set[index] = value;
    }
    return index;
}

static bool is_told(const telling *told, const rh_delivery *delivery) {
    return delivery->bytes > 0 || collective_of(told->round_log) == RH_BARRIER || delivery->is_signal ||
           delivery->is_lost;
}

static void survey(void *context, const rh_delivery *delivery) {
    telling *told = context;
    if (!is_told(told, delivery))
        return;
    place_in(told->steps, &told->step_count, G_N_ELEMENTS(told->steps), (uint64_t)delivery->step);
    for (guint i = 0; rh_collective_has_vector(collective_of(told->round_log)) && i < delivery->extents->len;
         i++) {
        rh_symbolic_extent run = g_array_index(delivery->extents, rh_symbolic_extent, i);
        place_in(told->cuts, &told->cut_count, G_N_ELEMENTS(told->cuts), run.origin);
        place_in(told->cuts, &told->cut_count, G_N_ELEMENTS(told->cuts), run.origin + run.bytes);
    }
}

static void add_data(const telling *told, rh_holding *holding, uint64_t origin, uint64_t bytes,
                     uint64_t ranks) {
    const rh_test_case *test_case = told->round_log->test_case;
    rh_collective collective = test_case->shape.collective;
    int owner = __builtin_ctzll(ranks);
    if (collective == RH_BARRIER) {
        holding->of[0] |= ranks;
    } else if (rh_collective_has_vector(collective)) {
        for (int column = 0; column < told->round_log->columns; column++)
            holding->of[column] |=
                told->cuts[column] >= origin && told->cuts[column] < origin + bytes ? ranks : 0;
    } else if (rh_has_input_blocks(collective)) {
        for (uint64_t at = origin; at < origin + bytes;)
            holding->of[rh_test_case_block_at(test_case, owner, at, &at)] |= ranks;
    } else if (bytes > 0) {
        holding->of[owner] |= ranks;
    }
}

static void note_message(void *context, const rh_delivery *delivery) {
    telling *told = context;
    if (!is_told(told, delivery))
        return;
    rh_round_log_message message = {place_in(told->steps, &told->step_count, 0, (uint64_t)delivery->step) + 1,
                                    delivery->from,
                                    delivery->to,
                                    delivery->bytes,
                                    delivery->extra,
                                    {{0}},
                                    delivery->is_lost};
    for (guint i = 0; i < delivery->extents->len; i++) {
        rh_symbolic_extent run = g_array_index(delivery->extents, rh_symbolic_extent, i);
        add_data(told, &message.carried, run.origin, run.bytes, rh_sum_at(delivery->sums, run.sum)->ranks[0]);
    }
    g_array_append_val(told->round_log->messages, message);
}

static int in_telling_order(const void *a, const void *b) {
    const rh_round_log_message *first = a;
    const rh_round_log_message *second = b;
    return first->round != second->round ? first->round - second->round : first->from - second->from;
}

static uint64_t ranks_between(int first, int end) {
    return end > first ? UINT64_MAX >> (64 - (end - first)) << first : 0;
}

static void set_out(telling *told, int rank) {
    rh_round_log *round_log = told->round_log;
    const rh_call *call = &round_log->test_case->calls[rank];
    uint64_t bytes = call->collective == RH_BCAST && rank == call->root ? rh_call_bytes(call)
                                                                        : rh_call_input_bytes(call, rank);
    add_data(told, &round_log->held[rank], 0, bytes, UINT64_C(1) << rank);
    g_autoptr(GArray) expectations = g_array_new(FALSE, FALSE, sizeof(rh_expectation));
    rh_test_case_expect(round_log->test_case, rank, expectations);
    if (call->collective == RH_BARRIER)
        round_log->wanted[rank].of[0] = ranks_between(0, call->ranks);
    for (guint i = 0; i < expectations->len; i++) {
        rh_expectation wanted = g_array_index(expectations, rh_expectation, i);
        add_data(told, &round_log->wanted[rank], wanted.origin, wanted.bytes,
                 ranks_between(wanted.first, wanted.end));
    }
}

/* Steps back over a round's messages, which end before index `end`, and returns where they start. */
static guint undo_round(const rh_round_log *round_log, int round, guint end, rh_holding *needed) {
    guint first = end;
    for (; first > 0 && rh_round_log_message_at(round_log, first - 1)->round == round; first--) {
        const rh_round_log_message *message = rh_round_log_message_at(round_log, first - 1);
        for (int column = 0; column < round_log->columns; column++)
            needed[message->to].of[column] &= ~message->carried.of[column];
    }
    for (guint i = first; i < end; i++) {
        const rh_round_log_message *message = rh_round_log_message_at(round_log, i);
        for (int column = 0; column < round_log->columns; column++)
            needed[message->from].of[column] |= message->carried.of[column];
    }
    return first;
}

/* A rank keeps what it will send or end with, unless a later message brings that back. */
static void forget_what_is_spent(rh_round_log *round_log) {
    int ranks = round_log->test_case->shape.ranks;
    rh_holding *needed = g_memdup2(round_log->wanted, (size_t)ranks * sizeof *needed);
    guint end = round_log->messages->len;
    for (int round = round_log->rounds; round > 0; round--) {
        for (int rank = 0; rank < ranks; rank++) {
            for (int column = 0; column < round_log->columns; column++)
                round_log->held[round * ranks + rank].of[column] &= needed[rank].of[column];
        }
        end = undo_round(round_log, round, end, needed);
    }
    g_free(needed);
}

static void follow_holdings(telling *told) {
    rh_round_log *round_log = told->round_log;
    int ranks = round_log->test_case->shape.ranks;
    uint64_t sent[RH_MOST_ROUND_LOG_RANKS] = {0};
    round_log->held = g_new0(rh_holding, (size_t)(round_log->rounds + 1) * (size_t)ranks);
    round_log->wanted = g_new0(rh_holding, (size_t)ranks);
    for (int rank = 0; rank < ranks; rank++)
        set_out(told, rank);
    guint next = 0;
    for (int round = 1; round <= round_log->rounds; round++) {
        rh_holding *held = round_log->held + (ptrdiff_t)round * ranks;
        memcpy(held, held - ranks, (size_t)ranks * sizeof *held);
        for (; next < round_log->messages->len && rh_round_log_message_at(round_log, next)->round == round;
             next++) {
            const rh_round_log_message *message = rh_round_log_message_at(round_log, next);
            for (int column = 0; column < round_log->columns && !message->is_lost; column++)
                held[message->to].of[column] |= message->carried.of[column];
            round_log->bytes += message->bytes;
            sent[message->from] += message->bytes;
            round_log->busiest_bytes = MAX(round_log->busiest_bytes, sent[message->from]);
        }
    }
    /* Copies of a broadcast or an allgather, and news, are never spent. */
    if (round_log->fault == NULL &&
        !rh_collective_is_in(collective_of(round_log), RH_FOR(RH_BARRIER) | RH_FOR(RH_BCAST) | RH_ALLGATHERS))
        forget_what_is_spent(round_log);
}

bool rh_round_log_tell(rh_round_log *round_log, const rh_test_case *test_case, rh_place place,
                       GError **error) {
    *round_log = (rh_round_log){.test_case = test_case,
                                .messages = g_array_new(FALSE, FALSE, sizeof(rh_round_log_message))};
    rh_collective collective = test_case->shape.collective;
    telling told = {round_log, {0, MAX(1, rh_call_bytes(test_case->calls))}, 2, {0}, 0};
    round_log->fault = rh_dry_run(test_case, survey, &told);
    round_log->rounds = told.step_count;
    round_log->columns = rh_collective_has_vector(collective) ? told.cut_count - 1 : test_case->shape.ranks;
    if (collective == RH_NEIGHBOR_ALLTOALL)
        round_log->columns = (int)test_case->calls->destinations.count;
    if (round_log->rounds > RH_MOST_ROUND_LOG_ROUNDS || round_log->columns > RH_MOST_ROUND_LOG_COLUMNS)
        return rh_refuse(error, place,
                         "this passes the limits of %d rounds and %d pieces; take fewer ranks or segments",
                         RH_MOST_ROUND_LOG_ROUNDS, RH_MOST_ROUND_LOG_COLUMNS);
    g_free(rh_dry_run(test_case, note_message, &told));
    g_array_sort(round_log->messages, in_telling_order);
    follow_holdings(&told);
    return true;
}

void rh_round_log_clear(rh_round_log *round_log) {
    g_clear_pointer(&round_log->messages, g_array_unref);
    g_free(round_log->held);
    g_free(round_log->wanted);
    g_free(round_log->fault);
}

const char *rh_round_log_column_word(const rh_round_log *round_log) {
    if (collective_of(round_log) == RH_BARRIER)
        return "news";
    return rh_collective_has_vector(collective_of(round_log)) ? "piece" : "block";
}

static void append_columns(GString *text, const rh_round_log *round_log, uint64_t columns) {
    if (collective_of(round_log) == RH_BARRIER) {
        g_string_append(text, "news");
    } else if (rh_collective_has_vector(collective_of(round_log)) &&
               columns == ranks_between(0, round_log->columns)) {
        g_string_append(text, "the vector");
    } else {
        g_string_append_printf(text, "%s%s ", rh_round_log_column_word(round_log),
                               (columns & (columns - 1)) != 0 ? "s" : "");
        rh_append_set(text, &columns, round_log->columns);
    }
}

char *rh_round_log_describe(const rh_round_log *round_log, const rh_holding *holding, bool has_ranks) {
    rh_collective collective = collective_of(round_log);
    has_ranks = has_ranks && rh_round_log_mixes_ranks(collective);
    GString *text = g_string_new(NULL);
    uint64_t described = 0;
    for (int first = 0; first < round_log->columns; first++) {
        if (holding->of[first] == 0 || (described >> first & 1) != 0)
            continue;
        uint64_t alike = 0;
        for (int column = first; column < round_log->columns; column++)
            alike |=
                (uint64_t)(has_ranks ? holding->of[column] == holding->of[first] : holding->of[column] != 0)
                << column;
        append_columns(g_string_append(text, described != 0 ? "; " : ""), round_log, alike);
        if (has_ranks)
            rh_append_ranks(g_string_append(text, " of "), &holding->of[first],
                            round_log->test_case->shape.ranks);
        described |= alike;
    }
    return g_string_free(g_string_append(text, described == 0 ? "nothing" : ""), FALSE);
}

const char *rh_round_log_extra(const rh_round_log *round_log, int round) {
    for (guint i = 0; i < round_log->messages->len; i++) {
        if (rh_round_log_message_at(round_log, i)->round == round &&
            rh_round_log_message_at(round_log, i)->extra != NULL)
            return rh_round_log_message_at(round_log, i)->extra;
    }
    return NULL;
}
