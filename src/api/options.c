#include "api/options.h"

#include "api/job_list.h"
#include "api/json_output.h"
#include "api/shipped.h"
#include "base/factor.h"
#include "base/limits.h"
#include "base/pool.h"
#include "base/spelling.h"
#include "coll/catalogue.h"
#include "platform/key_names.h"
#include "platform/network_keys.h"
#include "platform/spec.h"
#include "platform/spec_edits.h"
#include "trace/compute_edits.h"

#include <string.h>

enum {
    COARSEST_PRECISION = 25 /* percent */
};

static bool read_platform(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    *(const char **)field = strchr(value, ':') != NULL ? value : rh_find_shipped("platforms", value);
    return true;
}

static bool add_spec_edit(rh_options *options, const char *name, const char *value) {
    g_array_append_vals(options->spec_edits, &(rh_spec_edit){rh_spec_edit_key(name), g_intern_string(value)},
                        1);
    return true;
}

static bool read_spec_key(void *target, const char *name, const char *value, rh_place place, GError **error) {
    rh_options *options = target;
    if (rh_spec_edit_key(name) != NULL)
        return add_spec_edit(options, name, value);
    if (!rh_is_spec(options->platform))
        return rh_refuse(error, RH_NOWHERE,
                         "'%.60s' is no key that a platform file can vary; --help lists them", name);
    g_autofree char *spec = rh_spec_with(options->platform, name, value, error);
    options->platform = g_intern_string(spec);
    return spec != NULL;
}

static bool read_order(const rh_key *key, void *field, const char *value, rh_place place, GError **error) {
    RH_CONTAINER_OF(field, rh_options, placement)->shuffle_has_seed = strchr(value, ':') != NULL;
    return rh_placement_order_parse(field, value, place, error);
}

/* `noun` shows the form that the value must have. */
static bool read_pair(const rh_key *key, void *target, const char *value, rh_place place, GError **error) {
    g_auto(GStrv) halves = g_strsplit(value, (const char[]){key->separator, '\0'}, 2);
    if (g_strv_length(halves) != 2)
        return rh_refuse(error, place, "'%.60s' is not %s", value, key->noun);
    return key->read_part(target, g_intern_string(g_strstrip(halves[0])),
                          g_intern_string(g_strstrip(halves[1])), place, error);
}

/* For --vary. `reduce` is both a rate and a collective, and the name of an algorithm starts with a letter.
 * `bw` and `lat` are the spec's own keys, which take no factor. */
static bool is_edit(const char *name, const char *value) {
    bool is_factor = rh_is_factor(value) && !g_ascii_isalpha(value[1]);
    if (rh_same_name(name, "reduce"))
        return is_factor || !g_ascii_isalpha(*value);
    if (rh_is_short_key(name))
        return is_factor;
    return rh_is_edit_key(name) || rh_is_host_key(name) || rh_is_compute_key(name) ||
           rh_network_key_find(name, &(rh_network_key){0}) || rh_node_edit_key(name, &(rh_node_key){0});
}

static bool read_edit(void *target, const char *name, const char *value, rh_place place, GError **error) {
    rh_options *options = target;
    if (rh_spec_edit_key(name) != NULL)
        return add_spec_edit(options, name, value);
    if (rh_is_compute_key(name))
        return rh_compute_edits_add(options->compute_edits, name, value, place, error);
    if (rh_is_host_key(name)) {
        rh_host_edit host_edit;
        if (!rh_host_edit_parse(&host_edit, name, value, place, error))
            return false;
        g_array_append_val(options->host_edits, host_edit);
        return true;
    }
    if (rh_node_edit_key(name, &(rh_node_key){0})) {
        rh_node_edit node_edit;
        if (!rh_node_edit_parse(&node_edit, name, value, place, error))
            return false;
        g_array_append_val(options->node_edits, node_edit);
        return true;
    }
    rh_network_edit network_edit = {.value = g_intern_string(value)};
    if (rh_network_key_find(name, &network_edit.key)) {
        if (!rh_network_key_check(network_edit.key, value, true, place, error))
            return false;
        g_array_append_val(options->network_edits, network_edit);
        return true;
    }
    rh_edit edit;
    if (!rh_edit_parse(&edit, name, value, place, error))
        return false;
    g_array_append_val(options->edits, edit);
    return true;
}

static bool is_setting(const char *name, const char *value) {
    return strchr(name, '/') != NULL;
}

static bool read_setting(void *target, const char *name, const char *value, rh_place place, GError **error) {
    g_array_append_vals(((rh_options *)target)->settings, &(rh_named_value){name, value}, 1);
    return true;
}

/* As for smpirun, one option may hold several settings, with blanks between them. */
static bool read_settings(const rh_key *key, void *target, const char *value, rh_place place,
                          GError **error) {
    g_auto(GStrv) settings = g_regex_split_simple("\\s+(?=[\\w-]+/)", value, G_REGEX_RAW, 0);
    for (char **setting = settings; *setting != NULL; setting++) {
        if (!read_pair(key, target, *setting, place, error))
            return false;
    }
    return *settings != NULL || rh_refuse(error, place, "the option needs KEY:VALUE");
}

static bool is_collective(const char *name, const char *value) {
    return rh_collective_parse(name, RH_NOWHERE, &(rh_collective){0}, NULL);
}

/* The algorithm is looked up later, since it may be that of a plug-in that a later option gives. */
static bool read_algorithm(void *target, const char *name, const char *value, rh_place place,
                           GError **error) {
    if (!rh_collective_parse(name, place, &(rh_collective){0}, error))
        return false;
    g_array_append_vals(((rh_options *)target)->algorithms, &(rh_named_value){name, value}, 1);
    return true;
}

static bool read_json(const rh_key *key, void *target, const char *value, rh_place place, GError **error) {
    rh_options *options = target;
    options->wants_json = true;
    options->json_path = value;
    return true;
}

static bool read_precision(const rh_key *key, void *field, const char *value, rh_place place,
                           GError **error) {
    return rh_parse_percentage(value, COARSEST_PRECISION, "the precision", place, field, error);
}

/* What follows OPTION: in the name, or NULL. */
static const char *key_within(const char *option, const char *name) {
    size_t length = strlen(option);
    return g_ascii_strncasecmp(name, option, length) == 0 && name[length] == ':' ? name + length + 1 : NULL;
}

static bool read_noise(const rh_key *key, void *target, const char *value, rh_place place, GError **error) {
    return rh_noise_sources_add(((rh_options *)target)->noise, value, place, error);
}

static bool is_key_of_noise(const char *name, const char *value) {
    return key_within("noise", name) != NULL;
}

static bool read_key_of_noise(void *target, const char *name, const char *value, rh_place place,
                              GError **error) {
    return rh_noise_sources_set(((rh_options *)target)->noise, key_within("noise", name), value, place,
                                error);
}

static bool is_change(const char *name, const char *value) {
    return rh_same_name(name, "at:time") ||
           ((g_ascii_isdigit(*name) || *name == '.') && strchr(name, ':') != NULL);
}

static bool add_change(void *target, const char *name, const char *value, rh_place place, GError **error) {
    return rh_changes_add(((rh_options *)target)->changes, name, value, place, error);
}

static bool change_one_figure(const rh_change *one, const rh_change *other) {
    return one->kind == RH_CHANGE_FIGURE && other->kind == RH_CHANGE_FIGURE && one->time == other->time &&
           one->edit.dimension == other->edit.dimension && one->edit.pattern == other->edit.pattern;
}

/* A varied value takes the place of the one that --at gives for the same time and key. */
static bool vary_change(void *target, const char *name, const char *value, rh_place place, GError **error) {
    GArray *changes = ((rh_options *)target)->changes;
    guint earlier = changes->len;
    if (rh_same_name(name, "at:time"))
        return rh_changes_move(changes, value, place, error);
    if (!add_change(target, name, value, place, error))
        return false;
    for (guint i = changes->len > earlier ? earlier : 0; i-- > 0;) {
        if (change_one_figure(&g_array_index(changes, rh_change, i),
                              &g_array_index(changes, rh_change, changes->len - 1)))
            g_array_remove_index(changes, i);
    }
    return true;
}

static bool read_change_or_none(const rh_key *key, void *target, const char *value, rh_place place,
                                GError **error) {
    rh_key adding = *key;
    adding.read_part = add_change;
    return rh_same_name(value, "none") || read_pair(&adding, target, value, place, error);
}

static bool read_job(const rh_key *key, void *target, const char *value, rh_place place, GError **error) {
    rh_options *options = target;
    if (g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT64, NULL, NULL) &&
        !g_file_test(value, G_FILE_TEST_EXISTS))
        return rh_refuse(error, place,
                         "%.20s is no trace; for the points of a sweep that run at a time, write -j %.20s",
                         value, value);
    options->has_jobs = true;
    return rh_job_list_add(options->jobs, value, place, error);
}

static bool is_key_of_job(const char *name, const char *value) {
    return strchr(name, ':') != NULL && key_within("pattern", name) == NULL;
}

static bool read_key_of_job(void *target, const char *name, const char *value, rh_place place,
                            GError **error) {
    rh_options *options = target;
    g_array_append_vals(options->job_edits, &(rh_named_value){name, value}, 1);
    return options->has_jobs ||
           rh_refuse(error, RH_NOWHERE,
                     "'%.60s' is no key that can vary; JOB:KEY needs --job, and --help lists the others",
                     name);
}

#define FIELD(name) offsetof(rh_options, name)

/* clang-format off */
const rh_key rh_option_keys[] = {
    {"platform", "FILE|SPEC",
     "SimGrid XML, ibnetdiscover's output, Slurm's topology.conf,\n"
     "or a spec: cluster:, fat-tree:, torus:, dragonfly:,\n"
     "dragonfly+:, hyperx:, rail:, ideal: or loggops:, then\n"
     "KEY=VALUE pairs. Default:\n"
     "cluster:hosts=RANKS,cores=1,speed=1Gf,bw=12.5GBps,lat=1us\n"
     "or ideal: for coll explain, and ideal:one-port=yes for compare",
     read_platform, FIELD(platform), RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES | RH_KEY_INPUT | RH_KEY_ANY_TEXT,
     .separator = '=', .read_part = read_spec_key},
    {"set", "KEY=VALUE",
     "Change the bandwidth or latency of every link, or the speed\n"
     "of every host, to a value (25GBps) or by a factor (x4).\n"
     "Here and in a spec, bw and lat are short for the first two.\n"
     "KEY:PATTERN chooses by name, as in 'speed:node1*=x0.5'.\n"
     "So too the keys of a node, as in mem-bw=x2 or reduce=8GBps,\n"
     "and of a network, as in routing=adaptive or remove=spine0.\n"
     "The file system has storage-bw and storage-lat.\n"
     "Also cores, node and taper, which a fabric file lacks.\n"
     "loggops: has L, o, g, G, O and S.\n"
     "compute:NAME=x0.5 halves the computation in a region, or\n"
     "before a site such as heat.c:42; =balanced evens it out.\n"
     "speed-spread=5% makes hosts' speeds differ at random.\n"
     "For energy: watts=IDLE:BUSY, pstate=N and clock=x0.8",
     read_pair, 0, RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_REPEATS | RH_KEY_OF_PLATFORM,
     .noun = "KEY=VALUE, as in bandwidth=x2 or reduce=8GBps",
     .separator = '=', .has_part = is_edit, .read_part = read_edit},
    {"placement", "ORDER", "block (the default), round-robin, or shuffle[:SEED]",
     read_order, FIELD(placement), RH_PLATFORM_KEYS, .traits = RH_KEY_SHAPES | RH_KEY_VARIES},
    {"map-by", "core|numa|socket", "Fill a host's cores in order (the default), or deal its\n"
     "ranks round its NUMA domains or sockets",
     rh_read_choice, FIELD(placement.mapping), RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .choices = {RH_MAP_BY_CORE, RH_MAP_BY_NUMA, RH_MAP_BY_SOCKET}},
    {"ranks-per-host", "N", "In place of one rank for each core",
     rh_read_count, FIELD(placement.ranks_per_host), RH_PLATFORM_KEYS,
     RH_KEY_SHAPES | RH_KEY_VARIES | RH_KEY_OF_PLATFORM, .noun = "the number", .least = 1, .most = RH_MAX_RANKS},
    {"cores-per-rank", "N", "Give each rank so many cores for its threads. Default: 1",
     rh_read_count, FIELD(placement.cores_per_rank), RH_PLATFORM_KEYS,
     RH_KEY_SHAPES | RH_KEY_VARIES | RH_KEY_OF_PLATFORM, .noun = "the number", .least = 1, .most = RH_MAX_CORES},
    {"hostfile", "FILE",
     "Where ranks run: lines of HOST, HOST:N or HOST slots=N.\n"
     "Default: hosts in natural order, filling their cores",
     rh_read_text, FIELD(placement.hostfile), RH_PLATFORM_KEYS,
     .traits = RH_KEY_SHAPES | RH_KEY_VARIES | RH_KEY_INPUT | RH_KEY_ANY_TEXT},
    {"recorded-speed", "SPEED",
     "The speed, as in 2.5Gf, of the machine that measured the\n"
     "trace's computation. Default: that of the first host",
     rh_read_quantity, FIELD(recorded_speed), RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .noun = "the speed", .dimension = RH_SPEED},
    {"memory-traffic", "RATE",
     "What a rank moved to and from memory in each second of\n"
     "measured computation, as in 4GBps. Default: nothing",
     rh_read_quantity, FIELD(memory_traffic), RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .noun = "the rate", .dimension = RH_BANDWIDTH},
    {"seed", "N", "For all that is random, such as routing, a shuffle or noise.\nDefault: 1",
     rh_read_count, FIELD(seed), RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .noun = "the seed", .least = 0, .most = INT32_MAX},
    {"cfg", "KEY:VALUE", "A SimGrid or SMPI setting, as for smpirun",
     read_settings, 0, RH_PLATFORM_KEYS, RH_KEY_SHAPES | RH_KEY_REPEATS | RH_KEY_OF_PLATFORM,
     .noun = "KEY:VALUE", .separator = ':', .has_part = is_setting, .read_part = read_setting},

    {"rules", "NAME|FILE",
     "Whose rules choose the algorithms: mpich (the default),\n"
     "mpich-flat, openmpi, openmpi-4.0, smpi, nccl, or your own file",
     rh_read_text, FIELD(rules), RH_COLLECTIVE_KEYS, .traits = RH_KEY_SHAPES | RH_KEY_VARIES | RH_KEY_INPUT | RH_KEY_ANY_TEXT},
    {"coll", "NAME=ALGORITHM", "Force one, as in bcast=k-nomial:radix=4",
     read_pair, 0, RH_COLLECTIVE_KEYS, RH_KEY_SHAPES | RH_KEY_REPEATS,
     .noun = "NAME=ALGORITHM, as in bcast=binomial",
     .separator = '=', .has_part = is_collective, .read_part = read_algorithm},
    {"plugin", "FILE", "An algorithm of your own, as a C file",
     rh_read_texts, FIELD(plugins), RH_COLLECTIVE_KEYS, .traits = RH_KEY_SHAPES | RH_KEY_REPEATS | RH_KEY_INPUT | RH_KEY_ANY_TEXT},

    {"only", "REGION", "Predict and analyse only the time in this region",
     rh_read_text, FIELD(only), RH_SIMULATION_KEYS, .traits = RH_KEY_SHAPES | RH_KEY_VARIES | RH_KEY_ANY_TEXT},
    {"noise", "KEYS|FILE",
     "Interrupt each core, as in every=10ms,length=50us, or as\n"
     "'rehearse calibrate --noise' has measured. Further keys:\n"
     "hosts=FIRST-LAST and in-step=yes",
     read_noise, 0, RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_REPEATS | RH_KEY_VARIES | RH_KEY_INPUT,
     .separator = '=', .has_part = is_key_of_noise, .read_part = read_key_of_noise},
    {"at", "TIME:KEY=VALUE",
     "Change bandwidth, latency or speed during the run, as --set\n"
     "would. remove=PATTERN takes links down, and restore= up",
     read_change_or_none, 0, RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_REPEATS | RH_KEY_VARIES,
     .noun = "TIME:KEY=VALUE, as in 2ms:bandwidth=x0.5",
     .separator = '=', .has_part = is_change, .read_part = vary_change},
    {"waiting", "spin|sleep",
     "For energy: whether a rank that waits keeps its core busy.\n"
     "Default: spin, but sleep under SimGrid's wattage_per_state",
     rh_read_choice, FIELD(waiting), RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .choices = {RH_WAITING_SPINS, RH_WAITING_SLEEPS}},
    {"network", "flow|simgrid", "Our solver (the default), or SimGrid's slower one",
     rh_read_choice, FIELD(network), RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .choices = {RH_NETWORK_FLOW, RH_NETWORK_SIMGRID}},
    {"precision", "PERCENT",
     "For runs in which thousands of flows all slow one another:\n"
     "share the links anew less often, so that a message's load is\n"
     "off by at most this much, as in 1%. Default: 0%, exact",
     read_precision, FIELD(precision), RH_SIMULATION_KEYS, .traits = RH_KEY_SHAPES | RH_KEY_VARIES},
    {"buffers", "folded|private", "Fold buffers onto one block (the default), or malloc them",
     rh_read_choice, FIELD(buffers), RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .choices = {RH_BUFFERS_FOLDED, RH_BUFFERS_PRIVATE}},
    {"ti-syntax", "old|new", "For a trace that reads either way; old is without tags",
     rh_read_choice, FIELD(ti_syntax), RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_OF_READING,
     .choices = {RH_TI_OLD, RH_TI_NEW}},

    {"json", "FILE", RH_JSON_HELP,
     read_json, 0, RH_OUTPUT_KEYS, .traits = RH_KEY_OPTIONAL | RH_KEY_OUTPUT},
    {0},
};

const rh_key rh_job_keys[] = {
    {"job", "TRACE[,KEYS]",
     "One of several jobs on the machine, or a .csv file of them.\n"
     "Keys: start=TIME, hosts=FIRST-LAST, name=, repeat=yes,\n"
     "shared=yes, ranks-per-host= and placement=",
     read_job, 0, RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_REPEATS | RH_KEY_VARIES | RH_KEY_INPUT,
     .separator = '=', .has_part = is_key_of_job, .read_part = read_key_of_job},
    {"allot", "contiguous|scattered|random", "How jobs without hosts= get theirs. Default: contiguous",
     rh_read_choice, FIELD(allotment), RH_SIMULATION_KEYS, RH_KEY_SHAPES | RH_KEY_VARIES,
     .choices = {RH_ALLOT_CONTIGUOUS, RH_ALLOT_SCATTERED, RH_ALLOT_RANDOM}},
    {0},
};
/* clang-format on */

void rh_options_init(rh_options *options) {
    static const char *const NO_OPERANDS[] = {NULL};
    *options = (rh_options){.operands = NO_OPERANDS,
                            .platform = RH_DEFAULT_PLATFORM,
                            .edits = g_array_new(FALSE, FALSE, sizeof(rh_edit)),
                            .node_edits = g_array_new(FALSE, FALSE, sizeof(rh_node_edit)),
                            .spec_edits = g_array_new(FALSE, FALSE, sizeof(rh_spec_edit)),
                            .network_edits = g_array_new(FALSE, FALSE, sizeof(rh_network_edit)),
                            .compute_edits = g_array_new(FALSE, FALSE, sizeof(rh_compute_edit)),
                            .host_edits = g_array_new(FALSE, FALSE, sizeof(rh_host_edit)),
                            .noise = rh_noise_sources_new(),
                            .changes = rh_changes_new(),
                            .jobs = g_array_new(FALSE, FALSE, sizeof(rh_job_request)),
                            .job_edits = g_array_new(FALSE, FALSE, sizeof(rh_named_value)),
                            .seed = 1,
                            .plugins = g_ptr_array_new(),
                            .settings = g_array_new(FALSE, FALSE, sizeof(rh_named_value)),
                            .algorithms = g_array_new(FALSE, FALSE, sizeof(rh_named_value))};
}

void rh_options_clear(rh_options *options) {
    g_array_unref(options->edits);
    g_array_unref(options->node_edits);
    g_array_unref(options->spec_edits);
    g_array_unref(options->network_edits);
    g_array_unref(options->compute_edits);
    g_array_unref(options->host_edits);
    g_array_unref(options->noise);
    g_array_unref(options->changes);
    g_array_unref(options->jobs);
    g_array_unref(options->job_edits);
    g_ptr_array_unref(options->plugins);
    g_array_unref(options->settings);
    g_array_unref(options->algorithms);
}

rh_given_key rh_varied_key(const char *name, const char *value) {
    const rh_key *platform = NULL;
    for (const rh_key *const *table = (const rh_key *[]){rh_option_keys, rh_job_keys, NULL}; *table != NULL;
         table++) {
        for (const rh_key *key = *table; key->name != NULL; key++) {
            if (key->has_part != NULL && key->has_part(name, value))
                return (rh_given_key){key, name, value, true};
            if ((key->traits & RH_KEY_VARIES) && rh_same_name(name, key->name))
                return (rh_given_key){key, NULL, value, true};
            if (rh_is_platform_key(key))
                platform = key;
        }
    }
    return (rh_given_key){platform, name, value, true};
}
