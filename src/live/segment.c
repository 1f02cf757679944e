#include "live/segment.h"

#include "base/quantity.h"
#include "channel/limits.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_THAT_VALGRIND_MAPS (UINT64_C(16) << 30)

typedef struct {
    uint64_t bytes;
    const char *cause;
} size_limit;

/* Only the pages that are touched take memory, so the segment is as large as it may be. */
static size_limit largest_size(bool must_suit_valgrind) {
    size_limit least = {(uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
                        "this machine's memory"};
    if (rh_limit_on(RLIMIT_FSIZE) < least.bytes)
        least = (size_limit){rh_limit_on(RLIMIT_FSIZE), "'ulimit -f'"};
    if (must_suit_valgrind && MOST_THAT_VALGRIND_MAPS < least.bytes)
        least = (size_limit){MOST_THAT_VALGRIND_MAPS, "what --wrap allows"};
    return least;
}

static bool refuse_to_share(GError **error) {
    int cause = errno;
    return rh_refuse(error, RH_NOWHERE, "cannot make the memory to share with the ranks: %s%s",
                     g_strerror(cause), rh_limit_behind(cause));
}

bool rh_segment_map(rh_segment_mapping *mapping, int most_ranks, bool must_suit_valgrind, GError **error) {
    size_t reserved = sizeof(rh_shared_segment) + (size_t)most_ranks * sizeof(rh_rank_channel);
    size_limit size = largest_size(must_suit_valgrind);
    if (size.bytes < 2 * reserved)
        return rh_refuse(error, RH_NOWHERE,
                         "the ranks need at least %s of shared memory, and the limit is %s, by %s",
                         rh_format_bytes(2 * reserved).text, rh_format_bytes(size.bytes).text, size.cause);
    int file = memfd_create("rehearse", MFD_CLOEXEC);
    if (file < 0)
        return refuse_to_share(error);
    rh_shared_segment *segment = ftruncate(file, (off_t)size.bytes) == 0
                                     ? (rh_shared_segment *)rh_arena_map(file, size.bytes, reserved)
                                     : NULL;
    if (segment == NULL) {
        refuse_to_share(error);
        close(file);
        return false;
    }
    rh_arena_init(&segment->arena, size.bytes, reserved);
    g_strlcpy(segment->size_limit, size.cause, sizeof segment->size_limit);
    segment->layout = RH_CHANNEL_LAYOUT;
    segment->most_ranks = most_ranks;
    segment->simulator = getpid();
    segment->fold_file = -1;
    sem_init(&segment->simulators_turn, 1, 0);
    *mapping = (rh_segment_mapping){file, segment};
    return true;
}

static rh_shared_core_place place_of(const rh_host *host, int core) {
    rh_core_place place =
        host->node != NULL ? rh_node_place_of(host->node, core, host->cores) : (rh_core_place){0};
    return (rh_shared_core_place){place.socket, place.numa_domain, place.cache, core};
}

rh_rank_channel *rh_segment_add_rank(rh_shared_segment *segment, const rh_machine *machine,
                                     const rh_placement *placement) {
    g_assert(segment->ranks < segment->most_ranks && segment->ranks < placement->ranks);
    int rank = segment->ranks++;
    rh_rank_channel *channel = &segment->channels[rank];
    const rh_host *host = &rh_machine_hosts(machine, &(int){0})[placement->host_of_rank[rank]];
    sem_init(&channel->turn, 1, 0);
    channel->host = placement->host_of_rank[rank];
    channel->cores = rh_cores_of_rank_on(placement, host, channel->host);
    int core = placement->core_of_rank[rank];
    channel->first_core = place_of(host, core);
    channel->last_core = place_of(host, MIN(core + (int)ceil(channel->cores), host->cores) - 1);
    g_strlcpy(channel->host_name, host->name, sizeof channel->host_name);
    return channel;
}

bool rh_segment_allow_folding(rh_shared_segment *segment, GError **error) {
    segment->fold_file = memfd_create("rehearse-fold", MFD_CLOEXEC);
    return (segment->fold_file >= 0 && ftruncate(segment->fold_file, (off_t)segment->arena.bytes) == 0) ||
           refuse_to_share(error);
}

void rh_segment_unmap(rh_segment_mapping *mapping) {
    if (mapping->segment->fold_file >= 0)
        close(mapping->segment->fold_file);
    rh_arena_unmap(&mapping->segment->arena);
    close(mapping->file);
}

static bool report_no_room(const rh_shared_segment *segment, GError **error) {
    const char *limit = errno == ENOMEM ? "'ulimit -v'" : segment->size_limit;
    return rh_program_failed(
        error, RH_NOWHERE,
        "there is no room for the data in flight between ranks, which has reached %s; the limit is %s",
        rh_format_bytes(segment->arena.used).text, limit);
}

bool rh_segment_follow(rh_shared_segment *segment, GError **error) {
    return rh_arena_follow(&segment->arena) || report_no_room(segment, error);
}

void *rh_segment_take(rh_shared_segment *segment, uint64_t bytes, GError **error) {
    void *block = rh_arena_take(&segment->arena, bytes);
    if (block == NULL)
        report_no_room(segment, error);
    return block;
}
