#include "platform/platform.h"

#include "platform/contents.h"
#include "platform/grammar.h"
#include "platform/spec.h"

static bool open_document(rh_platform *platform, rh_document *document, const char *argument, int ranks,
                          GError **error) {
    if (!rh_is_spec(argument)) {
        *platform = (rh_platform){.description = g_strdup(argument), .is_file = true};
        return rh_document_read(document, argument, error);
    }
    rh_generated generated = {0};
    if (!rh_spec_generate(argument, ranks, &generated, error))
        return false;
    *platform = (rh_platform){.description = generated.description, .usable_hosts = generated.hosts};
    return rh_document_parse_generated(document, "--platform", generated.xml, error);
}

bool rh_platform_load(rh_platform *platform, const char *argument, int ranks, rh_settings *settings,
                      rh_notes *notes, GError **error) {
    rh_document document = {0};
    bool sound = open_document(platform, &document, argument, ranks, error) &&
                 rh_grammar_check(&document, error) && rh_contents_check(&document, settings, notes, error);
    if (sound)
        platform->xml = rh_document_write(&document);
    rh_document_clear(&document);
    return sound;
}

void rh_platform_clear(rh_platform *platform) {
    g_free(platform->description);
    g_free(platform->xml);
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
