#include "live/jitter.h"

#include "base/hash.h"
#include "measure/stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RATIOS = 64,
    FEWEST_RATIOS = 8,
    MOST_LEVELS = 4,
    LEVEL_MEMORY = 8,   /* a level is the mean of about so many of the latest times */
    FEWEST_OF_WORK = 3, /* two interrupts may be alike by chance */
    FEWEST_OF_A_HABIT = 4,
};

#define LEVEL_WIDTH 0.1
#define SHARE_OF_A_HABIT 0.75
#define LEAST_CLOCK_STEP 0.02
#define MOST_SLOWDOWN_BY_SHARING 2.5
#define LARGEST_STANDARD_ERROR 0.07
#define SHARE_WORTH_A_NOTE 0.05

/* The latest ones, in no order. */
typedef struct {
    float values[MOST_RATIOS];
    uint64_t added;
} ratios;

/* A time that a rank has had, and how often. */
typedef struct {
    float seconds;
    uint32_t matches;
} level;

typedef struct {
    uint64_t key; /* the stretch's number and the rank */
    double latest_seconds;
    rh_core_state latest_core;
    uint32_t count;
    level levels[MOST_LEVELS];
} history;

/* What all ranks have shown of a stretch. */
typedef struct {
    uint64_t key; /* the two sites */
    uint32_t number;
    ratios by_sharing, by_clock;
    double slowdown_by_sharing;
    bool follows_clock;
} stretch;

struct rh_jitter_filter {
    GHashTable *stretches, *histories; /* sets, by the key that each member starts with */
    double measured, simulated;
};

rh_jitter_filter *rh_jitter_filter_new(void) {
    rh_jitter_filter *filter = g_new0(rh_jitter_filter, 1);
    filter->stretches = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
    filter->histories = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
    return filter;
}

void rh_jitter_filter_free(rh_jitter_filter *filter) {
    g_hash_table_unref(filter->stretches);
    g_hash_table_unref(filter->histories);
    g_free(filter);
}

static void *find_or_add(GHashTable *set, uint64_t key, size_t bytes) {
    uint64_t *member = g_hash_table_lookup(set, &key);
    if (member == NULL) {
        member = g_malloc0(bytes);
        *member = key;
        g_hash_table_add(set, member);
    }
    return member;
}

static int rising(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

typedef struct {
    double median, standard_error;
} estimate;

/* True if there is a new estimate, as there is after every few ratios. */
static bool add_ratio(ratios *known, double ratio, estimate *found) {
    float sorted[MOST_RATIOS];
    known->values[known->added++ % MOST_RATIOS] = (float)ratio;
    if (known->added % (known->added < MOST_RATIOS ? FEWEST_RATIOS : MOST_RATIOS) != 0)
        return false;
    size_t count = MIN(known->added, MOST_RATIOS);
    qsort(memcpy(sorted, known->values, sizeof sorted), count, sizeof *sorted, rising);
    *found = (estimate){sorted[count / 2], (sorted[count * 3 / 4] - sorted[count / 4]) / sqrt((double)count)};
    return true;
}

/* Code differs: a chain of dependent steps hardly minds a shared core, and a loop that watches a clock
 * follows no state at all. So the effect is learnt from a rank's consecutive times between which the state
 * changed. */
static void learn(stretch *known, const history *own, const rh_measured_stretch *measured) {
    double growth = measured->seconds / own->latest_seconds;
    double clock_step = measured->core.clock_slowdown / own->latest_core.clock_slowdown - 1;
    estimate found;
    if (measured->core.is_shared != own->latest_core.is_shared) {
        if (add_ratio(&known->by_sharing, measured->core.is_shared ? growth : 1 / growth, &found) &&
            found.standard_error < LARGEST_STANDARD_ERROR * found.median)
            known->slowdown_by_sharing = fmin(found.median, MOST_SLOWDOWN_BY_SHARING);
    } else if (fabs(clock_step) > LEAST_CLOCK_STEP &&
               add_ratio(&known->by_clock, (growth - 1) / clock_step, &found)) {
        /* A stretch follows the clock wholly or not at all. If noise hides which, it does, as work would. */
        known->follows_clock = found.median + 2 * found.standard_error > 0.5;
    }
}

static double undo_core_state(const stretch *known, const rh_measured_stretch *measured) {
    double by_sharing = measured->core.is_shared ? fmax(known->slowdown_by_sharing, 1) : 1;
    return measured->seconds / by_sharing / (known->follows_clock ? measured->core.clock_slowdown : 1);
}

static double compare_with_history(history *own, double seconds) {
    level *nearest = own->levels;
    level *rarest = own->levels;
    level *commonest = own->levels;
    for (level *each = own->levels; each < own->levels + MOST_LEVELS; each++) {
        nearest = fabs(each->seconds - seconds) < fabs(nearest->seconds - seconds) ? each : nearest;
        rarest = each->matches < rarest->matches ? each : rarest;
        commonest = each->matches > commonest->matches ? each : commonest;
    }
    uint32_t earlier = own->count;
    own->count += own->count < UINT32_MAX;
    level habit = *commonest;
    if (fabs(nearest->seconds - seconds) > LEVEL_WIDTH * nearest->seconds)
        *(nearest = rarest) = (level){(float)seconds, 0};
    nearest->matches += nearest->matches < UINT32_MAX;
    nearest->seconds += (float)((seconds - nearest->seconds) / MIN(nearest->matches, LEVEL_MEMORY));
    bool was_interrupted = nearest->matches < FEWEST_OF_WORK && habit.matches >= FEWEST_OF_A_HABIT &&
                           habit.matches >= SHARE_OF_A_HABIT * earlier && seconds > habit.seconds &&
                           seconds < habit.seconds + RH_LONGEST_INTERRUPT / 1e9;
    return was_interrupted ? habit.seconds : nearest->matches > 1 ? nearest->seconds : seconds;
}

static double filter_stretch(rh_jitter_filter *filter, const rh_measured_stretch *measured) {
    stretch *known =
        find_or_add(filter->stretches, (uint64_t)measured->from << 32 | measured->to, sizeof *known);
    known->number = known->number != 0 ? known->number : g_hash_table_size(filter->stretches);
    history *own =
        find_or_add(filter->histories, (uint64_t)known->number << 32 | (uint32_t)measured->rank, sizeof *own);
    if (own->count > 0)
        learn(known, own, measured);
    own->latest_seconds = measured->seconds;
    own->latest_core = measured->core;
    return compare_with_history(own, undo_core_state(known, measured));
}

double rh_filter_jitter(rh_jitter_filter *filter, const rh_measured_stretch *measured) {
    double seconds = measured->seconds > 0 ? filter_stretch(filter, measured) : 0;
    filter->measured += measured->seconds;
    filter->simulated += seconds;
    return seconds;
}

void rh_jitter_filter_note(const rh_jitter_filter *filter, rh_notes *notes) {
    double taken = filter->measured - filter->simulated;
    if (taken > SHARE_WORTH_A_NOTE * filter->measured && taken > 1e-3)
        rh_note(notes, RH_NOWHERE,
                "over %.0f%% of the measured computation was taken out as this machine's jitter; --jitter "
                "keep leaves "
                "it in",
                100 * SHARE_WORTH_A_NOTE * floor(taken / filter->measured / SHARE_WORTH_A_NOTE));
}
