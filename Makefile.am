ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I$(srcdir)/include -I$(srcdir)/src
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS)

include_HEADERS = include/shuntblas.h

# Each folder's local.mk adds to these.
bin_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = pyproject.toml packaging/wheel_hook.py

include src/local.mk
include src/tool/local.mk
include bench/local.mk
include examples/local.mk
include tests/local.mk
include tests/device/local.mk
include tests/harm/local.mk
include tests/lapack/local.mk
include tests/tool/local.mk
include tests/unit/local.mk

dist_doc_DATA = README.md CHANGELOG.md
manualdir = $(docdir)/docs
dist_manual_DATA = docs/accuracy.md docs/architecture.md docs/benchmarks.md docs/clients.md \
    docs/chart.svg docs/command.md docs/lapack.md docs/licences.md docs/results.md docs/routing.md docs/safety.md docs/settings.md \
    docs/install.md docs/programs.svg docs/troubleshooting.md docs/tuning.md
