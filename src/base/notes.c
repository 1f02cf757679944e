#include "base/notes.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *format;
    char *text;
    uint64_t repeats;
} note;

struct rh_notes {
    GArray *list;
    uint64_t given;
};

static note *note_at(const rh_notes *notes, size_t index) {
    return &g_array_index(notes->list, note, index);
}

static void clear_note(void *entry) {
    g_free(((note *)entry)->text);
}

rh_notes *rh_notes_new(void) {
    rh_notes *notes = g_new0(rh_notes, 1);
    notes->list = g_array_new(FALSE, FALSE, sizeof(note));
    g_array_set_clear_func(notes->list, clear_note);
    return notes;
}

void rh_notes_free(rh_notes *notes) {
    g_array_unref(notes->list);
    g_free(notes);
}

void rh_note(rh_notes *notes, rh_place place, const char *format, ...) {
    notes->given++;
    va_list arguments;
    va_start(arguments, format);
    note added = {.text = rh_place_vformat(place, format, arguments)};
    va_end(arguments);
    for (size_t i = 0; i < notes->list->len; i++) {
        if (strcmp(note_at(notes, i)->text, added.text) == 0) {
            g_free(added.text);
            return;
        }
    }
    g_array_append_val(notes->list, added);
}

void rh_note_recurring(rh_notes *notes, rh_place place, const char *format, ...) {
    notes->given++;
    for (size_t i = 0; i < notes->list->len; i++) {
        if (note_at(notes, i)->format == format) {
            note_at(notes, i)->repeats++;
            return;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    note added = {.format = format, .text = rh_place_vformat(place, format, arguments)};
    va_end(arguments);
    g_array_append_val(notes->list, added);
}

uint64_t rh_notes_given(const rh_notes *notes) {
    return notes->given;
}

size_t rh_notes_count(const rh_notes *notes) {
    return notes->list->len;
}

char *rh_notes_text(const rh_notes *notes, size_t index) {
    const note *entry = note_at(notes, index);
    if (entry->repeats == 0)
        return g_strdup(entry->text);
    return g_strdup_printf("%s (and %" PRIu64 " more like it)", entry->text, entry->repeats);
}

void rh_notes_truncate(rh_notes *notes, size_t count) {
    g_array_set_size(notes->list, (guint)count);
}
