# The level-3 entry points and shuntblas.h, for both libraries.
noinst_LTLIBRARIES += libentry.la
libentry_la_CFLAGS = $(library_cflags)
libentry_la_SOURCES = \
    src/abi/control.c src/abi/double.c src/abi/double_complex.c src/abi/gemm.inc \
    src/abi/rank_2k.inc src/abi/rank_k.inc src/abi/routines.inc src/abi/single.c \
    src/abi/single_complex.c src/abi/spellings.inc src/abi/symmetric.inc src/abi/triangular.inc \
    src/abi/entry.c src/abi/entry.h src/abi/level3.c src/abi/level3.h src/abi/trampoline.c \
    src/abi/trampoline.h src/abi/gemm_batch.inc src/abi/gemm_strided.inc src/abi/gemmt.inc \
    src/abi/groups.c src/abi/groups.h src/abi/load.c

# Raise the first number when a name is added to or taken from the exports (see libtool's manual).
# Our threads outlive any dlclose, hence nodelete. src/base/node.c says why initfirst.
library_ldflags = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,initfirst -Wl,--as-needed

src/abi/lapack_entries.c: src/abi/lapack.awk src/lapack/routines.def
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $(srcdir)/src/abi/lapack.awk \
	    $(srcdir)/src/lapack/routines.def > $@.new && mv $@.new $@
EXTRA_DIST += src/abi/lapack.awk
CLEANFILES += src/abi/lapack_entries.c

# With -Bsymbolic-functions, dgemm leads to our own dgemm_ and not to a wrapper's.
lib_LTLIBRARIES += libshuntblas.la
libshuntblas_la_SOURCES = \
    src/abi/bare_names.c src/abi/bare_names.h src/abi/copy.c src/abi/dlfcn.c \
    src/abi/lapack.c src/abi/lapack.h
nodist_libshuntblas_la_SOURCES = src/abi/lapack_entries.c
libshuntblas_la_CFLAGS = $(library_cflags)
libshuntblas_la_LIBADD = libentry.la libcore.la
libshuntblas_la_LDFLAGS = $(library_ldflags) -Wl,-Bsymbolic-functions \
    -Wl,--version-script=$(srcdir)/src/abi/preload.map
EXTRA_libshuntblas_la_DEPENDENCIES = src/abi/preload.map

include src/abi/link/local.mk
