#include "report/tuning.h"

#include "coll/open_mpi_algorithms.h"
#include "report/comparison.h"
#include "report/plain.h"

#include <inttypes.h>

static const rh_tuned_range *first_of(const rh_tuning *tuning) {
    return (const rh_tuned_range *)tuning->ranges->data;
}

static const rh_tuned_range *end_of(const rh_tuning *tuning) {
    return first_of(tuning) + tuning->ranges->len;
}

char *rh_tuning_text(const rh_tuning *tuning) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The fastest algorithms on %s\n", tuning->platform);
    if (*tuning->options != '\0')
        g_string_append_printf(text, "Options: %s\n", tuning->options);
    g_string_append_printf(text, "\n%-15s %6s %10s  %-26s Times faster than %s's choice, at most\n",
                           "Collective", "Ranks", "From", "Algorithm", tuning->library);
    for (const rh_tuned_range *range = first_of(tuning); range < end_of(tuning); range++)
        g_string_append_printf(text, "%-15s %6d %10s  %-26s %.2f\n", rh_collective_name(range->collective),
                               range->ranks,
                               range->from_bytes > 0 ? rh_format_size(range->from_bytes).text : "0 B",
                               range->choice, range->gain);
    return g_string_free(text, FALSE);
}

char *rh_tuning_json(const rh_tuning *tuning) {
    json_t *ranges = json_array();
    for (const rh_tuned_range *range = first_of(tuning); range < end_of(tuning); range++)
        json_array_append_new(ranges, json_pack("{ss si sI so sf}", "collective",
                                                rh_collective_name(range->collective), "ranks", range->ranks,
                                                "from_bytes", (json_int_t)range->from_bytes, "algorithm",
                                                rh_json_text(range->choice), "gain", range->gain));
    const rh_json_field fields[] = {{"platform", rh_json_text(tuning->platform)}, {"ranges", ranges}};
    return rh_json_document(fields, G_N_ELEMENTS(fields));
}

static GString *begin_file(const rh_tuning *tuning) {
    g_autofree char *origin = g_strconcat(tuning->platform, " ", tuning->options, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "# The fastest algorithms on %s\n", g_strdelimit(g_strchomp(origin), "\r\n", ' '));
    return text;
}

/* The end of the ranges with the collective of `first`, or with its ranks too. */
static const rh_tuned_range *end_of_group(const rh_tuning *tuning, const rh_tuned_range *first,
                                          bool shares_ranks) {
    const rh_tuned_range *end = first;
    while (end < end_of(tuning) && end->collective == first->collective &&
           (!shares_ranks || end->ranks == first->ranks))
        end++;
    return end;
}

char *rh_tuning_rules(const rh_tuning *tuning) {
    GString *text = begin_file(tuning);
    for (const rh_tuned_range *range = first_of(tuning); range < end_of(tuning); range++) {
        const rh_tuned_range *more_ranks = end_of_group(tuning, range, true);
        g_string_append(text, rh_collective_name(range->collective));
        if (tuning->is_for_exact_ranks)
            g_string_append_printf(text, " ranks=%d", range->ranks);
        if (tuning->operations != NULL && rh_collective_reduces(range->collective))
            g_string_append_printf(text, " %s", tuning->operations);
        if (more_ranks < end_of_group(tuning, range, false))
            g_string_append_printf(text, " ranks<%d", more_ranks->ranks);
        if (range + 1 < more_ranks)
            g_string_append_printf(text, " bytes<%" PRIu64, range[1].from_bytes);
        g_string_append_printf(text, " %s\n", range->choice);
    }
    g_string_append_printf(text, "otherwise %s\n",
                           (tuning->rules->is_users ? tuning->rules->otherwise : tuning->rules)->name);
    return g_string_free(text, FALSE);
}

void rh_note_rows_left_out(const rh_rules *rules, const char *path, rh_notes *notes) {
    if (rules != NULL && rules->is_users)
        rh_note(notes, (rh_place){path, 0},
                "it has none of the rows of %s, so other calls follow %s. To keep those rows, copy them in "
                "before its last line",
                rules->name, rules->otherwise->name);
}

static int count_groups(const rh_tuning *tuning, const rh_tuned_range *first, const rh_tuned_range *end,
                        bool shares_ranks) {
    int count = 0;
    for (; first < end; first = end_of_group(tuning, first, shares_ranks))
        count++;
    return count;
}

static void add_open_mpi_row(GString *text, const rh_tuned_range *range) {
    const rh_open_mpi_algorithm *theirs = rh_open_mpi_algorithms;
    while (theirs->choice != NULL &&
           (theirs->collective != range->collective || !g_str_equal(theirs->choice, range->choice)))
        theirs++;
    g_assert(theirs->choice != NULL);
    g_string_append_printf(text, "%" PRIu64 " %d 0 %d # %s\n", range->from_bytes, theirs->number,
                           theirs->segment_bytes, range->choice);
}

/* Each list is preceded by its length. A row is a size, an algorithm, a fan-out and the size of a segment. */
char *rh_tuning_open_mpi_rules(const rh_tuning *tuning) {
    GString *text = begin_file(tuning);
    g_string_append(
        text, "# mpirun --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename FILE\n");
    g_string_append_printf(text, "%d # collectives\n",
                           count_groups(tuning, first_of(tuning), end_of(tuning), false));
    for (const rh_tuned_range *range = first_of(tuning); range < end_of(tuning); range++) {
        if (range == first_of(tuning) || range[-1].collective != range->collective)
            g_string_append_printf(text, "%d # %s\n%d # numbers of ranks\n",
                                   rh_open_mpi_collective_number(range->collective),
                                   rh_collective_name(range->collective),
                                   count_groups(tuning, range, end_of_group(tuning, range, false), true));
        if (range->from_bytes == 0)
            g_string_append_printf(text, "%d # ranks\n%td # sizes\n", range->ranks,
                                   end_of_group(tuning, range, true) - range);
        add_open_mpi_row(text, range);
    }
    return g_string_free(text, FALSE);
}
