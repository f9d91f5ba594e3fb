# Prints SVDs without their signs, QR factors and fits, one number to a line.
set.seed(1)
a <- matrix(rnorm(40 * 70), 40)
parts <- svd(a)
components <- prcomp(a)
z <- svd(a + 1i * a[40:1, ]^2)
writeLines(sprintf("%.17g", c(parts$d, parts$u %*% t(parts$v), svd(a, 0, 0)$d, components$sdev,
                              abs(components$x[, 1:5]), z$d, Re(z$u %*% Conj(t(z$v))))))

# The first column has nothing to remove, and the aliased one must be left to the CPU.
tall <- cbind(c(3, rep(0, 69)), t(a))
y <- rnorm(70)
fields <- function(x) unlist(qr(x))
writeLines(sprintf("%.17g", c(fields(tall), fields(a[, 1:40] + 9 * diag(40)), coef(lm(y ~ tall)),
                              coef(glm(y > 0 ~ tall[, 2:19], family = binomial)),
                              unlist(qr(cbind(tall[, 3], tall))[c("rank", "pivot")]))))
