/* Keys are what a use case can be told. A key is one row of a table. The parser, the help, completion,
 * --vary, the library, the sweep's checksum and the reports' list of options all come from those rows. */
#ifndef RH_API_KEYS_H
#define RH_API_KEYS_H

#include "base/notes.h"
#include "base/quantity.h"

#include <jansson.h>

/* Where the help lists a key. */
typedef enum {
    RH_COMMAND_KEYS,
    RH_PLATFORM_KEYS,
    RH_COLLECTIVE_KEYS,
    RH_SIMULATION_KEYS,
    RH_OUTPUT_KEYS,
    RH_KEY_GROUP_COUNT
} rh_key_group;

enum {
    RH_KEY_SHAPES = 1 << 0,      /* may change the result, so reports state the key and sweeps hash it */
    RH_KEY_REPEATS = 1 << 1,     /* a second value adds to the first */
    RH_KEY_VARIES = 1 << 2,      /* --vary takes the key's name */
    RH_KEY_OPTIONAL = 1 << 3,    /* the value may be left out */
    RH_KEY_INPUT = 1 << 4,       /* the value may name a file that is read */
    RH_KEY_OUTPUT = 1 << 5,      /* the value names a file that is written */
    RH_KEY_OF_PLATFORM = 1 << 6, /* applies to a platform on which nothing runs */
    RH_KEY_ANY_TEXT = 1 << 7,    /* the value is not checked until the work starts */
    RH_KEY_OF_READING = 1 << 8,  /* changes how a trace is read */
};

typedef struct rh_key rh_key;

/* Stores a value in a field of the typed configuration. `value` lasts as long as the process. */
typedef bool rh_key_reader(const rh_key *key, void *field, const char *value, rh_place place, GError **error);

/* A table ends with a row that has no name. */
struct rh_key {
    const char *name;
    const char *value_name; /* as in "FILE" or "flow|simgrid"; NULL for a flag */
    const char *help;       /* lines of at most 62 columns */
    rh_key_reader *read;
    size_t field; /* the offset that `read` is given; 0 gives the whole configuration */
    rh_key_group group;
    unsigned traits;

    const char *other_name; /* which is accepted too, and not shown; may be NULL */
    const char *noun;       /* what errors call a count or a quantity */
    int least, most;        /* of a count */
    int choices[4];         /* what each word of `value_name` stores */
    rh_dimension dimension; /* of a quantity */
    char letter;            /* of the short form, or 0 */

    /* Some keys set one of several parts, as in --set latency=1us. --vary takes the name of such a part. */
    char separator;
    bool (*has_part)(const char *part, const char *value);
    bool (*read_part)(void *target, const char *part, const char *value, rh_place place, GError **error);
};

static inline bool rh_is_platform_key(const rh_key *key) {
    return g_str_equal(key->name, "platform");
}

rh_key_reader rh_read_flag;     /* into a bool */
rh_key_reader rh_read_text;     /* into a const char * */
rh_key_reader rh_read_texts;    /* onto a GPtrArray * */
rh_key_reader rh_read_count;    /* into an int */
rh_key_reader rh_read_choice;   /* into an enum */
rh_key_reader rh_read_quantity; /* into a double */

typedef struct {
    const rh_key *keys;
    void *target; /* the typed configuration; borrowed */
} rh_key_table;

/* The strings last as long as the process. */
typedef struct {
    const rh_key *key;
    const char *part;  /* NULL unless --vary named one */
    const char *value; /* NULL if there is none */
    bool is_varied;
} rh_given_key;

/* The keys that a use case takes, and the values that were given, in their order. */
typedef struct {
    GArray *tables; /* of rh_key_table */
    GArray *given;  /* of rh_given_key */
} rh_config;

void rh_config_init(rh_config *config);
void rh_config_clear(rh_config *config);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_config, rh_config_clear)

/* `keys` and `target` must outlive the configuration. */
void rh_config_add_table(rh_config *config, const rh_key *keys, void *target);

/* The rows of all tables, for g_ptr_array_unref. */
GPtrArray *rh_config_keys(const rh_config *config);

/* Ignores letter case, and takes '_' for '-'. NULL on error. */
const rh_key *rh_config_find(const rh_config *config, const char *name, GError **error);

/* Records the value, and stores it in the typed configuration. The strings are copied. */
bool rh_config_give(rh_config *config, rh_given_key given, GError **error);

/* The same, by the key's name. */
bool rh_config_give_named(rh_config *config, const char *name, const char *value, GError **error);

static inline const rh_given_key *rh_config_given(const rh_config *config, guint index) {
    return &g_array_index(config->given, rh_given_key, index);
}

/* The value as it would be typed, with its part. For g_free; NULL if there is none. */
char *rh_given_text(const rh_given_key *given);

/* Whether a later value of the same key has taken this one's place. */
bool rh_config_is_replaced(const rh_config *config, guint index);

/* Notes each value that a different one has replaced. */
void rh_config_note_replaced(const rh_config *config, rh_notes *notes);

/* The options that shaped the result, as they would be typed. The platform is left out, since every report
 * names it. For g_free. */
char *rh_config_describe(const rh_config *config);

/* The same without a key that the report shows in another way. */
char *rh_config_describe_but(const rh_config *config, const char *left_out);

/* The same options with the platform, as an object. The caller owns the reference. */
json_t *rh_config_json(const rh_config *config);

/* A word, or words that end with NULL, as a shell would take them. For g_free. */
char *rh_shell_word(const char *word);
char *rh_shell_words(const char *const *words);

#endif
