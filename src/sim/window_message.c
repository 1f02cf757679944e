#include "sim/live_rank.h"
#include "sim/passage.h"
#include "sim/transfer.h"
#include "sim/window_state.h"

static void arrive(rh_task *task) {
    rh_window_message *message = RH_CONTAINER_OF(task, rh_window_message, task);
    rh_window *window = message->window;
    rh_sim *sim = window->sim;
    if (sim->error != NULL)
        return;
    rh_rank *receiver = message->receiver;
    bool is_awaited = !(message->reads || message->writes) || receiver->action.kind == RH_ACTION_WIN_AWAIT;
    if (is_awaited && receiver->is_parked && receiver->activity == RH_IN_ONE_SIDED)
        receiver->task.ideal = MAX(receiver->task.ideal, task->ideal);
    rh_rank_unpark(receiver);
    if (sim->scenario.live != NULL)
        rh_live_rank_announce(message->receiver, NULL);
    /* A message that is sent on to the same rank is served here too, as this task is already running. */
    while (message->on_arrival != NULL && task->state != RH_TASK_ASLEEP) {
        rh_window_handler *handle = message->on_arrival;
        message->on_arrival = NULL;
        handle(message);
    }
    if (message->on_arrival == NULL) {
        rh_pool_return(&sim->window_message_pool, message);
        rh_window_release(window);
    }
}

rh_window_message *rh_window_message_new(rh_window *window, rh_channel *channel) {
    rh_window_message *message = rh_pool_take(&window->sim->window_message_pool);
    *message = (rh_window_message){.window = window, .channel = channel};
    rh_task_init(&message->task, &window->sim->scheduler, arrive);
    message->task.call = window->sim->scheduler.running->call;
    window->references++;
    return message;
}

static void wake(void *task) {
    ((rh_task *)task)->state = RH_TASK_IDLE;
    rh_task_wake(task);
}

void rh_window_message_send(rh_window_message *message, rh_direction direction, uint64_t bytes,
                            rh_window_handler *on_arrival) {
    rh_sim *sim = message->window->sim;
    int origin = message->window->world_ranks[message->channel->origin];
    int target = message->window->world_ranks[message->channel->target];
    int from = direction == RH_TO_TARGET ? origin : target;
    int to = direction == RH_TO_TARGET ? target : origin;
    message->on_arrival = on_arrival;
    message->receiver = &sim->ranks[to];
    if (from == to) {
        rh_task_wake(&message->task);
        return;
    }
    rh_count_message(sim, bytes, &sim->result->one_sided, sim->ranks[origin].action.place);
    message->task.state = RH_TASK_ASLEEP;
    rh_transmit(sim, &(rh_waybill){from, to, bytes, message->task.call, wake, &message->task, NULL});
}

void rh_window_signal(rh_window *window, rh_channel *channel, rh_direction direction,
                      rh_window_handler *on_arrival) {
    rh_window_message_send(rh_window_message_new(window, channel), direction, 0, on_arrival);
}
