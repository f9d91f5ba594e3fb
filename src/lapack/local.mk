libcore_la_SOURCES += \
    src/lapack/arguments.c \
    src/lapack/arguments.h \
    src/lapack/backup.c \
    src/lapack/backup.h \
    src/lapack/routine.h \
    src/lapack/routines.def \
    src/lapack/routines.h \
    src/lapack/scratch.c \
    src/lapack/scratch.h

kernel_paths += kernels/meeting.cl
