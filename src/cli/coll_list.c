/* rehearse coll list [COLLECTIVE] */
#include "cli/coll.h"
#include "cli/plugin.h"
#include "cli/terminal.h"
#include "coll/catalogue.h"
#include "report/catalogue.h"

static const char HELP[] =
    "Usage: rehearse coll list [COLLECTIVE] [OPTIONS]\n"
    "\n"
    "Lists the algorithms and their costs. For one collective it adds each one's idea,\n"
    "parameters, preconditions and paper.\n"
    "\n"
    "Options:\n"
    "  --plugin FILE   An algorithm of your own, as a C file\n"
    "  --json          All of that, for programs\n";

enum {
    PLUGIN = 256,
    JSON,
};

static const struct option OPTIONS[] = {
    {"plugin", required_argument, NULL, PLUGIN},
    {"json", no_argument, NULL, JSON},
    {"help", no_argument, NULL, 'h'},
    {0},
};

bool rh_coll_list(int argc, char **argv, GError **error) {
    rh_place place = {"rehearse coll list", 0};
    bool wants_json = false;
    for (int code; (code = rh_next_option(argc, argv, ":h", OPTIONS, error)) != -1;) {
        if (code == PLUGIN)
            rh_plugin_load(optarg, error);
        else if (code == JSON)
            wants_json = true;
        else
            return rh_print(stdout, "standard output", HELP, error);
    }
    rh_collective collective = 0;
    if (*error != NULL || (optind < argc && !rh_collective_parse(argv[optind], place, &collective, error)))
        return false;
    if (optind + 1 < argc)
        return rh_refuse(error, place, "name one collective at most");
    g_autofree char *text = wants_json      ? rh_catalogue_json(optind < argc ? RH_FOR(collective) : ~0U)
                            : optind < argc ? rh_catalogue_details(collective)
                                            : rh_catalogue_overview();
    return rh_print(stdout, "standard output", text, error);
}
