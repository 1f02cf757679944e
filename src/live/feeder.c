#include "live/feeder.h"

#include "action/check.h"
#include "live/command_queue.h"
#include "live/packed_messages.h"
#include "live/rank_news.h"

#include <math.h>

/* Tells the rank whether the stream's probe or win_wait would succeed now. */
static bool look(const rh_feeder *feeder, const rh_job *job, const rh_feed *feed) {
    const rh_action *action = &feed->action;
    rh_rank_channel *channel = &feeder->segment->channels[feed->rank];
    channel->found =
        action->kind == RH_ACTION_PROBE ? rh_feeder_offset(feeder, rh_job_peek(job, feed->rank, action)) : 0;
    channel->would_succeed = channel->found != 0 || (action->kind == RH_ACTION_WIN_WAIT &&
                                                     rh_job_exposure_is_over(job, feed->rank, action));
    return channel->would_succeed;
}

static bool creates_comm_or_window(rh_command_kind kind) {
    return kind == RH_SPLIT || kind == RH_COPY || kind == RH_ASSEMBLE || kind == RH_EXPOSE;
}

/* A command that has an answer is the last of its turn, so no other stream runs before the rank has read it.
 */
static void end_command(rh_feeder *feeder, rh_job *job, rh_feed *feed) {
    rh_rank_channel *channel = &feeder->segment->channels[feed->rank];
    g_assert(feed->is_busy);
    feed->is_busy = false;
    if (feed->command.kind == RH_PAUSE) {
        look(feeder, job, feed);
    } else if (creates_comm_or_window(feed->command.kind)) {
        channel->made = feed->created;
    } else if (feed->command.kind == RH_STEP_OUT) {
        rh_threads_end_step_out(rh_feeder_threads(feeder, job, feed->rank), feed);
        return;
    }
    if (feeder->recording == NULL)
        return;
    if (feed->action.kind == RH_ACTION_COMM_CREATE)
        feed->action.number = feed->created.number;
    if (feed->command.kind == RH_PAUSE)
        rh_recording_pause(feeder->recording, rh_feed_name(feed), &feed->action, feed->began,
                           rh_job_now(job));
    else
        rh_recording_add(feeder->recording, rh_feed_name(feed), &feed->action, feed->began,
                         feed->command.seconds);
}

/* Time between calls belongs to the next call's site. MPI_Finalize has no action, so the time keeps that
 * site. */
static uint32_t site_of_command(const rh_feeder *feeder, const rh_feed *feed) {
    rh_site *site = rh_feeder_at(feeder, feed->command.site);
    bool has_site = feed->command.is_between_calls
                        ? site != NULL && rh_kind_is_time(feed->action.kind) &&
                              g_str_equal(site->function, "MPI_Finalize")
                        : feed->command.kind != RH_WARN && !rh_command_is_of_threads(feed->command.kind);
    return has_site ? rh_sites_define(feeder->sites, site) : RH_NO_SITE;
}

static void name_region(rh_feeder *feeder, rh_feed *feed) {
    char *name = rh_feeder_at(feeder, feed->command.input);
    feed->action.number = rh_number_region(feeder->numbering, name);
    rh_arena_return(&feeder->segment->arena, name);
    feed->command.input = 0;
}

/* The time between calls has the place of the call that ends it. */
static void filter_jitter(rh_feeder *feeder, rh_feed *feed) {
    rh_action *action = &feed->action;
    uint32_t site = (uint32_t)action->place.line;
    if (action->kind == RH_ACTION_COMPUTE_SECONDS)
        action->amount = rh_filter_jitter(
            feeder->jitter,
            &(rh_measured_stretch){feed->latest_site, site, feed->rank, action->amount,
                                   rh_side_by_side_state(feeder->side_by_side, feed->rank, feed->core)});
    feed->latest_site = site;
}

static bool take_command(rh_feeder *feeder, rh_job *job, rh_feed *feed, GError **error) {
    int rank = feed->rank;
    if (!rh_read_command(feeder, feed))
        return rh_report_overwriting(rank, error);
    feed->action.place = rh_sites_place(feeder->sites, rh_feeder_at(feeder, feed->command.site));
    feed->action.site = site_of_command(feeder, feed);
    if (feeder->jitter != NULL)
        filter_jitter(feeder, feed);
    if (rh_kind_is_region(feed->action.kind) && feed->command.input != 0)
        name_region(feeder, feed);
    if (feed->command.kind == RH_MANAGE)
        return rh_process_manager_serve(feeder->manager, job, rh_feeder_at(feeder, feed->command.input),
                                        feed->action.place, error);
    if (creates_comm_or_window(feed->command.kind) &&
        !rh_comm_creations_join(feeder->creations, rank, &feed->command, &feed->action, &feed->created,
                                error))
        return false;
    return rh_action_check(&feed->action, rank, feeder->definitions, error) &&
           (feed->command.kind != RH_PAIR ||
            rh_partition_matching_join(feeder->partitions, &feed->action,
                                       rh_feeder_at(feeder, feed->command.input), error));
}

static void pass_warning_on(rh_feeder *feeder, const rh_feed *feed) {
    char *text = rh_feeder_at(feeder, feed->command.input);
    rh_warnings_add(feeder->warnings, feed->rank, feed->action.place, text);
    rh_arena_return(&feeder->segment->arena, text);
}

/* The simulator compares these names by address, so they are interned. */
static const char *name_of(rh_arithmetic how) {
    static const char *names[RH_OPERATION_COUNT][RH_NUMBER_KIND_COUNT];
    if (how.operation == RH_USERS_OPERATION)
        return rh_operation_name(how.operation);
    const char **name = &names[how.operation][how.numbers];
    if (*name == NULL) {
        g_autofree char *text =
            g_strconcat(rh_operation_name(how.operation), " on ", rh_number_kind_name(how.numbers), NULL);
        *name = g_intern_string(text);
    }
    return *name;
}

/* False for a command that needs no more: as a warning, or a pause that is over already. */
static bool load_payload(rh_feeder *feeder, rh_job *job, rh_feed *feed, rh_payload *payload) {
    const rh_command *command = &feed->command;
    int rank = feed->rank;
    if (rh_command_is_of_threads(command->kind))
        return rh_threads_begin_command(rh_feeder_threads(feeder, job, rank), feed, payload);
    if (command->kind == RH_PAIR || command->kind == RH_MANAGE)
        return false;
    if (command->kind == RH_WARN) {
        pass_warning_on(feeder, feed);
        return false;
    }
    if (command->kind == RH_PAUSE) {
        bool is_over = look(feeder, job, feed) || feeder->segment->channels[rank].news != command->news;
        payload->pause = is_over ? 0 : command->seconds;
        payload->awaits_connection = command->awaits_connection;
        return payload->pause > 0;
    }
    if (command->kind == RH_EXPOSE) {
        *payload = (rh_payload){0};
        return true;
    }
    rh_completion *completion = rh_feeder_at(feeder, command->completion);
    *payload =
        (rh_payload){rh_feeder_at(feeder, command->packed_message), completion,
                     rh_feeder_at(feeder, command->input), .output = rh_feeder_at(feeder, command->output)};
    /* Another thread's MPI_Finalize may cut a sleep short. */
    payload->is_outside = feed->queue != NULL && feed->action.kind == RH_ACTION_SLEEP;
    if (payload->is_outside && rh_threads_has_been_left(rh_feeder_threads(feeder, job, rank), feed))
        return false;
    /* Of the persistent requests, only collectives reach the simulator as starts. */
    bool is_collective = feed->action.kind == RH_ACTION_COLLECTIVE || feed->action.kind == RH_ACTION_START;
    if (is_collective && payload->message != NULL)
        payload->sparse = rh_packed_message_open(feeder->segment, g_steal_pointer(&payload->message));
    payload->operand_bytes = completion != NULL ? completion->arithmetic.operand_bytes : 0;
    if (payload->operand_bytes > 0)
        payload->operation = name_of(completion->arithmetic);
    if (rh_action_is(&feed->action, RH_PERSISTENT))
        rh_arena_return(&feeder->segment->arena, g_steal_pointer(&payload->completion));
    return true;
}

/* The rank reads its clock by the pace, so that has to follow the edits. */
static void pass_on_pace(const rh_feeder *feeder, const rh_feed *feed) {
    if (feed->pace > 0)
        feeder->segment->channels[feed->rank].pace = feed->pace * rh_live_edits_factor(&feeder->edits, feed);
}

static void start_rank(rh_feeder *feeder, rh_job *job, int rank) {
    feeder->feeds[rank].rank = rank;
    feeder->feeds[rank].has_started = true;
    if (!feeder->segment->measures_computation)
        return;
    feeder->segment->channels[rank].pace = feeder->feeds[rank].pace = rh_job_pace(job, rank);
    if (feeder->edits.editor != NULL)
        pass_on_pace(feeder, &feeder->feeds[rank]);
}

/* The site of the first call that the rank has queued after the current command, if any. */
static uint32_t site_of_next_call(const rh_feeder *feeder, const rh_feed *feed) {
    rh_feed ahead = {.rank = feed->rank, .taken = feed->taken, .queue = feed->queue};
    uint32_t site = feed->action.site;
    while (site == RH_NO_SITE && ahead.taken < rh_bytes_queued(feeder, &ahead) &&
           rh_read_command(feeder, &ahead))
        site = site_of_command(feeder, &ahead);
    rh_list_storage_clear(&ahead.lists);
    return site;
}

/* The recording keeps the action as it was measured. */
static void edit_action(rh_feeder *feeder, rh_feed *feed, rh_action *action) {
    rh_live_edits_apply(&feeder->edits, feed, action,
                        rh_action_is_computation(action) ? site_of_next_call(feeder, feed) : RH_NO_SITE);
    if (rh_kind_is_region(action->kind) && feed->stream == 0)
        pass_on_pace(feeder, feed);
}

/* A replay starts all streams at time 0, so that is when the first wait of a later one began. */
static void start_stream(rh_feeder *feeder, rh_job *job, rh_feed *feed, rh_payload *payload) {
    feed->is_new = false;
    feed->command = (rh_command){.kind = RH_STEP_OUT, .seconds = INFINITY};
    feed->is_busy = load_payload(feeder, job, feed, payload);
}

static void end_stream(rh_feeder *feeder, rh_job *job, const rh_feed *feed, GError **error) {
    rh_threads threads = rh_feeder_threads(feeder, job, feed->rank);
    if (*error != NULL || rh_threads_has_been_left(threads, feed))
        return;
    if (threads.channel->dispatcher != 0)
        rh_threads_end(threads);
    rh_process_manager_end_rank(feeder->manager, job, feed->rank, error);
}

static bool next(rh_live *live, rh_job *job, int rank, int stream, rh_action *action, rh_payload *payload,
                 GError **error) {
    rh_feeder *feeder = rh_feeder_of(live);
    rh_feed *feed = rh_feed_of_stream(&feeder->feeds[rank], stream);
    if (feed->is_busy)
        end_command(feeder, job, feed);
    else if (feed->is_new)
        start_stream(feeder, job, feed, payload);
    else if (!feed->has_started)
        start_rank(feeder, job, rank);
    while (!feed->is_busy) {
        double sure_seconds = 0;
        if (!rh_fill_queue(feeder, job, feed, &sure_seconds, error)) {
            end_stream(feeder, job, feed, error);
            return false;
        }
        if (sure_seconds > 0) {
            *action =
                (rh_action){RH_ACTION_COMPUTE_SECONDS, .amount = sure_seconds, .place = feed->action.place};
            return true;
        }
        feed->began = rh_job_now(job);
        if (!take_command(feeder, job, feed, error))
            return false;
        feed->is_busy = load_payload(feeder, job, feed, payload);
    }
    if (feeder->recording != NULL && payload->pause <= 0)
        rh_recording_begin(feeder->recording, rh_feed_name(feed), &feed->action);
    *action = feed->action;
    if (action->kind == RH_ACTION_COMPUTE_SECONDS)
        action->amount = rh_side_by_side_rest(feeder->side_by_side, rank, action->amount);
    if (feeder->edits.editor != NULL)
        edit_action(feeder, feed, action);
    return true;
}

void rh_feeder_init(rh_feeder *feeder, const GArray *edits, bool filters_jitter) {
    feeder->jitter = filters_jitter ? rh_jitter_filter_new() : NULL;
    feeder->side_by_side = rh_side_by_side_new(feeder->processes, filters_jitter);
    feeder->copies = rh_single_copies_new(feeder->processes);
    feeder->edits.editor = edits->len > 0 ? rh_compute_editor_new(edits, feeder->definitions) : NULL;
    feeder->segment->defers_computation = edits->len > 0;
    feeder->numbering = rh_numbering_new(feeder->definitions);
    feeder->partitions = rh_partition_matching_new(feeder->definitions, &feeder->segment->arena);
    rh_accesses_init(&feeder->accesses, feeder->segment, feeder->processes);
    feeder->live = rh_rank_news();
    feeder->live.next = next;
    feeder->feeds = g_new0(rh_feed, (size_t)feeder->segment->most_ranks);
}

void rh_feeder_clear(rh_feeder *feeder) {
    rh_partition_matching_free(feeder->partitions);
    rh_accesses_clear(&feeder->accesses);
    rh_side_by_side_free(feeder->side_by_side);
    rh_single_copies_free(feeder->copies);
    g_clear_pointer(&feeder->edits.editor, rh_compute_editor_free);
    g_clear_pointer(&feeder->jitter, rh_jitter_filter_free);
    rh_numbering_free(feeder->numbering);
    for (int rank = 0; rank < feeder->segment->ranks; rank++)
        rh_feed_clear(&feeder->feeds[rank]);
    g_free(feeder->feeds);
}
