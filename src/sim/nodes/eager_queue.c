#include "sim/nodes/eager_queue.h"

#include <math.h>

/* UCX's defaults: the length of its queue in shared memory, and the receives that it keeps posted on a port.
 */
enum {
    PLACES_WITHIN_HOST = 64,
    PLACES_FOR_NETWORK = 4096,
};

double rh_eager_queue_take_turn(rh_eager_queue *queue, double now, double seconds) {
    double turn = fmax(now, queue->tail_free_at);
    queue->tail_free_at = turn + seconds;
    return turn - now;
}

/* The messages of a backlog are taken as equal, so that its state needs no list. */
double rh_eager_queue_add(rh_eager_queue *queue, double now, double seconds, bool is_from_network) {
    rh_eager_backlog *backlog = is_from_network ? &queue->from_network : &queue->from_host;
    unsigned places = is_from_network ? PLACES_FOR_NETWORK : PLACES_WITHIN_HOST;
    if (backlog->until <= now) {
        backlog->count = 0;
        backlog->from = backlog->until = fmax(now, queue->away_until);
    }
    backlog->until += seconds;
    if (++backlog->count <= places)
        return 0;
    double each = (backlog->until - backlog->from) / (double)backlog->count;
    return fmax(0, backlog->until - places * each - now);
}

static void put_off(rh_eager_backlog *backlog, double now, double seconds) {
    if (backlog->until > now) {
        backlog->from += seconds;
        backlog->until += seconds;
    }
}

void rh_eager_queue_leave(rh_eager_queue *queue, double now, double seconds) {
    queue->away_until = now + seconds;
    put_off(&queue->from_host, now, seconds);
    put_off(&queue->from_network, now, seconds);
}
