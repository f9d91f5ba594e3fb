# Tests of the command.
check_PROGRAMS += tests/tool/spot_check
tests_tool_spot_check_SOURCES = tests/tool/spot_check.c \
	src/tool/command.c src/tool/machine.c src/tool/names.c src/tool/workload.c
tests_tool_spot_check_LDADD = libcore.la -lcmocka

check_PROGRAMS += tests/tool/outcome
tests_tool_outcome_SOURCES = tests/tool/outcome.c \
	src/tool/command.c src/tool/names.c src/tool/report/outcome.c
tests_tool_outcome_LDADD = libcore.la -lcmocka
TESTS += tests/tool/outcome

TOOL_TESTS = tests/tool/tune.test tests/tool/tune_mishaps.test tests/tool/bench.test \
	tests/tool/report.test tests/tool/info.test tests/tool/run.test tests/tool/usage.test
TOOL_TESTS += tests/tool/old_profile.test tests/tool/run_report.test
EXTRA_DIST += tests/tool/tuned-by-0.2.0.ini
TESTS += $(TOOL_TESTS) tests/tool/spot_check
EXTRA_DIST += $(TOOL_TESTS) tests/tool/tool.sh

# The kernels under many parameters, drivers and compilers: too slow for 'make check'.
check_PROGRAMS += tests/tool/kernels/sample tests/tool/kernels/source
tests_tool_kernels_sample_LDADD = libcore.la
tests_tool_kernels_source_LDADD = libcore.la

KERNEL_TESTS = tests/tool/kernels/pocl.test tests/tool/kernels/drivers.test \
	tests/tool/kernels/compilers.test
KERNEL_TESTS += tests/lapack/drivers.test
EXTRA_DIST += $(KERNEL_TESTS) tests/tool/kernels/kernels.sh

check-kernels:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(KERNEL_TESTS)'
.PHONY: check-kernels
