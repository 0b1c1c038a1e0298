/* System calls without libc: they keep errno, cancel no thread, and no tool intercepts them. */
#ifndef PROFRT_SYSTEM_H
#define PROFRT_SYSTEM_H

#include "arch.h"

#include <errno.h>
#include <linux/futex.h>
#include <time.h>

#define SYSTEM_WORD(value) (long)_Generic((value), typeof(nullptr): 0, default: (value))
#define SYSTEM_CALL(number, a, b, c, d, e, f, ...)                                       \
    arch_syscall(number, SYSTEM_WORD(a), SYSTEM_WORD(b), SYSTEM_WORD(c), SYSTEM_WORD(d), \
                 SYSTEM_WORD(e), SYSTEM_WORD(f))

/* SYSTEM(close, fd) and the like. Returns -errno on failure. */
#define SYSTEM(name, ...) SYSTEM_CALL(SYS_##name __VA_OPT__(, __VA_ARGS__), 0, 0, 0, 0, 0, 0)

#define QUOTED(words) #words
#define TEXT_OF(macro) QUOTED(macro)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

constexpr uint64_t NS_PER_MS = 1000000;
constexpr uint64_t NS_PER_SECOND = 1000000000;

static inline uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* `unit` is a power of two. */
static inline uint64_t round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) & ~(unit - 1);
}

static inline struct timespec timespec_of(uint64_t ns) {
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

static inline uint64_t timespec_ns(struct timespec time) {
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static inline uint64_t system_time_ns(clockid_t clock) {
    struct timespec time = {};
    SYSTEM(clock_gettime, clock, &time);
    return timespec_ns(time);
}

/* Sleeps while the word has this value, but no longer than `ns`. */
static inline void system_wait(uint32_t *word, uint32_t value, uint64_t ns) {
    struct timespec limit = timespec_of(ns);
    SYSTEM(futex, word, FUTEX_WAIT_PRIVATE, value, &limit);
}

static inline void system_sleep(uint64_t ns) {
    struct timespec time = timespec_of(ns);
    SYSTEM(nanosleep, &time, nullptr);
}

static inline void system_wake(uint32_t *word) {
    SYSTEM(futex, word, FUTEX_WAKE_PRIVATE, 1);
}

/* Whether the word at this address can be read: the kernel reads the mask before it refuses. */
static inline bool system_can_read(uintptr_t address) {
    return address && SYSTEM(rt_sigprocmask, -1, address, nullptr, sizeof(uint64_t)) != -EFAULT;
}

/* Sets the calling thread's mask, libc's own signals included, and returns the old one. */
static inline uint64_t system_mask_signals(uint64_t mask) {
    uint64_t old_mask = 0;
    SYSTEM(rt_sigprocmask, 2 /* SIG_SETMASK */, &mask, &old_mask, sizeof mask);
    return old_mask;
}

#endif
