# The kernels and the profiles are compiled into the library as text.
kernel_paths = \
    kernels/common.cl kernels/direct.cl kernels/dot.cl kernels/outer.cl kernels/pack.cl \
    kernels/peak.cl kernels/solve.cl kernels/sum.cl kernels/tensor.cl
profile_paths = \
    tuning/adreno.ini tuning/amd.ini tuning/default.ini tuning/intel.ini tuning/mali.ini \
    tuning/nvidia-hopper.ini tuning/nvidia.ini tuning/pocl.ini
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
libcore_la_SOURCES = \
    src/base/arithmetic.h src/base/clock.h src/base/counters.c src/base/counters.h \
    src/base/embedded.c src/base/embedded.h src/base/files.c src/base/files.h src/base/hash.c \
    src/base/hash.h src/base/log.c src/base/log.h src/base/message.c src/base/message.h \
    src/base/node.c src/base/node.h src/base/pool.c src/base/pool.h src/base/settings.c \
    src/base/settings.h src/base/statistics.c src/base/statistics.h src/base/text.c \
    src/base/text.h src/base/thread.c src/base/thread.h src/base/undisturbed.h \
    src/matrix/arguments.c src/matrix/arguments.h src/matrix/call.c src/matrix/call.h \
    src/matrix/copy.c src/matrix/copy.h src/matrix/merge.c src/matrix/merge.h \
    src/matrix/merge_reals.inc src/matrix/pieces.c src/matrix/pieces.h src/matrix/precision.h \
    src/matrix/stage.c src/matrix/stage.h src/matrix/stage_reals.inc src/matrix/view.c \
    src/matrix/view.h \
    src/profile/choose.c src/profile/choose.h src/profile/kernel.c src/profile/kernel.h \
    src/profile/keys.c src/profile/keys.h src/profile/profile.h src/profile/read.c \
    src/profile/traits.h src/profile/write.c \
    src/cpu/binding.c src/cpu/binding.h src/cpu/execute.c src/cpu/execute.h \
    src/cpu/execute_cblas.inc src/cpu/library.c src/cpu/library.h src/cpu/objects.c \
    src/cpu/objects.h src/cpu/signatures.h \
    src/engine/blocks.c src/engine/engine.c src/engine/engine.h src/engine/plan.c \
    src/engine/plan.h src/engine/shares.c src/engine/shares.h src/engine/step.h \
    src/engine/strips.c src/engine/triangle.c src/engine/walk.c src/engine/walk.h \
    src/opencl/api.c src/opencl/api.h src/opencl/buffers.c src/opencl/buffers.h \
    src/opencl/conveyor.c src/opencl/conveyor.h src/opencl/device.c src/opencl/device.h \
    src/opencl/driver_thread.c src/opencl/driver_thread.h src/opencl/exit_guard.c \
    src/opencl/exit_guard.h src/opencl/host_state.c src/opencl/host_state.h src/opencl/inventory.c \
    src/opencl/inventory.h src/opencl/pipeline.c src/opencl/pipeline.h src/opencl/gate.h \
    src/opencl/prefault.c src/opencl/prefault.h src/opencl/program.c \
    src/opencl/program.h src/opencl/programs.c src/opencl/programs.h src/opencl/selection.c \
    src/opencl/selection.h src/opencl/self_check.c src/opencl/self_check.h src/opencl/steps.c \
    src/opencl/steps.h src/opencl/surroundings.c src/opencl/surroundings.h src/opencl/timing.c \
    src/opencl/timing.h \
    src/route/automatic.c src/route/automatic.h src/route/cache.c src/route/cache.h \
    src/route/calibrate.c src/route/calibrate.h src/route/cost.c src/route/cost.h \
    src/route/cpu_model.c src/route/cpu_model.h src/route/decision.h src/route/fleet.c \
    src/route/fleet.h src/route/fleet_model.c src/route/fleet_model.h src/route/forced.c \
    src/route/forced.h src/route/lineup.c src/route/lineup.h src/route/mode.c src/route/mode.h \
    src/route/probe.c src/route/probe.h \
    src/route/record.c src/route/record.h src/route/route.c src/route/route.h src/route/start_up.c \
    src/route/start_up.h

# The level-3 entry points and shuntblas.h, for both libraries.
noinst_LTLIBRARIES += libentry.la
libentry_la_CFLAGS = $(library_cflags)
libentry_la_SOURCES = \
    src/abi/control.c src/abi/double.c src/abi/double_complex.c src/abi/gemm.inc \
    src/abi/rank_2k.inc src/abi/rank_k.inc src/abi/routines.inc src/abi/single.c \
    src/abi/single_complex.c src/abi/spellings.inc src/abi/symmetric.inc src/abi/triangular.inc \
    src/abi/visit.c src/abi/visit.h

# Raise the first number when a name is added to or taken from the exports (see libtool's manual).
# Our threads outlive any dlclose, hence nodelete.
library_ldflags = -version-info 0:0:0 -Wl,-z,nodelete -Wl,--as-needed

lib_LTLIBRARIES += libshuntblas.la
libshuntblas_la_SOURCES =
libshuntblas_la_LIBADD = libentry.la libcore.la
libshuntblas_la_LDFLAGS = $(library_ldflags) -Wl,--version-script=$(srcdir)/src/abi/preload.map
EXTRA_libshuntblas_la_DEPENDENCIES = src/abi/preload.map

include src/abi/link/local.mk
