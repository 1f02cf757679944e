#include "trace/chakra/groups.h"

#include "base/arrays.h"
#include "base/lines.h"
#include "base/whole_file.h"

#include <jansson.h>
#include <string.h>

enum {
    MOST_MIB = 64
};

struct rh_chakra_groups {
    rh_definitions *definitions;
    json_t *given, *traced; /* from names to lists of ranks */
    json_t *comms;          /* from names to the numbers of those that are in use */
    const json_t *only;     /* the members of the lone file's group */
    size_t job_size;        /* of a group whose empty list stands for all ranks; 0 if none says */
    bool stands_for_all;
};

rh_chakra_groups *rh_chakra_groups_new(rh_definitions *definitions, bool stands_for_all) {
    rh_chakra_groups groups = {definitions, json_object(), json_object(), json_object(),
                               .stands_for_all = stands_for_all};
    return g_memdup2(&groups, sizeof groups);
}

void rh_chakra_groups_free(rh_chakra_groups *groups) {
    json_decref(groups->given);
    json_decref(groups->traced);
    json_decref(groups->comms);
    g_free(groups);
}

static bool is_list_of_ranks(const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *rank = json_array_get(list, i);
        if (!json_is_integer(rank) || json_integer_value(rank) < 0 || json_integer_value(rank) > INT32_MAX)
            return false;
    }
    return json_is_array(list);
}

bool rh_chakra_groups_read_file(rh_chakra_groups *groups, const char *path, GError **error) {
    g_autoptr(GString) content = rh_read_whole_file(path, MOST_MIB << 20, error);
    if (content == NULL)
        return false;
    if (content->len > MOST_MIB << 20)
        return rh_refuse(error, ((rh_place){path, 0}), "a file of groups is limited to %d MiB", MOST_MIB);
    size_t skipped = rh_byte_order_mark_length(content->str);
    json_error_t fault;
    json_auto_t *read =
        json_loadb(content->str + skipped, content->len - skipped, JSON_REJECT_DUPLICATES, &fault);
    if (!json_is_object(read))
        return rh_refuse(error, ((rh_place){path, read == NULL ? (uint64_t)MAX(fault.line, 0) : 0}),
                         "%s; groups are UTF-8 JSON such as {\"1\": [0, 2], \"2\": [1, 3]}",
                         read == NULL ? fault.text : "this is no object");
    for (void *entry = json_object_iter(read); entry != NULL; entry = json_object_iter_next(read, entry)) {
        if (!is_list_of_ranks(json_object_iter_value(entry)))
            return rh_refuse(error, ((rh_place){path, 0}),
                             "group '%.60s' is not a list of ranks, such as [0, 2]",
                             json_object_iter_key(entry));
    }
    json_object_update(groups->given, read);
    return true;
}

/* The list is a string within a list, so two characters stand on each side of it. */
void rh_chakra_groups_take_metadata(rh_chakra_groups *groups, const char *values) {
    size_t length = strlen(values);
    json_auto_t *list = length > 4 ? json_loadb(values + 2, length - 4, 0, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(list, i), "pg_name"));
        json_t *ranks = json_object_get(json_array_get(list, i), "ranks");
        if (name != NULL && is_list_of_ranks(ranks) && json_object_get(groups->traced, name) == NULL)
            json_object_set(groups->traced, name, ranks);
        json_int_t size = json_integer_value(json_object_get(json_array_get(list, i), "group_size"));
        if (json_array_size(ranks) == 0 && size > 0)
            groups->job_size = MAX(groups->job_size, (size_t)size);
    }
}

static size_t largest_group(json_t *groups) {
    size_t largest = 0;
    for (void *entry = json_object_iter(groups); entry != NULL; entry = json_object_iter_next(groups, entry))
        largest = MAX(largest, json_array_size(json_object_iter_value(entry)));
    return largest;
}

static bool has_gap(const json_t *members) {
    for (size_t i = 0; i < json_array_size(members); i++) {
        if ((size_t)json_integer_value(json_array_get(members, i)) >= json_array_size(members))
            return true;
    }
    return false;
}

static bool take_for_all(rh_chakra_groups *groups, const char *name, const json_t *members, rh_place place,
                         GError **error) {
    if (members == groups->only)
        return true;
    bool is_part =
        json_array_size(members) < groups->job_size || has_gap(members) ||
        json_array_size(members) < MAX(largest_group(groups->given), largest_group(groups->traced)) ||
        (groups->only != NULL && !json_equal(groups->only, members));
    groups->only = members;
    return !is_part ||
           rh_refuse(
               error, place,
               "group '%.60s' holds only some of the job's ranks, so the job is not purely data-parallel, "
               "and one file cannot stand for all. Give every rank's file, without --ranks",
               name);
}

static bool define(rh_chakra_groups *groups, const char *name, const json_t *members, rh_place place,
                   uint32_t *comm, GError **error) {
    size_t count = json_array_size(members);
    g_autofree int32_t *ranks = rh_new_zeroed(int32_t, count);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (int32_t)json_integer_value(json_array_get(members, i));
        if (ranks[i] >= groups->definitions->ranks)
            return rh_refuse(
                error, place,
                "group '%.60s' has rank %d, whose file is missing. To let one file stand for all "
                "ranks, name it and give --ranks",
                name, ranks[i]);
    }
    bool is_word = g_regex_match_simple("^\\w{1,40}\\z", name, G_REGEX_RAW, 0);
    g_autofree char *word = is_word ? g_strconcat("group_", name, NULL) : NULL;
    if (!rh_define_comm(groups->definitions, word, ranks, (int)count, 0, place, comm, error))
        return false;
    json_object_set_new(groups->comms, name, json_integer(*comm));
    return true;
}

/* NULL if nothing lists them. */
static const json_t *members_of(const rh_chakra_groups *groups, const char *name) {
    const json_t *given = json_object_get(groups->given, name);
    return given != NULL ? given : json_object_get(groups->traced, name);
}

bool rh_chakra_groups_may_be_part(const rh_chakra_groups *groups) {
    return groups->only != NULL && groups->job_size == 0 && json_array_size(members_of(groups, "0")) == 0;
}

bool rh_chakra_groups_find(rh_chakra_groups *groups, const char *name, rh_place place, uint32_t *comm,
                           GError **error) {
    bool has_name = name != NULL && *name != '\0';
    name = has_name ? name : "0";
    const json_t *members = members_of(groups, name);
    /* Without a name it spans all ranks. That is group 0 only if the list leaves none out. */
    *comm = RH_COMM_WORLD;
    if (!has_name &&
        (groups->stands_for_all || json_array_size(members) < (size_t)groups->definitions->ranks))
        return true;
    *comm = (uint32_t)json_integer_value(json_object_get(groups->comms, name));
    if (*comm != RH_COMM_WORLD)
        return true;
    if (members == NULL && !g_str_equal(name, "0"))
        return rh_refuse(error, place,
                         "the trace does not say who is in group '%.60s'; list its ranks in a JSON file, and "
                         "give that with --groups",
                         name);
    if (json_array_size(members) == 0)
        return true;
    return groups->stands_for_all ? take_for_all(groups, name, members, place, error)
                                  : define(groups, name, members, place, comm, error);
}
