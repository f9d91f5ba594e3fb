#include "cpu/lapack.h"

#include "cpu/binding.h"

#include <assert.h>
#include <stdio.h>

#define FOUR(f, first) f(first), f((first) + 1), f((first) + 2), f((first) + 3)
#define TWELVE(f) FOUR(f, 0), FOUR(f, 4), FOUR(f, 8)
#define TWENTY_EIGHT(f) TWELVE(f), FOUR(f, 12), FOUR(f, 16), FOUR(f, 20), FOUR(f, 24)
#define TYPE(index) void *
#define WORD(index) ((index) < count ? words[index] : NULL)

/* The caller removes the arguments on both of our targets, so a function may be given too many. */
void cpu_call_words(blas_function function, void *const *words, int count)
{
    const blas_function outer = binding_forwarded_to;
    binding_forwarded_to = function;
    if (count <= 12)
        ((void (*)(TWELVE(TYPE)))function)(TWELVE(WORD));
    else
        ((void (*)(TWENTY_EIGHT(TYPE)))function)(TWENTY_EIGHT(WORD));
    binding_forwarded_to = outer;
}

static blas_function find(const struct cpu_library *library, enum precision precision,
                          const char *stem)
{
    char name[LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%c%s", precision_letter(precision), stem);
    return cpu_library_function(library, name);
}

bool cpu_lapack_has(const struct cpu_library *library, enum precision precision, const char *stem)
{
    return find(library, precision, stem);
}

bool cpu_lapack_call(const struct cpu_library *library, enum precision precision, const char *stem,
                     void *const *arguments, int count, int strings)
{
    assert(count + strings <= MOST_FORTRAN_ARGUMENTS);
    const blas_function function = find(library, precision, stem);
    void *words[MOST_FORTRAN_ARGUMENTS];
    for (int i = 0; i < MOST_FORTRAN_ARGUMENTS; i++)
        words[i] = i < count ? arguments[i] : (void *)1;
    if (function)
        cpu_call_words(function, words, count + strings);
    return function;
}
