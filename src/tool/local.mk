bin_PROGRAMS += shuntblas
dist_man_MANS = docs/shuntblas.1
shuntblas_LDADD = libserver.la libcore.la
shuntblas_SOURCES = \
    src/tool/command.c src/tool/command.h src/tool/info.c src/tool/machine.c src/tool/machine.h \
    src/tool/main.c src/tool/names.c src/tool/names.h src/tool/run.c src/tool/serve.c src/tool/values.c \
    src/tool/values.h src/tool/workload.c src/tool/workload.h \
    src/tool/lapack_workload.c src/tool/lapack_workload.h \
    src/tool/bench/bench.c src/tool/bench/layouts.c src/tool/bench/layouts.h src/tool/bench/row.c \
    src/tool/bench/row.h \
    src/tool/report/estimate.c src/tool/report/estimate.h src/tool/report/line.c \
    src/tool/report/line.h src/tool/report/report.c src/tool/report/trace.c src/tool/report/trace.h \
    src/tool/report/outcome.c src/tool/report/outcome.h src/tool/report/watch.c \
    src/tool/report/watch.h \
    src/tool/tune/candidates.c src/tool/tune/candidates.h src/tool/tune/capacity.c \
    src/tool/tune/capacity.h src/tool/tune/climb.c src/tool/tune/climb.h \
    src/tool/tune/commentary.c src/tool/tune/commentary.h src/tool/tune/destination.c \
    src/tool/tune/destination.h src/tool/tune/journal.c src/tool/tune/journal.h \
    src/tool/tune/factoring.c src/tool/tune/factoring.h \
    src/tool/tune/measure.c src/tool/tune/measure.h src/tool/tune/progress.c \
    src/tool/tune/progress.h src/tool/tune/search.c src/tool/tune/search.h src/tool/tune/session.c \
    src/tool/tune/session.h src/tool/tune/shapes.c src/tool/tune/shapes.h src/tool/tune/stages.c \
    src/tool/tune/stages.h src/tool/tune/trial.h src/tool/tune/tune.c src/tool/tune/verdict.c \
    src/tool/tune/verdict.h src/tool/tune/worker.c src/tool/tune/worker.h
