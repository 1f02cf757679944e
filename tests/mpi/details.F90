! What Fortran does otherwise than C, on 4 ranks. Compile it as bindings.F90, and link it with details_in_c.c.
! It prints the same under every MPI.
#ifdef USE_MPI_F08
#define HANDLE(kind) type(kind)
#define NUMBER(handle) handle%MPI_VAL
#define STATUSES(name, count) type(MPI_Status) :: name(count)
#else
#define HANDLE(kind) integer
#define NUMBER(handle) handle
#define STATUSES(name, count) integer :: name(MPI_STATUS_SIZE, count)
#endif

module common
#if defined(USE_MPI_F08)
    use mpi_f08
#elif defined(USE_MPI)
    use mpi
#endif
    implicit none
#ifdef MPIF_H
    include 'mpif.h'
#endif
    integer, parameter :: address = MPI_ADDRESS_KIND
    integer :: rank, next, previous, e
contains
    subroutine show(label, numbers)
        character(len=*), intent(in) :: label
        integer(address), intent(in) :: numbers(:)
        print '(i0, 2a, *(1x, i0))', rank, ': ', label, numbers
        flush (6)
    end subroutine

    subroutine on_delete(window, keyval, value, state, code)
        HANDLE(MPI_Win) :: window
        integer :: keyval, code
        integer(address) :: value, state
        call show('deletes', [value, state])
        code = MPI_SUCCESS
    end subroutine
end module

program details
    use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
    use common
    implicit none
    call MPI_Init(e)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
    next = mod(rank + 1, 4)
    previous = mod(rank + 3, 4)
    call attributes()
    call shared_memory()
    call texts()
    call indices_and_sentinels()
    call units()
    call MPI_Finalize(e)
contains
    subroutine attributes()
        integer, volatile :: memory(10)
        integer :: keyval, from_c, made_in_c
        integer(address) :: bytes, unit, value, base, start, bound
        logical :: is_set
        HANDLE(MPI_Win) :: window, other
        memory = 0
        call MPI_Win_create(memory, 40_address, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, e)
        bytes = -1
        unit = -1
        bound = -1
        call MPI_Win_get_attr(window, MPI_WIN_SIZE, bytes, is_set, e)
        call MPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, unit, is_set, e)
        call MPI_Win_get_attr(window, MPI_WIN_BASE, base, is_set, e)
        call MPI_Get_address(memory, start, e)
        call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, bound, is_set, e)
        call show('predefined', [bytes, unit, base - start, min(bound, 32767_address)])
        call MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_delete, keyval, 77_address, e)
        call MPI_Win_set_attr(window, keyval, 2_address**40 + rank, e)
        call use_in_c(NUMBER(window), keyval, from_c, made_in_c)
        call MPI_Win_get_attr(window, from_c, value, is_set, e)
        call show('from C', [value, int(memory(3), address)])
        NUMBER(other) = made_in_c
        call MPI_Win_get_attr(other, MPI_WIN_SIZE, bytes, is_set, e)
        call show('made in C', [bytes])
        call MPI_Win_free(other, e)
        call MPI_Win_free(window, e)
        if (window /= MPI_WIN_NULL) error stop
    end subroutine

    subroutine shared_memory()
        type(c_ptr) :: base
        integer, pointer, volatile :: theirs(:), own(:)
        integer(address) :: bytes
        integer :: unit
        HANDLE(MPI_Win) :: window
#ifdef USE_MPI_F08
        call MPI_Win_allocate_shared(8_address, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, window)
#elif defined(USE_MPI)
        call MPI_Win_allocate_shared(8_address, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, window, e)
#else
        call MPI_Win_allocate_shared_cptr(8_address, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, window, e)
#endif
        call c_f_pointer(base, own, [2])
        call MPI_Win_shared_query(window, next, bytes, unit, base, e)
        call c_f_pointer(base, theirs, [2])
        call MPI_Win_fence(0, window, e)
        theirs = [rank, unit]
        call MPI_Win_fence(0, window, e)
        call show('shared', [bytes, int(own, address)])
        call MPI_Win_free(window, e)
        call MPI_Alloc_mem(8_address, MPI_INFO_NULL, base, e)
        call c_f_pointer(base, own, [2])
        own = 1
        call MPI_Free_mem(own, e)
    end subroutine

    subroutine texts()
        character(len=MPI_MAX_OBJECT_NAME) :: name
        character(len=12) :: value
        integer :: length
        logical :: is_set
        HANDLE(MPI_Info) :: info
        name = repeat('x', len(name))
        value = repeat('x', len(value))
        call MPI_Comm_set_name(MPI_COMM_SELF, 'only me   ', e)
        call MPI_Comm_get_name(MPI_COMM_SELF, name, length, e)
        call MPI_Info_create(info, e)
        call MPI_Info_set(info, '  key ', ' a value  ', e)
        call MPI_Info_get(info, 'key', len(value), value, is_set, e)
        call show('[' // trim(name) // '][' // value // ']', int([length, merge(1, 0, is_set)], address))
    end subroutine

    subroutine indices_and_sentinels()
        integer, volatile :: incoming
        integer :: chosen, none, count, indices(2), coordinates(2), sizes(2)
        integer(address) :: start(1), lower, extent
        logical :: periods(2)
        HANDLE(MPI_Request) :: requests(2)
        HANDLE(MPI_Datatype) :: absolute, long
        HANDLE(MPI_Comm) :: grid
        STATUSES(statuses, 2)
        call MPI_Get_address(incoming, start(1), e)
        call MPI_Type_create_hindexed(1, [1], start, MPI_INTEGER, absolute, e)
        call MPI_Type_commit(absolute, e)
        requests(1) = MPI_REQUEST_NULL
        call MPI_Irecv(MPI_BOTTOM, 1, absolute, previous, 0, MPI_COMM_WORLD, requests(2), e)
        call MPI_Send(rank, 1, MPI_INTEGER, next, 0, MPI_COMM_WORLD, e)
        call MPI_Waitany(2, requests, chosen, MPI_STATUS_IGNORE, e)
        call MPI_Waitany(2, requests, none, MPI_STATUS_IGNORE, e)
        call MPI_Irecv(count, 0, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, requests(1), e)
        call MPI_Waitsome(2, requests, count, indices, statuses, e)
        call show('indices', int([incoming, chosen, none - MPI_UNDEFINED, count, indices(1)], address))
        call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 2], [.false., .true.], .false., grid, e)
        call MPI_Cart_get(grid, 2, sizes, periods, coordinates, e)
        call MPI_Type_create_resized(MPI_INTEGER, -8_address, 2_address**33, long, e)
        call MPI_Type_get_extent(long, lower, extent, e)
        call show('grid', [int([merge(1, 0, periods), coordinates], address), lower, extent])
    end subroutine

    subroutine units()
        integer :: back
        open (10, file='unit' // achar(48 + rank), status='replace')
        write (10, *) rank
        call MPI_Barrier(MPI_COMM_WORLD, e)
        rewind (10)
        read (10, *) back
        close (10, status='delete')
        call show('unit', [int(back, address)])
    end subroutine
end program
