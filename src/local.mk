# The kernels and the profiles are compiled into the library as text.
kernel_paths =
profile_paths =
embed = $(SHELL) $(srcdir)/src/base/embed.sh

embedded_kernels.c: src/base/embed.sh $(kernel_paths)
	$(AM_V_GEN)$(embed) embedded_kernels $(srcdir) $(kernel_paths) > $@.new && mv $@.new $@
embedded_profiles.c: src/base/embed.sh $(profile_paths)
	$(AM_V_GEN)$(embed) embedded_profiles $(srcdir) $(profile_paths) > $@.new && mv $@.new $@

EXTRA_DIST += src/base/embed.sh src/abi/preload.map $(kernel_paths) $(profile_paths)
CLEANFILES += embedded_kernels.c embedded_profiles.c

# The static TLS model spares each call a look-up, and the library a dependency on the loader.
library_cflags = $(AM_CFLAGS) -fvisibility=hidden -ftls-model=initial-exec -fopenmp-simd

# Everything below the entry points. The command and the unit tests link it too.
noinst_LTLIBRARIES += libcore.la
libcore_la_CFLAGS = $(library_cflags)
libcore_la_LIBADD = -l:libinih.a -lm
nodist_libcore_la_SOURCES = embedded_kernels.c embedded_profiles.c
libcore_la_SOURCES =

include src/base/local.mk
include src/matrix/local.mk
include src/profile/local.mk
include src/cpu/local.mk
include src/protocol/local.mk
include src/server/local.mk
include src/device/local.mk
include src/stream/local.mk
include src/lapack/local.mk
include src/model/local.mk
include src/route/local.mk
include src/abi/local.mk
