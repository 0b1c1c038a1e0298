#include "counter_step.h"

/* In parts of a count. */
constexpr uint64_t LEAST_STEP = 16 * STEP_PARTS_A_COUNT;
constexpr uint64_t MOST_STEP = 64 * STEP_PARTS_A_COUNT;
constexpr uint64_t GUESS_DISTANCE = STEP_PARTS_A_COUNT / 4;
constexpr uint64_t MOST_ERROR = 2 * STEP_PARTS_A_COUNT;
/* Readings further apart have had an interrupt between them. */
constexpr uint64_t MOST_DISTANCE = 512 * STEP_PARTS_A_COUNT;

static uint64_t rounded_quotient(uint64_t value, uint64_t unit) {
    return (value + unit / 2) / unit;
}

static uint64_t apart(uint64_t one, uint64_t other) {
    return one > other ? one - other : other - one;
}

/* 0 unless the guess is near a step that fits nearly all readings. */
static uint64_t refine(uint64_t guess, const uint64_t *readings, size_t count) {
    uint64_t length = 0;
    uint64_t steps = 0;
    size_t used = 0;
    for (size_t i = 1; i < count; i++) {
        uint64_t distance = (readings[i] - readings[i - 1]) * STEP_PARTS_A_COUNT;
        if (distance > MOST_DISTANCE)
            continue;
        uint64_t taken = rounded_quotient(distance, guess);
        if (apart(distance, taken * guess) > MOST_ERROR)
            return 0;
        length += distance;
        steps += taken;
        used++;
    }
    if (!steps || used < count / 2)
        return 0;
    uint64_t step = rounded_quotient(length, steps);
    uint64_t whole = rounded_quotient(step, STEP_PARTS_A_COUNT) * STEP_PARTS_A_COUNT;
    return apart(length, steps * whole) <= MOST_ERROR ? whole : step;
}

uint64_t counter_step_of(const uint64_t *readings, size_t count) {
    uint64_t step = 0;
    for (uint64_t guess = MOST_STEP; !step && guess >= LEAST_STEP; guess -= GUESS_DISTANCE)
        step = refine(guess, readings, count);
    return step;
}
