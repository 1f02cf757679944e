#include "mpi/file/layout.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define LAST_OFFSET ((double)RH_MOST_FILE_BYTES)

/* Makes `last` cover the next run too, if that continues it or its stride. */
static bool extend(rh_mpi_strided_runs *last, MPI_Offset start, MPI_Offset bytes) {
    if (last->count == 1 && last->start + last->bytes == start) {
        last->bytes += bytes;
        return true;
    }
    if (last->bytes != bytes || (last->count > 1 && last->start + last->count * last->stride != start))
        return false;
    last->stride = (start - last->start) / last->count;
    last->count++;
    return true;
}

static void add_runs(rh_mpi_layout *layout, MPI_Offset start, MPI_Offset bytes, MPI_Offset count,
                     MPI_Offset stride) {
    if (bytes == 0 || count == 0)
        return;
    if (stride == bytes) {
        bytes *= count;
        count = 1;
    }
    if (count > 1 || layout->count == 0 || !extend(&layout->list[layout->count - 1], start, bytes)) {
        if (layout->count == layout->room) {
            layout->room = 2 * layout->room + 1;
            layout->list = rh_mpi_resize(layout->list, layout->room, sizeof *layout->list);
        }
        layout->list[layout->count++] = (rh_mpi_strided_runs){start, bytes, count, stride, layout->size};
    }
    layout->size += bytes * count;
}

static void add_piece(rh_mpi_layout *layout, const rh_mpi_piece *piece, MPI_Offset origin) {
    const rh_mpi_type *type = piece->type;
    MPI_Offset extent = rh_mpi_extent(type);
    MPI_Offset start = origin + piece->displacement;
    if (type->size == 0 || piece->length == 0)
        return;
    if (rh_mpi_is_one_run(type, piece->length)) {
        add_runs(layout, start + type->true_lb, piece->length * type->size, piece->blocks, piece->stride);
        return;
    }
    for (MPI_Count block = 0; block < piece->blocks; block++, start += piece->stride) {
        if (type->is_dense)
            add_runs(layout, start + type->true_lb, type->size, piece->length, extent);
        for (MPI_Count element = 0; !type->is_dense && element < piece->length; element++) {
            for (size_t i = 0; i < type->piece_count; i++)
                add_piece(layout, &type->pieces[i], start + element * extent);
        }
    }
}

rh_mpi_layout rh_mpi_layout_of(const rh_mpi_type *filetype, MPI_Offset displacement) {
    rh_mpi_layout layout = {.displacement = displacement, .extent = rh_mpi_extent(filetype)};
    add_piece(&layout, &(rh_mpi_piece){(rh_mpi_type *)filetype, 0, 1, 1, 0}, 0);
    assert(layout.size == filetype->size);
    return layout;
}

void rh_mpi_layout_clear(rh_mpi_layout *layout) {
    free(layout->list);
}

static MPI_Offset last_start(const rh_mpi_strided_runs *runs) {
    return runs->start + (runs->count - 1) * runs->stride;
}

const char *rh_mpi_layout_fault(const rh_mpi_layout *layout, bool is_writable) {
    for (size_t i = 0; i < layout->count; i++) {
        const rh_mpi_strided_runs *runs = &layout->list[i];
        const rh_mpi_strided_runs *before = i > 0 ? runs - 1 : NULL;
        if (runs->start < 0)
            return "has a negative displacement";
        if ((runs->count > 1 && runs->stride < 0) || (before != NULL && runs->start < last_start(before)))
            return "has displacements that decrease";
        if (is_writable && ((runs->count > 1 && runs->stride < runs->bytes) ||
                            (before != NULL && runs->start < last_start(before) + before->bytes)))
            return "has parts that overlap, and the file is open for writing";
    }
    return layout->extent < 0 && layout->size > 0 ? "has a negative extent" : NULL;
}

bool rh_mpi_layout_reaches(const rh_mpi_layout *layout, double position) {
    double copies = layout->size > 0 ? position / (double)layout->size : 0;
    return position < LAST_OFFSET &&
           (double)layout->displacement + copies * (double)layout->extent < LAST_OFFSET;
}

rh_mpi_cursor rh_mpi_cursor_at(const rh_mpi_layout *layout, MPI_Offset position) {
    assert(layout->size > 0 && position >= 0);
    MPI_Offset within = position % layout->size;
    size_t low = 0;
    for (size_t high = layout->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(layout->list[middle].position <= within ? &low : &high) = middle;
    }
    const rh_mpi_strided_runs *runs = &layout->list[low];
    within -= runs->position;
    return (rh_mpi_cursor){layout, position / layout->size, low, within / runs->bytes, within % runs->bytes};
}

static MPI_Offset offset_of(const rh_mpi_cursor *cursor) {
    const rh_mpi_layout *layout = cursor->layout;
    const rh_mpi_strided_runs *runs = &layout->list[cursor->index];
    return layout->displacement + cursor->copy * layout->extent + runs->start + cursor->run * runs->stride +
           cursor->byte;
}

static MPI_Offset advance_within_run(rh_mpi_cursor *cursor, MPI_Offset most) {
    const rh_mpi_strided_runs *runs = &cursor->layout->list[cursor->index];
    MPI_Offset left = runs->bytes - cursor->byte;
    if (most < left) {
        cursor->byte += most;
        return most;
    }
    cursor->byte = 0;
    if (++cursor->run == runs->count) {
        cursor->run = 0;
        cursor->index = (cursor->index + 1) % cursor->layout->count;
        cursor->copy += cursor->index == 0;
    }
    return left;
}

rh_mpi_file_run rh_mpi_cursor_take(rh_mpi_cursor *cursor, MPI_Offset most) {
    const rh_mpi_layout *layout = cursor->layout;
    rh_mpi_file_run run = {offset_of(cursor), 0};
    if (layout->list->bytes == layout->size && layout->size == layout->extent) {
        *cursor = rh_mpi_cursor_at(layout, cursor->copy * layout->size + cursor->byte + most);
        run.bytes = most;
    }
    while (run.bytes < most && offset_of(cursor) == run.offset + run.bytes)
        run.bytes += advance_within_run(cursor, most - run.bytes);
    return run;
}

MPI_Offset rh_mpi_layout_offset_at(const rh_mpi_layout *layout, MPI_Offset position) {
    if (layout->size == 0)
        return layout->displacement;
    rh_mpi_cursor cursor = rh_mpi_cursor_at(layout, position);
    return offset_of(&cursor);
}

MPI_Offset rh_mpi_layout_position_at(const rh_mpi_layout *layout, MPI_Offset offset) {
    if (offset <= layout->displacement || layout->size == 0)
        return 0;
    MPI_Offset copies = layout->extent > 0 ? (offset - layout->displacement) / layout->extent + 1 : 1;
    MPI_Offset low = 0;
    for (MPI_Offset high = (MPI_Offset)fmin((double)copies * (double)layout->size, LAST_OFFSET);
         low < high;) {
        MPI_Offset middle = low + (high - low) / 2;
        if (rh_mpi_layout_offset_at(layout, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rh_footprint rh_mpi_layout_footprint(const rh_mpi_layout *layout, MPI_Offset position, MPI_Offset bytes,
                                     MPI_Offset end) {
    rh_footprint footprint = {0};
    if (layout->size == 0)
        return footprint;
    rh_mpi_cursor cursor = rh_mpi_cursor_at(layout, position);
    MPI_Offset low = INT64_MAX;
    MPI_Offset high = 0;
    while (footprint.bytes < bytes) {
        rh_mpi_file_run run = rh_mpi_cursor_take(&cursor, bytes - footprint.bytes);
        if (run.offset >= end)
            break;
        if (run.bytes > end - run.offset) {
            run.bytes = end - run.offset;
            bytes = 0;
        }
        low = run.offset < low ? run.offset : low;
        high = run.offset + run.bytes > high ? run.offset + run.bytes : high;
        footprint = (rh_footprint){footprint.bytes + run.bytes, low, high - low, footprint.pieces + 1};
    }
    return footprint;
}
