/* The rank's simulated time: what it computes and sleeps between calls, its clock, and its polls. docs/run.md
 * gives the rules. All of these are called within a call that is RH_TIMED. */
#ifndef RH_MPI_TIME_TIMELINE_H
#define RH_MPI_TIME_TIMELINE_H

#include "mpi/core/link.h"

/* Queues the time that has passed since the last command. That ends a row of failed polls. */
void rh_mpi_catch_up(void);

/* Lets the simulator do what is queued, so that the completion records are up to date. A row of polls goes
 * on. */
void rh_mpi_reach_present(void);

/* Catches up, and queues the command. */
void rh_mpi_do(rh_command command, const rh_action *action);

/* Waits until one of the rank's requests completes, or a message is sent to it. `news` is the channel's, from
 * before the caller last looked. */
void rh_mpi_await_news(uint64_t news, const rh_action *probe);

/* Lets a failed poll take its time, after which the caller looks again. `probe` is NULL for a test. Returns
 * whether the probe or win_wait would succeed. */
bool rh_mpi_poll(uint64_t news, const rh_action *probe);

/* A failed poll for something that another thread is to do. */
void rh_mpi_yield(void);

/* Queues the wait or the probe that a successful poll stands for. */
void rh_mpi_end_spin(rh_action *action, double ready_at);

/* For MPI_Win_sync, after which the program may look at its window. In a row, these are polls. */
void rh_mpi_poll_memory(void);

/* Pauses for the cost of so many polls, or until there is news. */
void rh_mpi_stall(double polls);

/* For each repeat beyond the plain ones, of a look that finds no change: pauses ever longer, and warns the
 * first time. */
void rh_mpi_stall_in_spin(uint64_t repeats, int plain_repeats, const char *what_repeats);

/* Counts computation and communication, but not the calls of a loop that spins on a window. While it stays
 * the same, the rank may be in such a loop. */
uint64_t rh_mpi_progress_count(void);

/* The measured seconds that are not yet queued, after adding `more`. */
double rh_mpi_pending_computation(double more);

/* Queues those, but for `kept` seconds. */
void rh_mpi_queue_computation_except(double kept);

/* Whether so little has happened since the thread's last poll, or since it last queued its time, that the
 * current poll or reading of the clock can be answered without the simulator. */
bool rh_mpi_is_within_batch(bool reads_clock);

/* Queues the time that has passed, as far as that does not end a row of polls. */
void rh_mpi_queue_pending_time(void);

/* Calls `wait` with this thread's time and polls set aside, so that other threads can have theirs. */
void rh_mpi_set_timeline_aside(void (*wait)(void));

/* Wakes the threads that yield, or have polled or slept for so long that they wait for news. */
void rh_mpi_wake_idle_threads(void);

/* These may be called at any stage, and outside a call. */
double rh_mpi_read_clock(void);
double rh_mpi_latest_reading(void);
double rh_mpi_seconds_outside_the_run(void);

void rh_mpi_sleep(double seconds);

#endif
