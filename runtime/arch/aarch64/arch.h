/* All that is particular to AArch64. Everything here is signal-safe and keeps errno. */
#ifndef PROFRT_ARCH_H
#define PROFRT_ARCH_H

#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

/* What Linux calls the clock source when it trusts arch_counter(). */
#define ARCH_CLOCK_SOURCE "arch_sys_counter"

/* The hooks save every general register before they call the runtime. */
#define ARCH_KEEPS_REGISTERS

enum {
    ARCH_PAGE_SIZE = 4096, /* at the least */
    ARCH_LARGEST_PAGE_SIZE = 64 << 10,
    ARCH_SIGNAL_FRAME_SIZE = 4096, /* at the least */
    ARCH_RED_ZONE_SIZE = 0,
    ARCH_THREAD_HEADER_SIZE = 16, /* at the thread pointer */
    /* So a function keeps its return address wherever it likes, and not in its frame's top word. */
    ARCH_HAS_LINK_REGISTER = true,
    ARCH_HAS_INLINE_HOOKS = false,
    /* The counter runs at anything from 24 MHz to 1 GHz, and a tick must be several counts. */
    ARCH_COUNTER_SHIFT = 8,
};

/* Returns -errno on failure. */
static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f) {
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

static inline uint64_t arch_counter() {
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count << ARCH_COUNTER_SHIFT;
}

/* Counts a second; 0 when the processor does not tell. */
static inline uint64_t arch_counter_rate() {
    uint64_t rate;
    __asm__("mrs %0, cntfrq_el0" : "=r"(rate));
    return (uint64_t)(uint32_t)rate << ARCH_COUNTER_SHIFT;
}

static inline bool arch_counter_is_invariant() {
    return true;
}

/* Between a sequentially consistent store and plain loads that must not pass it. */
static inline void arch_fence_after_atomic() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Read anew each time: the keeper changes its own. */
static inline char *arch_thread_pointer() {
    char *pointer;
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(pointer));
    return pointer;
}

/* False early in a static program, whose ifunc resolvers may run before it is set. */
static inline bool arch_has_thread_pointer() {
    return arch_thread_pointer() != nullptr;
}

/* The word at this offset from the thread pointer. */
static inline void *arch_thread_word(intptr_t offset) {
    return *(void *volatile *)(arch_thread_pointer() + offset);
}

static inline void arch_set_thread_word(intptr_t offset, void *word) {
    __asm__ volatile("str %0, [%1]" : : "r"(word), "r"(arch_thread_pointer() + offset) : "memory");
}

/* Without the signature of pointer authentication. Older processors take xpaclri for a no-op. */
static inline uintptr_t arch_code_address(uintptr_t return_address) {
    register uintptr_t x30 __asm__("x30") = return_address;
    __asm__("hint 7" : "+r"(x30));
    return x30;
}

/* Of the call into the runtime that is at work, whose frame has this top word. */
static inline uintptr_t arch_return_address(uintptr_t slot) {
    const uintptr_t *record = __builtin_frame_address(0);
    while (record[0] > (uintptr_t)record && record[0] < slot)
        record = (const uintptr_t *)record[0];
    return arch_code_address(record[1]);
}

/*
 * Calls function(argument) on the stack that ends at `top`, or with null on the present one. It
 * keeps the floating-point status; the hooks that need it keep the vector registers.
 */
void arch_call_freely(void (*function)(void *), void *argument, void *top);

/* A thread that libc knows nothing of, which runs `function`. Returns its id or -errno. */
long arch_clone(unsigned long flags, void *top, uint32_t *tid, void *thread_pointer,
                void (*function)());

#endif
