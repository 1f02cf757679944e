dnl A recorder needs only its MPI's header: it binds to the library that the recorded program has loaded.
PKG_CHECK_MODULES([OPENMPI], [ompi-c], [have_openmpi=yes], [have_openmpi=no])
PKG_CHECK_MODULES([MPICH], [mpich], [have_mpich=yes], [have_mpich=no])
OPENMPI_CFLAGS=$(echo " $OPENMPI_CFLAGS" | sed 's/ -I/ -isystem /g')
MPICH_CFLAGS=$(echo " $MPICH_CFLAGS" | sed 's/ -I/ -isystem /g')
AM_CONDITIONAL([HAVE_OPENMPI], [test "$have_openmpi" = yes])
AM_CONDITIONAL([HAVE_MPICH], [test "$have_mpich" = yes])
