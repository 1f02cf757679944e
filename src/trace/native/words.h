/* Splits a line of the text form into words, and quotes what would not be one. */
#ifndef RH_TRACE_NATIVE_WORDS_H
#define RH_TRACE_NATIVE_WORDS_H

#include "base/error.h"
#include "base/spelling.h"

enum {
    RH_MOST_WORDS = 32
};

typedef struct {
    char *key; /* NULL unless it was written key=value */
    char *value;
    bool is_quoted;
} rh_word;

typedef struct {
    rh_word words[RH_MOST_WORDS];
    int count;
    size_t length;
    rh_place place;
    GError **error;
} rh_statement;

#define rh_statement_refuse(statement, ...) rh_refuse((statement)->error, (statement)->place, __VA_ARGS__)

/* The words point into the line, which is edited. */
bool rh_statement_split(rh_statement *statement, char *line, rh_place place, GError **error);

/* Refuses the name that was typed, as an unknown `what`. */
bool rh_statement_refuse_unknown(const rh_statement *statement, const char *what,
                                 const rh_suggestion *suggestion);

static inline bool rh_word_is(const rh_word *word, const char *name) {
    return word->key == NULL && rh_same_name(word->value, name);
}

void rh_append_quoted(GString *text, const char *string);

/* Quotes it only if it must. */
void rh_append_name(GString *text, const char *name);

#endif
