#include "api/goal/schedule.h"

#include "base/limits.h"
#include "sim/messages/posting.h"

#include <inttypes.h>
#include <math.h>

enum {
    FIRST_NEW_TAG = 1 << 30 /* the world's tags below this stay as they are */
};

void rh_goal_require(const rh_goal_schedule *schedule, uint32_t label, rh_edge awaited) {
    (void)fprintf(schedule->stream, "l%u %srequires l%u\n", label, rh_edge_is_from_start(awaited) ? "i" : "",
                  rh_edge_target(awaited));
}

static uint32_t end_operation(rh_goal_schedule *schedule, rh_goal_units units, GArray *front) {
    if (units.cpu > 0)
        (void)fprintf(schedule->stream, " cpu %d", units.cpu);
    if (units.nic > 0)
        (void)fprintf(schedule->stream, " nic %d", units.nic);
    (void)fputc('\n', schedule->stream);
    for (guint i = 0; front != NULL && i < front->len; i++)
        rh_goal_require(schedule, schedule->labels, g_array_index(front, rh_edge, i));
    if (front != NULL)
        g_array_set_size(front, 0);
    return schedule->labels;
}

uint32_t rh_goal_calc(rh_goal_schedule *schedule, double seconds, rh_goal_units units, GArray *front) {
    double nanoseconds = seconds > 0 ? fmax(0, round(seconds * 1e9 + schedule->unwritten)) : 0;
    schedule->unwritten += seconds * 1e9 - nanoseconds;
    (void)fprintf(schedule->stream, "l%u: calc %.0f", ++schedule->labels, nanoseconds);
    return end_operation(schedule, (rh_goal_units){.cpu = units.cpu}, front);
}

uint32_t rh_goal_message(rh_goal_schedule *schedule, bool is_send, rh_side side, rh_goal_units units,
                         GArray *front) {
    (void)fprintf(schedule->stream, "l%u: %s %" PRIu64 "b %s %d tag %d", ++schedule->labels,
                  is_send ? "send" : "recv", MIN(side.bytes, RH_MAX_BUFFER_BYTES), is_send ? "to" : "from",
                  side.peer, side.tag);
    return end_operation(schedule, units, front);
}

static int32_t new_tag(rh_goal_schedule *schedule, uint32_t context, uint32_t number) {
    uint64_t key = (uint64_t)context << 32 | number;
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    if (!g_hash_table_contains(schedule->tags, &key))
        g_hash_table_insert(schedule->tags, g_memdup2(&key, sizeof key),
                            GUINT_TO_POINTER(FIRST_NEW_TAG + g_hash_table_size(schedule->tags)));
    /* NOLINTEND(performance-no-int-to-ptr) */
    return GPOINTER_TO_INT(g_hash_table_lookup(schedule->tags, &key));
}

int32_t rh_goal_collective_tag(rh_goal_schedule *schedule, uint32_t comm, uint32_t number) {
    return new_tag(schedule, rh_collective_context(comm), number);
}

uint32_t rh_goal_side(rh_goal_schedule *schedule, const rh_action *action, bool is_send, rh_goal_units units,
                      GArray *front) {
    rh_side side = is_send ? action->send : action->recv;
    rh_comm_view view;
    rh_comm_view_find(schedule->definitions, action->comm, schedule->rank, &view);
    side.peer = side.peer >= 0 ? view.peers[side.peer] : side.peer;
    if (side.tag == RH_ANY_TAG && schedule->any_tag.file == NULL)
        schedule->any_tag = action->place;
    if (side.tag != RH_ANY_TAG && (action->comm != RH_COMM_WORLD || side.tag >= FIRST_NEW_TAG))
        side.tag = new_tag(schedule, rh_message_context(action->comm), (uint32_t)side.tag);
    return rh_goal_message(schedule, is_send, side, units, front);
}
