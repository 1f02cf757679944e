/* The options and the replay that librehearse offers, on top of its calls. */
#include "api/library/call.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const rh_library_key_facts *key;
    char *value; /* owned */
} option;

struct rehearse_options {
    option *list;
    size_t count;
};

struct rehearse_result {
    double seconds;
    char json[];
};

rehearse_options *rehearse_options_new(void) {
    return calloc(1, sizeof(rehearse_options));
}

void rehearse_options_free(rehearse_options *options) {
    if (options == NULL)
        return;
    for (size_t i = 0; i < options->count; i++)
        free(options->list[i].value);
    free(options->list);
    free(options);
}

static const rh_library_key_facts *key_named(const char *name) {
    for (const rh_library_key_facts *key = rh_library_keys; key->name != NULL; key++) {
        if (strcmp(key->name, name) == 0)
            return key;
    }
    return NULL;
}

/* Returns a call that has ended well, or NULL. */
static rehearse_call *complete(const char *command, const char *operand, const char *const *options,
                               char **error) {
    int input = fcntl(STDIN_FILENO, F_GETFD) >= 0 ? STDIN_FILENO : -1;
    rehearse_call *call =
        rehearse_call_start(command, (const char *[]){operand, NULL}, options, input, NULL, error);
    if (call == NULL || rehearse_call_wait(call, -1) == 0)
        return call;
    rh_library_fail(error, "%s", rehearse_call_text(call, REHEARSE_ERROR));
    rehearse_call_free(call);
    return NULL;
}

/* The worker also knows other spellings, such as ranks_per_host, and replies with the key's own. NULL on
 * error. */
static const rh_library_key_facts *check(const char *name, const char *value, char **error) {
    const rh_library_key_facts *key = key_named(name);
    if (key != NULL && key->takes_any_text && *value != '\0')
        return key;
    rehearse_call *call = complete("check", NULL, (const char *[]){name, value, NULL}, error);
    if (call == NULL)
        return NULL;
    key = key_named(rehearse_call_text(call, REHEARSE_SUMMARY));
    rehearse_call_free(call);
    if (key == NULL)
        rh_library_fail(error, "the library is older than the rehearse program, and has no option '%s'",
                        name);
    return key;
}

bool rehearse_options_set(rehearse_options *options, const char *key, const char *value, char **error) {
    if (options == NULL || key == NULL)
        return rh_library_fail(error, "rehearse_options_set: the options and the key cannot be NULL");
    value = value != NULL ? value : "";
    const rh_library_key_facts *known = check(key, value, error);
    if (known == NULL)
        return false;
    size_t place = known->repeats ? options->count : 0;
    while (place < options->count && options->list[place].key != known)
        place++;
    char *copy = strdup(value);
    option *list = copy != NULL ? reallocarray(options->list, options->count + 1, sizeof *list) : NULL;
    if (list == NULL) {
        free(copy);
        return rh_library_fail(error, RH_NO_MEMORY);
    }
    if (place < options->count)
        free(list[place].value);
    else
        options->count++;
    list[place] = (option){known, copy};
    options->list = list;
    return true;
}

rehearse_result *rehearse_replay(const char *trace, const rehearse_options *options, char **error) {
    if (trace == NULL) {
        rh_library_fail(error, "rehearse_replay: the trace cannot be NULL");
        return NULL;
    }
    size_t count = options != NULL ? options->count : 0;
    const char **words = calloc(1 + 2 * count, sizeof *words);
    if (words == NULL) {
        rh_library_fail(error, RH_NO_MEMORY);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        words[2 * i] = options->list[i].key->name;
        words[2 * i + 1] = options->list[i].value;
    }
    rehearse_call *call = complete("replay", trace, words, error);
    free(words);
    if (call == NULL)
        return NULL;
    const char *json = rehearse_call_text(call, REHEARSE_JSON);
    rehearse_result *result = malloc(sizeof *result + strlen(json) + 1);
    if (result == NULL) {
        rh_library_fail(error, RH_NO_MEMORY);
    } else {
        result->seconds = rh_call_predicted_time(call);
        memcpy(result->json, json, strlen(json) + 1);
    }
    rehearse_call_free(call);
    return result;
}

double rehearse_result_time(const rehearse_result *result) {
    return result != NULL ? result->seconds : (double)NAN;
}

const char *rehearse_result_json(const rehearse_result *result) {
    return result != NULL ? result->json : NULL;
}

void rehearse_result_free(rehearse_result *result) {
    free(result);
}
