! Prints every element of some products, one number to a line.
program products
  implicit none
  integer, parameter :: n = 60
  double precision :: a(n, n), b(n, n), c(n, n)
  integer :: i

  a = reshape([(sin(dble(i)) / n, i = 1, n * n)], [n, n])
  b = reshape([(cos(dble(i)), i = 1, n * n)], [n, n])
  c = 1
  call dgemm('No transpose', 'transpose', n, n - 1, n - 2, 0.7d0, a, n, b, n, 1.3d0, c, n)
  call dsyrk('Lower', 'T', n, n - 3, 0.7d0, b, n, 1d0, c, n)
  call dtrsm('Left', 'Upper', 'N', 'Unit', n, n, 1d0, a, n, c, n)
  print '(es25.17e3)', c
  ! -fexternal-blas turns this into a call of dgemm.
  c = matmul(a, b)
  print '(es25.17e3)', c
end program products
