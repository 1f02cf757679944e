/* Opening, closing and deleting files. */
#include "measure/file_access.h"
#include "mpi/core/link.h"
#include "mpi/file/disk.h"
#include "mpi/file/file.h"
#include "mpi/file/hints.h"
#include "mpi/file/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* ROMIO lets a name choose its driver. Any other colon is part of the name. */
static const char *without_prefix(const char *name) {
    static const char *const PREFIXES[] = {"ufs:",    "nfs:",  "xfs:",    "pvfs2:", "gpfs:",   "panfs:",
                                           "lustre:", "daos:", "testfs:", "ime:",   "quobyte:"};
    for (size_t i = 0; i < sizeof PREFIXES / sizeof *PREFIXES; i++) {
        if (strncasecmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return name + strlen(PREFIXES[i]);
    }
    return name;
}

static bool is_amode(int amode) {
    int access = amode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR);
    return rh_mpi_require(
               __builtin_popcount((unsigned)access) == 1, MPI_ERR_AMODE,
               "the mode needs exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR") &&
           rh_mpi_require(access != MPI_MODE_RDONLY || (amode & (MPI_MODE_CREATE | MPI_MODE_EXCL)) == 0,
                          MPI_ERR_AMODE, "MPI_MODE_RDONLY cannot go with MPI_MODE_CREATE or MPI_MODE_EXCL") &&
           rh_mpi_require(access != MPI_MODE_RDWR || (amode & MPI_MODE_SEQUENTIAL) == 0, MPI_ERR_AMODE,
                          "MPI_MODE_RDWR cannot go with MPI_MODE_SEQUENTIAL");
}

/* Returns an errno or 0. A file for writing is opened for reading too where it allows that, for sieving. */
static int open_descriptor(rh_mpi_open_file *file, bool may_create) {
    int flags = O_CLOEXEC;
    if (may_create && (file->amode & MPI_MODE_CREATE) != 0)
        flags |= O_CREAT | ((file->amode & MPI_MODE_EXCL) != 0 ? O_EXCL : 0);
    file->descriptor =
        open(file->path, flags | ((file->amode & MPI_MODE_RDONLY) != 0 ? O_RDONLY : O_RDWR), 0666);
    file->is_descriptor_readable = file->descriptor >= 0;
    if (file->descriptor < 0 && errno == EACCES && (file->amode & MPI_MODE_WRONLY) != 0)
        file->descriptor = open(file->path, flags | O_WRONLY, 0666);
    if (file->descriptor < 0)
        return errno;
    return (file->amode & MPI_MODE_APPEND) != 0 ? rh_mpi_disk_size(file->descriptor, &file->pointer) : 0;
}

static int close_descriptor(rh_mpi_open_file *file) {
    int error = file->descriptor >= 0 && close(file->descriptor) != 0 ? errno : 0;
    file->descriptor = -1;
    return error;
}

static void clear(void *object) {
    rh_mpi_open_file *file = object;
    close_descriptor(file);
    rh_mpi_release(file->errhandler);
    rh_mpi_release(file->comm);
    rh_mpi_release(file->hints);
    rh_mpi_view_clear(&file->view);
    free(file->path);
}

/* The first rank creates the file, and then the others open it. If one fails, all do. */
static bool open_on_all_ranks(rh_mpi_open_file *file) {
    rh_mpi_comm *comm = file->comm;
    struct {
        rh_offset common;
        int amode, error;
    } first = {0, file->amode, 0};
    if (comm->rank == 0) {
        rh_mpi_reach_file_system();
        first.error = open_descriptor(file, true);
        file->common = rh_mpi_common_state_new(comm->size);
        file->common->pointer = file->pointer;
        rh_mpi_choose_aggregators(file);
        first.common = rh_mpi_offset(file->common);
    }
    rh_mpi_bcast(&first, sizeof first, MPI_BYTE, 0, comm, (rh_mpi_form){0});
    file->common = rh_mpi_at(first.common);
    struct {
        int amodes_differ, error;
    } own = {first.amode != file->amode, first.error}, any;
    _Static_assert(sizeof first == RH_OPEN_BCAST_BYTES && sizeof own == RH_OPEN_ALLREDUCE_BYTES,
                   "a recorded open has the same messages");
    if (comm->rank != 0 && own.error == 0)
        own.error = open_descriptor(file, false);
    rh_mpi_allreduce(&own, &any, 2, MPI_INT, rh_mpi_take_op(MPI_MAX), comm, (rh_mpi_form){0});
    return rh_mpi_require(!any.amodes_differ, MPI_ERR_NOT_SAME, "the ranks differ in their modes") &&
           rh_mpi_check_errno(own.error, file->path) &&
           rh_mpi_require(any.error == 0, MPI_ERR_IO, "another rank cannot open the file: %s",
                          strerror(any.error));
}

/* True on the last rank to let go. */
static bool release_common_state(rh_mpi_open_file *file) {
    bool is_last = --file->common->holders == 0;
    if (is_last)
        rh_mpi_unshare(file->common);
    file->common = NULL;
    return is_last;
}

static void free_comm(const rh_mpi_open_file *file) {
    rh_mpi_comm_free(&(MPI_Comm){file->comm->object.handle});
}

bool rh_mpi_file_open(rh_mpi_comm *comm, const char *filename, int amode, rh_mpi_info *info,
                      MPI_File *newfile) {
    MPI_Comm copy = MPI_COMM_NULL;
    *newfile = MPI_FILE_NULL;
    if (!rh_mpi_is_intra(comm) || !is_amode(amode) || !rh_mpi_comm_dup(comm, &copy))
        return false;
    const char *path = without_prefix(filename);
    rh_mpi_open_file *file = rh_mpi_new(RH_MPI_FILE, sizeof *file, clear);
    *file = (rh_mpi_open_file){file->object,
                               .errhandler = rh_mpi_hold(rh_mpi_current_call()->errhandler),
                               .comm = rh_mpi_hold(rh_mpi_take_comm(copy)),
                               .path = rh_mpi_duplicate(path, strlen(path) + 1, 1),
                               .amode = amode,
                               .descriptor = -1,
                               .view = rh_mpi_view_of_bytes()};
    rh_mpi_hints_init(file, info);
    if (!open_on_all_ranks(file)) {
        release_common_state(file);
        free_comm(file);
        rh_mpi_release(file);
        return false;
    }
    rh_mpi_time_collective(file, RH_ACTION_FILE_OPEN);
    *newfile = rh_mpi_file_f2c(rh_mpi_hand_out(file));
    return true;
}

/* The call holds the file, as the owner of its error handler, so the file outlives its handle. */
bool rh_mpi_file_close(MPI_File *freed_file) {
    rh_mpi_open_file *file = rh_mpi_take_file(*freed_file);
    if (file == NULL)
        return false;
    rh_mpi_reach_file_system();
    int error = close_descriptor(file);
    if (release_common_state(file) && (file->amode & MPI_MODE_DELETE_ON_CLOSE) != 0 &&
        unlink(file->path) != 0 && errno != ENOENT)
        error = errno;
    rh_mpi_time_collective(file, RH_ACTION_FILE_CLOSE);
    free_comm(file);
    *freed_file = MPI_FILE_NULL;
    return rh_mpi_free_handle(file, &(int){0}, MPI_ERR_FILE) && rh_mpi_check_errno(error, file->path);
}

bool rh_mpi_file_delete(const char *filename, rh_mpi_info *info) {
    const char *path = without_prefix(filename);
    rh_mpi_reach_file_system();
    int error = unlink(path) != 0 ? errno : 0;
    rh_mpi_time_request(RH_ACTION_FILE_METADATA);
    return rh_mpi_check_errno(error, path);
}
