#include "sim/observe/journal.h"

#include "base/scratch_file.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    BATCH = 4096
};

struct rh_journal {
    int file;
    uint64_t count, written;
    GError *failure;
    rh_entry *entries;
    rh_entry batch[BATCH];
};

rh_journal *rh_journal_new(GError **error) {
    int file = rh_scratch_file_open(error);
    if (file < 0)
        return NULL;
    rh_journal *journal = g_new0(rh_journal, 1);
    journal->file = file;
    journal->count = 1;
    return journal;
}

void rh_journal_free(rh_journal *journal) {
    if (journal->entries != NULL)
        munmap(journal->entries, journal->count * sizeof(rh_entry));
    close(journal->file);
    g_clear_error(&journal->failure);
    g_free(journal);
}

static void write_batch(rh_journal *journal) {
    if (journal->failure == NULL)
        rh_scratch_file_write(journal->file, journal->batch,
                              (journal->count - journal->written) * sizeof(rh_entry),
                              journal->written * sizeof(rh_entry), &journal->failure);
    journal->written = journal->count;
}

uint64_t rh_journal_add(rh_journal *journal, const rh_entry *entry) {
    if (journal->count - journal->written == BATCH)
        write_batch(journal);
    journal->batch[journal->count - journal->written] = *entry;
    return journal->count++;
}

bool rh_journal_close(rh_journal *journal, GError **error) {
    write_batch(journal);
    if (journal->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&journal->failure));
        return false;
    }
    rh_entry *entries = rh_scratch_file_map(journal->file, journal->count * sizeof(rh_entry), error);
    if (entries == NULL)
        return false;
    journal->entries = entries;
    for (rh_entry *entry = entries + 1; entry < entries + journal->count; entry++) {
        rh_entry *opening = &entries[entry->opening];
        if (entry->kind == RH_SPAN_ENDS)
            *entry = (rh_entry){RH_SPAN_ENDS,           .part = opening->part,   .rank = opening->rank,
                                .peer = opening->peer,  .name = opening->name,   .time = entry->time,
                                .since = opening->time, .bytes = opening->bytes, .opening = entry->opening};
        opening->is_closed = true;
        opening->activity = entry->activity;
    }
    return true;
}

const rh_entry *rh_journal_entries(const rh_journal *journal, uint64_t *count) {
    *count = journal->count;
    return journal->entries;
}
