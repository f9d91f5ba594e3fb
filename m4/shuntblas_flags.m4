# SHUNTBLAS_ADD_CFLAGS(VARIABLE, FLAGS)
# Appends to VARIABLE each of FLAGS that the C compiler accepts without complaint.
AC_DEFUN([SHUNTBLAS_ADD_CFLAGS], [
for shuntblas_flag in $2; do
  AC_MSG_CHECKING([whether $CC accepts $shuntblas_flag])
  shuntblas_saved_cflags=$CFLAGS
  CFLAGS="-Werror $shuntblas_flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([int answer(void); int answer(void) { return 0; }])],
    [AC_MSG_RESULT([yes]); $1="$$1 $shuntblas_flag"],
    [AC_MSG_RESULT([no])])
  CFLAGS=$shuntblas_saved_cflags
done
])
