/* The arguments of one call, as the program gives them and as our library gets them. */
#ifndef RH_MPI_ABI_ARGUMENTS_H
#define RH_MPI_ABI_ARGUMENTS_H

#include "mpi/abi/elements.h"

/* It lives on the stack of its call. The caller sets the first four fields. */
typedef struct {
    const rh_abi_signature *signature;
    rh_abi_caller caller;
    const void *return_address;
    const rh_abi_word *given;

    rh_abi_word passed[RH_ABI_MOST_ARGUMENTS];
    rh_abi_elements copies[RH_ABI_MOST_ARGUMENTS]; /* `librarys` is NULL where there is no copy */
    const char *lacking;                           /* the name of a given handle that our library lacks */
    int code;                                      /* our library's, where it is not the function's result */
    size_t room_used;
    _Alignas(rh_abi_word) char room[1024]; /* for the copies that fit */
} rh_abi_arguments;

/* Fills `passed`. rh_abi_arguments_finish must follow. */
void rh_abi_arguments_translate(rh_abi_arguments *arguments);

/* Gives the program what the call has written, and frees the copies. */
void rh_abi_arguments_finish(rh_abi_arguments *arguments);

/* An integer or a handle that the call reads, as our library gets it. */
int rh_abi_passed_integer(const rh_abi_arguments *arguments, int position);

#endif
