// After longjmp, the next call comes through code without hooks, from deeper in the stack than
// all the abandoned frames.
// status: 0
// tree: main(outer*50000(jump*50000) callback*50000)
#include "../programs/program.h"

#include <setjmp.h>

static jmp_buf back;
static volatile int turn;

LEAF(callback)

CALLED void jump(void) {
    longjmp(back, 1);
}

CALLED void outer(void) {
    jump();
}

UNTRACED CALLED void library(void (*function)(void)) {
    volatile char large[4096];
    large[0] = 1;
    function();
    REQUIRE(large[0]);
}

int main(void) {
    for (; turn < 50000; turn++) {
        if (!setjmp(back))
            outer();
        library(callback);
    }
}
