/* What stack samples need of x86-64. Signal-safe. */
#ifndef PROFRT_SAMPLING_H
#define PROFRT_SAMPLING_H

#include "registers.h"

#include <signal.h>
#include <stddef.h>

#define ARCH_LIBUNWIND "libunwind-x86_64.so.8"

enum {
    ARCH_RED_ZONE_SIZE = 128,
    ARCH_THREAD_HEADER_SIZE = 64, /* at the thread pointer, with the canary */
    ARCH_CODE_WINDOW_SIZE = 16,
};

/* A signal's action as the kernel has it. */
struct kernel_action {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

/* With all signals blocked while the handler runs. */
struct kernel_action arch_action(void (*handler)(int, siginfo_t *, void *), unsigned long flags);

struct registers arch_interrupted_registers(const ucontext_t *context);

/* Makes this copy of a thread's header the calling thread's. */
void arch_adopt_thread_header(void *header);

struct jump {
    enum {
        JUMP_NONE,
        JUMP_DIRECT,
        JUMP_THROUGH_SLOT, /* `address` is where the target is kept */
        JUMP_COMPUTED,
    } kind;
    uintptr_t address;
};

/* The call that ends at this address, from the bytes before it. */
struct jump arch_call_before(uintptr_t address, const uint8_t code[ARCH_CODE_WINDOW_SIZE]);

/* The jump of a PLT entry at this address, from the bytes there. */
struct jump arch_stub_at(uintptr_t address, const uint8_t code[ARCH_CODE_WINDOW_SIZE]);

#endif
