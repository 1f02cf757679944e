#include "platform/profile_text.h"

#include "base/limits.h"
#include "base/lines.h"
#include "base/spelling.h"
#include "base/units.h"
#include "platform/typing.h"

#include <string.h>

/* Each value of a link's profile is an event, and a shorter round would be lost in the clock's precision. */
static const double SHORTEST_PERIOD = 1e-8;

typedef struct {
    rh_step_function *values;
    double last_time;
    double pause; /* between the last line and the next round; negative unless LOOPAFTER gives one */
    guint count;  /* of values, with those of earlier profiles */
    bool is_random;
    rh_place place;
    rh_notes *notes;
    GError **error;
} reader;

static bool read_number(reader *in, const char *word, double *number) {
    const char *rest = word != NULL ? rh_take_decimal(word, number) : NULL;
    if (rest == NULL || !(*number <= RH_MAX_QUANTITY))
        return rh_refuse(in->error, in->place, "a line of a profile is a time in seconds and a value") ||
               rh_explain_number(word != NULL ? word : "", in->error);
    if (*rest != '\0')
        rh_note_recurring(in->notes, in->place, "a profile has no units, so '%.60s' counts as %g", word,
                          *number);
    return true;
}

static bool read_words(reader *in, char **words) {
    double time = 0;
    double value = 0;
    if (rh_same_name(words[0], "periodicity"))
        return read_number(in, words[1], &in->values->period);
    if (rh_same_name(words[0], "loopafter"))
        return read_number(in, words[1], &in->pause);
    if (!read_number(in, words[0], &time) || !read_number(in, words[1], &value))
        return false;
    if (time < in->last_time)
        return rh_refuse(in->error, in->place,
                         "the times of a profile must rise from 0, and %g comes after %g", time,
                         in->last_time);
    if (++in->count > RH_MOST_PROFILE_VALUES)
        return rh_refuse(in->error, in->place, "the limit is %d values, in all the profiles of a platform",
                         RH_MOST_PROFILE_VALUES);
    in->last_time = time;
    /* SimGrid passes over a negative value. */
    if (value >= 0)
        rh_step_function_add(in->values, time, value);
    return true;
}

/* SimGrid starts a comment at '%', even where it was meant as a percentage. */
static void cut_comment(reader *in, char *line) {
    char *mark = line + strcspn(line, "#%");
    bool is_percent_sign = *mark == '%' && mark > line &&
                           (g_ascii_isdigit(mark[-1]) || mark[1 + strspn(mark + 1, " \t")] == '\0');
    *mark = '\0';
    if (is_percent_sign && *g_strstrip(line) != '\0')
        rh_note_recurring(
            in->notes, in->place,
            "a profile has no percentages: '%%' starts a comment, so this line counts as '%.60s'. "
            "Write 50%% as 0.5",
            line);
}

static bool read_line(reader *in, char *line) {
    static const char *const OF_DISTRIBUTIONS[] = {"STOCHASTIC", "DET",      "NORM", "NORMAL",
                                                   "GAUSS",      "GAUSSIAN", "EXP",  "EXPONENTIAL",
                                                   "UNIF",       "UNIFORM",  NULL};
    cut_comment(in, line);
    if (rh_has_decimal_comma(line))
        return rh_refuse(in->error, in->place, "the profile has '%.60s'; " RH_DECIMAL_COMMA_ADVICE,
                         g_strstrip(line));
    g_auto(GStrv) words = g_strsplit_set(g_strstrip(line), " \t", -1);
    g_autoptr(GPtrArray) filled = g_ptr_array_new();
    for (char **word = words; *word != NULL; word++) {
        in->is_random = in->is_random || g_strv_contains(OF_DISTRIBUTIONS, *word);
        if (**word != '\0')
            g_ptr_array_add(filled, *word);
    }
    g_ptr_array_add(filled, NULL);
    return in->is_random || filled->len == 1 || read_words(in, (char **)filled->pdata);
}

rh_step_function *rh_profile_parse(const char *text, rh_place start, double period, guint earlier,
                                   rh_notes *notes, GError **error) {
    g_autoptr(rh_step_function) values = rh_step_function_new(1);
    reader in = {values, .pause = -1, .count = earlier, .place = start, .notes = notes, .error = error};
    values->period = period;
    for (text += rh_byte_order_mark_length(text); *text != '\0'; in.place.line++) {
        size_t length = strcspn(text, "\r\n");
        g_autofree char *line = g_strndup(text, length);
        if (!read_line(&in, line))
            return NULL;
        text += length;
        text += g_str_has_prefix(text, "\r\n") ? 2 : *text != '\0';
    }
    if (in.is_random)
        return NULL;
    if (values->period > 0 && (values->period < in.last_time || in.pause > 0)) {
        (void)rh_refuse(error, start,
                        in.pause > 0 ? "the profile has both a periodicity and LOOPAFTER"
                                     : "the profile's periodicity ends before its last line");
        return NULL;
    }
    values->period = values->period > 0 ? values->period : in.pause >= 0 ? in.last_time + in.pause : 0;
    if (values->period > 0 && values->period < SHORTEST_PERIOD) {
        (void)rh_refuse(error, start, "a profile may repeat at most every %g s", SHORTEST_PERIOD);
        return NULL;
    }
    return g_steal_pointer(&values);
}
