/* One line of a TI trace, and the values of its fields. Errors stick: after one, readers return 0 and the
 * caller looks at `error` once it has read them all. */
#ifndef RH_TRACE_TI_LINE_H
#define RH_TRACE_TI_LINE_H

#include "base/notes.h"
#include "trace/ti/verbs.h"

/* What SMPI writes for special ranks and tags. */
enum {
    RH_TI_UNDEFINED = -333,
    RH_TI_ANY_TAG = -444,
    RH_TI_ANY_SOURCE = -555,
    RH_TI_PROC_NULL = -666,
};

enum {
    RH_TI_LAST_OLD_TYPE = 6
};

/* The size of datatype -1, which SMPI writes for every derived type. */
#define RH_TI_LOST UINT64_MAX

typedef struct {
    rh_place place;
    int rank;
    const char *name;
    const rh_ti_verb *verb; /* NULL if the name is unknown */
    char **fields;          /* those after the name */
    size_t count;
    bool ends_with_blank;

    /* How to read the fields. */
    int ranks;
    bool old_syntax;
    uint64_t default_type_bytes;

    rh_notes *notes;
    GError *error;
    char **words;
    int64_t *wholes; /* the value of each word that is only digits, and otherwise -1 */
    size_t room;
} rh_ti_line;

/* Splits `text` in place, as far as `most` fields, and reads the rank and the name. */
bool rh_ti_line_split(rh_ti_line *line, char *text, rh_place place, size_t most);
void rh_ti_line_clear(rh_ti_line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rh_ti_line, rh_ti_line_clear)

#define rh_ti_refuse(line, ...) rh_set_error(&(line)->error, RH_ERROR_INPUT, (line)->place, __VA_ARGS__)

/* Too few fields are refused; any after the first `most` are ignored, with a note. */
bool rh_ti_expect(rh_ti_line *line, size_t least, size_t most);

/* The same for a line with a count per rank. It may have no more fields: they would shift its meaning. */
bool rh_ti_expect_exactly(rh_ti_line *line, size_t least, size_t most);

double rh_ti_number(rh_ti_line *line, size_t field, const char *what);
double rh_ti_amount(rh_ti_line *line, size_t field, const char *what);
int rh_ti_integer(rh_ti_line *line, size_t field, const char *what);
uint64_t rh_ti_count(rh_ti_line *line, size_t field);

/* A rank of the trace; 0 if the line ends before the field. */
int rh_ti_rank(rh_ti_line *line, size_t field, const char *what);

/* Bytes per element; the default type's if the line ends before the field. */
uint64_t rh_ti_type(rh_ti_line *line, size_t field);

/* RH_TI_LOST if the type's size is lost and the count is not 0. */
uint64_t rh_ti_bytes(rh_ti_line *line, uint64_t count, uint64_t type_bytes);

uint64_t rh_ti_bytes_in(rh_ti_line *line, size_t count_field, size_t type_field);

/* Refuses a size that is lost. */
uint64_t rh_ti_needed(rh_ti_line *line, uint64_t bytes);

/* Whether the field is a whole number from `least` to `most`. It sets no error. */
bool rh_ti_is_between(const rh_ti_line *line, size_t field, int least, int most);
bool rh_ti_is_type(const rh_ti_line *line, size_t field);

#endif
