/* An algorithm explained round by round, as text, JSON, a page or a picture. */
#ifndef RH_REPORT_ROUNDS_H
#define RH_REPORT_ROUNDS_H

#include "base/quantity.h"
#include "coll/proof/round_log.h"

enum {
    RH_MOST_PICTURED_RANKS = 32,
    RH_ALL_ROUNDS = -1,
};

typedef struct {
    const rh_round_log *round_log;
    const char *platform;
    const char *options; /* those that shaped the result, as typed; may be empty */
    double seconds;      /* simulated; not of a faulty algorithm */
    int pictured_round;
} rh_explanation;

/* The caller frees these. */
char *rh_rounds_text(const rh_explanation *explanation);
char *rh_rounds_json(const rh_explanation *explanation);
char *rh_rounds_html(const rh_explanation *explanation);
char *rh_rounds_svg(const rh_explanation *explanation);
char *rh_rounds_title(const rh_round_log *round_log);

/* In kB if the whole size is round in those, and otherwise in KiB. */
rh_label rh_rounds_size(const rh_round_log *round_log, uint64_t bytes);

/* What follows the description of a message. */
static inline const char *rh_fate_of(const rh_round_log_message *message) {
    return message->is_lost ? ", never received" : "";
}

/* Labels and their values in turn, for g_ptr_array_unref. */
GPtrArray *rh_rounds_facts(const rh_explanation *explanation);

#endif
