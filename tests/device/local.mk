check_PROGRAMS += tests/device/operations
tests_device_operations_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_device_operations_SOURCES = tests/device/operations.c tests/support/tap.c
tests_device_operations_LDADD = libcore.la
TESTS += tests/device/operations.test
EXTRA_DIST += tests/device/operations.test
