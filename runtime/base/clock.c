#include "clock.h"

#include "counter_step.h"
#include "keeper.h"
#include "memory.h"
#include "symtab.h"
#include "system.h"

#include <elf.h>
#include <string.h>
#include <sys/auxv.h>

enum {
    NS_PER_TICK = 1000 / TICKS_PER_US,
    USUAL_STEP = 32 * STEP_PARTS_A_COUNT,
    READINGS = 48,
};

struct counter_clock clock_counter;
static uint64_t origin_ns, origin_unix_ns;
static uint64_t counter_step; /* in parts of a count */
static int (*kernel_clock)(clockid_t, struct timespec *);

static bool counter_is_stable() {
    char source[64];
    if (keeper_read_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                         sizeof source) < 0)
        return false;
    /* A guest's kernel may prefer its host's clock, though the counter is sound. */
    return strcmp(source, ARCH_CLOCK_SOURCE "\n") == 0 ||
           (strcmp(source, "kvm-clock\n") == 0 && arch_counter_is_invariant());
}

static uint64_t measure_step() {
    if (arch_counter_rate())
        return (arch_counter_rate() + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND * STEP_PARTS_A_COUNT;
    uint64_t readings[READINGS];
    for (size_t i = 0; i < READINGS; i++) {
        for (volatile size_t delay = 0; delay < i; delay++)
            continue;
        readings[i] = arch_counter();
    }
    uint64_t step = counter_step_of(readings, READINGS);
    return step ? step : USUAL_STEP;
}

/* Unlike libc's, the kernel's own function cannot be replaced by one that uses vector registers. */
static void find_kernel_clock() {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return;
    struct elf_image image = {(const uint8_t *)header,
                              header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr)};
    void *memory = memory_allocate(symtab_size(image));
    const struct symtab *symtab = memory ? symtab_build(image, memory) : nullptr;
    uint64_t base = 0;
    for (size_t i = 0; symtab && i < symtab_count(symtab); i++) {
        struct symbol symbol;
        symtab_get(symtab, i, &symbol);
        if (strstr(symbol.linker, "clock_gettime") && elf_address_of_offset(image, 0, &base))
            kernel_clock = (typeof(kernel_clock))((uintptr_t)header + symbol.address - base);
    }
}

void clock_choose(enum clock_choice choice) {
    if (choice == CLOCK_CHOICE_COUNTER || (choice == CLOCK_CHOICE_AUTO && counter_is_stable()))
        counter_step = measure_step();
    find_kernel_clock();
}

static uint64_t monotonic_ns() {
    struct timespec time = {};
    if (!kernel_clock || kernel_clock(CLOCK_MONOTONIC, &time) != 0)
        return system_time_ns(CLOCK_MONOTONIC);
    return timespec_ns(time);
}

/* A reading of the counter, and the system's time at that moment. */
static uint64_t read_both(uint64_t *ns) {
    uint64_t best_span = UINT64_MAX;
    uint64_t counter = 0;
    for (int attempt = 0; attempt < 4 && best_span > 1000; attempt++) {
        uint64_t before = counter_step ? arch_counter() : 0;
        uint64_t time = monotonic_ns();
        uint64_t after = counter_step ? arch_counter() : 0;
        if (after - before < best_span) {
            best_span = after - before;
            counter = after;
            *ns = time;
        }
    }
    return counter;
}

struct clock_origin clock_origin_now() {
    struct clock_origin origin = {.unix_ns = system_time_ns(CLOCK_REALTIME)};
    origin.counter = read_both(&origin.monotonic_ns);
    return origin;
}

void clock_start(struct clock_origin origin) {
    origin_ns = origin.monotonic_ns;
    origin_unix_ns = origin.unix_ns;
    /* Half a step early, so that readings fall in the middle of ticks. */
    if (counter_step)
        clock_counter =
            (struct counter_clock){origin.counter - counter_step / STEP_PARTS_A_COUNT / 2,
                                   UINT64_MAX / counter_step * STEP_PARTS_A_COUNT};
}

uint64_t clock_start_unix_ns() {
    return origin_unix_ns;
}

void clock_describe(uint64_t *origin, uint64_t *step) {
    *origin = counter_step ? clock_counter.origin * STEP_PARTS_A_COUNT : origin_ns;
    *step = counter_step ? counter_step : NS_PER_TICK;
}

uint64_t clock_system_ticks() {
    return (monotonic_ns() - origin_ns) / NS_PER_TICK;
}

void clock_calibrate(uint64_t *ticks, uint64_t *ns) {
    uint64_t counter = read_both(ns);
    *ns -= origin_ns;
    *ticks = counter_step ? clock_ticks_at(&clock_counter, counter) : *ns / NS_PER_TICK;
}
