/* All that is particular to x86-64. Everything here is signal-safe and keeps errno. */
#ifndef PROFRT_ARCH_H
#define PROFRT_ARCH_H

#include <asm/prctl.h>
#include <cpuid.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

/* What Linux calls the clock source when it trusts arch_counter(). */
#define ARCH_CLOCK_SOURCE "tsc"

#define ARCH_LIBUNWIND "libunwind-x86_64.so.8"

/*
 * For a function that calls nothing and must keep %r8 to %r11. The build has a cheaper way where
 * the compiler can be told to leave those alone.
 */
#ifndef ARCH_KEEPS_REGISTERS
#define ARCH_KEEPS_REGISTERS __attribute__((no_caller_saved_registers, target("general-regs-only")))
#endif

enum {
    ARCH_PAGE_SIZE = 4096,
    ARCH_LARGEST_PAGE_SIZE = ARCH_PAGE_SIZE,
    ARCH_SIGNAL_FRAME_SIZE = 512, /* at the least */
    ARCH_RED_ZONE_SIZE = 128,
    ARCH_THREAD_HEADER_SIZE = 64, /* at the thread pointer, with the canary */
    ARCH_HAS_LINK_REGISTER = false,
    ARCH_HAS_INLINE_HOOKS = true,
};

/* Returns -errno on failure. */
static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline uint64_t arch_counter() {
    return __builtin_ia32_rdtsc();
}

/* Counts a second; 0 when the processor does not tell. */
static inline uint64_t arch_counter_rate() {
    return 0;
}

static inline bool arch_counter_is_invariant() {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    return __get_cpuid(0x80000007, &a, &b, &c, &d) && d & 1 << 8;
}

/* Between a sequentially consistent store and plain loads that must not pass it. */
static inline void arch_fence_after_atomic() {
}

/* False early in a static program, whose ifunc resolvers run before it is set. */
static inline bool arch_has_thread_pointer() {
    void *const *base = nullptr;
    return arch_syscall(SYS_arch_prctl, ARCH_GET_FS, (long)&base, 0, 0, 0, 0) != 0 ||
           (base && *base);
}

/* The word at this offset from the thread pointer. */
static inline void *arch_thread_word(intptr_t offset) {
    return *(void *volatile __seg_fs *)offset;
}

static inline void arch_set_thread_word(intptr_t offset, void *word) {
    __asm__ volatile("mov %0, %%fs:(%1)" : : "r"(word), "r"(offset) : "memory");
}

static inline char *arch_thread_pointer() {
    return __builtin_thread_pointer();
}

static inline uintptr_t arch_code_address(uintptr_t return_address) {
    return return_address;
}

/* Of the call into the runtime that is at work, whose frame has this top word. */
static inline uintptr_t arch_return_address(uintptr_t slot) {
    return *(const uintptr_t *)slot;
}

bool arch_has_xsave();
void arch_call_on_stack(void *argument, void (*function)(void *), void *top, bool has_xsave);

/*
 * Calls function(argument) on the stack that ends at `top`, or with null on the present one. It
 * keeps the vector and floating-point registers, which the runtime's other code never touches.
 */
static inline void arch_call_freely(void (*function)(void *), void *argument, void *top) {
    arch_call_on_stack(argument, function, top, arch_has_xsave());
}

/* A thread that libc knows nothing of, which runs `function`. Returns its id or -errno. */
long arch_clone(unsigned long flags, void *top, uint32_t *tid, void *thread_pointer,
                void (*function)());

#endif
