/* The streams of a rank that has threads: what the program's threads and the dispatcher share. turns.h says
 * how they take turns. Members that are not atomic are for whoever has the turn. */
#ifndef RH_MPI_THREAD_STREAMS_H
#define RH_MPI_THREAD_STREAMS_H

#include "mpi/core/frame.h"
#include "mpi/time/timeline.h"

#include <pthread.h>
#include <semaphore.h>

enum {
    RH_NOBODY = -1
};

/* A thread that waits for the turn. It is on that thread's stack. */
typedef struct rh_mpi_waiter {
    sem_t turn;
    pid_t thread;
    int stream;          /* RH_NOBODY until a new thread is given one */
    bool needs_waking;   /* by an RH_WAKE; otherwise it waits for its own commands */
    uint64_t arrived_at; /* by rh_mpi_program_cpu_time */
    struct rh_mpi_waiter *next;
} rh_mpi_waiter;

typedef enum {
    RH_NO_ALARM,
    RH_ALARM_SET,
    RH_ALARM_RUNG,
} rh_mpi_alarm;

typedef struct {
    rh_mpi_waiter *_Atomic waiting;
    _Atomic pid_t waiting_thread; /* its id, which stays safe to read when the waiter has gone */
    _Atomic rh_mpi_alarm alarm;
    rh_offset last_site;
    double alarm_time;
    pthread_cond_t *alarm_condition;
    uint64_t alarms_in_a_row;
    atomic_bool has_thread;
    bool has_core, awaits_core;
} rh_mpi_stream;

typedef struct {
    atomic_int stream_count;
    int current; /* the stream that has the turn */
    int core_holders;
    /* The current stream while its thread is outside the library, and otherwise RH_NOBODY. The thread takes
     * it to come in, and the dispatcher to end the turn. */
    atomic_int outside;
    atomic_int waiting_count; /* threads that wait for the turn, or for their alarm */
    bool is_settled;          /* no thread has run the program since the arrivals were last admitted */
    atomic_bool has_parked;
    rh_mpi_waiter *_Atomic arrivals;
    rh_mpi_waiter no_more_arrivals;
    sem_t dispatchers_bell;
    rh_mpi_stream streams[RH_MAX_STREAMS];
} rh_mpi_turn_state;

extern rh_mpi_turn_state rh_mpi_turns;
extern _Thread_local bool rh_mpi_has_turn __attribute__((tls_model("initial-exec")));

/* Whether it waits for the turn, or is the dispatcher. */
bool rh_mpi_is_thread_parked(pid_t thread);
void rh_mpi_add_waiter(rh_mpi_waiter *added);

/* A thread that has ended leaves its stream to the next. */
int rh_mpi_vacant_stream(void);

/* These queue a command of the current stream. */
void rh_mpi_queue_for_threads(rh_command command);
void rh_mpi_step_out(double until);

/* Gives each arrival a stream, and wakes that. True if the current stream now has the core. */
bool rh_mpi_admit_and_take_core(void);
void rh_mpi_release_core(void);

/* For a stream that has been given the turn. */
void rh_mpi_resume_stopwatch(void);

#endif
