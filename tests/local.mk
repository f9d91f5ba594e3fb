# Every test speaks TAP: shell scripts named *.test, and cmocka programs.
TEST_EXTENSIONS = .test
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(TAP_DRIVER)
TEST_LOG_COMPILER = bash
LOG_DRIVER = $(TAP_DRIVER)
LOG_COMPILER = bash $(srcdir)/tests/cmocka.sh
AM_TESTS_ENVIRONMENT = export TEST_BUILD_DIR='$(abs_builddir)';
EXTRA_DIST += tests/lib.sh tests/cmocka.sh tests/run.sh tests/leaks.supp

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

check_PROGRAMS += tests/property
tests_property_LDADD = tests/libsupport.la
tests_property_LDFLAGS = $(AS_BLAS_PROGRAM)

SCRIPT_TESTS = tests/oracle.test
TESTS += $(SCRIPT_TESTS)
EXTRA_DIST += $(SCRIPT_TESTS)

clean-local: clean-pocl-cache
clean-pocl-cache:
	rm -rf pocl-cache
.PHONY: clean-pocl-cache
