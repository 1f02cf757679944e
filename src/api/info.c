#include "api/info.h"

#include "api/graph_keys.h"
#include "api/shipped.h"
#include "report/contents.h"

/* clang-format off */
static const rh_key KEYS[] = {
    RH_JSON_KEY(offsetof(rh_info_request, json)),
    {"ti-syntax", "old|new", "For a TI trace that reads either way; old is without tags",
     rh_read_choice, offsetof(rh_info_request, ti_syntax), .choices = {RH_TI_OLD, RH_TI_NEW}},
    {0},
};
/* clang-format on */

void rh_info_request_init(rh_info_request *request, rh_progress *progress) {
    *request = (rh_info_request){.progress = progress, .ti_syntax = RH_TI_DETECT};
    rh_config_init(&request->config);
    rh_config_add_table(&request->config, KEYS, request);
    rh_config_add_graph_keys(&request->config, &request->graph);
}

void rh_info_request_clear(rh_info_request *request) {
    rh_config_clear(&request->config);
}

static void note_what_is_lacking(const rh_origin *origin, rh_notes *lacks) {
    rh_origin_note_gaps(origin, NULL, lacks);
    if (origin->lacks_communicators)
        rh_note(lacks, RH_NOWHERE,
                "it records no communicators, so each collective is taken to span all ranks");
    if (origin->lacks_sendrecv_tags)
        rh_note(lacks, RH_NOWHERE, "it records no tags for a sendrecv, so 0 is used");
    if (origin->lacks_void_receives)
        rh_note(lacks, RH_NOWHERE, "it does not say which receives were cancelled, or from MPI_PROC_NULL");
}

char *rh_describe_trace(rh_info_request *request, GError **error) {
    if (request->traces[0] == NULL) {
        (void)rh_refuse(error, ((rh_place){"rehearse info", 0}), "name a trace; --help says more");
        return NULL;
    }
    g_autoptr(rh_notes) lacks = rh_notes_new();
    g_auto(rh_census) census = {0};
    g_auto(GStrv) paths = rh_paths_of_trace(request->traces, g_strv_length((GStrv)request->traces));
    if (!rh_json_output_check(&request->json, &request->config, (const char *const *)paths, error))
        return NULL;
    g_autoptr(rh_source) source = rh_trace_read_with((const char *const *)paths, request->ti_syntax,
                                                     &request->graph, lacks, request->progress, error);
    if (source == NULL)
        rh_suggest_shipped("traces", paths[0], error);
    if (source == NULL || !rh_census_take(&census, source, request->progress, error))
        return NULL;
    note_what_is_lacking(&source->origin, lacks);
    rh_contents contents = {paths[0], source, &census, lacks};
    return rh_json_output_choose(&request->json, rh_contents_summary(&contents), rh_contents_json(&contents),
                                 error);
}
