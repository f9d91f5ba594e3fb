libcore_la_SOURCES += \
    src/stream/blocks.c \
    src/stream/plan.c \
    src/stream/plan.h \
    src/stream/shares.c \
    src/stream/shares.h \
    src/stream/step.h \
    src/stream/steps.c \
    src/stream/steps.h \
    src/stream/stream.c \
    src/stream/stream.h \
    src/stream/strips.c \
    src/stream/timing.c \
    src/stream/timing.h \
    src/stream/triangle.c \
    src/stream/walk.c \
    src/stream/walk.h
