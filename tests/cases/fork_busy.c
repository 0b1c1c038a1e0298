// One thread forks again and again while others record, start and end. Each child starts a thread
// of its own. The number of calls to spin is not fixed.
// build: -pthread
// status: 0
// calls: main=1 forker=1 split=30 in_child=30000 child_thread=30
// path: forker;split;in_child
// path: child_thread
// path: brief;spin
#include "../programs/program.h"

static _Atomic int done;

LEAF(spin)
LEAF(in_child)

CALLED void *child_thread(void *unused) {
    return unused;
}

CALLED void *brief(void *unused) {
    REPEAT(20000)
        spin();
    return unused;
}

CALLED void *churn(void *unused) {
    do
        run_thread(brief, NULL);
    while (!done);
    return unused;
}

CALLED void split(void) {
    pid_t child = fork();
    if (child == 0) {
        REPEAT(1000)
            in_child();
        run_thread(child_thread, NULL);
        exit(0);
    }
    REQUIRE(status_of(child) == 0);
}

CALLED void *forker(void *unused) {
    REPEAT(30)
        split();
    return unused;
}

int main(void) {
    pthread_t first = start_thread(churn, NULL);
    pthread_t second = start_thread(churn, NULL);
    run_thread(forker, NULL);
    done = 1;
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
