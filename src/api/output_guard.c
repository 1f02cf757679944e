#include "api/output_guard.h"

#include "api/paths.h"
#include "base/file_head.h"
#include "platform/platform.h"
#include "trace/chakra/chakra.h"
#include "trace/chakra/files.h"
#include "trace/dumpi/dumpi.h"
#include "trace/dumpi/meta.h"
#include "trace/otf2/exact.h"
#include "trace/otf2/otf2.h"
#include "trace/ti/files.h"

#include <string.h>

enum {
    HEAD_BYTES = 256
};

static bool is_among(const char *path, const GPtrArray *files) {
    for (guint i = 0; files != NULL && i < files->len; i++) {
        if (rh_is_same_file(path, files->pdata[i]))
            return true;
    }
    return false;
}

/* The paths in a folder that end so, added to an array that frees them. */
static void list_folder(GPtrArray *files, const char *folder, const char *ending, const char *other_ending) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        if (rh_has_ending(name, ending) || rh_has_ending(name, other_ending))
            g_ptr_array_add(files, g_build_filename(folder, name, NULL));
    }
}

/* Beside NAME.otf2 lie NAME.def, and in the folder NAME the ranks' files and a timeline's trace. */
static bool is_of_otf2(const char *path, const char *anchor) {
    g_autofree char *stem =
        g_strndup(anchor, strlen(anchor) - (rh_has_ending(anchor, "otf2") ? strlen(".otf2") : 0));
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(files, g_strconcat(stem, ".def", NULL));
    g_ptr_array_add(files, g_build_filename(stem, RH_OTF2_TRACE_FILE, NULL));
    list_folder(files, stem, "def", "evt");
    return is_among(path, files);
}

static bool is_of_dumpi(const char *path, const char *anchor) {
    g_auto(rh_dumpi_meta) meta = {0};
    g_autoptr(GError) unread = NULL;
    rh_dumpi_meta_read(&meta, anchor, &unread);
    for (int rank = 0; rank < meta.ranks; rank++) {
        if (rh_is_same_file(path, rh_dumpi_rank_path(&meta, rank)))
            return true;
    }
    return false;
}

static bool is_of_archive(const char *path, const char *anchor) {
    return rh_is_same_file(path, anchor) || (rh_otf2_recognises(anchor) && is_of_otf2(path, anchor)) ||
           (rh_dumpi_recognises(anchor) && is_of_dumpi(path, anchor));
}

static bool is_of_archive_in(const char *path, const char *folder) {
    g_autoptr(GPtrArray) anchors = g_ptr_array_new_with_free_func(g_free);
    list_folder(anchors, folder, "otf2", "meta");
    for (guint i = 0; i < anchors->len; i++) {
        if (!rh_is_stream(anchors->pdata[i]) && is_of_archive(path, anchors->pdata[i]))
            return true;
    }
    return false;
}

static bool is_xml(const char *input) {
    g_autofree char *head = rh_file_head(input, HEAD_BYTES);
    return g_regex_match_simple("^(\xef\xbb\xbf)?\\s*<", head, G_REGEX_RAW, 0);
}

/* A sweep or a search loads its platform only in child processes, so it is loaded here too. Every attribute
 * that names a profile ends in "file", and a platform without that word is spared the work. */
static bool is_profile_of(const char *path, const char *xml) {
    g_autoptr(rh_inputs) inputs = rh_inputs_new();
    g_autoptr(GError) unread = NULL;
    GBytes *text = rh_inputs_read(inputs, xml, &unread);
    if (text == NULL ||
        memmem(g_bytes_get_data(text, NULL), g_bytes_get_size(text), "file", strlen("file")) == NULL)
        return false;
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(rh_edit));
    g_autoptr(rh_notes) notes = rh_notes_new();
    rh_settings settings;
    rh_settings_init(&settings);
    rh_platform platform;
    rh_platform_load_from(&platform, &(rh_platform_request){xml, .ranks = 1, .edits = none}, inputs,
                          &settings, notes, &unread);
    bool is_profile = is_among(path, platform.profiles.paths);
    rh_platform_clear(&platform);
    rh_settings_clear(&settings);
    return is_profile;
}

static bool is_listed_in(const char *path, const char *index) {
    g_auto(rh_ti_files) listed = {0};
    g_autoptr(GError) not_an_index = NULL;
    rh_ti_files_find(&listed, (const char *[]){index, NULL}, &not_an_index);
    return is_among(path, listed.paths);
}

static bool belongs_to(const char *path, const char *input) {
    /* Looking into a pipe would use it up. */
    if (rh_is_stream(input))
        return false;
    if (rh_is_same_file(path, input))
        return true;
    if (!g_file_test(input, G_FILE_TEST_EXISTS))
        return false;
    if (rh_chakra_recognises(input)) {
        g_autoptr(GPtrArray) files = rh_chakra_files(input, NULL);
        return is_among(path, files);
    }
    if (g_file_test(input, G_FILE_TEST_IS_DIR))
        return is_of_archive_in(path, input);
    return is_xml(input) ? is_profile_of(path, input)
                         : is_of_archive(path, input) || is_listed_in(path, input);
}

/* A word may be FILE, KEY=FILE or FILE,KEY=VALUE. */
static bool is_named_by(const char *path, const char *word) {
    if (word == NULL || g_file_test(word, G_FILE_TEST_EXISTS))
        return word != NULL && belongs_to(path, word);
    g_auto(GStrv) pieces = g_strsplit(word, ",", -1);
    for (char **piece = pieces; *piece != NULL; piece++) {
        char *equals = strchr(*piece, '=');
        if (belongs_to(path, g_strstrip(equals != NULL ? equals + 1 : *piece)))
            return true;
    }
    return false;
}

static bool is_input(const rh_config *config, const char *const *inputs, const char *path) {
    bool found = false;
    for (guint i = 0; i < config->given->len && !found; i++) {
        const rh_given_key *given = rh_config_given(config, i);
        found = (given->key->traits & RH_KEY_INPUT) && is_named_by(path, given->value);
    }
    for (; *inputs != NULL && !found; inputs++)
        found = is_named_by(path, *inputs);
    return found;
}

const char *rh_output_at(const rh_config *config, guint index) {
    const rh_given_key *given = rh_config_given(config, index);
    return (given->key->traits & RH_KEY_OUTPUT) && !rh_config_is_replaced(config, index) ? given->value
                                                                                         : NULL;
}

/* A key's own value does not clash with itself. */
static bool is_another_output(const rh_config *config, const char *path) {
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    int namings = 0;
    bool is_given = false;
    for (guint i = 0; i < config->given->len; i++) {
        const char *other = rh_output_at(config, i);
        g_autofree char *whole_other = other != NULL ? g_canonicalize_filename(other, NULL) : NULL;
        namings += g_strcmp0(whole_path, whole_other) == 0 || rh_is_same_file(path, other);
        is_given = is_given || other == path;
    }
    return namings > is_given;
}

static bool check_is_no_input(const rh_config *config, const char *const *inputs, const char *path,
                              GError **error) {
    return !g_file_test(path, G_FILE_TEST_IS_REGULAR) || !is_input(config, inputs, path) ||
           rh_refuse(error, ((rh_place){path, 0}), "the output would overwrite this input");
}

bool rh_guard_output(const rh_config *config, const char *const *inputs, const char *path, GError **error) {
    if (path == NULL)
        return true;
    /* Of an archive's other files, only its trace can be an input by itself. */
    g_autofree char *trace = rh_has_ending(path, "otf2") ? rh_otf2_path_of_trace(path) : NULL;
    if (!check_is_no_input(config, inputs, path, error) ||
        (trace != NULL && !check_is_no_input(config, inputs, trace, error)))
        return false;
    return !is_another_output(config, path) ||
           rh_refuse(error, ((rh_place){path, 0}), "two outputs have this name");
}
