#include "sim/job/results.h"

bool rh_result_begin(rh_result *result, const rh_scenario *scenario, GError **error) {
    rh_result_init(result, scenario->source, scenario->counts_pairs);
    if (scenario->placement->spawnable > 0) {
        g_free(result->times);
        result->times = g_new0(rh_rank_times, rh_most_ranks(scenario->placement));
    }
    result->journal = scenario->keeps_journal ? rh_journal_new(error) : NULL;
    result->calls = scenario->keeps_calls && *error == NULL ? rh_call_log_new(error) : NULL;
    return *error == NULL;
}

void rh_result_end(rh_result *result, const rh_scenario *scenario, GError **error) {
    if (result->journal != NULL)
        rh_journal_close(result->journal, error);
    if (*error == NULL && result->calls != NULL)
        rh_call_log_close(result->calls, scenario->source->definitions.ranks, error);
}
