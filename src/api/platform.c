#include "api/platform.h"

#include "api/fatal.h"
#include "api/paths.h"
#include "api/prediction.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "platform/export.h"
#include "report/platform.h"

#include <string.h>

enum {
    DEFAULT_RANKS = 64
};

/* clang-format off */
static const rh_key KEYS[] = {
    {"ranks", "RANKS", "What a spec without a size is made for. Default: 64",
     rh_read_count, offsetof(rh_describe_request, ranks), .noun = "the number of ranks", .least = 1, .most = RH_MAX_RANKS, .letter = 'n'},
    {"route", "FROM,TO", "The hosts of the route. Default: the first and the last",
     rh_read_text, .field = offsetof(rh_describe_request, route)},
    {"output", "OUT.xml", "Write it", rh_read_text, offsetof(rh_describe_request, xml_path), .traits = RH_KEY_OUTPUT, .letter = 'o'},
    {"report", "FILE", "A picture (.svg), or a page (.html)",
     rh_read_report_path, offsetof(rh_describe_request, reports), RH_OUTPUT_KEYS, .traits = RH_KEY_OUTPUT | RH_KEY_REPEATS},
    {0},
};
/* clang-format on */

void rh_describe_request_init(rh_describe_request *request) {
    *request = (rh_describe_request){.ranks = DEFAULT_RANKS, .reports = g_ptr_array_new()};
    rh_setup_init(&request->setup);
    rh_config_add_table(&request->setup.config, KEYS, request);
}

void rh_describe_request_clear(rh_describe_request *request) {
    rh_setup_clear(&request->setup);
    g_ptr_array_unref(request->reports);
}

static bool find_route(const char *text, rh_platform_report *report, GError **error) {
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(report->machine, &count);
    g_auto(GStrv) names = g_strsplit(text, ",", 2);
    int *ends[] = {&report->from, &report->to};
    if (g_strv_length(names) != 2)
        return rh_refuse(error, ((rh_place){"--route", 0}), "'%.60s' is not FROM,TO", text);
    for (int end = 0; end < 2; end++) {
        g_strstrip(names[end]);
        for (*ends[end] = 0; *ends[end] < count && strcmp(hosts[*ends[end]].name, names[end]) != 0;)
            ++*ends[end];
        if (*ends[end] == count)
            return rh_refuse(error, ((rh_place){"--route", 0}), "there is no host '%.60s'", names[end]);
    }
    return true;
}

static bool describe(rh_describe_request *request, const rh_machine *machine, GError **error) {
    rh_setup *setup = &request->setup;
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    g_autofree int *order = rh_hosts_in_natural_order(hosts, count);
    g_autofree char *options = rh_config_describe(&setup->config);
    g_auto(rh_network_figures) figures;
    rh_network_figures_init(&figures, machine);
    rh_platform_report report = {&setup->platform, &setup->settings, machine, setup->notes, order,
                                 order[0],         order[count - 1], options, &figures};
    if (request->route != NULL && !find_route(request->route, &report, error))
        return false;
    if (setup->settings.has_loggops && (request->xml_path != NULL || request->reports->len > 0))
        return rh_refuse(error, ((rh_place){request->xml_path != NULL ? "-o" : "--report", 0}),
                         "loggops: has no links to write or to draw");
    char *xml = request->xml_path != NULL
                    ? rh_platform_export(&setup->platform, &setup->settings, machine, error)
                    : NULL;
    if (request->xml_path != NULL && (xml == NULL || !rh_write_text(request->xml_path, xml, error)))
        return false;
    rh_answer_set(setup, rh_platform_text(&report), rh_platform_json(&report));
    for (guint i = 0; i < request->reports->len; i++) {
        const char *path = request->reports->pdata[i];
        rh_write_text(path, rh_has_ending(path, "svg") ? rh_platform_svg(&report) : rh_platform_html(&report),
                      error);
    }
    return *error == NULL;
}

bool rh_describe_platform(rh_describe_request *request, GError **error) {
    rh_setup *setup = &request->setup;
    rh_options *options = &setup->options;
    if (options->operands[0] == NULL || options->operands[1] != NULL)
        return rh_refuse(error, ((rh_place){"rehearse platform", 0}),
                         "name one file or spec; --help says more");
    bool has_other_keys = false;
    for (guint i = 0; i < setup->config.given->len; i++) {
        unsigned traits = rh_config_given(&setup->config, i)->key->traits;
        has_other_keys = has_other_keys || ((traits & RH_KEY_SHAPES) && !(traits & RH_KEY_OF_PLATFORM));
    }
    if (options->compute_edits->len > 0)
        return rh_refuse(error, ((rh_place){"--set", 0}),
                         "compute is not part of a platform; give it to each replay");
    if (has_other_keys)
        return rh_refuse(error, ((rh_place){"rehearse platform", 0}),
                         "placements and algorithms are not part of a platform; give them to each replay");
    if (!rh_config_give_named(&setup->config, "platform", options->operands[0], error) ||
        !rh_setup_prepare(setup, error) || !rh_setup_load(setup, request->ranks, error))
        return false;
    rh_catch_simgrid_aborts();
    rh_engine *engine = rh_platform_open_engine(&setup->platform, &setup->settings, 1, false, error);
    return engine != NULL && describe(request, rh_engine_machine(engine), error);
}
