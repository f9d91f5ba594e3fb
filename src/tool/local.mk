bin_PROGRAMS += shuntblas
shuntblas_LDADD = libcore.la
shuntblas_SOURCES = \
    src/tool/command.c src/tool/command.h src/tool/info.c src/tool/machine.c src/tool/machine.h \
    src/tool/main.c src/tool/run.c src/tool/values.c src/tool/values.h
