/* Writes a platform that behaves like a real machine, from a run on it or from benchmarks' results. */
#ifndef RH_API_CALIBRATE_H
#define RH_API_CALIBRATE_H

#include "api/keys.h"

typedef struct {
    rh_config config;
    const char *const *launcher;       /* its words, then NULL; borrowed */
    const char *xml_path, *noise_path; /* one may be NULL */
    double noise_seconds;
    const char *spec;   /* NULL if none was given */
    GArray *files;      /* of rh_results_file; the request owns the array */
    GPtrArray *reports; /* paths; the request owns the array */
    int hosts;          /* 0 if not given */
    rh_notes *notes;
    enum {
        RH_ASK_THE_LAUNCHER,
        RH_WITH_OPEN_MPI,
        RH_WITH_MPICH
    } mpi;
} rh_calibrate_request;

void rh_calibrate_request_init(rh_calibrate_request *request);
void rh_calibrate_request_clear(rh_calibrate_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_calibrate_request, rh_calibrate_request_clear)

/* Returns the summary, for g_free, or NULL. If a file cannot be written, there is an error as well. */
char *rh_run_calibration(rh_calibrate_request *request, GError **error);

#endif
