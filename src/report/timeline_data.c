/* Times are whole ticks. A small run keeps each call; a large one gives, for each row of ranks and slice of
 * time, the share of computation and the commonest other activity. */
#include "analysis/foreground.h"
#include "report/plain.h"
#include "report/timeline.h"

#include <math.h>

enum {
    TICKS = 1000000000,
    MOST_CALLS = 250000,
    MOST_ROWS = 256,
    SLICES = 8192,
    MOST_ARROWS = 60000,
    MOST_SPANS = 60000,
    MOST_STEPS = 50000,
    LEVELS = 6,
};

typedef struct {
    const rh_entry *first, *end;
    double seconds;
    int ranks, ranks_per_row;
    json_t *names;
    GHashTable *name_numbers; /* of JSON integers */
} journal;

static json_int_t tick_of(const journal *run, double time) {
    return (json_int_t)round(time / run->seconds * TICKS);
}

static void append(json_t *list, const json_int_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
}

static uint64_t count_of(const journal *run, rh_entry_kind kind) {
    uint64_t count = 0;
    for (const rh_entry *entry = run->first; entry < run->end; entry++)
        count += entry->kind == kind;
    return count;
}

static json_int_t number_of(const journal *run, const char *name) {
    json_t *number = g_hash_table_lookup(run->name_numbers, name);
    if (number == NULL) {
        number = json_integer((json_int_t)json_array_size(run->names));
        g_hash_table_insert(run->name_numbers, (void *)name, number);
        json_array_append_new(run->names, rh_json_text(name));
    }
    return json_integer_value(number);
}

static json_t *calls_of(const journal *run) {
    json_t *calls = json_array();
    for (const rh_entry *entry = run->first; entry < run->end; entry++) {
        if (entry->kind == RH_CALL_ENDS)
            append(calls,
                   (json_int_t[]){entry->rank, tick_of(run, entry->since), tick_of(run, entry->time),
                                  entry->activity, number_of(run, entry->name)},
                   5);
    }
    return calls;
}

typedef float slice[RH_ACTIVITY_COUNT];

/* 'A' is an empty slice. */
static char letter_of(const slice shares) {
    float total = 0;
    rh_activity other = RH_SLEEPING;
    for (rh_activity activity = 0; activity < RH_ACTIVITY_COUNT; activity++) {
        total += shares[activity];
        other = activity != RH_COMPUTING && shares[activity] > shares[other] ? activity : other;
    }
    if (total == 0)
        return 'A';
    return (char)('a' + LEVELS * ((int)other - 1) + (int)roundf((LEVELS - 1) * shares[RH_COMPUTING] / total));
}

static json_t *slices_of(const journal *run) {
    int rows = (run->ranks + run->ranks_per_row - 1) / run->ranks_per_row;
    slice *slices = g_new0(slice, (size_t)rows * SLICES);
    for (const rh_entry *entry = run->first; entry < run->end; entry++) {
        double from = entry->since / run->seconds * SLICES;
        double to = entry->time / run->seconds * SLICES;
        for (int at = (int)from; entry->kind == RH_CALL_ENDS && at < to && at < SLICES; at++)
            slices[entry->rank / run->ranks_per_row * SLICES + at][entry->activity] +=
                (float)(fmin(to, at + 1) - fmax(from, at));
    }
    json_t *list = json_array();
    for (int row = 0; row < rows; row++) {
        char letters[SLICES];
        for (int at = 0; at < SLICES; at++)
            letters[at] = letter_of(slices[row * SLICES + at]);
        json_array_append_new(list, json_stringn(letters, SLICES));
    }
    g_free(slices);
    return list;
}

static int last_rank_of(const rh_entry *entry) {
    return entry->kind != RH_SPELL ? entry->peer : entry->rank;
}

/* What can be picked: from `first`'s beginning to `last`'s end. The seconds have digits that ticks may lack.
 */
static json_t *item_of(const journal *run, const char *kind, const rh_entry *first, const rh_entry *last) {
    /* A copy's time is not split into its own and what others add. */
    bool has_lone_time = first == last && first->kind == RH_ARRIVAL && first->part != RH_PART_MEMORY;
    return json_pack("[I i I i I I I f o?]", number_of(run, kind), first->rank, tick_of(run, first->since),
                     last_rank_of(last), tick_of(run, last->time), number_of(run, first->name),
                     (json_int_t)first->bytes, last->time - first->since,
                     has_lone_time ? json_real(first->latency + first->sending) : NULL);
}

/* Takes one in `every`, which it sets so that at most `most` remain. */
static json_t *sample_of(const journal *run, rh_entry_kind kind, uint64_t most, uint64_t *every) {
    json_t *list = json_array();
    uint64_t seen = 0;
    *every = count_of(run, kind) / most + 1;
    for (const rh_entry *entry = run->first; entry < run->end; entry++) {
        if (entry->kind == kind && seen++ % *every == 0)
            json_array_append_new(
                list,
                item_of(run, kind == RH_ARRIVAL ? "message" : rh_span_kind_name(entry->part), entry, entry));
    }
    return list;
}

/* A long path is drawn whole too: several of its steps then become one stretch. */
static json_t *path_of(const journal *run, uint64_t last) {
    const rh_entry *entries = run->first - 1;
    g_autoptr(GPtrArray) latest_first = g_ptr_array_new();
    for (uint64_t step = last; step != 0; step = entries[step].cause)
        g_ptr_array_add(latest_first, (void *)&entries[step]);
    json_t *list = json_array();
    guint together = latest_first->len / MOST_STEPS + 1;
    for (guint left = latest_first->len; left > 0; left -= MIN(left, together)) {
        const rh_entry *first = latest_first->pdata[left - 1];
        const rh_entry *end = latest_first->pdata[left - MIN(left, together)];
        const char *kind = first != end ? "stretch" : first->kind == RH_ARRIVAL ? "message" : "work";
        json_array_append_new(list, item_of(run, kind, first, end));
    }
    return list;
}

static void release(void *json) {
    json_decref(json);
}

json_t *rh_timeline_json(const rh_report *report) {
    uint64_t count = 0;
    const rh_entry *entries = rh_journal_entries(report->result->journal, &count);
    g_autoptr(GHashTable) name_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release);
    journal run = {
        entries + 1,  entries + count, report->result->whole_time, report->scenario->source->ranks, 1,
        json_array(), name_numbers};
    bool is_exact = count_of(&run, RH_CALL_ENDS) <= MOST_CALLS && run.ranks <= 2 * MOST_ROWS;
    run.ranks_per_row = is_exact ? 1 : (run.ranks + MOST_ROWS - 1) / MOST_ROWS;
    uint64_t every_message = 0;
    uint64_t every_span = 0;
    json_t *messages = sample_of(&run, RH_ARRIVAL, MOST_ARROWS, &every_message);
    json_t *spans = sample_of(&run, RH_SPAN_ENDS, MOST_SPANS, &every_span);
    json_t *path = path_of(&run, report->result->path.step);
    /* A rank has one row, whatever its streams. */
    g_autoptr(GArray) foreground = rh_foreground_calls(report->result->journal);
    if (foreground != NULL && foreground->len > 0) {
        run.first = &g_array_index(foreground, rh_entry, 0);
        run.end = run.first + foreground->len;
    }
    json_t *rows = is_exact ? calls_of(&run) : slices_of(&run);
    return json_pack("{sf si si si si sI sI so so so so so}", "seconds", run.seconds, "ticks", TICKS,
                     "levels", LEVELS, "ranks", run.ranks, "ranksPerRow", run.ranks_per_row, "everyMessage",
                     (json_int_t)every_message, "everySpan", (json_int_t)every_span, "messages", messages,
                     "spans", spans, "path", path, is_exact ? "calls" : "slices", rows, "names", run.names);
}
