#include "cli/options.h"

#include "base/quantity.h"
#include "base/spelling.h"
#include "cli/arguments.h"
#include "coll/catalogue.h"

#include <string.h>

const char rh_options_help[] =
    "Platform:\n"
    "  --platform FILE|SPEC    SimGrid XML, or a spec: cluster:, fat-tree:, torus:,\n"
    "                          dragonfly: or ideal:, then KEY=VALUE pairs. Default:\n"
    "                          cluster:hosts=RANKS,cores=1,speed=1Gf,bw=12.5GBps,lat=1us\n"
    "  --hostfile FILE         Where ranks run: lines of HOST, HOST:N or HOST slots=N.\n"
    "                          Default: hosts in natural order, filling their cores\n"
    "  --recorded-speed SPEED  The speed, as in 2.5Gf, of the machine that measured the\n"
    "                          trace's computation. Default: that of the first host\n"
    "  --cfg=KEY:VALUE         A SimGrid or SMPI setting, as for smpirun\n"
    "\n"
    "Collectives:\n"
    "  --rules mpich|smpi      Whose rules choose the algorithms. Default: mpich\n"
    "  --coll NAME=ALGORITHM   Force one, as in reduce_scatter=recursive-halving\n"
    "\n"
    "Simulation:\n"
    "  --network flow|simgrid  Our solver (the default), or SimGrid's slower one\n"
    "  --buffers folded|private\n"
    "                          Fold buffers onto one block (the default), or malloc them\n"
    "  --ti-syntax old|new     For a trace that reads either way; old is without tags\n"
    "\n"
    "Output:\n"
    "  --json[=FILE]           The result as JSON: in place of the summary, or in FILE\n"
    "  -h, --help              This text\n";

enum {
    HELP = 'h',
    PLATFORM = 256,
    HOSTFILE,
    RECORDED_SPEED,
    CFG,
    RULES,
    COLL,
    NETWORK,
    BUFFERS,
    TI_SYNTAX,
    JSON,
};

static const struct option OPTIONS[] = {
    {"platform", required_argument, NULL, PLATFORM},
    {"hostfile", required_argument, NULL, HOSTFILE},
    {"recorded-speed", required_argument, NULL, RECORDED_SPEED},
    {"cfg", required_argument, NULL, CFG},
    {"rules", required_argument, NULL, RULES},
    {"coll", required_argument, NULL, COLL},
    {"network", required_argument, NULL, NETWORK},
    {"buffers", required_argument, NULL, BUFFERS},
    {"ti-syntax", required_argument, NULL, TI_SYNTAX},
    {"json", optional_argument, NULL, JSON},
    {"help", no_argument, NULL, HELP},
    {0},
};

static rh_place at_option(const char *name) {
    return (rh_place){name, 0};
}

/* As for smpirun, one option may hold several settings, with blanks between them. */
static void give_settings(rh_settings *settings, GError **error) {
    g_auto(GStrv) given = g_regex_split_simple("\\s+(?=[\\w-]+/)", optarg, G_REGEX_RAW, 0);
    if (*given == NULL)
        (void)rh_refuse(error, at_option("--cfg"), "the option needs KEY:VALUE");
    for (char **setting = given; *setting != NULL; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, ":", 2);
        if (g_strv_length(parts) == 2)
            rh_settings_give(settings, parts[0], parts[1], at_option("--cfg"), true);
        else
            (void)rh_refuse(error, at_option("--cfg"), "'%.60s' is not KEY:VALUE", *setting);
    }
}

static void force_algorithm(rh_selection *selection, GError **error) {
    rh_place place = at_option("--coll");
    g_auto(GStrv) parts = g_strsplit(optarg, "=", 2);
    rh_collective collective = 0;
    if (g_strv_length(parts) != 2) {
        (void)rh_refuse(error, place, "'%.60s' is not NAME=ALGORITHM, as in bcast=binomial", optarg);
    } else if (rh_collective_from_name(g_strstrip(parts[0]), &collective)) {
        selection->forced[collective] = rh_catalogue_find(collective, g_strstrip(parts[1]), place, error);
    } else {
        g_autoptr(GString) names = g_string_new(NULL);
        for (collective = 0; collective < RH_COLLECTIVE_COUNT; collective++)
            g_string_append_printf(names, "%s%s", collective > 0 ? ", " : "", rh_collective_name(collective));
        (void)rh_refuse(error, place, "there is no collective '%.60s'; there are %s", parts[0], names->str);
    }
}

static void take_option(rh_options *options, rh_settings *settings, int code, GError **error) {
    switch (code) {
    case PLATFORM:
        options->platform = optarg;
        break;
    case HOSTFILE:
        options->hostfile = optarg;
        break;
    case RECORDED_SPEED:
        rh_parse_platform_quantity(optarg, RH_SPEED, "the speed", at_option("--recorded-speed"),
                                   &options->recorded_speed, error);
        break;
    case CFG:
        give_settings(settings, error);
        break;
    case RULES:
        options->selection.rules = rh_rules_find(optarg, at_option("--rules"), error);
        break;
    case COLL:
        force_algorithm(&options->selection, error);
        break;
    case NETWORK:
        options->network = rh_option_is_second_of("flow", "simgrid", "--network", error) ? RH_NETWORK_SIMGRID
                                                                                         : RH_NETWORK_FLOW;
        break;
    case BUFFERS:
        options->buffers = rh_option_is_second_of("folded", "private", "--buffers", error)
                               ? RH_BUFFERS_PRIVATE
                               : RH_BUFFERS_FOLDED;
        break;
    case TI_SYNTAX:
        options->ti_syntax =
            rh_option_is_second_of("old", "new", "--ti-syntax", error) ? RH_TI_NEW : RH_TI_OLD;
        break;
    case JSON:
        options->wants_json = true;
        options->json_path = optarg;
        break;
    default:
        options->wants_help = true;
    }
}

bool rh_options_parse(rh_options *options, rh_settings *settings, int argc, char **argv, GError **error) {
    *options = (rh_options){.platform = "cluster:"};
    for (int code; (code = rh_next_option(argc, argv, ":h", OPTIONS, error)) != -1;)
        take_option(options, settings, code, error);
    options->operands = (const char *const *)argv + optind;
    return *error == NULL;
}

static bool take_selector(rh_selection *selection, const rh_setting *setting, rh_notes *notes,
                          GError **error) {
    if (rh_same_name(setting->value, "default")) {
        selection->rules = &rh_rules_smpi;
    } else if (rh_same_name(setting->value, "mpich")) {
        selection->rules = &rh_rules_mpich;
        rh_note(notes, setting->place,
                "smpi/coll-selector:mpich gives MPICH 4.0.2's rules, which differ from SimGrid's copy of "
                "older ones");
    } else {
        return rh_refuse(error, setting->place,
                         "Rehearse has no selector '%.60s'; pass --rules mpich or --rules smpi",
                         setting->value);
    }
    return true;
}

static bool take_choice(rh_selection *selection, const rh_setting *setting, rh_notes *notes, GError **error) {
    rh_collective collective = 0;
    bool is_selector = !rh_collective_from_name(strchr(setting->key, '/') + 1, &collective);
    if (is_selector ? selection->rules != NULL : selection->forced[collective] != NULL) {
        rh_note(notes, setting->place, "%s changes nothing, since %s overrides it", setting->key,
                is_selector ? "--rules" : "--coll");
        return true;
    }
    if (is_selector)
        return take_selector(selection, setting, notes, error);
    selection->forced[collective] = rh_catalogue_find(collective, setting->value, setting->place, error);
    return selection->forced[collective] != NULL;
}

bool rh_options_select_collectives(rh_options *options, const rh_settings *settings, rh_notes *notes,
                                   GError **error) {
    for (guint i = 0; i < settings->collective_choices->len; i++) {
        if (!take_choice(&options->selection, settings->collective_choices->pdata[i], notes, error))
            return false;
    }
    if (options->selection.rules == NULL)
        options->selection.rules = &rh_rules_mpich;
    return true;
}
