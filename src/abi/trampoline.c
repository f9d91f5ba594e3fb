#include "abi/trampoline.h"

/* clang-format off */
#ifdef __x86_64__

/* r11 holds the struct trampoline. rax counts the vector arguments of a variadic call. */
ASSEMBLY_FUNCTION("trampoline_body",
    ".hidden trampoline_body\n"
    "sub $184, %rsp\n"
    ".cfi_adjust_cfa_offset 184\n"
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
    "movaps %xmm\\n, 16 * \\n(%rsp)\n"
    ".endr\n"
    "mov %rdi, 128(%rsp)\n"
    "mov %rsi, 136(%rsp)\n"
    "mov %rdx, 144(%rsp)\n"
    "mov %rcx, 152(%rsp)\n"
    "mov %r8, 160(%rsp)\n"
    "mov %r9, 168(%rsp)\n"
    "mov %rax, 176(%rsp)\n"

    "mov %rdi, %rdx\n"
    "mov %rsi, %rcx\n"
    "mov %r11, %rdi\n"
    "mov 184(%rsp), %rsi\n"
    "call *(%r11)\n"
    "mov %rax, %r11\n"

    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
    "movaps 16 * \\n(%rsp), %xmm\\n\n"
    ".endr\n"
    "mov 128(%rsp), %rdi\n"
    "mov 136(%rsp), %rsi\n"
    "mov 144(%rsp), %rdx\n"
    "mov 152(%rsp), %rcx\n"
    "mov 160(%rsp), %r8\n"
    "mov 168(%rsp), %r9\n"
    "mov 176(%rsp), %rax\n"
    "add $184, %rsp\n"
    ".cfi_adjust_cfa_offset -184\n"
    "jmp *%r11\n");

#else

/* x9 holds the struct trampoline. x8 may hold the address for a large result. */
ASSEMBLY_FUNCTION("trampoline_body",
    ".hidden trampoline_body\n"
    "stp x8, x30, [sp, -208]!\n"
    ".cfi_adjust_cfa_offset 208\n"
    ".cfi_rel_offset x30, 8\n"
    "stp x0, x1, [sp, 16]\n"
    "stp x2, x3, [sp, 32]\n"
    "stp x4, x5, [sp, 48]\n"
    "stp x6, x7, [sp, 64]\n"
    "stp q0, q1, [sp, 80]\n"
    "stp q2, q3, [sp, 112]\n"
    "stp q4, q5, [sp, 144]\n"
    "stp q6, q7, [sp, 176]\n"

    "mov x2, x0\n"
    "mov x3, x1\n"
    "mov x0, x9\n"
    "mov x1, x30\n"
    "ldr x16, [x9]\n"
    "blr x16\n"
    "mov x16, x0\n"

    "ldp x0, x1, [sp, 16]\n"
    "ldp x2, x3, [sp, 32]\n"
    "ldp x4, x5, [sp, 48]\n"
    "ldp x6, x7, [sp, 64]\n"
    "ldp q0, q1, [sp, 80]\n"
    "ldp q2, q3, [sp, 112]\n"
    "ldp q4, q5, [sp, 144]\n"
    "ldp q6, q7, [sp, 176]\n"
    "ldp x8, x30, [sp], 208\n"
    ".cfi_adjust_cfa_offset -208\n"
    ".cfi_restore x30\n"
    "br x16\n");

#endif
/* clang-format on */
