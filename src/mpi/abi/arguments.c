#include "mpi/abi/arguments.h"

#include "mpi/abi/callbacks.h"
#include "mpi/core/call.h"
#include "mpi/core/object.h"

#include <stdlib.h>
#include <string.h>

int rh_abi_passed_integer(const rh_abi_arguments *arguments, int position) {
    rh_abi_word passed = arguments->passed[position];
    return arguments->caller.is_fortran ? *(const int *)rh_abi_pointer(passed) : (int)passed;
}

/* If the communicator is invalid, its handler hears so here. */
static int query(const rh_abi_arguments *arguments, int (*function)(MPI_Comm, int *), MPI_Comm comm) {
    int answer = 0;
    rh_mpi_announce_caller(RH_C, arguments->return_address);
    return function(comm, &answer) == MPI_SUCCESS ? answer : 0;
}

/* The root is the argument before the communicator. */
static bool is_root(const rh_abi_arguments *arguments, int comm_position) {
    MPI_Comm comm = rh_abi_passed_integer(arguments, comm_position);
    return comm != MPI_COMM_NULL &&
           query(arguments, PMPI_Comm_rank, comm) == rh_abi_passed_integer(arguments, comm_position - 1);
}

static int degree_of(const rh_abi_arguments *arguments, MPI_Comm comm, bool is_inward) {
    int inward = 0;
    int outward = 0;
    switch (query(arguments, PMPI_Topo_test, comm)) {
    case MPI_CART:
        return 2 * query(arguments, PMPI_Cartdim_get, comm);
    case MPI_GRAPH:
        PMPI_Graph_neighbors_count(comm, query(arguments, PMPI_Comm_rank, comm), &inward);
        return inward;
    case MPI_DIST_GRAPH:
        PMPI_Dist_graph_neighbors_count(comm, &inward, &outward, &(int){0});
        return is_inward ? inward : outward;
    default:
        return 0;
    }
}

static bool sends_in_place(const rh_abi_arguments *arguments) {
    const rh_abi_interface *interface = arguments->caller.interface;
    return arguments->given[0] == (arguments->caller.is_fortran ? (rh_abi_word)interface->fortran->in_place
                                                                : interface->numbers->in_place);
}

static MPI_Count length_of(const rh_abi_arguments *arguments, rh_abi_parameter parameter) {
    rh_abi_length_rule rule = parameter.length_rule;
    if (rule == RH_ABI_ONE)
        return 1;
    if (rule == RH_ABI_LARGE_COUNT)
        return arguments->passed[parameter.length_position];
    if (rule == RH_ABI_COUNT)
        return rh_abi_passed_integer(arguments, parameter.length_position);
    if (rule == RH_ABI_COUNT_AT_ROOT)
        return is_root(arguments, parameter.length_position) ? rh_abi_passed_integer(arguments, 0) : 0;
    MPI_Comm comm = rh_abi_passed_integer(arguments, parameter.length_position);
    if (comm == MPI_COMM_NULL || (rule == RH_ABI_SENDERS_PEERS && sends_in_place(arguments)))
        return 0;
    if (rule == RH_ABI_IN_DEGREE || rule == RH_ABI_OUT_DEGREE)
        return degree_of(arguments, comm, rule == RH_ABI_IN_DEGREE);
    bool is_inter = query(arguments, PMPI_Comm_test_inter, comm);
    return query(arguments, is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size, comm);
}

static bool is_in_room(const rh_abi_arguments *arguments, const char *copy) {
    return (uintptr_t)copy - (uintptr_t)arguments->room < sizeof arguments->room;
}

static char *allocate(rh_abi_arguments *arguments, size_t count, size_t bytes) {
    if (count < sizeof arguments->room && count * bytes < sizeof arguments->room - arguments->room_used) {
        char *copy = arguments->room + arguments->room_used;
        arguments->room_used += (count * bytes + sizeof(rh_abi_word) - 1) & ~(sizeof(rh_abi_word) - 1);
        return copy;
    }
    /* --fold-above leaves alone only what is allocated within a call. */
    rh_mpi_frame frame = {0};
    rh_mpi_push_frame(&frame);
    char *copy = rh_mpi_allocate(count, bytes);
    rh_mpi_pop_frame(&frame);
    return copy;
}

static void note_if_lacking(rh_abi_arguments *arguments, rh_abi_meaning meaning, rh_abi_word value) {
    if (meaning != RH_ABI_DATATYPE || (value & ~0xffff) != RH_ABI_LACKING)
        return;
    const rh_abi_constant *constant = rh_abi_constant_for(arguments->caller.interface, meaning, value);
    if (constant != NULL)
        arguments->lacking = constant->name;
}

static rh_abi_word translate_value(rh_abi_arguments *arguments, rh_abi_parameter parameter,
                                   rh_abi_word given) {
    rh_abi_caller caller = {arguments->caller.interface, parameter.passing == RH_ABI_INTEGER};
    bool is_narrow = rh_abi_programs_bytes(caller, parameter.meaning) == sizeof(int);
    rh_abi_word value = rh_abi_to_library(caller, parameter.meaning, is_narrow ? (int)given : given);
    note_if_lacking(arguments, parameter.meaning, value);
    return value;
}

static rh_abi_word translate_elements(rh_abi_arguments *arguments, rh_abi_parameter parameter,
                                      rh_abi_word given, rh_abi_elements *copy) {
    rh_abi_caller caller = arguments->caller;
    rh_abi_word ignored = rh_abi_pointer_to_library(caller, parameter.meaning, given);
    if (given == 0 || ignored != given)
        return ignored;
    MPI_Count length = length_of(arguments, parameter);
    *copy =
        (rh_abi_elements){parameter.meaning, length > 0 ? (size_t)length : 0, rh_abi_pointer(given), NULL};
    copy->librarys = allocate(arguments, copy->count, rh_abi_librarys_bytes(caller, copy->meaning));
    if (parameter.passing == RH_ABI_WRITTEN || copy->meaning == RH_ABI_STATUS)
        rh_abi_mark_unwritten(caller, copy);
    if (parameter.passing == RH_ABI_WRITTEN)
        return (rh_abi_word)copy->librarys;
    rh_abi_copy_to_library(caller, copy);
    for (size_t i = 0; copy->meaning == RH_ABI_DATATYPE && i < copy->count; i++)
        note_if_lacking(arguments, copy->meaning, rh_abi_load(copy->librarys + i * sizeof(int), sizeof(int)));
    return (rh_abi_word)copy->librarys;
}

/* Fortran passes a text's room with it, so only C needs a copy. */
static rh_abi_word translate_text(rh_abi_arguments *arguments, rh_abi_word given, rh_abi_elements *copy) {
    if (given == 0 || arguments->caller.is_fortran)
        return given;
    copy->programs = rh_abi_pointer(given);
    copy->librarys = allocate(arguments, MPI_MAX_LIBRARY_VERSION_STRING, 1);
    copy->librarys[0] = '\0';
    return (rh_abi_word)copy->librarys;
}

static rh_abi_word translate(rh_abi_arguments *arguments, int position) {
    rh_abi_parameter parameter = arguments->signature->parameters[position];
    rh_abi_word given = arguments->given[position];
    switch (parameter.passing) {
    case RH_ABI_AS_IS:
        return given;
    case RH_ABI_VALUE:
    case RH_ABI_INTEGER:
        return translate_value(arguments, parameter, given);
    case RH_ABI_POINTER:
        return rh_abi_pointer_to_library(arguments->caller, parameter.meaning, given);
    case RH_ABI_TEXT:
        return translate_text(arguments, given, &arguments->copies[position]);
    case RH_ABI_READ:
    case RH_ABI_WRITTEN:
    case RH_ABI_UPDATED:
        return translate_elements(arguments, parameter, given, &arguments->copies[position]);
    default:
        return rh_abi_trampoline_for(
            (rh_abi_callback){arguments->caller, parameter.passing, parameter.meaning, given, 0});
    }
}

/* Arrays come last, since their lengths depend on other arguments. */
void rh_abi_arguments_translate(rh_abi_arguments *arguments) {
    const rh_abi_signature *signature = arguments->signature;
    memset(arguments->passed, 0, sizeof arguments->passed);
    arguments->lacking = NULL;
    arguments->room_used = 0;
    for (int i = 0; i < signature->count; i++) {
        arguments->copies[i].librarys = NULL;
        if (signature->parameters[i].length_rule == RH_ABI_ONE)
            arguments->passed[i] = translate(arguments, i);
    }
    for (int i = 0; i < signature->count; i++) {
        if (signature->parameters[i].length_rule != RH_ABI_ONE)
            arguments->passed[i] = translate(arguments, i);
    }
}

static int room_for(const rh_abi_numbers *numbers, rh_abi_meaning text) {
    if (text == RH_ABI_ERROR_STRING)
        return numbers->max_error_string;
    if (text == RH_ABI_INFO_KEY)
        return numbers->max_info_key;
    return text == RH_ABI_OBJECT_NAME ? numbers->max_object_name : numbers->max_library_version_string;
}

static void finish_text(const rh_abi_arguments *arguments, int position) {
    rh_abi_meaning meaning = arguments->signature->parameters[position].meaning;
    int room = room_for(arguments->caller.interface->numbers, meaning);
    const rh_abi_elements *copy = &arguments->copies[position];
    if (copy->librarys != NULL)
        rh_mpi_copy_text(copy->programs, copy->librarys, (size_t)room);
    int *length = meaning != RH_ABI_INFO_KEY ? rh_abi_pointer(arguments->given[position + 1]) : NULL;
    if (length != NULL && *length >= room)
        *length = room - 1;
}

void rh_abi_arguments_finish(rh_abi_arguments *arguments) {
    for (int i = 0; i < arguments->signature->count; i++) {
        rh_abi_passing passing = arguments->signature->parameters[i].passing;
        const rh_abi_elements *copy = &arguments->copies[i];
        if (passing == RH_ABI_TEXT)
            finish_text(arguments, i);
        if (copy->librarys == NULL)
            continue;
        if (passing == RH_ABI_WRITTEN)
            rh_abi_copy_written_to_program(arguments->caller, copy);
        if (passing == RH_ABI_UPDATED)
            rh_abi_copy_changed_to_program(arguments->caller, copy);
        if (!is_in_room(arguments, copy->librarys))
            free(copy->librarys);
    }
}
