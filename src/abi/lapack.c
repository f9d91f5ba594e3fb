#include "abi/lapack.h"

#include "cpu/lapack.h"

void lapack_enter(const struct lapack_signature *signature, const char *symbol, const void *caller,
                  void *const *words)
{
    const struct resolution *const to = &binding_for(symbol, caller, false)->to;
    if (route_skips_lapack(signature->precision, low_half(words[signature->m]),
                           low_half(words[signature->n]), low_half(words[signature->k]))) {
        cpu_call_words(to->function, words, signature->word_count);
        return;
    }
    const struct lapack_call call = {.routine = signature->routine,
                                     .precision = signature->precision,
                                     .arguments = words,
                                     .has_wide_integers = to->has_wide_integers,
                                     .library = to->library};
    struct routed_call routed;
    if (route_lapack(&call, &routed))
        return;
    cpu_call_words(to->function, words, signature->word_count);
    route_forwarded(&routed);
}
