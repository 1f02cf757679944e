#include "trace/goal/goal.h"

#include "base/limits.h"
#include "trace/goal/labels.h"

#include <glib/gstdio.h>
#include <inttypes.h>

enum {
    LINES_PER_REPORT = 1 << 14
};

static const int64_t LONGEST_CALC = INT64_C(1000000000000000000);

typedef struct {
    rh_goal_scanner scanner;
    rh_graph_builder *builder;
    int ranks;
    /* Of the block that is open. */
    rh_goal_labels *labels;
    int rank;
    uint32_t operations;
    /* GOAL's tags have 32 bits and ours 31, so the large ones are renumbered from the top down. */
    GHashTable *large_tags;
    int64_t highest_small_tag;
    GError **error;
} reader;

bool rh_goal_recognises(const char *path) {
    rh_goal_scanner scanner = {0};
    bool is_goal = rh_lines_open(&scanner.lines, path, NULL) && rh_goal_next_line(&scanner, NULL) &&
                   rh_goal_token_is(scanner.token, "num_ranks");
    rh_lines_close(&scanner.lines);
    return is_goal || g_regex_match_simple("\\.goal$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool take_number(reader *reading, const char *what, int64_t least, int64_t most, int64_t *value) {
    return rh_goal_take_number(&reading->scanner, what, least, most, value, reading->error);
}

__attribute__((always_inline)) static inline bool expect(reader *reading, const char *word,
                                                         const char *expected) {
    return rh_goal_take(&reading->scanner, word) ||
           rh_goal_refuse_token(&reading->scanner, expected, reading->error);
}

static bool read_tag(reader *reading, int64_t least, int32_t *tag) {
    int64_t number = 0;
    if (!take_number(reading, "a tag", least, UINT32_MAX - 1, &number))
        return false;
    if (number <= INT32_MAX) {
        reading->highest_small_tag = MAX(reading->highest_small_tag, number);
    } else {
        /* NOLINTBEGIN(performance-no-int-to-ptr) */
        void *key = GUINT_TO_POINTER((guint)number);
        if (!g_hash_table_contains(reading->large_tags, key))
            g_hash_table_insert(reading->large_tags, key,
                                GUINT_TO_POINTER(INT32_MAX - g_hash_table_size(reading->large_tags)));
        number = GPOINTER_TO_UINT(g_hash_table_lookup(reading->large_tags, key));
        /* NOLINTEND(performance-no-int-to-ptr) */
    }
    *tag = (int32_t)number;
    return reading->highest_small_tag <= INT32_MAX - g_hash_table_size(reading->large_tags) ||
           rh_refuse(reading->error, reading->scanner.lines.place,
                     "tags of 2^31 or more cannot be told from those just below, and this schedule has both");
}

static bool read_message(reader *reading, bool is_send, rh_side *side) {
    int64_t bytes = 0;
    int64_t peer = 0;
    bool is_read = take_number(reading, "a size in bytes", 0, (int64_t)RH_MAX_BUFFER_BYTES, &bytes) &&
                   expect(reading, "b", "'b' after the size") &&
                   expect(reading, is_send ? "to" : "from", is_send ? "'to'" : "'from'") &&
                   take_number(reading, "a rank", is_send ? 0 : RH_ANY_SOURCE, reading->ranks - 1, &peer);
    *side = (rh_side){(int32_t)peer, 0, (uint64_t)bytes};
    return is_read;
}

static bool read_unit(reader *reading, const char *what, uint8_t *unit) {
    int64_t number = 0;
    bool is_read = take_number(reading, what, 0, RH_MOST_CPUS - 1, &number);
    *unit = (uint8_t)number;
    return is_read;
}

static bool is_at_statement_end(const reader *reading) {
    return reading->scanner.token.length == 0 || *reading->scanner.token.text == '}';
}

/* `side` is NULL for a calc. */
static bool read_options(reader *reading, rh_side *side, bool is_send, rh_graph_operation *traits) {
    rh_goal_scanner *scanner = &reading->scanner;
    bool has_tag = side == NULL;
    bool has_nic = side == NULL;
    bool has_cpu = false;
    bool is_read = true;
    while (is_read && !is_at_statement_end(reading)) {
        if (!has_tag && (has_tag = rh_goal_take(scanner, "tag")))
            is_read = read_tag(reading, is_send ? 0 : RH_ANY_TAG, &side->tag);
        else if (!has_cpu && (has_cpu = rh_goal_take(scanner, "cpu")))
            is_read = read_unit(reading, "a CPU", &traits->cpu);
        else if (!has_nic && (has_nic = rh_goal_take(scanner, "nic")))
            is_read = read_unit(reading, "a NIC", &traits->nic);
        else
            return rh_goal_refuse_token(scanner,
                                        side != NULL ? "tag, cpu or nic, once each, or the line's end"
                                                     : "cpu, or the line's end",
                                        reading->error);
    }
    return is_read;
}

static bool is_verb(rh_goal_token token) {
    return rh_goal_token_is(token, "send") || rh_goal_token_is(token, "recv") ||
           rh_goal_token_is(token, "calc");
}

static bool read_operation(reader *reading, rh_goal_token verb) {
    rh_action action = {.kind = RH_ACTION_COMPUTE_SECONDS, .place = reading->scanner.lines.place};
    rh_graph_operation traits = {0};
    if (rh_goal_token_is(verb, "calc")) {
        int64_t nanoseconds = 0;
        if (!take_number(reading, "nanoseconds", 0, LONGEST_CALC, &nanoseconds) ||
            !read_options(reading, NULL, false, &traits))
            return false;
        action.amount = (double)nanoseconds / 1e9;
    } else {
        bool is_send = rh_goal_token_is(verb, "send");
        rh_side *side = is_send ? &action.send : &action.recv;
        action.kind = is_send ? RH_ACTION_SEND : RH_ACTION_RECV;
        if (!read_message(reading, is_send, side) || !read_options(reading, side, is_send, &traits))
            return false;
    }
    reading->operations++;
    return rh_graph_builder_add(reading->builder, reading->rank, &action, traits, reading->error);
}

static bool read_dependency(reader *reading, rh_goal_token waiting, bool is_from_start) {
    rh_goal_scanner *scanner = &reading->scanner;
    if (!rh_goal_token_is_name(scanner->token))
        return rh_goal_refuse_token(scanner, "a label", reading->error);
    rh_goal_labels_require(reading->labels, waiting, scanner->token, is_from_start, scanner->lines.place);
    rh_goal_next_token(scanner);
    return is_at_statement_end(reading) || rh_goal_refuse_token(scanner, "the line's end", reading->error);
}

static bool read_statement(reader *reading) {
    rh_goal_scanner *scanner = &reading->scanner;
    rh_goal_token first = scanner->token;
    if (!rh_goal_token_is_name(first))
        return rh_goal_refuse_token(scanner, "a label, send, recv, calc or '}'", reading->error);
    rh_goal_next_token(scanner);
    if (rh_goal_take(scanner, ":")) {
        rh_goal_token verb = scanner->token;
        if (!is_verb(verb))
            return rh_goal_refuse_token(scanner, "send, recv or calc", reading->error);
        rh_goal_next_token(scanner);
        return rh_goal_labels_define(reading->labels, first, reading->operations, scanner->lines.place,
                                     reading->error) &&
               read_operation(reading, verb);
    }
    bool is_from_start = rh_goal_take(scanner, "irequires");
    if (is_from_start || rh_goal_take(scanner, "requires"))
        return read_dependency(reading, first, is_from_start);
    if (is_verb(first))
        return read_operation(reading, first);
    if (rh_goal_token_is(first, "rank"))
        return rh_refuse(reading->error, scanner->lines.place, "the block of rank %d lacks its '}'",
                         reading->rank);
    scanner->token =
        scanner->token.length > 0 && !rh_goal_token_is_name(scanner->token) ? first : scanner->token;
    return rh_goal_refuse_token(scanner, "send, recv or calc, or after a label ':', requires or irequires",
                                reading->error);
}

/* False at the end of the file. */
static bool has_token(reader *reading) {
    return reading->scanner.token.length > 0 || rh_goal_next_line(&reading->scanner, reading->error);
}

static bool read_block(reader *reading, rh_progress *progress, double file_bytes) {
    rh_goal_scanner *scanner = &reading->scanner;
    int64_t rank = 0;
    if (!expect(reading, "rank", "'rank'") || !take_number(reading, "a rank", 0, reading->ranks - 1, &rank))
        return false;
    if (rh_graph_builder_source(reading->builder)->graphs->of_rank[rank].operations != NULL)
        return rh_refuse(reading->error, scanner->lines.place, "rank %" PRId64 " already has a block", rank);
    g_autoptr(rh_goal_labels) labels = reading->labels = rh_goal_labels_new();
    reading->rank = (int)rank;
    reading->operations = 0;
    bool is_open = has_token(reading) && expect(reading, "{", "'{'");
    while (is_open && has_token(reading)) {
        if (rh_goal_take(scanner, "}"))
            return rh_goal_labels_end_rank(labels, reading->builder, reading->rank, scanner->lines.place.file,
                                           reading->error);
        is_open = read_statement(reading);
        if (scanner->lines.place.line % LINES_PER_REPORT == 0)
            rh_progress_report(progress, "reading", (double)scanner->lines.bytes_read / file_bytes);
    }
    return rh_refuse(reading->error, scanner->lines.place,
                     "the file stops here, inside the block of rank %d; it is cut short, or lacks a '}'",
                     reading->rank);
}

static rh_source *read_blocks(reader *reading, rh_progress *progress) {
    GStatBuf file;
    double bytes = g_stat(reading->scanner.lines.place.file, &file) == 0 ? (double)file.st_size : 1;
    while (has_token(reading) && read_block(reading, progress, bytes))
        continue;
    const rh_graphs *graphs = rh_graph_builder_source(reading->builder)->graphs;
    for (int rank = 0; rank < reading->ranks && *reading->error == NULL; rank++) {
        if (graphs->of_rank[rank].operations == NULL)
            (void)rh_refuse(
                reading->error, reading->scanner.lines.place,
                "the file stops here with no block for rank %d of %d; if it is not cut short, add "
                "'rank %d { }'",
                rank, reading->ranks, rank);
    }
    return *reading->error == NULL ? rh_graph_builder_finish(reading->builder, reading->error) : NULL;
}

rh_source *rh_goal_read(const char *path, rh_progress *progress, GError **error) {
    g_autoptr(GHashTable) large_tags = g_hash_table_new(NULL, NULL);
    reader reading = {.large_tags = large_tags, .error = error};
    rh_source *source = NULL;
    int64_t ranks = 0;
    if (rh_lines_open(&reading.scanner.lines, path, error) &&
        (has_token(&reading) || rh_refuse(error, ((rh_place){path, 0}), "the schedule is empty")) &&
        expect(&reading, "num_ranks", "'num_ranks' first") &&
        take_number(&reading, "the number of ranks", 1, RH_MAX_RANKS, &ranks)) {
        g_autoptr(rh_graph_builder) builder = reading.builder = rh_graph_builder_new((int)ranks);
        reading.ranks = (int)ranks;
        source = read_blocks(&reading, progress);
    }
    rh_lines_close(&reading.scanner.lines);
    return source;
}
