libcore_la_SOURCES += \
    src/opencl/api.c \
    src/opencl/api.h \
    src/opencl/buffers.c \
    src/opencl/buffers.h \
    src/opencl/conveyor.c \
    src/opencl/conveyor.h \
    src/opencl/device.c \
    src/opencl/device.h \
    src/opencl/driver_thread.c \
    src/opencl/driver_thread.h \
    src/opencl/exit_guard.c \
    src/opencl/exit_guard.h \
    src/opencl/gate.h \
    src/opencl/host_state.c \
    src/opencl/host_state.h \
    src/opencl/inventory.c \
    src/opencl/inventory.h \
    src/opencl/pipeline.c \
    src/opencl/pipeline.h \
    src/opencl/prefault.c \
    src/opencl/prefault.h \
    src/opencl/program.c \
    src/opencl/program.h \
    src/opencl/programs.c \
    src/opencl/programs.h \
    src/opencl/selection.c \
    src/opencl/selection.h \
    src/opencl/self_check.c \
    src/opencl/self_check.h \
    src/opencl/steps.c \
    src/opencl/steps.h \
    src/opencl/surroundings.c \
    src/opencl/surroundings.h \
    src/opencl/timing.c \
    src/opencl/timing.h

kernel_paths += \
    kernels/common.cl \
    kernels/direct.cl \
    kernels/dot.cl \
    kernels/outer.cl \
    kernels/pack.cl \
    kernels/peak.cl \
    kernels/solve.cl \
    kernels/sum.cl \
    kernels/tensor.cl
