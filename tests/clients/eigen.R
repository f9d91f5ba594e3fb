# Prints eigenvalues and the magnitudes in the vectors, one number to a line.
set.seed(1)
x <- matrix(rnorm(70 * 70), 70)
real <- eigen(x + t(x))
complex <- eigen(x + t(x) + 1i * (x - t(x)))
writeLines(sprintf("%.17g", c(real$values, abs(real$vectors), complex$values, Mod(complex$vectors),
                              eigen(crossprod(x), only.values = TRUE)$values)))
