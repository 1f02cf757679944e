/* Cuts GOAL's text into tokens, line by line, without its comments. */
#ifndef RH_TRACE_GOAL_SCANNER_H
#define RH_TRACE_GOAL_SCANNER_H

#include "base/lines.h"

#include <string.h>

/* A name, a number with any sign and fraction, or one other character. It has no length at the line's end. */
typedef struct {
    const char *text;
    int length;
} rh_goal_token;

typedef struct {
    rh_lines lines;
    const char *rest;
    rh_goal_token token;   /* the current one; it lasts until the next line */
    uint64_t comment_line; /* where the comment began that is still open, or 0 */
} rh_goal_scanner;

/* Goes to the first token of the next line that has any. False at the end, or with `error` set. */
bool rh_goal_next_line(rh_goal_scanner *scanner, GError **error);

void rh_goal_next_token(rh_goal_scanner *scanner);

/* `word` is in lower case, and the token may be in any. */
__attribute__((always_inline)) static inline bool rh_goal_token_is(rh_goal_token token, const char *word) {
    size_t length = strlen(word);
    if ((size_t)token.length != length)
        return false;
    for (size_t i = 0; i < length; i++) {
        if (token.text[i] != word[i] &&
            !(word[i] >= 'a' && word[i] <= 'z' && token.text[i] == word[i] - 'a' + 'A'))
            return false;
    }
    return true;
}

static inline bool rh_goal_token_is_name(rh_goal_token token) {
    return token.length > 0 && (g_ascii_isalpha(*token.text) || *token.text == '_');
}

/* Passes the current token if it is that word. */
__attribute__((always_inline)) static inline bool rh_goal_take(rh_goal_scanner *scanner, const char *word) {
    bool is_there = rh_goal_token_is(scanner->token, word);
    if (is_there)
        rh_goal_next_token(scanner);
    return is_there;
}

/* Says what was expected in place of the current token, and is false. */
bool rh_goal_refuse_token(const rh_goal_scanner *scanner, const char *expected, GError **error);

/* Passes a whole number from `least`, which is -1 or more, to `most`. The error calls it `what`. */
bool rh_goal_take_number(rh_goal_scanner *scanner, const char *what, int64_t least, int64_t most,
                         int64_t *value, GError **error);

#endif
