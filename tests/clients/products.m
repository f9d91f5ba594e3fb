% Prints every element of some products, one number to a line.
a = sin((1:70)' .* (1:50));
b = cos((1:50)' .* (1:60));
z = a + i * flipud(a);
results = {a * b, a' * a, z * z', z * (b + i), single(round(3 * a)) * single(round(3 * b))};
for result = results
  printf("%.17g\n", real(result{1}), imag(result{1}));
end
