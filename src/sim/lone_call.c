#include "sim/lone_call.h"

#include "action/check.h"
#include "base/arrays.h"
#include "base/pool.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    rh_source source;
    const rh_trial *trial;
    bool *has_called;
    uint64_t *sizes;
    rh_lists lists;
} caller;

typedef struct {
    double seconds;
    int status;
    char message[2048];
} answer;

static rh_list sizes_of(const rh_blocks *blocks, size_t count, uint64_t *room) {
    for (size_t i = 0; blocks->offsets != NULL && i < count; i++)
        room[i] = rh_block_bytes(blocks, (int)i);
    return (rh_list){room, blocks->offsets != NULL ? count : 0};
}

static bool next_action(rh_source *source, int rank, rh_action *action, GError **error) {
    caller *it = RH_CONTAINER_OF(source, caller, source);
    if (it->has_called[rank])
        return false;
    it->has_called[rank] = true;
    const rh_call *call = &it->trial->calls[rank];
    size_t blocks = rh_collective_is_neighborly(call->collective) ? call->sources.count : (size_t)call->ranks;
    it->lists = (rh_lists){.of = {[RH_SEND_SIZES] = sizes_of(&call->send, blocks, it->sizes),
                                  [RH_RECV_SIZES] = sizes_of(&call->recv, blocks, it->sizes + blocks),
                                  [RH_DESTINATIONS] = call->destinations,
                                  [RH_SOURCES] = call->sources}};
    *action = (rh_action){.kind = RH_ACTION_COLLECTIVE,
                          .collective = call->collective,
                          .flags = (call->commutative ? 0U : RH_NONCOMMUTATIVE) |
                                   (call->in_place ? RH_IN_PLACE : 0U),
                          .send.bytes = call->send.each,
                          .recv.bytes = call->recv.each,
                          .root = call->root,
                          .element_bytes = (uint32_t)call->element_bytes,
                          .lists = &it->lists};
    return rh_action_check(action, rank, &source->definitions, error);
}

static void simulate(rh_scenario scenario, const rh_trial *trial, answer *found) {
    size_t ranks = (size_t)trial->shape.ranks;
    g_autofree bool *has_called = rh_new_zeroed(bool, ranks);
    g_autofree uint64_t *sizes = rh_new_zeroed(uint64_t, 2 * ranks + 2);
    caller it = {{.ranks = trial->shape.ranks, .next = next_action}, trial, has_called, sizes, {{{0}}}};
    rh_definitions_init(&it.source.definitions, it.source.ranks);
    scenario.source = &it.source;
    scenario.progress = NULL;
    g_auto(rh_result) result = {0};
    g_autoptr(GError) error = NULL;
    found->status = rh_simulate(&scenario, &result, &error) ? 0 : error->code;
    found->seconds = result.simulated_time;
    if (error != NULL)
        g_strlcpy(found->message, error->message, sizeof found->message);
}

bool rh_time_lone_call(const rh_scenario *scenario, const rh_trial *trial, const rh_choice *choice,
                       double *seconds, GError **error) {
    rh_scenario forced = *scenario;
    forced.selection.forced[trial->shape.collective] = choice;
    answer *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return rh_refuse(error, RH_NOWHERE, "cannot start a simulation: %s", g_strerror(errno));
    *shared =
        (answer){.status = RH_ERROR_PROGRAM, .message = "its simulation crashed, or could not be started"};
    pid_t child = fork();
    if (child == 0) {
        simulate(forced, trial, shared);
        _exit(0);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
    answer found = *shared;
    munmap(shared, sizeof *shared);
    *seconds = found.seconds;
    if (found.status != 0)
        rh_set_error(error, (rh_error_code)found.status, ((rh_place){rh_choice_label(choice), 0}), "%s",
                     found.message);
    return found.status == 0;
}
