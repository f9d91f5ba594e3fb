% Prints every element of some solutions and factors, one number to a line.
a = flipud(sin((1:70)' .* (2:71)) + 15 * eye(70));
b = cos((1:70)' .* (1:5));
definite = a' * a;
[l, u, p] = lu(a(:, 1:50));
[~, failed_at] = chol(definite - 200 * eye(70));
results = {a \ b, inv(a), rcond(a), l, u, full(p), chol(definite), definite \ b, inv(definite), ...
           triu(definite) \ b, inv(tril(definite)), (a + i * a' / 9) \ b, failed_at};
for result = results
  printf("%.17g\n", real(result{1}), imag(result{1}));
end
