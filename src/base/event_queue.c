#include "base/event_queue.h"

#include "base/pool.h"

enum {
    DIGIT_MASK = (1 << RH_DIGIT_BITS) - 1,
    LONGEST_INSERTION = 8, /* places that a due event moves back, before all are sorted instead */
    PREFETCH_DISTANCE = 6,
};

static const double TICKS_PER_SECOND = 1 << 30;

/* All times beyond a century share one tick, which is only slower. */
static const double LAST_TIME = 4e9;

void rh_event_queue_clear(rh_event_queue *event_queue) {
    g_clear_pointer(&event_queue->due, g_free);
    event_queue->due_room = 0;
}

/* A look at the next time may have moved the current tick beyond the clock. Earlier events then join it. */
static inline uint64_t tick_of(const rh_event_queue *event_queue, double time) {
    int64_t tick = (int64_t)(MIN(time, LAST_TIME) * TICKS_PER_SECOND);
    return (uint64_t)MAX(tick, (int64_t)event_queue->tick);
}

static inline size_t slot_of(const rh_event_queue *event_queue, double time) {
    uint64_t tick = tick_of(event_queue, time);
    unsigned digit = (63U - (unsigned)__builtin_clzll((tick ^ event_queue->tick) | 1)) / RH_DIGIT_BITS;
    return (size_t)digit << RH_DIGIT_BITS | (tick >> (digit * RH_DIGIT_BITS) & DIGIT_MASK);
}

static inline uint64_t bit_of(size_t number) {
    return UINT64_C(1) << (number % 64);
}

static inline void mark_unused(rh_event_queue *event_queue, size_t slot) {
    uint64_t slots = event_queue->used_slots[slot / 64] &= ~bit_of(slot);
    uint64_t words = event_queue->used_words[slot >> RH_DIGIT_BITS] &= ~(slots == 0 ? bit_of(slot / 64) : 0);
    event_queue->used_digits &= ~(words == 0 ? bit_of(slot >> RH_DIGIT_BITS) : 0);
}

static inline void file(rh_event_queue *event_queue, rh_event *event) {
    size_t number = slot_of(event_queue, event->time);
    rh_event_slot *slot = &event_queue->slots[number];
    event->next = NULL;
    event->pointed_to_by = slot->first == NULL ? &slot->first : slot->end;
    *event->pointed_to_by = event;
    slot->end = &event->next;
    event_queue->used_slots[number / 64] |= bit_of(number);
    event_queue->used_words[number >> RH_DIGIT_BITS] |= bit_of(number / 64);
    event_queue->used_digits |= bit_of(number >> RH_DIGIT_BITS);
}

void rh_event_queue_cancel(rh_event_queue *event_queue, rh_event *event) {
    if (!rh_event_is_scheduled(event))
        return;
    *event->pointed_to_by = event->next;
    if (event->next != NULL) {
        event->next->pointed_to_by = event->pointed_to_by;
    } else {
        size_t slot = slot_of(event_queue, event->time);
        event_queue->slots[slot].end = event->pointed_to_by;
        if (event_queue->slots[slot].first == NULL)
            mark_unused(event_queue, slot);
    }
    event->pointed_to_by = NULL;
    event_queue->count--;
}

void rh_event_queue_at(rh_event_queue *event_queue, rh_event *event, double time) {
    rh_event_queue_cancel(event_queue, event);
    event->time = time;
    event_queue->count++;
    file(event_queue, event);
}

static inline size_t first_used_slot(const rh_event_queue *event_queue) {
    size_t digit = (size_t)__builtin_ctzll(event_queue->used_digits);
    size_t word = digit * 64 + (size_t)__builtin_ctzll(event_queue->used_words[digit]);
    return word * 64 + (size_t)__builtin_ctzll(event_queue->used_slots[word]);
}

static inline uint64_t first_tick_in(const rh_event_queue *event_queue, size_t slot) {
    size_t shift = (slot >> RH_DIGIT_BITS) * RH_DIGIT_BITS;
    return ((event_queue->tick >> shift & ~(uint64_t)DIGIT_MASK) | (slot & DIGIT_MASK)) << shift;
}

/* Makes the first slot the current one, and returns its events, which are then in no slot. */
static inline rh_event *empty_slot(rh_event_queue *event_queue, size_t slot) {
    event_queue->tick = first_tick_in(event_queue, slot);
    mark_unused(event_queue, slot);
    return g_steal_pointer(&event_queue->slots[slot].first);
}

static void spread_slot(rh_event_queue *event_queue, size_t slot) {
    for (rh_event *event = empty_slot(event_queue, slot), *next; event != NULL; event = next) {
        next = event->next;
        file(event_queue, event);
    }
}

double rh_event_queue_next_time(rh_event_queue *event_queue) {
    if (event_queue->count == 0)
        return -1;
    size_t slot = 0;
    while ((slot = first_used_slot(event_queue)) > DIGIT_MASK)
        spread_slot(event_queue, slot);
    const rh_event *event = event_queue->slots[slot].first;
    double time = event->time;
    while ((event = event->next) != NULL)
        time = MIN(time, event->time);
    return time;
}

/* Moving the current tick far ahead would gather all earlier events in one slot. The look comes a little
 * before the slot, so that none of its events is taken to be due at it. */
double rh_event_queue_next_look(rh_event_queue *event_queue) {
    for (size_t slot; event_queue->count > 0 && (slot = first_used_slot(event_queue)) > DIGIT_MASK;) {
        double look =
            (double)first_tick_in(event_queue, slot) / TICKS_PER_SECOND - 4 * event_queue->precision;
        if (look - event_queue->now >= event_queue->precision)
            return look;
        spread_slot(event_queue, slot);
    }
    return rh_event_queue_next_time(event_queue);
}

/* False if the event is still out of order. */
static inline bool add_due_event(rh_event_queue *event_queue, rh_event *event, size_t place) {
    if (place == event_queue->due_room) {
        event_queue->due_room = 2 * place + 64;
        event_queue->due = g_renew(rh_event *, event_queue->due, event_queue->due_room);
    }
    rh_event **due = event_queue->due;
    int moves = 0;
    for (; place > 0 && due[place - 1]->time > event->time && moves < LONGEST_INSERTION; place--, moves++)
        due[place] = due[place - 1];
    due[place] = event;
    event->pointed_to_by = NULL;
    return moves < LONGEST_INSERTION;
}

static int by_time(const void *one, const void *other, void *unused) {
    double first = (*(rh_event *const *)one)->time;
    double second = (*(rh_event *const *)other)->time;
    return (first > second) - (first < second);
}

/* Returns their number. */
static size_t collect_due_events(rh_event_queue *event_queue) {
    uint64_t last_tick = tick_of(event_queue, event_queue->now + event_queue->precision);
    size_t count = 0;
    bool is_sorted = true;
    for (bool has_later = false; !has_later && event_queue->used_digits != 0;) {
        size_t slot = first_used_slot(event_queue);
        if (first_tick_in(event_queue, slot) > last_tick)
            break;
        if (slot > DIGIT_MASK) {
            spread_slot(event_queue, slot);
            continue;
        }
        for (rh_event *event = empty_slot(event_queue, slot), *next; event != NULL; event = next) {
            next = event->next;
            if (event->time - event_queue->now < event_queue->precision) {
                is_sorted &= add_due_event(event_queue, event, count++);
            } else {
                file(event_queue, event);
                has_later = true;
            }
        }
    }
    /* This sort keeps the order of equal times. */
    if (!is_sorted)
        g_qsort_with_data(event_queue->due, (int)count, sizeof(rh_event *), by_time, NULL);
    event_queue->count -= count;
    return count;
}

void rh_event_queue_advance(rh_event_queue *event_queue, double now) {
    event_queue->now = now;
    event_queue->due_count = collect_due_events(event_queue);
    for (event_queue->firing = 0; event_queue->firing < event_queue->due_count; event_queue->firing++) {
        rh_event *event = event_queue->due[event_queue->firing];
        rh_prefetch(rh_event_queue_upcoming(event_queue, PREFETCH_DISTANCE), 6);
        event->fire(event);
    }
}
