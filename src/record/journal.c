#include "record/journal.h"

static rh_gap before_polls, latest;
static rh_log_polls polls;

void rh_journal_pass(rh_gap gap) {
    latest.computed += gap.computed;
    latest.slept += gap.slept;
}

rh_gap rh_journal_take_gap(void) {
    rh_gap gap = latest;
    latest = (rh_gap){0};
    return gap;
}

bool rh_journal_is_polling(void) {
    return polls.tests > 0 || polls.probes > 0;
}

void rh_journal_failed_polls(rh_action_kind kind, uint64_t count) {
    rh_gap gap = rh_journal_take_gap();
    if (rh_journal_is_polling() || count > 1) {
        *(gap.computed / count < RH_LONGEST_SPIN_GAP ? &polls.spun : &polls.computed) += gap.computed;
        polls.slept += gap.slept;
    } else {
        before_polls = gap;
    }
    *(kind == RH_ACTION_FAILED_TESTS ? &polls.tests : &polls.probes) += count;
}

static void log_time(rh_gap gap) {
    if (gap.computed > 0 || gap.slept > 0)
        rh_log_numbers(RH_EVENT_TIME, (uint64_t[]){gap.computed, gap.slept}, 2);
}

void rh_journal_settle(void) {
    if (rh_journal_is_polling()) {
        log_time(before_polls);
        rh_log_numbers(RH_EVENT_POLLS,
                       (uint64_t[]){polls.tests, polls.probes, polls.spun, polls.computed, polls.slept}, 5);
        before_polls = (rh_gap){0};
        polls = (rh_log_polls){0};
    }
    log_time(rh_journal_take_gap());
}

void rh_journal_write(const rh_action *action) {
    rh_journal_settle();
    rh_log_action(RH_EVENT_ACTION, action);
}
