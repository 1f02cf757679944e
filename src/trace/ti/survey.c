#include "trace/ti/survey.h"

#include "base/lines.h"
#include "trace/ti/line.h"

#include <string.h>

enum {
    FIELDS_OF_INTEREST = 5,
    /* One damaged line must not decide the syntax, or the error would blame all the sound ones. */
    DECISIVE_LEAD = 8,
};

/* Fields that fit one syntax alone are proof. Spelling is only a hint, because people change letter case. */
typedef struct {
    int64_t lead_of_new;
    bool has_proof, hints_at_old, hints_at_new;
    rh_place ambiguous; /* the first send or receive that reads either way */
    bool old_reading_moves_data, old_reading_has_late_types;
    uint64_t lines;
} evidence;

static void vote(evidence *found, bool for_new) {
    found->lead_of_new += for_new ? 1 : -1;
    found->has_proof = true;
}

/* Three fields are PEER COUNT DATATYPE in the old syntax, and PEER TAG COUNT in the new. */
static void weigh_transfer(evidence *found, const rh_ti_line *line) {
    if (line->count < 2)
        return;
    if (line->count != 3 || !rh_ti_is_type(line, 2)) {
        vote(found, line->count > 2);
        return;
    }
    if (found->ambiguous.file == NULL)
        found->ambiguous = line->place;
    found->old_reading_moves_data |= !rh_ti_is_between(line, 1, 0, 0);
    found->old_reading_has_late_types |= !rh_ti_is_between(line, 2, -1, RH_TI_LAST_OLD_TYPE);
}

static void weigh(evidence *found, const rh_ti_line *line) {
    const rh_ti_verb *verb = line->verb;
    if (verb->old_spelling != NULL) {
        found->hints_at_old |= strcmp(line->name, verb->old_spelling) == 0;
        found->hints_at_new |= strcmp(line->name, verb->name) == 0;
    }
    found->hints_at_new |= verb->role == RH_TI_SENDRECV || verb->role == RH_TI_SLEEP || verb->wait_tag != 0;
    if (verb->role == RH_TI_SEND || verb->role == RH_TI_RECV)
        weigh_transfer(found, line);
    else if ((verb->role == RH_TI_WAIT || verb->role == RH_TI_TEST) && line->count == 3)
        vote(found, true);
    else if (verb->role == RH_TI_WAIT && line->count == 0)
        vote(found, false);
}

static bool is_old(const evidence *found, rh_notes *notes) {
    if (found->has_proof)
        return found->lead_of_new < 0;
    if (found->ambiguous.file == NULL)
        return false;
    bool old = found->hints_at_old != found->hints_at_new
                   ? found->hints_at_old
                   : found->old_reading_moves_data && !found->old_reading_has_late_types;
    rh_note(
        notes, found->ambiguous,
        "nothing proves whether the three fields are PEER COUNT DATATYPE (the old syntax) or PEER TAG COUNT "
        "(the new); they are read in the %s one. If that is wrong, pass --ti-syntax %s",
        old ? "old" : "new", old ? "new" : "old");
    return old;
}

static bool survey_file(rh_ti_survey *survey, evidence *found, const char *path, bool counts_ranks,
                        GError **error) {
    g_auto(rh_lines) lines = {0};
    g_auto(rh_ti_line) line = {0};
    if (!rh_lines_open(&lines, path, error))
        return false;
    for (char *text; (text = rh_lines_next(&lines, error)) != NULL; found->lines++) {
        if (!rh_ti_line_split(&line, text, lines.place, FIELDS_OF_INTEREST)) {
            g_propagate_error(error, g_steal_pointer(&line.error));
            return false;
        }
        if (counts_ranks && line.rank >= survey->ranks) {
            survey->ranks = line.rank + 1;
            survey->highest_rank = line.place;
        }
        if (line.verb != NULL)
            weigh(found, &line);
        if (!counts_ranks && ABS(found->lead_of_new) >= DECISIVE_LEAD)
            break;
    }
    return *error == NULL;
}

bool rh_ti_refuse_missing_ranks(const rh_ti_survey *survey, const char *what, GError **error) {
    return rh_refuse(
        error, survey->highest_rank,
        "this makes a trace of %d ranks, but %s no action. A rank's number is wrong, or a file is "
        "empty, missing or named twice",
        survey->ranks, what);
}

bool rh_ti_survey_take(rh_ti_survey *survey, const rh_ti_files *files, rh_ti_syntax syntax, rh_notes *notes,
                       GError **error) {
    *survey = (rh_ti_survey){.ranks = files->ranks, .highest_rank = {files->name, 0}};
    bool counts_ranks = files->ranks == 0;
    evidence found = {0};
    for (guint i = 0; i < files->paths->len; i++) {
        if (!counts_ranks && (syntax != RH_TI_DETECT || ABS(found.lead_of_new) >= DECISIVE_LEAD))
            break;
        if (!survey_file(survey, &found, files->paths->pdata[i], counts_ranks, error))
            return false;
    }
    if (survey->ranks == 0)
        return rh_refuse(error, survey->highest_rank, "the trace is empty");
    if (counts_ranks && (uint64_t)survey->ranks > 2 * found.lines)
        return rh_ti_refuse_missing_ranks(survey, "most of them have", error);
    survey->old_syntax = syntax == RH_TI_DETECT ? is_old(&found, notes) : syntax == RH_TI_OLD;
    return true;
}
