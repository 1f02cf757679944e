#include "api/goal/writer.h"

#include "api/algorithms.h"
#include "api/goal/ranks.h"
#include "base/hash.h"
#include "base/output_file.h"
#include "base/quantity.h"
#include "sim/nodes/nodes.h"

static void note_count(rh_notes *notes, rh_place place, const char *what, uint64_t count,
                       const char *consequence) {
    if (count > 0)
        rh_note(notes, place, "%s (%s) %s", what, rh_format_count(count).text, consequence);
}

static void note_collectives(const rh_goal_writing *writing, const rh_goal_choices *choices, rh_place place) {
    const rh_placement *placement = choices->scenario->placement;
    const char *local_work =
        rh_goal_has_local_work(writing->expander) ? "with the time that a rank by itself takes to copy and "
                                                    "reduce. Where that work shares a core, a "
                                                    "cache or memory, the trace is slower than the schedule"
        : choices->is_users_platform ? "without their copying and reducing, which are free on this platform"
                                     : "without their copying and reducing; --platform times those";
    rh_note(choices->notes, place,
            "collectives are written as the messages that %s's rules give with %d to a host, %s",
            choices->scenario->selection.rules->name, placement->ranks_on_host[placement->host_of_rank[0]],
            local_work);
}

static void note_losses(const rh_goal_writing *writing, const rh_goal_choices *choices, rh_place place) {
    rh_notes *notes = choices->notes;
    const rh_graphs *graphs = writing->source->graphs;
    const rh_scenario *scenario = choices->scenario;
    if (writing->collectives != 0)
        note_collectives(writing, choices, place);
    rh_note_unused_algorithms(&scenario->selection, writing->collectives, "trace", notes);
    bool has_speed = scenario->recorded_speed > 0 || choices->is_users_platform;
    note_count(notes, place, "computations in flops", has_speed ? 0 : writing->lost.flops,
               "are written as their time at 1Gf; --recorded-speed or --platform gives another speed");
    note_count(notes, place, "computations with threads or memory traffic", writing->lost.details,
               "keep only their time on one core");
    note_count(notes, place, "non-blocking collectives",
               rh_scenario_has_nodes(scenario) ? writing->lost.backgrounds : 0,
               "get a CPU of their own, where on this platform they would share the rank's core");
    if (scenario->settings->has_one_port)
        rh_note(notes, place,
                "messages that are ready at one instant may take a port in another order, which changes the "
                "time");
    note_count(notes, place, "sleeps", writing->lost.sleeps,
               "become computation, which follows the host's speed");
    note_count(notes, place, "synchronous and buffered sends", writing->lost.modes,
               "become standard ones, which may change the time, or deadlock");
    note_count(notes, place, "pushed sends", writing->lost.pushes,
               "become standard ones, which may overlap and may wait for their receives");
    note_count(notes, place, "probes and failed polls", writing->lost.polls, "are left out, with their time");
    if (graphs != NULL && graphs->of_rank[0].goes_by_position)
        rh_note(
            notes, place,
            "in GOAL a CPU takes the operation that was ready first, not the first listed, which may change "
            "the time");
}

static bool check_source(const rh_source *source, rh_place place, GError **error) {
    if (source->origin.is_incomplete || source->origin.unrecorded != NULL)
        return rh_refuse(error, place, "GOAL would lose the warning that the trace %s",
                         source->origin.is_incomplete ? "is incomplete" : "lacks some calls");
    return rh_stream_table_further(&source->streams) == 0 ||
           rh_refuse(error, place,
                     "a rank's streams share its cores and its requests, which GOAL cannot say");
}

bool rh_goal_write(rh_source *source, const char *path, const rh_goal_choices *choices, GError **error) {
    rh_place place = {path, 0};
    g_auto(rh_output_file) output = {0};
    if (!check_source(source, place, error) || !rh_output_file_open(&output, path, error))
        return false;
    g_autoptr(GHashTable) tags = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, NULL);
    rh_goal_schedule schedule = {output.stream, &source->definitions, .tags = tags};
    g_autoptr(rh_goal_expander) expander = rh_goal_expander_new(&schedule, choices->scenario, choices->notes);
    rh_goal_writing writing = {source, &schedule, expander, rh_recorded_speed(choices->scenario),
                               .error = error};
    bool is_ordered = source->graphs == NULL || rh_collectives_have_one_order(source);
    (void)fprintf(output.stream, "num_ranks %d\n", source->ranks);
    for (; schedule.rank < source->ranks; schedule.rank++) {
        schedule.labels = 0;
        schedule.unwritten = 0;
        (void)fprintf(output.stream, "\nrank %d {\n", schedule.rank);
        if (source->graphs != NULL)
            rh_goal_write_graph(&writing, is_ordered);
        if ((source->graphs == NULL && !rh_goal_write_sequence(&writing)) ||
            !rh_output_file_write(&output, "}\n", 2, error))
            return false;
        rh_progress_report(choices->progress, "processing", (schedule.rank + 1.0) / source->ranks);
    }
    if (schedule.any_tag.file != NULL && g_hash_table_size(tags) > 0)
        return rh_refuse(error, schedule.any_tag,
                         "GOAL has no communicators, so this receive of any tag could take a message of a "
                         "collective or of another communicator");
    note_losses(&writing, choices, place);
    if (!is_ordered)
        rh_note(choices->notes, place,
                "the ranks list their collectives in different orders, so in GOAL a rank's may overlap");
    return rh_output_file_commit(&output, error);
}
