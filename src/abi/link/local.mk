# libshuntcblas: level 3 as in the preload library, and stubs that forward the rest of CBLAS.
src/abi/link/stubs.c: src/abi/link/stubs.awk src/abi/link/forwarded.txt
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $(srcdir)/src/abi/link/stubs.awk \
	    $(srcdir)/src/abi/link/forwarded.txt > $@.new && mv $@.new $@
EXTRA_DIST += src/abi/link/stubs.awk src/abi/link/forwarded.txt src/abi/link/link.map
CLEANFILES += src/abi/link/stubs.c

lib_LTLIBRARIES += libshuntcblas.la
libshuntcblas_la_SOURCES = src/abi/link/forward.h src/abi/link/extensions.c
nodist_libshuntcblas_la_SOURCES = src/abi/link/stubs.c
libshuntcblas_la_CFLAGS = $(library_cflags)
libshuntcblas_la_LIBADD = libentry.la libcore.la
libshuntcblas_la_LDFLAGS = $(library_ldflags) -Wl,--version-script=$(srcdir)/src/abi/link/link.map
EXTRA_libshuntcblas_la_DEPENDENCIES = src/abi/link/link.map

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = shuntcblas.pc
