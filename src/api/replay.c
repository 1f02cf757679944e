#include "api/replay.h"

#include "api/graph_keys.h"
#include "api/jobs.h"
#include "api/otf2_timeline.h"
#include "api/plugin.h"
#include "api/repeat.h"
#include "platform/spec.h"
#include "trace/absorb.h"

void rh_replay_request_init(rh_replay_request *request) {
    *request = (rh_replay_request){0};
    rh_setup_init(&request->setup);
    request->setup.options.names_trace = true;
    rh_config_add_table(&request->setup.config, rh_output_keys, &request->outputs);
    rh_config_add_table(&request->setup.config, rh_job_keys, &request->setup.options);
    rh_config_add_table(&request->setup.config, rh_repeat_keys, &request->setup.options);
    rh_config_add_graph_keys(&request->setup.config, &request->setup.options.graph);
}

void rh_replay_request_clear(rh_replay_request *request) {
    rh_setup_clear(&request->setup);
}

/* A file is checked before the trace, which may be long. A spec needs the trace's number of ranks. */
static bool read_inputs(rh_setup *setup, GError **error) {
    const rh_options *options = &setup->options;
    bool is_spec = rh_is_spec(options->platform);
    if (is_spec ? !rh_spec_check(options->platform, error) : !rh_setup_load(setup, 0, error))
        return false;
    if (!rh_setup_read_trace(setup, error))
        return false;
    int ranks = rh_setup_ranks(setup);
    if (options->has_jobs)
        return !is_spec || rh_setup_load(setup, ranks, error);
    return (!is_spec || rh_setup_load(setup, ranks, error)) && rh_plugins_prove(ranks, error) &&
           (options->repeats == 0 || rh_absorb_trace(&setup->scenario.source, NULL, error));
}

static bool predict(rh_setup *setup, const rh_scenario *scenario, const rh_outputs *outputs, GError **error) {
    g_auto(rh_result) result = {0};
    if (!rh_simulate(scenario, &result, error)) {
        rh_answer_add_stuck_ranks(setup, &result);
        return false;
    }
    const char *const *operands = setup->options.operands;
    g_autofree char *trace = g_strconcat(operands[0], operands[1] != NULL ? " and others" : "", NULL);
    return rh_answer_with_prediction(setup, trace, &result, outputs, error) &&
           (!rh_timeline_needs_trace(scenario, &result) ||
            rh_add_trace_to_timeline(setup->scenario.source, outputs->timeline_path, error));
}

/* An OTF2 timeline may need the trace afterwards. */
static bool predict_from_copy(rh_setup *setup, const rh_outputs *outputs, GError **error) {
    rh_source **source = &setup->scenario.source;
    if ((*source)->copy == NULL && !rh_absorb_trace(source, NULL, error))
        return false;
    rh_scenario scenario = setup->scenario;
    scenario.source = (*source)->copy(*source);
    bool is_answered = predict(setup, &scenario, outputs, error);
    scenario.source->free(scenario.source);
    return is_answered;
}

bool rh_replay_started(rh_setup *setup, const rh_outputs *outputs, GError **error) {
    if (setup->options.has_jobs)
        return rh_replay_jobs(setup, outputs, error);
    rh_outputs_request(outputs, &setup->scenario);
    return setup->scenario.keeps_calls ? predict_from_copy(setup, outputs, error)
                                       : predict(setup, &setup->scenario, outputs, error);
}

static bool replay_once(void *context, int run, GError **error) {
    rh_replay_request *request = context;
    rh_setup *setup = &request->setup;
    return rh_setup_start(setup, rh_setup_ranks(setup), error) &&
           rh_replay_started(setup, &request->outputs, error);
}

bool rh_replay(rh_replay_request *request, GError **error) {
    rh_setup *setup = &request->setup;
    if (setup->options.operands[0] == NULL && !setup->options.has_jobs)
        return rh_refuse(error, ((rh_place){"rehearse replay", 0}), "name a trace; --help says more");
    return rh_setup_prepare(setup, error) && read_inputs(setup, error) &&
           rh_repeat(setup, replay_once, request, error);
}
