/*
 * Some counters move many counts at once, and not always a whole number: 24.5 on a processor of
 * 2.45 GHz. A tick of just that length adds no rounding noise to the timeline.
 */
#ifndef PROFRT_COUNTER_STEP_H
#define PROFRT_COUNTER_STEP_H

#include <stddef.h>
#include <stdint.h>

constexpr uint64_t STEP_PARTS_A_COUNT = 256;

/* The step, in such parts, that readings at uneven distances show; 0 if they show none. */
uint64_t counter_step_of(const uint64_t *readings, size_t count);

#endif
