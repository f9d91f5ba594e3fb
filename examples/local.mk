# Plain CBLAS programs. `make examples` builds them, and so does `make check`.
example_binaries = examples/multiply examples/reachability examples/blur
check_PROGRAMS += $(example_binaries)
examples_multiply_SOURCES = examples/multiply.c examples/example.h
examples_multiply_LDADD = -lopenblas -lm
examples_reachability_SOURCES = examples/reachability.c examples/example.h
examples_reachability_LDADD = -lopenblas
examples_blur_SOURCES = examples/blur.c examples/example.h
examples_blur_LDADD = -lopenblas -lm

examples: $(example_binaries)
.PHONY: examples

TESTS += examples/examples.test
EXTRA_DIST += examples/examples.test
