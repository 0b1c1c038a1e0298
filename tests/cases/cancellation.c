// Threads are cancelled. A pending request waits for the program's own cancellation point, however
// many calls come first, and an asynchronous one strikes at any instruction.
// build: -pthread
// status: 0
// calls: deferred=4 leaf=800000 blocked=4 asynchronous=40 fresh=1 after=200000
// path: deferred;leaf
// path: deferred;blocked
// path: fresh;after
#include "../programs/program.h"

static _Atomic long spins;

LEAF(leaf)
LEAF(after)

CALLED void blocked(void) {
    pause();
}

CALLED void spin(void) {
    spins++;
}

CALLED void *deferred(void *unused) {
    pthread_cancel(pthread_self());
    REPEAT(200000)
        leaf();
    blocked();
    return unused;
}

CALLED void *asynchronous(void *unused) {
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    while (!unused)
        spin();
    return unused;
}

CALLED void *fresh(void *unused) {
    REPEAT(200000)
        after();
    return unused;
}

UNTRACED static void require_cancelled(pthread_t thread) {
    void *result = NULL;
    pthread_join(thread, &result);
    REQUIRE(result == PTHREAD_CANCELED);
}

int main(void) {
    REPEAT(4)
        require_cancelled(start_thread(deferred, NULL));
    REPEAT(40) {
        spins = 0;
        pthread_t thread = start_thread(asynchronous, NULL);
        while (spins < 1000)
            sleep_ms(1);
        pthread_cancel(thread);
        require_cancelled(thread);
    }
    run_thread(fresh, NULL);
}
