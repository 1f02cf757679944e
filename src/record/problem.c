#include "record/problem.h"

#include "record/log_format.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int rh_create_among_logs(const char *name) {
    const char *folder = getenv(RH_LOG_FOLDER_VARIABLE);
    char path[PATH_MAX];
    if (folder == NULL || snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return -1;
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

void rh_report_problem(const char *format, ...) {
    int file = rh_create_among_logs(RH_LOG_PROBLEM_FILE);
    if (file < 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vdprintf(file, format, arguments);
    va_end(arguments);
    close(file);
}
