// longjmp leaves a chain of tail calls, and the next call from the same site is no part of it.
// status: 0
// tree: main(first*50000(second*50000) third*50000)
#include "../programs/program.h"

static void *back[5];
static volatile int turn;

LEAF(third)

/* Unlike longjmp, this writes nothing below the stack pointer. */
CALLED void second(void) {
    if (turn)
        __builtin_longjmp(back, 1);
}

CALLED void first(void) {
    second();
}

int main(void) {
    static void (*const volatile targets[])(void) = {first, third};
    (void)__builtin_setjmp(back);
    while (turn < 100000)
        targets[turn++ % 2]();
}
