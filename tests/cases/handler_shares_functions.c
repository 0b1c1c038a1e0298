// Two timers' handlers interrupt the program and each other, and call the very functions that they
// interrupt.
// status: 0
// calls: on_timer=2000 work=1020000 leaf=1020000 after=1
// path: main;work;leaf
// path: main;after
#include "../programs/program.h"

static _Atomic int ticks[2];

LEAF(leaf)
LEAF(after)

CALLED void work(void) {
    leaf();
}

CALLED void on_timer(int number) {
    REPEAT(10)
        work();
    if (++ticks[number == SIGUSR1] == 1000)
        signal(number, SIG_IGN);
}

UNTRACED static void start_timer(int number, long nanoseconds) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
    signal(number, on_timer);
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    timer_settime(timer, 0, &(struct itimerspec){{0, nanoseconds}, {0, nanoseconds}}, NULL);
}

int main(void) {
    start_timer(SIGUSR1, 50000);
    start_timer(SIGUSR2, 53000);
    REPEAT(1000000)
        work();
    while (ticks[0] < 1000 || ticks[1] < 1000)
        continue;
    after();
}
