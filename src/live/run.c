#include "live/run.h"

#include "base/quantity.h"
#include "channel/limits.h"
#include "live/feeder.h"
#include "live/segment.h"
#include "sim/messages/polls.h"

#include <time.h>

/* The first second of the year 2000. */
#define REPEATABLE_EPOCH 946684800
#define SECONDS_TO_WARM_UP 3e-6
#define FEW_SIDE_BY_SIDE 2

static bool describe_machine(const rh_live_run *run, const rh_scenario *scenario, const rh_feeder *feeder,
                             GError **error) {
    const rh_settings *settings = scenario->settings;
    rh_shared_segment *segment = feeder->segment;
    segment->measures_computation = run->measures_computation;
    /* An edit has to know the call that ends a stretch. */
    segment->may_take_turns_back = run->measures_computation && run->compute_edits->len == 0 &&
                                   run->launch.wrapper == NULL && scenario->placement->ranks > 1 &&
                                   rh_processes_cores(feeder->processes)->count > 1;
    segment->checks_conflicts = run->checks_conflicts;
    segment->fold_above = run->fold_above;
    if (scenario->buffers == RH_BUFFERS_FOLDED && rh_fold_is_available() &&
        !rh_segment_allow_folding(segment, error))
        return false;
    segment->epoch = run->measures_computation ? time(NULL) : REPEATABLE_EPOCH;
    /* A poll that took no time would keep a spin from ever ending. */
    segment->test_seconds = MAX(settings->failed_test_seconds, settings->precision);
    segment->probe_seconds = MAX(settings->failed_probe_seconds, settings->precision);
    segment->clock_seconds = settings->clock_seconds;
    segment->detached_below = settings->detached_below;
    const rh_placement *placement = scenario->placement;
    segment->universe_size = (int)MIN(placement->ranks + placement->free_slots, INT32_MAX);
    for (int rank = 0; rank < placement->ranks; rank++) {
        rh_rank_channel *channel = rh_segment_add_rank(segment, scenario->machine, placement);
        channel->world_size = placement->ranks;
        if (!rh_comm_creations_view(feeder->creations, rank, RH_COMM_WORLD, &channel->made, error))
            return false;
    }
    return true;
}

/* Each turn of a rank starts with caches that other ranks have used, which inflates short computations. */
static void note_cold_caches(const rh_feeder *feeder, const rh_result *result, rh_notes *notes) {
    double doubt = 0;
    for (int rank = 0; rank < feeder->segment->ranks; rank++)
        doubt = MAX(doubt, MIN((double)feeder->feeds[rank].turns * SECONDS_TO_WARM_UP,
                               result->times[rank].spent[RH_COMPUTING]));
    if (doubt > result->whole_time / 10)
        rh_note(notes, RH_NOWHERE,
                "computation comes in stretches of a few microseconds, each measured with cold caches, so up "
                "to %s "
                "of it may be too much; 'rehearse record' measures it on a real run",
                rh_format_seconds(doubt).text);
}

static void note_threads_held_up(const rh_shared_segment *segment, const rh_result *result, rh_notes *notes) {
    int worst = 0;
    for (int rank = 0; rank < segment->ranks; rank++)
        worst =
            segment->channels[rank].seconds_held_up > segment->channels[worst].seconds_held_up ? rank : worst;
    if (segment->channels[worst].seconds_held_up > result->whole_time / 20)
        rh_note(
            notes, RH_NOWHERE,
            "threads of rank %d waited %s for one another's computation, which is measured on one core and "
            "never interrupted. With a core each they may overlap more; work that rehearse_compute declares "
            "holds no thread up",
            worst, rh_format_seconds(segment->channels[worst].seconds_held_up).text);
}

static void note_assumptions(const rh_live_run *run, const rh_feeder *feeder, rh_notes *notes,
                             const rh_result *result) {
    const rh_shared_segment *segment = feeder->segment;
    double in_vain = 0;
    int threaded = -1;
    for (int rank = segment->ranks - 1; rank >= 0; rank--) {
        in_vain = MAX(in_vain, segment->channels[rank].seconds_in_vain);
        threaded = segment->channels[rank].seconds_beside_calls > result->whole_time / 20 ? rank : threaded;
    }
    rh_note_polls_in_vain(notes, in_vain, result->whole_time, segment->test_seconds, segment->probe_seconds);
    if (run->measures_computation)
        note_cold_caches(feeder, result, notes);
    if (run->measures_computation && threaded >= 0)
        rh_note(notes, RH_NOWHERE,
                "other threads of rank %d worked for %s while it was in MPI, and that is left out", threaded,
                rh_format_seconds(segment->channels[threaded].seconds_beside_calls).text);
    note_threads_held_up(segment, result, notes);
    if (rh_side_by_side_most(feeder->side_by_side) > FEW_SIDE_BY_SIDE)
        rh_note(notes, RH_NOWHERE,
                "up to %d ranks were measured at the same time, and shared this machine's caches and memory; "
                "--use-cores 1 measures each alone",
                rh_side_by_side_most(feeder->side_by_side));
    if (run->measures_computation && run->launch.wrapper != NULL)
        rh_note(notes, RH_NOWHERE,
                "the computation of rank %d was measured under %s, which may have slowed it",
                run->launch.wrapped_rank, run->launch.wrapper[0]);
}

static void record_notes(const rh_feeder *feeder, const rh_notes *notes, size_t first, rh_origin *origin) {
    for (size_t i = first; i < rh_notes_count(notes); i++) {
        g_autofree char *note = rh_notes_text(notes, i);
        g_autofree char *text = rh_sites_explain(feeder->sites, note);
        rh_origin_warn(origin, "%s", text);
    }
}

/* The notes before `first_own_note` are those that a replay would give too. */
static void simulate(rh_live_run *run, rh_feeder *feeder, rh_notes *notes, rh_scenario *scenario,
                     rh_result *result, size_t *first_own_note, GError **error) {
    if (!describe_machine(run, scenario, feeder, error) || !rh_processes_start(feeder->processes, error))
        return;
    feeder->recording = run->records ? rh_recording_new(run->store, scenario->settings) : NULL;
    rh_scenario live = *scenario;
    live.live = &feeder->live;
    live.notes = notes;
    live.buffers = RH_BUFFERS_PRIVATE; /* the program says what is folded */
    feeder->warnings = rh_warnings_new();
    feeder->manager = rh_process_manager_new((rh_run_parts){
        &live, run->store, feeder->segment, feeder->processes, feeder->creations, feeder->warnings});
    run->has_prediction = rh_simulate(&live, result, error);
    *first_own_note = rh_notes_count(notes);
    run->has_waited_in_vain = rh_process_manager_has_waited_in_vain(feeder->manager);
    if (run->has_prediction)
        rh_process_manager_add_notes(feeder->manager, notes);
    rh_process_manager_free(feeder->manager);
    result->buffers = feeder->segment->fold_file >= 0 ? RH_BUFFERS_FOLDED : RH_BUFFERS_PRIVATE;
    for (int rank = 0; rank < feeder->segment->ranks; rank++)
        run->remote_spins += feeder->segment->channels[rank].remote_spins;
    size_t first_warning = rh_notes_count(notes);
    rh_warnings_finish(feeder->warnings, notes);
    /* What a rank warns of is in its recording too. */
    if (run->records && !run->records_notes)
        record_notes(feeder, notes, first_warning, &scenario->source->origin);
    if (run->has_prediction) {
        note_assumptions(run, feeder, notes, result);
        if (!result->was_stopped)
            rh_processes_finish(feeder->processes, error);
        if (feeder->jitter != NULL)
            rh_jitter_filter_note(feeder->jitter, notes);
        rh_live_edits_check(&feeder->edits, notes, error);
    }
    run->has_recording = run->records && rh_recording_finish(feeder->recording, error);
}

static void spell_out_places(const rh_feeder *feeder, const rh_notes *numbered, const rh_scenario *scenario,
                             const GError *failure, GError **error) {
    for (size_t i = 0; i < rh_notes_count(numbered); i++) {
        g_autofree char *note = rh_notes_text(numbered, i);
        g_autofree char *text = rh_sites_explain(feeder->sites, note);
        rh_note(scenario->notes, RH_NOWHERE, "%s", text);
    }
    if (failure != NULL) {
        g_autofree char *explained = rh_sites_explain(feeder->sites, failure->message);
        g_autofree char *text = rh_name_spawned_ranks(scenario->placement, explained);
        rh_set_error(error, (rh_error_code)failure->code, RH_NOWHERE, "%s", text);
    }
}

static void make_room_to_spawn(rh_placement *placement) {
    bool is_limited = rh_address_space_is_limited() || rh_limit_on(RLIMIT_FSIZE) != RLIM_INFINITY;
    if (placement->free_slots > 0)
        rh_placement_reserve(placement, is_limited ? RH_MOST_SPAWNED_UNDER_LIMITS : RH_MOST_SPAWNED);
}

bool rh_run_live(rh_live_run *run, rh_scenario *scenario, rh_result *result, GError **error) {
    g_autoptr(rh_notes) notes = rh_notes_new();
    g_autoptr(GError) failure = NULL;
    make_room_to_spawn(scenario->placement);
    rh_feeder feeder = {.definitions = &scenario->source->definitions,
                        .sites = rh_sites_new(&scenario->source->definitions.sites)};
    feeder.processes =
        rh_processes_new(&run->launch, (int)rh_most_ranks(scenario->placement), feeder.sites, &failure);
    if (feeder.processes != NULL) {
        feeder.segment = rh_processes_segment(feeder.processes);
        feeder.creations = rh_comm_creations_new(feeder.definitions, feeder.segment);
        rh_feeder_init(&feeder, run->compute_edits, run->filters_jitter);
        size_t first_own_note = 0;
        simulate(run, &feeder, notes, scenario, result, &first_own_note, &failure);
        if (run->records_notes)
            record_notes(&feeder, notes, first_own_note, &scenario->source->origin);
        rh_feeder_clear(&feeder);
        rh_comm_creations_free(feeder.creations);
        rh_processes_free(feeder.processes);
    }
    spell_out_places(&feeder, notes, scenario, failure, error);
    rh_sites_free(feeder.sites);
    return failure == NULL;
}
