#include "base/lines.h"
#include "trace/ti/decoder.h"
#include "trace/ti/survey.h"

#include <string.h>

enum {
    LINES_PER_REPORT = 4096,
    LONG_LINE = 100,
};

typedef struct {
    rh_ti_files files;
    rh_ti_survey survey;
    rh_ti_reading reading;
    rh_notes *notes;
    rh_progress *progress;
} trace_input;

static void decode_amount(rh_ti_decoder *decoder, rh_action_kind kind, const char *what) {
    if (rh_ti_expect(&decoder->line, 1, 1))
        rh_ti_emit(decoder, &(rh_action){.kind = kind, .amount = rh_ti_amount(&decoder->line, 0, what)});
}

static void decode_init(rh_ti_decoder *decoder, bool is_first_line) {
    rh_ti_rank_state *state = rh_ti_state(decoder);
    if (!is_first_line)
        rh_note_recurring(decoder->line.notes, decoder->line.place,
                          "init is not rank %d's first line. SMPI would count the time from here; Rehearse "
                          "counts it from the start",
                          decoder->line.rank);
    state->initialised = true;
    state->finalised = false;
    state->counts_doubles = decoder->line.count > 0;
}

static void decode_finalize(rh_ti_decoder *decoder) {
    rh_ti_rank_state *state = rh_ti_state(decoder);
    state->finalised = true;
    if (state->open_requests != NULL && g_hash_table_size(state->open_requests) == 0)
        rh_ti_forget_requests(state);
}

static void note_communicator(const rh_ti_line *line) {
    if (line->verb->role == RH_TI_COMM_SPLIT ||
        (line->count > 0 && !rh_ti_is_between(line, 0, line->ranks, line->ranks)))
        rh_note_recurring(
            line->notes, line->place,
            "%s suggests a sub-communicator, but TI traces do not record which one a call uses. "
            "Every collective is replayed on all %d ranks, which may be far from the truth",
            line->name, line->ranks);
}

static void decode_fields(rh_ti_decoder *decoder, bool is_first_line) {
    rh_ti_line *line = &decoder->line;
    switch (line->verb->role) {
    case RH_TI_INIT:
        decode_init(decoder, is_first_line);
        break;
    case RH_TI_FINALIZE:
        decode_finalize(decoder);
        break;
    case RH_TI_IGNORED:
        break;
    case RH_TI_COMM_SIZE:
    case RH_TI_COMM_SPLIT:
        note_communicator(line);
        break;
    case RH_TI_COMPUTE:
        decode_amount(decoder, RH_ACTION_COMPUTE, "number of flops");
        break;
    case RH_TI_SLEEP:
        decode_amount(decoder, RH_ACTION_SLEEP, "time");
        break;
    case RH_TI_SEND:
        rh_ti_decode_send(decoder);
        break;
    case RH_TI_RECV:
        rh_ti_decode_recv(decoder);
        break;
    case RH_TI_SENDRECV:
        rh_ti_decode_sendrecv(decoder);
        break;
    case RH_TI_WAIT:
    case RH_TI_TEST:
        rh_ti_decode_wait_or_test(decoder);
        break;
    case RH_TI_WAIT_ALL:
        rh_ti_decode_wait_all(decoder);
        break;
    case RH_TI_COLLECTIVE:
        rh_ti_decode_collective(decoder);
        break;
    case RH_TI_LOSSY:
        rh_ti_refuse(line, "%s cannot be replayed: TI traces do not record %s", line->name,
                     line->verb->fields);
        break;
    }
}

static void decode_line(rh_ti_decoder *decoder, bool unterminated, bool repeats) {
    rh_ti_line *line = &decoder->line;
    if (line->rank >= line->ranks) {
        rh_ti_refuse(line, "the line is rank %d's, but the index lists only %d ranks", line->rank,
                     line->ranks);
        return;
    }
    if (line->verb == NULL) {
        g_autofree char *suggestion = rh_ti_verb_suggestion(line->name);
        rh_ti_refuse(line, "unknown action '%.60s'%s", line->name,
                     unterminated && *suggestion == '\0' ? "; is the file cut short?" : suggestion);
        return;
    }
    rh_ti_rank_state *state = rh_ti_state(decoder);
    bool is_first_line = state->last.file == NULL;
    if (!is_first_line && state->last.file != line->place.file) {
        rh_ti_refuse(line, "the line is rank %d's, whose actions are in %s; a rank has one file", line->rank,
                     state->last.file);
        return;
    }
    if (state->finalised && line->verb->role != RH_TI_INIT)
        rh_note_recurring(line->notes, line->place,
                          "rank %d goes on after its finalize, and that time counts too", line->rank);
    state->last = line->place;
    state->ends_unterminated = unterminated;
    line->default_type_bytes = state->counts_doubles ? 8 : 1;
    if (repeats)
        rh_ti_repeat_collective(decoder);
    else
        decode_fields(decoder, is_first_line);
}

/* Only a line that gave no note can be repeated, and only until a line that may change its meaning. */
static void take_line(rh_ti_decoder *decoder, char *text, const rh_lines *lines) {
    rh_ti_line *line = &decoder->line;
    GString *known = decoder->repeat.text;
    bool is_long = strnlen(text, LONG_LINE) == LONG_LINE;
    bool repeats = is_long && strcmp(text, known->str) == 0;
    uint64_t notes = rh_notes_given(line->notes);
    if (is_long && !repeats)
        g_string_assign(known, text);
    if (!rh_ti_line_split(line, text, lines->place, repeats ? 0 : SIZE_MAX / 2))
        return;
    decode_line(decoder, lines->unterminated, repeats);
    if (line->error != NULL || notes != rh_notes_given(line->notes) || line->verb->role == RH_TI_INIT ||
        is_long != (line->verb->role == RH_TI_COLLECTIVE))
        g_string_truncate(known, 0);
}

static bool goes_on(const rh_ti_decoder *decoder) {
    return decoder->line.error == NULL && !decoder->reading_changed;
}

static void decode_files(rh_ti_decoder *decoder, const trace_input *input) {
    rh_ti_line *line = &decoder->line;
    uint64_t bytes_before = 0;
    uint64_t decoded = 0;
    for (guint i = 0; i < input->files.paths->len && goes_on(decoder); i++) {
        g_auto(rh_lines) lines = {0};
        rh_lines_open(&lines, input->files.paths->pdata[i], &line->error);
        for (char *text; goes_on(decoder) && (text = rh_lines_next(&lines, &line->error)) != NULL;) {
            take_line(decoder, text, &lines);
            if (++decoded % LINES_PER_REPORT == 0)
                rh_progress_report(input->progress, "reading",
                                   (double)(bytes_before + lines.bytes_read) / (double)input->files.bytes);
        }
        bytes_before += lines.bytes_read;
    }
}

/* A cut at the end of a line, or within a number, leaves lines that parse. Only the other ranks show it. */
static void check_endings(rh_ti_decoder *decoder, const rh_ti_survey *survey) {
    bool some_finalise = false;
    for (int rank = 0; rank < survey->ranks; rank++)
        some_finalise = some_finalise || decoder->states[rank].finalised;
    for (int rank = 0; rank < survey->ranks && decoder->line.error == NULL; rank++) {
        const rh_ti_rank_state *state = &decoder->states[rank];
        bool stops_early = state->initialised && !state->finalised && some_finalise;
        if (state->last.file == NULL) {
            g_autofree char *what = g_strdup_printf("rank %d has", rank);
            rh_ti_refuse_missing_ranks(survey, what, &decoder->line.error);
        } else if (stops_early && state->ends_unterminated) {
            rh_set_error(&decoder->line.error, RH_ERROR_INPUT, state->last,
                         "the file is cut short: it stops within this line, and rank %d has no finalize",
                         rank);
        } else if (state->initialised && !state->finalised) {
            rh_note_recurring(
                decoder->line.notes, state->last,
                "rank %d ends without finalize; if its file was cut short, so is the prediction", rank);
        }
        rh_ti_note_requests_without_wait(state, decoder->line.notes);
    }
}

/* What one pass over the trace came to. */
typedef struct {
    rh_source *source;
    GError *error;
    bool found_stray_wait, reading_changed;
    uint64_t matched_waits;
} attempt;

static attempt decode_once(trace_input *input) {
    size_t ranks = (size_t)input->survey.ranks;
    g_autoptr(GString) long_line = g_string_new(NULL);
    rh_ti_decoder decoder = {
        .repeat.text = long_line,
        .line = {.ranks = input->survey.ranks, .old_syntax = input->survey.old_syntax, .notes = input->notes},
        .reading = &input->reading,
        .states = g_new0(rh_ti_rank_state, ranks),
        .store = rh_store_new(input->survey.ranks),
        .send_sizes = g_new(uint64_t, ranks),
        .recv_sizes = g_new(uint64_t, ranks),
    };
    decode_files(&decoder, input);
    if (goes_on(&decoder))
        check_endings(&decoder, &input->survey);
    if (goes_on(&decoder))
        rh_ti_settle_unnamed_sources(&decoder);
    if (goes_on(&decoder) && !input->reading.has_found_spared && g_hash_table_size(input->reading.spared) > 0)
        input->reading.has_found_spared = decoder.reading_changed = true;
    attempt result = {rh_store_source(decoder.store), NULL, decoder.found_stray_wait, decoder.reading_changed,
                      decoder.matched_waits};
    if (!goes_on(&decoder))
        g_clear_pointer(&result.source, rh_source_free);
    if (!decoder.reading_changed)
        result.error = g_steal_pointer(&decoder.line.error);
    for (size_t rank = 0; rank < ranks; rank++)
        rh_ti_forget_requests(&decoder.states[rank]);
    rh_ti_line_clear(&decoder.line);
    g_free(decoder.states);
    g_free(decoder.send_sizes);
    g_free(decoder.recv_sizes);
    return result;
}

static attempt decode(trace_input *input, size_t earlier_notes) {
    attempt result;
    do {
        rh_notes_truncate(input->notes, earlier_notes);
        result = decode_once(input);
    } while (result.reading_changed);
    return result;
}

/* Where a wait names no request, the other numbering is tried, and the one that gets further is believed. */
static attempt decode_with_either_numbering(trace_input *input) {
    size_t earlier_notes = rh_notes_count(input->notes);
    attempt from_zero = decode(input, earlier_notes);
    if (!from_zero.found_stray_wait || input->survey.old_syntax)
        return from_zero;
    input->reading.waits_count_from = 1;
    g_hash_table_remove_all(input->reading.spared);
    attempt from_one = decode(input, earlier_notes);
    if (from_one.error != NULL && from_one.matched_waits <= from_zero.matched_waits) {
        g_error_free(from_one.error);
        return from_zero;
    }
    g_error_free(from_zero.error);
    rh_note(input->notes, (rh_place){input->files.name, 0},
            "its waits number the ranks from 1, as SimGrid 3.20 to 3.28 wrote them, and are read so. Later "
            "versions of SMPI skip such waits, and predict too short a time");
    return from_one;
}

rh_source *rh_ti_read(const char *const *paths, rh_ti_syntax syntax, rh_notes *notes, rh_progress *progress,
                      GError **error) {
    trace_input input = {.notes = notes, .progress = progress};
    attempt result = {0};
    if (rh_ti_files_find(&input.files, paths, &result.error) &&
        rh_ti_survey_take(&input.survey, &input.files, syntax, notes, &result.error)) {
        input.reading.unnamed_are_null = g_new0(bool, (size_t)input.survey.ranks);
        input.reading.spared = rh_ti_id_table_new();
        result = decode_with_either_numbering(&input);
        g_hash_table_unref(input.reading.spared);
        g_free(input.reading.unnamed_are_null);
    }
    rh_ti_files_clear(&input.files);
    if (result.source == NULL) {
        g_propagate_error(error, result.error);
        return NULL;
    }
    result.source->origin.lacks_communicators = true;
    result.source->origin.lacks_sendrecv_tags = true;
    result.source->origin.lacks_void_receives = true;
    return result.source;
}
