libcore_la_SOURCES += \
    src/lapack/arguments.c \
    src/lapack/arguments.h \
    src/lapack/backup.c \
    src/lapack/backup.h \
    src/lapack/blocking.h \
    src/lapack/choice.c \
    src/lapack/choice.h \
    src/lapack/cholesky.c \
    src/lapack/cholesky.h \
    src/lapack/condition.c \
    src/lapack/halving.c \
    src/lapack/halving.h \
    src/lapack/host.c \
    src/lapack/host.h \
    src/lapack/inverse.c \
    src/lapack/inverse.h \
    src/lapack/inverses.c \
    src/lapack/job.c \
    src/lapack/job.h \
    src/lapack/known_factors.c \
    src/lapack/known_factors.h \
    src/lapack/lu.c \
    src/lapack/lu.h \
    src/lapack/meeting.c \
    src/lapack/meeting.h \
    src/lapack/routine.h \
    src/lapack/routines.c \
    src/lapack/routines.def \
    src/lapack/routines.h \
    src/lapack/scratch.c \
    src/lapack/scratch.h \
    src/lapack/screen.c \
    src/lapack/screen.h \
    src/lapack/system.c \
    src/lapack/system.h \
    src/lapack/system_cost.c \
    src/lapack/system_cost.h \
    src/lapack/systems.c \
    src/lapack/transposed.c \
    src/lapack/transposed.h

kernel_paths += kernels/cholesky.cl kernels/lu.cl kernels/meeting.cl

# The symmetric and Hermitian eigenproblem.
libcore_la_SOURCES += \
    src/lapack/eigen_drivers.c \
    src/lapack/hermitian_eigen.c \
    src/lapack/hermitian_eigen.h \
    src/lapack/tridiagonal_eigen.c \
    src/lapack/tridiagonal_eigen.h \
    src/lapack/tridiagonalise.c \
    src/lapack/tridiagonalise.h

kernel_paths += kernels/copy_reals.cl kernels/secular.cl kernels/tridiagonal_eigen.cl \
    kernels/tridiagonalise.cl

# QR, least squares and the SVD
libcore_la_SOURCES += \
    src/lapack/bidiagonal.c \
    src/lapack/bidiagonal.h \
    src/lapack/elementwise.h \
    src/lapack/grading.c \
    src/lapack/grading.h \
    src/lapack/householder_qr.c \
    src/lapack/householder_qr.h \
    src/lapack/known_spectrum.c \
    src/lapack/known_spectrum.h \
    src/lapack/least_squares.c \
    src/lapack/linpack.c \
    src/lapack/orthogonal_cost.c \
    src/lapack/orthogonal_cost.h \
    src/lapack/qr_routines.c \
    src/lapack/reflectors.c \
    src/lapack/reflectors.h \
    src/lapack/svd.c \
    src/lapack/svd.h \
    src/lapack/svd_routines.c \
    src/lapack/tall.c \
    src/lapack/tall.h \
    src/lapack/workspace.c \
    src/lapack/workspace.h

kernel_paths += kernels/batches.cl kernels/linpack.cl
kernel_paths += kernels/bidiagonal.cl kernels/householder.cl kernels/qr_panel.cl \
    kernels/reflectors.cl kernels/singular_values.cl kernels/singular_vectors.cl
