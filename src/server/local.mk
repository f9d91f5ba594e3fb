# The only code that touches OpenCL. Only the command links it.
noinst_LTLIBRARIES += libserver.la
libserver_la_SOURCES = \
    src/server/client.c \
    src/server/client.h \
    src/server/compute_mode.c \
    src/server/compute_mode.h \
    src/server/describe.c \
    src/server/describe.h \
    src/server/executor.c \
    src/server/executor.h \
    src/server/inventory.c \
    src/server/inventory.h \
    src/server/kernels.c \
    src/server/kernels.h \
    src/server/lanes.c \
    src/server/lanes.h \
    src/server/memory.c \
    src/server/memory.h \
    src/server/opencl.c \
    src/server/opencl.h \
    src/server/programs.c \
    src/server/programs.h \
    src/server/segment.c \
    src/server/segment.h \
    src/server/server.c \
    src/server/server.h \
    src/server/topics.c \
    src/server/topics.h
