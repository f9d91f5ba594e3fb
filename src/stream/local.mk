libcore_la_SOURCES += \
    src/stream/blocks.c \
    src/stream/engine.c \
    src/stream/engine.h \
    src/stream/plan.c \
    src/stream/plan.h \
    src/stream/shares.c \
    src/stream/shares.h \
    src/stream/step.h \
    src/stream/strips.c \
    src/stream/triangle.c \
    src/stream/walk.c \
    src/stream/walk.h
