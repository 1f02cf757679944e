! One program for the three Fortran bindings: compile it with -DMPIF_H, -DUSE_MPI or -DUSE_MPI_F08.
! Like the C programs, it runs one case on 4 ranks, checks what it receives, and prints "passed".

#ifdef USE_MPI_F08
#define HANDLE(kind) type(kind)
#define STATUS_VARIABLE type(MPI_Status) :: status
#define STATUS_SOURCE status%MPI_SOURCE
#else
#define HANDLE(kind) integer
#define STATUS_VARIABLE integer :: status(MPI_STATUS_SIZE)
#define STATUS_SOURCE status(MPI_SOURCE)
#endif

program bindings
    use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
#if defined(USE_MPI_F08)
    use mpi_f08
#elif defined(USE_MPI)
    use mpi
#endif
    implicit none
#ifdef MPIF_H
    include 'mpif.h'
#endif
    integer, parameter :: ranks = 4, go = 99
    integer :: rank, next, previous, e
    HANDLE(MPI_Comm) :: world
    character(len=32) :: name

    call MPI_Init(e)
    world = MPI_COMM_WORLD
    call MPI_Comm_rank(world, rank, e)
    next = mod(rank + 1, ranks)
    previous = mod(rank + ranks - 1, ranks)
    call get_command_argument(1, name)
    select case (name)
    case ('messages')
        call datatypes_and_null_peers()
        call persistent()
        if (rank == 0) call outcomes()
        if (rank > 0) call send_when_told()
    case ('collectives')
        call collectives()
    case ('windows')
        call windows()
    case ('file_io')
        call file_io()
    case default
        call check(.false., 'the name of the case')
    end select
#ifdef USE_MPI_F08
    call MPI_Finalize()
#else
    call MPI_Finalize(e)
#endif
    if (rank == 0) print '(a)', 'passed'

contains

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(len=*), intent(in) :: what
        if (holds) return
        print '(a, i0, 2a)', 'wrong on rank ', rank, ': ', what
        call MPI_Abort(world, 99, e)
    end subroutine

    ! A row of a matrix goes along a line of ranks, which has nobody beyond its ends.
    subroutine datatypes_and_null_peers()
        double precision :: matrix(5, 6), row(6)
        HANDLE(MPI_Datatype) :: strided
        STATUS_VARIABLE
        integer :: left, right
        left = merge(previous, MPI_PROC_NULL, rank > 0)
        right = merge(next, MPI_PROC_NULL, rank < ranks - 1)
        matrix = -2
        matrix(1, :) = rank
        row = -1
        call MPI_Type_vector(6, 1, 5, MPI_DOUBLE_PRECISION, strided, e)
        call MPI_Type_commit(strided, e)
        call MPI_Sendrecv(matrix, 1, strided, right, 0, row, 6, MPI_DOUBLE_PRECISION, left, 0, world, status, e)
        call MPI_Type_free(strided, e)
        call check(all(nint(row) == rank - 1) .and. STATUS_SOURCE == left, 'the row')
    end subroutine

    subroutine persistent()
        integer, asynchronous :: outgoing(5), incoming(5)
        HANDLE(MPI_Request) :: requests(2)
        integer :: round
        call MPI_Recv_init(incoming, 5, MPI_INTEGER, previous, 1, world, requests(1), e)
        call MPI_Ssend_init(outgoing, 5, MPI_INTEGER, next, 1, world, requests(2), e)
        do round = 1, 3
            outgoing = round * rank
            call MPI_Startall(2, requests, e)
            call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
            call check(all(incoming == round * previous), 'a persistent receive')
        end do
        call MPI_Request_free(requests(1), e)
        call MPI_Request_free(requests(2), e)
    end subroutine

    ! Rank r sends r integers with tag 10 + r.
    subroutine send_when_told()
        integer :: values(ranks)
        call MPI_Recv(values, 0, MPI_INTEGER, 0, go, world, MPI_STATUS_IGNORE, e)
        values = rank
        call MPI_Send(values, rank, MPI_INTEGER, 0, 10 + rank, world, e)
    end subroutine

    ! A wildcard takes rank 3's message, MPI_Waitany rank 2's, and a spin rank 1's.
    subroutine outcomes()
        integer, asynchronous :: from_1(8), from_2(8), from_3(8)
        HANDLE(MPI_Request) :: requests(2)
        STATUS_VARIABLE
        integer :: nothing(1), chosen, i
        logical :: done
        call MPI_Send(nothing, 0, MPI_INTEGER, 3, go, world, e)
        call MPI_Recv(from_3, 8, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, world, MPI_STATUS_IGNORE, e)
        call MPI_Irecv(from_1, 8, MPI_INTEGER, 1, 11, world, requests(1), e)
        call MPI_Irecv(from_2, 8, MPI_INTEGER, 2, 12, world, requests(2), e)
        do i = 1, 7
            call MPI_Test(requests(2), done, status, e)
            call check(.not. done, 'an early test')
        end do
        call MPI_Send(nothing, 0, MPI_INTEGER, 2, go, world, e)
        call MPI_Waitany(2, requests, chosen, status, e)
        ! The index is not checked, since MPICH 4.0.2's mpi_f08 counts it from 0.
        call check(STATUS_SOURCE == 2, 'the choice')
        call MPI_Send(nothing, 0, MPI_INTEGER, 1, go, world, e)
        do while (.not. done)
            call MPI_Test(requests(1), done, MPI_STATUS_IGNORE, e)
        end do
        call check(from_1(1) == 1 .and. from_2(2) == 2 .and. from_3(3) == 3, 'the three messages')
    end subroutine

    subroutine collectives()
        integer, parameter :: counts(ranks) = [1, 2, 3, 4], starts(ranks) = [0, 1, 3, 6], ones(ranks) = 1
        integer, asynchronous :: values(10)
        integer :: swapped(ranks)
        HANDLE(MPI_Comm) :: half
        HANDLE(MPI_Request) :: request
        HANDLE(MPI_Datatype) :: types(ranks)
        call MPI_Comm_split(world, mod(rank, 2), -rank, half, e)
        values = rank
        call MPI_Allreduce(MPI_IN_PLACE, values, 10, MPI_INTEGER, MPI_SUM, half, e)
        call check(all(values == 2 + 2 * mod(rank, 2)), 'the sum in place')
        values = rank
        call MPI_Ibcast(values, 7, MPI_INTEGER, 0, half, request, e)
        call MPI_Wait(request, MPI_STATUS_IGNORE, e)
        call check(values(7) == 2 + mod(rank, 2), 'the broadcast')
        call MPI_Comm_free(half, e)
        values = rank
        call MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, counts, starts, MPI_INTEGER, world, e)
        call check(all(values == [0, 1, 1, 2, 2, 2, 3, 3, 3, 3]), 'the gathering in place')
        values = rank
        types = MPI_INTEGER
        call MPI_Alltoallw(values, ones, [0, 4, 8, 12], types, swapped, ones, [0, 4, 8, 12], types, world, e)
        call check(all(swapped == [0, 1, 2, 3]), 'the all-to-all')
    end subroutine

    ! Each kind of synchronisation once, with an operation on the next rank.
    subroutine windows()
        integer(kind=MPI_ADDRESS_KIND), parameter :: bytes = 64, start = 0
        integer, pointer, volatile :: memory(:)
        integer, asynchronous :: outgoing(8), incoming(8)
        type(c_ptr) :: base
        HANDLE(MPI_Win) :: window
        HANDLE(MPI_Group) :: everyone, origin, destination
        outgoing = rank
        call MPI_Win_allocate(bytes, 4, MPI_INFO_NULL, world, base, window, e)
        call c_f_pointer(base, memory, [16])
        call MPI_Win_fence(0, window, e)
        call MPI_Put(outgoing, 8, MPI_INTEGER, next, start, 8, MPI_INTEGER, window, e)
        call MPI_Win_fence(MPI_MODE_NOSUCCEED, window, e)
        call check(all(memory(1:8) == previous), 'the put')

        call MPI_Comm_group(world, everyone, e)
        call MPI_Group_incl(everyone, 1, [previous], origin, e)
        call MPI_Group_incl(everyone, 1, [next], destination, e)
        call MPI_Win_post(origin, 0, window, e)
        call MPI_Win_start(destination, 0, window, e)
        call MPI_Accumulate(outgoing, 4, MPI_INTEGER, next, start, 4, MPI_INTEGER, MPI_SUM, window, e)
        call MPI_Win_complete(window, e)
        call MPI_Win_wait(window, e)
        call check(all(memory(1:4) == 2 * previous), 'the accumulation')
        call MPI_Barrier(world, e)

        call MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window, e)
        call MPI_Get(incoming, 2, MPI_INTEGER, next, start + 3, 2, MPI_INTEGER, window, e)
        call MPI_Win_unlock(next, window, e)
        call check(all(incoming(1:2) == [2 * rank, rank]), 'the get')
        call MPI_Barrier(world, e)

        call MPI_Win_lock_all(0, window, e)
        call MPI_Fetch_and_op(outgoing, incoming, MPI_INTEGER, next, start + 7, MPI_SUM, window, e)
        call MPI_Win_flush(next, window, e)
        call check(incoming(1) == rank, 'the fetch')
        call MPI_Win_unlock_all(window, e)
        call MPI_Win_free(window, e)
    end subroutine

    ! The length of the file's name is a hidden argument, which a recorder must pass on.
    subroutine file_io()
        HANDLE(MPI_File) :: file
        logical :: exists
        call MPI_File_open(world, 'from-fortran.dat', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file, e)
        call MPI_File_write_at_all(file, int(4 * rank, MPI_OFFSET_KIND), [rank], 1, MPI_INTEGER, MPI_STATUS_IGNORE, e)
        call MPI_File_close(file, e)
        inquire (file='from-fortran.dat', exist=exists)
        call check(exists, 'the name of the file')
    end subroutine

end program
