// longjmp leaves inlined functions, whose hooks ran in the very frame that it lands in.
// except: wrapper-*
// status: 0
// tree: main(outer_inline*50000(inner_inline*50000(jump*50000)) landed*50000)
#include "../programs/program.h"

#include <setjmp.h>

static jmp_buf back;
static volatile int turn;

LEAF(landed)

CALLED void jump(void) {
    longjmp(back, 1);
}

static inline __attribute__((always_inline)) void inner_inline(void) {
    jump();
}

static inline __attribute__((always_inline)) void outer_inline(void) {
    inner_inline();
}

int main(void) {
    for (; turn < 50000; turn++) {
        if (!setjmp(back))
            outer_inline();
        landed();
    }
}
