/* A loop that reads a window through MPI until it changes. On another rank's window each read is real
 * messages, and a benchmark may repeat one on purpose, so pauses begin late. On the rank's own, reads take no
 * time. */
#include "mpi/time/timeline.h"
#include "mpi/window/access.h"

#include <string.h>

enum {
    PLAIN_OWN_REPEATS = 1 << 10,
    PLAIN_REMOTE_REPEATS = 1 << 14,
    FREE_OWN_READS = 64,
    LONGEST_COMPARED = 4096,
    REPEATS_BETWEEN_HASHES = PLAIN_OWN_REPEATS / 2,
    LONGEST_HASHED = 1 << 20,
};

static struct {
    uint64_t place, value; /* hashes */
    uint64_t progress;     /* rh_mpi_progress_count at the latest read */
    uint64_t repeats, own_reads;
    uint64_t memory; /* a hash of the rank's own part of the window */
} spin;

uint64_t rh_mpi_hash(uint64_t hash, const char *bytes, uint64_t count) {
    for (uint64_t at = 0; at < count; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, count - at < sizeof word ? count - at : sizeof word);
        hash = (hash ^ word ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    }
    return hash;
}

static void end_spin(bool has_succeeded) {
    rh_mpi_channel->remote_spins += has_succeeded && spin.repeats >= 2;
    spin.repeats = 0;
}

void rh_mpi_count_write(void) {
    end_spin(false);
    spin.place = spin.own_reads = 0;
}

static void count(uint64_t place, uint64_t value, bool is_own) {
    bool is_undisturbed = spin.progress == rh_mpi_progress_count();
    if (is_undisturbed && place == spin.place && value == spin.value)
        spin.repeats++;
    else
        end_spin(is_undisturbed && place == spin.place);
    spin.own_reads = is_own && is_undisturbed ? spin.own_reads + 1 : 0;
    spin.place = place;
    spin.value = value;
    spin.progress = rh_mpi_progress_count();
    int plain_repeats = is_own ? PLAIN_OWN_REPEATS : PLAIN_REMOTE_REPEATS;
    if (spin.repeats > (uint64_t)plain_repeats)
        rh_mpi_stall_in_spin(spin.repeats, plain_repeats, "finds a window unchanged");
    else if (is_own && (spin.repeats > 1 || spin.own_reads > FREE_OWN_READS))
        rh_mpi_stall(1);
}

void rh_mpi_count_read(const rh_mpi_win *win, int target, MPI_Aint start, const rh_packed_message *result) {
    uint64_t place[] = {win->number, (uint64_t)target, (uint64_t)start, result->bytes};
    uint64_t bytes = result->run_count > 0 ? result->runs->bytes : 0;
    count(rh_mpi_hash(0, (const char *)place, sizeof place),
          rh_mpi_hash(0, rh_packed_message_data(result), bytes < LONGEST_COMPARED ? bytes : LONGEST_COMPARED),
          target == win->group->rank);
}

/* A loop that stores to its window is at work. Hashing is slow, so it is done only now and then. */
static void look_for_stores(const rh_mpi_win *win) {
    if (spin.repeats == 0 || spin.repeats % REPEATS_BETWEEN_HASHES != 0)
        return;
    uint64_t before = spin.memory;
    spin.memory =
        rh_mpi_hash(0, win->base, win->bytes < LONGEST_HASHED ? (uint64_t)win->bytes : LONGEST_HASHED);
    if (spin.repeats > REPEATS_BETWEEN_HASHES && spin.memory != before)
        spin.repeats = 0;
}

/* What the program loads is not known, so any write to the rank counts as a change. */
void rh_mpi_count_look_at_own_memory(const rh_mpi_win *win) {
    const rh_write *write = &rh_mpi_channel->last_write;
    count(win->number + 1, write->number ^ (uint64_t)write->origin << 32, true);
    look_for_stores(win);
}
