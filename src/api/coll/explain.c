#include "api/coll/explain.h"

#include "analysis/comparison.h"
#include "api/condition_notes.h"
#include "api/paths.h"
#include "base/output_file.h"
#include "base/units.h"
#include "report/rounds.h"

static const rh_place COMMAND = {"rehearse coll explain", 0};

enum {
    BYTES_PER_RANK = 1024
};

static bool read_size(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    rh_explain_request *request = field;
    request->has_size = rh_parse_size(value, "the size", place, &request->bytes, error);
    return request->has_size;
}

/* clang-format off */
static const rh_key KEYS[] = {
    {"size", "BYTES", "Of the vector, or of all the blocks. Default: 1 KiB a rank", read_size, .traits = RH_KEY_SHAPES,
     .other_name = "sizes"},
    {"uneven", NULL, "Blocks of 0 to 3 times that size, where MPI allows it",
     rh_read_flag, offsetof(rh_explain_request, coll.shape.is_uneven), .traits = RH_KEY_SHAPES},
    {"round", "R", "Only this round in an .svg report; 0 is the start",
     rh_read_count, offsetof(rh_explain_request, round), .noun = "the round", .most = RH_MOST_ROUND_LOG_ROUNDS},
    {0},
};
/* clang-format on */

void rh_explain_request_init(rh_explain_request *request) {
    *request = (rh_explain_request){.round = RH_ALL_ROUNDS};
    rh_coll_request_init(&request->coll);
    rh_config_add_table(&request->coll.setup.config, KEYS, request);
}

void rh_explain_request_clear(rh_explain_request *request) {
    rh_coll_request_clear(&request->coll);
}

static bool check_request(rh_explain_request *request, GError **error) {
    rh_test_shape *shape = &request->coll.shape;
    const char *const *operands = request->coll.setup.options.operands;
    if (!rh_coll_request_check(&request->coll, COMMAND, error))
        return false;
    if (operands[1] == NULL || operands[2] != NULL)
        return rh_refuse(error, COMMAND, "name one algorithm; 'rehearse coll list %s' shows them",
                         rh_collective_name(shape->collective));
    if (shape->ranks > (request->coll.reports->len > 0 ? RH_MOST_PICTURED_RANKS : RH_MOST_ROUND_LOG_RANKS))
        return rh_refuse(error, ((rh_place){"-n", 0}), "the limit is %d ranks, or %d with --report",
                         RH_MOST_ROUND_LOG_RANKS, RH_MOST_PICTURED_RANKS);
    if (shape->is_uneven && !rh_may_be_uneven(shape->collective))
        return rh_refuse(error, ((rh_place){"--uneven", 0}), "%s has no uneven blocks",
                         rh_collective_name(shape->collective));
    *shape = rh_test_shape_of_size(*shape, request->has_size ? request->bytes
                                                             : (uint64_t)shape->ranks * BYTES_PER_RANK);
    return true;
}

static bool answer(rh_explain_request *request, const rh_explanation *explanation, GError **error) {
    const rh_round_log *round_log = explanation->round_log;
    if (request->round > round_log->rounds)
        return rh_refuse(error, ((rh_place){"--round", 0}), "there are only %d rounds", round_log->rounds);
    rh_setup *setup = &request->coll.setup;
    if (round_log->fault == NULL)
        rh_note_conditions(&setup->scenario, setup->placement.ranks_on_host, explanation->seconds);
    rh_answer_set(setup, rh_rounds_text(explanation), rh_rounds_json(explanation));
    for (guint i = 0; i < request->coll.reports->len; i++) {
        const char *path = request->coll.reports->pdata[i];
        rh_write_text(path,
                      rh_has_ending(path, "svg") ? rh_rounds_svg(explanation) : rh_rounds_html(explanation),
                      error);
    }
    if (round_log->fault != NULL)
        return rh_program_failed(error, RH_NOWHERE,
                                 "The algorithm is wrong. Counting rounds from 0, as its function does: %s",
                                 round_log->fault);
    return *error == NULL;
}

static bool explain(rh_explain_request *request, const rh_choice *choice, GError **error) {
    rh_setup *setup = &request->coll.setup;
    const rh_test_shape *shape = &request->coll.shape;
    g_auto(rh_test_case) test_case;
    rh_test_case_place(&test_case, shape, &setup->scenario);
    const char *unmet = rh_unmet_need(choice, &test_case.calls[shape->root]);
    if (unmet != NULL)
        return rh_refuse(error, COMMAND, "%s=%s needs %s", rh_collective_name(shape->collective),
                         rh_choice_label(choice), unmet);
    rh_selection selection = setup->scenario.selection;
    selection.forced[shape->collective] = choice;
    rh_test_case_choose(&test_case, rh_select(&selection, &test_case.calls[shape->root], setup->notes));
    g_auto(rh_round_log) round_log;
    g_autofree char *options = rh_config_describe(&setup->config);
    rh_explanation explanation = {&round_log, setup->platform.description, options, 0, request->round};
    return rh_round_log_tell(&round_log, &test_case, COMMAND, error) &&
           (round_log.fault != NULL ||
            rh_time_lone_call(&setup->scenario, &test_case, test_case.calls->choice, &explanation.seconds,
                              error)) &&
           answer(request, &explanation, error);
}

bool rh_explain_algorithm(rh_explain_request *request, GError **error) {
    rh_setup *setup = &request->coll.setup;
    const rh_test_shape *shape = &request->coll.shape;
    if (!check_request(request, error))
        return false;
    const rh_choice *choice = rh_choice_parse(shape->collective, setup->options.operands[1], COMMAND, error);
    return choice != NULL && rh_setup_load(setup, shape->ranks, error) &&
           rh_setup_start(setup, shape->ranks, error) && explain(request, choice, error);
}
