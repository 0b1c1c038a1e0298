/* The calls of the after-inlining hooks, as they stand in the process's code. Signal-safe. */
#ifndef PROFRT_CALLS_H
#define PROFRT_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The stack as a hook passes it on. */
struct hook_registers {
    uint32_t tail_call_mark, unused;
    uint64_t r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax;
    uintptr_t hook_return;
    uintptr_t caller; /* the function's return address, or its static chain */
};

enum {
    CALL_MAX_SIZE = 6,
    TRAMPOLINE_SIZE = 16,
};

/* The first byte of `code` turns a hook off, so no thread sees half of the change. */
struct call_switch {
    uintptr_t address;
    uint8_t size, off_byte;
    uint8_t code[CALL_MAX_SIZE];
};

/* Equal before and after a tail jump, and next to never after other code has run. */
static inline uint64_t hook_arguments_digest(const struct hook_registers *saved) {
    uint64_t digest = (saved->rdi * 3 + saved->rsi) * 5 + saved->rdx;
    return ((digest * 9 + saved->rcx) * 3 + saved->r8) * 5 + saved->r9;
}

static inline bool hook_precedes_return(uintptr_t hook_return) {
    return *(const uint8_t *)hook_return == 0xc3;
}

/* The words between an entry hook's return address and its function's. */
static inline uint32_t hook_extra_words(uintptr_t hook_return) {
    const uint8_t *code = (const uint8_t *)hook_return;
    return code[0] == 0x41 && code[1] == 0x5a; /* pop %r10 */
}

/* True when a jump to a function whose entry hook is on comes right after this exit hook. */
bool call_jumps_to_entry(uintptr_t hook_return);

/* False when no call of a hook, in a known form, ends at this address. */
bool call_describe(uintptr_t hook_return, struct call_switch *call);

/* Where the entry hook of this function returns to; 0 when it calls none. */
uintptr_t call_find_entry(uintptr_t function);

void call_make_trampoline(uintptr_t target, uint8_t code[TRAMPOLINE_SIZE]);

/* True for the return address that makecontext() gives to the first function on a stack. */
bool call_starts_context(uintptr_t return_address);

#endif
