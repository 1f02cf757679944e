/* The sizes of one rank's datatypes. Ids recur, so the file's table is only where they start. */
#ifndef RH_TRACE_DUMPI_TYPES_H
#define RH_TRACE_DUMPI_TYPES_H

#include "trace/dumpi/stream.h"

typedef struct {
    GArray *listed, *current;
    bool has_unknown; /* the size of a type was needed that the file does not give */
} rh_dumpi_types;

void rh_dumpi_types_init(rh_dumpi_types *types, rh_bytes table);
void rh_dumpi_types_clear(rh_dumpi_types *types);

void rh_dumpi_types_define(rh_dumpi_types *types, const rh_dumpi_record *constructor);

/* A size past every limit stays past them. */
uint64_t rh_dumpi_bytes(rh_dumpi_types *types, int64_t count, int64_t type);

#endif
