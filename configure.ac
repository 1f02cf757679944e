AC_PREREQ([2.71])
AC_INIT([Rehearse], [0.2.0], [], [rehearse])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([dlopen], [dl])

m4_include([src/engine/find-simgrid.m4])
PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.68 gsl jansson libdw libprotobuf-c libxml-2.0 libzstd otf2 zlib], [],
  [AC_MSG_ERROR([GLib, GSL, Jansson, libdw, protobuf-c, libxml2, zstd, OTF2 and zlib are needed; on Debian, install libglib2.0-dev, libgsl-dev, libjansson-dev, libdw-dev, libprotobuf-c-dev, libxml2-dev, libzstd-dev, libopen-trace-format2-dev and zlib1g-dev])])
AC_CHECK_PROGS([PROTOC_C], [protoc-c], [no])
AS_IF([test "$PROTOC_C" = no], [AC_MSG_ERROR([protoc-c is needed; on Debian, install protobuf-c-compiler])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_CHECK_PROGS([GFORTRAN], [gfortran], [no])
AM_CONDITIONAL([HAVE_FORTRAN], [test "$GFORTRAN" != no])
AC_PATH_PROG([PYTHON3], [python3], [python3])

dnl A folder of the prefix that this Python searches, or else the one that it would search in a user's prefix.
AC_ARG_VAR([python_packages], [the folder in which to install the Python package])
AS_IF([test -z "$python_packages"], [
  AS_IF([test "$prefix" = NONE], [libraries=$ac_default_prefix/lib/], [libraries=${prefix%/}/lib/])
  python_packages='${prefix}/lib/'$("$PYTHON3" -c 'import site, sys
searched = (path.removeprefix(sys.argv@<:@1@:>@) for path in site.getsitepackages() if path.startswith(sys.argv@<:@1@:>@))
print(next(searched, "python%d.%d/site-packages" % sys.version_info@<:@:2@:>@))' "$libraries")])

dnl Other people's headers are not held to our warnings.
DEPS_CFLAGS=$(echo " $DEPS_CFLAGS" | sed 's/ -I/ -isystem /g')

dnl Without these, src/fold hands out plain malloc buffers.
AC_CHECK_FUNCS([mmap memfd_create])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNINGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wno-unused-parameter"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

dnl The hot loop spans many small files, so inlining across them pays. Only a build at -O2 gets that.
AS_CASE([" $CFLAGS "], [*" -O2 "*], [$CC -v 2>&1 | grep -q '^gcc version' && WHOLE_PROGRAM="-flto=auto -O3"])
AC_SUBST([WHOLE_PROGRAM])

dnl The loader splits its lists at a colon, and make and the shell give the others a meaning.
AS_CASE([$prefix], [*:* | *\"* | *\$* | *\`* | *\\* | *\#*],
  [AC_MSG_ERROR([the prefix cannot hold a colon, a double quote, a backquote, a backslash, a dollar or a hash sign])])

m4_include([src/record/find-mpis.m4])

dnl The benchmark of `rehearse calibrate` is built for each MPI, and asks hwloc where its ranks are.
AS_IF([test "$have_openmpi$have_mpich" != nono],
  [PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.1], [], [AC_MSG_ERROR([hwloc is needed; on Debian, install libhwloc-dev])])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test "$ac_cv_func_mmap$ac_cv_func_memfd_create" != yesyes],
  [AC_MSG_NOTICE([no mmap or no memfd_create: buffers will not be folded])])
AS_IF([test "$have_check" = no],
  [AC_MSG_NOTICE([no Check library: 'make check' needs it; on Debian, install check])])
AS_IF([test "$have_openmpi" = no],
  [AC_MSG_NOTICE([no Open MPI: its programs cannot be recorded; on Debian, install libopenmpi-dev])])
AS_IF([test "$have_mpich" = no],
  [AC_MSG_NOTICE([no MPICH: its programs cannot be recorded; on Debian, install libmpich-dev])])
AS_IF([test "$GFORTRAN" = no],
  [AC_MSG_NOTICE([no gfortran: there is no rehearse-mpifort; on Debian, install gfortran])])
