#include "sim/storage/operation.h"

/* A deadlock is blamed only on messages that some rank waits for. So once the rank waits for the operation,
 * it also waits for the barrier within it. */
static void bring_entry_to_foreground(rh_io_operation *operation) {
    rh_task *barrier = operation->entry.collective;
    if (barrier != NULL && operation->entry.counter.pending > 0 &&
        !rh_task_is_in_background(&operation->task) && rh_task_is_in_background(barrier)) {
        rh_task_set_in_background(barrier, false);
        rh_task_wake(barrier);
    }
}

static void resume(rh_task *task) {
    rh_io_operation *operation = RH_CONTAINER_OF(task, rh_io_operation, task);
    const rh_io_services *services = operation->services;
    bring_entry_to_foreground(operation);
    while (!rh_job_has_failed(services->job) && rh_counter_settle(&operation->entry.counter) &&
           rh_counter_settle(&operation->pending) &&
           (!operation->awaits_messages || rh_counter_settle(&operation->messages))) {
        rh_io_step *step = operation->step;
        if (step == NULL) {
            rh_counter_complete(g_steal_pointer(&operation->completion), 0, rh_task_ideal_time(task));
            services->finish(services->context, operation);
            return;
        }
        operation->step = NULL;
        operation->awaits_messages = false;
        step(operation);
    }
}

void rh_io_operation_init(rh_io_operation *operation, const rh_io_services *services, int rank,
                          const char *name) {
    *operation = (rh_io_operation){.services = services,
                                   .pending.waiter = &operation->task,
                                   .messages.waiter = &operation->task,
                                   .entry.counter.waiter = &operation->task,
                                   .name = name};
    rh_task_init(&operation->task, services->job->scheduler, resume, rank, name);
}

/* Like a message, and unlike computation, an access adds nothing to the ideal time. */
static void end_access(rh_event *end) {
    rh_io_operation *operation = RH_CONTAINER_OF(end, rh_io_operation, access.end);
    const rh_job_context *job = operation->services->job;
    rh_path_sums *path = &operation->access.path;
    rh_path_add_spell(path, job->result->journal, RH_PART_IO, rh_task_rank(&operation->task), operation->name,
                      rh_scheduler_now(job->scheduler));
    rh_scheduler_set_cause(job->scheduler, path);
    rh_task_end_suspension(&operation->task);
}

void rh_io_access_then(rh_io_operation *operation, uint64_t count, double bytes, bool is_write,
                       rh_io_step *next) {
    const rh_job_context *job = operation->services->job;
    int rank = rh_task_rank(&operation->task);
    rh_io_totals *totals = &job->result->io;
    totals->accesses += count;
    (is_write ? &totals->written : &totals->read)->stored_bytes += bytes;
    operation->step = next;
    operation->access = (rh_io_access){{.fire = end_access}, *rh_task_path(&operation->task)};
    rh_task_suspend(&operation->task);
    rh_file_system *system = operation->services->file_system;
    system->access(
        system,
        &(rh_file_accesses){rank, job->scenario->placement->host_of_rank[rank], count, bytes, is_write, 0},
        &operation->access.end);
}

void rh_io_await_messages_then(rh_io_operation *operation, rh_io_step *next) {
    operation->step = next;
    operation->awaits_messages = true;
}

typedef struct {
    uint64_t file;
    GQueue operations; /* in the order of asking, whether or not they have their lock */
} locked_file;

static bool locks_overlap(const rh_io_operation *a, const rh_io_operation *b) {
    return a->lock.range.start < b->lock.range.end && b->lock.range.start < a->lock.range.end;
}

void rh_io_lock_then(rh_io_operation *operation, uint64_t file, rh_file_range range, rh_io_step *next) {
    locked_file *locked = g_hash_table_lookup(operation->services->locked_files, &file);
    if (locked == NULL) {
        locked = g_memdup2(&(locked_file){file, G_QUEUE_INIT}, sizeof *locked);
        g_hash_table_add(operation->services->locked_files, locked);
    }
    operation->step = next;
    operation->lock = (rh_file_lock){file, range, .in_order.data = operation};
    for (const GList *earlier = locked->operations.head; earlier != NULL; earlier = earlier->next)
        operation->lock.ahead += locks_overlap(operation, earlier->data);
    if (operation->lock.ahead > 0)
        rh_counter_add(&operation->pending);
    g_queue_push_tail_link(&locked->operations, &operation->lock.in_order);
}

void rh_io_unlock(rh_io_operation *operation) {
    locked_file *locked = g_hash_table_lookup(operation->services->locked_files, &operation->lock.file);
    g_assert(locked != NULL && operation->lock.ahead == 0);
    for (const GList *link = operation->lock.in_order.next; link != NULL; link = link->next) {
        rh_io_operation *later = link->data;
        if (locks_overlap(operation, later) && --later->lock.ahead == 0)
            rh_counter_complete(&later->pending, 0, 0);
    }
    g_queue_unlink(&locked->operations, &operation->lock.in_order);
    if (locked->operations.length == 0)
        g_hash_table_remove(operation->services->locked_files, locked);
}

void rh_io_describe_part(rh_collective_part *part, const rh_io_operation *operation,
                         const rh_communicator_facts *comm, rh_action collective) {
    collective.request = operation->action.request;
    part->member = operation->member;
    part->world_ranks = comm->group != NULL ? comm->group->members : NULL;
    part->context = comm->context;
    part->name = operation->name;
    part->place = operation->action.place;
    part->call = rh_call_of_action(&collective, comm, part->member, &part->lists);
}
