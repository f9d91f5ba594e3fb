libcore_la_SOURCES += \
    src/base/arithmetic.h \
    src/base/clock.h \
    src/base/counters.c \
    src/base/counters.h \
    src/base/embedded.c \
    src/base/embedded.h \
    src/base/files.c \
    src/base/files.h \
    src/base/hash.c \
    src/base/hash.h \
    src/base/log.c \
    src/base/log.h \
    src/base/message.c \
    src/base/message.h \
    src/base/node.c \
    src/base/node.h \
    src/base/pool.c \
    src/base/pool.h \
    src/base/settings.c \
    src/base/settings.h \
    src/base/statistics.c \
    src/base/statistics.h \
    src/base/text.c \
    src/base/text.h \
    src/base/thread.c \
    src/base/thread.h \
    src/base/undisturbed.h
