libcore_la_SOURCES += \
    src/matrix/arguments.c \
    src/matrix/arguments.h \
    src/matrix/bit_screen.c \
    src/matrix/bit_screen.h \
    src/matrix/batch.c \
    src/matrix/batch.h \
    src/matrix/call.c \
    src/matrix/call.h \
    src/matrix/copy.c \
    src/matrix/copy.h \
    src/matrix/merge.c \
    src/matrix/merge.h \
    src/matrix/merge_reals.inc \
    src/matrix/pieces.c \
    src/matrix/pieces.h \
    src/matrix/precision.h \
    src/matrix/screen.c \
    src/matrix/screen.h \
    src/matrix/stage.c \
    src/matrix/stage.h \
    src/matrix/stage_reals.inc \
    src/matrix/view.c \
    src/matrix/view.h

libcore_la_SOURCES += \
    src/matrix/fresh_memory.c \
    src/matrix/fresh_memory.h \
    src/matrix/vector_copy.c \
    src/matrix/vector_copy.h
