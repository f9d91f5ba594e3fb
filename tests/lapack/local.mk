# The rig is for the tests of all LAPACK routines.
check_LTLIBRARIES += tests/lapack/librig.la
tests_lapack_librig_la_SOURCES = tests/lapack/rig.c tests/lapack/rig.h
lapack_rig = tests/lapack/librig.la tests/libsupport.la
EXTRA_DIST += tests/lapack/lapack.sh

check_LTLIBRARIES += tests/lapack/libsystem.la
tests_lapack_libsystem_la_SOURCES = tests/lapack/system.c tests/lapack/system.h \
	tests/lapack/verdict.c
check_PROGRAMS += tests/lapack/residuals tests/lapack/unusual
tests_lapack_residuals_LDADD = tests/lapack/libsystem.la $(lapack_rig)
tests_lapack_residuals_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_lapack_unusual_LDADD = tests/lapack/libsystem.la $(lapack_rig)
tests_lapack_unusual_LDFLAGS = $(AS_BLAS_PROGRAM)
check_PROGRAMS += tests/lapack/faults
tests_lapack_faults_LDADD = tests/lapack/libsystem.la tests/harm/libinjection.la $(lapack_rig)
tests_lapack_faults_LDFLAGS = $(AS_BLAS_PROGRAM)
check_PROGRAMS += tests/lapack/halved tests/lapack/timeout tests/lapack/scratch
tests_lapack_halved_LDADD = tests/lapack/libsystem.la $(lapack_rig)
tests_lapack_halved_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_lapack_timeout_LDADD = tests/lapack/libsystem.la $(lapack_rig)
tests_lapack_timeout_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_lapack_scratch_LDADD = libcore.la tests/libsupport.la

SOLVER_TESTS = tests/lapack/solvers.test tests/lapack/testers.test tests/lapack/faults.test
TESTS += $(SOLVER_TESTS)
EXTRA_DIST += $(SOLVER_TESTS)

# QR, least squares and the SVD
check_LTLIBRARIES += tests/lapack/liborthogonal.la
tests_lapack_liborthogonal_la_SOURCES = tests/lapack/orthogonal.c tests/lapack/orthogonal.h \
	tests/lapack/orthogonal_verdict.c
check_PROGRAMS += tests/lapack/orthogonal_residuals
tests_lapack_orthogonal_residuals_LDADD = tests/lapack/liborthogonal.la $(lapack_rig)
tests_lapack_orthogonal_residuals_LDFLAGS = $(AS_BLAS_PROGRAM)
check_PROGRAMS += tests/lapack/orthogonal_unusual tests/lapack/orthogonal_faults
tests_lapack_orthogonal_unusual_LDADD = tests/lapack/liborthogonal.la $(lapack_rig)
tests_lapack_orthogonal_unusual_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_lapack_orthogonal_faults_LDADD = tests/lapack/liborthogonal.la tests/harm/libinjection.la \
	$(lapack_rig)
tests_lapack_orthogonal_faults_LDFLAGS = $(AS_BLAS_PROGRAM)

ORTHOGONAL_TESTS = tests/lapack/orthogonal.test tests/lapack/orthogonal_testers.test \
	tests/lapack/orthogonal_faults.test
TESTS += $(ORTHOGONAL_TESTS)
EXTRA_DIST += $(ORTHOGONAL_TESTS)


# The symmetric and Hermitian eigenproblem.
check_LTLIBRARIES += tests/lapack/libeigen.la
tests_lapack_libeigen_la_SOURCES = tests/lapack/eigen.c tests/lapack/eigen.h \
	tests/lapack/eigen_verdict.c
check_PROGRAMS += tests/lapack/eigen_residuals tests/lapack/eigen_unusual tests/lapack/eigen_faults
tests_lapack_eigen_residuals_LDADD = tests/lapack/libeigen.la $(lapack_rig)
tests_lapack_eigen_residuals_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_lapack_eigen_unusual_LDADD = tests/lapack/libeigen.la $(lapack_rig)
tests_lapack_eigen_unusual_LDFLAGS = $(AS_BLAS_PROGRAM)
tests_lapack_eigen_faults_LDADD = tests/lapack/libeigen.la tests/harm/libinjection.la $(lapack_rig)
tests_lapack_eigen_faults_LDFLAGS = $(AS_BLAS_PROGRAM)
TESTS += tests/lapack/eigen.test tests/lapack/eigen_testers.test
EXTRA_DIST += tests/lapack/eigen.test tests/lapack/eigen_testers.test
