#include "trace/native/native.h"

#include "action/history.h"
#include "base/lines.h"
#include "base/ordering.h"
#include "trace/native/call.h"
#include "trace/native/numbers.h"
#include "trace/store.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    LINES_TO_RECOGNISE = 32,
    LINES_PER_REPORT = 1 << 14,
    /* The most actions and list values that a file may expand to. Otherwise `all` and ranges would let a few
     * lines fill the disk. */
    MOST_EXPANSION = 1 << 28,
    /* Past this much, the whole file is counted before more is stored, so that one beyond the limit is
     * refused quickly. */
    EXPANSION_TO_COUNT_AHEAD = 1 << 21,
};

typedef struct {
    rh_lines lines;
    rh_statement statement;
    rh_header header;
    rh_text_call call;
    rh_store *store;
    GArray *histories; /* of rh_history, by stream's index */
    GArray *ranks;     /* those that the line selects */
    int stream;        /* of each of them */
    uint64_t expansion;
    bool only_counts, was_counted;
    GError **error;
} reader;

/* No line of a TI trace, nor a likely name in a TI index, looks like this. */
static bool is_plainly_ours(const char *line) {
    return g_regex_match_simple("^(rehearse\\S*( trace)?\\s+\\d+\\s*$|ranks\\s+\\d+\\s*(#|$)|"
                                "(all|\\d[-\\d,:]*)(/\\d+)?\\s+\\w+\\s+\\w+\\s*=)",
                                line, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool rh_text_recognises(const char *path) {
    g_auto(rh_lines) lines = {0};
    const char *line = rh_lines_open(&lines, path, NULL) ? rh_lines_next(&lines, NULL) : NULL;
    if (line != NULL &&
        g_regex_match_simple("^rehearse[-_]trace(\\s|$)", line, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return true;
    for (int i = 0; line != NULL && i < LINES_TO_RECOGNISE; i++) {
        if (is_plainly_ours(line))
            return true;
        line = rh_lines_next(&lines, NULL);
    }
    return false;
}

static bool refuse_cut(const reader *reading) {
    return rh_refuse(reading->error, reading->lines.place,
                     "the trace stops here with no 'end' line; if the file is not cut short, add one");
}

static bool next_statement(reader *reading) {
    char *line = rh_lines_next(&reading->lines, reading->error);
    if (line == NULL)
        return refuse_cut(reading);
    /* A last line with no line end was probably cut, which explains more than an error in its words would. */
    if (reading->lines.unterminated && g_ascii_strncasecmp(line, "end", 3) != 0 && reading->store != NULL)
        return refuse_cut(reading);
    return rh_statement_split(&reading->statement, line, reading->lines.place, reading->error);
}

/* Cuts "/STREAM" off the line's first word. */
static bool select_stream(reader *reading) {
    char *slash = strchr(reading->statement.words[0].value, '/');
    uint64_t stream = 0;
    if (slash != NULL) {
        *slash = '\0';
        if (!rh_header_allows_version_2(&reading->header, &reading->statement, "a stream") ||
            !rh_text_whole(&reading->statement, "the stream", slash + 1, 0, RH_MAX_STREAMS - 1, &stream))
            return false;
    }
    reading->stream = (int)stream;
    return true;
}

static bool select_ranks(reader *reading) {
    const rh_word *word = &reading->statement.words[0];
    int ranks = reading->header.source->ranks;
    g_autofree char *everyone = rh_word_is(word, "all") ? g_strdup_printf("0-%d", ranks - 1) : NULL;
    if (!rh_text_wholes(&reading->statement, "the rank", everyone != NULL ? everyone : word->value, 0,
                        (uint64_t)ranks - 1, g_array_set_size(reading->ranks, 0)))
        return false;
    if (everyone == NULL && reading->ranks->len > 1)
        g_array_sort(reading->ranks, rh_order_uint64s);
    for (guint i = 1; i < reading->ranks->len; i++) {
        uint64_t rank = g_array_index(reading->ranks, uint64_t, i);
        if (rank == g_array_index(reading->ranks, uint64_t, i - 1))
            return rh_statement_refuse(&reading->statement, "the line lists rank %d twice", (int)rank);
    }
    return true;
}

static rh_source *read_file(const char *path, bool only_counts, rh_progress *progress, GError **error);

static bool store_action(reader *reading, int rank) {
    const rh_action *action = &reading->call.action;
    rh_source *source = reading->header.source;
    int index = rank;
    if (reading->stream > 0) {
        if (!rh_store_open_stream(reading->store, rank, reading->stream, action->place, &index,
                                  reading->error))
            return false;
        g_array_set_size(reading->histories, (guint)rh_source_stream_total(source));
    }
    return rh_text_call_check(&reading->call, rank, &source->definitions, reading->error) &&
           rh_history_check(&g_array_index(reading->histories, rh_history, index), action, rank, source,
                            reading->error) &&
           rh_store_add(reading->store, index, action, reading->error);
}

static bool read_action(reader *reading) {
    if (!select_stream(reading) || !select_ranks(reading) ||
        !rh_text_call_read(&reading->call, &reading->header, &reading->statement))
        return false;
    uint64_t values = reading->ranks->len * (1 + (uint64_t)reading->call.list_values);
    reading->expansion += values > reading->statement.length ? values : 0;
    if (reading->expansion > MOST_EXPANSION)
        return rh_statement_refuse(&reading->statement,
                                   "'all' and ranges pass the limit of %d actions and list values; write a "
                                   "line for each rank",
                                   MOST_EXPANSION);
    if (reading->only_counts)
        return true;
    if (reading->expansion > EXPANSION_TO_COUNT_AHEAD && !reading->was_counted) {
        g_autoptr(rh_source) empty = read_file(reading->lines.place.file, true, NULL, reading->error);
        reading->was_counted = true;
        if (empty == NULL)
            return false;
    }
    for (guint i = 0; i < reading->ranks->len; i++) {
        if (!store_action(reading, (int)g_array_index(reading->ranks, uint64_t, i)))
            return false;
    }
    return true;
}

static bool read_end(reader *reading) {
    g_autoptr(GError) failure = NULL;
    if (reading->statement.count > 1 || rh_lines_next(&reading->lines, &failure) != NULL)
        return rh_refuse(reading->error, reading->lines.place, "only comments may follow 'end'");
    return failure == NULL || rh_refuse(reading->error, RH_NOWHERE, "%s", failure->message);
}

static bool names_ranks(const rh_word *word) {
    return word->key == NULL && (g_ascii_isdigit(*word->value) || rh_word_is(word, "all") ||
                                 g_ascii_strncasecmp(word->value, "all/", strlen("all/")) == 0);
}

static bool read_body(reader *reading, rh_progress *progress) {
    GStatBuf file;
    double bytes = g_stat(reading->lines.place.file, &file) == 0 ? (double)file.st_size : 0;
    for (uint64_t count = 1; next_statement(reading); count++) {
        const rh_word *first = &reading->statement.words[0];
        if (rh_word_is(first, "end"))
            return read_end(reading);
        if (!(names_ranks(first) ? read_action(reading)
                                 : rh_header_read(&reading->header, &reading->statement)))
            return false;
        if (count % LINES_PER_REPORT == 0 && bytes > 0)
            rh_progress_report(progress, "reading", (double)reading->lines.bytes_read / bytes);
    }
    return false;
}

static rh_source *read_file(const char *path, bool only_counts, rh_progress *progress, GError **error) {
    reader reading = {
        .only_counts = only_counts, .ranks = g_array_new(FALSE, FALSE, sizeof(uint64_t)), .error = error};
    g_autoptr(rh_source) source = NULL;
    int version = 0;
    int ranks = 0;
    bool is_read = rh_lines_open(&reading.lines, path, error) && next_statement(&reading) &&
                   rh_header_read_version(&reading.statement, &version) && next_statement(&reading) &&
                   rh_header_read_ranks(&reading.statement, &ranks);
    if (is_read) {
        reading.store = rh_store_new(ranks);
        source = rh_store_source(reading.store);
        rh_header_init(&reading.header, source, version);
        reading.histories = rh_histories_new(ranks);
        is_read = read_body(&reading, progress);
        g_array_unref(reading.histories);
    }
    rh_lines_close(&reading.lines);
    rh_header_clear(&reading.header);
    rh_text_call_clear(&reading.call);
    g_array_unref(reading.ranks);
    return is_read ? g_steal_pointer(&source) : NULL;
}

rh_source *rh_text_read(const char *path, rh_progress *progress, GError **error) {
    return read_file(path, false, progress, error);
}
