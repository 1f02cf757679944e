/* What the simulator asks of a model of hosts: what a rank's own work takes, and by which protocol a message
 * goes. There are three: hosts as SMPI sees them, nodes with caches and memory, and LogGOPS.
 *
 * A function that takes a task, which is running, puts it to sleep for the time that the work takes. */
#ifndef RH_SIM_HOSTS_HOST_MODEL_H
#define RH_SIM_HOSTS_HOST_MODEL_H

#include "net/network.h"
#include "sim/schedule/task.h"

/* The copying and reducing that a rank does within a collective. */
typedef struct {
    uint64_t copied, reduced; /* bytes */
    uint64_t pieces;          /* separate ranges that the copied bytes are in */
    uint64_t working_set;     /* the bytes of all the rank's buffers in that call */
    bool may_overlap;         /* the call is non-blocking, so other work of the rank may go on beside it */
} rh_local_work;

typedef struct {
    double flops;   /* that each of its threads does */
    double bytes;   /* its memory traffic */
    double threads; /* that it keeps busy, on average */
} rh_computing;

typedef struct rh_host_model rh_host_model;

struct rh_host_model {
    /* Whether SimGrid's CPU model does some of the work, so that its clock has to stop at every event. */
    bool runs_in_engine;

    /* Whether computations that one rank does at the same time share that rank's cores by themselves. */
    bool keeps_rank_to_its_cores;

    /* Whether the rank's work takes the same time whatever other ranks do. */
    bool (*has_steady_speed)(const rh_host_model *model, int rank);

    void (*compute)(rh_host_model *model, rh_task *task, rh_computing computing);
    void (*sleep)(rh_host_model *model, rh_task *task, double seconds);
    void (*poll)(rh_host_model *model, rh_task *task, double seconds);
    void (*work_locally)(rh_host_model *model, rh_task *task, const rh_local_work *work);

    /* Fills in the protocol of a standard send, and whether the message is cold. */
    void (*classify)(const rh_host_model *model, rh_sending *message);

    /* What the sender does before it posts the message. */
    void (*prepare_send)(rh_host_model *model, rh_task *task, const rh_sending *message, bool is_blocking);

    /* Called when an eager message is posted: the seconds until its receiver has room for it. */
    double (*wait_for_room)(rh_host_model *model, const rh_sending *message);

    /* The seconds that the receiver owes once the message has arrived. */
    double (*receive_overhead)(const rh_host_model *model, const rh_sending *message);

    /* How many computations are under way that neither the event queue nor the engine knows of. */
    size_t (*unscheduled_work)(const rh_host_model *model);

    void (*free)(rh_host_model *model);

    /* No stream of the rank will be in MPI for `seconds`, or until its memory has moved `bytes`. NULL in a
     * model to which that makes no difference. */
    void (*leave_mpi)(rh_host_model *model, int rank, double seconds, double bytes);
};

#endif
