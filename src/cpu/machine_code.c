#include "cpu/machine_code.h"

#include <string.h>

/* Reading more code than this would hold a call up for too long. */
enum { MOST_BYTES_SEARCHED = 2 << 20 };

static bool holds_bytes(const struct object *object, const uint8_t *first, size_t count)
{
    return object_holds(object, first) && object_holds(object, first + count - 1);
}

static int32_t word_at(const uint8_t *at)
{
    int32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Where a call or a jump leads: to code, or to the function whose address is in a slot. */
struct branch {
    const uint8_t *code;
    const void *slot;
};

#ifdef __x86_64__

enum { CODE_ALIGNMENT = 1, LONGEST_BRANCH = 6, STUB_BYTES = 11 };

/* The operand of each of these instructions is its last four bytes, counted from its end. */
static const uint8_t *relative_to(const uint8_t *end)
{
    return (const uint8_t *)((uintptr_t)end + (uintptr_t)(intptr_t)word_at(end - 4));
}

static struct branch call_before(const uint8_t *end)
{
    if (end[-6] == 0xff && end[-5] == 0x15)
        return (struct branch){.slot = relative_to(end)};
    return (struct branch){.code = end[-5] == 0xe8 ? relative_to(end) : NULL};
}

static struct branch jump_at(const uint8_t *at)
{
    const bool is_conditional = at[0] == 0x0f && (at[1] & 0xf0) == 0x80;
    return (struct branch){.code = at[0] == 0xe9    ? relative_to(at + 5)
                                   : is_conditional ? relative_to(at + 6)
                                                    : NULL};
}

/* A stub is [endbr64] [bnd] jmp *slot(%rip). */
static const void *slot_of_stub(const uint8_t *stub)
{
    stub += memcmp(stub, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
    stub += stub[0] == 0xf2;
    return stub[0] == 0xff && stub[1] == 0x25 ? relative_to(stub + 6) : NULL;
}

#else

enum { CODE_ALIGNMENT = 4, LONGEST_BRANCH = 4, STUB_BYTES = 12 };

static intptr_t signed_bits(uint32_t bits, int count)
{
    const uint32_t sign = UINT32_C(1) << (count - 1);
    return (intptr_t)(bits & (sign - 1)) - (intptr_t)(bits & sign);
}

/* b and bl have their opcode in the top six bits, and an offset in words in the rest. */
static struct branch branch_at(const uint8_t *at, uint32_t opcode)
{
    const uint32_t instruction = (uint32_t)word_at(at);
    const uintptr_t target = (uintptr_t)at + (uintptr_t)(signed_bits(instruction, 26) * 4);
    return (struct branch){.code = instruction >> 26 == opcode ? (const uint8_t *)target : NULL};
}

static struct branch call_before(const uint8_t *end)
{
    return branch_at(end - 4, 0x25);
}

static struct branch jump_at(const uint8_t *at)
{
    return branch_at(at, 0x05);
}

/* A stub is [bti c] adrp x16, page; ldr x17, [x16, offset]; and a jump to x17. */
static const void *slot_of_stub(const uint8_t *stub)
{
    stub += (uint32_t)word_at(stub) == 0xd503245f ? 4 : 0;
    const uint32_t adrp = (uint32_t)word_at(stub);
    const uint32_t ldr = (uint32_t)word_at(stub + 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return NULL;
    const intptr_t pages = signed_bits((adrp >> 5) << 2 | (adrp >> 29 & 3), 21);
    return (const void *)((uintptr_t)stub / 4096 * 4096 + (uintptr_t)(pages * 4096) +
                          (ldr >> 10 & 0xfff) * sizeof(void *));
}

#endif

/* Bytes that only look like a branch almost always lead outside the object. */
static struct branch past_stub(const struct object *object, struct branch branch)
{
    if (!branch.code)
        return branch;
    if (!object_holds(object, branch.code))
        return (struct branch){0};
    branch.slot = holds_bytes(object, branch.code, STUB_BYTES) ? slot_of_stub(branch.code) : NULL;
    return branch;
}

const void *code_called_before(const struct object *object, const void *return_address)
{
    const uint8_t *const end = return_address;
    if (!holds_bytes(object, end - LONGEST_BRANCH, LONGEST_BRANCH))
        return NULL;
    const struct branch call = past_stub(object, call_before(end));
    if (!call.slot)
        return call.code;
    const void *function = NULL;
    if (holds_bytes(object, call.slot, sizeof function))
        memcpy(&function, call.slot, sizeof function);
    return function;
}

enum jumps code_jumps_through(const struct object *object, int count, void *const *const *slots,
                              bool *is_used)
{
    enum jumps result = NEVER_JUMPS;
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *const segment = &object->segments[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        if (!(segment->p_flags & PF_R) || segment->p_filesz > MOST_BYTES_SEARCHED)
            return MAY_JUMP;
        const uint8_t *const code = (const uint8_t *)(object->base + segment->p_vaddr);
        for (size_t at = 0; at + LONGEST_BRANCH <= segment->p_filesz; at += CODE_ALIGNMENT) {
            const void *const slot = past_stub(object, jump_at(code + at)).slot;
            for (int s = 0; slot && s < count; s++)
                if (slot == slots[s]) {
                    is_used[s] = true;
                    result = JUMPS;
                }
        }
    }
    return result;
}
