/* Waits and tests. The simulator marks each request's receipt when it is complete; a call picks among those,
 * and then has the simulator wait for its pick, which pays the receive overheads and is what gets recorded.
 */
#include "mpi/request.h"
#include "mpi/timeline.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    ALL,
    ANY,
    SOME,
} quantifier;

/* One call's requests. */
typedef struct {
    int count;
    MPI_Request *handles;
    rh_mpi_request **requests; /* NULL for those that are null or inactive */
    int active, simulated;     /* how many; the second have a receipt */
    int *picks;
    int pick_count;
    uint64_t *ids;
} set;

static void close_set(set *it) {
    free(it->ids);
}

static bool open_set(set *it, int count, MPI_Request *handles) {
    uint64_t *room =
        rh_mpi_allocate((size_t)count, sizeof(uint64_t) + sizeof(rh_mpi_request *) + sizeof(int));
    *it = (set){count, handles, (rh_mpi_request **)(room + count), .picks = (int *)(room + 2L * count),
                .ids = room};
    if (!rh_mpi_is_array(handles, count, "requests"))
        return false;
    static uint64_t stamp;
    stamp++;
    for (int i = 0; i < count; i++) {
        rh_mpi_request *request = handles[i] != MPI_REQUEST_NULL ? rh_mpi_take_request(handles[i]) : NULL;
        if (request == NULL && handles[i] != MPI_REQUEST_NULL)
            return false;
        if (request == NULL || !request->is_active)
            continue;
        if (request->listed_in == stamp)
            return rh_mpi_fail(MPI_ERR_REQUEST, "request number %d is in the array twice", i);
        request->listed_in = stamp;
        it->requests[i] = request;
        it->active++;
        it->simulated += request->receipt != NULL;
    }
    return true;
}

/* Infinite if it is not complete. */
static double completion_time(const rh_mpi_request *request) {
    if (request->receipt != NULL && request->receipt->is_complete)
        return request->receipt->completed_at;
    return request->is_finished ? 0 : INFINITY;
}

/* Of several, the one that completed first is picked, so that none is starved. */
static bool pick(set *it, quantifier wanted) {
    it->pick_count = 0;
    for (int i = 0; i < it->count; i++) {
        if (it->requests[i] == NULL || isinf(completion_time(it->requests[i])))
            continue;
        if (wanted != ANY || it->pick_count == 0)
            it->picks[it->pick_count++] = i;
        else if (completion_time(it->requests[i]) < completion_time(it->requests[it->picks[0]]))
            it->picks[0] = i;
    }
    return it->pick_count == it->active || (wanted != ALL && it->pick_count > 0);
}

static _Noreturn void wait_for_ever(void) {
    rh_mpi_die("waits for a generalised request that is not complete. No other thread may complete it "
               "meanwhile, since that needs MPI_THREAD_MULTIPLE");
}

static void pick_all(set *it) {
    for (int i = 0; i < it->count; i++) {
        if (it->requests[i] != NULL && it->requests[i]->receipt == NULL && !it->requests[i]->is_finished)
            wait_for_ever();
        if (it->requests[i] != NULL)
            it->picks[it->pick_count++] = i;
    }
}

static void wait_for_picks(set *it, quantifier wanted, bool is_poll) {
    size_t count = 0;
    double ready_at = 0;
    for (int i = 0; i < it->pick_count; i++) {
        const rh_mpi_request *request = it->requests[it->picks[i]];
        ready_at = fmax(ready_at, completion_time(request));
        if (request->receipt != NULL)
            it->ids[count++] = request->receipt->request;
    }
    if (count == 0)
        return;
    rh_lists lists = {.of[RH_REQUESTS] = {it->ids, count > 1 ? count : 0}};
    rh_action wait = {.kind = RH_ACTION_WAIT,
                      .flags = wanted != ALL && it->active > 1 ? RH_WAS_CHOSEN : 0U,
                      .request = count == 1 ? it->ids[0] : RH_BLOCKING,
                      .lists = &lists};
    if (is_poll)
        rh_mpi_end_spin(&wait, ready_at);
    else
        rh_mpi_do((rh_command){.kind = RH_DO}, &wait);
    if (isinf(ready_at))
        rh_mpi_park();
    for (int i = 0; i < it->pick_count; i++) {
        if (it->requests[it->picks[i]]->receipt != NULL)
            rh_mpi_request_finish(it->requests[it->picks[i]]);
    }
}

/* False if a poll finds nothing. */
static bool complete(set *it, quantifier wanted, bool is_poll) {
    if (wanted == SOME && it->simulated > 1)
        rh_mpi_reach_present();
    if (wanted == ALL && !is_poll)
        pick_all(it);
    bool has_polled = false;
    for (uint64_t news = rh_mpi_channel->news; (wanted != ALL || is_poll) && !pick(it, wanted);
         news = rh_mpi_channel->news) {
        if (has_polled)
            return false;
        has_polled = is_poll;
        if (is_poll)
            rh_mpi_poll(news, NULL);
        else if (it->simulated > 0)
            rh_mpi_await_news(news, NULL);
        else
            wait_for_ever();
    }
    wait_for_picks(it, wanted, is_poll);
    return true;
}

static MPI_Status status_of(rh_mpi_request *request) {
    if (request != NULL && request->behavior->is_generalized)
        rh_mpi_generalized_query(request);
    return request != NULL ? request->status : rh_mpi_empty_status();
}

static MPI_Status retire(set *it, int index) {
    rh_mpi_request *request = it->requests[index];
    MPI_Status status = status_of(request);
    if (request != NULL)
        request->is_active = false;
    if (request != NULL && !request->is_persistent)
        rh_mpi_free_handle(request, &it->handles[index], MPI_ERR_REQUEST);
    return status;
}

/* With several statuses, each holds its own error. */
static bool retire_into(set *it, const int *indices, int count, MPI_Status *statuses) {
    for (int i = 0; i < count; i++) {
        MPI_Status status = retire(it, indices != NULL ? indices[i] : i);
        if (statuses != NULL)
            statuses[i] = status;
    }
    rh_mpi_frame *call = rh_mpi_current_call();
    call->code = call->code != MPI_SUCCESS ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
    return call->code == MPI_SUCCESS;
}

/* In these three, `flag` is NULL for a wait. */
static bool complete_all(int count, MPI_Request *handles, int *flag, MPI_Status *statuses) {
    set it;
    bool is_valid = open_set(&it, count, handles);
    bool is_complete = is_valid && complete(&it, ALL, flag != NULL);
    if (flag != NULL)
        *flag = is_complete;
    is_valid = is_complete ? retire_into(&it, NULL, count, statuses) : is_valid;
    close_set(&it);
    return is_valid;
}

static bool complete_one(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status) {
    set it;
    bool is_valid = open_set(&it, count, handles);
    bool is_complete = is_valid && complete(&it, it.active > 1 ? ANY : ALL, flag != NULL);
    if (flag != NULL)
        *flag = is_complete;
    *index = is_complete && it.pick_count > 0 ? it.picks[0] : MPI_UNDEFINED;
    if (is_complete)
        rh_mpi_give_status(status, it.pick_count > 0 ? retire(&it, *index) : rh_mpi_empty_status());
    close_set(&it);
    return is_valid;
}

static bool complete_some(int count, MPI_Request *handles, bool is_poll, int *outcount, int *indices,
                          MPI_Status *statuses) {
    set it;
    bool is_valid = open_set(&it, count, handles) && rh_mpi_is_array(indices, it.active, "indices");
    *outcount = 0;
    if (is_valid && complete(&it, SOME, is_poll)) {
        *outcount = it.active > 0 ? it.pick_count : MPI_UNDEFINED;
        for (int i = 0; i < it.pick_count; i++)
            indices[i] = it.picks[i];
        is_valid = retire_into(&it, it.picks, it.pick_count, statuses);
    }
    close_set(&it);
    return is_valid;
}

bool rh_mpi_wait(MPI_Request *request, MPI_Status *status) {
    return complete_one(1, request, &(int){0}, NULL, status);
}

bool rh_mpi_test(MPI_Request *request, int *flag, MPI_Status *status) {
    return complete_one(1, request, &(int){0}, flag, status);
}

bool rh_mpi_waitany(int count, MPI_Request *requests, int *chosen, MPI_Status *status) {
    return complete_one(count, requests, chosen, NULL, status);
}

bool rh_mpi_testany(int count, MPI_Request *requests, int *chosen, int *flag, MPI_Status *status) {
    return complete_one(count, requests, chosen, flag, status);
}

bool rh_mpi_waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
    return complete_all(count, requests, NULL, statuses);
}

bool rh_mpi_testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses) {
    return complete_all(count, requests, flag, statuses);
}

bool rh_mpi_waitsome(int count, MPI_Request *requests, int *outcount, int *indices, MPI_Status *statuses) {
    return complete_some(count, requests, false, outcount, indices, statuses);
}

bool rh_mpi_testsome(int count, MPI_Request *requests, int *outcount, int *indices, MPI_Status *statuses) {
    return complete_some(count, requests, true, outcount, indices, statuses);
}

bool rh_mpi_request_get_status(MPI_Request inspected, int *flag, MPI_Status *status) {
    set it;
    bool is_valid = open_set(&it, 1, &inspected);
    *flag = is_valid && complete(&it, ALL, true);
    if (*flag)
        rh_mpi_give_status(status, status_of(it.requests[0]));
    close_set(&it);
    return is_valid;
}
