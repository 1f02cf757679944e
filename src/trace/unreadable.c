#include "trace/unreadable.h"

#include "base/file_head.h"

#include <glib.h>

enum {
    HEAD_BYTES = 16384
};

typedef struct {
    const char *pattern, *cause;
} sign;

#define RECORD_IT "Record the program with 'rehearse record'"
#define ONLY_A_PROFILE                                                                                \
    "a Score-P profile, which has totals but not the order of the calls. Run the program again with " \
    "SCOREP_ENABLE_TRACING=true"

static const sign CONTENTS[] = {
    {"(?m)^%EventDef\\s+Paje",
     "this is a Paje trace, which is for viewers and lacks what a replay needs. Run smpirun with -trace-ti "
     "in place of -trace, or record the program with 'rehearse record'"},
    {"^#Paraver ", "this is a Paraver trace, which Rehearse does not read. " RECORD_IT},
    {"^#DIMEMAS", "this is a Dimemas trace, which Rehearse does not read. " RECORD_IT},
    {"^\\d+ templated_functions",
     "this is a TAU profile, which has totals but not the order of the calls. " RECORD_IT},
    {"^@ mpiP", "this is an mpiP profile, which has totals but not the order of the calls. " RECORD_IT},
    {"^MPI_\\w+ entering at walltime", "this is the text of dumpi2ascii; name the DUMPI trace's .meta file"},
    {"^\\s*=== OTF2-PRINT", "this is the text of otf2-print; name the archive's .otf2 file"},
    {"^\\s*(\\{\\s*\"|\\[\\s*\\{)",
     "this is JSON, such as a result or a timeline, and not a trace of MPI calls"},
    {"^\\s*<[?!a-z]", "this is XML or HTML, and not a trace; a platform goes after --platform"},
    {"^\\x7FELF", "this is a program, and not a trace; give it to 'rehearse record' or 'rehearse run'"},
};

static const sign NAMES[] = {
    {"\\.cubex?$", "this is " ONLY_A_PROFILE},
    {"\\.(evt|def)$", "this is one part of an OTF2 archive; name its .otf2 file"},
    {"\\.otf$", "this is a trace in the first OTF format; Rehearse reads only OTF2"},
    {"\\.(trc|edf)$", "this is a TAU trace; convert it with tau2otf2"},
};

/* Of the names in a folder, one on each line. */
static const sign ENTRIES[] = {
    {"(?ms)\\.(otf2|meta)$.*\\.(otf2|meta)$", "this folder has several traces; name one .otf2 or .meta file"},
    {"(?m)^traces\\.def$",
     "this folder has an OTF2 archive without its .otf2 file; the run may have stopped early"},
    {"(?m)\\.cubex$", "this folder has only " ONLY_A_PROFILE},
    {"(?m)^scorep\\.cfg$",
     "this Score-P folder has no trace. Run the program to its end with SCOREP_ENABLE_TRACING=true"},
    {"(?m)-0000\\.bin$", "this folder has DUMPI's files for the ranks, but no .meta file"},
    {"(?m)^profile\\.0\\.0\\.0$",
     "this folder has a TAU profile, which has totals but not the order of the calls. " RECORD_IT},
};

static const char *cause_among(const sign *signs, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        if (g_regex_match_simple(signs[i].pattern, text, G_REGEX_RAW, 0))
            return signs[i].cause;
    }
    return NULL;
}

const char *rh_unreadable_cause(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (folder != NULL) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (const char *name; (name = g_dir_read_name(folder)) != NULL;)
            g_string_append_printf(names, "%s\n", name);
        return cause_among(ENTRIES, G_N_ELEMENTS(ENTRIES), names->str);
    }
    g_autofree char *head = rh_file_head(path, HEAD_BYTES);
    const char *cause = cause_among(CONTENTS, G_N_ELEMENTS(CONTENTS), head);
    return cause != NULL ? cause : cause_among(NAMES, G_N_ELEMENTS(NAMES), path);
}
