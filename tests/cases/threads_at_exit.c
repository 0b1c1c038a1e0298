// exit() is called while two threads are blocked and two are still making calls.
// The number of calls to spin is not fixed.
// build: -pthread
// status: 0
// calls: worker=4 counted=4000 leave=1
// path: worker;counted
// path: main;leave
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
#define FN __attribute__((noinline))
static pthread_barrier_t ready;
static _Atomic int done, spins;

FN void counted(void) {
    done++;
}
FN void spin(void) {
    if (++spins % 256 == 0)
        sched_yield();
}
FN void *worker(void *busy) {
    for (int i = 0; i < 1000; i++)
        counted();
    pthread_barrier_wait(&ready);
    for (;;) {
        if (busy)
            spin();
        else
            pause();
    }
}
FN void leave(void) {
    exit(done != 4000);
}

int main(void) {
    pthread_t t;
    pthread_barrier_init(&ready, 0, 5);
    for (int i = 0; i < 4; i++)
        pthread_create(&t, 0, worker, i % 2 ? &ready : 0);
    pthread_barrier_wait(&ready);
    while (spins < 1000)
        sched_yield();
    leave();
}
