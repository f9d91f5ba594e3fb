libcore_la_SOURCES += \
    src/cpu/binding.c \
    src/cpu/binding.h \
    src/cpu/execute.c \
    src/cpu/execute.h \
    src/cpu/execute_cblas.inc \
    src/cpu/library.c \
    src/cpu/library.h \
    src/cpu/objects.c \
    src/cpu/objects.h \
    src/cpu/signatures.h
