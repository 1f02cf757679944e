#include "trace/dumpi/dumpi.h"
bool rh_dumpi_recognises(const char *path) {
    return false;
}
rh_source *rh_dumpi_read(const char *path, rh_progress *progress, GError **error) {
    return NULL;
}
