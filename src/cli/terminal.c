#include "cli/terminal.h"

#include "report/plain.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    FIRST_DRAW_AFTER_US = 200000,
    REDRAW_AFTER_US = 100000,
};

static struct {
    rh_progress progress;
    gint64 next_draw;
    bool is_visible;
} bar;

bool rh_print(FILE *stream, const char *stream_name, const char *text, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) safe = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(safe, g_unichar_iscntrl(letter) && letter != '\n' ? '?' : letter);
    }
    if (fputs(safe->str, stream) == EOF || fflush(stream) == EOF)
        return rh_refuse(error, ((rh_place){stream_name, 0}), "cannot write to it: %s", g_strerror(errno));
    return true;
}

void rh_print_note(const char *text) {
    g_autofree char *line = g_strconcat("note: ", text, "\n", NULL);
    rh_print(stderr, "standard error", line, NULL);
}

void rh_print_notes(const rh_notes *notes) {
    for (size_t i = 0; i < rh_notes_count(notes); i++) {
        g_autofree char *text = rh_notes_text(notes, i);
        rh_print_note(text);
    }
}

int rh_print_error(const GError *error) {
    g_autofree char *line = g_strconcat(error->message, "\n", NULL);
    rh_print(stderr, "standard error", line, NULL);
    return error->code;
}

int rh_print_failure(const GError *error, const rh_json_output *output) {
    g_autofree char *json = rh_json_document(&(rh_json_field){"error", rh_json_text(error->message)}, 1);
    g_autoptr(GError) unwritten = NULL;
    if (output->is_wanted && output->path == NULL)
        rh_print(stdout, "standard output", json, NULL);
    else if (output->is_wanted && output->is_checked)
        rh_write_json_text(output->path, g_steal_pointer(&json), &unwritten);
    return rh_print_error(error);
}

static void draw_bar(rh_progress *progress, const char *phase, double fraction) {
    gint64 now = g_get_monotonic_time();
    if (now < bar.next_draw)
        return;
    bar.next_draw = now + REDRAW_AFTER_US;
    bar.is_visible = true;
    fraction = CLAMP(fraction, 0, 1);
    g_autofree char *filled = g_strnfill((gsize)(fraction * BAR_WIDTH), '#');
    (void)fprintf(stderr, "\r%-9s [%-*s] %3d%%", phase, BAR_WIDTH, filled, (int)(100 * fraction));
}

static void advise(const char *text) {
    rh_progress_bar_erase();
    rh_print_note(text);
}

rh_progress *rh_progress_bar(void) {
    bar.progress = (rh_progress){draw_bar, advise};
    bar.next_draw = g_get_monotonic_time() + FIRST_DRAW_AFTER_US;
    return isatty(STDERR_FILENO) ? &bar.progress : NULL;
}

void rh_progress_bar_erase(void) {
    if (bar.is_visible)
        (void)fprintf(stderr, "\r%*s\r", BAR_WIDTH + 17, "");
    bar.is_visible = false;
}

static struct {
    char *line;
    size_t bytes;
    pid_t speaker; /* forked children inherit the handler, and must print nothing */
} last_words;

static void say_last_words(int signal_number) {
    if (getpid() == last_words.speaker)
        (void)!write(STDERR_FILENO, last_words.line, last_words.bytes);
    (void)raise(signal_number);
}

void rh_tell_if_interrupted(const char *output, const char *advice) {
    last_words.line =
        g_strdup_printf("%s%s: interrupted; %s\n", isatty(STDERR_FILENO) ? "\n" : "", output, advice);
    last_words.bytes = strlen(last_words.line);
    last_words.speaker = getpid();
    struct sigaction action = {.sa_handler = say_last_words, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}
