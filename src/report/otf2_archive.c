/* An OTF2 archive is an anchor NAME.otf2, the definitions NAME.def, and a folder NAME with the events. They
 * are written in a hidden folder, and moved to their place once they are whole. */
#include "config.h"

#include "report/otf2_events.h"
#include "report/timeline.h"
#include "trace/otf2/exact.h"

#include <errno.h>
#include <glib/gstdio.h>

#define ANCHOR_ENDING ".otf2"

/* The anchor comes last, so that there is none before the rest is in place. */
static const char *const ENDINGS[] = {"", ".def", ANCHOR_ENDING};

enum {
    /* A definition must fit a chunk. The longest are a group, and an action with a size for each rank. */
    DEFINITION_BYTES_FOR_A_RANK = 64
};

static char *without_ending(const char *path) {
    return g_strndup(path, strlen(path) - strlen(ANCHOR_ENDING));
}

static bool is_own_anchor(const char *path) {
    g_autofree char *contents = NULL;
    gsize length = 0;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &contents, &length, NULL) &&
           memmem(contents, length, "\0" RH_OTF2_OWN_CREATOR " ", sizeof RH_OTF2_OWN_CREATOR + 1) != NULL;
}

static bool is_file_of_archive(const char *name) {
    const char *ending = name + strspn(name, "0123456789");
    return ending > name ? g_str_equal(ending, ".evt") || g_str_equal(ending, ".def")
                         : g_str_equal(name, RH_OTF2_TRACE_FILE);
}

static bool holds_only_archive(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    while (listing != NULL && (name = g_dir_read_name(listing)) != NULL && is_file_of_archive(name))
        continue;
    return listing != NULL && name == NULL;
}

bool rh_check_otf2_output(const char *path, GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    if (!g_str_has_suffix(name, ANCHOR_ENDING) || name[0] == '.')
        return rh_refuse(error, ((rh_place){path, 0}),
                         "name an OTF2 archive as in run" ANCHOR_ENDING ", in lower case");
    g_autofree char *stem = without_ending(path);
    bool is_own = is_own_anchor(path);
    for (size_t i = G_N_ELEMENTS(ENDINGS); i-- > 0;) {
        g_autofree char *part = g_strconcat(stem, ENDINGS[i], NULL);
        if (g_file_test(part, G_FILE_TEST_EXISTS) && !(is_own && (i > 0 || holds_only_archive(part))))
            return rh_refuse(error, ((rh_place){path, 0}),
                             "the archive would overwrite '%s', which is not from an earlier --timeline",
                             part);
    }
    return true;
}

static void remove_archive(const char *stem) {
    g_autoptr(GDir) listing = g_dir_open(stem, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *file = g_build_filename(stem, name, NULL);
        (void)g_remove(file);
    }
    for (size_t i = G_N_ELEMENTS(ENDINGS); i-- > 0;) {
        g_autofree char *part = g_strconcat(stem, ENDINGS[i], NULL);
        (void)g_remove(part);
    }
}

static bool move_archive(const char *from, const char *to) {
    bool has_moved = true;
    remove_archive(to);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS) && has_moved; i++) {
        g_autofree char *part = g_strconcat(from, ENDINGS[i], NULL);
        g_autofree char *target = g_strconcat(to, ENDINGS[i], NULL);
        has_moved = g_rename(part, target) == 0;
    }
    return has_moved;
}

static OTF2_ErrorCode keep_failure(void *first, const char *file, uint64_t line, const char *function,
                                   OTF2_ErrorCode code, const char *format, va_list arguments) {
    if (*(OTF2_ErrorCode *)first == OTF2_SUCCESS && code > OTF2_SUCCESS)
        *(OTF2_ErrorCode *)first = code;
    return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                                   bool is_final) {
    return OTF2_FLUSH;
}

static void write_contents(const rh_report *report, OTF2_Archive *archive, const OTF2_ErrorCode *failure) {
    /* With no second callback, a flush leaves no record. */
    static const OTF2_FlushCallbacks FLUSHING = {always_flush, NULL};
    g_autoptr(rh_otf2_definitions) definitions = rh_otf2_definitions_new(report);
    g_autofree char *command = g_strconcat(report->command, report->command_end, NULL);
    g_autofree char *description = g_utf8_make_valid(command, -1);
    OTF2_Archive_SetFlushCallbacks(archive, &FLUSHING, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_SetCreator(archive, RH_OTF2_OWN_CREATOR " " PACKAGE_VERSION);
    OTF2_Archive_SetDescription(archive, description);
    OTF2_Archive_OpenEvtFiles(archive);
    for (int rank = 0; rank < report->scenario->source->definitions.ranks && *failure == OTF2_SUCCESS; rank++)
        rh_otf2_write_rank(report, rank, definitions, archive);
    OTF2_Archive_CloseEvtFiles(archive);
    if (*failure == OTF2_SUCCESS)
        rh_otf2_write_definitions(definitions, archive);
}

static OTF2_ErrorCode write_archive(const rh_report *report, bool falls_short, const char *folder,
                                    const char *name) {
    OTF2_ErrorCode failure = OTF2_SUCCESS;
    uint64_t longest = (uint64_t)report->scenario->source->definitions.ranks * DEFINITION_BYTES_FOR_A_RANK;
    OTF2_Error_RegisterCallback(keep_failure, &failure);
    OTF2_Archive *archive = OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                              CLAMP(longest, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX),
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive != NULL && falls_short)
        OTF2_Archive_SetBoolProperty(archive, RH_OTF2_FALLS_SHORT_PROPERTY, true, false);
    if (archive != NULL)
        write_contents(report, archive, &failure);
    OTF2_Archive_Close(archive);
    OTF2_Error_RegisterCallback(NULL, NULL);
    return failure;
}

bool rh_write_otf2(const rh_report *report, bool falls_short, const char *path, GError **error) {
    const rh_place place = {path, 0};
    g_autofree char *stem = without_ending(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *hidden = g_build_filename(folder, ".rehearse-XXXXXX", NULL);
    if (report->result->whole_time * RH_OTF2_TICKS_A_SECOND >= 0x1p63)
        return rh_refuse(error, place, "the run passes the limit of 106 days for an OTF2 archive");
    if (!rh_check_otf2_output(path, error))
        return false;
    if (g_mkdtemp(hidden) == NULL)
        return rh_refuse(error, place, "cannot write it: %s", g_strerror(errno));
    g_autofree char *unfinished = g_build_filename(hidden, "unfinished", NULL);
    OTF2_ErrorCode failure = write_archive(report, falls_short, hidden, "unfinished");
    bool is_written =
        (failure == OTF2_SUCCESS && move_archive(unfinished, stem)) ||
        rh_refuse(error, place, "cannot write it: %s",
                  failure != OTF2_SUCCESS ? OTF2_Error_GetDescription(failure) : g_strerror(errno));
    remove_archive(unfinished);
    (void)g_rmdir(hidden);
    return is_written;
}
