// A timer's handler leaves by siglongjmp while the program is hot, so most often it abandons a hook
// half way. What follows is still counted. The number of calls to spin is not fixed.
// status: 0
// calls: on_alarm=1000 landed=1000 after=200000
// path: main;landed
// path: main;after
#include "../programs/program.h"

#include <setjmp.h>

static sigjmp_buf back;
static volatile int turn;

LEAF(leaf)
LEAF(landed)
LEAF(after)

CALLED void on_alarm(int number) {
    siglongjmp(back, number);
}

CALLED void spin(void) {
    leaf();
}

int main(void) {
    signal(SIGALRM, on_alarm);
    for (; turn < 1000; turn++) {
        if (!sigsetjmp(back, 1)) {
            ualarm(20 + turn % 100, 0);
            for (;;)
                spin();
        }
        landed();
    }
    REPEAT(200000)
        after();
}
