// A loop calls through one call site, every call ends in longjmp, and nothing returns in between.
// status: 0
// tree: main(first*50000(jump*50000) second*50000(jump*50000) jump*50000 after)
#include "../programs/program.h"

#include <setjmp.h>

static jmp_buf back;
static volatile int turn;

LEAF(after)

CALLED void jump(void) {
    longjmp(back, 1);
}

CALLED void first(void) {
    jump();
}

CALLED void second(void) {
    volatile char large[4096];
    large[0] = 1;
    if (large[0])
        jump();
}

int main(void) {
    static void (*const targets[])(void) = {first, second, jump};
    setjmp(back);
    if (turn < 150000)
        targets[turn++ % 3]();
    after();
}
