% Prints eigenvalues and the magnitudes in the vectors, one number to a line.
x = sin((1:70)' .^ 2 .* (2:71));
definite = 30 * eye(70) + x + x';
[v, d] = eig(x + x');
[w, e] = eig(x + x' + i * (x - x'));
[u, f] = eig(x .* x', definite);
printf("%.17g\n", diag(d), abs(v), diag(e), abs(w), diag(f), abs(u), eig(definite));
