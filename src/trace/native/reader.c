#include "trace/native/native.h"
bool rh_text_recognises(const char *path) {
    return false;
}
rh_source *rh_text_read(const char *path, rh_progress *progress, GError **error) {
    return NULL;
}
bool rh_text_write(rh_source *source, const char *path, rh_progress *progress, GError **error) {
    return rh_refuse(error, RH_NOWHERE, "not built");
}
bool rh_packed_recognises(const char *path) {
    return false;
}
rh_source *rh_packed_read(const char *path, rh_progress *progress, GError **error) {
    return NULL;
}
bool rh_packed_write(rh_source *source, const char *path, rh_progress *progress, GError **error) {
    return rh_refuse(error, RH_NOWHERE, "not built");
}
