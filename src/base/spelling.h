/* Matching names as people type them. */
#ifndef RH_BASE_SPELLING_H
#define RH_BASE_SPELLING_H

#include <stdbool.h>

/* Ignores letter case, and takes '_' for '-'. */
bool rh_same_name(const char *a, const char *b);

/* Finds the name that a mistyped one most resembles. Start from {.typed = ...} and offer each name. */
typedef struct {
    const char *typed;
    const char *nearest; /* NULL while none is close */
    int distance;
} rh_suggestion;

void rh_suggestion_offer(rh_suggestion *suggestion, const char *name);

/* "; did you mean 'NAME'?", or an empty string. The caller frees it. */
char *rh_suggestion_text(const rh_suggestion *suggestion);

#endif
