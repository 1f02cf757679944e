#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const rh_output_file *output, GError **error) {
    return rh_refuse(error, ((rh_place){output->path, 0}), "cannot write it: %s", g_strerror(errno));
}

/* Forked processes draw the same random numbers, so the name has the process too. */
static char *temporary_name(const char *target) {
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *unique = g_uuid_string_random();
    return g_strdup_printf("%s/.rehearse-%d-%s.part", folder, (int)getpid(), unique);
}

static int create(rh_output_file *output) {
    g_autofree char *folder = g_path_get_dirname(output->target);
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file >= 0 || errno != EOPNOTSUPP)
        return file;
    /* NFS has no nameless files. There, a signal leaves this hidden one behind. */
    output->temporary = temporary_name(output->target);
    return open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

bool rh_output_file_open(rh_output_file *output, const char *path, GError **error) {
    *output = (rh_output_file){.path = path};
    struct stat older;
    bool exists = stat(path, &older) == 0;
    if (exists && !S_ISREG(older.st_mode))
        return rh_refuse(error, ((rh_place){path, 0}), "cannot write it: it is %s",
                         S_ISDIR(older.st_mode) ? "a folder" : "not a regular file");
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || *path == '\0')
        return cannot_write(output, error);
    output->target = exists ? realpath(path, NULL) : g_strdup(path);
    int file = output->target != NULL ? create(output) : -1;
    if (file < 0)
        return cannot_write(output, error);
    if (exists)
        (void)fchmod(file, older.st_mode & ACCESSPERMS);
    output->stream = fdopen(file, "wb");
    return output->stream != NULL || cannot_write(output, error);
}

bool rh_output_file_write(rh_output_file *output, const void *data, size_t bytes, GError **error) {
    return fwrite(data, 1, bytes, output->stream) == bytes || cannot_write(output, error);
}

/* A link cannot replace a file, so it takes a rename too. */
static bool link_nameless(rh_output_file *output) {
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", fileno(output->stream));
    output->temporary = temporary_name(output->target);
    return linkat(AT_FDCWD, handle, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

bool rh_output_file_commit(rh_output_file *output, GError **error) {
    bool is_whole = fflush(output->stream) == 0 && !ferror(output->stream) &&
                    fsync(fileno(output->stream)) == 0 &&
                    (output->temporary != NULL || link_nameless(output)) &&
                    rename(output->temporary, output->target) == 0;
    if (is_whole)
        g_clear_pointer(&output->temporary, g_free);
    else
        (void)cannot_write(output, error);
    rh_output_file_close(output);
    return is_whole;
}

void rh_output_file_close(rh_output_file *output) {
    if (output->stream != NULL)
        (void)fclose(g_steal_pointer(&output->stream));
    if (output->temporary != NULL)
        (void)unlink(output->temporary);
    g_clear_pointer(&output->temporary, g_free);
    g_clear_pointer(&output->target, g_free);
}

bool rh_write_text(const char *path, char *text, GError **error) {
    g_auto(rh_output_file) output = {0};
    bool is_written = rh_output_file_open(&output, path, error) &&
                      rh_output_file_write(&output, text, strlen(text), error) &&
                      rh_output_file_commit(&output, error);
    g_free(text);
    return is_written;
}

bool rh_check_writable(const char *path, GError **error) {
    g_auto(rh_output_file) unused = {0};
    return rh_output_file_open(&unused, path, error);
}
