/* The memory that the simulator and all its ranks share. Each maps it at its own address, so things in it are
 * named by offset. One process runs at a time, so it needs no lock. */
#ifndef RH_CHANNEL_ARENA_H
#define RH_CHANNEL_ARENA_H

#include <stddef.h>
#include <stdint.h>

/* 0 names nothing. */
typedef uint64_t rh_offset;

enum {
    RH_SIZE_CLASSES = 256
};

/* Lies at the start of the memory. */
typedef struct {
    uint64_t bytes, used;
    rh_offset unused[RH_SIZE_CLASSES];
} rh_arena;

/* The first `reserved` bytes, which hold the rh_arena, are never handed out. */
void rh_arena_init(rh_arena *arena, uint64_t bytes, uint64_t reserved);

/* Aligned for any type, and not cleared. NULL when the arena is full. */
void *rh_arena_take(rh_arena *arena, uint64_t bytes);
void rh_arena_return(rh_arena *arena, void *block);

static inline void *rh_arena_at(rh_arena *arena, rh_offset offset) {
    return offset != 0 ? (char *)arena + offset : NULL;
}

static inline rh_offset rh_arena_offset(const rh_arena *arena, const void *block) {
    return block != NULL ? (rh_offset)((const char *)block - (const char *)arena) : 0;
}

#endif
