#include "platform/platform.h"

#include "platform/contents.h"
#include "platform/grammar.h"
#include "platform/spec.h"
#include "platform/upgrade.h"

static bool open_document(rh_platform *platform, rh_document *document, const rh_platform_request *request,
                          GError **error) {
    const char *argument = request->name;
    if (!rh_is_spec(argument)) {
        *platform = (rh_platform){.description = g_strdup(argument), .is_file = true};
        return rh_document_read(document, argument, error);
    }
    rh_generated generated = {0};
    if (!rh_spec_generate(argument, request->ranks, request->ranks_per_host, &generated, error))
        return false;
    *platform = (rh_platform){.description = generated.description,
                              .is_ideal = generated.is_ideal,
                              .usable_hosts = generated.hosts};
    return rh_document_parse_generated(document, "--platform", generated.xml, error);
}

static void list_profiles(xmlNode *element, void *profiles) {
    for (const xmlAttr *attribute = element->properties; attribute != NULL; attribute = attribute->next) {
        const char *path = rh_attribute(element, (const char *)attribute->name);
        if (g_str_has_suffix((const char *)attribute->name, "file") && *path != '\0')
            g_ptr_array_add(profiles, g_strconcat("/", path, NULL));
    }
}

bool rh_platform_load(rh_platform *platform, const rh_platform_request *request, rh_settings *settings,
                      rh_notes *notes, GError **error) {
    rh_document document = {0};
    bool sound = open_document(platform, &document, request, error);
    if (sound)
        rh_document_upgrade(&document, notes);
    sound = sound && rh_grammar_check(&document, error) &&
            rh_contents_check(&document, settings, notes, error) &&
            rh_edit_all_links(request->edits, &document, platform->is_ideal, notes, error);
    platform->profiles = g_ptr_array_new_with_free_func(g_free);
    if (sound) {
        rh_document_visit(&document, list_profiles, platform->profiles);
        platform->xml = rh_document_write(&document);
    }
    rh_document_clear(&document);
    return sound;
}

void rh_platform_clear(rh_platform *platform) {
    g_free(platform->description);
    g_free(platform->xml);
    g_clear_pointer(&platform->profiles, g_ptr_array_unref);
}

rh_engine *rh_platform_start(const rh_platform *platform, const rh_settings *settings, int ranks,
                             GError **error) {
    rh_engine_setup setup = {
        .name = platform->description,
        .has_lines = platform->is_file,
        .xml = platform->xml,
        .options = (const char *const *)settings->engine_options->pdata,
        .factors = settings->network_has_factors ? &settings->network : NULL,
        .ranks = ranks,
    };
    return rh_engine_open(&setup, error);
}
