# Prints every element of some products, one number to a line.
set.seed(1)
a <- matrix(rnorm(70 * 50), 70)
b <- matrix(rnorm(50 * 60), 50)
z <- (a + 1i * a[70:1, ]) %*% b
triangle <- chol(crossprod(a))
writeLines(sprintf("%.17g", c(a %*% b, tcrossprod(a), backsolve(triangle, b), Re(z), Im(z))))
