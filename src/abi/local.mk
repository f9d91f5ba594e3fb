# The level-3 entry points and shuntblas.h, for both libraries.
noinst_LTLIBRARIES += libentry.la
libentry_la_CFLAGS = $(library_cflags)
libentry_la_SOURCES = \
    src/abi/control.c src/abi/double.c src/abi/double_complex.c src/abi/gemm.inc \
    src/abi/rank_2k.inc src/abi/rank_k.inc src/abi/routines.inc src/abi/single.c \
    src/abi/single_complex.c src/abi/spellings.inc src/abi/symmetric.inc src/abi/triangular.inc \
    src/abi/visit.c src/abi/visit.h

# Raise the first number when a name is added to or taken from the exports (see libtool's manual).
# Our threads outlive any dlclose, hence nodelete. src/base/node.c says why initfirst.
library_ldflags = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,initfirst -Wl,--as-needed

lib_LTLIBRARIES += libshuntblas.la
libshuntblas_la_SOURCES =
libshuntblas_la_LIBADD = libentry.la libcore.la
libshuntblas_la_LDFLAGS = $(library_ldflags) -Wl,--version-script=$(srcdir)/src/abi/preload.map
EXTRA_libshuntblas_la_DEPENDENCIES = src/abi/preload.map

include src/abi/link/local.mk
