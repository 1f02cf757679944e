/* What is due to happen, by simulated time. SimGrid owns the clock and advances the event queue.
 *
 * It is a timing wheel, so scheduling an event takes the same time however many are waiting. Time is cut into
 * ticks of about a nanosecond, and a tick is written in digits. An event waits in the slot for the highest
 * digit in which its tick differs from the current one. When that slot comes first, its events move on to the
 * slots of lower digits. Events with equal times fire in the order in which they were scheduled. */
#ifndef RH_BASE_EVENT_QUEUE_H
#define RH_BASE_EVENT_QUEUE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

/* With only `fire` set, it is not scheduled. */
typedef struct rh_event {
    struct rh_event *next;
    struct rh_event **pointed_to_by; /* NULL while it is not scheduled */
    double time;
    void (*fire)(struct rh_event *event);
} rh_event;

enum {
    RH_DIGIT_BITS = 12,
    RH_TICK_DIGITS = 6,
};

typedef struct {
    rh_event *first;
    rh_event **end; /* only while it has events */
} rh_event_slot;

/* With only `precision` set, it is empty. */
typedef struct {
    double now;
    double precision; /* events closer than this are simultaneous */
    size_t count;
    uint64_t tick; /* no event is in a slot before this one's */
    rh_event **due;
    size_t due_room, due_count, firing;
    /* Which slots have events: a bit for each digit, for each word of `used_slots`, and for each slot. */
    uint64_t used_digits, used_words[RH_TICK_DIGITS], used_slots[RH_TICK_DIGITS << (RH_DIGIT_BITS - 6)];
    rh_event_slot slots[RH_TICK_DIGITS << RH_DIGIT_BITS];
} rh_event_queue;

/* Frees its memory. The events stay their owners'. */
void rh_event_queue_clear(rh_event_queue *event_queue);

static inline bool rh_event_is_scheduled(const rh_event *event) {
    return event->pointed_to_by != NULL;
}

/* These schedule the event, or move it if it is scheduled. */
void rh_event_queue_at(rh_event_queue *event_queue, rh_event *event, double time);

static inline void rh_event_queue_after(rh_event_queue *event_queue, rh_event *event, double seconds) {
    rh_event_queue_at(event_queue, event, event_queue->now + seconds);
}

/* It need not be scheduled. */
void rh_event_queue_cancel(rh_event_queue *event_queue, rh_event *event);

/* Negative when nothing is scheduled. */
double rh_event_queue_next_time(rh_event_queue *event_queue);

/* For a queue that another queue drives, and that may yet get earlier events: when to look at it again. That
 * is its next time, or one before it. */
double rh_event_queue_next_look(rh_event_queue *event_queue);

/* Whether an event is due at the queue's `now`. */
static inline bool rh_event_queue_is_due(rh_event_queue *event_queue) {
    return event_queue->count > 0 &&
           rh_event_queue_next_look(event_queue) - event_queue->now < event_queue->precision;
}

/* Fires the events that are due at `now`. Those that they schedule wait for the next call, as in SimGrid. */
void rh_event_queue_advance(rh_event_queue *event_queue, double now);

/* While an event fires: the one that fires so many places later in this instant, or NULL. It is for
 * prefetching. */
static inline rh_event *rh_event_queue_upcoming(const rh_event_queue *event_queue, size_t places) {
    size_t place = event_queue->firing + places;
    return place < event_queue->due_count ? event_queue->due[place] : NULL;
}

G_END_DECLS

#endif
