#include "cli/command_line.h"

#include "base/arrays.h"
#include "cli/arguments.h"
#include "cli/terminal.h"
#include "report/plain.h"

enum {
    FIRST_LONG_CODE = 256,
    HELP_COLUMN = 26,
};

static void add_row(GString *text, const rh_key *key) {
    gsize start = text->len;
    g_string_append(text, "  ");
    if (key->letter != 0)
        g_string_append_printf(text, "-%c, ", key->letter);
    g_string_append_printf(text, "--%s", key->name);
    if (key->value_name != NULL)
        g_string_append_printf(text, key->traits & RH_KEY_OPTIONAL ? "[=%s]" : " %s", key->value_name);
    int width = (int)(text->len - start);
    if (width >= HELP_COLUMN) {
        g_string_append_c(text, '\n');
        width = 0;
    }
    g_auto(GStrv) lines = g_strsplit(key->help, "\n", -1);
    for (char **line = lines; *line != NULL; line++, width = 0)
        g_string_append_printf(text, "%*s%s\n", HELP_COLUMN - width, "", *line);
}

static void add_varying_keys(GString *text, const GPtrArray *keys) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++) {
        const rh_key *key = keys->pdata[i];
        if (key->traits & RH_KEY_VARIES)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", key->name);
    }
    rh_add_wrapped(g_string_append(text, "\nThe options that can vary:\n"), "  ", names->str);
}

static bool print_help(const rh_command_syntax *syntax, const GPtrArray *keys, GError **error) {
    const char *const headings[RH_KEY_GROUP_COUNT] = {
        [RH_COMMAND_KEYS] = syntax->heading != NULL ? syntax->heading : "Options",
        [RH_PLATFORM_KEYS] = "Platform",
        [RH_COLLECTIVE_KEYS] = "Collectives",
        [RH_SIMULATION_KEYS] = "Simulation",
        [RH_OUTPUT_KEYS] = "Output"};
    g_autoptr(GString) text = g_string_new(syntax->usage);
    for (rh_key_group group = 0; group < RH_KEY_GROUP_COUNT; group++) {
        bool lists_all = syntax->listed_trait == 0 || group == RH_COMMAND_KEYS || group == RH_OUTPUT_KEYS;
        for (guint i = 0, listed = 0; i < keys->len; i++) {
            const rh_key *key = keys->pdata[i];
            if (key->group != group || !(lists_all || (key->traits & syntax->listed_trait)))
                continue;
            if (listed++ == 0)
                g_string_append_printf(text, "\n%s:\n", headings[group]);
            add_row(text, key);
        }
    }
    add_row(text, &(rh_key){.name = "help", .help = "This text", .letter = 'h'});
    if (syntax->varies_keys)
        add_varying_keys(text, keys);
    if (syntax->ending != NULL)
        g_string_append_printf(text, "\n%s", syntax->ending);
    return rh_print(stdout, "standard output", text->str, error);
}

static int code_of(const GPtrArray *keys, guint index) {
    const rh_key *key = keys->pdata[index];
    return key->letter != 0 ? key->letter : FIRST_LONG_CODE + (int)index;
}

/* The keys as getopt wants them. The list is for g_free. */
static struct option *list_options(const GPtrArray *keys, GString *letters) {
    struct option *options = rh_new_zeroed(struct option, 2 * keys->len + 2);
    struct option *next = options;
    for (guint i = 0; i < keys->len; i++) {
        const rh_key *key = keys->pdata[i];
        int argument = key->value_name == NULL         ? no_argument
                       : key->traits & RH_KEY_OPTIONAL ? optional_argument
                                                       : required_argument;
        *next++ = (struct option){key->name, argument, NULL, code_of(keys, i)};
        if (key->other_name != NULL)
            *next++ = (struct option){key->other_name, argument, NULL, code_of(keys, i)};
        if (key->letter != 0)
            g_string_append_printf(letters, argument == required_argument ? "%c:" : "%c", key->letter);
    }
    *next = (struct option){"help", no_argument, NULL, 'h'};
    return options;
}

bool rh_read_command_line(const rh_command_syntax *syntax, rh_config *config, int argc, char **argv,
                          const char *const **operands, GError **error) {
    g_autoptr(GPtrArray) keys = rh_config_keys(config);
    g_autoptr(GString) letters = g_string_new(syntax->starts_a_program ? "+:h" : ":h");
    g_autofree struct option *options = list_options(keys, letters);
    bool wants_help = false;
    for (bool has_more = true; has_more;) {
        g_autoptr(GError) failure = NULL;
        int code = rh_next_option(argc, argv, letters->str, options, &failure);
        has_more = code != -1 || failure != NULL;
        wants_help = wants_help || code == 'h';
        for (guint i = 0; i < keys->len; i++) {
            if (code == code_of(keys, i))
                rh_config_give(config, (rh_given_key){.key = keys->pdata[i], .value = optarg}, &failure);
        }
        if (failure != NULL && *error == NULL)
            *error = g_steal_pointer(&failure);
    }
    *operands = (const char *const *)argv + MIN(optind, argc);
    if (wants_help && *error == NULL)
        print_help(syntax, keys, error);
    return !wants_help && *error == NULL;
}
