#include "base/scratch_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static bool refuse_directory(const char *reason, GError **error) {
    return rh_refuse(error, ((rh_place){g_get_tmp_dir(), 0}),
                     "cannot write a temporary file here (%s); set TMPDIR to a folder with room", reason);
}

int rh_scratch_file_open(GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "rehearse-XXXXXX", NULL);
    int file = g_mkstemp(path);
    if (file < 0)
        refuse_directory(g_strerror(errno), error);
    else
        unlink(path);
    return file;
}

bool rh_scratch_file_write(int file, const void *data, size_t bytes, uint64_t offset, GError **error) {
    for (size_t done = 0; done < bytes;) {
        ssize_t written = pwrite(file, (const char *)data + done, bytes - done, (off_t)(offset + done));
        if (written < 0)
            return refuse_directory(g_strerror(errno), error);
        done += (size_t)written;
    }
    return true;
}

void *rh_scratch_file_map(int file, size_t bytes, GError **error) {
    void *mapped = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED)
        (void)rh_refuse(error, RH_NOWHERE, "cannot read a temporary file back: %s", g_strerror(errno));
    return mapped != MAP_FAILED ? mapped : NULL;
}
