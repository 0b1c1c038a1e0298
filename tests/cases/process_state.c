// After many calls, the program finds no handler, timer, blocked signal, child or descriptor that
// it did not make. A signal that it blocks waits for it, no sleep is cut short, and setuid, which
// involves every thread, returns.
// status: 0
// tree: main(work*300000 inspect)
#include "../programs/program.h"

#include <fcntl.h>
#include <sys/time.h>

LEAF(work)

CALLED void inspect(void) {
    sigset_t signals;
    sigprocmask(SIG_BLOCK, NULL, &signals);
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        REQUIRE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
        REQUIRE(sigismember(&signals, number) != 1);
    }
    for (int kind = ITIMER_REAL; kind <= ITIMER_PROF; kind++) {
        struct itimerval timer;
        getitimer(kind, &timer);
        REQUIRE(!timer.it_value.tv_sec && !timer.it_value.tv_usec);
    }
    REQUIRE(waitpid(-1, NULL, WNOHANG | __WALL) == -1);
    for (int descriptor = 3; descriptor < 1100; descriptor++)
        REQUIRE(fcntl(descriptor, F_GETFD) == -1);

    int received = 0;
    sigaddset(&signals, SIGUSR2);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    kill(getpid(), SIGUSR2);
    REQUIRE(nanosleep(&(struct timespec){0, 20000000}, NULL) == 0);
    REQUIRE(sigwait(&signals, &received) == 0 && received == SIGUSR2);
    REQUIRE(setuid(getuid()) == 0);
}

int main(void) {
    REPEAT(300000)
        work();
    inspect();
}
