/* Exported names whose arguments are not ours to know. C cannot pass those on, nor promise to leave
   the return address alone, so a few instructions save the registers, ask a C function where to go,
   restore them and jump. */
#ifndef SHUNTBLAS_ABI_TRAMPOLINE_H
#define SHUNTBLAS_ABI_TRAMPOLINE_H

#include "cpu/library.h"

struct trampoline {
    /* Is given the call's first two arguments, as pointers. */
    blas_function (*choose)(const struct trampoline *trampoline, const void *return_address,
                            const void *first, const void *second);
    const char *symbol;
    /* For a bare name: the usual one, and our entry point for that. */
    const char *usual_symbol;
    blas_function usual_entry;
};

#ifdef __x86_64__
#define TRAMPOLINE_JUMP(record) "endbr64\nlea " record "(%rip), %r11\njmp trampoline_body\n"
#else
#define TRAMPOLINE_JUMP(record)                                                                    \
    "hint 34\nadrp x9, " record "\nadd x9, x9, :lo12:" record "\nb trampoline_body\n"
#endif

#define ASSEMBLY_FUNCTION(name, instructions)                                                      \
    __asm__(".pushsection .text\n.p2align 4\n.globl " name "\n.type " name ", %function\n" name    \
            ":\n.cfi_startproc\n" instructions ".cfi_endproc\n.size " name ", . - " name           \
            "\n.popsection\n")

/* Exports `name`. The other arguments initialise its struct trampoline. */
#define TRAMPOLINE(name, ...)                                                                      \
    __attribute__((used)) static const struct trampoline trampoline_##name = {.symbol = #name,     \
                                                                              __VA_ARGS__};        \
    ASSEMBLY_FUNCTION(#name, TRAMPOLINE_JUMP("trampoline_" #name))

#endif
