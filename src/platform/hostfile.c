#include "platform/hostfile.h"

#include "base/arrays.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "platform/host_names.h"
#include "platform/inputs.h"
#include "platform/node_list.h"
#include "platform/typing.h"

#include <string.h>

enum {
    UNSTATED = 0
};

typedef struct {
    const rh_host *hosts;
    int host_count;
    const rh_host_names *names;
    bool is_open_mpi, has_lists;
    GArray *all; /* of rh_slots */
    int count;   /* of slots, on the line being read */
    rh_place place;
    GError **error;
} reader;

static bool parse_slots(const reader *read, const char *text, int *count) {
    int64_t value = 0;
    if (!rh_parse_count(text, 1, RH_MAX_RANKS, "the number of slots", read->place, &value, read->error))
        return rh_explain_characters(text, read->error);
    *count = (int)value;
    return true;
}

/* The words that Open MPI, MPICH, LAM and PBS put before '='. */
static const char *const SLOT_WORDS[] = {"slots", "cpu", "cpus", "count", "np", "ncpus", NULL};
static const char *const LIMIT_WORDS[] = {"max-slots", "slots-max", "max-cpu", "cpu-max",
                                          "max-count", "count-max", NULL};
static const char *const LOGIN_WORDS[] = {"user", "username", "user-name", "port", "ifhn", NULL};

static bool is_among(const char *word, const char *const *names) {
    while (*names != NULL && !rh_same_name(word, *names))
        names++;
    return *names != NULL;
}

static bool parse_options(reader *read, char **words, int *count) {
    int most = UNSTATED;
    for (; *words != NULL; words++) {
        char *equals = strchr(*words, '=');
        if (equals != NULL)
            *equals = '\0';
        if (equals != NULL && is_among(*words, LOGIN_WORDS))
            continue;
        bool is_most = is_among(*words, LIMIT_WORDS);
        if (equals == NULL || !(is_most || is_among(*words, SLOT_WORDS)))
            return rh_refuse(read->error, read->place,
                             "unexpected '%.60s'; a line is HOST, HOST:COUNT or HOST slots=COUNT", *words);
        if (!parse_slots(read, equals + 1, is_most ? &most : count))
            return false;
        read->is_open_mpi = true;
    }
    *count = *count != UNSTATED ? *count : most;
    return true;
}

static bool add_slots(reader *read, const rh_host *host) {
    rh_slots slots = {(int)(host - read->hosts), read->count, read->count != UNSTATED};
    g_array_append_val(read->all, slots);
    return read->all->len <= RH_MAX_RANKS ||
           rh_refuse(read->error, read->place, "more entries than the limit of %d ranks", RH_MAX_RANKS);
}

static bool add_named(const char *name, void *context) {
    reader *read = context;
    const rh_host *host = rh_host_names_find(read->names, name);
    const char *after_user = strchr(name, '@');
    if (host == NULL && after_user != NULL)
        host = rh_host_names_find(read->names, after_user + 1);
    if (host == NULL)
        return rh_refuse(read->error, read->place,
                         "the platform has no host '%.100s'; its %d hosts have names like '%s'", name,
                         read->host_count, read->hosts[0].name);
    return add_slots(read, host);
}

static bool parse_line(reader *read, char *line, const GRegex *padded_sign) {
    line[strcspn(line, "#")] = '\0';
    g_strchomp(line);
    read->count = UNSTATED;
    const rh_host *host = rh_host_names_find(read->names, line);
    if (host != NULL)
        return add_slots(read, host);
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_autofree char *tight = g_regex_replace(padded_sign, valid, -1, 0, "\\1", 0, NULL);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", tight, 0, 0);
    char *colon = strrchr(words[0], ':');
    if (colon != NULL && rh_host_names_find(read->names, words[0]) == NULL) {
        *colon = '\0';
        if (!parse_slots(read, colon + 1, &read->count))
            return false;
    }
    if (!parse_options(read, words + 1, &read->count))
        return false;
    if (strpbrk(words[0], "[],") == NULL || rh_host_names_find(read->names, words[0]) != NULL)
        return add_named(words[0], read);
    read->has_lists = true;
    return rh_node_list_visit(words[0], read->place, add_named, read, read->error);
}

static bool read_lines(reader *read, const char *path, GBytes *bytes) {
    g_autoptr(GRegex) padded_sign =
        g_regex_new("(?|\\s*([:=,])\\s*|\\s*(-)\\s*(?=[^[]*])|(\\[)\\s+|\\s+(]))", 0, 0, NULL);
    g_auto(rh_lines) lines = {0};
    if (!rh_input_open_lines(&lines, path, bytes, read->error))
        return false;
    for (char *line; (line = rh_lines_next(&lines, read->error)) != NULL;) {
        read->place = lines.place;
        if (!parse_line(read, line, padded_sign))
            return false;
    }
    if (read->all->len == 0)
        return rh_refuse(read->error, ((rh_place){path, 0}), "the host file names no host");
    return *read->error == NULL;
}

static bool repeats_a_host(const reader *read) {
    g_autofree bool *is_listed = rh_new_zeroed(bool, (size_t)read->host_count);
    for (guint i = 0; i < read->all->len; i++) {
        int host = g_array_index(read->all, rh_slots, i).host;
        if (is_listed[host])
            return true;
        is_listed[host] = true;
    }
    return false;
}

GArray *rh_hostfile_parse(const char *path, GBytes *bytes, const rh_host *hosts, int host_count,
                          GError **error) {
    g_auto(rh_host_names) names;
    rh_host_names_init(&names, hosts, host_count);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(rh_slots));
    reader read = {hosts, host_count, &names, .all = all, .error = error};
    if (!read_lines(&read, path, bytes))
        return NULL;
    /* A bare name is one slot to SimGrid, and one per core to Open MPI. Slurm lists each node of an
     * allocation once, and repeats a node only where it lists the tasks. */
    bool fills_cores = read.is_open_mpi || (read.has_lists && !repeats_a_host(&read));
    for (guint i = 0; i < all->len; i++) {
        rh_slots *slots = &g_array_index(all, rh_slots, i);
        if (slots->count == UNSTATED)
            slots->count = fills_cores ? hosts[slots->host].cores : 1;
    }
    return g_steal_pointer(&all);
}
