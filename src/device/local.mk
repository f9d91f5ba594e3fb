libcore_la_SOURCES += \
    src/device/blas.c \
    src/device/blas.h \
    src/device/build.c \
    src/device/channel.c \
    src/device/channel.h \
    src/device/chunk.c \
    src/device/chunk.h \
    src/device/connection.c \
    src/device/connection.h \
    src/device/dependencies.c \
    src/device/dependencies.h \
    src/device/device.c \
    src/device/device.h \
    src/device/device_set.c \
    src/device/device_set.h \
    src/device/elementwise.c \
    src/device/elementwise.h \
    src/device/gemm.c \
    src/device/gemm.h \
    src/device/launch.c \
    src/device/launch.h \
    src/device/matrix.h \
    src/device/memory.c \
    src/device/memory.h \
    src/device/outcome.h \
    src/device/pipeline.c \
    src/device/pipeline.h \
    src/device/prefault.c \
    src/device/prefault.h \
    src/device/product.c \
    src/device/product.h \
    src/device/programs.c \
    src/device/programs.h \
    src/device/selection.c \
    src/device/selection.h \
    src/device/self_check.c \
    src/device/self_check.h \
    src/device/spawn.c \
    src/device/spawn.h \
    src/device/state.h \
    src/device/transfer.c \
    src/device/transfer.h

kernel_paths += \
    kernels/common.cl \
    kernels/direct.cl \
    kernels/dot.cl \
    kernels/element.cl \
    kernels/elementwise.cl \
    kernels/outer.cl \
    kernels/pack.cl \
    kernels/peak.cl \
    kernels/solve.cl \
    kernels/sum.cl \
    kernels/tensor.cl
