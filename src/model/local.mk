libcore_la_SOURCES += \
    src/model/routine.c \
    src/model/routine.h
