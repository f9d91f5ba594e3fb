# Every test speaks TAP: shell scripts named *.test, and cmocka programs.
TEST_EXTENSIONS = .test
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(TAP_DRIVER)
TEST_LOG_COMPILER = bash
LOG_DRIVER = $(TAP_DRIVER)
LOG_COMPILER = bash $(srcdir)/tests/cmocka.sh
AM_TESTS_ENVIRONMENT = export TEST_BUILD_DIR='$(abs_builddir)';
EXTRA_DIST += bootstrap.sh tests/lib.sh tests/cmocka.sh tests/run.sh tests/leaks.supp tests/netlib.sh \
	tests/linked.c tests/libshuntblas.exports tests/libshuntcblas.exports

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/case.c tests/support/case.h \
	tests/support/counters.c tests/support/counters.h \
	tests/support/invoke.c tests/support/invoke.h \
	tests/support/oracle.c tests/support/oracle.h \
	tests/support/problem.c tests/support/problem.h \
	tests/support/storage.c tests/support/storage.h \
	tests/support/tap.c tests/support/tap.h
tests_libsupport_la_LIBADD = -lm

# Link flags for an ordinary OpenBLAS program. The oracle looks routines up by name, so
# the linker has to be told to keep the library.
AS_BLAS_PROGRAM = -no-install -Wl,--push-state,--no-as-needed,-lopenblas,--pop-state
# Link flags for a shared object that only tests load. Without -rpath, libtool would make an archive.
AS_TEST_MODULE = -module -avoid-version -shared -rpath /nowhere

check_PROGRAMS += tests/call tests/cases tests/forwarded tests/oracle_errors \
	tests/placement tests/property tests/prototypes tests/values
tests_call_LDADD = tests/libsupport.la
tests_call_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_cases_LDADD = tests/libsupport.la
tests_cases_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_forwarded_LDADD = tests/libsupport.la
tests_forwarded_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_oracle_errors_LDADD = tests/libsupport.la
tests_oracle_errors_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_placement_LDADD = tests/libsupport.la
tests_placement_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_property_LDADD = tests/libsupport.la
tests_property_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_prototypes_LDADD = tests/libsupport.la
tests_prototypes_LDFLAGS = $(AS_BLAS_PROGRAM)
check_PROGRAMS += tests/modular
tests_modular_LDADD = tests/libsupport.la
tests_modular_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_values_LDADD = tests/libsupport.la
tests_values_LDFLAGS = $(AS_BLAS_PROGRAM)

# These link to libblas.so.3, so that LD_LIBRARY_PATH chooses among OpenBLAS, Netlib's and BLIS.
AS_ANY_BLAS_PROGRAM = -no-install -Wl,--push-state,--no-as-needed,-lblas,--pop-state
check_PROGRAMS += tests/call_any tests/invalid
tests_call_any_SOURCES = tests/call.c
tests_call_any_LDADD = tests/libsupport.la
tests_call_any_LDFLAGS = $(AS_ANY_BLAS_PROGRAM)
tests_invalid_LDADD = tests/libsupport.la
tests_invalid_LDFLAGS = $(AS_ANY_BLAS_PROGRAM)
check_PROGRAMS += tests/range
tests_range_LDADD = tests/libsupport.la
tests_range_LDFLAGS = $(AS_ANY_BLAS_PROGRAM)

check_PROGRAMS += tests/binding
tests_binding_LDADD = tests/libsupport.la
tests_binding_LDFLAGS = -no-install
include tests/mock/local.mk

check_PROGRAMS += tests/copy
tests_copy_LDADD = tests/libsupport.la
tests_copy_LDFLAGS = $(AS_BLAS_PROGRAM)
check_PROGRAMS += tests/extensions
tests_extensions_LDADD = tests/harm/libinjection.la tests/libsupport.la
tests_extensions_LDFLAGS = $(AS_BLAS_PROGRAM)
TESTS += tests/copy.test tests/extensions.test tests/loading.test
EXTRA_DIST += tests/extensions.test
EXTRA_DIST += tests/copy.test tests/loading.test tests/loading/blas.c tests/loading/early_probe.c \
	tests/loading/host.c tests/loading/linked.c tests/loading/plugin.c tests/loading/profiler.c \
	tests/loading/routines.h

SCRIPT_TESTS = tests/netlib.test tests/property.test tests/semantics.test tests/memory.test \
	tests/profiles.test tests/binding.test tests/invalid.test tests/settings.test tests/log.test \
	tests/link.test tests/symbols.test tests/oracle.test
SCRIPT_TESTS += tests/modular.test
TESTS += $(SCRIPT_TESTS)
EXTRA_DIST += $(SCRIPT_TESTS)

include tests/clients/local.mk

clean-local: clean-pocl-cache
clean-pocl-cache:
	rm -rf pocl-cache
.PHONY: clean-pocl-cache
