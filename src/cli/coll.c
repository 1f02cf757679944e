/* rehearse coll list | check | explain | compare | explore | tune */
#include "api/coll/check.h"
#include "api/coll/compare.h"
#include "api/coll/explain.h"
#include "api/coll/explore.h"
#include "api/coll/tune.h"
#include "api/plugin.h"
#include "cli/commands.h"
#include "cli/simulating.h"
#include "cli/terminal.h"
#include "coll/catalogue.h"
#include "report/catalogue.h"

static const char HELP[] =
    "Usage: rehearse coll COMMAND [ARGUMENTS]\n"
    "\n"
    "  list [COLLECTIVE]                    The algorithms, with their costs\n"
    "  check [COLLECTIVE [ALGORITHM]]       Prove algorithms right on symbolic data\n"
    "  explain COLLECTIVE ALGORITHM -n N    Show one, round by round\n"
    "  compare COLLECTIVE -n N              Time them all against the size\n"
    "  explore --report FILE.html           Write a page that compares any two\n"
    "  tune --platform P -n N -o FILE       Write the fastest for a platform, as rules\n"
    "\n"
    "Each takes --plugin FILE for an algorithm of your own, and --help.\n";

static const rh_command_syntax LIST = {
    .usage = "Usage: rehearse coll list [COLLECTIVE] [OPTIONS]\n"
             "\n"
             "Lists the algorithms and their costs. For one collective it adds each one's idea,\n"
             "parameters, preconditions and paper.\n",
};

static const rh_command_syntax CHECK = {
    .usage = "Usage: rehearse coll check [COLLECTIVE [ALGORITHM]] [OPTIONS]\n"
             "\n"
             "Runs algorithms on symbolic data, with several roots, sizes and placements, in\n"
             "place and not. For each case it proves that every rank ends with the right blocks,\n"
             "each contribution counted once and in order, with no deadlock when no send is\n"
             "buffered, no unmatched message and no access out of bounds.\n",
    .ending = "Exit status: 0 all are right, 1 one is wrong, 2 bad usage or input.\n",
};

static const rh_command_syntax EXPLAIN = {
    .usage = "Usage: rehearse coll explain COLLECTIVE ALGORITHM -n N [OPTIONS]\n"
             "\n"
             "Prints an algorithm's rounds: who sends what to whom, and what each rank then holds.\n",
};

static const rh_command_syntax COMPARE = {
    .usage = "Usage: rehearse coll compare COLLECTIVE [ALGORITHM...] -n N [OPTIONS]\n"
             "\n"
             "Times a collective's algorithms, or those named, against the size. It finds the\n"
             "crossovers, and shows what MPICH and Open MPI would choose.\n",
};

static const rh_command_syntax EXPLORE = {
    .usage = "Usage: rehearse coll explore --report FILE.html [OPTIONS]\n"
             "\n"
             "Writes one page with every algorithm on 2 to 16 ranks. It shows any two side by\n"
             "side, and where they cross as you move the latency and the bandwidth.\n",
};

static const rh_command_syntax TUNE = {
    .usage = "Usage: rehearse coll tune [COLLECTIVE...] --platform P -n LIST -o FILE [OPTIONS]\n"
             "\n"
             "Finds the fastest algorithm for each collective, number of ranks and size on a\n"
             "platform, and writes them as rules for Rehearse or for Open MPI.\n",
};

static bool print_text(const char *text, GError **error) {
    return rh_print(stdout, "standard output", text, error);
}

typedef struct {
    GPtrArray *plugins;
    rh_json_output json;
} list_request;

/* clang-format off */
static const rh_key LIST_KEYS[] = {
    {"plugin", "FILE", "An algorithm of your own, as a C file",
     rh_read_texts, offsetof(list_request, plugins), .traits = RH_KEY_REPEATS | RH_KEY_INPUT},
    RH_JSON_KEY(offsetof(list_request, json)),
    {0},
};
/* clang-format on */

static bool print_list(const char *const *operands, const rh_json_output *json, GError **error) {
    rh_place place = {"rehearse coll list", 0};
    rh_collective collective = 0;
    bool is_of_one = operands[0] != NULL;
    if (is_of_one && !rh_collective_parse(operands[0], place, &collective, error))
        return false;
    if (is_of_one && operands[1] != NULL)
        return rh_refuse(error, place, "name one collective at most");
    g_autofree char *text =
        rh_json_output_choose(json, is_of_one ? rh_catalogue_details(collective) : rh_catalogue_overview(),
                              rh_catalogue_json(is_of_one ? RH_FOR(collective) : ~0U), error);
    return text != NULL && print_text(text, error);
}

static int list(int argc, char **argv) {
    g_autoptr(GPtrArray) plugins = g_ptr_array_new();
    list_request request = {.plugins = plugins};
    g_auto(rh_config) config;
    rh_config_init(&config);
    rh_config_add_table(&config, LIST_KEYS, &request);
    g_autoptr(GError) error = NULL;
    const char *const *operands = NULL;
    if (rh_read_command_line(&LIST, &config, argc, argv, &operands, &error) &&
        rh_json_output_check(&request.json, &config, (const char *[]){NULL}, &error) &&
        rh_plugins_load(plugins, &error))
        print_list(operands, &request.json, &error);
    return error != NULL ? rh_print_failure(error, &request.json) : 0;
}

static int check(int argc, char **argv) {
    g_auto(rh_check_request) request;
    rh_check_request_init(&request);
    request.tell = print_text;
    g_autoptr(GError) error = NULL;
    if (rh_read_command_line(&CHECK, &request.config, argc, argv, &request.operands, &error))
        rh_check_algorithms(&request, &error);
    return error != NULL ? rh_print_error(error) : 0;
}

static int explain(int argc, char **argv) {
    g_auto(rh_explain_request) request;
    rh_explain_request_init(&request);
    g_autoptr(GError) error = NULL;
    if (rh_begin_command(&EXPLAIN, &request.coll.setup, argc, argv, &error))
        rh_explain_algorithm(&request, &error);
    return rh_end_command(&request.coll.setup, error);
}

static int compare(int argc, char **argv) {
    g_auto(rh_compare_request) request;
    rh_compare_request_init(&request);
    g_autoptr(GError) error = NULL;
    if (rh_begin_command(&COMPARE, &request.coll.setup, argc, argv, &error))
        rh_compare_algorithms(&request, &error);
    return rh_end_command(&request.coll.setup, error);
}

static int explore(int argc, char **argv) {
    g_auto(rh_explore_request) request;
    rh_explore_request_init(&request);
    g_autoptr(GError) error = NULL;
    if (rh_read_command_line(&EXPLORE, &request.config, argc, argv, &request.operands, &error))
        rh_explore_algorithms(&request, &error);
    return error != NULL ? rh_print_error(error) : 0;
}

static int tune(int argc, char **argv) {
    g_auto(rh_tune_request) request;
    rh_tune_request_init(&request);
    g_autoptr(GError) error = NULL;
    if (rh_begin_command(&TUNE, &request.setup, argc, argv, &error))
        rh_tune_algorithms(&request, &error);
    return rh_end_command(&request.setup, error);
}

int rh_command_coll(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(int argc, char **argv);
    } COMMANDS[] = {{"list", list},       {"check", check},     {"explain", explain},
                    {"compare", compare}, {"explore", explore}, {"tune", tune}};
    const char *word = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (g_str_equal(word, COMMANDS[i].name))
            return COMMANDS[i].run(argc - 1, argv + 1);
    }
    g_autoptr(GError) error = NULL;
    if (g_str_equal(word, "--help") || g_str_equal(word, "-h"))
        print_text(HELP, &error);
    else
        (void)rh_refuse(&error, ((rh_place){"rehearse coll", 0}),
                        "choose list, check, explain, compare, explore or tune; --help says more");
    return error != NULL ? rh_print_error(error) : 0;
}
