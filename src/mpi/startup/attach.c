#include "mpi/startup/attach.h"

#include "channel/limits.h"
#include "fold/ranges.h"
#include "mpi/core/link.h"
#include "mpi/startup/modules.h"
#include "mpi/time/wall_clocks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <unistd.h>

typedef struct {
    long rank, simulator, arena, lifeline;
} address;

static bool read_address(address *found) {
    char *text = getenv(RH_CHANNEL_VARIABLE);
    long *fields[] = {&found->rank, &found->simulator, &found->arena, &found->lifeline};
    for (size_t i = 0; text != NULL && i < sizeof fields / sizeof *fields; i++)
        *fields[i] = strtol(text + (*text == ':'), &text, 10);
    return text != NULL;
}

/* Opens one of the simulator's descriptors. Returns -1 if the simulator is out of reach. */
static int open_simulators(const address *where, long descriptor, int flags) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%ld/fd/%ld", where->simulator, descriptor);
    int file = open(path, flags | O_CLOEXEC);
    if (file < 0 && errno == EMFILE)
        rh_mpi_die("cannot open a file of the simulator%s", rh_limit_behind(errno));
    return file;
}

/* The kernel kills this process when the simulator's end of the pipe closes. */
static void tie_to_simulator(const address *where) {
    int lifeline = open_simulators(where, where->lifeline, O_RDONLY | O_NONBLOCK);
    char byte = 0;
    fcntl(lifeline, F_SETOWN, getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_NONBLOCK | O_ASYNC);
    if (lifeline >= 0 && read(lifeline, &byte, 1) == 0)
        _exit(1);
}

static void forget_channel(void) {
    rh_mpi_channel = NULL;
}

/* Valgrind ends with a search for pointers, which would touch, and so allocate, every page of the arena. The
 * priority makes this the library's last destructor. */
__attribute__((destructor(101))) static void hide_unused_memory(void) {
    if (rh_mpi_channel != NULL)
        rh_arena_protect_unused(&rh_mpi_segment->arena);
}

static void flush_and_crash(int number) {
    (void)fflush(stdout);
    hide_unused_memory();
    (void)raise(number);
}

/* Whole lines appear in the order of the run, and a crash does not lose the last part of one. */
static void guard_output(void) {
    (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    struct sigaction action = {.sa_handler = flush_and_crash, .sa_flags = (int)SA_RESETHAND};
    for (const int *number = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0}; *number != 0;
         number++) {
        struct sigaction before;
        if (sigaction(*number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(*number, &action, NULL);
    }
}

/* Its functions would get our handles, or ours would get its handles. */
static bool has_real_open_mpi(void) {
    return dlsym(RTLD_DEFAULT, "ompi_mpi_init") != NULL;
}

static const char *find_obstacle(void) {
    rh_mpi_needs needs = rh_mpi_needs_of_modules();
    if (needs.interfaces > RH_MPICH_INTERFACE && needs.obstacle == NULL &&
        dlsym(RTLD_DEFAULT, "rehearse_abi_is_translated") == NULL)
        return "it is built for MPICH, and starts a program that is built for another MPI. Start it through "
               "'env'";
    if (needs.obstacle == NULL && has_real_open_mpi())
        return "it has loaded a real Open MPI, and a live run replaces only the one that is asked for as "
               "libmpi.so.40. "
               "Record it, with 'rehearse record -o run.rtz -- mpirun ...', or build it with rehearse-mpicc";
    return needs.obstacle;
}

static void run_preflight_checks(void) {
    const char *obstacle = find_obstacle();
    rh_mpi_channel->cannot_run_here = obstacle != NULL;
    if (obstacle != NULL)
        rh_mpi_die("%s", obstacle);
}

static void attach(const address *where, bool has_read_clocks) {
    int file = open_simulators(where, where->arena, O_RDWR);
    rh_shared_segment *segment =
        (rh_shared_segment *)rh_arena_map(file, (uint64_t)lseek(file, 0, SEEK_END), sizeof *segment);
    if (segment == NULL || !rh_arena_follow(&segment->arena))
        rh_mpi_die("cannot reach the simulator, process %ld, through /proc%s", where->simulator,
                   rh_limit_behind(errno));
    if (segment->layout != RH_CHANNEL_LAYOUT)
        rh_mpi_die("has the MPI library of another release of Rehearse");
    close(file);

    if (segment->channels[where->rank].phase != RH_BEFORE_INIT)
        rh_mpi_die("is the second MPI program of rank %ld, and a run has one", where->rank);
    rh_mpi_segment = segment;
    rh_mpi_channel = &segment->channels[where->rank];
    rh_mpi_channel->process = getpid();
    pthread_atfork(NULL, NULL, forget_channel);
    guard_output();
    if (segment->fold_file >= 0) {
        int block = open_simulators(where, segment->fold_file, O_RDWR);
        rh_ranges_use_file(block, block >= 0 ? (size_t)lseek(block, 0, SEEK_END) : 0);
    }
    rh_mpi_take_over_clocks(has_read_clocks);
    run_preflight_checks();
}

/* A program that is linked with MPI is on simulated time from its start. One that loads it, as Python does,
 * is from MPI_Init. */
__attribute__((constructor)) static void on_load(void) {
    address where;
    if (!read_address(&where))
        return;
    tie_to_simulator(&where);
    if (rh_mpi_needs_of_modules().interfaces == 0 && !has_real_open_mpi())
        return;
    attach(&where, false);
    rh_mpi_channel->was_linked_with_mpi = true;
    if (rh_mpi_channel->parks_when_loaded) {
        rh_mpi_channel->parks_when_loaded = false;
        rh_mpi_park_process();
    }
}

void rh_mpi_claim_rank(void) {
    address where;
    if (!read_address(&where))
        rh_mpi_die("has Rehearse's MPI library; start it with 'rehearse run -n RANKS -- PROGRAM'");
    if (rh_mpi_channel == NULL) {
        tie_to_simulator(&where);
        attach(&where, true);
    }
    unsetenv(RH_CHANNEL_VARIABLE);
}
