#include "trace/otf2/otf2.h"
bool rh_otf2_recognises(const char *path) {
    return false;
}
rh_source *rh_otf2_read(const char *path, rh_progress *progress, GError **error) {
    return NULL;
}
