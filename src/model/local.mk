libcore_la_SOURCES += \
    src/model/cache.c \
    src/model/cache.h \
    src/model/calibrate.c \
    src/model/calibrate.h \
    src/model/cost.c \
    src/model/cost.h \
    src/model/cpu_model.c \
    src/model/cpu_model.h \
    src/model/device_model.c \
    src/model/device_model.h \
    src/model/routine.c \
    src/model/routine.h \
    src/model/split.c \
    src/model/split.h \
    src/model/warm_up.c \
    src/model/warm_up.h
