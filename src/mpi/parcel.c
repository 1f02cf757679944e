#include "mpi/parcel.h"

#include "fold/ranges.h"
#include "mpi/link.h"

#include <string.h>

/* Visits the private parts of some buffers, each with its offset among the packed bytes. */
typedef struct sifter {
    rh_mpi_walker walker;
    void (*take)(struct sifter *it, char *start, uint64_t bytes);
    uint64_t offset;
    rh_parcel *parcel;
    uint64_t run, private_bytes, run_end;
} sifter;

static bool sift_run(rh_mpi_walker *walker, const rh_mpi_type *type, char *start, MPI_Count count) {
    sifter *it = (sifter *)walker;
    for (uint64_t left = (uint64_t)(count * type->size); left > 0;) {
        bool is_folded = false;
        uint64_t bytes = rh_ranges_run_at(start, left, &is_folded);
        if (!is_folded)
            it->take(it, start, bytes);
        it->offset += bytes;
        start += bytes;
        left -= bytes;
    }
    return true;
}

static sifter sift(const rh_mpi_data *list, size_t count, void (*take)(sifter *, char *, uint64_t),
                   rh_parcel *parcel) {
    sifter it = {{sift_run, false}, take, .parcel = parcel};
    for (size_t i = 0; i < count; i++)
        rh_mpi_walk(&list[i], &it.walker);
    return it;
}

/* Without a parcel, it only counts. */
static void put_in(sifter *it, char *start, uint64_t bytes) {
    bool is_new_run = it->run == 0 || it->run_end != it->offset;
    it->run += is_new_run;
    if (it->parcel != NULL) {
        rh_run *run = &it->parcel->runs[it->run - 1];
        *run = is_new_run ? (rh_run){it->offset, bytes} : (rh_run){run->offset, run->bytes + bytes};
        memcpy(rh_parcel_data(it->parcel) + it->private_bytes, start, bytes);
    }
    it->private_bytes += bytes;
    it->run_end = it->offset + bytes;
}

static sifter measure(const rh_mpi_data *list, size_t count) {
    if (rh_ranges_exist())
        return sift(list, count, put_in, NULL);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += rh_mpi_bytes_in(&list[i]);
    return (sifter){.offset = bytes, .run = bytes > 0, .private_bytes = bytes};
}

bool rh_mpi_has_folded_bytes(const rh_mpi_data *list, size_t count) {
    sifter measured = measure(list, count);
    return measured.private_bytes < measured.offset;
}

rh_parcel *rh_mpi_wrap(const rh_mpi_data *list, size_t count) {
    sifter measured = measure(list, count);
    rh_parcel *parcel = rh_mpi_share(sizeof *parcel + measured.run * sizeof(rh_run) + measured.private_bytes);
    *parcel = (rh_parcel){.bytes = measured.offset, .run_count = measured.run};
    if (measured.run > 0)
        sift(list, count, put_in, parcel);
    return parcel;
}

/* `private_bytes` is where the current run's data starts. */
static void take_out(sifter *it, char *start, uint64_t bytes) {
    uint64_t end = it->offset + bytes;
    for (; it->run < it->parcel->run_count; it->private_bytes += it->parcel->runs[it->run++].bytes) {
        rh_run run = it->parcel->runs[it->run];
        uint64_t first = run.offset > it->offset ? run.offset : it->offset;
        uint64_t last = run.offset + run.bytes < end ? run.offset + run.bytes : end;
        if (first < last)
            memcpy(start + (first - it->offset),
                   rh_parcel_data(it->parcel) + it->private_bytes + (first - run.offset), last - first);
        if (run.offset + run.bytes > end)
            return;
    }
}

void rh_mpi_unwrap(const rh_parcel *parcel, const rh_mpi_data *list, size_t count) {
    if (parcel->run_count > 0)
        sift(list, count, take_out, (rh_parcel *)parcel);
}

void rh_mpi_combine_parcels(rh_arithmetic how, uint64_t element_bytes, const rh_parcel *left,
                            rh_parcel *right) {
    const rh_run *a = left->runs;
    const rh_run *b = right->runs;
    const char *from = rh_parcel_data(left);
    char *to = rh_parcel_data(right);
    while (a < left->runs + left->run_count && b < right->runs + right->run_count) {
        bool ends_first = a->offset + a->bytes < b->offset + b->bytes;
        uint64_t first = ((a->offset > b->offset ? a->offset : b->offset) + element_bytes - 1) /
                         element_bytes * element_bytes;
        uint64_t last = ends_first ? a->offset + a->bytes : b->offset + b->bytes;
        if (first < last)
            rh_combine(how, from + (first - a->offset), to + (first - b->offset), to + (first - b->offset),
                       last - first);
        if (ends_first)
            from += a++->bytes;
        else
            to += b++->bytes;
    }
}
