#include "sim/queue/interference.h"

#include <stdbool.h>

/* One job on a link that several have used. */
typedef struct {
    int job;
    uint32_t flows;
    uint64_t met;   /* a bit for each user that was there when this one came */
    double seconds; /* shared. While it has flows, the link's `shared_seconds` at its coming is taken off */
} user;

typedef struct {
    uint64_t present; /* a bit for each user that has flows */
    uint32_t present_count, count;
    double shared_seconds, since; /* a clock that runs while several are present */
    user users[];                 /* with room for the next power of two */
} common_link;

/* Most links only ever see one job, and need no more than this. */
typedef union {
    struct {
        uint32_t tag; /* twice its job, and 1; a pointer is even */
        uint32_t flows;
    } alone;
    common_link *common;
} link_state;

struct rh_interference {
    link_state *links;
    uint32_t link_count;
    int jobs;
};

rh_interference *rh_interference_new(uint32_t links, int jobs) {
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    return g_memdup2(&(rh_interference){g_new0(link_state, links), links, jobs}, sizeof(rh_interference));
}

static common_link *as_common(const link_state *link) {
    return link->alone.tag % 2 == 0 ? link->common : NULL;
}

void rh_interference_free(rh_interference *interference) {
    for (uint32_t link = 0; link < interference->link_count; link++)
        g_free(as_common(&interference->links[link]));
    g_free(interference->links);
    g_free(interference);
}

static uint64_t bit_of(const common_link *link, const user *own) {
    return own - link->users < RH_JOBS_NAMED_ON_LINK ? UINT64_C(1) << (own - link->users) : 0;
}

static void catch_up(common_link *link, double now) {
    link->shared_seconds += link->present_count > 1 ? now - link->since : 0;
    link->since = now;
}

static void make_common(link_state *link) {
    user first = {(int)(link->alone.tag / 2), .flows = link->alone.flows};
    link->common = g_malloc(sizeof(common_link) + sizeof(user));
    *link->common = (common_link){first.flows > 0, first.flows > 0, .count = 1};
    link->common->users[0] = first;
}

static user *user_of(link_state *state, int job) {
    common_link *link = state->common;
    for (user *known = link->users; known < link->users + link->count; known++) {
        if (known->job == job)
            return known;
    }
    if ((link->count & (link->count - 1)) == 0)
        link = state->common = g_realloc(link, sizeof *link + (size_t)2 * link->count * sizeof(user));
    link->users[link->count] = (user){.job = job};
    return &link->users[link->count++];
}

static void enter(link_state *state, int job, double now) {
    uint32_t tag = 2 * (uint32_t)job + 1;
    bool is_alone = as_common(state) == NULL;
    if (is_alone && (state->alone.tag == tag || state->alone.flows == 0)) {
        state->alone.tag = tag;
        state->alone.flows++;
        return;
    }
    if (is_alone)
        make_common(state);
    user *own = user_of(state, job);
    common_link *link = state->common;
    if (own->flows++ > 0)
        return;
    catch_up(link, now);
    own->met |= link->present;
    own->seconds -= link->shared_seconds;
    link->present |= bit_of(link, own);
    link->present_count++;
}

static void leave(link_state *state, int job, double now) {
    if (as_common(state) == NULL) {
        state->alone.flows--;
        return;
    }
    user *own = user_of(state, job);
    common_link *link = state->common;
    g_assert(own->flows > 0);
    if (--own->flows > 0)
        return;
    catch_up(link, now);
    own->seconds += link->shared_seconds;
    link->present &= ~bit_of(link, own);
    link->present_count--;
}

void rh_interference_enter(rh_interference *interference, int job, const uint32_t *links, uint32_t count,
                           double now) {
    for (uint32_t i = 0; i < count; i++)
        enter(&interference->links[links[i]], job, now);
}

void rh_interference_leave(rh_interference *interference, int job, const uint32_t *links, uint32_t count,
                           double now) {
    for (uint32_t i = 0; i < count; i++)
        leave(&interference->links[links[i]], job, now);
}

static void clear_shared_link(void *link) {
    g_array_unref(((rh_shared_link *)link)->jobs);
}

void rh_encounters_clear(rh_encounters *encounters) {
    g_clear_pointer(&encounters->jobs, g_array_unref);
    g_clear_pointer(&encounters->links, g_array_unref);
}

/* NULL unless the link is among those that the job shared longest. */
static GArray *list_link(GArray *listed, uint32_t link, double seconds) {
    guint place = listed->len;
    while (place > 0 && g_array_index(listed, rh_shared_link, place - 1).seconds < seconds)
        place--;
    if (place == RH_SHARED_LINKS_LISTED)
        return NULL;
    rh_shared_link added = {link, seconds, g_array_new(FALSE, FALSE, sizeof(int))};
    g_array_insert_val(listed, place, added);
    g_array_set_size(listed, MIN(listed->len, RH_SHARED_LINKS_LISTED));
    return added.jobs;
}

typedef struct {
    rh_encounters *of_job;
    uint32_t **links_with; /* by job: NULL, or the number of links on which it met each other job */
    int jobs;
} summary;

static void sum_up_user(summary *sums, uint32_t number, const common_link *link, const user *own) {
    double seconds = own->seconds + (own->flows > 0 ? link->shared_seconds : 0);
    if (seconds <= 0)
        return;
    g_assert(own->job < sums->jobs && sums->of_job[own->job].links != NULL);
    GArray *others = list_link(sums->of_job[own->job].links, number, seconds);
    sums->of_job[own->job].link_count++;
    if (sums->links_with[own->job] == NULL)
        sums->links_with[own->job] = g_new0(uint32_t, (size_t)sums->jobs);
    for (const user *other = link->users; other < link->users + link->count; other++) {
        if ((own->met & bit_of(link, other)) == 0 && (other->met & bit_of(link, own)) == 0)
            continue;
        sums->links_with[own->job][other->job]++;
        if (others != NULL)
            g_array_append_val(others, other->job);
    }
}

static int by_falling_links(const void *a, const void *b) {
    uint32_t one = ((const rh_met_job *)a)->links;
    uint32_t other = ((const rh_met_job *)b)->links;
    return (one < other) - (one > other);
}

static void list_met_jobs(const summary *sums, int job) {
    for (int other = 0; sums->links_with[job] != NULL && other < sums->jobs; other++) {
        if (sums->links_with[job][other] > 0)
            g_array_append_vals(sums->of_job[job].jobs, &(rh_met_job){other, sums->links_with[job][other]},
                                1);
    }
    g_array_sort(sums->of_job[job].jobs, by_falling_links);
}

rh_encounters *rh_interference_sum_up(rh_interference *interference, double now) {
    size_t jobs = (size_t)interference->jobs;
    summary sums = {g_new0(rh_encounters, jobs), g_new0(uint32_t *, jobs), interference->jobs};
    for (size_t job = 0; job < jobs; job++) {
        sums.of_job[job].jobs = g_array_new(FALSE, FALSE, sizeof(rh_met_job));
        sums.of_job[job].links = g_array_new(FALSE, FALSE, sizeof(rh_shared_link));
        g_array_set_clear_func(sums.of_job[job].links, clear_shared_link);
    }
    for (uint32_t number = 0; number < interference->link_count; number++) {
        common_link *link = as_common(&interference->links[number]);
        if (link != NULL)
            catch_up(link, now);
        for (uint32_t i = 0; link != NULL && i < link->count; i++)
            sum_up_user(&sums, number, link, &link->users[i]);
    }
    for (int job = 0; job < sums.jobs; job++) {
        list_met_jobs(&sums, job);
        g_free(sums.links_with[job]);
    }
    g_free(sums.links_with);
    return sums.of_job;
}
