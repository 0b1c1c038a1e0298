/*
 * Time in ticks of about 10 ns since the trace began. Reading the clock takes that long, so finer
 * steps would be noise that costs bytes.
 */
#ifndef PROFRT_CLOCK_H
#define PROFRT_CLOCK_H

#include "arch.h"

enum clock_choice {
    CLOCK_CHOICE_AUTO,
    CLOCK_CHOICE_COUNTER,
    CLOCK_CHOICE_SYSTEM,
};

/* Near enough for thresholds. Readers use the measured length of a tick. */
enum {
    TICKS_PER_US = 100,
    TICKS_PER_MS = 1000 * TICKS_PER_US,
    TICKS_PER_SECOND = 1000 * TICKS_PER_MS,
};

struct counter_clock {
    uint64_t origin;
    uint64_t scale; /* ticks a count, times 2^64; 0 when the system's clock serves */
};

/* One moment on all clocks. */
struct clock_origin {
    uint64_t counter, monotonic_ns, unix_ns;
};

extern struct counter_clock clock_counter;

/* Once, with the workbench's lock. */
void clock_choose(enum clock_choice choice);

/* The rest is signal-safe. */
struct clock_origin clock_origin_now();
void clock_start(struct clock_origin origin);
uint64_t clock_start_unix_ns();
uint64_t clock_system_ticks();

/* Tick 0, modulo 2^64, and the length of a tick: in parts of a count, or in nanoseconds. */
void clock_describe(uint64_t *origin, uint64_t *step);

/* The present on both clocks. Safe on the keeper. */
void clock_calibrate(uint64_t *ticks, uint64_t *ns);

static inline uint64_t clock_ticks_at(const struct counter_clock *clock, uint64_t counter) {
    /* Signed, since another core's counter may be a little behind the origin. */
    int64_t count = (int64_t)(counter - clock->origin);
    return (uint64_t)((__int128)count * (int64_t)clock->scale >> 64);
}

static inline uint64_t clock_counter_ticks(const struct counter_clock *clock) {
    return clock_ticks_at(clock, arch_counter());
}

static inline uint64_t clock_ticks() {
    if (!clock_counter.scale)
        return clock_system_ticks();
    int64_t ticks = (int64_t)clock_counter_ticks(&clock_counter);
    return ticks < 0 ? 0 : (uint64_t)ticks;
}

#endif
