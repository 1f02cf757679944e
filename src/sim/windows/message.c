#include "sim/windows/message.h"

/* With a free network an access would take no time, so only a spin on its data would still wait for it. */
static void wake_receiver(const rh_window_message *message) {
    const rh_window *window = message->window;
    bool is_access = message->reads || message->writes;
    for (rh_stream *receiver = rh_window_stream_of(window, message->receiver); receiver != NULL;
         receiver = rh_stream_next_sibling(receiver)) {
        const rh_blocked_on *blocked_on = rh_stream_blocked_on(receiver);
        if (blocked_on->kind == RH_ON_WINDOW && (!is_access || blocked_on->window.reason == RH_FOR_WRITE))
            rh_task_follow(rh_stream_task(receiver), rh_task_ideal_time(&message->task));
        rh_stream_wake(receiver, RH_ON_WINDOW);
    }
    window->job->data->announce(window->job->data, &window->world_ranks[message->receiver], 1, RH_PROC_NULL);
}

static void arrive(rh_task *task) {
    rh_window_message *message = RH_CONTAINER_OF(task, rh_window_message, task);
    rh_window *window = message->window;
    if (rh_job_has_failed(window->job))
        return;
    wake_receiver(message);
    /* A message that is sent on to the same rank is served here too, as this task is already running. */
    while (message->on_arrival != NULL && !rh_task_is_asleep(task)) {
        rh_window_handler *handle = message->on_arrival;
        message->on_arrival = NULL;
        handle(message);
    }
    if (message->on_arrival == NULL) {
        rh_pool_return(&window->set->messages, message);
        rh_window_release(window);
    }
}

rh_window_message *rh_window_message_new(rh_window *window, rh_window_pair *pair) {
    rh_scheduler *scheduler = window->job->scheduler;
    rh_window_message *message = rh_pool_take(&window->set->messages);
    *message = (rh_window_message){.window = window, .pair = pair};
    rh_task_init(&message->task, scheduler, arrive, window->world_ranks[pair->origin],
                 rh_task_call(rh_scheduler_running_task(scheduler)));
    rh_task_set_off_core(&message->task);
    window->references++;
    return message;
}

rh_sending rh_window_sending(const rh_window *window, int sender, int receiver, uint64_t bytes) {
    rh_sending message;
    rh_describe_sending(window->job, window->world_ranks[sender], window->world_ranks[receiver], bytes,
                        RH_SEND_STANDARD, 2 * bytes, &message);
    message.protocol = RH_ONE_SIDED;
    return message;
}

static void end_flight(rh_message_in_flight *flight) {
    rh_task_end_suspension(&RH_CONTAINER_OF(flight, rh_window_message, flight)->task);
}

void rh_window_message_send(rh_window_message *message, rh_direction direction, uint64_t bytes,
                            rh_window_handler *on_arrival) {
    const rh_window *window = message->window;
    const rh_window_pair *pair = message->pair;
    int sender = direction == RH_TO_TARGET ? pair->origin : pair->target;
    g_assert(message->on_arrival == NULL);
    message->on_arrival = on_arrival;
    message->receiver = direction == RH_TO_TARGET ? pair->target : pair->origin;
    if (sender == message->receiver) {
        rh_task_wake(&message->task);
        return;
    }
    rh_result *result = window->job->result;
    rh_result_count_message(result, &result->one_sided, bytes,
                            rh_stream_action(rh_window_stream_of(window, pair->origin))->place,
                            window->job->error);
    rh_task_suspend(&message->task);
    rh_sending sending = rh_window_sending(window, sender, message->receiver, bytes);
    sending.is_reply = direction == RH_TO_ORIGIN;
    rh_transport_send(window->set->transport, &message->flight, &sending, rh_task_call(&message->task),
                      end_flight);
}

void rh_window_signal(rh_window *window, rh_window_pair *pair, rh_direction direction,
                      rh_window_handler *on_arrival) {
    rh_window_message_send(rh_window_message_new(window, pair), direction, 0, on_arrival);
}
