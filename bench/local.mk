# Ordinary BLAS programs for bench.py to run. `make bench` builds them, and so does `make check`.
benchmarks = bench/time-blas bench/time-blas-linked bench/repeat-dgemm bench/programs/markov
check_PROGRAMS += $(benchmarks)

bench_time_blas_SOURCES = \
	bench/support.c bench/support.h \
	bench/timer/backend.c bench/timer/backend.h \
	bench/timer/call.c bench/timer/call.h \
	bench/timer/cblas.c \
	bench/timer/check.c bench/timer/check.h \
	bench/timer/clblast.c \
	bench/timer/cublas.c \
	bench/timer/cudart.c bench/timer/cudart.h \
	bench/timer/fortran.c \
	bench/timer/main.c \
	bench/timer/measure.c bench/timer/measure.h \
	bench/timer/operands.c bench/timer/operands.h \
	bench/timer/parallel.c bench/timer/parallel.h
bench_time_blas_LDADD = -lopenblas -lm

bench_time_blas_linked_SOURCES = $(bench_time_blas_SOURCES)
bench_time_blas_linked_LDADD = libshuntcblas.la -lm
bench_time_blas_linked_LDFLAGS = -no-install

bench_repeat_dgemm_SOURCES = bench/repeat-dgemm.c bench/support.c bench/support.h
bench_repeat_dgemm_LDADD = -lopenblas

bench_programs_markov_SOURCES = bench/programs/markov.c bench/support.c bench/support.h
bench_programs_markov_LDADD = -lopenblas -lm

check_LTLIBRARIES += bench/sampler.la
bench_sampler_la_LDFLAGS = $(AS_TEST_MODULE)

bench: $(benchmarks) bench/sampler.la
.PHONY: bench

check_LTLIBRARIES += bench/faulty-blas.la
bench_faulty_blas_la_LDFLAGS = $(AS_TEST_MODULE)
TESTS += bench/bench.test

EXTRA_DIST += bench/bench.test bench/bench.py bench/client.py bench/hpccinf.txt.in bench/slow-kernel.ini bench/modular-kernel.ini bench/portable-kernel.ini \
	bench/summa.c \
	bench/driver/__init__.py bench/driver/cases.py bench/driver/chart.py bench/driver/clients.py \
	bench/driver/compare.py bench/driver/launch.py bench/driver/mpi.py bench/driver/output.py \
	bench/driver/processes.py bench/driver/program_chart.py bench/driver/program_table.py \
	bench/driver/programs.py bench/driver/report.py bench/driver/routing.py \
	bench/driver/samples.py bench/driver/servers.py bench/driver/suites.py bench/driver/svg.py \
	bench/driver/timer.py bench/driver/lapack.py bench/driver/lapack_cases.py \
	bench/lapack/contenders.py bench/lapack/orthogonal.py bench/lapack/problem.py \
	bench/lapack/residuals.py bench/lapack/solvers.py bench/lapack/worker.py \
	bench/programs/correlation.py bench/programs/eigh.py bench/programs/expm.py \
	bench/programs/inv.py bench/programs/kernel_ridge.py bench/programs/lstsq.py \
	bench/programs/nmf.py bench/programs/pca.py bench/programs/product.py bench/programs/ridge.py \
	bench/programs/solve.py bench/programs/stopwatch.py bench/programs/svd.py \
	bench/programs/transformer.py
