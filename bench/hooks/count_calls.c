// A witness that shares no code with profrt. Linked with --wrap=__cyg_profile_func_enter, it counts
// the very calls that the runtime sees: some workloads hash addresses, so two runs differ.
// At the end it prints the offset and the calls of each function on stderr. One thread only.
#include <stdint.h>
#include <stdio.h>

enum {
    SLOTS = 1 << 18
};

static struct {
    uintptr_t function;
    unsigned long calls;
} slots[SLOTS];

extern const char __executable_start[];
void __real___cyg_profile_func_enter(void *function, void *site);

void __wrap___cyg_profile_func_enter(void *function, void *site) {
    uintptr_t address = (uintptr_t)function;
    size_t slot = address % SLOTS;
    while (slots[slot].function && slots[slot].function != address)
        slot = (slot + 1) % SLOTS;
    slots[slot].function = address;
    slots[slot].calls++;
    // A tail call, so the hook finds the stack as the program left it.
    __real___cyg_profile_func_enter(function, site);
}

__attribute__((destructor(101))) static void print_counts(void) {
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (slots[slot].calls)
            fprintf(stderr, "counted %lu %lu\n",
                    slots[slot].function - (uintptr_t)__executable_start, slots[slot].calls);
}
