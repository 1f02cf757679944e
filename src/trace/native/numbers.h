/* The numbers of the text form. What is appended parses back to the same value. Errors name `key`. */
#ifndef RH_TRACE_NATIVE_NUMBERS_H
#define RH_TRACE_NATIVE_NUMBERS_H

#include "trace/native/words.h"

bool rh_text_whole(const rh_statement *statement, const char *key, const char *text, uint64_t least,
                   uint64_t most, uint64_t *value);
bool rh_text_size(const rh_statement *statement, const char *key, const char *text, uint64_t *bytes);

/* `unit` is NULL where it is joined to the number. */
bool rh_text_amount(const rh_statement *statement, const char *text, const char *unit, double *amount,
                    bool *is_time);

/* These add to an array of uint64_t, and edit the text. Whole numbers may come as ranges. */
bool rh_text_wholes(const rh_statement *statement, const char *key, char *text, uint64_t least, uint64_t most,
                    GArray *values);
bool rh_text_sizes(const rh_statement *statement, const char *key, char *text, GArray *values);

void rh_append_whole(GString *text, uint64_t value);
void rh_append_decimal(GString *text, double value);
void rh_append_amount(GString *text, double amount, bool is_time);
void rh_append_ranges(GString *text, const int32_t *ranks, int count);

#endif
