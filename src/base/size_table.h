/* A cost or a factor that depends on a message's size, written "size:a:b;size:a:b" for a + b * size. */
#ifndef RH_BASE_SIZE_TABLE_H
#define RH_BASE_SIZE_TABLE_H

#include "base/error.h"

G_BEGIN_DECLS

typedef struct {
    double above; /* the row holds for sizes strictly above this */
    double constant, per_byte;
} rh_size_row;

typedef struct {
    rh_size_row *rows; /* in increasing order */
    size_t count;
} rh_size_table;

/* Rows have up to `values` numbers after their size: 1 for factors, 2 for costs. Replaces the table's rows.
 */
bool rh_size_table_parse(rh_size_table *table, const char *text, int values, const char *what, rh_place place,
                         GError **error);
void rh_size_table_set_constant(rh_size_table *table, double value);
void rh_size_table_clear(rh_size_table *table);

/* 1 for sizes that no row covers. */
double rh_size_table_factor(const rh_size_table *table, double bytes);

/* The first row also serves the sizes below it. Fitted lines can dip below zero, which counts as zero. */
double rh_size_table_cost(const rh_size_table *table, double bytes);

G_END_DECLS

#endif
