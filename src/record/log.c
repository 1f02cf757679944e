#include "record/log.h"

#include "action/codec.h"
#include "record/problem.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 18, /* a multiple of every page size */
};

rh_log_header *rh_log;

static int file = -1;
static uint8_t *chunk;
static size_t chunk_start, chunk_bytes, written = sizeof(rh_log_header);

/* Reserving the blocks first makes a full disk an error here, and not a SIGBUS later. */
static void *map_part(size_t start, size_t bytes) {
    errno = posix_fallocate(file, (off_t)start, (off_t)bytes);
    void *part =
        errno == 0 ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)start) : MAP_FAILED;
    return part != MAP_FAILED ? part : NULL;
}

bool rh_log_open(int rank, int ranks) {
    char name[32];
    (void)snprintf(name, sizeof name, RH_LOG_FILE, rank);
    file = rh_create_among_logs(name);
    rh_log = file >= 0 ? map_part(0, sizeof *rh_log) : NULL;
    if (rh_log == NULL) {
        if (errno == EEXIST)
            rh_report_problem("the command started several MPI jobs; record one at a time");
        else
            rh_report_problem("rank %d cannot write its log: %s", rank, strerror(errno));
        return false;
    }
    rh_log->ranks = ranks;
    gethostname(rh_log->host, sizeof rh_log->host - 1);
    memcpy(rh_log->magic, RH_LOG_MAGIC, sizeof rh_log->magic);
    return true;
}

/* Other hosts see a mapped file's changes only after a sync. */
void rh_log_close(void) {
    if (ftruncate(file, (off_t)written) != 0 || fsync(file) != 0)
        rh_log->write_failure = errno;
    close(file);
}

/* Where an event's contents go. NULL once the log has failed. */
static uint8_t *begin_event(size_t most_bytes) {
    size_t end = written + 1 + most_bytes;
    if (rh_log->write_failure == 0 && end > chunk_start + chunk_bytes) {
        if (chunk != NULL)
            munmap(chunk, chunk_bytes);
        chunk_start = written / CHUNK_BYTES * CHUNK_BYTES;
        chunk_bytes = ((end - chunk_start) / CHUNK_BYTES + 1) * CHUNK_BYTES;
        chunk = map_part(chunk_start, chunk_bytes);
        rh_log->write_failure = chunk == NULL ? errno : 0;
    }
    return rh_log->write_failure == 0 ? chunk + (written - chunk_start) + 1 : NULL;
}

/* The first byte is written last, so that no event is ever half there. */
static void end_event(rh_log_event event, const uint8_t *end) {
    atomic_signal_fence(memory_order_release);
    chunk[written - chunk_start] = (uint8_t)event;
    written = chunk_start + (size_t)(end - chunk);
}

void rh_log_numbers(rh_log_event event, const uint64_t *numbers, size_t count) {
    uint8_t *at = begin_event(count * RH_LONGEST_VARINT);
    if (at == NULL)
        return;
    for (size_t i = 0; i < count; i++)
        at = rh_varint_put(at, numbers[i]);
    end_event(event, at);
}

void rh_log_text(rh_log_event event, const char *text) {
    size_t bytes = strlen(text) + 1;
    uint8_t *at = begin_event(bytes);
    if (at != NULL)
        end_event(event, mempcpy(at, text, bytes));
}

void rh_log_action(rh_log_event event, const rh_action *action) {
    uint8_t *at = begin_event(rh_action_encoding_bound(action));
    if (at != NULL)
        end_event(event, rh_action_encode(action, at));
}
