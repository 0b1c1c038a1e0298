// The program profiles itself with SIGPROF, and on SIGTERM saves its work and dies of the signal.
// status: 143
// calls: on_profile=10 request_end=1 on_terminate=1 save=1
// path: main;work
// path: main;request_end;on_terminate;save
#include "../programs/program.h"

#include <sys/time.h>

static volatile sig_atomic_t samples;

LEAF(work)
LEAF(save)

CALLED void on_profile(int number) {
    if (++samples == 10)
        signal(number, SIG_IGN);
}

CALLED void on_terminate(int number) {
    save();
    signal(number, SIG_DFL);
    raise(number);
}

CALLED void request_end(void) {
    REQUIRE(kill(getpid(), SIGTERM) == 0);
}

int main(void) {
    REQUIRE(signal(SIGPROF, on_profile) == SIG_DFL);
    REQUIRE(signal(SIGTERM, on_terminate) == SIG_DFL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    while (samples < 10)
        work();
    request_end();
    return 1;
}
