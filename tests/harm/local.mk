# Tests that the library does the host program no harm.
check_PROGRAMS += tests/harm/scenarios
tests_harm_scenarios_SOURCES = \
	tests/harm/scenario.c tests/harm/scenario.h tests/harm/processes.c tests/harm/processes.h \
	tests/harm/calls.c tests/harm/devices.c tests/harm/exit.c tests/harm/fork.c \
	tests/harm/interrupt.c tests/harm/isolation.c tests/harm/lifetime.c tests/harm/limits.c \
	tests/harm/memory.c tests/harm/own_driver.c tests/harm/state.c tests/harm/sweeps.c \
	tests/harm/threads.c tests/harm/two_devices.c
tests_harm_scenarios_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_harm_scenarios_LDADD = tests/harm/libinjection.la tests/libsupport.la
tests_harm_scenarios_LDFLAGS = $(AS_BLAS_PROGRAM)

check_PROGRAMS += tests/harm/bad_client
tests_harm_bad_client_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_harm_bad_client_LDADD = libcore.la tests/libsupport.la

check_LTLIBRARIES += tests/harm/layer.la
tests_harm_layer_la_SOURCES = \
	tests/harm/layer/layer.c tests/harm/layer/layer.h tests/harm/layer/faults.c tests/harm/layer/faults.h \
	tests/harm/layer/state.c tests/harm/layer/state.h \
	tests/harm/layer/commands.c tests/harm/layer/devices.c tests/harm/layer/objects.c \
	tests/harm/layer/programs.c
tests_harm_layer_la_LDFLAGS = $(AS_TEST_MODULE) -export-symbols-regex '^cl[A-Z]'

check_LTLIBRARIES += tests/harm/libinjection.la
tests_harm_libinjection_la_SOURCES = tests/harm/injection.c tests/harm/injection.h tests/harm/layer/state.c
tests_harm_libinjection_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests

check_PROGRAMS += tests/harm/routed
tests_harm_routed_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_harm_routed_LDADD = tests/libsupport.la -llapack -lblas
tests_harm_routed_LDFLAGS = -no-install

check_LTLIBRARIES += tests/harm/plugin.la
tests_harm_plugin_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_harm_plugin_la_LIBADD = tests/libsupport.la
tests_harm_plugin_la_LDFLAGS = $(AS_TEST_MODULE)

check_LTLIBRARIES += tests/harm/exclusive_cuda.la tests/harm/many_cores.la
tests_harm_exclusive_cuda_la_LDFLAGS = $(AS_TEST_MODULE)
tests_harm_many_cores_la_LDFLAGS = $(AS_TEST_MODULE)

check_LTLIBRARIES += tests/harm/slow_blas.la
tests_harm_slow_blas_la_LDFLAGS = $(AS_TEST_MODULE) -Wl,--no-as-needed,-lopenblas

HARM_TESTS = \
	tests/harm/life.test tests/harm/memory.test tests/harm/limits.test tests/harm/threads.test \
	tests/harm/auto.test tests/harm/device.test tests/harm/faults.test tests/harm/several.test \
	tests/harm/start.test tests/harm/private.test tests/harm/shared.test tests/harm/exclusive.test
TESTS += $(HARM_TESTS)
EXTRA_DIST += $(HARM_TESTS) tests/harm/harm.sh tests/harm/layer.sh tests/harm/pool.py tests/harm/races.supp

# For a build with -fsanitize=thread.
check-threads:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='tests/harm/threads.test tests/harm/device.test tests/harm/shared.test'
.PHONY: check-threads

# For a build with CC=clang and CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined'.
FUZZ_TARGETS = tests/harm/fuzz/cache tests/harm/fuzz/commands tests/harm/fuzz/profile \
	tests/harm/fuzz/settings tests/harm/fuzz/trace
EXTRA_PROGRAMS += $(FUZZ_TARGETS)
tests_harm_fuzz_cache_LDADD = libcore.la
tests_harm_fuzz_commands_LDADD = libcore.la
tests_harm_fuzz_profile_LDADD = libcore.la
tests_harm_fuzz_settings_LDADD = libcore.la
tests_harm_fuzz_trace_LDADD = libcore.la
tests_harm_fuzz_trace_SOURCES = \
	tests/harm/fuzz/trace.c src/tool/names.c src/tool/report/line.c src/tool/report/trace.c
CLEANFILES += $(FUZZ_TARGETS)
EXTRA_DIST += tests/harm/fuzz/fuzz.h tests/harm/fuzz/fuzz.test

fuzz:
	$(MAKE) $(AM_MAKEFLAGS) $(FUZZ_TARGETS) LDFLAGS='$(LDFLAGS) -fsanitize=fuzzer'
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_LTLIBRARIES= TESTS=tests/harm/fuzz/fuzz.test
.PHONY: fuzz
