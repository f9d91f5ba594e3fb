% Prints QR factors, a fit and an SVD, without the singular vectors' signs, one number to a line.
a = sin((1:70)' .* (2:41)) + 3 * eye(70, 40);
[q, r] = qr(a);
[u, s, v] = svd(a, 0);
results = {q, r, a \ cos(1:70)', diag(s), u * v', svd(a), pinv(a)};
for result = results
  printf("%.17g\n", result{1});
end
