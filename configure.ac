AC_INIT([shuntblas], [0.3.0])
AC_CONFIG_SRCDIR([include/shuntblas.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

SHUNTBLAS_ADD_CFLAGS([WARNING_CFLAGS],
  [-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

dnl Gather all that is missing, so that one visit to the package manager is enough.
missing=
AC_CHECK_HEADER([CL/cl_icd.h], [], [missing="$missing opencl-c-headers"],
  [#define CL_TARGET_OPENCL_VERSION 120])
AC_CHECK_HEADER([xxhash.h], [], [missing="$missing libxxhash-dev"])
dnl The archive, so that the preloaded library brings no other shared object into a program.
AC_CHECK_LIB([:libinih.a], [ini_parse_stream], [:], [missing="$missing libinih-dev"])
AS_IF([test -n "$missing"],
  [AC_MSG_ERROR([missing packages (by their Debian names):$missing])])

AC_CHECK_SIZEOF([void *])
AC_C_BIGENDIAN
AS_IF([test "$ac_cv_sizeof_void_p" != 8 || test "$ac_cv_c_bigendian" != no],
  [AC_MSG_ERROR([shuntblas needs a 64-bit little-endian target, such as x86-64 or AArch64])])

dnl Tests, examples and benchmarks are ordinary BLAS programs; the libraries need none of this.
missing_for_tests=
AC_CHECK_HEADER([cblas.h], [], [missing_for_tests="$missing_for_tests libopenblas-dev"])
AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [:],
  [missing_for_tests="$missing_for_tests libcmocka-dev"])
AS_IF([test -n "$missing_for_tests"],
  [AC_MSG_WARN(['make check' also needs (by their Debian names):$missing_for_tests])])

dnl The command and the library find each other relative to themselves, so that an installed tree
dnl can be moved.
way_between() (
  test "$prefix" = NONE && prefix=$ac_default_prefix
  test "$exec_prefix" = NONE && exec_prefix=$prefix
  eval "exec_prefix=\"$exec_prefix\""
  eval "realpath -ms --relative-to=\"$1\" \"$2\"")
AC_DEFINE_UNQUOTED([BINDIR_TO_LIBDIR], ["$(way_between "$bindir" "$libdir")"],
  [The way from bindir to libdir.])
AC_DEFINE_UNQUOTED([LIBDIR_TO_BINDIR], ["$(way_between "$libdir" "$bindir")"],
  [The way from libdir to bindir.])

AC_CONFIG_FILES([Makefile shuntcblas.pc:src/abi/link/shuntcblas.pc.in])
AC_OUTPUT
