// longjmp out of three frames, and siglongjmp out of a signal handler. The first
// function called after each jump has a larger frame than all the abandoned ones.
// build:
// status: 0
// calls: outer=200 middle=200 inner=200 on_signal=100 after_jump=100 after_sigjump=100
// path: main;outer;middle;inner
// path: main;outer;middle;inner;on_signal
// path: main;after_jump
// path: main;after_sigjump
#include <setjmp.h>
#include <signal.h>
#define FN __attribute__((noinline))
static jmp_buf plain;
static sigjmp_buf masked;
static volatile int sink, round_no, by_signal;

FN void on_signal(int sig) {
    siglongjmp(masked, sig);
}
FN void inner(void) {
    if (by_signal)
        raise(SIGUSR1);
    else
        longjmp(plain, 1);
    sink++;
}
FN void middle(void) {
    inner();
    sink++;
}
FN void outer(void) {
    middle();
    sink++;
}
FN void after_jump(void) {
    volatile char big[16384];
    big[sink] = 0;
    sink += big[sink];
}
FN void after_sigjump(void) {
    volatile char big[16384];
    big[sink] = 0;
    sink += big[sink];
}

int main(void) {
    struct sigaction sa = {.sa_handler = on_signal};
    sigaction(SIGUSR1, &sa, 0);
    for (round_no = 0; round_no < 100; round_no++) {
        by_signal = 0;
        if (!setjmp(plain))
            outer();
        after_jump();
        by_signal = 1;
        if (!sigsetjmp(masked, 1))
            outer();
        after_sigjump();
    }
    return sink != 0;
}
