#include "mpi/abi/callbacks.h"

#include "mpi/abi/elements.h"
#include "mpi/core/link.h"
#include "mpi/datatype/op.h"

#include <dlfcn.h>
#include <pthread.h>

enum {
    MOST_CALLBACKS = 512,
    MOST_ARGUMENTS = 7,
    NONE = -1,
};

typedef rh_abi_word word;
typedef word any_function(word, word, word, word, word, word, word);

/* The positions of what differs among a callback's arguments. */
typedef struct {
    int8_t count, handle, status, code;
    bool has_handle_by_address; /* as all arguments are in Fortran */
    bool returns_code;          /* in Fortran, through one more argument */
} shape;

static const shape SHAPES[] = {
    [RH_ABI_CANCEL_FUNCTION] = {2, NONE, NONE, NONE, .returns_code = true},
    [RH_ABI_CONVERSION_FUNCTION] = {6, 1, NONE, NONE, .returns_code = true},
    [RH_ABI_COPY_FUNCTION] = {6, 0, NONE, NONE, .returns_code = true},
    [RH_ABI_DELETE_FUNCTION] = {4, 0, NONE, NONE, .returns_code = true},
    [RH_ABI_EXTENT_FUNCTION] = {3, 0, NONE, NONE, .returns_code = true},
    [RH_ABI_FREE_FUNCTION] = {1, NONE, NONE, NONE, .returns_code = true},
    [RH_ABI_HANDLER_FUNCTION] = {2, 0, NONE, 1, .has_handle_by_address = true},
    [RH_ABI_QUERY_FUNCTION] = {2, NONE, 1, NONE, .returns_code = true},
    [RH_ABI_USER_FUNCTION] = {4, 3, NONE, NONE, .has_handle_by_address = true},
};

/* An entry never changes once it is counted, so only adding one takes the lock. */
static rh_abi_callback callbacks[MOST_CALLBACKS];
static int callback_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Puts the program's form of an argument in `room`, and that address in the argument's place. */
static rh_abi_elements lend(rh_abi_caller caller, rh_abi_meaning meaning, word *argument, void *room) {
    rh_abi_elements element = {meaning, 1, room, rh_abi_pointer(*argument)};
    rh_abi_copy_written_to_program(caller, &element);
    *argument = (word)room;
    return element;
}

static word call_program(const rh_abi_callback *callback, word *arguments) {
    const shape *positions = &SHAPES[callback->kind];
    rh_abi_caller caller = callback->caller;
    word handle = 0;
    int status[8] = {0};
    int code = 0;
    rh_abi_elements lent = {.meaning = RH_ABI_ERROR};
    if (positions->handle != NONE && (caller.is_fortran || positions->has_handle_by_address))
        lend(caller, callback->object, &arguments[positions->handle], &handle);
    else if (positions->handle != NONE)
        arguments[positions->handle] =
            rh_abi_to_program(caller, callback->object, (int)arguments[positions->handle]);
    if (positions->status != NONE)
        lent = lend(caller, RH_ABI_STATUS, &arguments[positions->status], status);
    if (positions->code != NONE)
        lent = lend(caller, RH_ABI_ERROR, &arguments[positions->code], &code);
    if (callback->kind == RH_ABI_HANDLER_FUNCTION)
        arguments[2] = (word) "";
    arguments[4] = callback->fifth != 0 ? callback->fifth : arguments[4];

    any_function *function = (any_function *)callback->function; /* NOLINT(performance-no-int-to-ptr) */
    word result = function(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5],
                           arguments[6]);

    rh_abi_copy_to_library(caller, &lent);
    if (!positions->returns_code)
        return 0;
    if (!caller.is_fortran)
        return rh_abi_to_library(caller, RH_ABI_ERROR, (int)result);
    int *ierror = rh_abi_pointer(arguments[positions->count]);
    *ierror = (int)rh_abi_to_library(caller, RH_ABI_ERROR, *ierror);
    return 0;
}

/* C has no closures, so each entry of `callbacks` has a function of its own. Its number is in octal. */
/* clang-format off */
#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each, n) EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3) \
                            EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
#define ALL(each) SIXTY_FOUR(each, 00) SIXTY_FOUR(each, 01) SIXTY_FOUR(each, 02) SIXTY_FOUR(each, 03) \
                  SIXTY_FOUR(each, 04) SIXTY_FOUR(each, 05) SIXTY_FOUR(each, 06) SIXTY_FOUR(each, 07)
#define DEFINE(n) \
    static word trampoline_##n(word a, word b, word c, word d, word e, word f, word g) { \
        return relay(a, b, c, d, e, f, g, n); \
    }
#define CHOOSE(n) case n: return (word)trampoline_##n;

__attribute__((noinline)) static word relay(word a, word b, word c, word d, word e, word f, word g, int index) {
    return call_program(&callbacks[index], (word[MOST_ARGUMENTS]){a, b, c, d, e, f, g});
}

ALL(DEFINE)

static word trampoline_at(int index) {
    switch (index) {
    ALL(CHOOSE)
    default:
        rh_mpi_die("gives MPI more than %d different functions to call back, which is the limit", MOST_CALLBACKS);
    }
}
/* clang-format on */

static bool are_equal(const rh_abi_callback *a, const rh_abi_callback *b) {
    return a->function == b->function && a->kind == b->kind && a->object == b->object &&
           a->fifth == b->fifth && a->caller.interface == b->caller.interface &&
           a->caller.is_fortran == b->caller.is_fortran;
}

/* Our own Fortran library defines it, and knows it by its address. */
RH_PUBLIC void mpi_conversion_fn_null_(void);

static bool is_null_conversion(word function) {
    return function == (word)mpi_conversion_fn_null_ ||
           function == (word)dlsym(RTLD_DEFAULT, "__mpi_f08_callbacks_MOD_mpi_conversion_fn_null");
}

word rh_abi_trampoline_for(rh_abi_callback callback) {
    if (callback.function == 0)
        return 0;
    if (callback.kind == RH_ABI_CONVERSION_FUNCTION && is_null_conversion(callback.function))
        return (word)mpi_conversion_fn_null_;
    if (callback.kind == RH_ABI_COPY_FUNCTION && callback.function == callback.caller.interface->dup_function)
        return (word)MPI_COMM_DUP_FN;
    pthread_mutex_lock(&lock);
    int index = 0;
    while (index < callback_count && !are_equal(&callbacks[index], &callback))
        index++;
    if (index == callback_count && index < MOST_CALLBACKS)
        callbacks[callback_count++] = callback;
    pthread_mutex_unlock(&lock);
    return trampoline_at(index);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): functions travel as words */
void rehearse_abi_extend_operation(MPI_Op op, word fifth) {
    rh_mpi_op *extended = rh_mpi_find(RH_MPI_OP, op);
    int index = 0;
    while (trampoline_at(index) != (word)extended->function)
        index++;
    rh_abi_callback callback = callbacks[index];
    callback.fifth = fifth;
    extended->function = (MPI_User_function *)rh_abi_trampoline_for(callback);
}
/* NOLINTEND(performance-no-int-to-ptr) */

void rehearse_abi_refuse_classes(void) {
    rh_mpi_die("gives the MPI:: classes a callback of its own, which they keep inside their real MPI. Build "
               "it with rehearse-mpicxx");
}
