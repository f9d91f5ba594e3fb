# Prints every element of some solutions and factors, one number to a line.
set.seed(1)
a <- (matrix(rnorm(70 * 70), 70) + 15 * diag(70))[sample(70), ]
b <- matrix(rnorm(70 * 5), 70)
z <- solve(a + 1i * t(a) / 9, b + 1i)
factor <- chol(crossprod(a))
singular <- inherits(try(solve(cbind(a[, -1], 0), b), silent = TRUE), "try-error")
writeLines(sprintf("%.17g", c(solve(a, b), solve(a), determinant(a)$modulus, rcond(a), factor,
                              chol2inv(factor), Re(z), Im(z), singular)))
