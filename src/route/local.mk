libcore_la_SOURCES += \
    src/route/back_off.c \
    src/route/back_off.h \
    src/route/decide.c \
    src/route/mode.c \
    src/route/mode.h \
    src/route/offload.c \
    src/route/reason.h \
    src/route/record.c \
    src/route/record.h \
    src/route/route.c \
    src/route/route.h \
    src/route/router.c \
    src/route/router.h \
    src/route/start_up.c \
    src/route/start_up.h \
    src/route/summary.c \
    src/route/summary.h \
    src/route/totals.h
