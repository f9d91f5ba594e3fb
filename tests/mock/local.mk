# Mock BLAS libraries, and plug-ins that call them.
MOCK_BLAS = tests/mock/blas.c tests/mock/blas.h
MOCK_LIBRARY = -avoid-version -shared -rpath /nowhere

MOCKS = tests/mock/libmock_first.la tests/mock/libmock_second.la \
	tests/mock/libmock_wide.la tests/mock/libmock_plain.la
tests_mock_libmock_first_la_SOURCES = $(MOCK_BLAS)
tests_mock_libmock_first_la_LDFLAGS = $(MOCK_LIBRARY)
tests_mock_libmock_second_la_SOURCES = $(MOCK_BLAS)
tests_mock_libmock_second_la_LDFLAGS = $(MOCK_LIBRARY)
tests_mock_libmock_wide_la_SOURCES = $(MOCK_BLAS)
tests_mock_libmock_wide_la_CPPFLAGS = -DMOCK_WIDE
tests_mock_libmock_wide_la_LDFLAGS = $(MOCK_LIBRARY)
tests_mock_libmock_plain_la_SOURCES = $(MOCK_BLAS)
tests_mock_libmock_plain_la_CPPFLAGS = -DMOCK_PLAIN_ONLY
tests_mock_libmock_plain_la_LDFLAGS = $(MOCK_LIBRARY)

MOCKS += tests/mock/caller_first.la tests/mock/caller_second.la \
	tests/mock/caller_wide.la tests/mock/caller_own.la
tests_mock_caller_first_la_SOURCES = tests/mock/caller.c
tests_mock_caller_first_la_LIBADD = tests/libsupport.la tests/mock/libmock_first.la
tests_mock_caller_first_la_LDFLAGS = $(AS_TEST_MODULE)
tests_mock_caller_second_la_SOURCES = tests/mock/caller.c
tests_mock_caller_second_la_LIBADD = tests/libsupport.la tests/mock/libmock_second.la
tests_mock_caller_second_la_LDFLAGS = $(AS_TEST_MODULE)
tests_mock_caller_wide_la_SOURCES = tests/mock/caller.c
tests_mock_caller_wide_la_LIBADD = tests/libsupport.la tests/mock/libmock_wide.la
tests_mock_caller_wide_la_LDFLAGS = $(AS_TEST_MODULE)
tests_mock_caller_own_la_SOURCES = tests/mock/caller.c $(MOCK_BLAS)
tests_mock_caller_own_la_LIBADD = tests/libsupport.la
tests_mock_caller_own_la_LDFLAGS = $(AS_TEST_MODULE)

MOCKS += tests/mock/libmock_extensions.la
tests_mock_libmock_extensions_la_SOURCES = tests/mock/extensions.c tests/mock/extensions.h
tests_mock_libmock_extensions_la_LDFLAGS = $(MOCK_LIBRARY)

check_LTLIBRARIES += $(MOCKS)
mocks: $(MOCKS)
.PHONY: mocks
