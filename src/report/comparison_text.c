#include "report/comparison.h"
#include "report/plain.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    SIZES_ACROSS = 6
};

rh_label rh_format_size(uint64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = MIN(((size_t)g_bit_storage(bytes) - 1) / 10, G_N_ELEMENTS(UNITS) - 1);
    rh_label label;
    g_snprintf(label.text, sizeof label.text, "%.4g %s", (double)bytes / (double)(UINT64_C(1) << 10 * unit),
               UNITS[unit]);
    return label;
}

rh_label rh_format_time_taken(double seconds) {
    return isfinite(seconds) ? rh_format_seconds(seconds) : (rh_label){"-"};
}

char *rh_ranking_title(const rh_ranking *ranking) {
    const rh_test_shape *shape = &ranking->comparison->shape;
    return g_strdup_printf("%s on %d rank%s%s", rh_collective_name(shape->collective), shape->ranks,
                           rh_plural((uint64_t)shape->ranks),
                           shape->commutative ? "" : ", with an operation that does not commute");
}

static char *library_finding(const rh_comparison *comparison, int library) {
    GString *text = g_string_new(rh_library_name(library));
    const rh_compared_size *worst = rh_compared_at(comparison, 0);
    double worst_ratio = 0;
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        const char *name = rh_choice_label(size->libraries[library].choice);
        if (i == 0)
            g_string_append_printf(text, " would choose %s", name);
        else if (size->libraries[library].choice != size[-1].libraries[library].choice)
            g_string_append_printf(text, "; at %s, %s", rh_format_size(size->bytes).text, name);
        double ratio = size->libraries[library].seconds / size->seconds[size->fastest];
        worst = ratio > worst_ratio ? size : worst;
        worst_ratio = MAX(worst_ratio, ratio);
    }
    if (worst_ratio >= 1.005)
        g_string_append_printf(text, ". At worst, at %s, that takes %.2f times as long as the fastest",
                               rh_format_size(worst->bytes).text, worst_ratio);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

/* As in "ring", or "a tie of bine, ring and swing". */
static char *name_fastest(const rh_comparison *comparison, const rh_compared_size *size) {
    g_autoptr(GPtrArray) names = rh_names_of_fastest(comparison, size);
    GString *text = g_string_new(names->len > 1 ? "a tie of " : names->len == 0 ? "none" : "");
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < names->len ? ", "
                                                    : " and ",
                               (const char *)names->pdata[i]);
    return g_string_free(text, FALSE);
}

char *rh_ranking_winners(const rh_comparison *comparison) {
    GString *text = g_string_new("The fastest is ");
    g_autofree char *last = NULL;
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        g_autofree char *names = name_fastest(comparison, size);
        if (i == 0)
            g_string_append(text, names);
        else if (size->crossover > 0)
            g_string_append_printf(text, "; from a crossover at %s, %s", rh_format_size(size->crossover).text,
                                   names);
        else if (!g_str_equal(names, last))
            g_string_append_printf(text, "; at %s, %s", rh_format_size(size->bytes).text, names);
        g_free(last);
        last = g_steal_pointer(&names);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

GPtrArray *rh_ranking_findings(const rh_ranking *ranking) {
    const rh_comparison *comparison = ranking->comparison;
    GPtrArray *findings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(findings, rh_ranking_winners(comparison));
    for (int library = 0; library < RH_LIBRARY_COUNT; library++)
        g_ptr_array_add(findings, library_finding(comparison, library));
    if (ranking->contrast != NULL)
        g_ptr_array_add(findings, g_strdup(ranking->contrast));
    return findings;
}

static void add_table(GString *text, const rh_comparison *comparison, guint first, guint end, int width) {
    g_string_append_printf(text, "\n%-*s", width, "");
    for (guint i = first; i < end; i++)
        g_string_append_printf(text, "%11s ", rh_format_size(rh_compared_at(comparison, i)->bytes).text);
    int algorithms = (int)comparison->choices->len;
    for (int row = 0; row < algorithms + RH_LIBRARY_COUNT; row++) {
        g_autofree char *name = row < algorithms
                                    ? g_strdup(rh_compared_name(comparison, row))
                                    : g_strdup_printf("%s's choice", rh_library_name(row - algorithms));
        g_string_append_printf(text, "\n%-*s", width, name);
        for (guint i = first; i < end; i++) {
            const rh_compared_size *size = rh_compared_at(comparison, i);
            g_string_append_printf(text, "%11s%c",
                                   rh_format_time_taken(row < algorithms
                                                            ? size->seconds[row]
                                                            : size->libraries[row - algorithms].seconds)
                                       .text,
                                   row < algorithms && rh_is_among_fastest(size, row) ? '*' : ' ');
        }
    }
    g_string_append_c(text, '\n');
}

char *rh_ranking_text(const rh_ranking *ranking) {
    const rh_comparison *comparison = ranking->comparison;
    g_autofree char *title = rh_ranking_title(ranking);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, on %s\n", title, ranking->platform);
    if (*ranking->options != '\0')
        g_string_append_printf(text, "Options: %s\n", ranking->options);
    g_string_append_printf(text, "A size is that of %s. * marks the fastest, and each that ties with it.\n",
                           rh_collective_has_vector(comparison->shape.collective) ? "the vector"
                                                                                  : "all the blocks");
    int width = (int)strlen("Open MPI's choice");
    for (guint i = 0; i < comparison->choices->len; i++)
        width = MAX(width, (int)strlen(rh_compared_name(comparison, (int)i)));
    for (guint first = 0; first < comparison->sizes->len; first += SIZES_ACROSS)
        add_table(text, comparison, first, MIN(first + SIZES_ACROSS, comparison->sizes->len), width);
    g_string_append_c(text, '\n');
    g_autoptr(GPtrArray) findings = rh_ranking_findings(ranking);
    for (guint i = 0; i < findings->len; i++)
        rh_add_wrapped(text, "", findings->pdata[i]);
    return g_string_free(text, FALSE);
}

static void add_csv_row(GString *text, const rh_compared_size *size, const rh_choice *choice, double seconds,
                        bool is_fastest) {
    if (!isfinite(seconds))
        return;
    g_string_append_printf(text, "%" PRIu64 ",", size->bytes);
    rh_add_csv_cell(text, rh_choice_label(choice));
    g_string_append_printf(text, "%.17g,%d,%d,%d\n", seconds, is_fastest, size->libraries[0].choice == choice,
                           size->libraries[1].choice == choice);
}

char *rh_ranking_csv(const rh_ranking *ranking) {
    const rh_comparison *comparison = ranking->comparison;
    GString *text = g_string_new("bytes,algorithm,simulated_time,fastest,mpich,openmpi\n");
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        for (guint row = 0; row < comparison->choices->len; row++)
            add_csv_row(text, size, comparison->choices->pdata[row], size->seconds[row],
                        rh_is_among_fastest(size, (int)row));
        for (int library = 0; library < RH_LIBRARY_COUNT; library++) {
            const rh_choice *choice = size->libraries[library].choice;
            if (!g_ptr_array_find(comparison->choices, choice, NULL) &&
                (library == 0 || choice != size->libraries[0].choice))
                add_csv_row(text, size, choice, size->libraries[library].seconds, false);
        }
    }
    return g_string_free(text, FALSE);
}

static json_t *size_in_json(const rh_comparison *comparison, const rh_compared_size *size) {
    json_t *times = json_object();
    for (int row = 0; row < (int)comparison->choices->len; row++)
        json_object_set_new(times, rh_compared_name(comparison, row),
                            isfinite(size->seconds[row]) ? json_real(size->seconds[row]) : json_null());
    json_t *all_fastest = json_array();
    g_autoptr(GPtrArray) names = rh_names_of_fastest(comparison, size);
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(all_fastest, rh_json_text(names->pdata[i]));
    json_t *object =
        json_pack("{sI so so so}", "bytes", (json_int_t)size->bytes, "times", times, "all_fastest",
                  all_fastest, "fastest", rh_json_text(rh_compared_name(comparison, size->fastest)));
    for (int library = 0; library < RH_LIBRARY_COUNT; library++)
        json_object_set_new(object, rh_library_key(library),
                            json_pack("{ss sf}", "algorithm",
                                      rh_choice_label(size->libraries[library].choice), "simulated_time",
                                      size->libraries[library].seconds));
    return object;
}

/* The fields are a promise to scripts: add to them, and never rename or remove one. */
char *rh_ranking_json(const rh_ranking *ranking) {
    const rh_comparison *comparison = ranking->comparison;
    json_t *sizes = json_array();
    json_t *crossovers = json_array();
    for (guint i = 0; i < comparison->sizes->len; i++) {
        const rh_compared_size *size = rh_compared_at(comparison, i);
        json_array_append_new(sizes, size_in_json(comparison, size));
        if (size->crossover > 0)
            json_array_append_new(crossovers,
                                  json_pack("{sI so so}", "bytes", (json_int_t)size->crossover, "from",
                                            rh_json_text(rh_compared_name(comparison, size[-1].fastest)),
                                            "to", rh_json_text(rh_compared_name(comparison, size->fastest))));
    }
    const rh_json_field fields[] = {
        {"collective", json_string(rh_collective_name(comparison->shape.collective))},
        {"ranks", json_integer(comparison->shape.ranks)},
        {"platform", rh_json_text(ranking->platform)},
        {"sizes", sizes},
        {"crossovers", crossovers},
        {"notes", rh_json_notes(comparison->scenario->notes)},
    };
    return rh_json_document(fields, G_N_ELEMENTS(fields));
}
