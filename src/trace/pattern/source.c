/* Feeds a pattern's actions. A rank's whole state is how far it has come. */
#include "config.h"

#include "action/check.h"
#include "base/limits.h"
#include "base/pool.h"
#include "trace/pattern/kinds.h"
#include "trace/pattern/pattern.h"

typedef struct {
    uint32_t step, round, action;
} position;

typedef struct {
    rh_source source;
    rh_pattern pattern;
    position *positions;
    rh_pattern_round latest; /* a rank mostly takes several actions in a row */
} generator;

static uint32_t count_rounds(const rh_pattern *pattern, int rank) {
    return pattern->kind->count_rounds != NULL ? pattern->kind->count_rounds(pattern, rank) : 1;
}

static const rh_pattern_round *round_at(generator *made, int rank, position at) {
    rh_pattern_round *round = &made->latest;
    if (round->rank != rank || round->step != at.step || round->number != at.round) {
        round->rank = rank;
        round->step = at.step;
        round->number = at.round;
        round->count = 0;
        made->pattern.kind->fill(&made->pattern, round);
    }
    return round;
}

static bool next_action(rh_source *source, int rank, rh_action *action, GError **error) {
    generator *made = RH_CONTAINER_OF(source, generator, source);
    position *at = &made->positions[rank];
    int64_t end = made->pattern.of[RH_PATTERN_STEPS];
    /* A lone rank's steps are all alike, so after a whole one without an action none has any. */
    if (source->ranks == 1)
        end = MIN(end, (int64_t)at->step + 2);
    while (at->step < end) {
        const rh_pattern_round *round = round_at(made, rank, *at);
        if (at->action < round->count) {
            *action = round->actions[at->action++];
            action->place = made->pattern.place;
            return true;
        }
        bool ends_step = at->round + 1 == count_rounds(&made->pattern, rank);
        *at = ends_step ? (position){at->step + 1, 0, 0} : (position){at->step, at->round + 1, 0};
    }
    return false;
}

static void free_generator(rh_source *source) {
    generator *made = RH_CONTAINER_OF(source, generator, source);
    g_free(made->positions);
    g_free(made);
}

static rh_source *copy_generator(const rh_source *source) {
    generator *copy = g_memdup2(RH_CONTAINER_OF(source, generator, source), sizeof(generator));
    copy->pattern.source = &copy->source;
    copy->positions = g_new0(position, (size_t)source->ranks);
    return &copy->source;
}

/* Sizes are the same on all ranks, so one rank's first and last rounds show any that passes a limit. */
static bool check_sample(generator *made, GError **error) {
    rh_source *source = &made->source;
    int rank = source->ranks / 2;
    uint32_t rounds = count_rounds(&made->pattern, rank);
    for (int is_first = 0; is_first <= 1; is_first++) {
        const rh_pattern_round *round = round_at(made, rank, (position){0, is_first ? 0 : rounds - 1, 0});
        for (size_t i = 0; i < round->count; i++) {
            rh_action action = round->actions[i];
            action.place = made->pattern.place;
            if (!rh_action_check(&action, rank, &source->definitions, error))
                return false;
        }
    }
    double actions =
        (double)made->latest.count * rounds * source->ranks * (double)made->pattern.of[RH_PATTERN_STEPS];
    source->actions = (uint64_t)CLAMP(actions, 1, 0x1p62);
    made->latest.rank = -1;
    return true;
}

/* The sides of a grid, or the three kinds of parallelism, may give the ranks. */
static bool settle_ranks(rh_pattern *pattern, GError **error) {
    int64_t *of = pattern->of;
    double implied = pattern->grid[0] > 0
                         ? (double)pattern->grid[0] * pattern->grid[1] * MAX(pattern->grid[2], 1)
                     : of[RH_PATTERN_DATA] > 0
                         ? (double)(of[RH_PATTERN_DATA] * of[RH_PATTERN_TENSOR] * of[RH_PATTERN_PIPELINE])
                         : (double)of[RH_PATTERN_RANKS];
    if (implied < 0)
        return rh_refuse(error, pattern->place, "give the ranks, as in %s:ranks=64", pattern->kind->name);
    if (implied > RH_MAX_RANKS)
        return rh_refuse(error, pattern->place, "%.0f ranks are beyond the limit of %d", implied,
                         RH_MAX_RANKS);
    if (of[RH_PATTERN_RANKS] > 0 && of[RH_PATTERN_RANKS] != (int64_t)implied)
        return rh_refuse(error, pattern->place, "ranks is %d, but %s %.0f", (int)of[RH_PATTERN_RANKS],
                         pattern->grid[0] > 0 ? "dims has" : "data, tensor and pipeline make", implied);
    of[RH_PATTERN_RANKS] = (int64_t)implied;
    return true;
}

rh_source *rh_pattern_read(const char *text, GError **error) {
    rh_pattern pattern;
    if (!rh_pattern_parse(&pattern, text, error) || !settle_ranks(&pattern, error))
        return NULL;
    int ranks = (int)pattern.of[RH_PATTERN_RANKS];
    generator *made = g_new(generator, 1);
    *made = (generator){
        {.ranks = ranks,
         .origin = {.tool = g_strdup("a pattern of rehearse " PACKAGE_VERSION), .command = g_strdup(text)},
         .is_pattern = true,
         .seed = 1,
         .next = next_action,
         .free = free_generator,
         .copy = copy_generator},
        pattern,
        g_new0(position, (size_t)ranks),
        .latest.rank = -1};
    g_autoptr(rh_source) source = &made->source;
    made->pattern.source = source;
    rh_definitions_init(&source->definitions, ranks);
    bool is_sound =
        (pattern.kind->complete == NULL || pattern.kind->complete(&made->pattern, source, error)) &&
        check_sample(made, error);
    return is_sound ? g_steal_pointer(&source) : NULL;
}
