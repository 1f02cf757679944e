C     In fixed form: rank 1 puts into the last word of a window of 5 GiB.
      program large
      implicit none
      include 'mpif.h'
      integer(kind=MPI_ADDRESS_KIND) words, bytes
      integer, allocatable, volatile :: memory(:)
      integer rank, window, value, e
      logical found
      call MPI_INIT(e)
      call MPI_COMM_RANK(MPI_COMM_WORLD, rank, e)
      words = 5 * 2_8**28
      value = 1234
      allocate(memory(merge(words, 1_8, rank .eq. 0)))
      call MPI_WIN_CREATE(memory, 4 * size(memory, kind=8), 4,
     &    MPI_INFO_NULL, MPI_COMM_WORLD, window, e)
      call MPI_WIN_GET_ATTR(window, MPI_WIN_SIZE, bytes, found, e)
      call MPI_WIN_FENCE(0, window, e)
      if (rank .eq. 1) call MPI_PUT(value, 1, MPI_INTEGER, 0,
     &    words - 1, 1, MPI_INTEGER, window, e)
      call MPI_WIN_FENCE(0, window, e)
      if (rank .eq. 0) print '(i0, 1x, i0)', bytes, memory(words)
      call MPI_WIN_FREE(window, e)
      call MPI_FINALIZE(e)
      end
