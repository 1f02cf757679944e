/* The queue in which eager messages wait for a rank. Senders on its host take their places in it one at a
 * time, and any sender is held back while it is full. The rank empties it whenever it is in MPI, so it never
 * causes a deadlock. */
#ifndef RH_SIM_NODES_EAGER_QUEUE_H
#define RH_SIM_NODES_EAGER_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

/* A row of messages, which the rank takes out between two times. */
typedef struct {
    double from, until;
    uint64_t count;
} rh_eager_backlog;

/* All zeros is an empty one. */
typedef struct {
    double tail_free_at; /* when the next sender of its host can take a place */
    double away_until;   /* the rank computes or sleeps */
    rh_eager_backlog from_host, from_network;
} rh_eager_queue;

/* The seconds until a sender can take its place, which keeps the others out for `seconds`. */
double rh_eager_queue_take_turn(rh_eager_queue *queue, double now, double seconds);

/* Adds a message that takes the rank `seconds` to take out. Returns the seconds until there is room for it.
 */
double rh_eager_queue_add(rh_eager_queue *queue, double now, double seconds, bool is_from_network);

/* The rank leaves MPI for that long. */
void rh_eager_queue_leave(rh_eager_queue *queue, double now, double seconds);

#endif
