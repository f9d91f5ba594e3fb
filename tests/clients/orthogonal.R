# Prints singular values and principal components, without their signs, one number to a line.
set.seed(1)
a <- matrix(rnorm(40 * 70), 40)
parts <- svd(a)
components <- prcomp(a)
z <- svd(a + 1i * a[40:1, ]^2)
writeLines(sprintf("%.17g", c(parts$d, parts$u %*% t(parts$v), svd(a, 0, 0)$d, components$sdev,
                              abs(components$x[, 1:5]), z$d, Re(z$u %*% Conj(t(z$v))))))
