/* The .meta file, which says where the ranks' files are. */
#ifndef RH_TRACE_DUMPI_META_H
#define RH_TRACE_DUMPI_META_H

#include "action/origin.h"

typedef struct {
    int ranks;
    char *prefix; /* of the ranks' files, with their folder */
    char *tool, *date;
} rh_dumpi_meta;

bool rh_dumpi_meta_read(rh_dumpi_meta *meta, const char *path, GError **error);
void rh_dumpi_meta_clear(rh_dumpi_meta *meta);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_dumpi_meta, rh_dumpi_meta_clear)

/* The name lasts as long as the process. */
const char *rh_dumpi_rank_path(const rh_dumpi_meta *meta, int rank);

#endif
