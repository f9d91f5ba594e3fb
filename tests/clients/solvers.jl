# Prints products and solutions, one number to a line.
using LinearAlgebra

n = 40
a = [sin(i * j + i) for i in 1:n, j in 1:n] + 10I
b = [cos(i + 2j) for i in 1:n, j in 1:n]
for result in (a * b, a \ b, Matrix(cholesky(a' * a).U))
    foreach(println, result)
end
