#include "analysis/diagnosis.h"

#include "base/quantity.h"

/* A loss below this share of the time leaves computation as the limit. */
static const double TELLING_LOSS = 0.2;

const char *rh_part_name(rh_path_part part) {
    static const char *const NAMES[RH_PART_COUNT] = {"computation", "latency", "bandwidth",    "contention",
                                                     "overhead",    "memory",  "message_rate", "io",
                                                     "noise",       "sleep"};
    return NAMES[part];
}

const char *rh_wait_cause_name(rh_wait_cause cause) {
    static const char *const NAMES[RH_WAIT_CAUSE_COUNT] = {
        "late_sender", "late_receiver", "transfers", "collectives", "fences", "post_and_wait", "locks", "io"};
    return NAMES[cause];
}

char *rh_name_in_words(const char *name) {
    return g_str_equal(name, rh_part_name(RH_PART_IO)) ? g_strdup("I/O")
                                                       : g_strdelimit(g_strdup(name), "_", ' ');
}

typedef struct {
    const char *name;
    double seconds;
    const char *remedy;
} loss;

static double useful_time(const rh_rank_times *times) {
    return times->spent[RH_COMPUTING] + times->spent[RH_SLEEPING];
}

static double ratio(double part, double whole) {
    return whole > 0 ? MIN(1, part / whole) : 1;
}

/* No change to one part can save more than that part of the path, nor more than a perfect network does. */
static loss network_loss(const rh_result *result) {
    static const char *const REMEDIES[RH_PART_COUNT] = {
        [RH_PART_LATENCY] = "links without latency",
        [RH_PART_BANDWIDTH] = "links of unlimited bandwidth",
        [RH_PART_CONTENTION] = "messages that never shared a link",
        [RH_PART_OVERHEAD] = "calls and polls that cost nothing",
        [RH_PART_MESSAGE_RATE] = "ports that took any number of messages a second"};
    const double *parts = result->path.parts;
    rh_path_part largest = RH_PART_LATENCY;
    for (rh_path_part part = RH_PART_BANDWIDTH; part < RH_PART_COUNT; part++)
        largest = REMEDIES[part] != NULL && parts[part] > parts[largest] ? part : largest;
    /* Unlimited bandwidth ends contention too. */
    double seconds = parts[largest] + (largest == RH_PART_BANDWIDTH ? parts[RH_PART_CONTENTION] : 0);
    return (loss){rh_part_name(largest), MIN(seconds, result->simulated_time - result->ideal_time),
                  REMEDIES[largest]};
}

static char *saving_of(loss lost, double whole, int digits) {
    return g_strdup_printf("%s would save up to %s (%.0f%%)", lost.remedy,
                           rh_format_rounded(lost.seconds, digits).text, 100 * ratio(lost.seconds, whole));
}

static void give_verdict(rh_diagnosis *diagnosis, const rh_result *result, double mean, double most,
                         int digits) {
    const double *parts = result->path.parts;
    double whole = result->simulated_time;
    loss losses[] = {
        network_loss(result),
        {rh_part_name(RH_PART_MEMORY), parts[RH_PART_MEMORY], "memory and copies of unlimited speed"},
        {rh_part_name(RH_PART_IO), parts[RH_PART_IO], "reads and writes that took no time"},
        {rh_part_name(RH_PART_NOISE), parts[RH_PART_NOISE], "cores that were never interrupted"},
        {"imbalance", most - mean, "work spread evenly over the ranks"},
        {"serialisation", result->ideal_time - most - parts[RH_PART_NOISE],
         "ranks that never waited for each other's work"}};
    loss worst = losses[0];
    for (size_t i = 1; i < G_N_ELEMENTS(losses); i++)
        worst = losses[i].seconds > worst.seconds ? losses[i] : worst;
    bool is_sleep = parts[RH_PART_SLEEP] > parts[RH_PART_COMPUTATION];
    rh_path_part work = is_sleep ? RH_PART_SLEEP : RH_PART_COMPUTATION;
    loss limit = worst.seconds >= TELLING_LOSS * whole || worst.seconds > mean
                     ? worst
                     : (loss){rh_part_name(work), parts[work] / 2,
                              is_sleep ? "sleeps half as long" : "hosts twice as fast"};
    g_autofree char *saving = saving_of(limit, whole, digits);
    g_autofree char *other_saving = saving_of(worst, whole, digits);
    bool names_both = limit.name != worst.name && worst.seconds >= whole / 100;
    diagnosis->limit = limit.name;
    diagnosis->gain = limit.seconds;
    g_autofree char *in_words = rh_name_in_words(limit.name);
    diagnosis->verdict = g_strdup_printf("This run is limited by %s: %s%s%s.", in_words, saving,
                                         names_both ? ", and " : "", names_both ? other_saving : "");
}

void rh_diagnose(rh_diagnosis *diagnosis, const rh_result *result, int ranks, int digits) {
    double mean = 0;
    int busiest = 0;
    for (int rank = 0; rank < ranks; rank++) {
        mean += useful_time(&result->times[rank]) / ranks;
        busiest = useful_time(&result->times[rank]) > useful_time(&result->times[busiest]) ? rank : busiest;
    }
    double most = useful_time(&result->times[busiest]);
    *diagnosis =
        (rh_diagnosis){{ratio(mean, result->simulated_time), ratio(mean, most),
                        ratio(most, result->ideal_time), ratio(result->ideal_time, result->simulated_time)},
                       .limit = NULL};
    if (result->simulated_time > 0)
        give_verdict(diagnosis, result, mean, most, digits);
}

void rh_diagnosis_clear(rh_diagnosis *diagnosis) {
    g_free(diagnosis->verdict);
}

static int by_falling_time(const void *a, const void *b) {
    double first = ((const rh_path_share *)a)->seconds;
    double second = ((const rh_path_share *)b)->seconds;
    return (first < second) - (first > second);
}

/* `weight` is the share of the step that counts. */
static void add_step(rh_path_share *share, const rh_entry *step, double weight) {
    double seconds = step->time - step->since;
    share->seconds += weight * seconds;
    if (step->kind == RH_SPELL) {
        share->parts[step->part] += weight * seconds;
        return;
    }
    share->parts[RH_PART_LATENCY] += weight * step->latency;
    share->parts[RH_PART_MESSAGE_RATE] += weight * step->queued;
    share->parts[step->part] += weight * step->sending;
    share->parts[RH_PART_CONTENTION] += weight * (seconds - step->queued - step->latency - step->sending);
}

/* With --only, the share of the step that lies within the visits which give the region its time. Steps come
 * latest first, and `left` counts the visits that the later ones have not passed. */
static double weight_of(const rh_entry *step, const GArray *visits, guint *left) {
    if (visits == NULL)
        return 1;
    while (*left > 0 && g_array_index(visits, rh_visit, *left - 1).start >= step->time)
        (*left)--;
    double within = 0;
    for (guint i = *left; i-- > 0 && g_array_index(visits, rh_visit, i).end > step->since;)
        within += MIN(g_array_index(visits, rh_visit, i).end, step->time) -
                  MAX(g_array_index(visits, rh_visit, i).start, step->since);
    return within > 0 ? within / (step->time - step->since) : 0;
}

static GArray *split_path(const rh_result *result, bool is_by_rank) {
    const rh_entry *entries = rh_journal_entries(result->journal, &(uint64_t){0});
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(rh_path_share));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    guint visits_left = result->focus.visits != NULL ? result->focus.visits->len : 0;
    for (const rh_entry *step = &entries[result->path.step]; step != entries; step = &entries[step->cause]) {
        double weight = weight_of(step, result->focus.visits, &visits_left);
        if (weight == 0)
            continue;
        void *key = is_by_rank ? &result->times[step->rank] : (void *)g_intern_static_string(step->name);
        if (!g_hash_table_contains(places, key)) {
            g_hash_table_insert(places, key,
                                GUINT_TO_POINTER(shares->len)); /* NOLINT(performance-no-int-to-ptr) */
            g_array_append_vals(shares, &(rh_path_share){step->rank, .call = is_by_rank ? NULL : step->name},
                                1);
        }
        add_step(&g_array_index(shares, rh_path_share, GPOINTER_TO_UINT(g_hash_table_lookup(places, key))),
                 step, weight);
    }
    g_array_sort(shares, by_falling_time);
    return shares;
}

GArray *rh_path_by_rank(const rh_result *result) {
    return split_path(result, true);
}

GArray *rh_path_by_call(const rh_result *result) {
    return split_path(result, false);
}

static void add_period(GArray *shares, double from) {
    g_autofree char *label = g_strconcat("from ", rh_format_seconds(from).text, NULL);
    g_array_append_vals(shares, &(rh_path_share){.call = g_intern_string(label), .from = from}, 1);
}

GArray *rh_path_by_period(const rh_result *result, const rh_scenario *scenario) {
    const GArray *changes = scenario->conditions.changes;
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(rh_path_share));
    add_period(shares, 0);
    for (guint i = 0; i < changes->len; i++) {
        double time = g_array_index(changes, rh_change, i).time - scenario->start;
        if (time > g_array_index(shares, rh_path_share, shares->len - 1).from && time < result->whole_time)
            add_period(shares, time);
    }
    if (shares->len == 1 || result->journal == NULL || scenario->only != NULL)
        return NULL;
    const rh_entry *entries = rh_journal_entries(result->journal, &(uint64_t){0});
    rh_path_share *period = &g_array_index(shares, rh_path_share, shares->len - 1);
    for (const rh_entry *step = &entries[result->path.step]; step != entries; step = &entries[step->cause]) {
        for (double end = step->time; end > step->since;) {
            while (period->from >= end)
                period--;
            double begin = MAX(period->from, step->since);
            add_step(period, step, (end - begin) / (step->time - step->since));
            end = begin;
        }
    }
    return g_steal_pointer(&shares);
}

bool rh_part_is_shown(const rh_result *result, rh_path_part part) {
    return (part != RH_PART_MEMORY && part != RH_PART_MESSAGE_RATE && part != RH_PART_IO &&
            part != RH_PART_NOISE) ||
           result->path.parts[part] > 0;
}
