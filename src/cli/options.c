#include "cli/options.h"

#include "base/limits.h"
#include "base/quantity.h"
#include "base/spelling.h"
#include "cli/plugin.h"
#include "cli/shipped.h"
#include "coll/catalogue.h"

#include <string.h>

const char rh_options_help[] =
    "Platform:\n"
    "  --platform FILE|SPEC    SimGrid XML, or a spec: cluster:, fat-tree:, torus:,\n"
    "                          dragonfly: or ideal:, then KEY=VALUE pairs. Default:\n"
    "                          cluster:hosts=RANKS,cores=1,speed=1Gf,bw=12.5GBps,lat=1us\n"
    "  --set KEY=VALUE         Change the bandwidth or latency of every link, or the speed\n"
    "                          of every host, to a value (25GBps) or by a factor (x4).\n"
    "                          KEY:PATTERN chooses by name, as in 'speed:node1*=x0.5'\n"
    "  --placement ORDER       block (the default), round-robin, or shuffle[:SEED]\n"
    "  --ranks-per-host N      In place of one rank for each core\n"
    "  --hostfile FILE         Where ranks run: lines of HOST, HOST:N or HOST slots=N.\n"
    "                          Default: hosts in natural order, filling their cores\n"
    "  --recorded-speed SPEED  The speed, as in 2.5Gf, of the machine that measured the\n"
    "                          trace's computation. Default: that of the first host\n"
    "  --cfg=KEY:VALUE         A SimGrid or SMPI setting, as for smpirun\n"
    "\n"
    "Collectives:\n"
    "  --rules NAME|FILE       Whose rules choose the algorithms: mpich (the default),\n"
    "                          openmpi, smpi, or a file of your own\n"
    "  --coll NAME=ALGORITHM   Force one, as in bcast=k-nomial:radix=4\n"
    "  --plugin FILE           An algorithm of your own, as a C file\n"
    "  --set reduce=RATE       What reducing costs, as in 8GBps. Default: nothing\n"
    "\n"
    "Simulation:\n"
    "  --network flow|simgrid  Our solver (the default), or SimGrid's slower one\n"
    "  --buffers folded|private\n"
    "                          Fold buffers onto one block (the default), or malloc them\n"
    "  --ti-syntax old|new     For a trace that reads either way; old is without tags\n"
    "\n"
    "Output:\n"
    "  --json[=FILE]           The result as JSON: in place of the summary, or in FILE\n";

enum {
    HELP = 'h',
    PLATFORM = 256,
    HOSTFILE,
    PLACEMENT,
    RANKS_PER_HOST,
    RECORDED_SPEED,
    CFG,
    RULES,
    COLL,
    PLUGIN,
    SET,
    NETWORK,
    BUFFERS,
    TI_SYNTAX,
    JSON,
};

static const struct option OPTIONS[] = {
    {"platform", required_argument, NULL, PLATFORM},
    {"hostfile", required_argument, NULL, HOSTFILE},
    {"placement", required_argument, NULL, PLACEMENT},
    {"ranks-per-host", required_argument, NULL, RANKS_PER_HOST},
    {"recorded-speed", required_argument, NULL, RECORDED_SPEED},
    {"cfg", required_argument, NULL, CFG},
    {"rules", required_argument, NULL, RULES},
    {"coll", required_argument, NULL, COLL},
    {"plugin", required_argument, NULL, PLUGIN},
    {"set", required_argument, NULL, SET},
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
static void give_settings(rh_settings *settings, const char *text, GError **error) {
    g_auto(GStrv) given = g_regex_split_simple("\\s+(?=[\\w-]+/)", text, G_REGEX_RAW, 0);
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

static void force_algorithm(rh_selection *selection, const char *text, GError **error) {
    rh_place place = at_option("--coll");
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    rh_collective collective = 0;
    if (g_strv_length(parts) != 2)
        (void)rh_refuse(error, place, "'%.60s' is not NAME=ALGORITHM, as in bcast=binomial", text);
    else if (rh_collective_parse(g_strstrip(parts[0]), place, &collective, error))
        selection->forced[collective] = rh_choice_parse(collective, parts[1], place, error);
}

static void set_value(rh_options *options, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    rh_place place = at_option("--set");
    rh_edit edit;
    if (g_strv_length(parts) != 2)
        (void)rh_refuse(error, place, "'%.60s' is not KEY=VALUE, as in bandwidth=x2 or reduce=8GBps", text);
    else if (rh_same_name(g_strstrip(parts[0]), "reduce"))
        rh_parse_platform_quantity(g_strstrip(parts[1]), RH_BANDWIDTH, "reduce", place, &options->reduce_rate,
                                   error);
    else if (rh_edit_parse(&edit, parts[0], g_strstrip(parts[1]), place, error))
        g_array_append_val(options->edits, edit);
}

static void take_option(rh_options *options, rh_settings *settings, int code, const char *value,
                        GError **error) {
    int64_t count = 0;
    if (code != HELP && code != JSON)
        g_string_append_printf(options->given, "%s=%s\n", OPTIONS[code - PLATFORM].name, value);
    switch (code) {
    case PLATFORM:
        options->platform = strchr(value, ':') != NULL ? value : rh_find_shipped("platforms", value);
        break;
    case HOSTFILE:
        options->placement.hostfile = value;
        break;
    case PLACEMENT:
        rh_placement_order_parse(&options->placement, value, at_option("--placement"), error);
        break;
    case RANKS_PER_HOST:
        rh_parse_count(value, 1, RH_MAX_RANKS, "the number", at_option("--ranks-per-host"), &count, error);
        options->placement.ranks_per_host = (int)count;
        break;
    case RECORDED_SPEED:
        rh_parse_platform_quantity(value, RH_SPEED, "the speed", at_option("--recorded-speed"),
                                   &options->recorded_speed, error);
        break;
    case CFG:
        give_settings(settings, value, error);
        break;
    case RULES:
        options->rules = value;
        break;
    case COLL:
    case PLUGIN:
        g_ptr_array_add(code == COLL ? options->forced : options->plugins, (char *)value);
        break;
    case SET:
        set_value(options, value, error);
        break;
    case NETWORK:
        options->network = rh_is_second_of(value, "flow", "simgrid", "--network", error) ? RH_NETWORK_SIMGRID
                                                                                         : RH_NETWORK_FLOW;
        break;
    case BUFFERS:
        options->buffers = rh_is_second_of(value, "folded", "private", "--buffers", error)
                               ? RH_BUFFERS_PRIVATE
                               : RH_BUFFERS_FOLDED;
        break;
    case TI_SYNTAX:
        options->ti_syntax =
            rh_is_second_of(value, "old", "new", "--ti-syntax", error) ? RH_TI_NEW : RH_TI_OLD;
        break;
    case JSON:
        options->wants_json = true;
        options->json_path = value;
        break;
    default:
        options->wants_help = true;
    }
}

/* Last, since rules and choices may name a plug-in that a later option gives. */
static bool name_algorithms(rh_options *options, GError **error) {
    if (options->rules != NULL && *error == NULL)
        options->selection.rules = rh_rules_find(options->rules, at_option("--rules"), error);
    for (guint i = 0; i < options->forced->len; i++)
        force_algorithm(&options->selection, options->forced->pdata[i], error);
    return *error == NULL;
}

bool rh_options_parse(rh_options *options, rh_settings *settings, const rh_own_options *own, int argc,
                      char **argv, GError **error) {
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(struct option));
    for (size_t i = 0; own->list[i].name != NULL; i++)
        g_array_append_val(known, own->list[i]);
    g_array_append_vals(known, OPTIONS, G_N_ELEMENTS(OPTIONS));
    for (int code; (code = rh_next_option(argc, argv, own->letters, &g_array_index(known, struct option, 0),
                                          error)) != -1;) {
        if (code != HELP && (code < PLATFORM || code >= RH_FIRST_OWN_OPTION))
            own->take(own->context, code, error);
        else
            take_option(options, settings, code, optarg, error);
    }
    if (options->names_trace && optind < argc)
        argv[optind] = (char *)rh_find_shipped("traces", argv[optind]);
    options->operands = (const char *const *)argv + optind;
    for (guint i = 0; i < options->plugins->len && *error == NULL; i++)
        rh_plugin_load(options->plugins->pdata[i], error);
    return name_algorithms(options, error);
}

bool rh_options_add(rh_options *options, rh_settings *settings, const char *name, const char *value,
                    GError **error) {
    for (const struct option *known = OPTIONS; known->val != JSON; known++) {
        if (rh_same_name(known->name, name) && known->val != PLUGIN && known->val != TI_SYNTAX) {
            take_option(options, settings, known->val, value, error);
            return name_algorithms(options, error);
        }
    }
    return false;
}

static bool take_selector(rh_selection *selection, const rh_setting *setting, rh_notes *notes,
                          GError **error) {
    static const char *const SELECTORS[][3] = {
        {"default", "smpi", NULL}, {"mpich", "mpich", "MPICH 4.0.2"}, {"ompi", "openmpi", "Open MPI 4.1.4"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SELECTORS); i++) {
        if (!rh_same_name(setting->value, SELECTORS[i][0]))
            continue;
        selection->rules = rh_rules_find(SELECTORS[i][1], setting->place, error);
        if (SELECTORS[i][2] != NULL)
            rh_note(notes, setting->place,
                    "smpi/coll-selector:%s gives %s's rules, which differ from SimGrid's copy",
                    SELECTORS[i][0], SELECTORS[i][2]);
        return true;
    }
    return rh_refuse(error, setting->place,
                     "Rehearse has no selector '%.60s'; pass --rules mpich, openmpi or smpi", setting->value);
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
    selection->forced[collective] = rh_choice_parse(collective, setting->value, setting->place, error);
    return selection->forced[collective] != NULL;
}

bool rh_options_select_collectives(rh_options *options, const rh_settings *settings, rh_notes *notes,
                                   GError **error) {
    for (guint i = 0; i < settings->collective_choices->len; i++) {
        if (!take_choice(&options->selection, settings->collective_choices->pdata[i], notes, error))
            return false;
    }
    if (options->selection.rules == NULL)
        options->selection.rules = rh_rules_find("mpich", RH_NOWHERE, error);
    return true;
}
