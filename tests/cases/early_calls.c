// Calls before any library is initialised: from the preinit array, and from the resolver of an
// indirect function, which runs while the program is being relocated.
// status: 0
// calls: main=1 chosen=1
// path: main;chosen
#include "../programs/program.h"

static volatile int was_early;

LEAF(chosen)

CALLED void earliest(void) {
    was_early = 1;
}

CALLED void (*resolve(void))(void) {
    return chosen;
}

void indirect(void) __attribute__((ifunc("resolve")));

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = earliest;

int main(void) {
    indirect();
    return !was_early;
}
