#include "calibrate/benchmark/detours.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum {
    MOST_DETOURS = 1 << 20,
    TRIAL_READINGS = 10000,
    /* A gap of so many readings, and at least of a microsecond, is no mere cache miss. */
    READINGS_IN_DETOUR = 9,
    SHORTEST_DETOUR = 1000,
};

typedef struct {
    int64_t start, length;
} detour;

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int64_t time_of_reading(void) {
    int64_t least = INT64_MAX;
    for (int64_t i = 0, last = nanoseconds(), now = 0; i < TRIAL_READINGS; i++, last = now) {
        now = nanoseconds();
        least = now > last && now - last < least ? now - last : least;
    }
    return least < INT64_MAX ? least : SHORTEST_DETOUR;
}

void rh_measure_detours(double seconds, FILE *file, const char *prefix) {
    static detour detours[MOST_DETOURS];
    /* A page fault on the list would look like noise. */
    memset(detours, 0xFF, sizeof detours);
    int64_t reading = time_of_reading();
    int64_t shortest =
        READINGS_IN_DETOUR * reading > SHORTEST_DETOUR ? READINGS_IN_DETOUR * reading : SHORTEST_DETOUR;
    int64_t first = nanoseconds();
    int64_t last = first;
    int count = 0;
    while ((double)(last - first) < seconds * 1e9 && count < MOST_DETOURS) {
        int64_t now = nanoseconds();
        if (now - last >= shortest)
            detours[count++] = (detour){last - first, now - last - reading};
        last = now;
    }
    (void)fprintf(file, "%speriod %" PRId64 "ns\n", prefix, last - first);
    for (const detour *each = detours; each < detours + count; each++)
        (void)fprintf(file, "%s%" PRId64 "ns %" PRId64 "ns\n", prefix, each->start, each->length);
}
