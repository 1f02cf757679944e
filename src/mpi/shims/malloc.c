/* Preloaded for --fold-above alone. Whatever is not folded goes to the C library's own allocator. */
#include "mpi/core/shared_malloc.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

enum {
    PAGE_BYTES = 4096
};

/* NOLINTBEGIN: these are the C library's names */
extern void *__libc_malloc(size_t bytes);
extern void *__libc_calloc(size_t count, size_t bytes);
extern void *__libc_realloc(void *block, size_t bytes);
extern void *__libc_memalign(size_t alignment, size_t bytes);
extern void __libc_free(void *block);

RH_PUBLIC void *malloc(size_t bytes) {
    void *folded = rehearse_fold_if_large(bytes);
    return folded != NULL ? folded : __libc_malloc(bytes);
}

RH_PUBLIC void *calloc(size_t count, size_t bytes) {
    size_t total = 0;
    void *folded = __builtin_mul_overflow(count, bytes, &total) ? NULL : rehearse_fold_if_large(total);
    return folded != NULL ? folded : __libc_calloc(count, bytes);
}

RH_PUBLIC void *memalign(size_t alignment, size_t bytes) {
    void *folded = alignment <= PAGE_BYTES ? rehearse_fold_if_large(bytes) : NULL;
    return folded != NULL ? folded : __libc_memalign(alignment, bytes);
}

RH_PUBLIC void *aligned_alloc(size_t alignment, size_t bytes) {
    return memalign(alignment, bytes);
}

RH_PUBLIC int posix_memalign(void **block, size_t alignment, size_t bytes) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    *block = memalign(alignment, bytes);
    return *block != NULL ? 0 : ENOMEM;
}

RH_PUBLIC void free(void *block) {
    if (rehearse_folded_size(block) > 0)
        rehearse_shared_free(block);
    else
        __libc_free(block);
}

/* The C library has no second name for this one. */
RH_PUBLIC size_t malloc_usable_size(void *block) {
    size_t folded = rehearse_folded_size(block);
    return folded > 0 ? folded
                      : (__extension__(size_t(*)(void *)) dlsym(RTLD_NEXT, "malloc_usable_size"))(block);
}

/* A private block that grows stays private, since the program has put something in it. */
RH_PUBLIC void *realloc(void *block, size_t bytes) {
    if (block != NULL && rehearse_folded_size(block) == 0)
        return __libc_realloc(block, bytes);
    void *moved = malloc(bytes);
    if (moved != NULL)
        free(block);
    return moved;
}
/* NOLINTEND */
