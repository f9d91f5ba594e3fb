# Tests with real programs, which need large packages: .ci/prepare lists them.
CLIENT_TESTS = tests/clients/lapack.test tests/clients/mpi.test tests/clients/languages.test
CLIENT_TESTS += tests/clients/solvers.test
CLIENT_TESTS += tests/clients/eigen.test
EXTRA_DIST += tests/clients/eigen.py tests/clients/eigen.R tests/clients/eigen.m
CLIENT_TESTS += bench/python.test
EXTRA_DIST += $(CLIENT_TESTS) tests/clients/numpy_products.py tests/clients/scipy_products.py \
	tests/clients/products.R tests/clients/products.m tests/clients/products.f90 \
	tests/clients/gsl_products.c
EXTRA_DIST += tests/clients/clients.sh tests/clients/solvers.py tests/clients/solvers.R \
	tests/clients/solvers.m
EXTRA_DIST += tests/clients/batches.py tests/clients/solvers.jl
CLIENT_TESTS += tests/clients/orthogonal.test
EXTRA_DIST += tests/clients/orthogonal.py tests/clients/orthogonal.R tests/clients/orthogonal.m
CLEANFILES += clients.log $(CLIENT_TESTS:.test=.log) $(CLIENT_TESTS:.test=.trs)

check-clients: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(CLIENT_TESTS)' TEST_SUITE_LOG=clients.log
.PHONY: check-clients
